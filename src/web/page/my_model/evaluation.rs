//! This module shows an evaluation: the questions before and after, side by side.

use leptos::prelude::*;

use crate::{
    teaching::tuning::{Comparison, Evaluation},
    web::page::controls::counted,
};

#[component]
pub fn EvaluationView(evaluation: Evaluation) -> impl IntoView {
    let summary = format!(
        "Tested on {} that it did not learn from. Its likeness to your wording went from {:.0} to {:.0} out of 100, \
         and its loss from {:.2} to {:.2}.",
        counted(evaluation.held_out, "example"),
        evaluation.bleu_before,
        evaluation.bleu_after,
        evaluation.loss_before,
        evaluation.loss_after
    );
    let row = |Comparison { example, before, after }| {
        let answer = format!("Answer: {}", example.parts()[1]);
        view! { <tr><td>{example.question} <small>{answer}</small></td> <td>{before}</td> <td>{after}</td></tr> }
    };
    view! {
        <table class="proof">
            <caption>{summary}</caption>
            <thead><tr><th scope="col">"You asked"</th> <th scope="col">"Before"</th> <th scope="col">"After"</th></tr></thead>
            <tbody>{evaluation.comparisons.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}
