//! This module is one tab's side of saving quizzes. Every change stays queued until storage has it,
//! so a failure loses nothing.

pub mod record;
#[cfg(test)]
mod tests;
pub mod write;

use std::{collections::BTreeMap, sync::Arc};

use self::{
    record::{Deletion, Entry, Record, Revision},
    write::{Change, Write},
};
use super::{
    Fault,
    backup::Restoration,
    listing::copy_title,
    queue::{Queue, Receipts},
};
use crate::quiz::Quiz;

/// `Entries` are the stored quizzes, by key.
pub type Entries = BTreeMap<String, Entry>;

pub struct QuizStore {
    /// `tab` begins each key and each editor's name that this tab makes.
    tab: String,
    ids_made: u32,
    open: Editing,
    queue: Queue<Write>,
    receipts: Receipts<Receipt>,
    /// `listed` is what storage holds, while a view needs all of it.
    listed: Option<Entries>,
}

/// An `Editing` says where the quiz on the workbench is kept.
struct Editing {
    key: String,
    bases: Vec<Revision>,
    last_save: Revision,
    is_deleted: bool,
}

#[derive(Debug)]
pub enum Event {
    /// The workbench has a quiz that is not in the library.
    Began,
    /// The workbench has this revision of a quiz of the library.
    Opened {
        key: String,
        revision: Revision,
    },
    Edited {
        quiz: Box<Quiz>,
        now: f64,
    },
    Duplicate {
        key: String,
        now: f64,
    },
    Rename {
        key: String,
        title: String,
        now: f64,
    },
    Delete {
        key: String,
        now: f64,
    },
    BringBack(String),
    Erase(String),
    Restore {
        writes: Vec<Write>,
        restoration: Restoration,
    },
    /// Closing tabs had no time to write these.
    Rescued(Vec<Change>),
    Retry,
    /// The last [`Command::Write`] has ended, with the key that holds it.
    Written(Result<String, Fault>),
    Listed {
        entries: Entries,
        now: f64,
    },
    Unlisted,
    /// Storage has `entry`, which another tab may have changed. `is_changing` is whether the
    /// workbench has work of its own in hand.
    Read {
        key: String,
        entry: Option<Entry>,
        is_changing: bool,
    },
}

#[derive(Debug, PartialEq)]
pub enum Command {
    Write(Arc<Write>),
    /// Storage has `write` under `key`, which other tabs must hear.
    Announce {
        write: Arc<Write>,
        key: String,
    },
    Confirm(Receipt),
    /// The last backup lacks something.
    NoteChange,
    /// Another tab's version of the quiz with this name stays, beside this tab's.
    ReportConflict {
        name: String,
        was_deleting: bool,
    },
    /// The open quiz has become a copy, and is to have this title.
    Retitle(String),
    /// Another tab has changed the open quiz to this.
    Follow(Arc<Record>),
}

/// A `Receipt` is what may be said once storage has it.
#[derive(Debug, PartialEq)]
pub enum Receipt {
    Duplicated { title: String },
    Deleted { key: String },
    BroughtBack { name: String },
    Restored(Restoration),
}

/// A `Status` says how it stands with the open quiz.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Saved,
    Saving,
    NotSaved,
    Deleted,
}

impl QuizStore {
    /// Starts a tab's store. No other tab, past or present, may have the same `tab`.
    pub fn new(tab: String) -> Self {
        let open = Editing::new(tab.clone(), Vec::new(), tab.clone());
        Self {
            tab,
            ids_made: 0,
            open,
            queue: Queue::default(),
            receipts: Receipts::default(),
            listed: None,
        }
    }

    pub fn step(&mut self, event: Event) -> Vec<Command> {
        let mut commands = Vec::new();
        match event {
            Event::Began => self.open = Editing::new(self.new_id(), Vec::new(), self.new_id()),
            Event::Opened { key, revision } => self.open = self.editing_of(&key, revision),
            Event::Edited { quiz, now } => {
                if !(self.open.is_new() && quiz.is_blank()) {
                    let change = self.open.change_to(*quiz, now);
                    self.save(change, None, &mut commands);
                }
            }
            Event::Duplicate { key, now } => _ = self.duplicate(&key, now, &mut commands),
            Event::Rename { key, title, now } => {
                if let Some(mut change) = self.next_change(&key) {
                    let record = Arc::make_mut(&mut change.record);
                    record.quiz.title = title;
                    record.updated = now;
                    self.save(change, None, &mut commands);
                }
            }
            Event::Delete { key, now } => _ = self.delete(key, now, &mut commands),
            Event::BringBack(key) => _ = self.bring_back(&key, &mut commands),
            Event::Erase(key) => _ = self.erase(&key),
            Event::Restore { writes, restoration } => {
                // A quiz is not “here already” while it is only queued.
                let keys =
                    self.queue.iter().chain(&writes).map(|write| write.key().into()).collect();
                self.receipts.hold(keys, Receipt::Restored(restoration));
                commands.extend((!writes.is_empty()).then_some(Command::NoteChange));
                writes.into_iter().for_each(|write| self.enqueue(write));
            }
            Event::Rescued(changes) => {
                changes.into_iter().for_each(|change| self.save(change, None, &mut commands))
            }
            Event::Retry => self.queue.retry(),
            Event::Written(result) => {
                if let (Some(write), Ok(key)) =
                    (self.queue.finish(result.as_ref().err().copied()), result)
                {
                    self.settle(write, key, &mut commands);
                }
            }
            Event::Listed { entries, now } => self.list(entries, now),
            Event::Unlisted => self.listed = None,
            Event::Read { key, entry, is_changing } => {
                commands.extend(self.catch_up(&key, entry, is_changing))
            }
        }
        let due = self.receipts.take_due(|key| self.queue.iter().any(|write| write.key() == key));
        commands.extend(due.into_iter().map(Command::Confirm));
        commands.extend(self.queue.start().map(Command::Write));
        commands
    }

    pub fn open_key(&self) -> &str {
        &self.open.key
    }

    /// Returns the open quiz's status. `is_changed` is whether the workbench has a change that it
    /// has not reported yet.
    pub fn status(&self, is_changed: bool) -> Status {
        match self.queued(&self.open.key) {
            Some(_) if self.fault().is_some() => Status::NotSaved,
            Some(_) => Status::Saving,
            None if is_changed => Status::Saving,
            None if self.open.is_deleted => Status::Deleted,
            None => Status::Saved,
        }
    }

    pub fn fault(&self) -> Option<Fault> {
        self.queue.fault()
    }

    /// Returns the changes that storage does not have yet.
    pub fn unsaved(&self) -> impl Iterator<Item = &Change> {
        self.queue.iter().filter_map(Write::change)
    }

    pub fn is_listed(&self) -> bool {
        self.listed.is_some()
    }

    /// Returns all quizzes in their latest state, whether or not storage has it yet.
    pub fn entries(&self) -> Entries {
        self.with_unsaved(self.listed.clone().unwrap_or_default())
    }

    pub fn with_unsaved(&self, mut stored: Entries) -> Entries {
        self.queue.iter().for_each(|write| put(&mut stored, write.key(), write.entry()));
        stored
    }

    /// Returns the latest record under `key` that this tab knows.
    pub fn record(&self, key: &str) -> Option<Arc<Record>> {
        match self.queued(key) {
            Some(write) => write.entry()?.record().cloned(),
            None => self.listed.as_ref()?.get(key)?.record().cloned(),
        }
    }

    fn queued(&self, key: &str) -> Option<&Write> {
        self.queue.iter().rfind(|write| write.key() == key)
    }

    fn new_id(&mut self) -> String {
        self.ids_made += 1;
        format!("{}-{:04x}", self.tab, self.ids_made)
    }

    /// Returns the revisions that a save may replace. While `revision` is queued, storage may hold
    /// any of its own bases instead.
    fn bases_of(&self, key: &str, revision: Revision) -> Vec<Revision> {
        let queued = self.queued(key).and_then(Write::change);
        queued.into_iter().flat_map(|change| change.bases.clone()).chain([revision]).collect()
    }

    fn editing_of(&mut self, key: &str, revision: Revision) -> Editing {
        Editing::new(key.into(), self.bases_of(key, revision), self.new_id())
    }

    /// Returns the next revision of a listed quiz, with nothing changed but that it is not deleted.
    fn next_change(&mut self, key: &str) -> Option<Change> {
        let record = self.record(key)?;
        Some(
            self.editing_of(key, record.revision.clone())
                .change_to(record.quiz.clone(), record.updated),
        )
    }

    fn enqueue(&mut self, write: Write) {
        self.queue.remove(|earlier| {
            earlier.change().is_some_and(|it| it.key == write.key() && write.takes_in(it))
        });
        self.queue.push(write);
    }

    fn save(&mut self, change: Change, receipt: Option<Receipt>, commands: &mut Vec<Command>) {
        if let Some(receipt) = receipt {
            self.receipts.withdraw(&change.key);
            self.receipts.hold(vec![change.key.clone()], receipt);
        }
        self.enqueue(change.into());
        commands.push(Command::NoteChange);
    }

    fn duplicate(&mut self, key: &str, now: f64, commands: &mut Vec<Command>) -> Option<()> {
        let mut quiz = self.record(key)?.quiz.clone();
        quiz.title = copy_title(&quiz.name(), &self.entries());
        let receipt = Receipt::Duplicated { title: quiz.title.clone() };
        let change = Editing::new(self.new_id(), Vec::new(), self.new_id()).change_to(quiz, now);
        self.save(change, Some(receipt), commands);
        Some(())
    }

    fn delete(&mut self, key: String, now: f64, commands: &mut Vec<Command>) -> Option<()> {
        let of = self.record(&key).filter(|record| record.deleted.is_none())?.revision.clone();
        let mut change = self.next_change(&key)?;
        Arc::make_mut(&mut change.record).deleted = Some(Deletion { at: now, of });
        self.save(change, Some(Receipt::Deleted { key }), commands);
        Some(())
    }

    fn bring_back(&mut self, key: &str, commands: &mut Vec<Command>) -> Option<()> {
        let name = self.record(key).filter(|record| record.deleted.is_some())?.quiz.name();
        let change = self.next_change(key)?;
        self.save(change, Some(Receipt::BroughtBack { name }), commands);
        Some(())
    }

    fn erase(&mut self, key: &str) -> Option<()> {
        let revision = self.record(key).filter(|record| record.deleted.is_some())?.revision.clone();
        self.receipts.withdraw(key);
        self.enqueue(Write::Erase { key: key.into(), bases: self.bases_of(key, revision) });
        Some(())
    }

    fn list(&mut self, entries: Entries, now: f64) {
        let has_expired =
            |entry: &Entry| entry.record().is_some_and(|record| record.has_expired(now));
        let expired = Vec::from_iter(
            entries.iter().filter(|(_, entry)| has_expired(entry)).map(|(key, _)| key.clone()),
        );
        self.listed = Some(entries);
        expired.iter().for_each(|key| _ = self.erase(key));
    }

    /// Notes that storage has `write` under `key`.
    fn settle(&mut self, write: Arc<Write>, key: String, commands: &mut Vec<Command>) {
        if let Some(listed) = &mut self.listed {
            put(listed, &key, write.entry());
        }
        commands.push(Command::Announce { write: write.clone(), key: key.clone() });
        let Some(change) = write.change().filter(|change| change.key != key) else { return };
        let name = change.record.quiz.name();
        let was_deleting = change.record.deleted.is_some();
        if was_deleting {
            self.receipts.withdraw(&change.key);
        }
        if self.open.key == change.key
            && self.open.last_save.editor == change.record.revision.editor
        {
            // The quiz on the workbench is at least as new as one that is queued, and its new title
            // saves it again.
            let last_save = &self.open.last_save;
            self.queue.remove(|later| {
                later.change().is_some_and(|later| last_save.includes(&later.record.revision))
            });
            self.open.key = key;
            commands.push(Command::Retitle(copy_title(&name, &self.entries())));
        }
        commands.push(Command::ReportConflict { name, was_deleting });
    }

    /// Follows another tab's changes to the open quiz, unless this tab has its own. Then its next
    /// save makes a copy.
    fn catch_up(&mut self, key: &str, entry: Option<Entry>, is_changing: bool) -> Option<Command> {
        if key != self.open.key || self.open.is_new() || self.queued(key).is_some() {
            return None;
        }
        self.open.is_deleted = entry.as_ref().is_none_or(Entry::is_deleted);
        let record = entry?.live()?.clone();
        let is_known = self
            .open
            .bases
            .iter()
            .chain([&self.open.last_save])
            .any(|it| it.includes(&record.revision));
        if is_known || is_changing {
            return None;
        }
        self.open = self.editing_of(key, record.revision.clone());
        Some(Command::Follow(record))
    }
}

impl Editing {
    fn new(key: String, bases: Vec<Revision>, editor: String) -> Self {
        Self { key, bases, last_save: Revision { editor, count: 0 }, is_deleted: false }
    }

    /// Returns whether storage has never been given it.
    fn is_new(&self) -> bool {
        self.bases.is_empty() && self.last_save.count == 0
    }

    fn change_to(&mut self, quiz: Quiz, updated: f64) -> Change {
        self.last_save.count += 1;
        self.is_deleted = false;
        let record = Record::new(quiz, self.last_save.clone(), updated).into();
        Change { key: self.key.clone(), bases: self.bases.clone(), record }
    }
}

fn put(entries: &mut Entries, key: &str, entry: Option<Entry>) {
    match entry {
        Some(entry) => entries.insert(key.into(), entry),
        None => entries.remove(key),
    };
}
