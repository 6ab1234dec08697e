//! This module makes a backup, and takes in files: backups and single quizzes.

use js_sys::Date;
use leptos::prelude::*;

use super::{Library, store};
use crate::{
    error::{Error, Result},
    quiz::{Quiz, file::MAX_FILE_BYTES},
    storage::{
        backup::{Backup, Restoration, RestorePlan},
        backup_file, models,
        quizzes::{Entries, Event, record::Entry},
    },
    versioned,
    web::page::{
        browser::{download, new_id, read_text},
        controls::counted,
        preferences::Preferences,
        route::Route,
    },
};

impl Library {
    /// Notes that the last backup lacks something.
    pub(super) fn note_change(self) {
        self.persistence.note_change();
        self.step_file(backup_file::Event::Changed);
    }

    /// Returns all the quizzes that this tab knows, and whether both stores could be read.
    async fn read_everything(self) -> (Entries, bool) {
        self.save_now();
        let has_models = self.my_model.reload().await;
        let stored = store::read_all().await;
        let is_whole = has_models && stored.is_ok();
        (self.store.read_untracked().with_unsaved(stored.unwrap_or_default()), is_whole)
    }

    /// Returns a backup, and whether it has everything.
    pub(super) async fn gather(self) -> (Backup, bool) {
        let (entries, is_whole) = self.read_everything().await;
        let preferences = versioned::to_value(&self.workbench.preferences.get_untracked());
        (Backup::new(preferences, entries, &self.my_model.store.read_untracked()), is_whole)
    }

    pub(super) async fn back_up(self) {
        let (backup, is_whole) = self.gather().await;
        download(
            &format!("askwright backup {}", today()),
            "json",
            backup.without_deleted().to_json(),
        );
        if is_whole {
            self.persistence.note_backup();
        }
        self.workbench.tell(match is_whole {
            true => "The backup is in your downloads.",
            false => "The backup is incomplete: it has only what this tab can show.",
        });
    }

    /// Opens a quiz file or restores a backup, whichever `file` is.
    pub(super) async fn take_in(self, file: web_sys::File) -> Result<()> {
        let name = file.name();
        if file.size() > MAX_FILE_BYTES as f64 {
            return Err(Error::too_large(&name, MAX_FILE_BYTES));
        }
        let text =
            read_text(&file).await.ok_or(Error::file(&name, "the file could not be read"))?;
        if Backup::is_claimed_by(&text) {
            self.restore(Backup::parse(&name, &text)?).await;
        } else {
            self.begin(Quiz::parse(&name, &text)?);
            Route::Review.go(self.workbench);
        }
        Ok(())
    }

    pub(super) async fn restore(self, backup: Backup) {
        let (present, _) = self.read_everything().await;
        let is_empty = present.values().all(Entry::is_deleted);
        if let Some(preferences) =
            Preferences::parse(&backup.preferences.to_string()).filter(|_| is_empty)
        {
            self.workbench.prefer(|current| {
                let chosen = std::mem::replace(current, preferences).adapter;
                current.adapter = chosen.or(current.adapter.take());
            });
        }
        let RestorePlan { writes, batch, restoration } =
            backup.plan(&present, &self.my_model.store.read_untracked(), Date::now(), new_id);
        self.my_model.step(models::Event::Restore(batch));
        self.step(Event::Restore { writes, restoration });
    }

    /// Finishes a restoration once storage has the quizzes. It may not have the rest yet.
    pub(super) fn finish_restoring(
        self,
        Restoration { quizzes, known, models, examples, model_keys }: Restoration,
    ) {
        let others =
            [(models, "model"), (examples, "example")].into_iter().filter(|&(count, _)| count > 0);
        let restored = Vec::from_iter(
            [(quizzes, "quiz")].into_iter().chain(others).map(|(count, noun)| counted(count, noun)),
        );
        let skipped = if known > 0 {
            format!(" {} here already.", counted(known, "other"))
        } else {
            String::new()
        };
        let receipt =
            models::Receipt::Notice(format!("Restored {}.{skipped}", restored.join(", ")));
        self.my_model.step(models::Event::Await { keys: model_keys, receipt });
    }
}

/// Returns the date, as in 2026-01-31.
pub fn today() -> String {
    let now = Date::new_0();
    format!("{}-{:02}-{:02}", now.get_full_year(), now.get_month() + 1, now.get_date())
}
