//! This module carries out the quiz store's commands, and keeps in step with other tabs.

use std::{sync::Arc, time::Duration};

use js_sys::Date;
use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;

use super::{Library, store, view::UNDELETE_BUTTON, visits};
use crate::{
    storage::quizzes::{Command, Event, Receipt, Status, write::Write as QuizWrite},
    web::page::browser::focus_soon,
};

const SAVING_DELAY: Duration = Duration::from_millis(300);

impl Library {
    pub fn saving_state(self) -> &'static str {
        match self.status() {
            Status::Saved => "Saved in this browser",
            Status::Saving => "Saving…",
            Status::NotSaved => "Not saved",
            Status::Deleted => "Deleted",
        }
    }

    pub(super) fn status(self) -> Status {
        self.store.read().status(self.workbench.is_changed.get())
    }

    pub(super) fn save_while_typing(self) {
        let is_due = StoredValue::new(false);
        Effect::new(move || {
            if self.workbench.is_changed.get() && !is_due.get_value() {
                is_due.set_value(true);
                let save = move || {
                    is_due.set_value(false);
                    self.save_now();
                };
                set_timeout(save, SAVING_DELAY);
            }
        });
    }

    pub(super) fn save_now(self) {
        if self.workbench.is_changed.get_untracked() {
            self.workbench.is_changed.set(false);
            visits::remember(&self.open_key());
            self.step(Event::Edited {
                quiz: self.workbench.quiz.get_untracked().into(),
                now: Date::now(),
            });
        }
    }

    pub(super) fn step(self, event: Event) {
        if let Some(write) = self.advance(event) {
            spawn_local(self.write_from(write));
        }
    }

    /// Carries out `write`, and those that follow it.
    pub(super) async fn write_from(self, write: Arc<QuizWrite>) {
        let mut next = Some(write);
        while let Some(write) = next {
            next = self.advance(Event::Written(store::write(&write).await));
        }
    }

    /// Carries out the commands for `event`, but for a write, which it returns.
    pub(super) fn advance(self, event: Event) -> Option<Arc<QuizWrite>> {
        let commands = self.store.write().step(event);
        let mut next = None;
        for command in commands {
            match command {
                Command::Write(write) => next = Some(write),
                Command::Announce { write, key } => self.announce(&write, key),
                Command::Confirm(receipt) => self.confirm(receipt),
                Command::NoteChange => self.note_change(),
                Command::ReportConflict { name, was_deleting } => self.warning.set(Some(match was_deleting {
                    true => format!("“{name}” was changed in another tab just now, so it is not deleted."),
                    false => format!(
                        "“{name}” was changed in another tab too. Your changes here are saved as a copy, and both are in “My quizzes”."
                    ),
                })),
                Command::Retitle(title) => self.workbench.amend(|quiz| quiz.title = title),
                Command::Follow(record) => {
                    if record.quiz != *self.workbench.quiz.read_untracked() {
                        self.workbench.show(record.quiz.clone());
                        self.workbench.tell("This quiz was changed in another tab, and is shown as it is now.");
                    }
                }
            }
        }
        next
    }

    fn confirm(self, receipt: Receipt) {
        match receipt {
            Receipt::Duplicated { title } => self.workbench.tell(format!("Added “{title}”.")),
            Receipt::Deleted { key } => {
                self.last_deleted.set(Some(key));
                focus_soon(UNDELETE_BUTTON);
            }
            Receipt::BroughtBack { name } => self.workbench.tell(format!("“{name}” is back.")),
            Receipt::Restored(restoration) => self.finish_restoring(restoration),
        }
    }

    fn announce(self, write: &QuizWrite, key: String) {
        visits::forget_rescued(write);
        self.tabs.read_value().as_ref().map(|tabs| tabs.post_message(&key.as_str().into()));
        // The list may have brought back the open quiz, which another tab had deleted.
        if key == self.open_key() && untrack(|| self.status()) == Status::Deleted {
            spawn_local(self.catch_up());
        }
    }

    pub(super) fn follow_other_tabs(self) {
        let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |message: MessageEvent| {
            spawn_local(self.list());
            if message.data().as_string() == Some(self.open_key()) {
                spawn_local(self.catch_up());
            }
        });
        if let Some(tabs) = &*self.tabs.read_value() {
            tabs.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
        }
        // A tab that the browser had put to sleep has heard nothing.
        window_event_listener(ev::visibilitychange, move |_| {
            if !document().hidden() {
                spawn_local(self.catch_up());
                spawn_local(self.list());
            }
        });
    }

    async fn catch_up(self) {
        let key = self.open_key();
        let Ok(entry) = store::read(&key).await else { return };
        let is_changing =
            self.workbench.is_changed.get_untracked() || untrack(|| self.workbench.is_busy());
        self.step(Event::Read { key, entry, is_changing });
    }
}
