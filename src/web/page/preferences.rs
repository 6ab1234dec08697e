//! This module defines the teacher's choices, which outlast a visit.

use serde::{Deserialize, Serialize};

use super::browser::local_storage;
use crate::{
    quiz::{
        Kind,
        handout::{Layout, MAX_VERSIONS, Paper},
    },
    versioned,
};

const KEY: &str = "askwright-preferences";
const VERSION: u32 = 1;
pub const COUNTS: [usize; 8] = [3, 5, 10, 15, 20, 30, 50, 100];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    version: u32,
    pub count: usize,
    pub kinds: Vec<Kind>,
    pub better_questions: bool,
    pub layout: Layout,
    /// `backed_up` says when the last backup was made, in milliseconds since 1970.
    pub backed_up: Option<f64>,
    /// `adapter` is the id of the adapter that words new questions.
    pub adapter: Option<String>,
    /// `learns_from_untouched` says whether the questions that the teacher left alone are examples
    /// too.
    pub learns_from_untouched: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            version: VERSION,
            count: 10,
            kinds: Kind::MADE.into(),
            better_questions: false,
            layout: Layout { paper: local_paper(), ..Layout::default() },
            backed_up: None,
            adapter: None,
            learns_from_untouched: false,
        }
    }
}

fn local_paper() -> Paper {
    let language = leptos::prelude::window().navigator().language().unwrap_or_default();
    let uses_letter = ["-US", "-CA", "-MX", "-PH"].iter().any(|region| language.ends_with(region));
    if uses_letter { Paper::Letter } else { Paper::A4 }
}

impl Preferences {
    pub fn load() -> Option<Self> {
        Self::parse(&local_storage()?.get_item(KEY).ok()??)
    }

    pub fn parse(json: &str) -> Option<Self> {
        let parsed: Self = versioned::parse(KEY, json.as_bytes(), VERSION).ok()?;
        let can_be_made =
            !parsed.kinds.is_empty() && parsed.kinds.iter().all(|kind| Kind::MADE.contains(kind));
        let are_offered =
            COUNTS.contains(&parsed.count) && (1..=MAX_VERSIONS).contains(&parsed.layout.versions);
        (can_be_made && are_offered).then_some(parsed)
    }

    /// Where storage is refused, the choices last as long as the tab.
    pub fn store(&self) {
        local_storage().map(|storage| {
            storage.set_item(KEY, &serde_json::to_string(self).expect("plain data"))
        });
    }
}
