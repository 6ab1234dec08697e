//! This module shows the list of quizzes.

use std::collections::BTreeMap;

use leptos::{prelude::*, task::spawn_local};

use super::{
    DeletedItem, Library, RecentlyDeleted, UndoNotice,
    backup_view::Backups,
    merging::Merging,
    one_press,
    rows::{QuizRow, UnreadableRow},
};
use crate::{
    storage::{
        listing::{labels, matches, searchable},
        quizzes::{Entries, Event, record::Entry},
    },
    web::page::{
        browser::focus_soon,
        controls::{FilePicker, counted},
        route::{Route, VIEW_HEADING},
    },
};

pub const UNDELETE_BUTTON: &str = "undelete";

/// A `ListContext` is what the rows share with the list.
#[derive(Clone, Copy)]
pub struct ListContext {
    pub library: Library,
    pub entries: Memo<Entries>,
    /// `labels` is what each quiz that is not deleted is called, by key.
    pub labels: Memo<BTreeMap<String, String>>,
    /// `ticked` holds keys, in the order in which they were ticked.
    pub ticked: RwSignal<Vec<String>>,
    pub error: RwSignal<Option<String>>,
}

#[component]
pub fn LibraryView(library: Library) -> impl IntoView {
    library.list_while_shown();
    let entries = Memo::new(move |_| library.store.read().entries());
    let labels = Memo::new(move |_| labels(&entries.read()));
    let list = ListContext {
        library,
        entries,
        labels,
        ticked: RwSignal::default(),
        error: RwSignal::default(),
    };
    let search = RwSignal::new(String::new());
    // Made at the first letter of a search, and not again for the others.
    let texts = Memo::new(move |_| {
        let text =
            |(key, entry): (&String, &Entry)| Some((key.clone(), searchable(&entry.live()?.quiz)));
        BTreeMap::from_iter(entries.read().iter().filter_map(text))
    });
    let found = Memo::new(move |_| {
        let query = search.read();
        let is_found = |key: &String| {
            query.is_empty() || texts.read().get(key).is_some_and(|text| matches(text, &query))
        };
        let dated = |(key, entry): (&String, &Entry)| Some((entry.live()?.updated, key.clone()));
        let mut found = Vec::from_iter(
            entries.read().iter().filter(|(key, _)| is_found(key)).filter_map(dated),
        );
        found.sort_by(|(left, _), (right, _)| right.total_cmp(left));
        Vec::from_iter(found.into_iter().map(|(_, key)| key))
    });
    let deleted = Memo::new(move |_| deleted_items(&entries.read()));
    let bring_back = Callback::new(move |key| {
        library.step(Event::BringBack(key));
        focus_soon(VIEW_HEADING);
    });
    let erase = Callback::new(move |key| {
        library.step(Event::Erase(key));
        focus_soon(VIEW_HEADING);
    });
    let unreadable = move || {
        let rows = entries.get().into_values().filter_map(|entry| match entry {
            Entry::Unreadable { text, fault } => Some(view! { <UnreadableRow text fault /> }),
            Entry::Readable(_) => None,
        });
        rows.collect_view()
    };
    let nothing = move || {
        let is_empty = entries.read().values().all(Entry::is_deleted);
        let lead = if is_empty { "No quizzes yet." } else { "No quiz has those words." };
        let is_shown = library.store.read().is_listed()
            && found.read().is_empty()
            && (is_empty || !search.read().is_empty());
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
        <section class="pane view library" node_ref=one_press()>
            <div class="toolbar">
                <h2 id=VIEW_HEADING tabindex="-1">"My quizzes"</h2>
                <input type="search" aria-label="Search" placeholder="Search" on:input=move |event| search.set(event_target_value(&event)) />
                <Opener list label="Open a file" />
                <a class="button" href=Route::Review.link()>"Back to the quiz"</a>
            </div>
            {move || list.error.get().map(|error| view! { <p class="notice error" role="alert">{error}</p> })}
            <UndoNotice items=deleted last=library.last_deleted button=UNDELETE_BUTTON bring_back />
            <div class="scroller">
                <ul aria-labelledby=VIEW_HEADING>
                    {unreadable}
                    <For each=move || found.get() key=String::clone let:key>
                        <QuizRow list key />
                    </For>
                </ul>
                {nothing}
                <RecentlyDeleted items=deleted bring_back erase />
            </div>
            <Merging list found />
            <Backups list />
        </section>
    }
}

/// Returns the deleted quizzes, latest first.
fn deleted_items(entries: &Entries) -> Vec<DeletedItem> {
    let items = entries.iter().filter_map(|(key, entry)| {
        let record = entry.record()?;
        let at = record.deleted.as_ref()?.at;
        let name = format!("“{}”", record.quiz.name());
        let notice = format!("{name} is deleted.");
        Some(DeletedItem {
            key: key.clone(),
            name,
            details: counted(record.quiz.questions.len(), "question"),
            notice,
            at,
        })
    });
    let mut items = Vec::from_iter(items);
    items.sort_by(|left, right| right.at.total_cmp(&left.at));
    items
}

#[component]
pub fn Opener(list: ListContext, label: &'static str) -> impl IntoView {
    let take = Callback::new(move |file| {
        spawn_local(async move {
            let refusal = list.library.take_in(file).await.err();
            list.error.try_set(refusal.map(|error| error.to_string()));
        });
    });
    view! { <FilePicker label accept=".json,application/json" take /> }
}
