//! This module reads a file of questions for one purpose, and reports the rows that do not serve
//! it.

use std::{
    io::{self, BufReader, Read},
    path::Path,
};

use indicatif::ProgressBar;
use sha2::{Digest, Sha256};

use super::{
    examples_file, files,
    progress::{bar, notice},
};
use crate::{
    corpus::{
        passage::{FlawCounts, Passage, Row},
        rows,
    },
    error::{Error, Result},
};

pub struct Dataset {
    pub passages: Vec<Passage>,
    /// `hash` is the SHA-256 of the file's text.
    pub hash: String,
}

/// Returns the rows that can be learned from. No others are kept in memory.
pub fn usable(path: &Path) -> Result<Dataset> {
    let mut flaws = FlawCounts::default();
    let dataset = read(path, |_, row| flaws.count(row, row.flaw()))?;
    report_skipped(path, &flaws)?;
    Ok(dataset)
}

/// Returns every row of a SQuAD file, which is a fixed test set, and the usable rows of any other.
pub fn for_scoring(path: &Path) -> Result<Vec<Passage>> {
    let mut flaws = FlawCounts::default();
    let dataset = read(path, |is_squad, row| flaws.count(row, row.flaw().filter(|_| !is_squad)))?;
    report_skipped(path, &flaws)?;
    Ok(dataset.passages)
}

/// Returns every row, so that each gets a line of output.
pub fn for_predicting(path: &Path) -> Result<Vec<Passage>> {
    let mut flaws = FlawCounts::default();
    let dataset = read(path, |_, row| {
        flaws.count(row, row.answer.err());
        true
    })?;
    if flaws.flawed() > 0 {
        let file = files::name(path);
        notice(format_args!(
            "{file}: {} of {} rows get an empty question:{flaws}",
            flaws.flawed(),
            flaws.rows
        ));
    }
    Ok(dataset.passages)
}

fn report_skipped(path: &Path, flaws: &FlawCounts) -> Result<()> {
    let file = files::name(path);
    if flaws.flawed() == flaws.rows {
        return Err(Error::file(
            file,
            format!("no row has both a question and an answer that is in its passage:{flaws}"),
        ));
    } else if flaws.flawed() > 0 {
        notice(format_args!(
            "{file}: {} of {} rows are skipped:{flaws}",
            flaws.flawed(),
            flaws.rows
        ));
    }
    Ok(())
}

/// Reads the rows that `keeps` accepts. `keeps` is told whether the row is of a SQuAD file.
fn read(path: &Path, mut keeps: impl FnMut(bool, &Row) -> bool) -> Result<Dataset> {
    let file = files::name(path);
    if examples_file::is_at(path) {
        return Err(Error::file(
            file,
            "prepared examples serve only for training. Use the file that they were made from",
        ));
    }
    let mut text = Metered {
        text: files::open_data(path)?,
        hasher: Sha256::new(),
        bar: bar(0, "Reading {bytes}"),
    };
    let mut passages: Vec<Passage> = Vec::new();
    rows::read(&file, BufReader::new(&mut text), |mut passage| {
        let is_squad = passage.article.is_some();
        passage.rows.retain(|row| keeps(is_squad, row));
        // SQuAD's paragraphs all keep their places, by which a resumed run holds out the same ones.
        match passages.last_mut() {
            Some(last) if !is_squad && last.text == passage.text => {
                last.rows.append(&mut passage.rows)
            }
            _ if is_squad || !passage.rows.is_empty() => passages.push(passage),
            _ => {}
        }
    })?;
    Ok(Dataset { passages, hash: hex::encode(text.hasher.finalize()) })
}

/// `Metered` hashes and counts what passes through it.
struct Metered<R> {
    text: R,
    hasher: Sha256,
    bar: ProgressBar,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(into)?;
        self.hasher.update(&into[..count]);
        self.bar.inc(count as u64);
        Ok(count)
    }
}
