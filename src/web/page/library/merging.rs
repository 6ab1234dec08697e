//! This module makes one test of the quizzes that are ticked.

use leptos::prelude::*;

use super::view::ListContext;
use crate::{
    quiz::Quiz,
    web::page::{
        browser::focus_soon,
        controls::counted,
        route::{Route, VIEW_HEADING},
    },
};

/// `Merging` offers to merge the ticked quizzes. `found` has the keys of the quizzes that the
/// search shows.
#[component]
pub fn Merging(list: ListContext, found: Memo<Vec<String>>) -> impl IntoView {
    let library = list.library;
    let keys = Memo::new(move |_| {
        Vec::from_iter(
            list.ticked.get().into_iter().filter(|key| list.labels.read().contains_key(key)),
        )
    });
    let name = move |key: &String| {
        let remark = if found.read().contains(key) { "" } else { " (hidden by the search)" };
        format!("“{}”{remark}", list.labels.read().get(key).map_or("", String::as_str))
    };
    let summary = move || {
        let names = Vec::from_iter(keys.read().iter().map(name));
        match &names[..] {
            [] => String::new(),
            [name] => format!("Tick another quiz to merge it with {name}."),
            _ => format!("{}, in this order: {}.", counted(names.len(), "quiz"), names.join(", ")),
        }
    };
    let merge = move |_| {
        let quiz_of = |key: &String| Some(list.entries.read().get(key)?.live()?.quiz.clone());
        let parts = Vec::from_iter(keys.read().iter().filter_map(quiz_of));
        let merged = counted(parts.len(), "quiz");
        let test = Quiz::merged(Vec::from_iter(parts.iter().map(Quiz::name)).join(" + "), parts);
        if let Err(refusal) = test.check_size() {
            return list.error.set(Some(format!("These are too much for one test. {refusal}")));
        }
        library.workbench.tell(format!(
            "Merged {merged} into a new quiz of {}.",
            counted(test.questions.len(), "question")
        ));
        library.begin(test);
        Route::Review.go(library.workbench);
    };
    let untick = move |_| {
        list.ticked.set(Vec::new());
        focus_soon(VIEW_HEADING);
    };
    view! {
        <div class="notice" hidden=move || keys.read().is_empty()>
            <p>{summary}</p>
            <button class="plain" on:click=untick>"Untick all"</button>
            <button class="primary" disabled={move || keys.read().len() < 2} on:click=merge>"Merge into one test"</button>
        </div>
    }
}
