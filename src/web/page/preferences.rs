//! The teacher's choices, which outlast a visit.

use serde::{Deserialize, Serialize};

use super::browser::local_storage;
use crate::{quiz::Kind, versioned};

const KEY: &str = "askwright-preferences";
const VERSION: u32 = 1;
pub const COUNTS: [usize; 8] = [3, 5, 10, 15, 20, 30, 50, 100];
pub const MAX_VERSIONS: usize = 4;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    version: u32,
    pub count: usize,
    pub kinds: Vec<Kind>,
    pub better_questions: bool,
    pub layout: Layout,
    /// When the last backup was made, in milliseconds since 1970.
    pub backed_up: Option<f64>,
    /// The id of the adapter that words new questions.
    pub adapter: Option<String>,
    /// Whether the questions that the teacher left alone are examples too.
    pub learns_from_untouched: bool,
}

/// How a quiz is printed.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    pub paper: Paper,
    pub versions: usize,
    pub reading: bool,
    pub word_bank: bool,
    pub large_print: bool,
    pub keys: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Paper {
    A4,
    Letter,
}

impl Paper {
    /// As CSS knows it too.
    pub fn name(self) -> &'static str {
        match self {
            Self::A4 => "A4",
            Self::Letter => "Letter",
        }
    }
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            version: VERSION,
            count: 10,
            kinds: Kind::MADE.into(),
            better_questions: false,
            layout: Layout::default(),
            backed_up: None,
            adapter: None,
            learns_from_untouched: false,
        }
    }
}

impl Default for Layout {
    fn default() -> Self {
        let language = leptos::prelude::window().navigator().language().unwrap_or_default();
        let uses_letter = ["-US", "-CA", "-MX", "-PH"].iter().any(|region| language.ends_with(region));
        let paper = if uses_letter { Paper::Letter } else { Paper::A4 };
        Self { paper, versions: 1, reading: false, word_bank: false, large_print: false, keys: true }
    }
}

impl Preferences {
    pub fn load() -> Option<Self> {
        Self::parse(&local_storage()?.get_item(KEY).ok()??)
    }

    pub fn parse(json: &str) -> Option<Self> {
        let parsed: Self = versioned::parse(KEY, json.as_bytes(), VERSION).ok()?;
        let can_be_made = !parsed.kinds.is_empty() && parsed.kinds.iter().all(|kind| Kind::MADE.contains(kind));
        let are_offered = COUNTS.contains(&parsed.count) && (1..=MAX_VERSIONS).contains(&parsed.layout.versions);
        (can_be_made && are_offered).then_some(parsed)
    }

    /// Where storage is refused, the choices last as long as the tab.
    pub fn store(&self) {
        local_storage().map(|storage| storage.set_item(KEY, &serde_json::to_string(self).expect("plain data")));
    }
}
