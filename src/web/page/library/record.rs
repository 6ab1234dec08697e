//! A quiz as the browser keeps it. `docs/formats.md` describes the format.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use serde_json::Value;

use crate::{error::Error, quiz::Quiz, versioned};

const VERSION: u32 = 1;

/// Names one saved state of a quiz.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    /// New each time that a tab opens the quiz.
    pub editor: String,
    /// Of that editor's saves.
    pub count: u32,
}

impl Revision {
    pub fn includes(&self, other: &Self) -> bool {
        self.editor == other.editor && self.count >= other.count
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub revision: Revision,
    /// In milliseconds since 1970.
    pub updated: f64,
    #[serde(deserialize_with = "checked_quiz")]
    pub quiz: Quiz,
}

fn checked_quiz<'de, D: Deserializer<'de>>(json: D) -> Result<Quiz, D::Error> {
    Quiz::parse("the quiz", &Value::deserialize(json)?.to_string()).map_err(D::Error::custom)
}

impl Record {
    pub fn new(quiz: Quiz, revision: Revision) -> Self {
        Self { version: VERSION, revision, updated: js_sys::Date::now(), quiz }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("plain data")
    }
}

#[derive(Clone, PartialEq)]
pub enum Entry {
    Readable(Arc<Record>),
    /// Never changed or overwritten: a later Askwright, or a person, may make sense of it.
    Unreadable {
        text: String,
        fault: String,
    },
}

impl Entry {
    pub fn parse(text: String) -> Self {
        match versioned::parse("", text.as_bytes(), VERSION) {
            Ok(record) => Self::Readable(Arc::new(record)),
            Err(Error::File { fault, .. }) => Self::Unreadable { text, fault },
            Err(other) => Self::Unreadable { text, fault: other.to_string() },
        }
    }

    pub fn record(&self) -> Option<&Arc<Record>> {
        match self {
            Self::Readable(record) => Some(record),
            Self::Unreadable { .. } => None,
        }
    }
}

/// A record on its way into storage.
#[derive(Clone, Serialize, Deserialize)]
pub struct Change {
    pub key: String,
    /// The other editors' revisions that it builds on.
    pub bases: Vec<Revision>,
    pub record: Record,
}

/// What writing a change would do to the text that is stored now.
pub enum Effect {
    Updates,
    /// The same editor has saved this state or a later one.
    Nothing,
    /// It would lose someone else's work.
    Conflicts,
}

impl Change {
    pub fn effect_on(&self, stored: Option<&str>) -> Effect {
        #[derive(Deserialize)]
        struct Header {
            revision: Revision,
        }
        let Some(stored) = stored else { return Effect::Updates };
        let ours = &self.record.revision;
        match serde_json::from_str(stored) {
            Ok(Header { revision }) if revision.includes(ours) => Effect::Nothing,
            Ok(Header { revision }) if self.bases.iter().chain([ours]).any(|base| base.includes(&revision)) => {
                Effect::Updates
            }
            _ => Effect::Conflicts,
        }
    }
}
