//! IndexedDB, as texts by key.

use std::collections::BTreeMap;

use idb::{ObjectStore, Transaction, TransactionMode};
use wasm_bindgen::JsValue;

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

/// Each has one store. A new store would need an upgrade, which locks out the tabs that are open.
#[derive(Clone, Copy)]
pub struct Database {
    pub name: &'static str,
    pub store: &'static str,
}

impl Database {
    /// Connects anew each time, so that a connection which the browser has closed is never met.
    pub async fn begin(self, mode: TransactionMode) -> Result<(Transaction, ObjectStore), Fault> {
        let builder = idb::Database::builder(self.name).version(1).add_object_store(ObjectStore::builder(self.store));
        let database = builder.build().await?;
        let transaction = database.transaction(&[self.store], mode)?;
        // It waits for the transaction.
        database.close();
        let store = transaction.object_store(self.store)?;
        Ok((transaction, store))
    }

    pub async fn read_all(self) -> Result<BTreeMap<String, String>, Fault> {
        let (_, store) = self.begin(TransactionMode::ReadOnly).await?;
        let keys = store.get_all_keys(None, None)?.await?;
        let values = store.get_all(None, None)?.await?;
        Ok(keys.into_iter().map(text).zip(values.into_iter().map(text)).collect())
    }

    /// All or none. A key without a text is deleted.
    pub async fn write(self, changes: &[(&str, Option<&str>)]) -> Result<(), Fault> {
        let (transaction, store) = self.begin(TransactionMode::ReadWrite).await?;
        for &(key, text) in changes {
            match text {
                Some(text) => drop(store.put(&text.into(), Some(&key.into()))?.await?),
                None => store.delete(JsValue::from(key))?.await?,
            }
        }
        commit(transaction).await
    }
}

pub async fn commit(transaction: Transaction) -> Result<(), Fault> {
    // When every request has succeeded, it is the disk that refused.
    transaction.await?.is_committed().then_some(()).ok_or(Fault::Full)
}

pub async fn stored(store: &ObjectStore, key: &str) -> Result<Option<String>, Fault> {
    Ok(store.get(JsValue::from(key))?.await?.map(text))
}

fn text(value: JsValue) -> String {
    value.as_string().or_else(|| js_sys::JSON::stringify(&value).ok()?.as_string()).unwrap_or_default()
}
