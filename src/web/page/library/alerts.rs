//! What the teacher must know about storage, in every view.

use leptos::prelude::*;

use super::Library;
use crate::web::page::{
    controls::{Icon, IconButton},
    questions::save,
};

#[component]
pub fn StorageAlerts(library: Library) -> impl IntoView {
    let unsaved = Memo::new(move |_| {
        let fault = library.fault.get()?;
        let keys: Vec<String> = library.waiting.read().keys().cloned().collect();
        (!keys.is_empty()).then_some((fault, keys))
    });
    let save_files = move |_| {
        library.save_now();
        library.waiting.read_untracked().values().for_each(|change| save(&change.record.quiz));
    };
    let failure = move || {
        unsaved.get().map(|(fault, keys)| {
            let what = if keys.len() == 1 { "Your quiz is".into() } else { format!("{} quizzes are", keys.len()) };
            view! {
                <div class="notice error banner" role="alert">
                    <p>{format!("{what} not saved, because {}. Save to a file before you close this tab.", fault.cause())}</p>
                    <button on:click=save_files>"Save to a file"</button>
                    <button on:click=move |_| library.write_waiting()>"Try again"</button>
                </div>
            }
        })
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
    view! { {failure} {warning} }
}
