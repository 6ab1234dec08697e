//! This module shows the questions in reserve.

use leptos::prelude::*;

use super::card::card_id;
use crate::{
    quiz::Kind,
    web::page::{browser::focus_soon, controls::ignore_double_click, state::Workbench},
};

/// A `Spare` is the part of a question in reserve that its row shows.
#[derive(Clone, PartialEq)]
struct Spare {
    id: u32,
    kind: Kind,
    question: String,
    answer: String,
}

#[component]
pub fn Spares(workbench: Workbench, is_full: Memo<bool>) -> impl IntoView {
    let spares = workbench.part(|quiz| {
        Vec::from_iter(quiz.spares.iter().map(|it| Spare {
            id: it.id,
            kind: it.kind,
            question: it.question.clone(),
            answer: it.answer.clone(),
        }))
    });
    let bring_in = move |id| {
        workbench.change("bringing in a spare", |quiz| quiz.bring_in(id));
        ignore_double_click();
        focus_soon(card_id(id));
    };
    let flaw = move |id| {
        workbench.part(move |quiz| quiz.spares.iter().find(|spare| spare.id == id)?.flaw())
    };
    view! {
        <details class="spares" hidden=move || spares.read().is_empty()>
            <summary>{move || format!("Spares ({})", spares.read().len())}</summary>
            <For each=move || spares.get() key=|spare| (spare.id, spare.question.clone()) children=move |Spare { id, kind, question, answer }| view! {
                <div class="spare">
                    <div id=format!("spare-{id}")>
                        <p class="wording">{question}</p>
                        <p class="quiet">{format!("{}: {answer}", kind.name())}</p>
                        {
                            let flaw = flaw(id);
                            move || flaw.get().map(|flaw| view! { <p class="doubt">{flaw}</p> })
                        }
                    </div>
                    <button disabled=is_full aria-describedby=format!("spare-{id}") on:click=move |_| bring_in(id)>"Bring in"</button>
                </div>
            } />
        </details>
    }
}
