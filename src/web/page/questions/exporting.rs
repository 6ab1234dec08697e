//! The ways in which a quiz leaves the page.

use leptos::prelude::*;

use crate::{
    export::Format,
    quiz::Quiz,
    web::page::{browser::download, controls::Unfinished, state::Workbench},
};

const FILES: [(Format, &str, &str); 3] = [
    (Format::Json, "Save the quiz file", "To keep, or to pass to a colleague. “My quizzes” opens it."),
    (Format::Html, "Save a page for students", "One file in which they take the quiz, without a network."),
    (Format::Text, "Save as text", "Numbered questions with their answers."),
];

pub fn save(quiz: &Quiz, format: Format) {
    download(&quiz.name(), format.extension(), &format.write(quiz));
}

#[component]
pub fn ExportMenu(bench: Workbench) -> impl IntoView {
    let row = move |(format, action, purpose): (Format, &'static str, &'static str)| {
        view! {
            <button popovertarget="export" popovertargetaction="hide" on:click=move |_| save(&bench.quiz.read_untracked(), format)>{action}</button>
            <div><p>{purpose}</p> {format.warning().map(|warning| view! { <p class="caution">{warning}</p> })}</div>
        }
    };
    view! {
        <button popovertarget="export">"Export"</button>
        <div id="export" class="dialog" popover="auto" role="dialog" aria-labelledby="export-heading">
            <div class="toolbar">
                <h3 id="export-heading">"Export"</h3>
                <button popovertarget="export" popovertargetaction="hide">"Close"</button>
            </div>
            <Unfinished bench />
            <div class="ways">
                <button popovertarget="export" popovertargetaction="hide" on:click=move |_| bench.copy(&bench.quiz.read_untracked())>"Copy all"</button>
                <p>"To paste into a document or an email, with the answers."</p>
                {FILES.map(row)}
            </div>
        </div>
    }
}
