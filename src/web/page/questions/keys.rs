//! This module lets the teacher review by keyboard.

use leptos::{ev, prelude::*};

use super::card::{Card, card_id, question_field};
use crate::web::page::browser::focus_soon;

const HELP: [(&str, &str); 8] = [
    ("Tab", "Go to the next field or button"),
    ("Esc", "Leave a field, and select its question"),
    ("↑ ↓", "Select the question above or below"),
    ("Enter", "Reword the selected question"),
    ("Delete", "Remove the selected question"),
    ("Alt + ↑ ↓", "Move the question up or down"),
    ("Ctrl + Z", "Undo (⌘ Z on a Mac)"),
    ("Ctrl + Shift + Z", "Redo"),
];

pub fn on_card(card: Card, event: &ev::KeyboardEvent) {
    let target = event_target::<web_sys::Element>(event);
    let is_selected = target.id() == card_id(card.id);
    let select =
        |steps| untrack(|| card.neighbour(steps)).map(card_id).into_iter().for_each(focus_soon);
    // In a drop-down list, Alt and an arrow open the list.
    let moves = event.alt_key() && target.tag_name() != "SELECT";
    match event.key().as_str() {
        _ if event.is_composing() || event.ctrl_key() || event.meta_key() => return,
        "ArrowUp" if moves => card.shift(-1),
        "ArrowDown" if moves => card.shift(1),
        "Escape" => select(0),
        _ if !is_selected => return,
        "ArrowUp" => select(-1),
        "ArrowDown" => select(1),
        "Enter" => focus_soon(question_field(card.id)),
        // The next card is selected at once, and a key that is held down would take that too.
        "Delete" | "Backspace" if event.repeat() => {}
        "Delete" | "Backspace" => card.remove(),
        _ => return,
    }
    event.prevent_default();
}

#[component]
pub fn KeysHelp() -> impl IntoView {
    view! {
        <button class="plain keys" popovertarget="keys">"Keys"</button>
        <div id="keys" class="dialog" popover="auto" role="dialog" aria-labelledby="keys-heading">
            <div class="toolbar">
                <h3 id="keys-heading">"Review by keyboard"</h3>
                <button popovertarget="keys" popovertargetaction="hide">"Close"</button>
            </div>
            <dl>{HELP.map(|(keys, effect)| view! { <dt><kbd>{keys}</kbd></dt> <dd>{effect}</dd> })}</dl>
        </div>
    }
}
