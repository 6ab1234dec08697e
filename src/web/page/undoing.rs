//! This module handles Undo by keyboard, and where the focus goes when Undo moves or removes what
//! had it.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::{
    browser::{after_render, element},
    route::{QUESTIONS_HEADING, Route},
    state::Workbench,
};

/// This selects boxes whose text is no part of the quiz, such as a file's pages and its password.
const OWN_UNDO: &str = "input:is([type=text], [type=password], [type=search]):not(.questions *)";
const QUIZ_TEXT: &str = "#reading, .field, .questions :is(input, textarea)";
const CARD: &str = ".questions > li";

/// The page's Undo takes the place of each text box's own, which knows nothing of the others.
pub fn listen(workbench: Workbench) {
    window_event_listener(ev::keydown, move |event| {
        let is_shortcut = (event.ctrl_key() || event.meta_key()) && !event.alt_key();
        if !is_shortcut
            || workbench.route.get_untracked() != Route::Review
            || is_aimed_at(&event, OWN_UNDO)
        {
            return;
        }
        match (event.key().to_lowercase().as_str(), event.shift_key()) {
            ("z", false) => workbench.undo(),
            ("z", true) | ("y", false) => workbench.redo(),
            _ => return,
        }
        event.prevent_default();
    });
    // A browser has one list of steps for the whole page, so its own Undo goes on from one box into
    // the quiz's.
    window_event_listener(ev::beforeinput, move |event| {
        if event.input_type().starts_with("history") && is_aimed_at(&event, QUIZ_TEXT) {
            event.prevent_default();
            match event.input_type().as_str() {
                _ if !is_aimed_at(&event, ":focus") => {}
                "historyUndo" => workbench.undo(),
                _ => workbench.redo(),
            }
        }
    });
}

fn is_aimed_at(event: &ev::Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| target.matches(selector).unwrap_or_default())
}

/// If the change that has just been made costs an element the focus, gives it back, or to the
/// nearest that is left.
pub fn keep_focus() {
    let Some(focused) = focused() else { return };
    let card = focused.closest(CARD).ok().flatten();
    let neighbours =
        card.iter().flat_map(|card| [card.next_element_sibling(), card.previous_element_sibling()]);
    let cards = card.clone().into_iter().chain(neighbours.flatten());
    let ids = Vec::from_iter([focused.id()].into_iter().chain(cards.map(|card| card.id())));
    after_render(move || {
        let heirs = ids.iter().map(String::as_str).chain([QUESTIONS_HEADING]).filter_map(element);
        for heir in [focused].into_iter().chain(heirs) {
            if self::focused().is_some() {
                break;
            }
            heir.focus().ok();
        }
    });
}

fn focused() -> Option<HtmlElement> {
    document().active_element().filter(|element| element.tag_name() != "BODY")?.dyn_into().ok()
}
