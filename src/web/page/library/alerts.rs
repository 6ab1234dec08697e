//! This module shows what the teacher must know about storage, in every view.

use leptos::{prelude::*, task::spawn_local};

use super::{Library, backup_view::BackupReminder};
use crate::{
    quiz::Quiz,
    storage::{
        Fault,
        quizzes::{Event, Status},
    },
    web::page::{
        controls::{Icon, IconButton},
        questions::save,
    },
};

#[component]
pub fn StorageAlerts(library: Library) -> impl IntoView {
    let failure = Memo::new(move |_| library.failure());
    let try_again = move |_| {
        library.step(Event::Retry);
        library.my_model.retry();
    };
    let failure = move || {
        failure.get().map(|failure| {
            view! {
                <div class="notice error banner" role="alert">
                    <p>{failure}</p>
                    <button on:click=move |_| library.save_unsaved()>"Save to a file"</button>
                    <button on:click=try_again>"Try again"</button>
                </div>
            }
        })
    };
    let is_deleted = Memo::new(move |_| library.status() == Status::Deleted);
    let save_again = move |_| {
        library.workbench.is_changed.set(true);
        library.save_now();
    };
    let warning = move || {
        library.warning.get().map(|warning| {
            view! {
                <div class="notice warning banner" role="alert">
                    <p>{warning}</p>
                    <IconButton icon=Icon::Cross label="Dismiss" press=move || library.warning.set(None) />
                </div>
            }
        })
    };
    view! {
        {failure}
        <Show when=move || is_deleted.get()>
            <div class="notice warning banner" role="alert">
                <p>"The open quiz was deleted in another tab. Any change here saves it again."</p>
                <button on:click=save_again>"Save it again"</button>
            </div>
        </Show>
        {warning}
        <BackupReminder library />
    }
}

impl Library {
    /// Returns what storage has refused, in words.
    fn failure(self) -> Option<String> {
        let store = self.store.read();
        let fault = store.fault().or(self.my_model.fault())?;
        let quizzes = store
            .unsaved()
            .filter(|change| store.fault().is_some() && change.record.deleted.is_none())
            .count();
        let what = match (quizzes, self.my_model.unsaved_name()) {
            (0, None) => "Your latest changes are".into(),
            (1, None) => "Your quiz is".into(),
            (_, None) => format!("{quizzes} quizzes are"),
            (0, Some(my_model)) => format!("Your {my_model} is"),
            (1, Some(my_model)) => format!("Your quiz and your {my_model} are"),
            (_, Some(my_model)) => format!("{quizzes} quizzes and your {my_model} are"),
        };
        let advice = match fault {
            Fault::Full => {
                " To make room, delete what you can spare, and erase it under “Recently deleted”."
            }
            Fault::Refused => "",
        };
        Some(format!(
            "{what} not saved, because {}. Save to a file before you close this tab.{advice}",
            fault.cause()
        ))
    }

    /// Gives one file, since a browser may block the others: a quiz's, a model's, or else a backup.
    fn save_unsaved(self) {
        self.save_now();
        let quizzes: Vec<Quiz> =
            self.store.read_untracked().unsaved().map(|it| it.record.quiz.clone()).collect();
        match &quizzes[..] {
            [quiz] if !self.my_model.has_unsaved_work() => save(quiz),
            [] if self.my_model.save_only_unsaved_model() => {}
            _ => spawn_local(self.back_up()),
        }
    }
}
