//! The backup of everything, and the files that come in: backups and single quizzes.

use std::collections::BTreeMap;

use leptos::prelude::*;
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::Value;

use super::{Library, record::Entry, store};
use crate::{
    error::{Error, Result},
    quiz::{Quiz, file::MAX_FILE_BYTES},
    versioned,
    web::page::{
        browser::{download, new_id, read_text},
        controls::counted,
        preferences::Preferences,
        route::Route,
    },
};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Backup {
    version: u32,
    #[serde(default)]
    preferences: Value,
    /// Records by key. One that could not be read is its text, as a string.
    quizzes: BTreeMap<String, Value>,
    /// The texts of "My model"'s records, by key.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    my_model: BTreeMap<String, String>,
}

impl Library {
    pub(super) async fn back_up(self) {
        self.save_now();
        let (my_model, has_my_model) = self.mine.for_backup().await;
        let (is_whole, now) = (self.reload().await && has_my_model, js_sys::Date::new_0());
        if is_whole {
            self.bench.prefer(|preferences| preferences.backed_up = Some(now.get_time()));
        }
        let quizzes = untrack(|| self.entries()).into_iter().map(|(key, entry)| match entry {
            Entry::Readable(record) => (key, versioned::to_value(&*record)),
            Entry::Unreadable { text, .. } => (key, text.into()),
        });
        let preferences = versioned::to_value(&self.bench.preferences.get_untracked());
        let backup = Backup { version: VERSION, preferences, quizzes: quizzes.collect(), my_model };
        let name = format!("askwright backup {} {:02} {:02}", now.get_full_year(), now.get_month() + 1, now.get_date());
        download(&name, "json", serde_json::to_string(&backup).expect("plain data"));
        self.bench.tell(match is_whole {
            true => "The backup is in your downloads.",
            false => "The backup is incomplete: it has only what this tab can show.",
        });
    }

    /// Opens a quiz file or restores a backup, whichever `file` is.
    pub(super) async fn take_in(self, file: web_sys::File) -> Result<()> {
        #[derive(Deserialize)]
        struct Contents {
            quizzes: Option<IgnoredAny>,
        }
        let name = file.name();
        if file.size() > MAX_FILE_BYTES as f64 {
            return Err(Error::too_large(&name, MAX_FILE_BYTES));
        }
        let text = read_text(&file).await.ok_or(Error::file(&name, "the file could not be read"))?;
        if let Ok(Contents { quizzes: Some(_) }) = serde_json::from_str(&text) {
            return self.restore(&name, versioned::parse(&name, text.as_bytes(), VERSION)?).await;
        }
        self.begin(Quiz::parse(&name, &text)?);
        Route::Review.go(self.bench);
        Ok(())
    }

    /// Adds what the library lacks, and replaces nothing.
    async fn restore(self, name: &str, backup: Backup) -> Result<()> {
        self.reload().await;
        let (present, total) = (untrack(|| self.entries()), backup.quizzes.len());
        let mut added = 0;
        for (key, value) in backup.quizzes {
            match Entry::parse(value.as_str().map_or_else(|| value.to_string(), String::from)) {
                Entry::Readable(record)
                    if present.values().filter_map(Entry::record).any(|it| it.quiz == record.quiz) =>
                {
                    continue;
                }
                Entry::Readable(record) => self.put_back(key, (*record).clone()),
                entry if present.values().any(|other| *other == entry) => continue,
                Entry::Unreadable { text, .. } => {
                    store::add_text(&new_id(), &text).await.map_err(|fault| Error::file(name, fault.cause()))?;
                }
            }
            added += 1;
        }
        let [adapters, examples] = self.mine.restore(backup.my_model).await;
        if let Some(preferences) = Preferences::parse(&backup.preferences.to_string()).filter(|_| present.is_empty()) {
            self.bench.prefer(|current| {
                let chosen = std::mem::replace(current, preferences).adapter;
                current.adapter = chosen.or(current.adapter.take());
            });
        }
        self.reload().await;
        let skipped =
            if added < total { format!(" {} here already.", counted(total - added, "other")) } else { String::new() };
        let others = [(adapters, "model"), (examples, "example")].into_iter().filter(|&(count, _)| count > 0);
        let restored: Vec<_> =
            [(added, "quiz")].into_iter().chain(others).map(|(count, noun)| counted(count, noun)).collect();
        self.bench.tell(format!("Restored {}.{skipped}", restored.join(", ")));
        Ok(())
    }
}
