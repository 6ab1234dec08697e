//! This module is "Why this?": it shows how each word of a question was written, and what the model
//! attended to meanwhile.

use leptos::prelude::*;

use crate::quiz::explanation::{Explanation, Mode};

#[component]
pub fn ExplanationView(explanation: Explanation) -> impl IntoView {
    let chosen = RwSignal::new(0);
    let words = explanation.steps.iter().enumerate().map(|(at, step)| {
        let (mode, _) = step.main_mode();
        view! {
            <button
                data-mode=mode.name()
                aria-pressed=move || (chosen.get() == at).to_string()
                on:click=move |_| chosen.set(at)
                on:focus=move |_| chosen.set(at)
            >
                <span>{step.word.clone()}</span>
                <small>{mode.name()}</small>
            </button>
        }
    });
    let words = words.collect_view();
    view! {
        <p class="quiet">"The model writes a word at a time, by copying it or by choosing one that it knows. Choose a word to see what it looked at."</p>
        <div class="written" role="group" aria-label="The question’s words">{words}</div>
        <div aria-live="polite">{move || step_view(&explanation, chosen.get())}</div>
    }
}

fn step_view(explanation: &Explanation, at: usize) -> Option<impl IntoView + use<>> {
    let step = explanation.steps.get(at)?;
    let shares = step.modes.iter().filter(|(_, share)| **share >= 0.005);
    let shares: Vec<String> =
        shares.map(|(&mode, share)| format!("{:.0}% {}", 100.0 * share, origin(mode))).collect();
    let attentions = step.attentions().map(|(name, weights)| {
        let words = explanation.sentence.iter().zip(weights).enumerate().map(|(place, (word, weight))| {
            // The root lets small weights show.
            let shade = format!("--weight: {:.2}", weight.sqrt());
            view! { <span class:asked-for=explanation.answer.contains(&place) style=shade>{word.clone()}</span> " " }
        });
        view! {
            <figure>
                <figcaption>{format!("Its {name} attention: {}", explanation.favourites(weights))}</figcaption>
                <p aria-hidden="true">{words.collect_view()}</p>
            </figure>
        }
    });
    let summary = match &shares[..] {
        [] => " is a word that the model cannot write here.".into(),
        _ => format!(" came {}.", shares.join(", ")),
    };
    Some(view! { <p><b>{format!("“{}”", step.word)}</b> {summary}</p> {attentions.collect_view()} })
}

fn origin(mode: Mode) -> &'static str {
    match mode {
        Mode::Vocabulary => "from the model’s vocabulary",
        Mode::Copy => "by copying from the sentence",
        Mode::QuestionWord => "from the question words that suit the answer",
    }
}
