//! What can be done with selected text.

use leptos::{ev, html, prelude::*};

use super::READING_BOX;
use crate::{
    text::Span,
    web::page::{
        browser::element,
        making::{Maker, Wish},
    },
};

/// A longer selection is a passage, not an answer.
const MAX_ANSWER_BYTES: usize = 240;

/// Floats under the selection, whose end is found by laying out the text up to it.
#[component]
pub fn SelectionMenu(maker: Maker, span: Span, selection: RwSignal<Option<Span>>) -> impl IntoView {
    let bench = maker.bench;
    let caret = NodeRef::<html::Span>::new();
    let (place, set_place) = signal(String::new());
    let resized = Trigger::new();
    let listener = window_event_listener(ev::resize, move |_| resized.notify());
    on_cleanup(|| listener.remove());
    Effect::new(move || {
        resized.track();
        if let Some(caret) = caret.get() {
            set_place.set(format!(
                "--x: {}px; --y: {}px",
                caret.offset_left(),
                caret.offset_top() + caret.offset_height()
            ));
        }
    });
    let close = move || {
        if let Some(text_box) =
            element(READING_BOX).map(wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlTextAreaElement>)
        {
            text_box.set_selection_start(text_box.selection_end().unwrap_or_default()).ok();
            text_box.focus().ok();
        }
        selection.set(None);
    };
    let quiz = bench.quiz.read_untracked();
    let is_skipped = quiz.skipped.iter().any(|passage| passage.contains(span));
    let ask = move |_| {
        close();
        maker.make(Wish::About(span));
    };
    let skip = move |_| {
        close();
        bench.change("skipping a passage", |quiz| quiz.set_skipped(span, !is_skipped));
        bench.tell(if is_skipped {
            "This passage can be asked about again."
        } else {
            "No new question will come from this passage."
        });
    };
    view! {
        <div class="copy ruler" aria-hidden="true">{quiz.reading[..span.end].to_string()} <span node_ref=caret /></div>
        // A press would otherwise take the selection away before the click.
        <div class="selection-menu" style=place on:mousedown=|event| event.prevent_default()>
            <button class="primary" hidden={move || span.len() > MAX_ANSWER_BYTES || bench.is_busy()} on:click=ask>"Ask about this"</button>
            <button on:click=skip>{if is_skipped { "Don’t skip" } else { "Skip this" }}</button>
        </div>
    }
}
