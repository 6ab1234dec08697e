//! This module holds the readers of training data. Each takes a file's text, and its name for
//! errors.

pub mod examples;
mod json;
pub mod passage;
mod record;
pub mod rows;
mod sheet;
pub mod squad;
mod workbook;

#[cfg(feature = "cli")]
mod columns;
#[cfg(feature = "cli")]
pub mod conllu;
#[cfg(feature = "cli")]
pub mod pairs;
#[cfg(feature = "cli")]
pub mod predictions;
#[cfg(feature = "cli")]
pub mod splits;
#[cfg(feature = "cli")]
pub mod vectors;
#[cfg(feature = "cli")]
pub mod verdicts;

use crate::error::{Error, Result};

pub const NOT_TEXT: &str = "this is not UTF-8 text. Save it as plain text in UTF-8";

pub fn decode(file: &str, bytes: &[u8]) -> Result<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err(Error::file(file, NOT_TEXT)),
    }
}
