//! This module defines an adapter: a file of what fine-tuning has changed in a model.
//! `docs/formats.md` describes it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Example, Habits, tuning::Evaluation};
use crate::{
    checksum::sha256,
    error::{Error, Result},
    versioned,
};

const FORMAT: &str = "askwright-adapter";
const VERSION: u32 = 1;
const QUOTING_BONUS: RangeInclusive<f32> = 0.0..=5.0;

/// An `Adapter` is the result of fine-tuning: changes to one base model, with what they were
/// learned from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adapter {
    format: String,
    version: u32,
    pub name: String,
    /// `base` is the id of the only bundle that it fits.
    pub base: String,
    pub habits: Habits,
    #[serde(rename = "proof")]
    pub evaluation: Evaluation,
    /// The examples are kept, so that another base can learn the same.
    pub examples: Vec<Example>,
    pub changes: Changes,
}

/// `Changes` say how an adapted model differs from its base.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    /// `words` holds words that the base cannot write.
    pub words: Vec<String>,
    /// The checksum covers `words` and `matrices`.
    sha256: String,
    /// The matrices are safetensors, in Base64.
    pub matrices: String,
}

impl Changes {
    pub fn new(words: Vec<String>, matrices: String) -> Self {
        Self { sha256: Self::checksum(&words, &matrices), words, matrices }
    }

    fn checksum(words: &[String], matrices: &str) -> String {
        sha256(format!("{}\n{matrices}", words.join(" ")).as_bytes())
    }
}

impl Adapter {
    pub fn new(
        name: String,
        base: String,
        habits: Habits,
        evaluation: Evaluation,
        examples: Vec<Example>,
        changes: Changes,
    ) -> Self {
        Self {
            format: FORMAT.into(),
            version: VERSION,
            name,
            base,
            habits,
            evaluation,
            examples,
            changes,
        }
    }

    /// Returns whether `json` calls itself an adapter, be it sound or not.
    pub fn is_claimed_by(json: &str) -> bool {
        json.starts_with(&format!(r#"{{"format":"{FORMAT}""#))
            || serde_json::from_str::<serde_json::Value>(json)
                .is_ok_and(|value| value["format"] == FORMAT)
    }

    /// Reads an adapter, and checks that it is whole. `file` names it in errors.
    pub fn parse(file: &str, json: &str) -> Result<Self> {
        if !Self::is_claimed_by(json) {
            return Err(Error::file(
                file,
                "this is not an adapter from “My model” or from `askwright finetune`",
            ));
        }
        let adapter: Self = versioned::parse(file, json.as_bytes(), VERSION)?;
        let Changes { words, sha256, matrices } = &adapter.changes;
        if *sha256 != Changes::checksum(words, matrices) {
            return Err(Error::file(file, "the file is damaged: its SHA-256 checksum is wrong"));
        }
        if !QUOTING_BONUS.contains(&adapter.habits.quoting_bonus) {
            return Err(Error::file(
                file,
                "the file is damaged: its `quoting_bonus` is not between 0 and 5",
            ));
        }
        Ok(adapter)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("plain data") + "\n"
    }

    /// Returns an id that is the same for adapters that change a model alike, whatever their names.
    #[cfg(any(feature = "page", test))]
    pub fn id(&self) -> String {
        sha256(&serde_json::to_vec(&(&self.changes.sha256, &self.habits)).expect("plain data"))
    }
}
