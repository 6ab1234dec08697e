//! This module tracks whether the browser has promised to keep this site's storage, and whether a
//! backup has what is in it.

use js_sys::{Date, Promise};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::StorageManager;

use crate::{
    storage::reminder::{Reminder, Risk},
    web::page::{
        browser::local_storage, my_model::MyModel, preferences::Preferences, state::Workbench,
    },
};

const KEY: &str = "askwright-reminder";

#[derive(Clone, Copy)]
pub struct Persistence {
    workbench: Workbench,
    /// `is_persistent` is `None` until the browser has answered.
    is_persistent: RwSignal<Option<bool>>,
    pub reminder: RwSignal<Reminder>,
    /// `has_work` says whether the open quiz has questions, or there is a model or an example.
    pub has_work: Memo<bool>,
}

impl Persistence {
    pub fn open(workbench: Workbench, my_model: MyModel) -> Self {
        let has_quiz = workbench.part(|quiz| !quiz.questions.is_empty());
        let has_work =
            Memo::new(move |_| has_quiz.get() || my_model.store.read().records().next().is_some());
        let reminder = RwSignal::new(load().unwrap_or_default());
        let persistence =
            Self { workbench, is_persistent: RwSignal::default(), reminder, has_work };
        persistence.ask(StorageManager::persisted);
        // Firefox puts the question to the teacher, so it waits until there is something to keep.
        Effect::new(move |was_asked: Option<bool>| {
            was_asked == Some(true)
                || has_work.get().then(|| persistence.ask(StorageManager::persist)).is_some()
        });
        window_event_listener_untyped("storage", move |_| persistence.follow_other_tab());
        persistence
    }

    /// Puts `question` to the browser. A browser that cannot be asked has promised nothing.
    fn ask(self, question: fn(&StorageManager) -> Result<Promise, JsValue>) {
        let storage = window().navigator().storage();
        let request = storage.is_object().then(|| question(&storage).ok()).flatten();
        spawn_local(async move {
            let is_granted = match request {
                Some(request) => {
                    JsFuture::from(request).await.is_ok_and(|answer| answer.is_truthy())
                }
                None => false,
            };
            self.is_persistent.update(|known| *known = Some(is_granted || *known == Some(true)));
        });
    }

    pub fn risk(self) -> Option<Risk> {
        Risk::of(self.is_persistent.get()?, &window().navigator().user_agent().unwrap_or_default())
    }

    pub fn note_change(self) {
        self.change(|reminder| reminder.is_behind = true);
    }

    pub fn note_backup(self) {
        self.workbench.prefer(|preferences| preferences.backed_up = Some(Date::now()));
        self.change(|reminder| reminder.is_behind = false);
    }

    pub fn put_off(self) {
        self.change(|reminder| reminder.put_off = Some(Date::now()));
    }

    fn change(self, change: impl FnOnce(&mut Reminder)) {
        let mut reminder = self.reminder.get_untracked();
        change(&mut reminder);
        if reminder != self.reminder.get_untracked() {
            self.reminder.set(reminder);
            local_storage().map(|storage| {
                storage.set_item(KEY, &serde_json::to_string(&reminder).expect("plain data"))
            });
        }
    }

    fn follow_other_tab(self) {
        load().into_iter().for_each(|reminder| self.reminder.set(reminder));
        let backed_up = Preferences::load().and_then(|stored| stored.backed_up);
        if backed_up > self.workbench.preferences.read_untracked().backed_up {
            self.workbench.preferences.write().backed_up = backed_up;
        }
    }
}

fn load() -> Option<Reminder> {
    Reminder::parse(&local_storage()?.get_item(KEY).ok()??)
}
