//! What opens under a question.

use leptos::{ev, prelude::*};

use super::{
    card::{Card, question_field},
    explanation::ExplanationView,
};
use crate::{
    quiz::{Kind, MAX_POINTS, Question, Wording, explanation::Explanation, review::history::Step},
    text::words::is_word,
    web::page::{browser::focus_soon, connection::Connection, controls::Field},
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
            Self::Wordings => !wordings(question).is_empty(),
            Self::Marking => true,
            // The model writes neither fill-ins nor claims.
            Self::Why => {
                let has_answer = question.answer_in_sentence().is_some_and(|span| is_word(span.of(&question.sentence)));
                question.kind.worded_as() == Kind::ShortAnswer && has_answer && is_word(&question.question)
            }
        }
    }
}

/// Those that suit its kind, with their places among all.
fn wordings(question: &Question) -> Vec<(usize, Wording)> {
    let all = question.other_wordings.iter().enumerate();
    let suiting =
        all.filter(|(_, other)| other.kind == question.kind.worded_as() && other.question != question.question);
    suiting.map(|(at, wording)| (at, question.fitted(wording))).collect()
}

#[component]
pub fn OtherWordings(card: Card) -> impl IntoView {
    let (wordings, answer) = (card.part(wordings), card.part(|question| question.answer.clone()));
    let offer = move |(at, wording): (usize, Wording)| {
        let pick = move |_| {
            card.change("picking a wording", |question| question.pick_wording(at));
            focus_soon(question_field(card.id));
        };
        let changes_answer = wording.kind == Kind::TrueFalse || wording.answer != *answer.read();
        let note = changes_answer
            .then(|| format!("Answer: {}", wording.answer))
            .or(wording.doubtful.then(|| "Doubtful".into()));
        view! { <button on:click=pick>{wording.question} {note.map(|note| view! { " " <small>{note}</small> })}</button> }
    };
    view! { <div class="panel wordings" role="group" aria-label="Other wordings">{move || wordings.get().into_iter().map(offer).collect_view()}</div> }
}

#[component]
pub fn Marking(card: Card) -> impl IntoView {
    let Card { bench, id, .. } = card;
    let (points, is_refused) = (card.part(|question| question.points), RwSignal::new(false));
    let set_points = move |event: ev::Event| {
        let typed = event_target_value(&event).parse().ok().filter(|points| (0.0..=MAX_POINTS).contains(points));
        is_refused.set(typed.is_none());
        if let Some(points) = typed {
            let step = Step { name: "changing the points", subject: Some(id.into()) };
            bench.take_step(step, |quiz| quiz.edit(id, |question| question.points = points));
        }
    };
    let input = NodeRef::<leptos::html::Input>::new();
    // "1.0" must stay as it is typed, on its way to "1.05".
    Effect::new(move || {
        let points = points.get();
        if let Some(input) = input.get().filter(|input| input.value().parse() != Ok(points)) {
            input.set_value(&points.to_string());
        }
    });
    let is_typed = card.part(|question| question.kind.is_typed());
    let set_accepted = move || {
        card.writer(|it, text| it.accepted = text.split('\n').filter(|_| !text.is_empty()).map(String::from).collect())
    };
    view! {
        <div class="panel marking">
            <label for=format!("points-{id}")>"Points"</label>
            <div>
                <input id=format!("points-{id}") node_ref=input type="number" min="0" max=MAX_POINTS step="any" aria-invalid=move || is_refused.get().to_string() on:input=set_points />
                <span role="status">{move || is_refused.get().then(|| format!(" Give a number from 0 to {MAX_POINTS}."))}</span>
            </div>
            <Show when=move || is_typed.get()>
                <span>"Also accept"</span>
                <Field bench id=format!("accepted-{id}") label="Also accept" class="boxed" hint="Other right answers, one on each line" multiline=true value=card.part(|it| it.accepted.join("\n")) write=set_accepted() />
            </Show>
            <span>"Feedback"</span>
            <Field bench id=format!("feedback-{id}") label="Feedback" class="boxed" hint="Shown after the answer, with the source" multiline=true value=card.part(|it| it.feedback.clone()) write=card.writer(|it, text| it.feedback = text) />
        </div>
    }
}

#[component]
pub fn WhyThis(card: Card, connection: Connection) -> impl IntoView {
    // The inner `None` is a failure.
    let found = RwSignal::new(None::<Option<Explanation>>);
    let (wording, is_asked) = (card.part(|question| question.question.clone()), RwSignal::new(None::<String>));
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
