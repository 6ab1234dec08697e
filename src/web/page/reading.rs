//! The reading: a text box, over a copy of its text that carries the highlights.

use leptos::{ev, html, prelude::*};

use super::{connection::Connection, state::Workbench};
use crate::{
    job::{Answer, Order},
    text::{Span, editing::byte_offset},
};

const SAMPLES: [(&str, &str); 3] = [
    ("Science", include_str!("../../../www/samples/science.txt")),
    ("History", include_str!("../../../www/samples/history.txt")),
    ("A story", include_str!("../../../www/samples/story.txt")),
];
/// A longer selection is for copying or deleting, not an answer.
const MAX_ANSWER_BYTES: usize = 240;

#[component]
pub fn ReadingPane(bench: Workbench, connection: Connection) -> impl IntoView {
    let text_box = NodeRef::<html::Textarea>::new();
    let selection = RwSignal::new(None::<Span>);
    let note_selection = move || {
        let selected =
            text_box.get_untracked().and_then(|text_box| selected_phrase(&text_box, &bench.text.read_untracked()));
        if selected != selection.get_untracked() {
            selection.set(selected);
        }
    };
    // The pane lasts as long as the page, so the listener is never removed.
    window_event_listener(ev::selectionchange, move |_| note_selection());
    let set_text = move |text: String| {
        selection.set(None);
        bench.set_text(text);
    };
    let ask = move |span| {
        selection.set(None);
        connection.submit(Order { answers: vec![Answer::Selected(span)], count: 0 });
    };
    let is_empty = Memo::new(move |_| bench.text.read().is_empty());
    let sample = move |(name, text): (&'static str, &'static str)| view! { <button on:click=move |_| set_text(text.trim_end().into())>{name}</button> };
    let word_count = move || match bench.text.read().split_whitespace().count() {
        0 => String::new(),
        1 => "1 word".into(),
        words => format!("{words} words"),
    };

    view! {
        <section class="pane reading">
            <div class="toolbar">
                <h2><label for="reading">"Reading"</label></h2>
                <span class="quiet">{word_count}</span>
            </div>
            <div class="scroller">
                <div class="sheet">
                    <Highlights bench />
                    <textarea
                        id="reading"
                        node_ref=text_box
                        placeholder="Paste a passage that your class has read."
                        spellcheck="false"
                        readonly=move || bench.is_busy()
                        prop:value=move || bench.text.get()
                        on:input=move |event| set_text(event_target_value(&event))
                        on:select=move |_| note_selection()
                    />
                    {move || selection.get().filter(|_| !bench.is_busy()).map(|span| view! { <AskButton bench span ask /> })}
                </div>
            </div>
            <div class="footnote">
                <Show when=move || is_empty.get() fallback=|| "Select any phrase to get a question with that answer.">
                    <span>"Or try a sample:"</span>
                    {SAMPLES.map(sample)}
                </Show>
            </div>
        </section>
    }
}

fn selected_phrase(text_box: &web_sys::HtmlTextAreaElement, text: &str) -> Option<Span> {
    let [start, end] = [text_box.selection_start(), text_box.selection_end()]
        .map(|offset| Some(byte_offset(text, offset.ok()?? as usize)));
    let span = Span::new(start?, end?);
    (span.end - span.start <= MAX_ANSWER_BYTES && span.of(text).contains(char::is_alphanumeric)).then_some(span)
}

/// The text again, unseen but for the marks behind the answers. It also gives the text box its height.
#[component]
fn Highlights(bench: Workbench) -> impl IntoView {
    let pieces = move || {
        let (text, mut end) = (bench.text.read(), 0);
        let mut pieces = Vec::new();
        for (id, answer) in bench.cards.read().iter().filter_map(|card| Some((card.id, card.answer?))) {
            // Answers are in order, but one may overlap the last.
            if answer.end > end {
                let marked = Span::new(answer.start.max(end), answer.end);
                let is_pointed_at = move || bench.pointed_at.get() == Some(id);
                pieces.push(text[end..marked.start].to_string().into_any());
                pieces.push(
                    view! { <mark id=mark_id(id) class:pointed=is_pointed_at>{marked.of(&text).to_string()}</mark> }
                        .into_any(),
                );
                end = marked.end;
            }
        }
        // A last line break takes up a line only if something follows it.
        pieces.push(format!("{}\n", &text[end..]).into_any());
        pieces
    };
    view! { <div class="copy" aria-hidden="true">{pieces}</div> }
}

pub fn mark_id(card: usize) -> String {
    format!("answer-{card}")
}

/// Floats under the selection, whose end is found by laying out the text up to it.
#[component]
fn AskButton(bench: Workbench, span: Span, ask: impl Fn(Span) + Send + 'static) -> impl IntoView {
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
    let text = bench.text.read_untracked();
    view! {
        <div class="copy ruler" aria-hidden="true">{text[..span.end].to_string()} <span node_ref=caret /></div>
        // A press would otherwise take the selection away before the click.
        <button class="primary ask" style=place on:mousedown=|event| event.prevent_default() on:click=move |_| ask(span)>
            "Ask about this"
        </button>
    }
}
