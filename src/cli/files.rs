//! Reading and writing files, with errors that name them.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufWriter, ErrorKind, Read, Write},
    path::Path,
};

use super::text_stream::{TextStream, unpacked};
use crate::{
    corpus::{self, decode},
    error::{Error, Result},
    job::opening::MAX_DOCUMENT_BYTES,
    quiz::{Quiz, file::MAX_FILE_BYTES},
    teaching::{self, Harvest, adapter::Adapter},
};

pub fn name(path: &Path) -> String {
    path.display().to_string()
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|fault| Error::file(name(path), fault))
}

/// A data file's text. It may be gzipped.
pub fn read_data(path: &Path) -> Result<String> {
    io::read_to_string(open_data(path)?).map_err(|fault| Error::file(name(path), fault))
}

/// As [`read_data`], a part at a time.
pub fn open_data(path: &Path) -> Result<impl BufRead + use<>> {
    File::open(path).and_then(TextStream::new).map_err(|fault| Error::file(name(path), fault))
}

/// A document from a file, or from standard input for `-`.
pub fn read_document(path: &Path) -> Result<Vec<u8>> {
    bytes_up_to(path, MAX_DOCUMENT_BYTES)?.ok_or_else(|| Error::too_large(input_name(path), MAX_DOCUMENT_BYTES))
}

/// A quiz from a file, or from standard input for `-`.
pub fn read_quiz(path: &Path) -> Result<Quiz> {
    let json = read_up_to(path, MAX_FILE_BYTES)?;
    Quiz::parse(&input_name(path), &json.ok_or_else(|| Error::too_large(input_name(path), MAX_FILE_BYTES))?)
}

pub fn read_adapter(path: &Path) -> Result<Adapter> {
    let json = read_up_to(path, teaching::MAX_FILE_BYTES)?;
    Adapter::parse(
        &input_name(path),
        &json.ok_or_else(|| Error::too_large(input_name(path), teaching::MAX_FILE_BYTES))?,
    )
}

/// A teacher's examples. A text file of them may be gzipped.
pub fn read_examples(path: &Path) -> Result<Harvest> {
    let (limit, mut bytes) = (teaching::MAX_FILE_BYTES as u64 + 1, Vec::new());
    let read = File::open(path).and_then(unpacked).and_then(|(file, _)| file.take(limit).read_to_end(&mut bytes));
    read.map_err(|fault| Error::file(name(path), fault))?;
    corpus::examples::read(&name(path), &bytes)
}

pub fn input_name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { name(path) }
}

fn read_up_to(path: &Path, limit: usize) -> Result<Option<String>> {
    bytes_up_to(path, limit)?.map(|bytes| decode(&input_name(path), &bytes)).transpose()
}

/// Nothing if there are `limit` bytes or more. Reads no further than that.
fn bytes_up_to(path: &Path, limit: usize) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let result = if path == "-" {
        io::stdin().take(limit as u64).read_to_end(&mut bytes)
    } else if path.metadata().is_ok_and(|file| file.len() >= limit as u64) {
        return Ok(None);
    } else {
        File::open(path).and_then(|file| file.take(limit as u64).read_to_end(&mut bytes))
    };
    Ok((result.map_err(|fault| Error::file(input_name(path), fault))? < limit).then_some(bytes))
}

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
        // Opened as any other file, it gets the usual permissions, not a temporary file's private ones.
        let folder = path.parent().unwrap_or(Path::new(""));
        let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = path.metadata() {
            // Some file systems have no permissions to set.
            draft.as_file().set_permissions(old.permissions()).ok();
        }
        let mut buffered = BufWriter::new(draft.as_file());
        fill(&mut buffered)?;
        buffered.into_inner()?.sync_all()?;
        draft.persist(path).map(drop).map_err(|fault| fault.error)
    };
    write().map_err(|fault: io::Error| Error::file(name(path), format!("cannot be written: {fault}")))
}

/// Refuses, before any long work, an output that cannot be written or that would replace the input.
pub fn check_output(output: Option<&Path>, input: &Path) -> Result<()> {
    let Some(output) = output else { return Ok(()) };
    let fault = if output.is_dir() {
        "this is a folder, not a file"
    } else if output.parent().is_some_and(|folder| folder != "" && !folder.is_dir()) {
        "its folder does not exist"
    } else if output.canonicalize().is_ok_and(|output| input.canonicalize().is_ok_and(|input| input == output)) {
        "this is also the input, which would be lost"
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
