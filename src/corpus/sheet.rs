//! This module reads CSV and TSV, with a header somewhere near the top.

use csv::{Reader, ReaderBuilder, StringRecord};
use serde_json::Value;

use super::{
    passage::{Passage, RowFlaw},
    record::{self, Field, Record},
};
use crate::error::{Error, Result};

const BREAKS: [char; 2] = ['\r', '\n'];
pub const SEPARATORS: [u8; 4] = *b",;\t|";

pub struct Header {
    separator: u8,
    names: Vec<String>,
    /// `end` is the byte at which its line ends.
    end: usize,
}

impl Header {
    pub fn names_question(&self) -> bool {
        self.names.iter().any(|name| record::field(name) == Some(Field::Question))
    }
}

/// Returns the first row of `head` that names a text and an answer. What is above it is a title.
pub fn find_header(head: &str) -> Option<Header> {
    let with = |separator| {
        let mut rows = reader(head, separator);
        let is_header = |row: &StringRecord| {
            row.iter().map(|name| (name, Value::Null)).collect::<Record>().is_complete()
        };
        let names = rows.records().flatten().find(|row| row.len() > 1 && is_header(row))?;
        Some(Header {
            separator,
            names: names.iter().map(String::from).collect(),
            end: head[..rows.position().byte() as usize].trim_end_matches(BREAKS).len(),
        })
    };
    SEPARATORS.into_iter().filter_map(with).min_by_key(|header| header.end)
}

fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// Gives `take` each row, with the number that a spreadsheet shows beside it.
pub fn read(
    file: &str,
    text: &str,
    header: &Header,
    mut take: impl FnMut(usize, Passage),
) -> Result<()> {
    let Header { separator, names, end } = header;
    record::check_names(names.iter().map(String::as_str))
        .map_err(|fault| Error::file(file, fault))?;
    let (above, body) = text.split_at(*end);
    let body =
        if names[1].starts_with(' ') { &unpadded(body, char::from(*separator)) } else { body };
    let width = names.iter().rposition(|name| !name.trim().is_empty()).map_or(0, |last| last + 1);

    let mut rows = reader(body, *separator);
    let mut cells = StringRecord::new();
    let mut start = 0;
    let mut number = count_breaks(above) + 1;
    while rows.read_record(&mut cells).map_err(|fault| Error::file(file, fault))? {
        let end = body[..rows.position().byte() as usize].trim_end_matches(BREAKS).len();
        let written = body[start..end].trim_start_matches(BREAKS);
        number += count_breaks(&body[start..end - written.len()]);
        // Such a quote would silently swallow the rows that follow it.
        if written.contains(BREAKS) && written.matches('"').count() % 2 == 1 {
            let line =
                above.matches('\n').count() + body[..end].trim_end().matches('\n').count() + 1
                    - written.trim_end().matches('\n').count();
            let fault = format!(
                "line {line}: a quote is opened and not closed. Write a quote inside a cell as \"\""
            );
            return Err(Error::file(file, fault));
        }
        start = end;
        cells.trim();
        let repeats_header = cells.iter().eq(names.iter().map(|name| name.trim()));
        if repeats_header || cells.iter().all(str::is_empty) {
            continue;
        }
        let mut passage =
            names.iter().zip(cells.iter().map(Value::from)).collect::<Record>().passage();
        if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            passage.rows[0].answer = Err(RowFlaw::ExtraCells);
        }
        take(number, passage);
    }
    Ok(())
}

fn count_breaks(text: &str) -> usize {
    text.matches(BREAKS).count() - text.matches("\r\n").count()
}

/// Drops the spaces between a separator and an opening quote, which would make the quote plain
/// text.
fn unpadded(text: &str, separator: char) -> String {
    let parts = text.split('"').enumerate().map(|(index, part)| {
        let trimmed = part.trim_end_matches(' ');
        if index % 2 == 0 && trimmed.ends_with(separator) { trimmed } else { part }
    });
    parts.collect::<Vec<_>>().join("\"")
}
