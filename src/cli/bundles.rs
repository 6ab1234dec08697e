//! Finding a trained generator's tagger, and saving a bundle to a folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::outputs;
pub use crate::models::folders::{BuiltIn, is_built_in};
use crate::{
    error::Result,
    models::bundle::{Bundle, MANIFEST, Manifest},
};

/// A trained generator keeps its tagger here, so that it outlives a change of the built-in one.
pub const TAGGER_FOLDER: &str = "tagger";

/// Names the `chosen` tagger, or the one kept with the generator in `model`, or the built-in one.
pub fn find_tagger(chosen: Option<&Path>, model: Option<&Path>) -> PathBuf {
    let kept = model
        .filter(|model| !is_built_in(model))
        .map(|model| model.join(TAGGER_FOLDER))
        .filter(|folder| folder.is_dir());
    chosen.map(PathBuf::from).or(kept).unwrap_or_else(|| "tagger".into())
}

impl BuiltIn {
    /// Opens the tagger that [`find_tagger`] names.
    pub fn open_tagger(self, chosen: Option<&Path>, model: Option<&Path>) -> Result<Bundle> {
        self.open(&find_tagger(chosen, model))
    }
}

/// Writes `bundle` to `folder`. The manifest is replaced last, so a save that is cut short leaves
/// the old bundle whole.
pub fn save(bundle: &Bundle, folder: &Path) -> Result<()> {
    outputs::create_folder(folder)?;
    let old =
        fs::read(folder.join(MANIFEST)).ok().and_then(|bytes| Manifest::parse("", &bytes).ok());
    for (name, bytes) in bundle.files() {
        outputs::write_atomically(&folder.join(name), bytes)?;
    }
    let manifest = serde_json::to_string_pretty(&bundle.manifest).expect("plain data") + "\n";
    outputs::write_atomically(&folder.join(MANIFEST), manifest.as_bytes())?;
    let old_files = old.iter().flat_map(Manifest::files);
    for entry in old_files.filter(|entry| bundle.files().all(|(name, _)| name != entry.name)) {
        // A file that stays behind only takes room.
        fs::remove_file(folder.join(&entry.name)).ok();
    }
    Ok(())
}
