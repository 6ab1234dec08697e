//! This module shows one stored quiz in the list.

use js_sys::Date;
use leptos::{ev, prelude::*};

use super::view::ListContext;
use crate::{
    storage::quizzes::Event,
    web::page::{
        browser::{date_and_time, download, focus_soon},
        controls::{Renaming, counted},
        questions::save,
        route::{Route, VIEW_HEADING},
    },
};

#[component]
pub fn QuizRow(list: ListContext, key: String) -> impl IntoView {
    let library = list.library;
    let link_id = StoredValue::new(format!("quiz-{key}"));
    let key = StoredValue::new(key);
    let record = Memo::new(move |_| list.entries.read().get(&*key.read_value()).cloned());
    let record = move || record.get()?.live().cloned();
    let name =
        Memo::new(move |_| list.labels.read().get(&*key.read_value()).cloned().unwrap_or_default());
    let is_open = Memo::new(move |_| library.store.read().open_key() == *key.read_value());
    let details = move || {
        let record = record()?;
        let open = if is_open.get() { " · open now" } else { "" };
        Some(format!(
            "{} · {}{open}",
            counted(record.quiz.questions.len(), "question"),
            date_and_time(record.updated)
        ))
    };
    let open = move |_| {
        if let Some(record) = record().filter(|_| !is_open.get()) {
            library.edit(&key.get_value(), &record);
        }
        Route::Review.go(library.workbench);
    };
    let duplicate =
        move |_| library.step(Event::Duplicate { key: key.get_value(), now: Date::now() });
    let delete = move |_| {
        library.delete(key.get_value());
        focus_soon(VIEW_HEADING);
    };
    let tick = move |event: ev::Event| {
        let mut ticked = list.ticked.write();
        let key = key.get_value();
        ticked.retain(|other| *other != key);
        ticked.extend(event_target_checked(&event).then_some(key));
    };
    let is_renaming = RwSignal::new(false);
    let rename = Callback::new(move |title: Option<String>| {
        if let Some(title) = title {
            library.rename(key.get_value(), title);
        }
        is_renaming.set(false);
        focus_soon(link_id.get_value());
    });
    view! {
        <li>
            <input type="checkbox" aria-label=move || format!("Merge {}", name.get()) prop:checked=move || list.ticked.read().contains(&key.read_value()) on:change=tick />
            <div class="about">
                <Show when=move || !is_renaming.get() fallback=move || view! { <Renaming name=name.get_untracked() rename /> }>
                    <button id=link_id.get_value() class="name" on:click=open>{name}</button>
                </Show>
                <p class="quiet">{details}</p>
            </div>
            <div class="actions" role="group" aria-label=name>
                <button class="plain" on:click=move |_| is_renaming.set(true)>"Rename"</button>
                <button class="plain" on:click=duplicate>"Duplicate"</button>
                <button class="plain" on:click=move |_| record().iter().for_each(|record| save(&record.quiz))>"Save to a file"</button>
                <button class="plain" on:click=delete>"Delete"</button>
            </div>
        </li>
    }
    .into_any()
}

#[component]
pub fn UnreadableRow(text: String, fault: String) -> impl IntoView {
    view! {
        <li class="unreadable">
            <div class="about">
                <p><b>"A saved quiz cannot be read."</b> " It is kept as it is, and goes into your backups."</p>
                <p class="quiet">{format!("The cause: {fault}.")}</p>
            </div>
            <button on:click=move |_| download("unreadable quiz", "json", &text)>"Save to a file"</button>
        </li>
    }
}
