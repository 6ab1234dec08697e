//! "My model": the teacher's examples, and the adapters that are trained on them.

mod adapters;
mod curve;
mod examples;
mod gathering;
mod proof;
mod record;
mod training;
mod view;

use std::{collections::BTreeMap, sync::Arc};

use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use web_sys::BroadcastChannel;

use self::record::{RUN, Record, adapter_key};
pub use self::{
    training::Training,
    view::{ModelNotice, MyModelView},
};
use super::{
    database::{Database, Fault},
    state::Workbench,
};
use crate::teaching::adapter::Adapter;

const RECORDS: Database = Database { name: "askwright-model", store: "records" };

/// A key, and its record unless that is to be deleted.
type Change = (String, Option<Record>);

#[derive(Clone, Copy)]
pub struct MyModel {
    bench: Workbench,
    /// Nothing until storage has answered.
    stored: RwSignal<Option<BTreeMap<String, Record>>>,
    /// Changes that storage has not taken. They count all the same, for as long as the tab lives.
    waiting: RwSignal<BTreeMap<String, Option<Record>>>,
    fault: RwSignal<Option<Fault>>,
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
        let tabs = BroadcastChannel::new(RECORDS.name).ok();
        let (stored, waiting, fault) = Default::default();
        let mine = Self { bench, stored, waiting, fault, tabs: StoredValue::new_local(tabs.clone()) };
        let reload = move || spawn_local(async move { _ = mine.reload().await });
        if let Some(tabs) = tabs {
            tabs.set_onmessage(Some(Closure::<dyn Fn()>::new(reload).into_js_value().unchecked_ref()));
        }
        reload();
        mine
    }

    /// Whether storage could be read.
    async fn reload(self) -> bool {
        let Ok(texts) = RECORDS.read_all().await else {
            self.stored.write().get_or_insert_default();
            return false;
        };
        let parse = |(key, text): (String, String)| (key.clone(), Record::parse(&key, text));
        self.stored.set(Some(texts.into_iter().map(parse).collect()));
        true
    }

    fn record(self, key: &str) -> Option<Record> {
        self.waiting.read().get(key).cloned().unwrap_or_else(|| self.stored.read().as_ref()?.get(key).cloned())
    }

    /// What `pick` makes of each record, by key.
    fn records<T>(self, pick: impl Fn(&str, &Record) -> Option<T>) -> Vec<T> {
        let (stored, waiting) = (self.stored.read(), self.waiting.read());
        let settled = stored.iter().flatten().filter(|(key, _)| !waiting.contains_key(*key));
        let changed = waiting.iter().filter_map(|(key, record)| Some((key, record.as_ref()?)));
        settled.chain(changed).filter_map(|(key, record)| pick(key, record)).collect()
    }

    fn change(self, changes: impl IntoIterator<Item = Change>) {
        let changes: Vec<Change> = changes.into_iter().collect();
        self.waiting.write().extend(changes.clone());
        spawn_local(self.write(changes));
    }

    async fn write(self, changes: Vec<Change>) {
        let texts: Vec<_> = changes.iter().map(|(_, record)| record.as_ref().map(Record::to_json)).collect();
        let pairs: Vec<_> = changes.iter().zip(&texts).map(|((key, _), text)| (&**key, text.as_deref())).collect();
        if let Err(fault) = RECORDS.write(&pairs).await {
            return self.fault.set(Some(fault));
        }
        let (mut stored, mut waiting) = (self.stored.write(), self.waiting.write());
        for (key, record) in changes {
            if waiting.get(&key) == Some(&record) {
                waiting.remove(&key);
            }
            match record {
                Some(record) => stored.get_or_insert_default().insert(key, record),
                None => stored.get_or_insert_default().remove(&key),
            };
        }
        if waiting.is_empty() {
            self.fault.set(None);
        }
        self.tabs.read_value().as_ref().map(|tabs| tabs.post_message(&JsValue::NULL));
    }

    /// The adapter that the teacher chose, even if it is for another base.
    fn chosen(self) -> Option<Arc<Adapter>> {
        match self.record(&adapter_key(self.bench.preferences.read().adapter.as_ref()?)) {
            Some(Record::Adapter(adapter)) => Some(adapter),
            _ => None,
        }
    }

    pub fn choose(self, adapter: Option<&Adapter>) {
        let id = adapter.map(Adapter::id);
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
            None if self.stored.read().is_none() && self.bench.preferences.read().adapter.is_some() => {
                InUse::NotKnownYet
            }
            None => InUse::Standard,
        }
    }

    fn keep(self, adapter: Arc<Adapter>) {
        self.change([(adapter_key(&adapter.id()), Some(Record::Adapter(adapter)))]);
    }

    /// The records' texts for a backup, and whether those are all.
    pub async fn for_backup(self) -> (BTreeMap<String, String>, bool) {
        let is_whole = self.reload().await;
        let text = |key: &str, record: &Record| (key != RUN).then(|| (key.to_string(), record.to_json()));
        (untrack(|| self.records(text)).into_iter().collect(), is_whole)
    }

    /// Adds the records that are not here, and counts the adapters and the examples among them.
    pub async fn restore(self, texts: BTreeMap<String, String>) -> [usize; 2] {
        self.reload().await;
        let missing = texts.into_iter().filter(|(key, _)| untrack(|| self.record(key)).is_none());
        let changes: Vec<Change> = missing.map(|(key, text)| (key.clone(), Some(Record::parse(&key, text)))).collect();
        let counts =
            ["adapter/", "example/"].map(|kind| changes.iter().filter(|(key, _)| key.starts_with(kind)).count());
        self.change(changes);
        counts
    }
}
