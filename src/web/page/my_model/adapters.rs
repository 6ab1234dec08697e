//! The list of adapters: choosing, naming, saving and deleting them.

use std::sync::Arc;

use leptos::prelude::*;

use super::{
    InUse, MyModel, Training,
    proof::ProofView,
    record::{Record, adapter_key},
};
use crate::{
    error::{Error, Result},
    teaching::{MAX_FILE_BYTES, adapter::Adapter},
    web::page::{
        browser::{download, focus_soon, read_text},
        controls::{Renaming, counted},
        route::VIEW_HEADING,
    },
};

const HEADING: &str = "adapters-heading";
const UNDO_BUTTON: &str = "undelete-adapter";

impl MyModel {
    /// By name.
    pub(super) fn adapters(self) -> Vec<Arc<Adapter>> {
        let mut all = self.records(|_, record| if let Record::Adapter(it) = record { Some(it.clone()) } else { None });
        all.sort_by_cached_key(|adapter| (adapter.name.to_lowercase(), adapter.id()));
        all
    }

    pub(super) async fn open_adapter(self, file: web_sys::File) -> Result<()> {
        let name = file.name();
        if file.size() > MAX_FILE_BYTES as f64 {
            return Err(Error::too_large(name, MAX_FILE_BYTES));
        }
        let text = read_text(&file).await.ok_or(Error::file(&name, "the file could not be read"))?;
        let adapter = Adapter::parse(&name, &text)?;
        if untrack(|| self.is_outdated(&adapter)) {
            self.bench
                .tell(format!("Added “{}”. It was made for another version, and must be trained again.", adapter.name));
        } else {
            self.choose(Some(&adapter));
            self.bench.tell(format!("New questions will be worded by “{}”.", adapter.name));
        }
        self.keep(adapter.into());
        Ok(())
    }
}

#[component]
pub fn Adapters(training: Training) -> impl IntoView {
    let mine = training.mine;
    let (adapters, bin) = (Memo::new(move |_| mine.adapters()), RwSignal::new(Vec::<Arc<Adapter>>::new()));
    let undelete = move |_| {
        let last = bin.write().pop();
        last.into_iter().for_each(|adapter| mine.keep(adapter));
        focus_soon(HEADING);
    };
    let deleted = move || {
        bin.read().last().map(|adapter| view! {
            <div class="notice"><p>{format!("“{}” is deleted.", adapter.name)}</p> <button id=UNDO_BUTTON on:click=undelete>"Undo"</button></div>
        })
    };
    let faults = Memo::new(move |_| {
        mine.records(|_, record| if let Record::Unreadable { fault, .. } = record { Some(fault.clone()) } else { None })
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
            <div role="status">{deleted}</div>
            {unreadable}
            <ul aria-label="Models">
                <li>
                    <label class="about">
                        <input type="radio" name="model" prop:checked=move || mine.in_use() == InUse::Standard on:change=move |_| mine.choose(None) />
                        "The standard model"
                    </label>
                </li>
                <For each=move || adapters.get() key=|adapter| (adapter.id(), adapter.name.clone()) let:adapter>
                    <AdapterRow training adapter bin />
                </For>
            </ul>
        </section>
    }
    .into_any()
}

#[component]
fn AdapterRow(training: Training, adapter: Arc<Adapter>, bin: RwSignal<Vec<Arc<Adapter>>>) -> impl IntoView {
    let (mine, name, count) = (training.mine, adapter.name.clone(), counted(adapter.examples.len(), "example"));
    let adapter = StoredValue::new(adapter);
    let is_outdated = move || mine.is_outdated(&adapter.read_value());
    let is_in_use = move || mine.in_use().adapter().is_some_and(|used| used.id() == adapter.read_value().id());
    let (is_renaming, is_proof_shown) = (RwSignal::new(false), RwSignal::new(false));
    let rename = Callback::new(move |name: Option<String>| {
        is_renaming.set(false);
        if let Some(name) = name.filter(|name| !name.is_empty()) {
            let mut renamed = Adapter::clone(&adapter.read_value());
            renamed.name = name;
            mine.keep(renamed.into());
        }
        focus_soon(HEADING);
    });
    let train_again = move |_| {
        let old = adapter.get_value();
        training.begin(old.name.clone(), old.examples.clone());
        focus_soon(VIEW_HEADING);
    };
    let save = move |_| {
        download(&adapter.read_value().name, "adapter", adapter.read_value().to_json());
        mine.bench.tell("It is in your downloads. The file holds its examples too.");
    };
    let delete = move |_| {
        mine.change([(adapter_key(&adapter.read_value().id()), None)]);
        bin.write().push(adapter.get_value());
        focus_soon(UNDO_BUTTON);
    };
    view! {
        <li>
            <label class="about" hidden=is_renaming>
                <input type="radio" name="model" disabled=is_outdated prop:checked=is_in_use on:change=move |_| mine.choose(Some(&adapter.read_value())) />
                <span>{name.clone()} " " <small class="quiet">{count}</small></span>
            </label>
            {move || is_renaming.get().then(|| view! { <div class="about"><Renaming name=adapter.read_value().name.clone() rename /></div> })}
            <div class="actions" role="group" aria-label=name>
                <button class="plain" aria-expanded=move || is_proof_shown.get().to_string() on:click=move |_| is_proof_shown.update(|is| *is = !*is)>"Compare"</button>
                <button class="plain" on:click=move |_| is_renaming.set(true)>"Rename"</button>
                <button class="plain" on:click=save>"Save to a file"</button>
                <button class="plain" on:click=delete>"Delete"</button>
            </div>
            <div class="notice warning" hidden=move || !is_outdated()>
                <p>"It was made for another version of the question writer, so it is not used."</p>
                <button disabled=move || training.unfinished().is_some() on:click=train_again>"Train it again"</button>
            </div>
            {move || is_proof_shown.get().then(|| view! { <ProofView proof=adapter.read_value().proof.clone() /> })}
        </li>
    }
    .into_any()
}
