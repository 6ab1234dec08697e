//! This module shows the reading: a text box, over copies of its text that carry the highlights.

mod highlights;
mod key_terms;
mod opening;
mod selection;

use leptos::{ev, html, prelude::*};

pub use self::highlights::mark_id;
use self::{
    highlights::Highlights,
    key_terms::KeyTerms,
    opening::{FileBar, Opener},
    selection::SelectionMenu,
};
use super::{
    browser::{focus_soon, has_focus, reveal_in_pane},
    controls::{FilePicker, counted},
    making::Maker,
    questions::card_id,
    route::QUESTIONS_HEADING,
    state::Workbench,
};
use crate::{
    error::Error,
    text::{
        MAX_READING_CHARS, Span,
        editing::{Edit, byte_offset},
    },
};

pub const READING_BOX: &str = "reading";
const SAMPLES: [(&str, &str); 3] = [
    ("Science", include_str!("../../../../www/samples/science.txt")),
    ("History", include_str!("../../../../www/samples/history.txt")),
    ("A story", include_str!("../../../../www/samples/story.txt")),
];

#[component]
pub fn ReadingPane(maker: Maker) -> impl IntoView {
    let workbench = maker.workbench;
    let opener = Opener::new(maker);
    let text_box = NodeRef::<html::Textarea>::new();
    let text = workbench.part(|quiz| quiz.reading.clone());
    let selection = RwSignal::new(None::<Span>);
    let scrolled = Trigger::new();
    let note_selection = move || {
        let Some(text_box) = text_box.get_untracked().filter(|text_box| has_focus(text_box)) else {
            return;
        };
        let Some(span) = selected(&text_box, &text.read_untracked()) else { return };
        let phrase = Some(span)
            .filter(|span| span.of(&text.read_untracked()).contains(char::is_alphanumeric));
        if phrase != selection.get_untracked() {
            selection.set(phrase);
        }
        point_at_caret(workbench, span);
    };
    // The pane lasts as long as the page, so the listener is never removed.
    window_event_listener(ev::selectionchange, move |_| note_selection());
    Effect::new(move || {
        selection.set(None);
        text_box.get().inspect(|text_box| show(text_box, &text.read()));
    });
    let on_input = move |event: ev::Event| {
        let typed = event_target_value(&event);
        if typed.chars().nth(MAX_READING_CHARS).is_some() {
            show(&event_target(&event), &text.read_untracked());
            workbench.error.set(Some(Error::TooLong { limit: MAX_READING_CHARS }.to_string()));
        } else {
            opener.close_for(&typed);
            workbench.set_reading(typed);
        }
    };
    let word_count = move || match text.read().split_whitespace().count() {
        0 => String::new(),
        words => counted(words, "word"),
    };

    view! {
        <section class="pane reading">
            <div class="toolbar">
                <h2><label for=READING_BOX>"Reading"</label></h2>
                <span class="quiet">{word_count}</span>
                // It takes any file, since iOS greys out extensions that it does not know, such as
                // `.srt`.
                <FilePicker label="Open file" accept="" take=Callback::new(move |file| opener.open(file)) />
            </div>
            <FileBar opener />
            <div class="scroller" on:scroll=move |_| scrolled.notify()>
                <div class="sheet">
                    <Highlights workbench text />
                    <textarea
                        id=READING_BOX
                        node_ref=text_box
                        placeholder="Paste a passage that your class has read, or drop a file here: PDF, Word, slides, an e-book, a web page or subtitles."
                        spellcheck="false"
                        on:input=on_input
                        on:select=move |_| note_selection()
                        on:blur=move |_| workbench.close_step()
                        on:pointermove=move |event| highlights::point_at_pointer(workbench, &event)
                    />
                    {move || selection.get().filter(|span| span.is_in(&text.read())).map(|span| view! { <SelectionMenu maker span selection scrolled /> })}
                </div>
            </div>
            <KeyTerms maker />
            <Footnote workbench opener />
        </section>
    }
}

#[component]
fn Footnote(workbench: Workbench, opener: Opener) -> impl IntoView {
    let state = workbench.part(|quiz| (quiz.reading.is_empty(), quiz.skipped.len()));
    let sample = move |(name, text): (&'static str, &'static str)| {
        let take = move |_| {
            opener.close_for(text);
            workbench.set_reading(text.trim_end().into());
            focus_soon(QUESTIONS_HEADING);
        };
        view! { <button on:click=take>{name}</button> }
    };
    let skip_nothing = move |_| {
        workbench.change("clearing the skipped passages", |quiz| quiz.skipped.clear());
        focus_soon(READING_BOX);
    };
    let content = move || match state.get() {
        (true, _) => view! { <span>"Or try a sample:"</span> {SAMPLES.map(sample)} }.into_any(),
        (_, 0) => "Select a phrase to ask about it, or a passage to skip it.".into_any(),
        (_, skipped) => view! {
            <span>{format!("{} skipped.", counted(skipped, "passage"))}</span>
            <button class="plain" on:click=skip_nothing>"Skip nothing"</button>
        }
        .into_any(),
    };
    view! { <div class="footnote">{content}</div> }
}

/// Puts `text` in the box, with the caret where it differs from the old one.
fn show(text_box: &web_sys::HtmlTextAreaElement, text: &str) {
    let old = text_box.value();
    if old != text {
        let caret = text[..Edit::between(&old, text).inserted().end].encode_utf16().count() as u32;
        text_box.set_value(text);
        text_box.set_selection_range(0, 0).ok();
        if has_focus(text_box) {
            text_box.set_selection_range(caret, caret).ok();
        }
    }
}

fn selected(text_box: &web_sys::HtmlTextAreaElement, text: &str) -> Option<Span> {
    let [start, end] = [text_box.selection_start(), text_box.selection_end()]
        .map(|offset| Some(byte_offset(text, offset.ok()?? as usize)));
    Some(Span::new(start?, end?))
}

/// Brings forward the question whose answer, or else whose sentence, has the caret.
fn point_at_caret(workbench: Workbench, caret: Span) {
    let quiz = workbench.quiz.read_untracked();
    let sources =
        quiz.questions.iter().filter_map(|question| Some((question.id, question.source?)));
    let around = sources.filter(|(_, source)| source.sentence.contains(caret));
    let id = around.min_by_key(|(_, source)| !source.answer.contains(caret)).map(|(id, _)| id);
    if id != workbench.pointed_at.get_untracked() {
        workbench.pointed_at.set(id);
    }
    id.inspect(|&id| reveal_in_pane(&card_id(id)));
}
