//! This module holds small controls that several views share.

use std::cell::Cell;

use leptos::{ev, html, prelude::*};
use wasm_bindgen::{JsCast, closure::Closure};

use super::{browser::has_focus, state::Workbench};
use crate::quiz::{Quiz, review::history::Step, versions::hash};

pub fn counted(count: impl ToString, noun: &str) -> String {
    match count.to_string() {
        count if count == "1" => format!("1 {noun}"),
        count => format!("{count} {noun}{}", if noun.ends_with('z') { "zes" } else { "s" }),
    }
}

/// Makes the rest of a double click do nothing, wherever it lands. It is for a click after which
/// something else lies under the pointer, such as the next question's Remove.
pub fn ignore_double_click() {
    /// A touch screen may count every tap as a first one, so there the time between two taps
    /// decides.
    const DOUBLE_TAP_MS: f64 = 400.0;
    thread_local! {
        static FIRST_CLICK: Cell<Option<f64>> = const { Cell::new(None) };
        static IS_LISTENING: Cell<bool> = const { Cell::new(false) };
    }
    FIRST_CLICK.set(Some(js_sys::Date::now()));
    if IS_LISTENING.replace(true) {
        return;
    }
    let listener = Closure::<dyn Fn(ev::MouseEvent)>::new(|event: ev::MouseEvent| {
        let Some(first) = FIRST_CLICK.get() else { return };
        let is_quick_tap = window().navigator().max_touch_points() > 0
            && js_sys::Date::now() - first < DOUBLE_TAP_MS;
        // A click that a key has made counts as none.
        if event.detail() > 1 || (event.detail() == 1 && is_quick_tap) {
            event.prevent_default();
            event.stop_propagation();
        } else {
            FIRST_CLICK.set(None);
        }
    });
    for name in ["mousedown", "click"] {
        window()
            .add_event_listener_with_callback_and_bool(
                name,
                listener.as_ref().unchecked_ref(),
                true,
            )
            .ok();
    }
    listener.forget();
}

/// A `Field` is text of the quiz that is edited where it stands. `id` tells one field's typing from
/// another's in the history.
#[component]
pub fn Field(
    workbench: Workbench,
    #[prop(into)] id: String,
    label: &'static str,
    class: &'static str,
    #[prop(optional)] hint: &'static str,
    #[prop(optional)] multiline: bool,
    value: Memo<String>,
    #[prop(into)] write: FieldSetter,
) -> impl IntoView {
    let node = NodeRef::<html::Div>::new();
    // Writing to the element would lose the caret, so what the teacher has just typed is not
    // written back.
    let shown = StoredValue::new(String::new());
    Effect::new(move || {
        let (Some(node), value) = (node.get(), value.get()) else { return };
        if *shown.read_value() != value {
            node.set_text_content(Some(&value));
            shown.set_value(value);
            if let Some(selection) =
                has_focus(&node).then(|| window().get_selection().ok()?).flatten()
            {
                selection
                    .select_all_children(&node)
                    .and_then(|()| selection.collapse_to_end())
                    .ok();
            }
        }
    });
    let step = Step { name: "the typing", subject: Some(hash(id.bytes()).into()) };
    let on_input = move |event: ev::Event| {
        // A last line break is the browser's own, which keeps an empty line open.
        let typed = event_target::<web_sys::HtmlElement>(&event).inner_text();
        let typed = typed
            .strip_suffix('\n')
            .unwrap_or(&typed)
            .replace('\n', if multiline { "\n" } else { " " });
        shown.set_value(typed.clone());
        workbench.take_step(step, |quiz| write.0(quiz, typed));
    };
    // A shortcut may move the field's card. The field then gets the focus back, but with the caret
    // at its start.
    let caret = StoredValue::new_local(None::<(web_sys::Node, u32)>);
    let on_keydown = move |event: ev::KeyboardEvent| {
        let is_shortcut = event.alt_key() || event.ctrl_key() || event.meta_key();
        let selection = window().get_selection().ok().flatten().filter(|_| is_shortcut);
        caret.set_value(
            selection
                .and_then(|selection| Some((selection.focus_node()?, selection.focus_offset()))),
        );
        if event.key() == "Enter" && !multiline && !event.is_composing() {
            event.prevent_default();
        }
    };
    let on_focus = move |_| {
        let place = caret.write_value().take().filter(|(text, _)| text.is_connected());
        if let (Some((text, offset)), Ok(Some(selection))) = (place, window().get_selection()) {
            selection.collapse_with_offset(Some(&text), offset).ok();
        }
    };
    view! {
        <div
            id=id
            node_ref=node
            class=format!("field {class}")
            class:blank=move || value.read().is_empty()
            role="textbox"
            tabindex="0"
            contenteditable="plaintext-only"
            aria-label=label
            aria-multiline=multiline.then_some("true")
            data-hint=hint
            on:input=on_input
            on:keydown=on_keydown
            on:focus=on_focus
            on:blur=move |_| workbench.close_step()
        />
    }
    .into_any()
}

/// A `FieldSetter` puts a field's text into the quiz. It is boxed, so that all fields share their
/// code.
pub struct FieldSetter(Box<SetText>);
type SetText = dyn Fn(&mut Quiz, String) + Send;

impl<F: Fn(&mut Quiz, String) + Send + 'static> From<F> for FieldSetter {
    fn from(write: F) -> Self {
        Self(Box::new(write))
    }
}

#[derive(Clone, Copy)]
pub enum Icon {
    Up,
    Down,
    Copy,
    Cross,
    Swap,
    Undo,
    Redo,
}

impl Icon {
    /// Returns strokes on a grid of 20 by 20.
    fn path(self) -> &'static str {
        match self {
            Self::Up => "M10 16V4M5 9l5-5 5 5",
            Self::Down => "M10 4v12M5 11l5 5 5-5",
            Self::Copy => "M7 7h9v9H7zM4 13V4h9",
            Self::Cross => "M5 5l10 10M15 5L5 15",
            Self::Swap => "M4 7h12l-3-3M16 13H4l3 3",
            Self::Undo => "M7 4L3 8l4 4M3 8h10a4 4 0 0 1 0 8h-3",
            Self::Redo => "M13 4l4 4-4 4M17 8H7a4 4 0 0 0 0 8h3",
        }
    }
}

/// An `IconButton` that is `off` keeps the focus, as a disabled button would not.
#[component]
pub fn IconButton(
    icon: Icon,
    label: &'static str,
    #[prop(optional, into)] off: Signal<bool>,
    #[prop(into)] press: Callback<()>,
) -> impl IntoView {
    view! {
        <button
            class="plain icon"
            aria-label=label
            title=label
            aria-disabled=move || off.get().then_some("true")
            on:click=move |_| {
                if !off.get_untracked() {
                    press.run(());
                }
            }
        >
            <svg viewBox="0 0 20 20" aria-hidden="true"><path d=icon.path() /></svg>
        </button>
    }
    .into_any()
}

/// A `Select` is a drop-down list of `options`, which shows the one at `chosen`.
#[component]
pub fn Select(
    label: &'static str,
    options: Vec<String>,
    #[prop(into)] chosen: Signal<usize>,
    #[prop(into)] choose: Callback<(usize,)>,
) -> impl IntoView {
    let options = options.into_iter().enumerate();
    view! {
        <select
            aria-label=label
            title=label
            on:change=move |event| choose.run((event_target::<web_sys::HtmlSelectElement>(&event).selected_index() as usize,))
        >
            {options.map(|(at, name)| view! { <option prop:selected=move || chosen.get() == at>{name}</option> }).collect_view()}
        </select>
    }
    .into_any()
}

/// `Renaming` is a form for a new title. `rename` gets the new title, or nothing if the teacher
/// thinks better of it.
#[component]
pub fn Renaming(name: String, rename: Callback<Option<String>>) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    input.on_load(|input| {
        input.focus().ok();
        input.select();
    });
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        rename.run(input.get_untracked().map(|input| input.value().trim().into()));
    };
    let give_up = move |event: ev::KeyboardEvent| {
        if event.key() == "Escape" {
            rename.run(None);
        }
    };
    view! {
        <form on:submit=submit on:keydown=give_up>
            <input type="text" aria-label="New title" node_ref=input value=name />
            <button class="primary">"Save"</button>
        </form>
    }
}

/// A `FilePicker` is a button that asks for a file.
#[component]
pub fn FilePicker(
    label: &'static str,
    accept: &'static str,
    take: Callback<web_sys::File>,
) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let on_change = move |_| {
        let Some(input) = input.get_untracked() else { return };
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        // Or the same file, once mended, could not be chosen again.
        input.set_value("");
        take.run(file);
    };
    view! {
        <button on:click=move |_| input.get_untracked().iter().for_each(|input| input.click())>{label}</button>
        <input type="file" accept=accept hidden node_ref=input on:change=on_change />
    }
    .into_any()
}

/// `Unfinished` names the questions that are not fit to hand out.
#[component]
pub fn Unfinished(workbench: Workbench) -> impl IntoView {
    const MOST: usize = 3;
    let warning = workbench.part(|quiz| {
        let flaws = (1..)
            .zip(&quiz.questions)
            .filter_map(|(number, it)| Some(format!("Question {number}: {}.", it.flaw()?)));
        let flaws: Vec<String> = flaws.collect();
        let more = flaws
            .len()
            .checked_sub(MOST)
            .filter(|&more| more > 0)
            .map(|more| format!(" And {more} more."));
        (!flaws.is_empty())
            .then(|| flaws[..flaws.len().min(MOST)].join(" ") + &more.unwrap_or_default())
    });
    move || {
        warning.get().map(
            |warning| view! { <p class="notice warning"><b>"Not finished. "</b> {warning}</p> },
        )
    }
}

/// `NoQuestions` stands in for a view that needs questions.
#[component]
pub fn NoQuestions() -> impl IntoView {
    view! {
        <div class="empty">
            <p class="lead">"This quiz has no questions yet."</p>
            <p>"Go back, paste a reading and make some."</p>
        </div>
    }
}
