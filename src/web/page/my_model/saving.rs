//! This module carries out the model store's commands, and keeps in step with other tabs.

use js_sys::Date;
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;

use super::{MyModel, adapters::save_to_file, deleted};
use crate::{
    storage::{
        Fault,
        models::{
            Command, Event, Receipt,
            record::{DeletedKind, Record},
        },
    },
    web::page::{
        browser::focus_soon, controls::counted, database::Database, preferences::Preferences,
    },
};

pub const RECORDS: Database = Database { name: "askwright-model", store: "records" };

impl MyModel {
    /// Reads storage again, and returns whether it could.
    pub async fn reload(self) -> bool {
        let texts = RECORDS.read_all().await.ok();
        let is_read = texts.is_some();
        self.step(Event::Read { texts, now: Date::now() });
        is_read
    }

    pub(super) fn follow_other_tabs(self) {
        let reload = move || spawn_local(async move { _ = self.reload().await });
        if let Some(tabs) = &*self.tabs.read_value() {
            tabs.set_onmessage(Some(
                Closure::<dyn Fn()>::new(reload).into_js_value().unchecked_ref(),
            ));
        }
        reload();
        window_event_listener_untyped("storage", move |_| {
            let chosen = self.workbench.preferences.read_untracked().adapter.clone();
            if let Some(stored) = Preferences::load().filter(|stored| stored.adapter != chosen) {
                self.workbench.preferences.write().adapter = stored.adapter;
            }
        });
    }

    pub fn step(self, event: Event) {
        let commands = self.store.write().step(event);
        for command in commands {
            match command {
                Command::Write(edits) => {
                    spawn_local(
                        async move { self.step(Event::Written(RECORDS.write(&edits).await)) },
                    )
                }
                Command::Announce => {
                    _ = self
                        .tabs
                        .read_value()
                        .as_ref()
                        .map(|tabs| tabs.post_message(&JsValue::NULL))
                }
                Command::Confirm(receipt) => self.confirm(receipt),
                Command::Withdraw(Receipt::RunEnded) => self.report_end_of_run(false),
                Command::Withdraw(_) => {}
                Command::NoteChange => {
                    self.on_change.get_value().into_iter().for_each(|listener| listener.run(()))
                }
            }
        }
    }

    fn confirm(self, receipt: Receipt) {
        match receipt {
            Receipt::Notice(notice) => self.workbench.tell(notice),
            Receipt::Chosen { id, notice } => {
                self.choose_id(Some(id));
                self.workbench.tell(notice);
            }
            Receipt::Imported { source, added, known } => {
                let known = if known > 0 {
                    format!(" {} here already.", counted(known, "other"))
                } else {
                    String::new()
                };
                self.last_import.set(Some(format!(
                    "Added {} from {source}.{known}",
                    counted(added, "example")
                )));
            }
            Receipt::Deleted { key } => {
                if let Some(Record::Deleted(deletion)) = self.store.read_untracked().record(&key) {
                    focus_soon(deleted::undo_button(deletion.kind));
                }
                self.last_deleted.set(Some(key));
            }
            Receipt::BroughtBack(deletion) => self.workbench.tell(match deletion.kind {
                DeletedKind::Model => format!("“{}” is back.", deletion.name),
                DeletedKind::Examples => {
                    format!("Brought back {}.", counted(deletion.count, "example"))
                }
            }),
            Receipt::RunEnded => self.report_end_of_run(true),
        }
    }

    fn report_end_of_run(self, is_stored: bool) {
        self.on_end_of_run.get_value().into_iter().for_each(|listener| listener.run(is_stored));
    }

    /// `listener` is called whenever the last backup comes to lack something.
    pub fn on_change(self, listener: impl Fn() + Send + Sync + 'static) {
        self.on_change.set_value(Some(Callback::new(move |()| listener())));
    }

    pub fn fault(self) -> Option<Fault> {
        self.store.read().fault()
    }

    pub fn retry(self) {
        self.step(Event::Retry);
    }

    /// Returns what storage has refused, as one thing, in the teacher's words.
    pub fn unsaved_name(self) -> Option<&'static str> {
        let store = self.store.read();
        let has =
            |is_of_kind: fn(&Record) -> bool| store.unsaved().any(|(_, record)| is_of_kind(record));
        let kinds = [
            (has(|record| matches!(record, Record::Adapter(_))), "model"),
            (has(|record| matches!(record, Record::Example(_))), "set of examples"),
            (has(|record| matches!(record, Record::Run(_))), "progress in training"),
        ];
        store
            .fault()
            .and(kinds.into_iter().find(|(is_unsaved, _)| *is_unsaved).map(|(_, name)| name))
    }

    /// Returns whether a model or an example would go with the tab.
    pub fn has_unsaved_work(self) -> bool {
        self.store.read_untracked().unsaved().any(|(_, record)| is_work(record))
    }

    /// Downloads a model's file, if that is all the work that storage lacks. Returns whether it
    /// was.
    pub fn save_only_unsaved_model(self) -> bool {
        let store = self.store.read_untracked();
        let work = Vec::from_iter(
            store.unsaved().map(|(_, record)| record).filter(|record| is_work(record)),
        );
        let [Record::Adapter(adapter)] = work[..] else { return false };
        save_to_file(self.workbench, adapter);
        true
    }
}

fn is_work(record: &Record) -> bool {
    matches!(record, Record::Adapter(_) | Record::Example(_))
}
