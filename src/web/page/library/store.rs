//! This module keeps the quizzes' records in IndexedDB, as JSON strings.

use crate::{
    storage::{
        Fault,
        quizzes::{Entries, record::Entry, write::Write},
    },
    web::page::database::Database,
};

const QUIZZES: Database = Database { name: "askwright", store: "quizzes" };

pub async fn read(key: &str) -> Result<Option<Entry>, Fault> {
    Ok(QUIZZES.read(key).await?.map(Entry::parse))
}

pub async fn read_all() -> Result<Entries, Fault> {
    Ok(QUIZZES.read_all().await?.into_iter().map(|(key, text)| (key, Entry::parse(text))).collect())
}

/// Carries out `write`, and returns the key that holds it.
pub async fn write(write: &Write) -> Result<String, Fault> {
    QUIZZES.update(write.key(), |stored| write.plan(stored)).await
}
