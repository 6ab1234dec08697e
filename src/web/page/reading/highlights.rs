//! This module lays the text out again, unseen but for the marks on answers and skipped passages.
//! The copy also gives the text box its height.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;

use crate::{text::Span, web::page::state::Workbench};

const MARK_PREFIX: &str = "answer-";

pub fn mark_id(question: u32) -> String {
    format!("{MARK_PREFIX}{question}")
}

#[component]
pub fn Highlights(workbench: Workbench, text: Memo<String>) -> impl IntoView {
    let answers = workbench.part(|quiz| {
        let mut answers: Vec<_> =
            quiz.questions.iter().filter_map(|it| Some((it.answer_span()?, it.id))).collect();
        answers.sort();
        answers
    });
    let skipped =
        workbench.part(|quiz| Vec::from_iter(quiz.skipped.iter().map(|&passage| (passage, ()))));
    let marks = move || {
        let pointed_at = workbench.pointed_at.get();
        let mark = |id, phrase| view! { <mark id=mark_id(id) class:pointed={pointed_at == Some(id)}>{phrase}</mark> };
        interleave(&text.read(), &answers.read(), mark)
    };
    let strokes =
        move || interleave(&text.read(), &skipped.read(), |(), passage| view! { <s>{passage}</s> });
    view! {
        <div class="copy" aria-hidden="true">{marks}</div>
        <Show when=move || !skipped.read().is_empty()>
            <div class="copy layer" aria-hidden="true">{strokes}</div>
        </Show>
    }
}

/// Returns `text`, with each of the ordered `spans` wrapped. One that overlaps the last keeps only
/// its own part.
fn interleave<T: Copy, V: IntoView, W: Fn(T, String) -> V>(
    text: &str,
    spans: &[(Span, T)],
    wrap: W,
) -> (Vec<(String, V)>, String) {
    let mut pieces = Vec::new();
    let mut end = 0;
    for &(span, subject) in spans {
        if span.end > end {
            let start = span.start.max(end);
            pieces.push((text[end..start].into(), wrap(subject, text[start..span.end].into())));
            end = span.end;
        }
    }
    // A last line break takes up a line only if something follows it.
    (pieces, format!("{}\n", &text[end..]))
}

/// Points at the question whose answer is under the pointer. The marks lie under the text box, so
/// they get no events of their own.
pub fn point_at_pointer(workbench: Workbench, event: &ev::PointerEvent) {
    let stack = document().elements_from_point(event.client_x() as f32, event.client_y() as f32);
    let id = stack.iter().find_map(|it| {
        it.unchecked_into::<web_sys::Element>().id().strip_prefix(MARK_PREFIX)?.parse().ok()
    });
    if id.is_some() && id != workbench.pointed_at.get_untracked() {
        workbench.pointed_at.set(id);
    }
}
