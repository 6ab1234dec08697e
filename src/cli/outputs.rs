//! Writing files and results, with errors that name them.

use std::{
    fs::{self, File},
    io::{self, BufWriter, ErrorKind, Write},
    path::Path,
};

use tempfile::NamedTempFile;

use super::files::name;
use crate::error::{Error, Result};

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|fault| Error::file(name(path), fault))
}

/// Replaces a file whole or not at all.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    fill_atomically(path, |file| file.write_all(bytes))
}

/// As [`write_atomically`], with what `fill` writes.
pub fn fill_atomically(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<()> {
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
    tempfile::Builder::new().make_in(path.parent().unwrap_or(Path::new("")), |path| File::create_new(path))
}

fn unwritable(path: &Path, fault: io::Error) -> Error {
    Error::file(name(path), format!("cannot be written: {fault}"))
}

/// Refuses, before any long work, an output that cannot be written or that would replace the input.
pub fn check_output(output: Option<&Path>, input: &Path) -> Result<()> {
    let Some(output) = output.filter(|path| *path != "-") else { return Ok(()) };
    let fault = if output.is_dir() {
        "this is a folder, not a file"
    } else if output.parent().is_some_and(|folder| folder != "" && !folder.is_dir()) {
        "its folder does not exist"
    } else if output.canonicalize().is_ok_and(|output| input.canonicalize().is_ok_and(|input| input == output)) {
        "this is also the input, which would be lost"
    } else if is_replaceable(output) {
        return draft_of(output).map(drop).map_err(|fault| unwritable(output, fault));
    } else {
        return Ok(());
    };
    Err(Error::file(name(output), fault))
}

/// A link, a pipe or a device is written through, and a read-only file is left to refuse.
fn is_replaceable(path: &Path) -> bool {
    path.symlink_metadata().map_or(true, |file| file.is_file() && !file.permissions().readonly())
}

/// Writes a result to a file, or to standard output, where a closed pipe is no error.
pub fn write_result(output: Option<&Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    let (file, result) = match output.filter(|path| *path != "-") {
        Some(path) if is_replaceable(path) => return write_atomically(path, bytes.as_ref()),
        Some(path) => (name(path), fs::write(path, bytes)),
        None => ("standard output".into(), io::stdout().write_all(bytes.as_ref())),
    };
    result.or_else(|fault| if fault.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(Error::file(file, fault)) })
}
