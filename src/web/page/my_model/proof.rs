//! Before and after, side by side.

use leptos::prelude::*;

use crate::{
    teaching::lesson::{Comparison, Proof},
    web::page::controls::counted,
};

#[component]
pub fn ProofView(proof: Proof) -> impl IntoView {
    let summary = format!(
        "Tested on {} that it did not learn from. Its likeness to your wording went from {:.0} to {:.0} out of 100, \
         and its loss from {:.2} to {:.2}.",
        counted(proof.held_out, "example"),
        proof.likeness_before,
        proof.likeness_after,
        proof.loss_before,
        proof.loss_after
    );
    let row = |Comparison { example, before, after }| {
        let answer = format!("Answer: {}", example.parts()[1]);
        view! { <tr><td>{example.question} <small>{answer}</small></td> <td>{before}</td> <td>{after}</td></tr> }
    };
    view! {
        <table class="proof">
            <caption>{summary}</caption>
            <thead><tr><th scope="col">"You asked"</th> <th scope="col">"Before"</th> <th scope="col">"After"</th></tr></thead>
            <tbody>{proof.comparisons.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}
