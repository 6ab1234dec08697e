//! The records in IndexedDB, as JSON strings.

use std::collections::BTreeMap;

use idb::{Database, ObjectStore, Transaction, TransactionMode};
use wasm_bindgen::JsValue;

use super::record::{Change, Effect, Entry};

const DATABASE: &str = "askwright";
const QUIZZES: &str = "quizzes";

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Full,
    Refused,
}

impl Fault {
    pub fn cause(self) -> &'static str {
        match self {
            Self::Full => "the browser’s storage is full",
            Self::Refused => "the browser refuses to store anything for this page",
        }
    }
}

impl From<idb::Error> for Fault {
    fn from(error: idb::Error) -> Self {
        if format!("{error:?}").contains("QuotaExceededError") { Self::Full } else { Self::Refused }
    }
}

/// Connects anew each time, so that a connection which the browser has closed is never met.
async fn begin(mode: TransactionMode) -> Result<(Transaction, ObjectStore), Fault> {
    let database =
        Database::builder(DATABASE).version(1).add_object_store(ObjectStore::builder(QUIZZES)).build().await?;
    let transaction = database.transaction(&[QUIZZES], mode)?;
    // It waits for the transaction.
    database.close();
    let store = transaction.object_store(QUIZZES)?;
    Ok((transaction, store))
}

async fn commit(transaction: Transaction) -> Result<(), Fault> {
    // When every request has succeeded, it is the disk that refused.
    transaction.await?.is_committed().then_some(()).ok_or(Fault::Full)
}

fn text(value: JsValue) -> String {
    value.as_string().or_else(|| js_sys::JSON::stringify(&value).ok()?.as_string()).unwrap_or_default()
}

async fn stored(store: &ObjectStore, key: &str) -> Result<Option<String>, Fault> {
    Ok(store.get(JsValue::from(key))?.await?.map(text))
}

pub async fn read(key: &str) -> Result<Option<Entry>, Fault> {
    let (_, store) = begin(TransactionMode::ReadOnly).await?;
    Ok(stored(&store, key).await?.map(Entry::parse))
}

pub async fn read_all() -> Result<BTreeMap<String, Entry>, Fault> {
    let (_, store) = begin(TransactionMode::ReadOnly).await?;
    let keys = store.get_all_keys(None, None)?.await?;
    let values = store.get_all(None, None)?.await?;
    Ok(keys.into_iter().map(text).zip(values.into_iter().map(|value| Entry::parse(text(value)))).collect())
}

/// Looks and writes in one transaction, so that no other tab comes between. Returns the key that now has the change:
/// its own or, where that would lose someone else's work, that of a copy.
pub async fn write(change: &Change) -> Result<String, Fault> {
    let (transaction, store) = begin(TransactionMode::ReadWrite).await?;
    let mut key = change.key.clone();
    loop {
        match change.effect_on(stored(&store, &key).await?.as_deref()) {
            Effect::Conflicts => key = format!("{key}+{}", change.record.revision.editor),
            Effect::Nothing => return Ok(key),
            Effect::Updates => break,
        }
    }
    store.put(&change.record.to_json().into(), Some(&key.as_str().into()))?.await?;
    commit(transaction).await.map(|()| key)
}

pub async fn add_text(key: &str, text: &str) -> Result<(), Fault> {
    let (transaction, store) = begin(TransactionMode::ReadWrite).await?;
    store.add(&text.into(), Some(&key.into()))?.await?;
    commit(transaction).await
}

pub async fn delete(key: &str) -> Result<(), Fault> {
    let (transaction, store) = begin(TransactionMode::ReadWrite).await?;
    store.delete(JsValue::from(key))?.await?;
    commit(transaction).await
}
