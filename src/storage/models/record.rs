//! This module defines what the browser keeps for "My model". `docs/formats.md` describes it.

use std::sync::Arc;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    checksum::sha256,
    error::{Error, Result},
    storage::Texts,
    teaching::{Example, adapter::Adapter, tuning::TuningJob},
    versioned,
};

const VERSION: u32 = 1;
pub const RUN: &str = "run";

#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Adapter(Arc<Adapter>),
    Example(Imported),
    /// `Removed` is a quiz's question that is not to be an example. Its key says which.
    Removed,
    /// `Run` is training that has not ended.
    Run(Arc<TuningJob>),
    Deleted(Arc<Deleted>),
    /// An unreadable record is never changed: a later Askwright, or a person, may make sense of it.
    Unreadable {
        text: String,
        fault: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    pub example: Example,
    /// `source` is the file's name.
    pub source: String,
    /// `order` says when the file came, in milliseconds since 1970, and the example's place in it.
    pub order: (f64, usize),
}

/// A `Deleted` is what one deletion took away, so that it can be brought back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deleted {
    pub kind: DeletedKind,
    /// `name` is the model's name, or the first example's question.
    pub name: String,
    pub count: usize,
    /// `at` is in milliseconds since 1970.
    pub at: f64,
    /// `records` holds the records that it removed.
    pub records: Texts,
    /// `marks` holds the keys of the [`Record::Removed`] marks that it added.
    pub marks: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeletedKind {
    Model,
    Examples,
}

impl Deleted {
    pub fn key(&self) -> String {
        let hash = sha256(&serde_json::to_vec(self).expect("plain data"));
        format!("deleted/{hash:.24}")
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    content: T,
}

impl Record {
    pub fn parse(key: &str, text: String) -> Self {
        fn content<T: DeserializeOwned>(text: &str) -> Result<T> {
            versioned::parse("", text.as_bytes(), VERSION).map(|Versioned { content, .. }| content)
        }
        let record = match key.split('/').next() {
            Some("adapter") => {
                Adapter::parse("", &text).map(|adapter| Self::Adapter(adapter.into()))
            }
            Some("example") => content(&text).map(Self::Example),
            Some("removed") => content(&text).map(|()| Self::Removed),
            Some("deleted") => content(&text).map(|deleted: Deleted| Self::Deleted(deleted.into())),
            Some(RUN) => content(&text).map(|job: TuningJob| Self::Run(job.into())),
            _ => Err(Error::file("", "this Askwright does not know its kind. Update Askwright")),
        };
        record.unwrap_or_else(|error| match error {
            Error::File { fault, .. } => Self::Unreadable { text, fault },
            other => Self::Unreadable { text, fault: other.to_string() },
        })
    }

    pub fn to_json(&self) -> String {
        fn json(content: impl Serialize) -> String {
            serde_json::to_string(&Versioned { version: VERSION, content }).expect("plain data")
        }
        match self {
            Self::Adapter(adapter) => adapter.to_json(),
            Self::Example(imported) => json(imported),
            Self::Removed => json(()),
            Self::Run(job) => json(&**job),
            Self::Deleted(deleted) => json(&**deleted),
            Self::Unreadable { text, .. } => text.clone(),
        }
    }
}

pub fn adapter_key(id: &str) -> String {
    format!("adapter/{id}")
}

/// Returns the key under which `example` is imported.
pub fn example_key(example: &Example) -> String {
    format!("example/{}", hash_of(example))
}

/// Returns the key of the mark that a quiz's `example` is removed.
pub fn removal_key(example: &Example) -> String {
    format!("removed/{}", hash_of(example))
}

fn hash_of(example: &Example) -> String {
    format!("{:.24}", sha256(&serde_json::to_vec(example).expect("plain data")))
}
