//! Where bundles are read from.
//!
//! A bundle's bytes are as large as its loaded model, and are needed again only to move the model
//! to another device, to adapt it or to fine-tune it. So a loaded model keeps just its manifest,
//! and goes back to its store.

use std::path::Path;

use super::{
    BoxFuture,
    bundle::{Bundle, Manifest},
};
use crate::error::Result;

/// A place that has bundles in folders: the disk, the binary, or a site.
pub trait Store: Send + Sync {
    fn manifest<'a>(&'a self, folder: &'a Path) -> BoxFuture<'a, Result<Manifest>>;

    /// Reads the files that `manifest` lists, and checks them against it.
    fn read<'a>(
        &'a self,
        folder: &'a Path,
        manifest: &'a Manifest,
    ) -> BoxFuture<'a, Result<Bundle>>;

    /// Reads a bundle that [`Self::read`] has given before. It must not need a network.
    fn read_again<'a>(
        &'a self,
        folder: &'a Path,
        manifest: &'a Manifest,
    ) -> BoxFuture<'a, Result<Bundle>> {
        self.read(folder, manifest)
    }
}

/// A store for tests, which knows each bundle by its [`Bundle::folder`].
#[cfg(test)]
pub struct InMemory(pub std::sync::Mutex<Vec<Bundle>>);

#[cfg(test)]
impl InMemory {
    fn find(&self, folder: &Path) -> Result<Bundle> {
        let bundles = self.0.lock().unwrap();
        let found = bundles.iter().find(|bundle| Path::new(&bundle.folder) == folder).cloned();
        found.ok_or_else(|| crate::error::Error::file(folder.display(), "there is no such bundle"))
    }
}

#[cfg(test)]
impl Store for InMemory {
    fn manifest<'a>(&'a self, folder: &'a Path) -> BoxFuture<'a, Result<Manifest>> {
        Box::pin(async move { Ok(self.find(folder)?.manifest) })
    }

    fn read<'a>(&'a self, folder: &'a Path, _: &'a Manifest) -> BoxFuture<'a, Result<Bundle>> {
        Box::pin(async move { self.find(folder) })
    }
}
