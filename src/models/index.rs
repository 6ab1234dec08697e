//! `index.json`, which tells the page which of the bundles beside it to use.

use serde::{Deserialize, Serialize};

use crate::{error::Result, versioned};

pub const INDEX: &str = "index.json";
const VERSION: u32 = 1;

/// Each bundle's folder.
#[derive(Serialize, Deserialize)]
pub struct Index {
    version: Option<u32>,
    pub tagger: String,
    pub generator: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub better: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker: Option<String>,
}

impl Index {
    /// `file` names it in errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self> {
        versioned::parse(file, bytes, VERSION)
    }

    pub fn folders(&self) -> impl Iterator<Item = &String> {
        [&self.tagger, &self.generator].into_iter().chain(&self.better).chain(&self.checker)
    }
}
