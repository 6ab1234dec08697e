//! This module defines what every format of question data is read into.

use std::{collections::BTreeMap, fmt, ops::Range};

use serde_json::Value;

use crate::text::{Reading, Span, tokens::tokenize};

#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    /// `article` is the title of a SQuAD article, or else its number. Other formats have no
    /// articles.
    pub article: Option<String>,
    pub text: String,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The id is a string or a number, as the file has it. Rows without one are numbered.
    pub id: Value,
    pub question: String,
    pub answer: Result<Span, RowFlaw>,
    /// SQuAD's dev set has several people's answers.
    pub other_answers: Vec<Span>,
}

/// A `RowFlaw` says why a row cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowFlaw {
    NoText,
    NoAnswer,
    NoQuestion,
    NoSelectedPassage,
    YesOrNo,
    AnswerNotInText,
    ExtraCells,
}

impl RowFlaw {
    pub fn reason(self) -> &'static str {
        match self {
            Self::NoText => "no text",
            Self::NoAnswer => "no answer",
            Self::NoQuestion => "no question",
            Self::NoSelectedPassage => "no selected passage",
            Self::YesOrNo => "only yes or no for an answer",
            Self::AnswerNotInText => "an answer that is not in the text",
            Self::ExtraCells => {
                "more cells than the header; put quotes around a cell that holds the separator"
            }
        }
    }
}

impl Row {
    /// Returns the answer's tokens in `reading`, which is the row's passage.
    pub fn answer_tokens(&self, reading: &Reading) -> Option<Range<usize>> {
        reading.tokens_in(self.answer.ok()?)
    }

    /// Returns why nothing can be learned from the row.
    pub fn flaw(&self) -> Option<RowFlaw> {
        self.answer.err().or_else(|| is_blank(&self.question).then_some(RowFlaw::NoQuestion))
    }
}

pub fn is_blank(text: &str) -> bool {
    !text.contains(char::is_alphanumeric) && tokenize(text).is_empty()
}

/// Returns an id as text, so that 7, 7.0 and "7" are the same.
pub fn id_text(id: &Value) -> String {
    match id {
        Value::String(text) => text.clone(),
        other => other.to_string().trim_end_matches(".0").into(),
    }
}

/// Returns the answers of all rows that have one, in order. `readings` are those of `passages`.
pub fn answers<'a>(
    passages: &[Passage],
    readings: &'a [Reading],
) -> Vec<(&'a Reading, Range<usize>)> {
    let rows = passages
        .iter()
        .zip(readings)
        .flat_map(|(passage, reading)| passage.rows.iter().map(move |row| (row, reading)));
    rows.filter_map(|(row, reading)| Some((reading, row.answer_tokens(reading)?))).collect()
}

/// `FlawCounts` say how many rows have each flaw, and the first of them.
#[derive(Default)]
pub struct FlawCounts {
    pub rows: usize,
    found: BTreeMap<RowFlaw, (usize, Value)>,
}

impl FlawCounts {
    /// Counts a row, and says whether it is sound.
    pub fn count(&mut self, row: &Row, flaw: Option<RowFlaw>) -> bool {
        self.rows += 1;
        if let Some(flaw) = flaw {
            self.found.entry(flaw).or_insert_with(|| (0, row.id.clone())).0 += 1;
        }
        flaw.is_none()
    }

    pub fn flawed(&self) -> usize {
        self.found.values().map(|(count, _)| count).sum()
    }
}

/// The display has a line for each flaw, each after a line break.
impl fmt::Display for FlawCounts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut found = self.found.iter();
        found.try_for_each(|(flaw, (count, id))| {
            write!(out, "\n  {count} with {} (first: row {id})", flaw.reason())
        })
    }
}
