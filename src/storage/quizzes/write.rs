//! This module plans one transaction on the quizzes. None overwrites what its tab has not seen.
//!
//! Tabs hold no locks. Each save names the revisions that it builds on, and replaces a record only
//! if that is one of them. Otherwise it goes under a new key as a copy, so a conflict loses neither
//! side.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::record::{Deletion, Entry, Record, Revision};
use crate::storage::{Edits, Texts};

/// A `Change` is a record on its way into storage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub key: String,
    /// `bases` holds the other editors' revisions that it builds on.
    pub bases: Vec<Revision>,
    #[serde(serialize_with = "write_record", deserialize_with = "read_record")]
    pub record: Arc<Record>,
}

fn write_record<S: Serializer>(record: &Arc<Record>, json: S) -> Result<S::Ok, S::Error> {
    Record::serialize(record, json)
}

fn read_record<'de, D: Deserializer<'de>>(json: D) -> Result<Arc<Record>, D::Error> {
    Record::deserialize(json).map(Arc::new)
}

#[derive(Clone, Debug, PartialEq)]
pub enum Write {
    Save(Change),
    /// `Keep` adds a backup's unreadable record, under a new key.
    Keep {
        key: String,
        text: String,
    },
    /// `Erase` deletes for good, unless someone has saved a revision that is not among `bases`.
    Erase {
        key: String,
        bases: Vec<Revision>,
    },
}

/// A `Header` is as much of a stored record as tells whose it is.
#[derive(Deserialize)]
struct Header {
    revision: Revision,
    deleted: Option<Deletion>,
}

impl Change {
    fn builds_on(&self, revision: &Revision) -> bool {
        self.bases.iter().chain([&self.record.revision]).any(|base| base.includes(revision))
    }

    fn plan(&self, stored: &Texts) -> (Edits, String) {
        let ours = &self.record.revision;
        let mut key = self.key.clone();
        while let Some(text) = stored.get(&key) {
            if let Ok(Header { revision, deleted }) = serde_json::from_str(text) {
                let theirs = Vec::from_iter(
                    deleted.map(|deletion| deletion.of).into_iter().chain([revision]),
                );
                if theirs.iter().any(|revision| revision.includes(ours)) {
                    return (Edits::new(), key);
                } else if theirs.iter().any(|revision| self.builds_on(revision)) {
                    break;
                }
            }
            key = format!("{key}+{}", ours.editor);
        }
        (Edits::from([(key.clone(), Some(self.record.to_json()))]), key)
    }
}

impl From<Change> for Write {
    fn from(change: Change) -> Self {
        Self::Save(change)
    }
}

impl Write {
    pub fn key(&self) -> &str {
        match self {
            Self::Save(change) => &change.key,
            Self::Keep { key, .. } | Self::Erase { key, .. } => key,
        }
    }

    pub fn change(&self) -> Option<&Change> {
        if let Self::Save(change) = self { Some(change) } else { None }
    }

    /// Returns what its key will hold.
    pub fn entry(&self) -> Option<Entry> {
        match self {
            Self::Save(change) => Some(Entry::Readable(change.record.clone())),
            Self::Keep { text, .. } => Some(Entry::parse(text.clone())),
            Self::Erase { .. } => None,
        }
    }

    /// Returns whether it makes an `earlier` change needless.
    pub fn takes_in(&self, earlier: &Change) -> bool {
        let revision = &earlier.record.revision;
        match self {
            Self::Save(change) => change.builds_on(revision),
            Self::Keep { .. } => false,
            Self::Erase { bases, .. } => bases.iter().any(|base| base.includes(revision)),
        }
    }

    /// Returns the edits to make, given the `stored` texts whose keys start with its own, and the
    /// key that then holds it: its own or, where that would lose someone else's work, that of a
    /// copy.
    pub fn plan(&self, stored: &Texts) -> (Edits, String) {
        match self {
            Self::Save(change) => change.plan(stored),
            Self::Keep { key, text } => {
                (Edits::from([(key.clone(), Some(text.clone()))]), key.clone())
            }
            Self::Erase { key, bases } => {
                let header =
                    stored.get(key).and_then(|text| serde_json::from_str::<Header>(text).ok());
                let is_known = header
                    .is_some_and(|header| bases.iter().any(|base| base.includes(&header.revision)));
                (is_known.then(|| (key.clone(), None)).into_iter().collect(), key.clone())
            }
        }
    }
}
