//! Bundles in folders and in the binary.

use std::{borrow::Cow, fs, path::Path};

use super::{files, outputs};
use crate::{
    error::{Error, Result},
    models::{
        bundle::{Bundle, MANIFEST, Manifest},
        index::{INDEX, Index},
    },
};

/// Where a trained generator keeps its tagger, so that it outlives a change of the built-in one.
pub const TAGGER_FOLDER: &str = "tagger";

const BUILT_IN: [&str; 4] = ["checker", "hybrid", "siriqg", "tagger"];

/// Looks up a path in the binary's copy of `www/models`.
#[derive(Clone, Copy)]
pub struct BuiltIn(pub fn(&str) -> Option<&'static [u8]>);

impl BuiltIn {
    /// Any name but those of [`BUILT_IN`] is a folder's.
    pub fn open(self, model: &Path) -> Result<Bundle> {
        let folder = files::name(model);
        let read = |file: &str| {
            match BUILT_IN.contains(&folder.as_str()) {
            true => self.0(&format!("{folder}/{file}")).map(Cow::Borrowed).ok_or_else(|| {
                Error::Setting(format!(
                    "this build has no built-in {folder}. Name a bundle's folder, such as www/models/{folder}"
                ))
            }),
            false => files::read(&model.join(file)).map(Cow::Owned),
        }
        };
        let manifest = Manifest::parse(&folder, &read(MANIFEST)?)?;
        let contents = manifest
            .files()
            .map(|entry| entry.verify(&folder, read(&entry.name)?))
            .collect::<Result<_>>()?;
        Ok(Bundle::new(&folder, manifest, contents))
    }

    pub fn has(self, model: &str) -> bool {
        self.0(&format!("{model}/{MANIFEST}")).is_some()
    }

    /// The `chosen` tagger, or the one kept with the generator in `model`, or the built-in one.
    pub fn open_tagger(self, chosen: Option<&Path>, model: Option<&Path>) -> Result<Bundle> {
        let kept = model
            .filter(|model| !is_built_in(model))
            .map(|model| model.join(TAGGER_FOLDER))
            .filter(|folder| folder.is_dir());
        self.open(chosen.or(kept.as_deref()).unwrap_or(Path::new("tagger")))
    }
}

pub fn is_built_in(model: &Path) -> bool {
    BUILT_IN.contains(&files::name(model).as_str())
}

pub fn read_index(models: &Path) -> Result<Index> {
    let path = models.join(INDEX);
    Index::parse(&files::name(&path), &files::read(&path)?)
}

/// The manifest is replaced last, so a save that is cut short leaves the old bundle whole.
pub fn save(bundle: &Bundle, folder: &Path) -> Result<()> {
    outputs::create_folder(folder)?;
    let old =
        fs::read(folder.join(MANIFEST)).ok().and_then(|bytes| Manifest::parse("", &bytes).ok());
    for (name, bytes) in bundle.files() {
        outputs::write_atomically(&folder.join(name), bytes)?;
    }
    let manifest = serde_json::to_string_pretty(&bundle.manifest).expect("plain data") + "\n";
    outputs::write_atomically(&folder.join(MANIFEST), manifest.as_bytes())?;
    for entry in old
        .iter()
        .flat_map(Manifest::files)
        .filter(|entry| bundle.files().all(|(name, _)| name != entry.name))
    {
        // A file that stays behind only takes room.
        fs::remove_file(folder.join(&entry.name)).ok();
    }
    Ok(())
}
