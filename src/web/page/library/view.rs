//! The list of quizzes, with what can be done to several at once.

use std::sync::Arc;

use leptos::{prelude::*, task::spawn_local};

use super::{
    Library,
    record::{Entry, Record},
    rows::{QuizRow, UnreadableRow},
};
use crate::{
    quiz::Quiz,
    text::words::fold,
    web::page::{
        browser::{date_and_time, focus_soon},
        controls::{FilePicker, counted},
        route::{Route, VIEW_HEADING},
    },
};

pub const UNDELETE_BUTTON: &str = "undelete";

/// What the rows share with the list.
#[derive(Clone, Copy)]
pub struct Shelf {
    pub library: Library,
    pub entries: Memo<std::collections::BTreeMap<String, Entry>>,
    /// Keys, in the order in which they were ticked.
    pub ticked: RwSignal<Vec<String>>,
    pub error: RwSignal<Option<String>>,
}

#[component]
pub fn LibraryView(library: Library) -> impl IntoView {
    library.list_while_shown();
    let entries = Memo::new(move |_| library.entries());
    let shelf = Shelf { library, entries, ticked: RwSignal::default(), error: RwSignal::default() };
    let search = RwSignal::new(String::new());
    let found = Memo::new(move |_| {
        let (entries, words) = (entries.read(), fold(&search.read()));
        let records = entries.iter().filter_map(|(key, entry)| Some((key, entry.record()?)));
        let mut found: Vec<_> = records.filter(|(_, record)| mentions(&record.quiz, &words)).collect();
        found.sort_by(|(_, left), (_, right)| right.updated.total_cmp(&left.updated));
        Vec::from_iter(found.into_iter().map(|(key, _)| key.clone()))
    });
    let unreadable = move || {
        let rows = entries.get().into_values().filter_map(|entry| match entry {
            Entry::Unreadable { text, fault } => Some(view! { <UnreadableRow text fault /> }),
            Entry::Readable(_) => None,
        });
        rows.collect_view()
    };
    let nothing = move || {
        let lead = if entries.read().is_empty() { "No quizzes yet." } else { "No quiz has those words." };
        let is_shown = library.stored.read().is_some()
            && found.read().is_empty()
            && (entries.read().is_empty() || !search.read().is_empty());
        is_shown.then(|| {
            view! {
                <div class="empty">
                    <p class="lead">{lead}</p>
                    <p>"Every quiz that you start is saved here as you type, in this browser only."</p>
                </div>
            }
        })
    };
    view! {
        <section class="pane view library">
            <div class="toolbar">
                <h2 id=VIEW_HEADING tabindex="-1">"My quizzes"</h2>
                <input type="search" aria-label="Search" placeholder="Search" on:input=move |event| search.set(event_target_value(&event)) />
                <Opener shelf label="Open a file" />
                <a class="button" href=Route::Review.link()>"Back to the quiz"</a>
            </div>
            {move || shelf.error.get().map(|error| view! { <p class="notice error" role="alert">{error}</p> })}
            <Bin library />
            <div class="scroller">
                <ul aria-labelledby=VIEW_HEADING>
                    {unreadable}
                    <For each=move || found.get() key=String::clone let:key>
                        <QuizRow shelf key />
                    </For>
                </ul>
                {nothing}
            </div>
            <Merging shelf />
            <Backups shelf />
        </section>
    }
}

fn mentions(quiz: &Quiz, words: &str) -> bool {
    let questions = quiz.questions.iter().flat_map(|question| [&question.question, &question.answer]);
    let texts = [&quiz.title, &quiz.instructions].into_iter().chain(questions).chain([&quiz.reading]);
    words.split_whitespace().all(|word| texts.clone().any(|text| fold(text).contains(word)))
}

#[component]
fn Bin(library: Library) -> impl IntoView {
    let undelete = move |_| {
        let last = library.bin.write().pop();
        if let Some((key, record)) = last {
            library.bench.tell(format!("“{}” is back.", record.quiz.name()));
            library.put_back(key, Record::clone(&record));
            focus_soon(VIEW_HEADING);
        }
    };
    let last = move || library.bin.read().last().map(|(_, record)| record.quiz.name());
    view! {
        <div role="status">
            {move || last().map(|name| view! {
                <div class="notice"><p>{format!("“{name}” is deleted. You can bring it back until you reload or close this tab.")}</p> <button id=UNDELETE_BUTTON on:click=undelete>"Undo"</button></div>
            })}
        </div>
    }
}

#[component]
fn Merging(shelf: Shelf) -> impl IntoView {
    let ticked = move || -> Vec<Arc<Record>> {
        shelf.ticked.read().iter().filter_map(|key| shelf.entries.read().get(key)?.record().cloned()).collect()
    };
    let merge = move |_| {
        let (parts, mut test) = (ticked(), Quiz::default());
        test.title = parts.iter().map(|part| part.quiz.name()).collect::<Vec<_>>().join(" + ");
        parts.iter().for_each(|part| test.merge(part.quiz.clone()));
        test.spares.truncate(crate::quiz::MAX_QUESTIONS);
        match test.check_size() {
            Err(refusal) => shelf.error.set(Some(format!("These are too much for one test. {refusal}"))),
            Ok(()) => {
                shelf
                    .library
                    .bench
                    .tell(format!("Merged into a new quiz of {}.", counted(test.questions.len(), "question")));
                shelf.library.begin(test);
                Route::Review.go(shelf.library.bench);
            }
        }
    };
    let count = Memo::new(move |_| ticked().len());
    view! {
        <div class="notice" hidden=move || count.get() == 0>
            <p>{move || if count.get() < 2 { "Tick another quiz to merge them.".into() } else { format!("{} quizzes, in the order that you ticked them.", count.get()) }}</p>
            <button class="primary" disabled={move || count.get() < 2} on:click=merge>"Merge into one test"</button>
        </div>
    }
}

#[component]
fn Backups(shelf: Shelf) -> impl IntoView {
    let library = shelf.library;
    let last = move || match library.bench.preferences.read().backed_up {
        Some(moment) => format!("Last backup: {}.", date_and_time(moment)),
        None => "No backup yet. Clearing the browser’s data would delete these quizzes.".into(),
    };
    view! {
        <div class="footnote">
            <span class="summary">{last}</span>
            <Opener shelf label="Restore a backup" />
            <button on:click=move |_| spawn_local(library.back_up())>"Back up everything"</button>
        </div>
    }
}

#[component]
fn Opener(shelf: Shelf, label: &'static str) -> impl IntoView {
    let take = Callback::new(move |file| {
        spawn_local(async move {
            let refusal = shelf.library.take_in(file).await.err();
            shelf.error.try_set(refusal.map(|error| error.to_string()));
        });
    });
    view! { <FilePicker label accept=".json,application/json" take /> }
}
