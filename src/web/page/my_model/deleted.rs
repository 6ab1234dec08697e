//! This module shows the deleted models and examples, as the lists show them.

use leptos::prelude::*;

use super::MyModel;
use crate::{
    storage::models::{
        Event,
        record::{Deleted, DeletedKind},
    },
    web::page::{browser::focus_soon, controls::counted, library::DeletedItem},
};

/// Returns the id of the button that undoes the last deletion of a `kind`.
pub fn undo_button(kind: DeletedKind) -> &'static str {
    match kind {
        DeletedKind::Model => "undelete-adapter",
        DeletedKind::Examples => "unremove",
    }
}

/// `Deletions` are one kind's deletions, and what can be done with them.
#[derive(Clone, Copy)]
pub struct Deletions {
    pub items: Memo<Vec<DeletedItem>>,
    pub bring_back: Callback<String>,
    pub erase: Callback<String>,
}

impl Deletions {
    /// Lists one kind's deletions. The element whose id is `heading` takes the focus from a button
    /// that goes.
    pub fn of(my_model: MyModel, kind: DeletedKind, heading: &'static str) -> Self {
        let items = Memo::new(move |_| {
            let deletions = my_model.store.read().deletions();
            deletions
                .into_iter()
                .filter(|(_, it)| it.kind == kind)
                .map(|(key, it)| item(key, &it))
                .collect()
        });
        let action = move |event: fn(String) -> Event| {
            Callback::new(move |key| {
                my_model.step(event(key));
                focus_soon(heading);
            })
        };
        Self { items, bring_back: action(Event::BringBack), erase: action(Event::Erase) }
    }
}

fn item(key: String, deleted: &Deleted) -> DeletedItem {
    let name = format!("“{}”", deleted.name);
    let examples = counted(deleted.count, "example");
    let (name, details, notice) = match deleted.kind {
        DeletedKind::Model => (name.clone(), "A model".into(), format!("{name} is deleted.")),
        DeletedKind::Examples if deleted.count > 1 => (
            format!("{name} and {} more", deleted.count - 1),
            examples.clone(),
            format!("Removed {examples}."),
        ),
        DeletedKind::Examples => (name, examples.clone(), format!("Removed {examples}.")),
    };
    DeletedItem { key, name, details, notice, at: deleted.at }
}
