//! This module shows the terms that the document marked, each one press from a question.

use leptos::prelude::*;

use crate::{
    text::Span,
    web::page::making::{Maker, RunKind},
};

#[component]
pub fn KeyTerms(maker: Maker) -> impl IntoView {
    let workbench = maker.workbench;
    let terms = workbench.part(|quiz| {
        Vec::from_iter(quiz.unasked_terms().map(|term| (term, term.of(&quiz.reading).to_string())))
    });
    let is_off = move || workbench.is_busy().then_some("true");
    let offer = move |(term, words): (Span, String)| {
        view! { <button title="Ask about this" aria-disabled=is_off on:click=move |_| maker.make(RunKind::About(term))>{words}</button> }
    };
    view! {
        <details class="key-terms" hidden=move || terms.read().is_empty()>
            <summary>{move || format!("Key terms ({})", terms.read().len())}</summary>
            <div>
                {move || terms.get().into_iter().map(offer).collect_view()}
                <button class="plain" aria-disabled=is_off on:click=move |_| maker.make(RunKind::KeyTerms)>"Ask about them all"</button>
            </div>
        </details>
    }
}
