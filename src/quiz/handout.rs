//! This module defines what a worksheet holds, whether it is printed or saved for Word.

use serde::{Deserialize, Serialize};

use super::{
    Kind, Question, Quiz,
    versions::{letter, orders},
};

pub const MAX_VERSIONS: usize = 4;
const OPEN_ANSWER_LINES: usize = 5;
/// `LETTERS_PER_LINE` is about what a hand fits on a line.
const LETTERS_PER_LINE: usize = 50;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    pub paper: Paper,
    pub versions: usize,
    pub reading: bool,
    pub word_bank: bool,
    pub large_print: bool,
    pub keys: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            paper: Paper::A4,
            versions: 1,
            reading: false,
            word_bank: false,
            large_print: false,
            keys: true,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Paper {
    A4,
    Letter,
}

impl Paper {
    /// Returns the paper's name, which CSS knows too.
    #[cfg(feature = "page")]
    pub fn name(self) -> &'static str {
        match self {
            Self::A4 => "A4",
            Self::Letter => "Letter",
        }
    }
}

pub struct Version<'a> {
    pub quiz: &'a Quiz,
    layout: Layout,
    /// Versions count from 0.
    pub number: usize,
    pub questions: Vec<&'a Question>,
}

impl<'a> Version<'a> {
    pub fn all(quiz: &'a Quiz, layout: Layout) -> Vec<Self> {
        let version = |(number, order): (usize, Vec<usize>)| Self {
            quiz,
            layout,
            number,
            questions: order.into_iter().map(|index| &quiz.questions[index]).collect(),
        };
        orders(&quiz.questions, layout.versions).into_iter().enumerate().map(version).collect()
    }

    /// Returns the version's letter, unless it is the only one.
    pub fn letter(&self) -> Option<char> {
        (self.layout.versions > 1).then(|| letter(self.number))
    }

    /// Returns a label such as "(2 points)", unless every question is worth one point.
    pub fn points_label(&self, question: &Question) -> Option<String> {
        let is_shown = self.questions.iter().any(|other| other.points != 1.0);
        is_shown.then(|| {
            format!("({} point{})", question.points, if question.points == 1.0 { "" } else { "s" })
        })
    }

    /// Returns the reading, if the layout wants it. A first line that repeats the title is left
    /// out.
    pub fn reading(&self) -> Option<&'a str> {
        let Quiz { reading, .. } = self.quiz;
        let has_title = |(first_line, _): &(&str, &str)| first_line.trim() == self.quiz.heading();
        let body = reading
            .trim()
            .split_once('\n')
            .filter(has_title)
            .map_or(&**reading, |(_, body)| body)
            .trim();
        (self.layout.reading && !body.is_empty()).then_some(body)
    }

    /// Returns the typed answers in an order that tells nothing, if the layout wants them.
    pub fn word_bank(&self) -> Option<Vec<&'a str>> {
        let written = self.quiz.questions.iter().filter(|question| question.kind.is_typed());
        let mut words: Vec<&str> =
            written.map(|it| it.answer.trim()).filter(|word| !word.is_empty()).collect();
        words.sort_by_key(|word| word.to_lowercase());
        words.dedup_by_key(|word| word.to_lowercase());
        (self.layout.word_bank && !words.is_empty()).then_some(words)
    }
}

impl Question {
    /// Returns how many lines a student gets to write on.
    pub fn answer_lines(&self) -> usize {
        match self.kind {
            Kind::ShortAnswer => {
                self.answer.chars().count().div_ceil(LETTERS_PER_LINE).clamp(1, OPEN_ANSWER_LINES)
            }
            Kind::Open => OPEN_ANSWER_LINES,
            _ => 0,
        }
    }

    /// Returns its text, cut at each of a fill-in's gaps.
    pub fn between_gaps(&self) -> Vec<&str> {
        let mut rest = self.question.as_str();
        let mut pieces = Vec::new();
        while let Some((before, after)) =
            rest.split_once("__").filter(|_| self.kind == Kind::FillIn)
        {
            pieces.push(before);
            rest = after.trim_start_matches('_');
        }
        pieces.push(rest);
        pieces
    }

    /// Returns the question and its page, as an answer key reminds the marker of them.
    pub fn reminder(&self) -> String {
        self.page.map_or(self.question.clone(), |page| format!("{} (p. {page})", self.question))
    }
}
