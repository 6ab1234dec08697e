//! This module carries two things from one visit to the next: which quiz was open, and the changes
//! that a closing tab had no time to write.

use leptos::{ev, prelude::*};

use super::{Library, store};
use crate::{
    storage::{
        backup_file,
        quizzes::{
            Event,
            record::Entry,
            write::{Change, Write},
        },
    },
    web::page::browser::local_storage,
};

const OPEN_KEY: &str = "askwright-open";
const RESCUE_PREFIX: &str = "askwright-rescue-";

/// Returns the tab's storage, then the site's. So a reloaded tab goes back to its own quiz, and a
/// new tab to the last of any.
fn storages() -> impl Iterator<Item = web_sys::Storage> {
    window().session_storage().ok().flatten().into_iter().chain(local_storage())
}

pub fn remember(key: &str) {
    storages().for_each(|storage| drop(storage.set_item(OPEN_KEY, key)));
}

fn rescue_key(change: &Change) -> String {
    format!("{RESCUE_PREFIX}{}", change.record.revision.editor)
}

/// Drops the rescued changes that `write` has taken in.
pub fn forget_rescued(write: &Write) {
    for older in rescued().iter().filter(|older| write.takes_in(older)) {
        local_storage().map(|storage| storage.remove_item(&rescue_key(older)));
    }
}

fn rescued() -> Vec<Change> {
    let Some(storage) = local_storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|at| storage.key(at).ok()?);
    let texts = keys
        .filter(|key| key.starts_with(RESCUE_PREFIX))
        .filter_map(|key| storage.get_item(&key).ok()?);
    texts.filter_map(|text| serde_json::from_str(&text).ok()).collect()
}

impl Library {
    pub(super) fn rescue_on_leaving(self) {
        window_event_listener(ev::pagehide, move |_| _ = self.rescue());
        // A phone may end a hidden tab without another word.
        window_event_listener(ev::visibilitychange, move |_| {
            self.rescue();
            self.step_file(backup_file::Event::WriteNow);
        });
        window_event_listener(ev::beforeunload, move |event| {
            if !self.rescue() || self.my_model.has_unsaved_work() {
                event.prevent_default();
            }
        });
    }

    /// Copies what is waiting to `localStorage`, which unlike IndexedDB writes at once. Returns
    /// whether all of it is safe.
    fn rescue(self) -> bool {
        self.save_now();
        let copy = |change: &Change| {
            local_storage()?
                .set_item(&rescue_key(change), &serde_json::to_string(change).ok()?)
                .ok()
        };
        self.store.read_untracked().unsaved().filter(|change| copy(change).is_none()).count() == 0
    }

    pub(super) async fn resume_last_visit(self) {
        let key = storages().find_map(|storage| storage.get_item(OPEN_KEY).ok()?);
        let first_key = self.open_key();
        if let Some(write) = self.advance(Event::Rescued(rescued())) {
            self.write_from(write).await;
        }
        let Some(key) = key else { return };
        let stored = store::read(&key).await.ok().flatten();
        let entry = self
            .store
            .read_untracked()
            .with_unsaved(stored.map(|entry| (key.clone(), entry)).into_iter().collect())
            .remove(&key);
        match entry {
            // The teacher was quicker than storage, and has begun something else.
            _ if self.open_key() != first_key
                || !self.workbench.quiz.read_untracked().is_blank() => {}
            Some(Entry::Readable(record)) if record.deleted.is_none() => self.edit(&key, &record),
            Some(Entry::Unreadable { .. }) => {
                self.warning.set(Some(
                    "The quiz that was open cannot be read. It is kept in “My quizzes”.".into(),
                ));
            }
            _ => {}
        }
    }
}
