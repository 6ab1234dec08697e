//! This module shows what the page says about backups: all of it under "My quizzes", and elsewhere
//! one line when one is due.

use js_sys::Date;
use leptos::{prelude::*, task::spawn_local};

use super::{
    Library,
    backup_file::{KeptFile, Picker},
    view::{ListContext, Opener},
};
use crate::{
    storage::{
        backup_file::{BackupFile, Obstacle},
        reminder::Risk,
    },
    web::page::{
        browser::{date_and_time, focus_soon},
        route::{QUESTIONS_HEADING, Route, VIEW_HEADING},
    },
};

fn warning_of(risk: Risk) -> &'static str {
    match risk {
        Risk::SevenDays => {
            "This browser deletes your quizzes and models after seven days without a visit."
        }
        Risk::LowDisk => {
            "This browser may delete your quizzes and models when it is short of space."
        }
    }
}

/// Returns why the backup file is not up to date, if something is in the way.
fn trouble_with(file: &BackupFile) -> Option<String> {
    let cause = match file.obstacle? {
        Obstacle::NeedsPermission => "the browser needs your permission again",
        Obstacle::NotABackup => {
            "it holds something other than a backup that this Askwright can read"
        }
        Obstacle::StorageUnreadable => "the browser’s storage cannot be read",
        Obstacle::Unwritable => {
            "it cannot be written. It may have been moved, or its disk may be full"
        }
    };
    Some(format!(
        "Your backup file “{}” is not being updated, because {cause}.",
        file.name.as_ref()?
    ))
}

#[component]
pub fn Backups(list: ListContext) -> impl IntoView {
    let library = list.library;
    let persistence = library.persistence;
    let last = move || match library.workbench.preferences.read().backed_up.map(date_and_time) {
        Some(moment) if persistence.reminder.read().is_behind => {
            format!("Last backup: {moment}. It lacks your latest changes.")
        }
        Some(moment) => format!("Last backup: {moment}."),
        None => "No backup yet.".into(),
    };
    let risk = move || {
        persistence
            .risk()
            .map_or("Clearing the browser’s data would delete these quizzes.", warning_of)
    };
    view! {
        <div class="footnote backups">
            <p class="summary">{last} <br /> {risk}</p>
            <Opener list label="Restore a backup" />
            <button on:click=move |_| spawn_local(library.back_up())>"Back up everything"</button>
        </div>
        {KeptFile::is_supported().then(|| view! { <KeptFileLine list /> })}
    }
}

#[component]
fn KeptFileLine(list: ListContext) -> impl IntoView {
    let library = list.library;
    // An empty browser may have lost everything, and picking the old backup as a new file would
    // empty that too.
    let is_empty = move || list.entries.read().is_empty() && !library.persistence.has_work.get();
    let file = library.file.state;
    let is_chosen = move || file.read().name.is_some();
    let summary = move || {
        let file = file.read();
        trouble_with(&file).unwrap_or_else(|| match &file.name {
            Some(name) if file.is_up_to_date() => {
                format!("Your backup file “{name}” is up to date.")
            }
            Some(name) => format!("Updating your backup file “{name}”…"),
            None if is_empty() => {
                "If you kept a backup file, Askwright can restore it and keep it up to date.".into()
            }
            None => "Askwright can keep a backup file up to date as you work.".into(),
        })
    };
    let choose = move |picker| spawn_local(library.choose_backup_file(picker));
    let give_up = move |_| {
        spawn_local(library.give_up_backup_file());
        focus_soon(VIEW_HEADING);
    };
    view! {
        <div class="footnote kept-file" class:caution=move || file.read().obstacle.is_some()>
            <p class="summary">{summary}</p>
            <button class="plain" hidden=move || file.read().obstacle.is_none() on:click=move |_| spawn_local(library.continue_backup_file())>"Update it now"</button>
            <button class="plain" hidden=move || !is_chosen() on:click=give_up>"Stop updating it"</button>
            <button class="plain" hidden=is_chosen on:click=move |_| choose(Picker::ExistingFile)>"Go on with an earlier one"</button>
            <button class="plain" hidden=move || is_chosen() || is_empty() on:click=move |_| choose(Picker::NewFile)>"Start a backup file"</button>
        </div>
    }
}

#[derive(Clone, PartialEq)]
enum Due {
    Backup(Risk),
    /// The backup file needs the teacher, for this reason.
    File(String),
}

#[component]
pub fn BackupReminder(library: Library) -> impl IntoView {
    let workbench = library.workbench;
    let persistence = library.persistence;
    let is_put_off = RwSignal::new(false);
    let due = Memo::new(move |_| {
        let reminder = persistence.reminder.get();
        let file = library.file.state.read();
        let is_place = matches!(workbench.route.get(), Route::Review | Route::MyModel)
            && persistence.has_work.get();
        if !is_place || is_put_off.get() || !reminder.is_behind || file.is_kept() {
            return None;
        }
        let is_due = |&risk: &Risk| {
            reminder.is_due(risk, workbench.preferences.read().backed_up, Date::now())
        };
        trouble_with(&file)
            .map(Due::File)
            .or_else(|| persistence.risk().filter(is_due).map(Due::Backup))
    });
    let leave = move || {
        focus_soon(if workbench.route.get_untracked() == Route::Review {
            QUESTIONS_HEADING
        } else {
            VIEW_HEADING
        })
    };
    let put_off = move |_| {
        is_put_off.set(true);
        persistence.put_off();
        leave();
    };
    let back_up = move |_| {
        spawn_local(library.back_up());
        leave();
    };
    let update_file = move |_| {
        spawn_local(library.continue_backup_file());
        leave();
    };
    move || {
        let (text, is_about_file) = match due.get()? {
            Due::Backup(risk) => (warning_of(risk).into(), false),
            Due::File(trouble) => (trouble, true),
        };
        Some(view! {
            <div class="notice reminder" role="note" aria-label="Backup">
                <p>{text}</p>
                {is_about_file.then(|| view! { <button class="plain" on:click=update_file>"Update it now"</button> })}
                <button class="plain" on:click=back_up>"Back up now"</button>
                <button class="plain" on:click=put_off>"Not now"</button>
            </div>
        })
    }
}
