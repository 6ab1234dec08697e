//! This module provides a dialog that keeps the focus until it is closed, by its own buttons, by
//! Esc or by a click outside.

use leptos::{ev, prelude::*};
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement};

use crate::web::page::browser::{element, has_focus};

const CONTROLS: &str = ":is(a[href], button, input, select, textarea):not([hidden], :disabled)";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = Element)]
    type Dialog;

    #[wasm_bindgen(method, js_name = showModal)]
    fn show_modal(this: &Dialog);

    #[wasm_bindgen(method)]
    fn close(this: &Dialog);

    #[wasm_bindgen(method, js_name = querySelectorAll)]
    fn select_all(this: &Dialog, selector: &str) -> JsValue;
}

fn dialog(id: &str) -> Option<Dialog> {
    element(id).map(JsCast::unchecked_into)
}

pub fn open(id: &str) {
    dialog(id).inspect(|dialog| dialog.show_modal());
}

/// Closes the dialog. The browser gives the focus back to where it was before.
pub fn close(id: &str) {
    dialog(id).inspect(|dialog| dialog.close());
}

#[component]
pub fn Modal(id: &'static str, title: &'static str, children: Children) -> impl IntoView {
    let heading = format!("{id}-heading");
    view! {
        <dialog id=id class="dialog" aria-labelledby=heading.clone() on:keydown=move |event| wrap_focus(id, &event) on:click=move |event| close_if_outside(id, &event)>
            <div class="toolbar">
                <h3 id=heading.clone()>{title}</h3>
                <button on:click=move |_| close(id)>"Close"</button>
            </div>
            {children()}
        </dialog>
    }
}

/// Keeps Tab inside the dialog. By itself, a browser lets Tab go from the last control to its own
/// toolbar, where Esc does not reach the dialog.
fn wrap_focus(id: &str, event: &ev::KeyboardEvent) {
    let Some(dialog) = dialog(id).filter(|_| event.key() == "Tab") else { return };
    let controls = js_sys::Array::from(&dialog.select_all(CONTROLS));
    let first: HtmlElement = controls.at(0).unchecked_into();
    let last: HtmlElement = controls.at(-1).unchecked_into();
    let (edge, other) = if event.shift_key() { (first, last) } else { (last, first) };
    if has_focus(&edge) || has_focus(&dialog) {
        event.prevent_default();
        other.focus().ok();
    }
}

/// Closes the dialog on a click outside its frame. A click on the backdrop has the dialog for its
/// target, as one on its scroll bar does.
fn close_if_outside(id: &str, event: &ev::MouseEvent) {
    let target = event_target::<Element>(event);
    let frame = target.get_bounding_client_rect();
    let is_inside = (frame.left()..frame.right()).contains(&event.client_x().into())
        && (frame.top()..frame.bottom()).contains(&event.client_y().into());
    if target.id() == id && !is_inside {
        close(id);
    }
}
