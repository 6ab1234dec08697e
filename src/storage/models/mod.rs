//! This module is one tab's side of saving the models, their examples and unfinished training.

pub mod record;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, sync::Arc};

use self::record::{
    Deleted, DeletedKind, Imported, RUN, Record, adapter_key, example_key, removal_key,
};
use super::{
    Edits, Fault, Texts, days_left,
    queue::{Queue, Receipts},
};
use crate::teaching::{Example, adapter::Adapter, tuning::TuningJob};

/// A `Batch` holds records that are written all or none, by key. A key without a record is deleted.
pub type Batch = BTreeMap<String, Option<Record>>;

#[derive(Default)]
pub struct ModelStore {
    /// `stored` is `None` until storage has answered.
    stored: Option<BTreeMap<String, Record>>,
    /// No two queued batches share a key. They count as if stored, for as long as the tab lives.
    queue: Queue<Batch>,
    receipts: Receipts<Receipt>,
}

/// A `Listed` is an example as the list shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    pub example: Example,
    /// `source` is the name of its quiz or file.
    pub source: String,
    pub is_in_quiz: bool,
}

#[derive(Debug)]
pub enum Event {
    /// Storage holds `texts`, if it could be read.
    Read {
        texts: Option<Texts>,
        now: f64,
    },
    /// `Keep` adds or renames a model.
    Keep {
        adapter: Arc<Adapter>,
        receipt: Option<Receipt>,
    },
    Import {
        source: String,
        examples: Vec<Example>,
        now: f64,
    },
    DeleteModel {
        adapter: Arc<Adapter>,
        now: f64,
    },
    /// The examples are removed, but a quiz keeps its question.
    RemoveExamples {
        examples: Vec<Listed>,
        now: f64,
    },
    /// `BringBack` undoes the deletion under this key.
    BringBack(String),
    Erase(String),
    /// `SetRun` stores or drops the training that has not ended.
    SetRun(Option<Arc<TuningJob>>),
    /// The run goes only in the transaction that stores its model.
    EndRun(Option<Arc<Adapter>>),
    Restore(Batch),
    /// `Await` asks for `receipt` once storage has all of `keys`.
    Await {
        keys: Vec<String>,
        receipt: Receipt,
    },
    Retry,
    /// The last [`Command::Write`] has ended.
    Written(Result<(), Fault>),
}

#[derive(Debug, PartialEq)]
pub enum Command {
    Write(Edits),
    /// Other tabs must read storage again.
    Announce,
    Confirm(Receipt),
    /// The receipt's subject has been deleted before storage had it.
    Withdraw(Receipt),
    /// The last backup lacks something.
    NoteChange,
}

/// A `Receipt` is what may be said, or done, once storage has it.
#[derive(Debug, PartialEq)]
pub enum Receipt {
    Notice(String),
    /// The model with this id is to word new questions.
    Chosen {
        id: String,
        notice: String,
    },
    Imported {
        source: String,
        added: usize,
        known: usize,
    },
    Deleted {
        key: String,
    },
    BroughtBack(Arc<Deleted>),
    RunEnded,
}

impl ModelStore {
    pub fn step(&mut self, event: Event) -> Vec<Command> {
        let mut commands = Vec::new();
        let (batch, receipt) = match event {
            Event::Read { texts, now } => (self.read(texts, now), None),
            Event::Keep { adapter, receipt } => (Batch::from([keeping(adapter)]), receipt),
            Event::Import { source, examples, now } => self.import(source, examples, now),
            Event::DeleteModel { adapter, now } => {
                let keys = vec![adapter_key(&adapter.id())];
                let deleted = self.deletion(DeletedKind::Model, &adapter.name, 1, keys, now);
                deleting(deleted)
            }
            Event::RemoveExamples { examples, now } => self.remove_examples(&examples, now),
            Event::BringBack(key) => self.bring_back(key),
            Event::Erase(key) => {
                (self.deleted(&key).map(|_| (key, None)).into_iter().collect(), None)
            }
            Event::SetRun(job) => (Batch::from([(RUN.into(), job.map(Record::Run))]), None),
            Event::EndRun(adapter) => (
                adapter.map(keeping).into_iter().chain([(RUN.into(), None)]).collect(),
                Some(Receipt::RunEnded),
            ),
            Event::Restore(batch) => (batch, None),
            Event::Await { keys, receipt } => {
                self.receipts.hold(keys, receipt);
                Default::default()
            }
            Event::Retry => {
                self.queue.retry();
                Default::default()
            }
            Event::Written(result) => {
                commands.extend(self.queue.finish(result.err()).map(|batch| self.settle(&batch)));
                Default::default()
            }
        };
        self.enqueue(batch, receipt, &mut commands);
        let due =
            self.receipts.take_due(|key| self.queue.iter().any(|batch| batch.contains_key(key)));
        commands.extend(due.into_iter().map(Command::Confirm));
        commands.extend(self.queue.start().map(|batch| Command::Write(edits_of(&batch))));
        commands
    }

    pub fn is_read(&self) -> bool {
        self.stored.is_some()
    }

    pub fn fault(&self) -> Option<Fault> {
        self.queue.fault()
    }

    /// Returns the records that storage does not have yet.
    pub fn unsaved(&self) -> impl Iterator<Item = (&String, &Record)> {
        self.queue.iter().flatten().filter_map(|(key, record)| Some((key, record.as_ref()?)))
    }

    pub fn record(&self, key: &str) -> Option<&Record> {
        match self.queue.iter().find_map(|batch| batch.get(key)) {
            Some(queued) => queued.as_ref(),
            None => self.stored.as_ref()?.get(key),
        }
    }

    pub fn records(&self) -> impl Iterator<Item = (&String, &Record)> {
        let is_settled = |key: &String| self.queue.iter().all(|batch| !batch.contains_key(key));
        self.stored.iter().flatten().filter(move |(key, _)| is_settled(key)).chain(self.unsaved())
    }

    /// Returns the examples that the quizzes have `offered`, then those of the latest file, and so
    /// on.
    pub fn examples(&self, offered: &[Listed]) -> Vec<Listed> {
        let imported = self.records().filter_map(|(_, record)| match record {
            Record::Example(imported) => Some(imported),
            _ => None,
        });
        let mut imported = Vec::from_iter(imported);
        imported.sort_by(|left, right| {
            right.order.0.total_cmp(&left.order.0).then(left.order.1.cmp(&right.order.1))
        });
        let listed = |it: &Imported| Listed {
            example: it.example.clone(),
            source: it.source.clone(),
            is_in_quiz: false,
        };
        let wanted = offered.iter().filter(|it| self.record(&removal_key(&it.example)).is_none());
        let mut seen = std::collections::HashSet::new();
        wanted
            .cloned()
            .chain(imported.into_iter().map(listed))
            .filter(|it| seen.insert(it.example.clone()))
            .collect()
    }

    /// Returns the deletions that still have something to bring back, with their keys, latest
    /// first.
    pub fn deletions(&self) -> Vec<(String, Arc<Deleted>)> {
        let deletions =
            self.records().filter_map(|(key, _)| Some((key.clone(), self.deleted(key)?)));
        let is_in_force = |deleted: &Deleted| {
            deleted.records.keys().any(|key| self.record(key).is_none())
                || deleted.marks.iter().any(|key| self.record(key).is_some())
        };
        let mut deletions = Vec::from_iter(deletions.filter(|(_, deleted)| is_in_force(deleted)));
        deletions.sort_by(|(_, left), (_, right)| right.at.total_cmp(&left.at));
        deletions
    }

    fn deleted(&self, key: &str) -> Option<Arc<Deleted>> {
        if let Some(Record::Deleted(deleted)) = self.record(key) {
            Some(deleted.clone())
        } else {
            None
        }
    }

    /// Returns the batch that erases what was deleted too long ago.
    fn read(&mut self, texts: Option<Texts>, now: f64) -> Batch {
        let parse = |(key, text): (String, String)| (key.clone(), Record::parse(&key, text));
        let before = self.stored.take();
        self.stored = Some(
            texts
                .map(|texts| texts.into_iter().map(parse).collect())
                .or(before)
                .unwrap_or_default(),
        );
        let has_expired = |record: &Record| matches!(record, Record::Deleted(it) if days_left(it.at, now).is_none());
        self.records()
            .filter(|(_, record)| has_expired(record))
            .map(|(key, _)| (key.clone(), None))
            .collect()
    }

    fn import(&self, source: String, examples: Vec<Example>, now: f64) -> (Batch, Option<Receipt>) {
        let found = examples.len();
        let mut batch = Batch::new();
        let mut added = 0;
        for (place, example) in examples.into_iter().enumerate() {
            let key = example_key(&example);
            if self.record(&key).is_none() {
                let imported = Imported { example, source: source.clone(), order: (now, place) };
                added += usize::from(batch.insert(key, Some(Record::Example(imported))).is_none());
            } else if let Some(queued) = self.queue.iter().find_map(|queued| queued.get(&key)) {
                // It is not “here already” until storage has it.
                batch.insert(key, queued.clone());
            }
        }
        (batch, Some(Receipt::Imported { source, added, known: found - added }))
    }

    fn deletion(
        &self,
        kind: DeletedKind,
        name: &str,
        count: usize,
        keys: Vec<String>,
        now: f64,
    ) -> Deleted {
        let texts = keys
            .into_iter()
            .filter_map(|key| self.record(&key).map(|record| (key, record.to_json())));
        Deleted {
            kind,
            name: name.into(),
            count,
            at: now,
            records: texts.collect(),
            marks: Vec::new(),
        }
    }

    fn remove_examples(&self, examples: &[Listed], now: f64) -> (Batch, Option<Receipt>) {
        let name = examples.first().map_or("", |listed| &listed.example.question);
        let keys = examples.iter().map(|listed| example_key(&listed.example)).collect();
        let marks = examples
            .iter()
            .filter(|listed| listed.is_in_quiz)
            .map(|listed| removal_key(&listed.example));
        deleting(Deleted {
            marks: marks.collect(),
            ..self.deletion(DeletedKind::Examples, name, examples.len(), keys, now)
        })
    }

    /// Undoes a deletion. What has been added again since stays as it is.
    fn bring_back(&self, key: String) -> (Batch, Option<Receipt>) {
        let Some(deleted) = self.deleted(&key) else { return Default::default() };
        let missing = deleted.records.iter().filter(|(key, _)| self.record(key).is_none());
        let records =
            missing.map(|(key, text)| (key.clone(), Some(Record::parse(key, text.clone()))));
        let dropped = deleted.marks.iter().cloned().chain([key]).map(|key| (key, None));
        (records.chain(dropped).collect(), Some(Receipt::BroughtBack(deleted.clone())))
    }

    /// Joins `batch` to the queued ones that share a key with it, so that no part of those is ever
    /// written alone.
    fn enqueue(&mut self, batch: Batch, receipt: Option<Receipt>, commands: &mut Vec<Command>) {
        for (key, _) in batch.iter().filter(|(_, record)| record.is_none()) {
            commands.extend(self.receipts.withdraw(key).into_iter().map(Command::Withdraw));
        }
        if let Some(receipt) = receipt {
            self.receipts.hold(batch.keys().cloned().collect(), receipt);
        }
        if batch.iter().any(|(key, record)| key != RUN && record.is_some()) {
            commands.push(Command::NoteChange);
        }
        if !batch.is_empty() {
            let earlier =
                self.queue.remove(|queued| batch.keys().any(|key| queued.contains_key(key)));
            self.queue
                .push(earlier.into_iter().flat_map(Arc::unwrap_or_clone).chain(batch).collect());
        }
    }

    fn settle(&mut self, batch: &Batch) -> Command {
        let stored = self.stored.get_or_insert_default();
        for (key, record) in batch {
            match record {
                Some(record) => stored.insert(key.clone(), record.clone()),
                None => stored.remove(key),
            };
        }
        Command::Announce
    }
}

fn keeping(adapter: Arc<Adapter>) -> (String, Option<Record>) {
    (adapter_key(&adapter.id()), Some(Record::Adapter(adapter)))
}

fn deleting(deleted: Deleted) -> (Batch, Option<Receipt>) {
    if deleted.records.is_empty() && deleted.marks.is_empty() {
        return Default::default();
    }
    let key = deleted.key();
    let mut batch: Batch = deleted.records.keys().map(|key| (key.clone(), None)).collect();
    batch.extend(deleted.marks.iter().map(|key| (key.clone(), Some(Record::Removed))));
    batch.insert(key.clone(), Some(Record::Deleted(deleted.into())));
    (batch, Some(Receipt::Deleted { key }))
}

fn edits_of(batch: &Batch) -> Edits {
    batch.iter().map(|(key, record)| (key.clone(), record.as_ref().map(Record::to_json))).collect()
}
