//! This module shows the quiz under review: its controls, and the list of questions.

mod answers;
mod card;
mod explanation;
mod exporting;
mod keys;
mod messages;
mod panels;
mod spares;

use leptos::prelude::*;

use self::{
    card::QuestionCard, exporting::ExportMenu, keys::KeysHelp, messages::Messages, spares::Spares,
};
pub use self::{card::card_id, exporting::save};
use super::{
    browser::focus_soon,
    controls::{Field, Icon, IconButton, Select, counted},
    making::{Maker, RunKind},
    preferences::COUNTS,
    route::{QUESTIONS_HEADING, Route},
    state::Workbench,
};
use crate::quiz::{Kind, MAX_QUESTIONS, Quiz};

const ADD_BUTTON: &str = "add-own";

#[component]
pub fn QuestionsPane(maker: Maker) -> impl IntoView {
    let workbench = maker.workbench;
    let ids =
        workbench.part(|quiz| Vec::from_iter(quiz.questions.iter().map(|question| question.id)));
    let has_questions = Memo::new(move |_| !ids.read().is_empty());
    let is_busy = Memo::new(move |_| workbench.is_busy());
    view! {
        <section class="pane quiz">
            <Toolbar maker />
            <BetterQuestions maker />
            <Messages maker />
            <div class="scroller">
                <Show when=move || has_questions.get()>
                    <button class="skip" on:click=|_| focus_soon(ADD_BUTTON)>"Skip past the list"</button>
                    <Heading workbench />
                </Show>
                <ol class="questions" aria-labelledby=QUESTIONS_HEADING aria-busy=move || is_busy.get().to_string()>
                    <For each=move || ids.get() key=|id| *id let:id>
                        <QuestionCard maker id />
                    </For>
                </ol>
                <Show when=move || !has_questions.get() && !is_busy.get()>
                    <div class="empty">
                        <p class="lead">"Your questions will appear here."</p>
                        <p>"Each comes with its answer and the sentence that it is from. Askwright writes short recall questions in English, and makes mistakes: read each one before you hand it out."</p>
                    </div>
                </Show>
                <Additions maker has_questions />
            </div>
            <Footer workbench has_questions />
        </section>
    }
}

#[component]
fn Toolbar(maker: Maker) -> impl IntoView {
    let workbench = maker.workbench;
    let preferences = maker.workbench.preferences;
    let count = Signal::derive(move || {
        COUNTS.iter().position(|&count| count == preferences.read().count).unwrap_or(0)
    });
    // The first choice is all kinds, and the rest are one each.
    let kinds_at =
        |at: usize| at.checked_sub(1).map_or(Kind::MADE.into(), |at| vec![Kind::MADE[at]]);
    let kinds = Signal::derive(move || {
        (0..=Kind::MADE.len()).position(|at| kinds_at(at) == preferences.read().kinds).unwrap_or(0)
    });
    let kind_names =
        ["Mixed"].into_iter().chain(Kind::MADE.map(Kind::name)).map(String::from).collect();
    view! {
        <div class="toolbar">
            <h2 id=QUESTIONS_HEADING tabindex="-1">"Questions"</h2>
            <Select label="How many" options=COUNTS.map(|count| count.to_string()).into() chosen=count choose=move |at: usize| workbench.prefer(|it| it.count = COUNTS[at]) />
            <Select label="Which kinds" options=kind_names chosen=kinds choose=move |at: usize| workbench.prefer(|it| it.kinds = kinds_at(at)) />
            <button class="primary" aria-disabled=move || workbench.is_busy().then_some("true") on:click=move |_| maker.make(RunKind::Fresh)>
                "Make questions"
            </button>
        </div>
    }
}

#[component]
fn BetterQuestions(maker: Maker) -> impl IntoView {
    let workbench = maker.workbench;
    let is_on = move || workbench.preferences.read().better_questions;
    let set = move |is_on| workbench.prefer(move |it| it.better_questions = is_on);
    let hint = move || match (maker.my_model.in_use().adapter().is_some(), is_on()) {
        (true, _) => "Not used while your own model is.",
        (_, true) => "A larger, slower model writes new questions.",
        (_, false) => "A larger, slower model. It is a 35 MB download.",
    };
    view! {
        <div class="better">
            <label>
                <input type="checkbox" aria-describedby="better-hint" prop:checked=is_on on:change=move |event| set(event_target_checked(&event)) />
                "Better questions"
            </label>
            <span id="better-hint" class="quiet">{hint}</span>
        </div>
    }
}

#[component]
fn Heading(workbench: Workbench) -> impl IntoView {
    let title = workbench.part(|quiz| quiz.title.clone());
    let instructions = workbench.part(|quiz| quiz.instructions.clone());
    view! {
        <div class="quiz-heading">
            <Field workbench id="title" label="Title" class="title" hint="Add a title" value=title write=|quiz: &mut Quiz, text| quiz.title = text />
            <Field workbench id="instructions" label="Instructions" class="instructions" hint="Add instructions" multiline=true value=instructions write=|quiz: &mut Quiz, text| quiz.instructions = text />
        </div>
    }
}

#[component]
fn Additions(maker: Maker, has_questions: Memo<bool>) -> impl IntoView {
    let workbench = maker.workbench;
    let is_full = workbench.part(|quiz| quiz.questions.len() >= MAX_QUESTIONS);
    let add_own = move |_| {
        focus_soon(card::question_field(workbench.change("adding a question", Quiz::add_own)))
    };
    view! {
        <div class="additions" class:alone=move || !has_questions.get()>
            <button id=ADD_BUTTON disabled=is_full on:click=add_own>"Add my own"</button>
            <button hidden=move || !has_questions.get() aria-disabled=move || workbench.is_busy().then_some("true") on:click=move |_| maker.make(RunKind::More)>
                "Ask for more"
            </button>
        </div>
        <Spares workbench is_full />
    }
}

#[component]
fn Footer(workbench: Workbench, has_questions: Memo<bool>) -> impl IntoView {
    let summary = workbench.part(|quiz| {
        format!(
            "{}, {}",
            counted(quiz.questions.len(), "question"),
            counted(quiz.points(), "point")
        )
    });
    let lacks = move |at: usize| Signal::derive(move || workbench.offers()[at].is_none());
    view! {
        <div class="footnote">
            <div class="history">
                <IconButton icon=Icon::Undo label="Undo" off=lacks(0) press=move || workbench.undo() />
                <IconButton icon=Icon::Redo label="Redo" off=lacks(1) press=move || workbench.redo() />
                <KeysHelp />
            </div>
            <Show when=move || has_questions.get()>
                <span class="summary">{summary}</span>
                <div class="handing-out">
                    <a class="button" href=Route::Try.link()>"Try it"</a>
                    <a class="button" href=Route::Print.link()>"Print"</a>
                    <ExportMenu workbench />
                </div>
            </Show>
        </div>
    }
}
