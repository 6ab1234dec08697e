//! This module shows what opens under a question.

use leptos::{ev, prelude::*};

use super::{
    card::{Card, question_field},
    explanation::ExplanationView,
};
use crate::{
    quiz::{Kind, MAX_POINTS, Question, Wording, explanation::Explanation, review::history::Step},
    text::words::is_word,
    web::page::{
        browser::focus_soon,
        connection::Connection,
        controls::{Field, counted},
    },
};

#[derive(Clone, Copy, PartialEq)]
pub enum Panel {
    Wordings,
    Marking,
    Why,
}

impl Panel {
    pub fn suits(self, question: &Question) -> bool {
        match self {
            Self::Wordings => !question.offered_wordings().is_empty(),
            Self::Marking => true,
            // The model writes neither fill-ins nor claims.
            Self::Why => {
                let has_answer = question
                    .answer_in_sentence()
                    .is_some_and(|span| is_word(span.of(&question.sentence)));
                question.kind.worded_as() == Kind::ShortAnswer
                    && has_answer
                    && is_word(&question.question)
            }
        }
    }
}

#[component]
pub fn OtherWordings(card: Card) -> impl IntoView {
    let wordings = card.part(Question::offered_wordings);
    let offer = move |(at, wording): (usize, Wording)| {
        let pick = move |_| {
            card.change("picking a wording", |question| question.pick_wording(at));
            focus_soon(question_field(card.id));
        };
        let notes = [
            wording.typed.then(|| "Yours".to_owned()),
            wording.is_claim().then(|| format!("Answer: {}", wording.answer)),
            wording.doubtful.then(|| "Doubtful".into()),
        ];
        let note = notes.into_iter().flatten().reduce(|notes, note| format!("{notes}. {note}"));
        view! { <button on:click=pick>{wording.question} {note.map(|note| view! { " " <small>{note}</small> })}</button> }
    };
    view! { <div class="panel wordings" role="group" aria-label="Other wordings">{move || wordings.get().into_iter().enumerate().map(offer).collect_view()}</div> }
}

#[component]
fn Points(card: Card) -> impl IntoView {
    let Card { workbench, id, .. } = card;
    let points = card.part(|question| question.points);
    let input = NodeRef::<leptos::html::Input>::new();
    // A number that is refused leaves the points as they were before it was begun: 1500 must not
    // leave 150.
    let settled = StoredValue::new(points.get_untracked());
    let written = StoredValue::new(None::<f32>);
    let is_refused = RwSignal::new(false);
    let show = move |points: f32| {
        settled.set_value(points);
        written.set_value(Some(points));
        input.get_untracked().inspect(|input| input.set_value(&points.to_string()));
    };
    // What is being typed is not written back, so that "1.0" can go on to "1.05".
    Effect::new(move || {
        let points = points.get();
        if input.get().is_some() && written.get_value() != Some(points) {
            show(points);
            is_refused.set(false);
        }
    });
    let on_input = move |event: ev::Event| {
        let typed = event_target_value(&event)
            .parse()
            .ok()
            .filter(|points| (0.0..=MAX_POINTS).contains(points));
        is_refused.set(typed.is_none());
        // "-0" is in the range, and would be printed with its sign.
        let wanted = typed.map_or(settled.get_value(), f32::abs);
        written.set_value(Some(wanted));
        if wanted != points.get_untracked() {
            let step = Step { name: "changing the points", subject: Some(id.into()) };
            workbench.take_step(step, |quiz| quiz.edit(id, |question| question.points = wanted));
        }
    };
    let on_blur = move |_| {
        workbench.close_step();
        points.try_get_untracked().into_iter().for_each(show);
    };
    let refusal = move || {
        format!(
            " Give a number from 0 to {MAX_POINTS}. It stays at {}.",
            counted(points.get(), "point")
        )
    };
    view! {
        <label for=format!("points-{id}")>"Points"</label>
        <div>
            <input id=format!("points-{id}") node_ref=input type="number" min="0" max=MAX_POINTS step="any" aria-invalid=move || is_refused.get().to_string() on:input=on_input on:blur=on_blur />
            <span role="status">{move || is_refused.get().then(refusal)}</span>
        </div>
    }
}

#[component]
pub fn Marking(card: Card) -> impl IntoView {
    let Card { workbench, id, .. } = card;
    view! {
        <div class="panel marking">
            <Points card />
            <span>"Feedback"</span>
            <Field workbench id=format!("feedback-{id}") label="Feedback" class="boxed" hint="Shown after the answer, with the source" multiline=true value=card.part(|it| it.feedback.clone()) write=card.setter(|it, text| it.feedback = text) />
        </div>
    }
}

#[component]
pub fn WhyThis(card: Card, connection: Connection) -> impl IntoView {
    // The inner `None` is a failure.
    let found = RwSignal::new(None::<Option<Explanation>>);
    let wording = card.part(|question| question.question.clone());
    let is_asked = RwSignal::new(None::<String>);
    let show = Callback::new(move |explanation| found.set(Some(explanation)));
    // One request at a time, however fast the teacher types.
    Effect::new(move || {
        let is_free = is_asked.read_untracked().is_none() | found.read().is_some();
        let is_stale = is_asked.read_untracked().as_ref() != Some(&wording.get());
        if is_free && is_stale && Panel::Why.suits(&card.question.read_untracked()) {
            is_asked.set(Some(wording.get()));
            found.set(None);
            connection.explain(card.question.get_untracked(), show);
        }
    });
    view! {
        <div class="panel explanation">
            {move || match found.get() {
                Some(Some(explanation)) => view! { <ExplanationView explanation /> }.into_any(),
                Some(None) => view! { <p class="quiet">"This could not be worked out."</p> }.into_any(),
                None => view! { <p class="quiet">"Working it out…"</p> }.into_any(),
            }}
        </div>
    }
}
