//! This module defines a quiz as plain data. `docs/formats.md` describes its JSON.

pub mod explanation;
pub mod file;
pub mod handout;
mod question;
#[cfg(any(feature = "page", test))]
pub mod review;
#[cfg(any(feature = "page", test))]
mod skips;
mod sources;
#[cfg(any(feature = "page", test))]
mod unasked;
pub mod versions;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

pub use self::question::{
    Doubt, FALSE, GAP, Kind, Origin, Question, Source, TRUE, WRONG_OPTIONS, Wording,
};
use crate::{
    clean::{Cleaned, Page},
    text::Span,
};

const VERSION: u32 = 1;
pub const MAX_QUESTIONS: usize = 2000;
pub const MAX_POINTS: f32 = 1000.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quiz {
    #[serde(default = "current_version")]
    version: u32,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub instructions: String,
    pub questions: Vec<Question>,
    /// Spares are ready to be brought in, best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spares: Vec<Question>,
    #[serde(default)]
    pub notices: Vec<String>,
    /// `reading` is the text that all spans point into.
    #[serde(default)]
    pub reading: String,
    /// `skipped` holds passages that are not to be asked about, in order and apart.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Span>,
    /// `dropped` holds the answers of removed questions, which are not offered again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<Span>,
    /// `pages` says which part of the reading stood on each page of its PDF, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pages: Vec<Page>,
    /// `key_terms` says where the reading has the terms that its document marked as key.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub key_terms: Vec<Span>,
    /// A quiz that is `handed_out` has been printed, exported or shown to students, so nothing
    /// changes it unasked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub handed_out: bool,
    /// `awaiting_checker` holds the questions that are to be made again when the checker has
    /// arrived.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    awaiting_checker: Vec<UncheckedSet>,
    /// `cut_skips` holds skipped text that was cut from the reading. It is not stored, since the
    /// teacher may have meant it to go.
    #[cfg(any(feature = "page", test))]
    #[serde(skip)]
    cut_skips: skips::CutSkips,
    /// `former` is what it had before another text took the place of its reading.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    former: Option<Former>,
}

/// An `UncheckedSet` holds questions that were made without the checker, and the kinds that were
/// asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UncheckedSet {
    pub ids: Vec<u32>,
    pub kinds: Vec<Kind>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Former {
    title: String,
    reading: String,
    skipped: Vec<Span>,
    dropped: Vec<Span>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pages: Vec<Page>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    key_terms: Vec<Span>,
}

impl From<Cleaned> for Quiz {
    fn from(Cleaned { text, skipped, pages, key_terms }: Cleaned) -> Self {
        Self { skipped, pages, key_terms, ..Self::new(text) }
    }
}

fn current_version() -> u32 {
    VERSION
}

impl Default for Quiz {
    fn default() -> Self {
        Self::new(String::new())
    }
}

impl Quiz {
    pub fn new(reading: String) -> Self {
        Self {
            version: VERSION,
            title: String::new(),
            instructions: String::new(),
            questions: Vec::new(),
            spares: Vec::new(),
            notices: Vec::new(),
            reading,
            skipped: Vec::new(),
            dropped: Vec::new(),
            pages: Vec::new(),
            key_terms: Vec::new(),
            handed_out: false,
            awaiting_checker: Vec::new(),
            #[cfg(any(feature = "page", test))]
            cut_skips: skips::CutSkips::default(),
            former: None,
        }
    }

    /// Returns the title, or what stands in for a missing one.
    pub fn heading(&self) -> &str {
        Some(self.title.trim()).filter(|title| !title.is_empty()).unwrap_or("Quiz")
    }

    /// Returns the total of points, to a hundredth.
    pub fn points(&self) -> f64 {
        self.questions
            .iter()
            .fold(0.0, |sum, question| sum + 100.0 * f64::from(question.points))
            .round()
            / 100.0
    }

    pub fn page_at(&self, offset: usize) -> Option<u32> {
        self.pages
            .iter()
            .find(|page| (page.span.start..page.span.end).contains(&offset))
            .map(|page| page.number)
    }

    /// Gives `question` the page on which its answer stands.
    pub fn with_page(&self, question: Question) -> Question {
        Question {
            page: question.source.and_then(|source| self.page_at(source.answer.start)),
            ..question
        }
    }

    /// Gives `question` an id that no other has: its own if it can keep it, or else one made from
    /// its text.
    pub fn with_id(&self, mut question: Question) -> Question {
        if question.id == 0 {
            question.id = versions::hash(question.sentence.bytes().chain(question.answer.bytes()));
        }
        let taken: HashSet<u32> =
            self.questions.iter().chain(&self.spares).map(|other| other.id).collect();
        while question.id == 0 || taken.contains(&question.id) {
            question.id = question.id.wrapping_add(1);
        }
        question
    }
}

#[cfg(test)]
pub mod testing {
    use super::*;

    pub const READING: &str =
        "Ilsa Varn founded the guild in 1604. Belmor opened a mill in 1822. Tarn exports salt.";

    /// Returns a short-answer question about the first `answer` in [`READING`].
    pub fn asking(question: &str, answer: &str) -> Question {
        let start = READING.find(answer).unwrap();
        let sentence = Span::new(
            READING[..start].rfind(". ").map_or(0, |at| at + 2),
            start + READING[start..].find('.').unwrap() + 1,
        );
        Question {
            question: question.into(),
            answer: answer.into(),
            sentence: sentence.of(READING).into(),
            source: Some(Source { answer: Span::new(start, start + answer.len()), sentence }),
            ..Question::new(Kind::ShortAnswer)
        }
    }

    pub fn quiz() -> Quiz {
        let mut quiz = Quiz::new(READING.into());
        for (question, answer) in
            [("When?", "1604"), ("What opened?", "a mill"), ("Who exports salt?", "Tarn")]
        {
            quiz.questions.push(quiz.with_id(asking(question, answer)));
        }
        quiz
    }
}
