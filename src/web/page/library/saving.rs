//! Writing changes as they are made, and keeping in step with other tabs.

use std::{sync::Arc, time::Duration};

use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;

use super::{
    Library,
    record::{Change, Entry},
    store, visits,
};
use crate::web::page::browser::ask_to_persist;

const SAVING_DELAY: Duration = Duration::from_millis(300);

impl Library {
    pub fn saving_state(self) -> &'static str {
        match self.waiting.read().contains_key(&self.open.read().key) {
            _ if self.fault.get().is_some() && !self.waiting.read().is_empty() => "Not saved",
            is_waiting if is_waiting || self.bench.is_changed.get() => "Saving…",
            _ => "Saved in this browser",
        }
    }

    pub(super) fn save_while_typing(self) {
        let is_due = StoredValue::new(false);
        Effect::new(move || {
            if self.bench.is_changed.get() && !is_due.get_value() {
                is_due.set_value(true);
                let save = move || {
                    is_due.set_value(false);
                    self.save_now();
                };
                set_timeout(save, SAVING_DELAY);
            }
        });
        let has_quiz = self.bench.part(|quiz| !quiz.questions.is_empty());
        // Firefox puts the question to the teacher, so it waits until there is something to keep.
        Effect::new(move |was_asked: Option<bool>| {
            was_asked == Some(true) || has_quiz.get().then(ask_to_persist).is_some()
        });
    }

    pub(super) fn save_now(self) {
        let (bench, open) = (self.bench, self.open.get_untracked());
        if !bench.is_changed.get_untracked() {
            return;
        }
        bench.is_changed.set(false);
        let is_new = open.bases.is_empty() && open.last_save.count == 0;
        if !(is_new && bench.quiz.read_untracked().is_blank()) {
            visits::remember(&open.key);
            let change = self.open.write().change_to(bench.quiz.get_untracked());
            self.queue(change);
        }
    }

    pub(super) fn queue(self, change: Change) {
        self.waiting.write().insert(change.key.clone(), Arc::new(change));
        self.write_waiting();
    }

    pub(super) fn write_waiting(self) {
        if !self.is_writing.get_value() {
            spawn_local(self.write_all());
        }
    }

    /// Tries each waiting change once, and those that join meanwhile too.
    pub(super) async fn write_all(self) {
        if std::mem::replace(&mut *self.is_writing.write_value(), true) {
            return;
        }
        let (mut failed, mut fault) = (Vec::<Arc<Change>>::new(), None);
        let is_untried =
            |change: &Arc<Change>, failed: &[Arc<Change>]| !failed.iter().any(|it| Arc::ptr_eq(it, change));
        while let Some(change) =
            self.waiting.with_untracked(|all| all.values().find(|it| is_untried(it, &failed)).cloned())
        {
            match store::write(&change).await {
                Ok(key) => self.settle(&change, key),
                Err(cause) => {
                    fault = Some(cause);
                    failed.push(change);
                }
            }
        }
        self.fault.set(fault);
        self.is_writing.set_value(false);
    }

    /// Notes that `change` is stored under `key`.
    fn settle(self, change: &Arc<Change>, key: String) {
        self.waiting.write().retain(|_, waiting| !Arc::ptr_eq(waiting, change));
        visits::forget_rescued(change);
        self.announce(&key);
        if let Some(stored) = self.stored.write().as_mut() {
            stored.insert(key.clone(), Entry::Readable(Arc::new(change.record.clone())));
        }
        if key == change.key {
            return;
        }
        let name = change.record.quiz.name();
        self.warning.set(Some(format!(
            "“{name}” was changed in another tab too. Your changes here are saved as a copy, and both are in “My quizzes”."
        )));
        let is_open =
            self.is_open(&change.key) && self.open.read_untracked().last_save.editor == change.record.revision.editor;
        if is_open {
            // The quiz on the workbench is at least as new as one that still waits.
            self.waiting.write().remove(&change.key);
            self.open.write().key = key;
            self.bench.amend(|quiz| quiz.title = format!("{name} (copy)"));
        }
    }

    pub(super) fn announce(self, key: &str) {
        self.tabs.read_value().as_ref().map(|tabs| tabs.post_message(&key.into()));
    }

    pub(super) fn follow_other_tabs(self) {
        let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |message: MessageEvent| {
            self.reload_soon();
            if let Some(key) = message.data().as_string().filter(|key| self.is_open(key)) {
                spawn_local(self.catch_up(key));
            }
        });
        if let Some(tabs) = &*self.tabs.read_value() {
            tabs.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
        }
    }

    /// Shows another tab's changes to the open quiz, unless this tab has its own. Then its next save makes a copy.
    async fn catch_up(self, key: String) {
        let Ok(entry) = store::read(&key).await else { return };
        let (bench, open) = (self.bench, self.open.get_untracked());
        let has_own_changes = bench.is_changed.get_untracked()
            || self.waiting.read_untracked().contains_key(&key)
            || bench.progress.read_untracked().is_some();
        match entry {
            _ if open.key != key || has_own_changes => {}
            Some(Entry::Readable(record))
                if !open.bases.iter().chain([&open.last_save]).any(|known| known.includes(&record.revision)) =>
            {
                self.edit(&key, &record);
                bench.tell("This quiz was changed in another tab, and is shown as it is now.");
            }
            Some(_) => {}
            None => {
                self.warning.set(Some("This quiz was deleted in another tab. Any change here saves it again.".into()))
            }
        }
    }
}
