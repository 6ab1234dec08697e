//! This module lists the adapters, to be chosen, named, saved and deleted.

use std::sync::Arc;

use js_sys::Date;
use leptos::prelude::*;

use super::{
    InUse, MyModel, Training,
    deleted::{Deletions, undo_button},
    evaluation::EvaluationView,
};
use crate::{
    error::{Error, Result},
    storage::models::{
        Event, Receipt,
        record::{DeletedKind, Record},
    },
    teaching::{MAX_FILE_BYTES, adapter::Adapter},
    web::page::{
        browser::{download, focus_soon, read_text},
        controls::{Renaming, counted},
        library::{RecentlyDeleted, UndoNotice},
        route::VIEW_HEADING,
        state::Workbench,
    },
};

const HEADING: &str = "adapters-heading";

impl MyModel {
    /// Returns what `pick` makes of each record.
    fn records<T>(self, pick: impl Fn(&Record) -> Option<T>) -> Vec<T> {
        self.store.read().records().filter_map(|(_, record)| pick(record)).collect()
    }

    /// Returns the adapters, sorted by name.
    pub(super) fn adapters(self) -> Vec<Arc<Adapter>> {
        let mut all =
            self.records(
                |record| if let Record::Adapter(it) = record { Some(it.clone()) } else { None },
            );
        all.sort_by_cached_key(|adapter| (adapter.name.to_lowercase(), adapter.id()));
        all
    }

    pub(super) async fn open_adapter(self, file: web_sys::File) -> Result<()> {
        let name = file.name();
        if file.size() > MAX_FILE_BYTES as f64 {
            return Err(Error::too_large(name, MAX_FILE_BYTES));
        }
        let text =
            read_text(&file).await.ok_or(Error::file(&name, "the file could not be read"))?;
        let adapter = Adapter::parse(&name, &text)?;
        let receipt = if untrack(|| self.is_outdated(&adapter)) {
            Receipt::Notice(format!(
                "Added “{}”. It was made for another version, and must be trained again.",
                adapter.name
            ))
        } else {
            Receipt::Chosen {
                id: adapter.id(),
                notice: format!("New questions will be worded by “{}”.", adapter.name),
            }
        };
        self.step(Event::Keep { adapter: adapter.into(), receipt: Some(receipt) });
        Ok(())
    }
}

pub fn save_to_file(workbench: Workbench, adapter: &Adapter) {
    download(&adapter.name, "adapter", adapter.to_json());
    workbench.tell("It is in your downloads. The file holds its examples too.");
}

#[component]
pub fn Adapters(training: Training) -> impl IntoView {
    let my_model = training.my_model;
    let adapters = Memo::new(move |_| my_model.adapters());
    let Deletions { items, bring_back, erase } =
        Deletions::of(my_model, DeletedKind::Model, HEADING);
    let faults = Memo::new(move |_| {
        my_model.records(|record| {
            if let Record::Unreadable { fault, .. } = record { Some(fault.clone()) } else { None }
        })
    });
    let unreadable = move || {
        faults.read().first().map(|fault| {
            let what = counted(faults.read().len(), "saved item");
            view! { <p class="notice warning">{format!("{what} cannot be read, but will stay, and go into your backups. The cause: {fault}.")}</p> }
        })
    };
    view! {
        <section class="adapters" aria-labelledby=HEADING>
            <h3 id=HEADING tabindex="-1">"Write new questions with"</h3>
            <UndoNotice items last=my_model.last_deleted button=undo_button(DeletedKind::Model) bring_back />
            {unreadable}
            <ul aria-label="Models">
                <li>
                    <label class="about">
                        <input type="radio" name="model" prop:checked=move || my_model.in_use() == InUse::Standard on:change=move |_| my_model.choose(None) />
                        "The standard model"
                    </label>
                </li>
                <For each=move || adapters.get() key=|adapter| (adapter.id(), adapter.name.clone()) let:adapter>
                    <AdapterRow training adapter />
                </For>
            </ul>
            <RecentlyDeleted items bring_back erase />
        </section>
    }
    .into_any()
}

#[component]
fn AdapterRow(training: Training, adapter: Arc<Adapter>) -> impl IntoView {
    let my_model = training.my_model;
    let name = adapter.name.clone();
    let count = counted(adapter.examples.len(), "example");
    let adapter = StoredValue::new(adapter);
    let is_outdated = move || my_model.is_outdated(&adapter.read_value());
    let is_in_use = move || {
        my_model.in_use().adapter().is_some_and(|used| used.id() == adapter.read_value().id())
    };
    let is_renaming = RwSignal::new(false);
    let is_evaluation_shown = RwSignal::new(false);
    let rename = Callback::new(move |name: Option<String>| {
        is_renaming.set(false);
        if let Some(name) = name.filter(|name| !name.is_empty()) {
            let mut renamed = Adapter::clone(&adapter.read_value());
            renamed.name = name;
            my_model.step(Event::Keep { adapter: renamed.into(), receipt: None });
        }
        focus_soon(HEADING);
    });
    let train_again = move |_| {
        let old = adapter.get_value();
        training.begin(old.name.clone(), old.examples.clone());
        focus_soon(VIEW_HEADING);
    };
    let save = move |_| save_to_file(my_model.workbench, &adapter.read_value());
    let delete = move |_| {
        my_model.step(Event::DeleteModel { adapter: adapter.get_value(), now: Date::now() });
        focus_soon(HEADING);
    };
    view! {
        <li>
            <label class="about" hidden=is_renaming>
                <input type="radio" name="model" disabled=is_outdated prop:checked=is_in_use on:change=move |_| my_model.choose(Some(&adapter.read_value())) />
                <span>{name.clone()} " " <small class="quiet">{count}</small></span>
            </label>
            {move || is_renaming.get().then(|| view! { <div class="about"><Renaming name=adapter.read_value().name.clone() rename /></div> })}
            <div class="actions" role="group" aria-label=name>
                <button class="plain" aria-expanded=move || is_evaluation_shown.get().to_string() on:click=move |_| is_evaluation_shown.update(|is| *is = !*is)>"Compare"</button>
                <button class="plain" on:click=move |_| is_renaming.set(true)>"Rename"</button>
                <button class="plain" on:click=save>"Save to a file"</button>
                <button class="plain" on:click=delete>"Delete"</button>
            </div>
            <div class="notice warning" hidden=move || !is_outdated()>
                <p>"It was made for another version of the question writer, so it is not used."</p>
                <button disabled=move || training.is_unfinished() on:click=train_again>"Train it again"</button>
            </div>
            {move || is_evaluation_shown.get().then(|| view! { <EvaluationView evaluation=adapter.read_value().evaluation.clone() /> })}
        </li>
    }
    .into_any()
}
