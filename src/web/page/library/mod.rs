//! This module is "My quizzes". [`QuizStore`] decides what is written and said; this carries it
//! out, and shows it.

mod alerts;
mod backup;
mod backup_file;
mod backup_view;
mod clicks;
mod deleted;
mod merging;
mod persistence;
mod rows;
mod saving;
mod store;
mod view;
mod visits;

use js_sys::Date;
use leptos::{prelude::*, task::spawn_local};
use web_sys::BroadcastChannel;

pub use self::{
    alerts::StorageAlerts,
    clicks::one_press,
    deleted::{DeletedItem, RecentlyDeleted, UndoNotice},
    view::LibraryView,
};
use self::{backup_file::KeptFile, persistence::Persistence};
use super::{browser::new_id, my_model::MyModel, route::Route, state::Workbench};
use crate::{
    quiz::Quiz,
    storage::quizzes::{
        Event, QuizStore,
        record::{Entry, Record},
    },
};

#[derive(Clone, Copy)]
pub struct Library {
    workbench: Workbench,
    /// Backups hold the models and their examples too.
    my_model: MyModel,
    store: RwSignal<QuizStore>,
    /// `warning` is what the teacher must know, until it is dismissed or another quiz is opened.
    warning: RwSignal<Option<String>>,
    /// `last_deleted` is the key of the quiz whose deletion "Undo" takes back.
    last_deleted: RwSignal<Option<String>>,
    /// `tabs` carries the key of each record that a tab changes.
    tabs: StoredValue<Option<BroadcastChannel>, LocalStorage>,
    persistence: Persistence,
    file: KeptFile,
}

impl Library {
    pub fn open(workbench: Workbench, my_model: MyModel) -> Self {
        let library = Self {
            workbench,
            my_model,
            store: RwSignal::new(QuizStore::new(new_id())),
            warning: RwSignal::default(),
            last_deleted: RwSignal::default(),
            tabs: StoredValue::new_local(BroadcastChannel::new("askwright").ok()),
            persistence: Persistence::open(workbench, my_model),
            file: KeptFile::new(),
        };
        my_model.on_change(move || library.note_change());
        library.save_while_typing();
        library.follow_other_tabs();
        library.rescue_on_leaving();
        spawn_local(library.resume_last_visit());
        library.resume_backup_file();
        library
    }

    /// Puts the open quiz away, and starts on one that is not in the library.
    pub fn begin(self, quiz: Quiz) {
        let has_content = !quiz.is_blank();
        self.switch_to(Event::Began, quiz);
        self.workbench.is_changed.set(has_content);
    }

    fn edit(self, key: &str, record: &Record) {
        self.switch_to(
            Event::Opened { key: key.into(), revision: record.revision.clone() },
            record.quiz.clone(),
        );
    }

    fn switch_to(self, opening: Event, quiz: Quiz) {
        self.save_now();
        self.step(opening);
        visits::remember(&self.open_key());
        self.warning.set(None);
        self.workbench.show(quiz);
    }

    fn open_key(self) -> String {
        self.store.read_untracked().open_key().into()
    }

    /// Keeps all quizzes listed for as long as the calling view is shown.
    pub fn list_while_shown(self) {
        self.save_now();
        spawn_local(self.list());
        on_cleanup(move || {
            self.step(Event::Unlisted);
            self.last_deleted.set(None);
        });
    }

    pub fn for_each_quiz(self, mut take: impl FnMut(&Quiz)) {
        let entries = self.store.read().entries();
        entries.values().filter_map(Entry::live).for_each(|record| take(&record.quiz));
    }

    async fn list(self) {
        let is_needed =
            move || matches!(self.workbench.route.get_untracked(), Route::Library | Route::MyModel);
        if !is_needed() {
            return;
        }
        let entries = store::read_all().await;
        if let Err(fault) = entries {
            self.warning
                .set(Some(format!("Saved quizzes cannot be listed, because {}.", fault.cause())));
        }
        if is_needed() {
            self.step(Event::Listed { entries: entries.unwrap_or_default(), now: Date::now() });
        }
    }

    fn rename(self, key: String, title: String) {
        if key == self.open_key() {
            self.workbench.change("renaming the quiz", |quiz| quiz.title = title);
            self.save_now();
        } else {
            self.step(Event::Rename { key, title, now: Date::now() });
        }
    }

    fn delete(self, key: String) {
        if key == self.open_key() {
            self.begin(Quiz::default());
        }
        self.step(Event::Delete { key, now: Date::now() });
    }
}
