//! The list of models to use. A site keeps one in `index.json`, and the command line makes one from
//! its arguments.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    versioned,
};

pub const INDEX: &str = "index.json";
/// The choice that the page calls "Better questions".
pub const BETTER: &str = "better";
const VERSION: u32 = 2;

/// A list of models: one tagger, some generators, and at most one checker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Index {
    /// This is the version of the file that the list was read from.
    version: u32,
    /// The first generator leads: it takes the adapter, and the others compete with it.
    pub models: Vec<Entry>,
}

/// One model of an [`Index`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub role: Role,
    pub folder: PathBuf,
    /// A generator with a choice is optional, and is fetched only for those who make that choice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choice: Option<String>,
}

/// What a model is used for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Tagger,
    Generator,
    Checker,
}

impl Entry {
    /// Lists a model that everyone gets.
    pub fn new(role: Role, folder: impl Into<PathBuf>) -> Self {
        Self { role, folder: folder.into(), choice: None }
    }

    /// Lists the generator behind "Better questions".
    pub fn better(folder: impl Into<PathBuf>) -> Self {
        Self { choice: Some(BETTER.into()), ..Self::new(Role::Generator, folder) }
    }
}

impl Index {
    pub fn new(models: impl IntoIterator<Item = Entry>) -> Self {
        Self { version: VERSION, models: models.into_iter().collect() }
    }

    /// Reads an index of either version. `file` names it in errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: Option<u32>,
        }
        let index = match serde_json::from_slice(bytes) {
            Ok(Header { version: None | Some(1) }) => {
                versioned::parse::<Version1>(file, bytes, 1)?.migrate()
            }
            _ => versioned::parse::<Self>(file, bytes, VERSION)?,
        };
        let count = |role| index.folders(role).count();
        let is_misplaced = |entry: &Entry| entry.choice.is_some() && entry.role != Role::Generator;
        let fault = if index.models.iter().any(is_misplaced) {
            "only a generator can have a `choice`"
        } else if count(Role::Tagger) != 1 {
            "it must list exactly one tagger"
        } else if count(Role::Generator) == 0 {
            "it must list a generator that has no `choice`"
        } else if count(Role::Checker) > 1 {
            "it must list at most one checker"
        } else {
            return Ok(index);
        };
        Err(Error::file(file, fault))
    }

    /// Returns the models that are not optional.
    pub fn required(&self) -> impl Iterator<Item = &Entry> {
        self.models.iter().filter(|entry| entry.choice.is_none())
    }

    /// Returns the folders of the required models that have `role`.
    pub fn folders(&self, role: Role) -> impl Iterator<Item = &Path> {
        self.required().filter(move |entry| entry.role == role).map(|entry| entry.folder.as_path())
    }

    /// Makes the generators of `choice` required, and puts them first. Returns nothing if the index
    /// offers no such choice.
    #[cfg(any(feature = "model-worker", test))]
    pub fn choosing(&self, choice: &str) -> Option<Self> {
        let chosen = self.models.iter().filter(|entry| entry.choice.as_deref() == Some(choice));
        let chosen = Vec::from_iter(chosen.map(|entry| Entry::new(entry.role, &entry.folder)));
        (!chosen.is_empty()).then(|| Self::new(chosen.into_iter().chain(self.required().cloned())))
    }

    /// Puts `parent` before each folder, which an index file names relative to itself.
    pub fn within(mut self, parent: &Path) -> Self {
        self.models.iter_mut().for_each(|entry| entry.folder = parent.join(&entry.folder));
        self
    }

    /// Puts `entry` in the place of the first model with its role and choice, or else at the end.
    pub fn replace(&mut self, entry: Entry) {
        let is_same_slot = |old: &&mut Entry| old.role == entry.role && old.choice == entry.choice;
        match self.models.iter_mut().find(is_same_slot) {
            Some(old) => *old = entry,
            None => self.models.push(entry),
        }
    }

    /// Writes the index in the version that it was read in, since a built site's own page and
    /// service worker know no later one.
    pub fn to_json(&self) -> String {
        let json = match self.version {
            1 => serde_json::to_string_pretty(&Version1::of(self)),
            _ => serde_json::to_string_pretty(self),
        };
        json.expect("plain data") + "\n"
    }
}

/// Version 1 of the file has a key for each of four folders.
#[derive(Serialize, Deserialize)]
struct Version1 {
    version: Option<u32>,
    tagger: PathBuf,
    generator: PathBuf,
    #[serde(skip_serializing_if = "Option::is_none")]
    better: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checker: Option<PathBuf>,
}

impl Version1 {
    fn migrate(self) -> Index {
        let mut models = vec![
            Entry::new(Role::Tagger, self.tagger),
            Entry::new(Role::Generator, self.generator),
        ];
        models.extend(self.better.map(Entry::better));
        models.extend(self.checker.map(|folder| Entry::new(Role::Checker, folder)));
        Index { version: 1, models }
    }

    fn of(index: &Index) -> Self {
        let first = |role| index.folders(role).next().map(PathBuf::from);
        let better = index.models.iter().find(|entry| entry.choice.is_some());
        Self {
            version: Some(1),
            tagger: first(Role::Tagger).expect("a parsed index has a tagger"),
            generator: first(Role::Generator).expect("a parsed index has a generator"),
            better: better.map(|entry| entry.folder.clone()),
            checker: first(Role::Checker),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: &str = include_str!("../../tests/stored/2/index-1.json");
    const VERSION_2: &str = include_str!("../../tests/stored/2/index.json");

    fn parse(json: &str) -> Result<Index> {
        Index::parse("the-index", json.as_bytes())
    }

    fn generators(index: &Index) -> Vec<&Path> {
        index.folders(Role::Generator).collect()
    }

    #[test]
    fn both_versions_list_the_same_models_and_are_written_as_they_were_read() {
        let expected = [
            Entry::new(Role::Tagger, "tagger"),
            Entry::new(Role::Generator, "hybrid"),
            Entry::better("siriqg"),
            Entry::new(Role::Checker, "checker"),
        ];
        let value = |json: &str| serde_json::from_str::<serde_json::Value>(json).unwrap();
        for json in [VERSION_1, VERSION_2] {
            let index = parse(json).unwrap();
            assert_eq!(index.models, expected);
            assert_eq!(value(&index.to_json()), value(json));
        }
        let unversioned = parse(r#"{"tagger": "tagger", "generator": "hybrid"}"#).unwrap();
        assert_eq!(unversioned.models, expected[..2]);
    }

    #[test]
    fn an_optional_generator_is_left_out_until_it_is_chosen_and_then_leads() {
        let index = parse(VERSION_2).unwrap();
        assert_eq!(generators(&index), ["hybrid"]);
        assert_eq!(generators(&index.choosing(BETTER).unwrap()), ["siriqg", "hybrid"]);
        assert_eq!(index.choosing("other"), None);
    }

    #[test]
    fn a_list_that_cannot_be_used_is_refused_with_the_reason() {
        for (old, new, reason) in [
            (r#""version": 2"#, r#""version": 3"#, "version 3"),
            (r#""role": "tagger""#, r#""role": "generator""#, "exactly one tagger"),
            (r#""folder": "hybrid""#, r#""folder": "hybrid", "choice": "x""#, "has no `choice`"),
            (r#""folder": "checker""#, r#""folder": "checker", "choice": "x""#, "only a generator"),
        ] {
            let error = parse(&VERSION_2.replace(old, new)).unwrap_err().to_string();
            assert!(error.contains("the-index") && error.contains(reason), "{error}");
        }
    }
}
