//! This module reads files, with errors that name them.

use std::{
    fs::{self, File},
    io::{self, BufRead, Read},
    path::Path,
};

use super::text_stream::{TextStream, unpacked};
use crate::{
    corpus::{self, decode},
    error::{Error, Result},
    job::opening::MAX_DOCUMENT_BYTES,
    quiz::{Quiz, file::MAX_FILE_BYTES},
    teaching::{self, ExampleSet, adapter::Adapter},
};

pub fn name(path: &Path) -> String {
    path.display().to_string()
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|fault| Error::file(name(path), fault))
}

/// Returns a data file's text. It may be gzipped.
pub fn read_data(path: &Path) -> Result<String> {
    io::read_to_string(open_data(path)?).map_err(|fault| Error::file(name(path), fault))
}

/// Opens a data file as [`read_data`] does, to be read a part at a time.
pub fn open_data(path: &Path) -> Result<impl BufRead + use<>> {
    File::open(path).and_then(TextStream::new).map_err(|fault| Error::file(name(path), fault))
}

/// Returns a document from a file, or from standard input for `-`.
pub fn read_document(path: &Path) -> Result<Vec<u8>> {
    bytes_up_to(path, MAX_DOCUMENT_BYTES)?
        .ok_or_else(|| Error::too_large(input_name(path), MAX_DOCUMENT_BYTES))
}

/// Returns a quiz from a file, or from standard input for `-`.
pub fn read_quiz(path: &Path) -> Result<Quiz> {
    let json = read_up_to(path, MAX_FILE_BYTES)?;
    Quiz::parse(
        &input_name(path),
        &json.ok_or_else(|| Error::too_large(input_name(path), MAX_FILE_BYTES))?,
    )
}

pub fn read_adapter(path: &Path) -> Result<Adapter> {
    let json = read_up_to(path, teaching::MAX_FILE_BYTES)?;
    Adapter::parse(
        &input_name(path),
        &json.ok_or_else(|| Error::too_large(input_name(path), teaching::MAX_FILE_BYTES))?,
    )
}

/// Returns a teacher's examples. A text file of them may be gzipped.
pub fn read_examples(path: &Path) -> Result<ExampleSet> {
    let limit = teaching::MAX_FILE_BYTES as u64 + 1;
    let mut bytes = Vec::new();
    let read = File::open(path)
        .and_then(unpacked)
        .and_then(|(file, _)| file.take(limit).read_to_end(&mut bytes));
    read.map_err(|fault| Error::file(name(path), fault))?;
    corpus::examples::read(&name(path), &bytes)
}

pub fn input_name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { name(path) }
}

fn read_up_to(path: &Path, limit: usize) -> Result<Option<String>> {
    bytes_up_to(path, limit)?.map(|bytes| decode(&input_name(path), &bytes)).transpose()
}

/// Returns the bytes, or `None` if there are `limit` or more. It reads no further than that.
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
