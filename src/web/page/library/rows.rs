//! One stored quiz in the list.

use std::sync::Arc;

use leptos::{ev, prelude::*, task::spawn_local};

use super::{
    record::Record,
    view::{Shelf, UNDELETE_BUTTON},
};
use crate::web::page::{
    browser::{date_and_time, download, focus_soon},
    controls::{Renaming, counted},
    questions::save,
    route::Route,
};

#[component]
pub fn QuizRow(shelf: Shelf, key: String) -> impl IntoView {
    let (library, link_id, key) = (shelf.library, StoredValue::new(format!("quiz-{key}")), StoredValue::new(key));
    let record = Memo::new(move |_| shelf.entries.read().get(&*key.read_value())?.record().cloned());
    let name = Memo::new(move |_| record.get().map(|record| record.quiz.name()).unwrap_or_default());
    let details = move || {
        let record = record.get()?;
        let open = if library.open.read().key == *key.read_value() { " · open now" } else { "" };
        Some(format!("{} · {}{open}", counted(record.quiz.questions.len(), "question"), date_and_time(record.updated)))
    };
    let with_record = move |action: fn(Shelf, String, Arc<Record>)| {
        move |_: ev::MouseEvent| {
            record.get_untracked().into_iter().for_each(|record| action(shelf, key.get_value(), record))
        }
    };
    let tick = move |event: ev::Event| {
        let (mut ticked, key) = (shelf.ticked.write(), key.get_value());
        ticked.retain(|other| *other != key);
        ticked.extend(event_target_checked(&event).then_some(key));
    };
    let is_renaming = RwSignal::new(false);
    let rename = Callback::new(move |title: Option<String>| {
        if let (Some(title), Some(record)) = (title, record.get_untracked()) {
            library.rename(&key.get_value(), &record, title);
        }
        is_renaming.set(false);
        focus_soon(link_id.get_value());
    });
    view! {
        <li>
            <input type="checkbox" aria-label=move || format!("Merge {}", name.get()) prop:checked=move || shelf.ticked.read().contains(&key.read_value()) on:change=tick />
            <div class="about">
                <Show when=move || !is_renaming.get() fallback=move || view! { <Renaming name=name.get_untracked() rename /> }>
                    <button id=link_id.get_value() class="name" on:click=with_record(open)>{name}</button>
                </Show>
                <p class="quiet">{details}</p>
            </div>
            <div class="actions" role="group" aria-label=name>
                <button class="plain" on:click=move |_| is_renaming.set(true)>"Rename"</button>
                <button class="plain" on:click=with_record(duplicate)>"Duplicate"</button>
                <button class="plain" on:click=with_record(|_, _, record| save(&record.quiz))>"Save to a file"</button>
                <button class="plain" on:click=with_record(delete)>"Delete"</button>
            </div>
        </li>
    }
    .into_any()
}

fn open(Shelf { library, .. }: Shelf, key: String, record: Arc<Record>) {
    if !library.is_open(&key) {
        library.edit(&key, &record);
    }
    Route::Review.go(library.bench);
}

fn duplicate(Shelf { library, .. }: Shelf, _: String, record: Arc<Record>) {
    let mut copy = record.quiz.clone();
    copy.title = format!("{} (copy)", copy.name());
    library.bench.tell(format!("Added “{}”.", copy.title));
    library.add(copy);
}

fn delete(Shelf { library, .. }: Shelf, key: String, record: Arc<Record>) {
    spawn_local(async move {
        if library.delete(&key).await {
            library.bin.write().push((key, record));
            focus_soon(UNDELETE_BUTTON);
        }
    });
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
