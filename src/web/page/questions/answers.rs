//! This module shows a question's answer, the other answers that count, and its wrong options.

use leptos::prelude::*;

use super::card::{Card, card_id};
use crate::{
    quiz::{FALSE, Kind, Question, TRUE},
    web::page::{
        browser::focus_soon,
        controls::{Field, Icon, IconButton, ignore_double_click},
    },
};

/// With the right one, these are options A to F.
const MAX_WRONG_OPTIONS: usize = 5;

#[component]
pub fn Answers(card: Card) -> impl IntoView {
    let kind = card.part(|question| question.kind);
    move || {
        match kind.get() {
        Kind::TrueFalse => view! { <Verdict card /> }.into_any(),
        Kind::MultipleChoice => view! { <Options card /> }.into_any(),
        Kind::Open => view! { <div class="answer-line"><span class="quiet">"Model answer:"</span> {answer_field(card, "Model answer", true)}</div> }.into_any(),
        Kind::ShortAnswer | Kind::FillIn => view! { <div class="answer-line"><span class="quiet">"Answer:"</span> {answer_field(card, "Answer", false)}</div> <Accepted card /> }.into_any(),
    }
    }
}

fn answer_field(card: Card, label: &'static str, multiline: bool) -> impl IntoView {
    let value = card.part(|question| question.answer.clone());
    let write = card.setter(Question::set_answer);
    view! { <Field workbench=card.workbench id=format!("right-{}", card.id) label class="answer" hint="Type the answer" multiline value write /> }
}

#[component]
fn Accepted(card: Card) -> impl IntoView {
    let value = card.part(|question| question.accepted.join("\n"));
    let write = card.setter(|question, text| {
        question.set_accepted(
            text.split('\n').filter(|_| !text.is_empty()).map(String::from).collect(),
        );
    });
    let lapsed = card.part(|question| question.lapsed_answers().join("; "));
    let settle = move |name: &'static str, change: fn(&mut Question)| {
        card.change(name, change);
        ignore_double_click();
        focus_soon(card_id(card.id));
    };
    view! {
        <div class="answer-line also">
            <span class="quiet">"Also accept:"</span>
            <Field workbench=card.workbench id=format!("accepted-{}", card.id) label="Also accept" class="accepted" hint="Add answers, one on each line" multiline=true value write />
        </div>
        <Show when=move || !lapsed.read().is_empty()>
            <div class="check">
                <p class="source-note">"No longer accepted, since the answer changed: " {lapsed}</p>
                <button class="plain" on:click=move |_| settle("accepting answers again", Question::accept_lapsed_answers)>"Accept again"</button>
                <button class="plain" on:click=move |_| settle("forgetting old answers", Question::forget_lapsed_answers)>"Forget"</button>
            </div>
        </Show>
    }
}

#[component]
fn Verdict(card: Card) -> impl IntoView {
    let answer = card.part(|question| question.answer.clone());
    let choice = move |verdict: &'static str| {
        view! {
            <label>
                <input
                    type="radio"
                    name=format!("verdict-{}", card.id)
                    prop:checked=move || *answer.read() == verdict
                    on:change=move |_| card.change("changing the answer", |it| it.set_answer(verdict.into()))
                />
                <span class:answer=move || *answer.read() == verdict>{verdict}</span>
            </label>
        }
    };
    view! { <div class="answer-line" role="radiogroup" aria-label="Answer"><span class="quiet">"Answer:"</span> {[TRUE, FALSE].map(choice)}</div> }
}

#[component]
fn Options(card: Card) -> impl IntoView {
    let count = card.part(|question| question.distractors.len());
    let add = move |_| {
        card.change("adding an option", |question| question.add_distractor());
        focus_soon(option_id(card, count.get_untracked() - 1));
    };
    view! {
        <div class="options">
            <div class="option right">
                {answer_field(card, "Right option", false)}
                <button class="plain add" hidden={move || count.get() >= MAX_WRONG_OPTIONS} on:click=add>"Add an option"</button>
            </div>
            <For each=move || 0..count.get() key=|at| *at let:at>
                <WrongOption card at />
            </For>
        </div>
    }
}

fn option_id(card: Card, at: usize) -> String {
    format!("wrong-{}-{at}", card.id)
}

#[component]
fn WrongOption(card: Card, at: usize) -> impl IntoView {
    let value =
        card.part(move |question| question.distractors.get(at).cloned().unwrap_or_default());
    let write = card.setter(move |question, text| question.set_distractor(at, text));
    let swap = move || {
        card.change("swapping an option", |question| question.swap_distractor(at));
        card.workbench.tell(format!("The option is now “{}”.", value.get_untracked()));
    };
    let remove = move || {
        card.change("removing an option", |question| drop(question.distractors.remove(at)));
        ignore_double_click();
        focus_soon(
            at.checked_sub(1)
                .map_or(format!("right-{}", card.id), |before| option_id(card, before)),
        );
    };
    let make_right = move |_| {
        card.change("changing the answer", |question| question.make_right(at));
        ignore_double_click();
        focus_soon(format!("right-{}", card.id));
    };
    view! {
        <div class="option">
            <button class="plain pick" aria-label="Make this the answer" title="Make this the answer" on:click=make_right />
            <Field workbench=card.workbench id=option_id(card, at) label="Wrong option" class="wrong" hint="Type a wrong option" value write />
            <IconButton icon=Icon::Swap label="Swap this option" off=card.part(|it| it.next_spare_distractor().is_none()) press=swap />
            <IconButton icon=Icon::Cross label="Drop this option" press=remove />
        </div>
    }
}
