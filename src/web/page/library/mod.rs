//! "My quizzes". Every change waits in a queue until storage has taken it, so a failure loses nothing.

mod alerts;
mod backup;
mod record;
mod rows;
mod saving;
mod store;
mod view;
mod visits;

use std::{collections::BTreeMap, sync::Arc};

use leptos::{prelude::*, task::spawn_local};
use web_sys::BroadcastChannel;

use self::record::{Change, Entry, Record, Revision};
pub use self::{alerts::StorageAlerts, view::LibraryView};
use super::{browser::new_id, database::Fault, my_model::MyModel, route::Route, state::Workbench};
use crate::quiz::Quiz;

#[derive(Clone, Copy)]
pub struct Library {
    bench: Workbench,
    /// Backups hold it too.
    mine: MyModel,
    open: RwSignal<Editing>,
    /// By key.
    waiting: RwSignal<BTreeMap<String, Arc<Change>>>,
    is_writing: StoredValue<bool>,
    /// Why the waiting changes could not be written.
    fault: RwSignal<Option<Fault>>,
    /// What the teacher must know, until it is dismissed.
    warning: RwSignal<Option<String>>,
    /// Read only while a view needs them.
    stored: RwSignal<Option<BTreeMap<String, Entry>>>,
    /// The quizzes that were deleted in this tab, with their keys.
    bin: RwSignal<Vec<(String, Arc<Record>)>>,
    /// Carries the key of each record that a tab changes.
    tabs: StoredValue<Option<BroadcastChannel>, LocalStorage>,
}

/// Where the quiz on the workbench is kept.
#[derive(Clone)]
struct Editing {
    key: String,
    bases: Vec<Revision>,
    last_save: Revision,
}

impl Editing {
    fn of(key: String, bases: Vec<Revision>) -> Self {
        Self { key, bases, last_save: Revision { editor: new_id(), count: 0 } }
    }

    fn change_to(&mut self, quiz: Quiz) -> Change {
        self.last_save.count += 1;
        Change { key: self.key.clone(), bases: self.bases.clone(), record: Record::new(quiz, self.last_save.clone()) }
    }
}

impl Library {
    pub fn open(bench: Workbench, mine: MyModel) -> Self {
        let library = Self {
            bench,
            mine,
            open: RwSignal::new(Editing::of(new_id(), Vec::new())),
            waiting: RwSignal::default(),
            is_writing: StoredValue::default(),
            fault: RwSignal::default(),
            warning: RwSignal::default(),
            stored: RwSignal::default(),
            bin: RwSignal::default(),
            tabs: StoredValue::new_local(BroadcastChannel::new("askwright").ok()),
        };
        library.save_while_typing();
        library.follow_other_tabs();
        library.rescue_on_leaving();
        spawn_local(library.resume_last_visit());
        library
    }

    /// Puts the open quiz away, and starts on one that is not in the library.
    pub fn begin(self, quiz: Quiz) {
        let has_content = !quiz.is_blank();
        self.switch_to(Editing::of(new_id(), Vec::new()), quiz);
        self.bench.is_changed.set(has_content);
    }

    fn edit(self, key: &str, record: &Record) {
        self.switch_to(self.editing_of(key, record), record.quiz.clone());
    }

    /// If `record` is still waiting, storage may hold any of its own bases instead.
    fn editing_of(self, key: &str, record: &Record) -> Editing {
        let earlier = self.waiting.read_untracked().get(key).map(|change| change.bases.clone()).unwrap_or_default();
        Editing::of(key.into(), [earlier, vec![record.revision.clone()]].concat())
    }

    fn switch_to(self, editing: Editing, quiz: Quiz) {
        self.save_now();
        visits::remember(&editing.key);
        self.open.set(editing);
        self.bench.show(quiz);
    }

    fn is_open(self, key: &str) -> bool {
        self.open.read_untracked().key == key
    }

    /// All quizzes in their latest state, whether or not storage has it yet.
    fn entries(self) -> BTreeMap<String, Entry> {
        let mut entries = self.stored.get().unwrap_or_default();
        let waiting = self.waiting.read();
        entries.extend(
            waiting.iter().map(|(key, change)| (key.clone(), Entry::Readable(Arc::new(change.record.clone())))),
        );
        entries
    }

    /// For a view that needs all the quizzes.
    pub fn list_while_shown(self) {
        self.save_now();
        self.reload_soon();
        on_cleanup(move || self.stored.set(None));
    }

    pub fn for_each_quiz(self, mut take: impl FnMut(&Quiz)) {
        self.entries().values().filter_map(Entry::record).for_each(|record| take(&record.quiz));
    }

    /// Whether storage could be read.
    async fn reload(self) -> bool {
        if !matches!(self.bench.route.get_untracked(), Route::Library | Route::MyModel) {
            return false;
        }
        let entries = store::read_all().await;
        if let Err(fault) = entries {
            self.warning.set(Some(format!("Saved quizzes cannot be listed, because {}.", fault.cause())));
        }
        let is_read = entries.is_ok();
        self.stored.set(Some(entries.unwrap_or_default()));
        is_read
    }

    fn reload_soon(self) {
        spawn_local(async move { _ = self.reload().await });
    }

    fn add(self, quiz: Quiz) {
        self.queue(Editing::of(new_id(), Vec::new()).change_to(quiz));
    }

    /// Stores a record from a backup or from the bin, under its old key if that is free.
    fn put_back(self, key: String, record: Record) {
        let is_taken = self.waiting.read_untracked().contains_key(&key)
            || self.stored.read_untracked().as_ref().is_some_and(|stored| stored.contains_key(&key));
        self.queue(Change { key: if is_taken { new_id() } else { key }, bases: Vec::new(), record });
    }

    fn rename(self, key: &str, record: &Record, title: String) {
        if self.is_open(key) {
            self.bench.change("renaming the quiz", |quiz| quiz.title = title);
            self.save_now();
        } else {
            let mut quiz = record.quiz.clone();
            quiz.title = title;
            self.queue(self.editing_of(key, record).change_to(quiz));
        }
    }

    /// Whether it is gone.
    async fn delete(self, key: &str) -> bool {
        if self.is_open(key) {
            self.begin(Quiz::default());
        }
        let was_waiting = self.waiting.write().remove(key).inspect(|change| visits::forget_rescued(change)).is_some();
        let result = store::delete(key).await;
        if let (Err(fault), false) = (result, was_waiting) {
            self.warning.set(Some(format!("The quiz could not be deleted, because {}.", fault.cause())));
        }
        self.announce(key);
        self.reload().await;
        // There may be room now for what did not fit.
        self.write_waiting();
        result.is_ok() || was_waiting
    }
}
