//! This module shows what was deleted and can be brought back: quizzes, models and examples alike.

use js_sys::Date;
use leptos::prelude::*;

use crate::{
    storage::{KEPT_DAYS, days_left},
    web::page::controls::counted,
};

#[derive(Clone, PartialEq)]
pub struct DeletedItem {
    pub key: String,
    pub name: String,
    pub details: String,
    /// `notice` says that the item is deleted.
    pub notice: String,
    /// `at` is in milliseconds since 1970.
    pub at: f64,
}

/// `UndoNotice` offers to undo the deletion whose key is `last`, while that is among the `items`.
/// `button` is the button's id.
#[component]
pub fn UndoNotice(
    items: Memo<Vec<DeletedItem>>,
    last: RwSignal<Option<String>>,
    button: &'static str,
    bring_back: Callback<String>,
) -> impl IntoView {
    let item = Memo::new(move |_| {
        last.get().and_then(|key| items.read().iter().find(|item| item.key == key).cloned())
    });
    let with_undo = move |DeletedItem { key, notice, .. }| {
        view! {
            <div class="notice">
                <p>{format!("{notice} You can undo this for {KEPT_DAYS} days.")}</p>
                <button id=button on:click=move |_| bring_back.run(key.clone())>"Undo"</button>
            </div>
        }
    };
    view! { <div role="status">{move || item.get().map(with_undo)}</div> }.into_any()
}

#[component]
pub fn RecentlyDeleted(
    items: Memo<Vec<DeletedItem>>,
    bring_back: Callback<String>,
    erase: Callback<String>,
) -> impl IntoView {
    view! {
        <Show when=move || !items.read().is_empty()>
            <details class="deleted">
                <summary>{move || format!("Recently deleted ({})", items.read().len())}</summary>
                <ul aria-label="Recently deleted">
                    <For each=move || items.get() key=|item| (item.key.clone(), item.at.to_bits()) let:item>
                        <DeletedRow item bring_back erase />
                    </For>
                </ul>
            </details>
        </Show>
    }
    .into_any()
}

#[component]
fn DeletedRow(
    item: DeletedItem,
    bring_back: Callback<String>,
    erase: Callback<String>,
) -> impl IntoView {
    let key = StoredValue::new(item.key);
    let days = counted(days_left(item.at, Date::now()).unwrap_or(0), "more day");
    let is_asking = RwSignal::new(false);
    let details = move || match is_asking.get() {
        true => "This cannot be undone.".into(),
        false => format!("{} · kept for {days}", item.details),
    };
    // The button that asks becomes the one that declines, so that pressing it twice erases nothing.
    view! {
        <li>
            <div class="about">
                <p>{item.name.clone()}</p>
                <p class="quiet" aria-live="polite">{details}</p>
            </div>
            <div class="actions" role="group" aria-label=item.name>
                <button class="plain" hidden=is_asking on:click=move |_| bring_back.run(key.get_value())>"Bring back"</button>
                <button class="plain final" hidden=move || !is_asking.get() on:click=move |_| erase.run(key.get_value())>"Yes, erase it"</button>
                <button class="plain" on:click=move |_| is_asking.update(|is| *is = !*is)>
                    {move || if is_asking.get() { "Keep it" } else { "Erase now" }}
                </button>
            </div>
        </li>
    }
    .into_any()
}
