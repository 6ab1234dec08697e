//! This module presents IndexedDB as texts by key.

use idb::{KeyRange, ObjectStore, Query, Transaction, TransactionMode};
use wasm_bindgen::JsValue;

use crate::storage::{Edits, Fault, Texts};

impl From<idb::Error> for Fault {
    fn from(error: idb::Error) -> Self {
        if format!("{error:?}").contains("QuotaExceededError") { Self::Full } else { Self::Refused }
    }
}

/// Each `Database` has one store. A new store would need an upgrade, which locks out the tabs that
/// are open.
#[derive(Clone, Copy)]
pub struct Database {
    pub name: &'static str,
    pub store: &'static str,
}

impl Database {
    /// Connects anew each time, so that a connection which the browser has closed is never met.
    async fn begin(self, mode: TransactionMode) -> Result<(Transaction, ObjectStore), Fault> {
        let builder = idb::Database::builder(self.name)
            .version(1)
            .add_object_store(ObjectStore::builder(self.store));
        let database = builder.build().await?;
        let transaction = database.transaction(&[self.store], mode)?;
        // It waits for the transaction.
        database.close();
        let store = transaction.object_store(self.store)?;
        Ok((transaction, store))
    }

    pub async fn get(self, key: &str) -> Result<Option<JsValue>, Fault> {
        let (_, store) = self.begin(TransactionMode::ReadOnly).await?;
        Ok(store.get(JsValue::from(key))?.await?)
    }

    /// Stores a value that is not text.
    pub async fn put(self, key: &str, value: &JsValue) -> Result<(), Fault> {
        let (transaction, store) = self.begin(TransactionMode::ReadWrite).await?;
        store.put(value, Some(&key.into()))?.await?;
        commit(transaction).await
    }

    pub async fn read(self, key: &str) -> Result<Option<String>, Fault> {
        Ok(self.get(key).await?.map(text))
    }

    pub async fn read_all(self) -> Result<Texts, Fault> {
        let (_, store) = self.begin(TransactionMode::ReadOnly).await?;
        texts(&store, None).await
    }

    pub async fn write(self, edits: &Edits) -> Result<(), Fault> {
        let (transaction, store) = self.begin(TransactionMode::ReadWrite).await?;
        apply(transaction, &store, edits).await
    }

    /// Writes what `plan` makes of the texts whose keys start with `prefix`. No other tab comes
    /// between.
    pub async fn update<T>(
        self,
        prefix: &str,
        plan: impl FnOnce(&Texts) -> (Edits, T),
    ) -> Result<T, Fault> {
        let (transaction, store) = self.begin(TransactionMode::ReadWrite).await?;
        let range =
            KeyRange::bound(&prefix.into(), &format!("{prefix}\u{ffff}").into(), None, None)?;
        let (edits, outcome) = plan(&texts(&store, Some(range.into())).await?);
        apply(transaction, &store, &edits).await.map(|()| outcome)
    }
}

async fn texts(store: &ObjectStore, query: Option<Query>) -> Result<Texts, Fault> {
    let keys = store.get_all_keys(query.clone(), None)?.await?;
    let values = store.get_all(query, None)?.await?;
    Ok(keys.into_iter().map(text).zip(values.into_iter().map(text)).collect())
}

async fn apply(transaction: Transaction, store: &ObjectStore, edits: &Edits) -> Result<(), Fault> {
    let requests = async {
        for (key, text) in edits {
            match text {
                Some(text) => drop(store.put(&text.into(), Some(&key.into()))?.await?),
                None => store.delete(JsValue::from(key))?.await?,
            }
        }
        Ok::<(), idb::Error>(())
    };
    if let Err(error) = requests.await {
        // A request that is refused outright ends nothing, and those before it would be written
        // alone.
        transaction.abort().ok();
        return Err(error.into());
    }
    commit(transaction).await
}

async fn commit(transaction: Transaction) -> Result<(), Fault> {
    // When every request has succeeded, it is the disk that refused.
    transaction.await?.is_committed().then_some(()).ok_or(Fault::Full)
}

fn text(value: JsValue) -> String {
    value
        .as_string()
        .or_else(|| js_sys::JSON::stringify(&value).ok()?.as_string())
        .unwrap_or_default()
}
