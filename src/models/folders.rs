//! The native store: bundles in folders, and in the binary.

use std::{borrow::Cow, fs, path::Path};

use super::{
    BoxFuture,
    bundle::{Bundle, MANIFEST, Manifest},
    index::{INDEX, Index},
    store::Store,
};
use crate::error::{Error, Result};

/// Any other name is a folder's.
const BUILT_IN: [&str; 4] = ["checker", "hybrid", "siriqg", "tagger"];

/// Opens a model by its folder or by its built-in name. The function looks up a path in the
/// binary's copy of `www/models`.
#[derive(Clone, Copy)]
pub struct BuiltIn(pub fn(&str) -> Option<&'static [u8]>);

impl BuiltIn {
    /// This store has no built-in model, and so opens only folders.
    pub const NONE: Self = Self(|_| None);

    pub fn open(self, model: &Path) -> Result<Bundle> {
        self.read_bundle(model, self.read_manifest(model)?)
    }

    /// Says whether this build has `model` built in.
    pub fn has(self, model: &str) -> bool {
        self.0(&format!("{model}/{MANIFEST}")).is_some()
    }

    fn read_manifest(self, model: &Path) -> Result<Manifest> {
        Manifest::parse(&model.display().to_string(), &self.read_file(model, MANIFEST)?)
    }

    fn read_bundle(self, model: &Path, manifest: Manifest) -> Result<Bundle> {
        let folder = model.display().to_string();
        let contents = manifest
            .files()
            .map(|entry| entry.verify(&folder, self.read_file(model, &entry.name)?))
            .collect::<Result<_>>()?;
        Ok(Bundle::new(&folder, manifest, contents))
    }

    fn read_file(self, model: &Path, file: &str) -> Result<Cow<'static, [u8]>> {
        if !is_built_in(model) {
            return read(&model.join(file)).map(Cow::Owned);
        }
        let name = model.display();
        self.0(&format!("{name}/{file}")).map(Cow::Borrowed).ok_or_else(|| {
            Error::Setting(format!(
                "this build has no built-in {name}. Name a bundle's folder, such as www/models/{name}"
            ))
        })
    }
}

impl Store for BuiltIn {
    fn manifest<'a>(&'a self, folder: &'a Path) -> BoxFuture<'a, Result<Manifest>> {
        Box::pin(async move { self.read_manifest(folder) })
    }

    fn read<'a>(
        &'a self,
        folder: &'a Path,
        manifest: &'a Manifest,
    ) -> BoxFuture<'a, Result<Bundle>> {
        Box::pin(async move { self.read_bundle(folder, manifest.clone()) })
    }
}

/// Compares the name as it was typed, so that `hybrid/` and `./hybrid` are folders.
pub fn is_built_in(model: &Path) -> bool {
    model.to_str().is_some_and(|name| BUILT_IN.contains(&name))
}

/// Reads the index in the folder `models`. Its folders are relative to that one.
pub fn read_index(models: &Path) -> Result<Index> {
    let path = models.join(INDEX);
    Index::parse(&path.display().to_string(), &read(&path)?)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|fault| Error::file(path.display(), fault))
}
