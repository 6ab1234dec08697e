//! This module defines what is asked of a document that is opened, and what comes of it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{clean::Cleaned, error::Error};

pub const MAX_DOCUMENT_BYTES: usize = 300_000_000;
/// `PARSER_TIMEOUT` says how long a parser may take over one file.
pub const PARSER_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct OpenOptions {
    /// The pages are as typed, such as "3-7, 12".
    pub pages: Option<String>,
    /// The chapters are typed likewise, by their places in [`Contents`].
    pub chapters: Option<String>,
    pub password: Option<String>,
    /// With `asks_first`, a book of which nothing is chosen gives only its contents.
    pub asks_first: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    /// Only a PDF has a count of pages.
    pub pages: Option<u32>,
    pub chapters: Vec<Chapter>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Chapter {
    pub title: String,
    /// `pages` holds the first page and the last.
    pub pages: Option<(u32, u32)>,
}

#[derive(Serialize, Deserialize)]
pub struct Opened {
    pub contents: Contents,
    /// There is no reading if a part must be chosen first.
    pub reading: Option<Cleaned>,
    /// The notices say what could not be read.
    pub notices: Vec<String>,
}

pub fn parser_stopped(file: &str) -> Error {
    Error::file(
        file,
        "the file could not be read, and may be damaged. Save it again, or paste its text",
    )
}

pub fn too_slow(file: &str) -> Error {
    let seconds = PARSER_TIMEOUT.as_secs();
    Error::file(
        file,
        format!("reading it took over {seconds} seconds. Choose fewer pages, or paste its text"),
    )
}
