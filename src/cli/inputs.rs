//! This module lists the files that a command reads, so that it writes over none of them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    bundles::{TAGGER_FOLDER, is_built_in},
    files::name,
};
use crate::{
    error::{Error, Result},
    models::bundle::{MANIFEST, Manifest},
};

#[derive(Default)]
pub struct Inputs(Vec<PathBuf>);

impl Inputs {
    /// Adds `paths`. `-` stands for whatever file standard input comes from.
    pub fn files(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        for path in paths {
            let path = path.as_ref();
            self.0.push(if path == "-" { "/dev/stdin".into() } else { path.into() });
        }
        self
    }

    /// Adds the files of each model's bundle, and of the tagger that is kept with it. Other files
    /// may lie beside those.
    pub fn bundles(mut self, models: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        for model in models.into_iter().filter(|model| !is_built_in(model.as_ref())) {
            for folder in [model.as_ref().into(), model.as_ref().join(TAGGER_FOLDER)] {
                // A bundle that cannot be read is refused when it is opened.
                let manifest = fs::read(folder.join(MANIFEST))
                    .ok()
                    .and_then(|bytes| Manifest::parse("", &bytes).ok());
                self.0.extend(
                    manifest.iter().flat_map(Manifest::files).map(|file| folder.join(&file.name)),
                );
                self.0.push(folder.join(MANIFEST));
            }
        }
        self
    }

    /// Refuses an `output` that is one of these, under any name.
    pub fn protect_from(&self, output: &Path) -> Result<()> {
        if output.is_file() && self.0.iter().any(|input| is_same_file(input, output)) {
            return Err(Error::file(name(output), "this is also the input, which would be lost"));
        }
        Ok(())
    }
}

#[cfg(unix)]
fn is_same_file(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    identity(one).is_some_and(|one| identity(other) == Some(one))
}

#[cfg(not(unix))]
fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
