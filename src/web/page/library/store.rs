//! The records in IndexedDB, as JSON strings.

use std::collections::BTreeMap;

use idb::TransactionMode;

use super::record::{Change, Effect, Entry};
use crate::web::page::database::{Database, Fault, commit, stored};

const QUIZZES: Database = Database { name: "askwright", store: "quizzes" };

pub async fn read(key: &str) -> Result<Option<Entry>, Fault> {
    let (_, store) = QUIZZES.begin(TransactionMode::ReadOnly).await?;
    Ok(stored(&store, key).await?.map(Entry::parse))
}

pub async fn read_all() -> Result<BTreeMap<String, Entry>, Fault> {
    Ok(QUIZZES.read_all().await?.into_iter().map(|(key, text)| (key, Entry::parse(text))).collect())
}

/// Looks and writes in one transaction, so that no other tab comes between. Returns the key that now has the change:
/// its own or, where that would lose someone else's work, that of a copy.
pub async fn write(change: &Change) -> Result<String, Fault> {
    let (transaction, store) = QUIZZES.begin(TransactionMode::ReadWrite).await?;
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

/// `key` must be new.
pub async fn add_text(key: &str, text: &str) -> Result<(), Fault> {
    QUIZZES.write(&[(key, Some(text))]).await
}

pub async fn delete(key: &str) -> Result<(), Fault> {
    QUIZZES.write(&[(key, None)]).await
}
