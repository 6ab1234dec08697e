//! A quiz as plain data. `docs/formats.md` describes its JSON.

pub mod explanation;

use std::fmt;

use serde::{Deserialize, Serialize};

use self::explanation::Explanation;
use crate::text::Span;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Quiz {
    version: u32,
    pub questions: Vec<Question>,
    pub notices: Vec<String>,
    /// The text that the questions' sources point into.
    pub reading: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    ShortAnswer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub kind: Kind,
    pub question: String,
    pub answer: String,
    pub distractors: Vec<String>,
    pub sentence: String,
    pub source: Source,
    /// The model was unsure, so the wording needs a careful look.
    pub doubtful: bool,
    /// Only if it was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

/// Where a question's answer and sentence stand in the reading.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub answer: Span,
    pub sentence: Span,
}

impl Question {
    /// Where the answer stands in `sentence`, which holds only the start of a very long one.
    pub fn answer_in_sentence(&self) -> Span {
        let inside = |at: usize| at.saturating_sub(self.source.sentence.start).min(self.sentence.len());
        Span::new(inside(self.source.answer.start), inside(self.source.answer.end))
    }
}

impl Quiz {
    pub fn new(reading: String, questions: Vec<Question>) -> Self {
        Self { version: VERSION, questions, notices: Vec::new(), reading }
    }
}

/// Numbered questions with their answers.
impl fmt::Display for Quiz {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (number, Question { question, answer, doubtful, explanation, .. }) in (1..).zip(&self.questions) {
            let (gap, warning) =
                (if number > 1 { "\n" } else { "" }, if *doubtful { "  (check the wording)" } else { "" });
            let (label, answer) =
                (format!("{number}. "), answer.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
            writeln!(
                formatter,
                "{gap}{label}{question}{warning}\n{:indent$}Answer: {answer}",
                "",
                indent = label.len()
            )?;
            for line in explanation.as_ref().map(Explanation::to_string).unwrap_or_default().lines() {
                writeln!(formatter, "{:indent$}{line}", "", indent = label.len() + 2)?;
            }
        }
        Ok(())
    }
}
