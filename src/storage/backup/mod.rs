//! This module makes a backup of everything, brings an older one up to date, and restores one.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::Value;

use super::{
    Texts, days_left,
    listing::{names, tagged},
    models::{
        Batch, ModelStore,
        record::{RUN, Record as ModelRecord},
    },
    quizzes::{
        Entries,
        record::{Entry, Record, Revision},
        write::{Change, Write},
    },
};
use crate::{error::Result, versioned};

const VERSION: u32 = 1;

pub struct Backup {
    pub preferences: Value,
    quizzes: Entries,
    my_model: BTreeMap<String, ModelRecord>,
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    #[serde(default)]
    preferences: Value,
    /// `quizzes` holds records by key. One that could not be read is its text, as a string.
    quizzes: BTreeMap<String, Value>,
    /// `my_model` holds the texts of "My model"'s records, by key.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    my_model: Texts,
}

/// A `RestorePlan` is what restoring a backup adds.
pub struct RestorePlan {
    pub writes: Vec<Write>,
    pub batch: Batch,
    pub restoration: Restoration,
}

#[derive(Debug, Default, PartialEq)]
pub struct Restoration {
    pub quizzes: usize,
    /// `known` counts the backup's quizzes that were here already.
    pub known: usize,
    pub models: usize,
    pub examples: usize,
    /// The restoration is not done until the models' store has these keys too.
    pub model_keys: Vec<String>,
}

impl Backup {
    pub fn new(preferences: Value, quizzes: Entries, models: &ModelStore) -> Self {
        let records = models.records().filter(|(key, _)| *key != RUN);
        Self {
            preferences,
            quizzes,
            my_model: records.map(|(key, record)| (key.clone(), record.clone())).collect(),
        }
    }

    /// Returns whether `json` is a backup rather than a quiz.
    pub fn is_claimed_by(json: &str) -> bool {
        #[derive(Deserialize)]
        struct Contents {
            quizzes: Option<IgnoredAny>,
        }
        matches!(serde_json::from_str(json), Ok(Contents { quizzes: Some(_) }))
    }

    /// Reads a backup. `name` is the file's, for errors.
    pub fn parse(name: &str, json: &str) -> Result<Self> {
        let file: File = versioned::parse(name, json.as_bytes(), VERSION)?;
        let entry = |value: Value| {
            Entry::parse(value.as_str().map_or_else(|| value.to_string(), String::from))
        };
        let records = file.my_model.into_iter().filter(|(key, _)| key != RUN);
        Ok(Self {
            preferences: file.preferences,
            quizzes: file.quizzes.into_iter().map(|(key, value)| (key, entry(value))).collect(),
            my_model: records
                .map(|(key, text)| (key.clone(), ModelRecord::parse(&key, text)))
                .collect(),
        })
    }

    pub fn to_json(&self) -> String {
        let value = |entry: &Entry| match entry {
            Entry::Readable(record) => versioned::to_value(&**record),
            Entry::Unreadable { text, .. } => text.as_str().into(),
        };
        let file = File {
            version: VERSION,
            preferences: self.preferences.clone(),
            quizzes: self.quizzes.iter().map(|(key, entry)| (key.clone(), value(entry))).collect(),
            my_model: self
                .my_model
                .iter()
                .map(|(key, record)| (key.clone(), record.to_json()))
                .collect(),
        };
        serde_json::to_string(&file).expect("plain data")
    }

    /// Drops what is deleted, since a download may be passed to a colleague.
    pub fn without_deleted(mut self) -> Self {
        self.quizzes.retain(|_, entry| !entry.is_deleted());
        self.my_model.retain(|_, record| !matches!(record, ModelRecord::Deleted(_)));
        self
    }

    /// Takes in what only the backup that it is to replace has. The browser may have lost that, and
    /// something leaves the file only 30 days after the teacher deleted it.
    pub fn absorb(&mut self, replaced: Self, now: f64) {
        for (key, theirs) in replaced.quizzes {
            if let Some(key) = self.place_for(key, &theirs, now) {
                self.quizzes.insert(key, theirs);
            }
        }
        let deletions = self.my_model.values().filter_map(|record| match record {
            ModelRecord::Deleted(deleted) => Some(deleted.records.keys().cloned()),
            _ => None,
        });
        let deleted_here: HashSet<String> = deletions.flatten().collect();
        let is_wanted = |key: &String, theirs: &ModelRecord| match (self.my_model.get(key), theirs)
        {
            (Some(ModelRecord::Unreadable { .. }), _) => {
                !matches!(theirs, ModelRecord::Unreadable { .. })
            }
            (Some(_), _) | (None, ModelRecord::Removed) => false,
            (None, ModelRecord::Deleted(deleted)) => {
                days_left(deleted.at, now).is_some()
                    && deleted.records.keys().any(|key| !self.my_model.contains_key(key))
            }
            (None, _) => !deleted_here.contains(key),
        };
        let wanted = Vec::from_iter(
            replaced.my_model.into_iter().filter(|(key, theirs)| is_wanted(key, theirs)),
        );
        self.my_model.extend(wanted);
    }

    /// Returns the key under which a replaced backup's entry must stay, if it must.
    fn place_for(&self, key: String, theirs: &Entry, now: f64) -> Option<String> {
        let Some(ours) = self.quizzes.get(&key) else {
            return theirs.record().is_none_or(|record| !record.has_expired(now)).then_some(key);
        };
        let is_lost = match (ours.record(), theirs.record()) {
            (Some(ours), Some(theirs)) => {
                theirs.updated > ours.updated
                    && theirs.quiz != ours.quiz
                    && !ours.revision.includes(&theirs.revision)
            }
            _ => ours != theirs,
        };
        is_lost.then(|| {
            format!(
                "{key}+{}",
                theirs.record().map_or("unreadable", |record| &record.revision.editor)
            )
        })
    }

    /// Adds what the browser lacks, and replaces nothing.
    pub fn plan(
        self,
        present: &Entries,
        models: &ModelStore,
        now: f64,
        mut new_id: impl FnMut() -> String,
    ) -> RestorePlan {
        let mut restoration = Restoration::default();
        let mut taken = names(present);
        taken.extend(names(&self.quizzes));
        let mut writes = Vec::new();
        for (key, entry) in self.quizzes {
            let is_counted = !entry.is_deleted();
            let write = match entry {
                Entry::Readable(record) if record.deleted.is_some() => {
                    let is_wanted = !present.contains_key(&key) && !record.has_expired(now);
                    is_wanted.then(|| Change { key, bases: Vec::new(), record }.into())
                }
                Entry::Readable(record) => {
                    restoring(key, &record, present, &mut taken, &mut new_id).map(Write::from)
                }
                _ if present.values().any(|other| *other == entry) => None,
                Entry::Unreadable { text, .. } => Some(Write::Keep { key: new_id(), text }),
            };
            restoration.quizzes += usize::from(is_counted && write.is_some());
            restoration.known += usize::from(is_counted && write.is_none());
            writes.extend(write);
        }
        restoration.model_keys = self.my_model.keys().cloned().collect();
        let mut batch = Batch::new();
        for (key, record) in
            self.my_model.into_iter().filter(|(key, _)| models.record(key).is_none())
        {
            restoration.models += usize::from(matches!(record, ModelRecord::Adapter(_)));
            restoration.examples += usize::from(matches!(record, ModelRecord::Example(_)));
            batch.insert(key, Some(record));
        }
        RestorePlan { writes, batch, restoration }
    }
}

/// Returns the change that adds a backup's quiz, unless it is `present`. Another version of a
/// present quiz gets a title that is not `taken`.
fn restoring(
    key: String,
    record: &Record,
    present: &Entries,
    taken: &mut HashSet<String>,
    new_id: &mut impl FnMut() -> String,
) -> Option<Change> {
    // By this revision it is known, whatever its title, when the same backup is restored again.
    let revision = Revision {
        editor: format!("{}~{}", record.revision.editor, record.revision.count),
        count: 1,
    };
    let mut handed_out = record.quiz.clone();
    handed_out.handed_out = true;
    let is_it = |other: &Record| {
        other.revision == revision || other.quiz == record.quiz || other.quiz == handed_out
    };
    if present.values().filter_map(Entry::live).any(|other| is_it(other)) {
        return None;
    }
    let mut record = record.clone();
    let Some(other) = present.get(&key) else {
        return Some(Change { key, bases: Vec::new(), record: record.into() });
    };
    record.revision = revision;
    if let Some(deleted) = other.record().filter(|other| other.quiz == record.quiz) {
        record.revision.editor = new_id();
        return Some(Change { key, bases: vec![deleted.revision.clone()], record: record.into() });
    }
    if names(present).contains(&record.quiz.name()) {
        record.quiz.title = tagged(&record.quiz.name(), "restored", taken);
        taken.insert(record.quiz.title.clone());
    }
    Some(Change { key: new_id(), bases: Vec::new(), record: record.into() })
}

#[cfg(test)]
mod tests;
