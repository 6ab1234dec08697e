//! This module defines a quiz as the browser keeps it.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use serde_json::Value;

use crate::{error::Error, quiz::Quiz, storage::days_left, versioned};

const VERSION: u32 = 1;

/// `Revision` names one saved state of a quiz.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    /// The editor is new each time that a tab opens the quiz.
    pub editor: String,
    /// `count` numbers that editor's saves.
    pub count: u32,
}

impl Revision {
    pub fn includes(&self, other: &Self) -> bool {
        self.editor == other.editor && self.count >= other.count
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub revision: Revision,
    /// `updated` is in milliseconds since 1970.
    pub updated: f64,
    /// Deleting is a save like any other, so it too is checked against other tabs and outlives a
    /// closing tab.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deleted: Option<Deletion>,
    #[serde(deserialize_with = "checked_quiz")]
    pub quiz: Quiz,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deletion {
    /// `at` is in milliseconds since 1970.
    pub at: f64,
    /// `of` is the revision that was deleted. A tab that still has it open can go on from there.
    pub of: Revision,
}

fn checked_quiz<'de, D: Deserializer<'de>>(json: D) -> Result<Quiz, D::Error> {
    Quiz::parse("the quiz", &Value::deserialize(json)?.to_string()).map_err(D::Error::custom)
}

impl Record {
    pub fn new(quiz: Quiz, revision: Revision, updated: f64) -> Self {
        Self { version: VERSION, revision, updated, deleted: None, quiz }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("plain data")
    }

    pub fn has_expired(&self, now: f64) -> bool {
        self.deleted.as_ref().is_some_and(|deletion| days_left(deletion.at, now).is_none())
    }
}

#[derive(Clone, Debug)]
pub enum Entry {
    Readable(Arc<Record>),
    /// An unreadable entry is never changed or overwritten: a later Askwright, or a person, may
    /// make sense of it.
    Unreadable {
        text: String,
        fault: String,
    },
}

/// The list is compared with itself after every write, so a shared record is not read through.
impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Readable(one), Self::Readable(other)) => Arc::ptr_eq(one, other) || one == other,
            (Self::Unreadable { text: one, .. }, Self::Unreadable { text: other, .. }) => {
                one == other
            }
            _ => false,
        }
    }
}

impl Entry {
    pub fn parse(text: String) -> Self {
        match versioned::parse("", text.as_bytes(), VERSION) {
            Ok(record) => Self::Readable(Arc::new(record)),
            Err(Error::File { fault, .. }) => Self::Unreadable { text, fault },
            Err(other) => Self::Unreadable { text, fault: other.to_string() },
        }
    }

    /// Returns its record, deleted or not.
    pub fn record(&self) -> Option<&Arc<Record>> {
        match self {
            Self::Readable(record) => Some(record),
            Self::Unreadable { .. } => None,
        }
    }

    /// Returns its record, unless that is deleted.
    pub fn live(&self) -> Option<&Arc<Record>> {
        self.record().filter(|record| record.deleted.is_none())
    }

    pub fn is_deleted(&self) -> bool {
        self.record().is_some_and(|record| record.deleted.is_some())
    }
}
