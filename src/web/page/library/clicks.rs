//! This module makes one press of a double click, a double tap or a held key.

use leptos::{ev, html::ElementType, prelude::*};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event};

use crate::web::page::controls::ignore_double_click;

/// Returns a reference for a view whose buttons move when one is pressed, so that a second press
/// would meet another.
pub fn one_press<E: ElementType>() -> NodeRef<E>
where
    E::Output: JsCast + Clone + 'static,
{
    let view = NodeRef::<E>::new();
    view.on_load(|view| {
        on_button(view.unchecked_ref(), "click", |_| ignore_double_click());
        on_button(view.unchecked_ref(), "keydown", |event| {
            let key: &ev::KeyboardEvent = event.unchecked_ref();
            if key.repeat() && key.key() == "Enter" {
                event.prevent_default();
            }
        });
    });
    view
}

/// Listens before the button does, which may remove itself.
fn on_button(view: &Element, kind: &str, listener: fn(&Event)) {
    let listener = Closure::<dyn Fn(Event)>::new(move |event: Event| {
        if let Ok(Some(_)) = event_target::<Element>(&event).closest("button") {
            listener(&event);
        }
    });
    view.add_event_listener_with_callback_and_bool(
        kind,
        listener.into_js_value().unchecked_ref(),
        true,
    )
    .ok();
}
