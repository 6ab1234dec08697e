//! "My model": the teacher's examples, and the adapters that are trained on them.

mod adapters;
mod curve;
mod deleted;
mod evaluation;
mod examples;
mod gathering;
mod saving;
mod training;
mod view;

use std::sync::Arc;

use leptos::prelude::*;
use web_sys::BroadcastChannel;

pub use self::{
    training::Training,
    view::{ModelNotice, MyModelView},
};
use super::state::Workbench;
use crate::{
    storage::models::{
        ModelStore,
        record::{Record, adapter_key},
    },
    teaching::adapter::Adapter,
};

/// For a file picker that must offer `.adapter` files. iOS greys out an extension that it does not
/// know.
const ANY_FILE: &str = "";

#[derive(Clone, Copy)]
pub struct MyModel {
    bench: Workbench,
    pub(super) store: RwSignal<ModelStore>,
    /// The key of the deletion that "Undo" takes back.
    last_deleted: RwSignal<Option<String>>,
    /// What the last file of examples added, once storage has it.
    last_import: RwSignal<Option<String>>,
    on_change: StoredValue<Option<Callback<()>>>,
    /// Hears whether storage has the run's result, or the teacher deleted that first.
    on_end_of_run: StoredValue<Option<Callback<bool>>>,
    tabs: StoredValue<Option<BroadcastChannel>, LocalStorage>,
}

/// What questions are to be written with.
#[derive(Clone, PartialEq)]
pub enum InUse {
    NotKnownYet,
    Standard,
    Adapter(Arc<Adapter>),
}

impl InUse {
    pub fn adapter(&self) -> Option<&Adapter> {
        if let Self::Adapter(adapter) = self { Some(adapter) } else { None }
    }
}

impl MyModel {
    pub fn open(bench: Workbench) -> Self {
        let mine = Self {
            bench,
            store: RwSignal::default(),
            last_deleted: RwSignal::default(),
            last_import: RwSignal::default(),
            on_change: StoredValue::default(),
            on_end_of_run: StoredValue::default(),
            tabs: StoredValue::new_local(BroadcastChannel::new(saving::RECORDS.name).ok()),
        };
        mine.follow_other_tabs();
        mine
    }

    /// The adapter that the teacher chose, even if it is for another base.
    fn chosen(self) -> Option<Arc<Adapter>> {
        match self
            .store
            .read()
            .record(&adapter_key(self.bench.preferences.read().adapter.as_ref()?))
        {
            Some(Record::Adapter(adapter)) => Some(adapter.clone()),
            _ => None,
        }
    }

    pub fn choose(self, adapter: Option<&Adapter>) {
        self.choose_id(adapter.map(Adapter::id));
    }

    fn choose_id(self, id: Option<String>) {
        self.bench.prefer(|preferences| preferences.adapter = id);
    }

    /// Whether `adapter` is known to be for another model than this page's.
    fn is_outdated(self, adapter: &Adapter) -> bool {
        self.bench.base.read().as_ref().is_some_and(|base| *base != adapter.base)
    }

    pub fn in_use(self) -> InUse {
        match self.chosen() {
            Some(adapter) if self.is_outdated(&adapter) => InUse::Standard,
            Some(adapter) => InUse::Adapter(adapter),
            None if !self.store.read().is_read()
                && self.bench.preferences.read().adapter.is_some() =>
            {
                InUse::NotKnownYet
            }
            None => InUse::Standard,
        }
    }
}
