//! This module offers what can be done with selected text.

use leptos::{html, prelude::*};

use super::READING_BOX;
use crate::{
    text::Span,
    web::page::{
        browser::element,
        making::{Maker, RunKind},
    },
};

/// A longer selection is a passage, not an answer.
const MAX_ANSWER_BYTES: usize = 240;
/// So many pixels lie between the menu and its line, and between the menu and the edge of the pane.
const MARGIN_PX: f64 = 8.0;

/// `SelectionMenu` floats by the selection, whose end is found by laying out the text up to it.
#[component]
pub fn SelectionMenu(
    maker: Maker,
    span: Span,
    selection: RwSignal<Option<Span>>,
    scrolled: Trigger,
) -> impl IntoView {
    let workbench = maker.workbench;
    let caret = NodeRef::<html::Span>::new();
    let menu = NodeRef::<html::Div>::new();
    let (place, set_place) = signal(String::new());
    let listeners = ["resize", "scroll"]
        .map(|name| window_event_listener_untyped(name, move |_| scrolled.notify()));
    on_cleanup(|| listeners.into_iter().for_each(|listener| listener.remove()));
    Effect::new(move || {
        scrolled.track();
        if let (Some(caret), Some(menu)) = (caret.get(), menu.get()) {
            let top = menu_top(&caret, f64::from(menu.offset_height())).unwrap_or_default();
            set_place.set(format!("--x: {}px; --y: {top}px", caret.offset_left()));
        }
    });
    let close = move || {
        if let Some(text_box) = element(READING_BOX)
            .map(wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlTextAreaElement>)
        {
            text_box.set_selection_start(text_box.selection_end().unwrap_or_default()).ok();
            text_box.focus().ok();
        }
        selection.set(None);
    };
    let quiz = workbench.quiz.read_untracked();
    let is_skipped = quiz.skipped.iter().any(|passage| passage.contains(span));
    let ask = move |_| {
        close();
        maker.make(RunKind::About(span));
    };
    let skip = move |_| {
        close();
        workbench.change("skipping a passage", |quiz| quiz.set_skipped(span, !is_skipped));
        workbench.tell(if is_skipped {
            "This passage can be asked about again."
        } else {
            "No new question will come from this passage."
        });
    };
    view! {
        <div class="copy ruler" aria-hidden="true">{quiz.reading[..span.end].to_string()} <span node_ref=caret /></div>
        // A press would otherwise take the selection away before the click.
        <div class="selection-menu" node_ref=menu style=place on:mousedown=|event| event.prevent_default()>
            <button class="primary" hidden={move || span.len() > MAX_ANSWER_BYTES || workbench.is_busy()} on:click=ask>"Ask about this"</button>
            <button on:click=skip>{if is_skipped { "Don’t skip" } else { "Skip this" }}</button>
        </div>
    }
}

/// Returns how far down the sheet a menu of this `height` stands: under the caret's line, or above
/// it if it would be hidden there.
fn menu_top(caret: &web_sys::Element, height: f64) -> Option<f64> {
    let bounds = |selector| Some(caret.closest(selector).ok()??.get_bounding_client_rect());
    let pane = bounds(".scroller")?;
    let line = caret.get_bounding_client_rect();
    let lowest = pane.bottom().min(window().inner_height().ok()?.as_f64()?) - height - MARGIN_PX;
    let below = line.bottom() + MARGIN_PX;
    let top = if below <= lowest { below } else { lowest.min(line.top() - MARGIN_PX - height) };
    Some(top.max(pane.top()) - bounds(".sheet")?.top())
}
