//! This module is "My model": the teacher's examples, and the adapters that are trained on them.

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

/// A file picker that must offer `.adapter` files accepts any, since iOS greys out an extension
/// that it does not know.
const ANY_FILE: &str = "";

#[derive(Clone, Copy)]
pub struct MyModel {
    workbench: Workbench,
    pub(super) store: RwSignal<ModelStore>,
    /// `last_deleted` is the key of the deletion that "Undo" takes back.
    last_deleted: RwSignal<Option<String>>,
    /// `last_import` is what the last file of examples added, once storage has it.
    last_import: RwSignal<Option<String>>,
    on_change: StoredValue<Option<Callback<()>>>,
    /// `on_end_of_run` hears whether storage has the run's result, or the teacher deleted that
    /// first.
    on_end_of_run: StoredValue<Option<Callback<bool>>>,
    tabs: StoredValue<Option<BroadcastChannel>, LocalStorage>,
}

/// An `InUse` is what questions are to be written with.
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
    pub fn open(workbench: Workbench) -> Self {
        let my_model = Self {
            workbench,
            store: RwSignal::default(),
            last_deleted: RwSignal::default(),
            last_import: RwSignal::default(),
            on_change: StoredValue::default(),
            on_end_of_run: StoredValue::default(),
            tabs: StoredValue::new_local(BroadcastChannel::new(saving::RECORDS.name).ok()),
        };
        my_model.follow_other_tabs();
        my_model
    }

    /// Returns the adapter that the teacher chose, even if it is for another base.
    fn chosen(self) -> Option<Arc<Adapter>> {
        match self
            .store
            .read()
            .record(&adapter_key(self.workbench.preferences.read().adapter.as_ref()?))
        {
            Some(Record::Adapter(adapter)) => Some(adapter.clone()),
            _ => None,
        }
    }

    pub fn choose(self, adapter: Option<&Adapter>) {
        self.choose_id(adapter.map(Adapter::id));
    }

    fn choose_id(self, id: Option<String>) {
        self.workbench.prefer(|preferences| preferences.adapter = id);
    }

    /// Returns whether `adapter` is known to be for another model than this page's.
    fn is_outdated(self, adapter: &Adapter) -> bool {
        self.workbench.base.read().as_ref().is_some_and(|base| *base != adapter.base)
    }

    pub fn in_use(self) -> InUse {
        match self.chosen() {
            Some(adapter) if self.is_outdated(&adapter) => InUse::Standard,
            Some(adapter) => InUse::Adapter(adapter),
            None if !self.store.read().is_read()
                && self.workbench.preferences.read().adapter.is_some() =>
            {
                InUse::NotKnownYet
            }
            None => InUse::Standard,
        }
    }
}
