//! This module reads the reference questions, and lines predictions up with them.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use clap::{CommandFactory, error::ErrorKind};
use unicode_normalization::UnicodeNormalization;

use super::args::{Evaluate, Protocol};
use crate::{
    cli::{args::Arguments, dataset, files, progress::notice},
    corpus::{passage::id_text, predictions},
    error::{Error, Result},
    metrics::tokens::tokens,
    text::Reading,
};

type Tokens = Vec<String>;

pub struct TestSet {
    pub groups: Vec<Group>,
    rows: Rows,
}

/// A `Group` holds the rows that are scored as one.
pub struct Group {
    pub first_row: usize,
    pub references: Vec<Tokens>,
}

/// `Rows` say how a prediction is matched to its row.
enum Rows {
    Ids(Vec<String>),
    Lines(usize),
}

impl TestSet {
    pub fn read(arguments: &Evaluate) -> Result<Self> {
        let is_grouped = arguments.protocol == Protocol::Grouped;
        match (&arguments.data, &arguments.references, &arguments.sources) {
            (Some(data), ..) => Self::of_data(data, is_grouped),
            (_, Some(references), sources) if sources.is_some() == is_grouped => {
                Self::of_lines(references, sources.as_deref())
            }
            _ => Arguments::command()
                .error(
                    ErrorKind::ArgumentConflict,
                    "with --references, --protocol grouped and --sources go together",
                )
                .exit(),
        }
    }

    fn of_data(path: &Path, is_grouped: bool) -> Result<Self> {
        let mut ids = Vec::new();
        let mut rows = Vec::new();
        for passage in dataset::for_scoring(path)? {
            let reading = is_grouped.then(|| Reading::new(passage.text));
            for row in passage.rows {
                let source = reading.as_ref().and_then(|reading| {
                    Some(
                        reading
                            .span(reading.window(&row.answer_tokens(reading)?))
                            .of(reading.text()),
                    )
                });
                ids.push(id_text(&row.id));
                rows.push((source.map(tokens), tokens(&row.question)));
            }
        }
        if rows.iter().all(|(_, question)| question.is_empty()) {
            return Err(Error::file(files::name(path), "no row has a question to score against"));
        }
        Ok(Self { groups: group(rows), rows: Rows::Ids(ids) })
    }

    fn of_lines(path: &Path, sources: Option<&Path>) -> Result<Self> {
        let references = lines(path, 0)?;
        if references.is_empty() {
            return Err(Error::file(files::name(path), "the file has no questions"));
        } else if let Some(line) = references.iter().position(Vec::is_empty) {
            return Err(Error::file(
                files::name(path),
                format!("line {} has no question", line + 1),
            ));
        }
        let count = references.len();
        let mut sources =
            sources.map(|path| aligned_lines(path, count)).transpose()?.into_iter().flatten();
        let rows = references.into_iter().map(|reference| (sources.next(), reference));
        Ok(Self { groups: group(rows), rows: Rows::Lines(count) })
    }

    /// Returns one prediction for each row. A row that has none gets an empty one.
    pub fn read_predictions(&self, path: &Path) -> Result<Vec<Tokens>> {
        let ids = match &self.rows {
            Rows::Ids(ids) => ids,
            Rows::Lines(count) => return aligned_lines(path, *count),
        };
        let file = files::name(path);
        let questions = predictions::parse(&file, &files::read_data(path)?)?;
        let missing: Vec<_> = ids.iter().filter(|id| !questions.contains_key(*id)).collect();
        if missing.len() == ids.len() {
            return Err(Error::file(
                file,
                format!("no prediction has the id of a row of --data, such as {}", ids[0]),
            ));
        } else if let Some(first) = missing.first() {
            let count = missing.len();
            notice(format_args!(
                "{file}: rows without a prediction, scored as empty: {count}. The first is {first}."
            ));
        }
        let known: HashSet<_> = ids.iter().collect();
        let strays = questions
            .iter()
            .filter(|(id, question)| !question.is_empty() && !known.contains(id))
            .count();
        if strays > 0 {
            notice(format_args!("{file}: predictions for no scored row, left out: {strays}."));
        }
        Ok(ids
            .iter()
            .map(|id| questions.get(id).map(|question| tokens(question)).unwrap_or_default())
            .collect())
    }
}

/// Pools the references of rows with the same source. A row without a source stays alone.
fn group(rows: impl IntoIterator<Item = (Option<Tokens>, Tokens)>) -> Vec<Group> {
    let mut groups = Vec::new();
    let mut places = HashMap::new();
    for (row, (source, reference)) in rows.into_iter().enumerate() {
        let place =
            source.map_or(groups.len(), |source| *places.entry(source).or_insert(groups.len()));
        if place == groups.len() {
            groups.push(Group { first_row: row, references: Vec::new() });
        }
        groups[place].references.push(reference);
    }
    groups
}

/// Returns each line's tokens, without the blank lines that end the file after line `kept`.
fn lines(path: &Path, kept: usize) -> Result<Vec<Tokens>> {
    let text = files::read_data(path)?.replace("\r\n", "\n");
    let mut lines: Vec<Tokens> = text
        .split_terminator(['\n', '\r'])
        .map(|line| line.split_whitespace().map(|token| token.nfc().collect()).collect())
        .collect();
    lines.truncate(
        lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1).max(kept),
    );
    Ok(lines)
}

fn aligned_lines(path: &Path, count: usize) -> Result<Vec<Tokens>> {
    let lines = lines(path, count)?;
    let fault = if lines.len() != count {
        format!("the file has {} lines, but --references has {count}", lines.len())
    } else if lines[0].first().is_some_and(|token| token.starts_with("{\"")) {
        "this is JSON, which goes with --data. --references takes plain lines".into()
    } else {
        return Ok(lines);
    };
    Err(Error::file(files::name(path), fault))
}
