//! This module writes files and results, with errors that name them.

use std::{
    fs::{self, File},
    io::{self, BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use super::{files::name, inputs::Inputs};
use crate::error::{Error, Result};

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|fault| Error::file(name(path), fault))
}

/// Replaces a file whole or not at all.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    fill_atomically(path, |file| file.write_all(bytes))
}

/// Replaces a file as [`write_atomically`] does, with what `fill` writes.
pub fn fill_atomically(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    let write = || {
        let draft = draft_of(path)?;
        if let Ok(old) = path.metadata() {
            // Some file systems have no permissions to set.
            draft.as_file().set_permissions(old.permissions()).ok();
        }
        let mut buffered = BufWriter::new(draft.as_file());
        fill(&mut buffered)?;
        buffered.into_inner()?.sync_all()?;
        draft.persist(path).map(drop).map_err(|fault| fault.error)
    };
    write().map_err(|fault| unwritable(path, fault))
}

fn draft_of(path: &Path) -> io::Result<NamedTempFile> {
    // Opened as any other file, it gets the usual permissions, not a temporary file's private ones.
    tempfile::Builder::new()
        .make_in(path.parent().unwrap_or(Path::new("")), |path| File::create_new(path))
}

fn unwritable(path: &Path, fault: io::Error) -> Error {
    Error::file(name(path), format!("cannot be written: {fault}"))
}

/// Refuses, before any long work, an output that cannot be written or that would replace one of the
/// `inputs`.
pub(super) fn check_output(output: Option<&Path>, inputs: &Inputs) -> Result<()> {
    let Some(output) = output.filter(|path| *path != "-") else { return Ok(()) };
    if output.is_dir() {
        return Err(Error::file(name(output), "this is a folder, not a file"));
    }
    if output.parent().is_some_and(|folder| folder != "" && !folder.is_dir()) {
        return Err(Error::file(name(output), "its folder does not exist"));
    }
    inputs.protect_from(output)?;
    match replaceable(output) {
        Some(file) => draft_of(&file).map(drop).map_err(|fault| unwritable(output, fault)),
        None => Ok(()),
    }
}

/// Returns the plain file that `path` names or links to, which may not exist yet. A pipe or a
/// device is written through, and a read-only file is left to refuse.
fn replaceable(path: &Path) -> Option<PathBuf> {
    // The shell holds open the file that /dev/stdout links to, and would not see it replaced.
    let is_descriptor = path.starts_with("/dev") || path.starts_with("/proc");
    let file =
        if path.is_symlink() && !is_descriptor { path.canonicalize().ok()? } else { path.into() };
    file.symlink_metadata()
        .map_or(true, |it| it.is_file() && !it.permissions().readonly())
        .then_some(file)
}

/// Writes a result to a file, or to standard output, where a closed pipe is no error. It never
/// empties a file.
pub fn write_result(output: Option<&Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    let bytes = bytes.as_ref();
    let (file, result) = match output.filter(|path| *path != "-") {
        Some(path) if bytes.is_empty() => {
            return Err(Error::file(name(path), "there is nothing to write to it"));
        }
        Some(path) => match replaceable(path) {
            Some(file) => return write_atomically(&file, bytes),
            None => (name(path), fs::write(path, bytes)),
        },
        None => ("standard output".into(), io::stdout().write_all(bytes)),
    };
    result.or_else(|fault| {
        if fault.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(Error::file(file, fault)) }
    })
}
