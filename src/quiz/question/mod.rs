//! This module defines one question, with the other ways in which it could be put.
//!
//! A question has one key, which no change of kind or wording touches. Wordings, wrong options and
//! accepted answers remember the key that they were made for, and are used only while they suit the
//! present one.

mod draft;
pub mod flaws;
mod key;
mod options;
pub mod phrases;
mod wordings;

use serde::{Deserialize, Serialize};

use self::{draft::Draft, key::EarlierAnswer};
use super::explanation::Explanation;
use crate::text::Span;

/// These two are the answers of a true/false question.
pub const TRUE: &str = "True";
pub const FALSE: &str = "False";
/// `GAP` is what stands for the answer in a fill-in.
pub const GAP: &str = "_____";
/// A multiple-choice question starts with so many wrong options.
pub const WRONG_OPTIONS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    #[default]
    ShortAnswer,
    MultipleChoice,
    FillIn,
    TrueFalse,
    /// Only a teacher writes these. The answer is a model, not a key.
    #[cfg_attr(feature = "cli", value(skip))]
    Open,
}

impl Kind {
    /// Askwright makes these kinds.
    pub const MADE: [Self; 4] =
        [Self::ShortAnswer, Self::MultipleChoice, Self::FillIn, Self::TrueFalse];

    pub fn name(self) -> &'static str {
        match self {
            Self::ShortAnswer => "Short answer",
            Self::MultipleChoice => "Multiple choice",
            Self::FillIn => "Fill-in",
            Self::TrueFalse => "True/false",
            Self::Open => "Open",
        }
    }

    /// Returns whether a student's own words are matched with the key.
    pub fn is_typed(self) -> bool {
        matches!(self, Self::ShortAnswer | Self::FillIn)
    }

    /// Returns the kind of the wordings that suit it.
    pub fn worded_as(self) -> Self {
        match self {
            Self::MultipleChoice | Self::Open => Self::ShortAnswer,
            other => other,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// `id` fixes its place, and its options' places, in each printed version. It is 0 until the
    /// question joins a quiz.
    #[serde(default)]
    pub id: u32,
    #[serde(default)]
    pub kind: Kind,
    pub question: String,
    pub answer: String,
    /// `phrase` is the key, while `answer` is taken by True or False. [`Self::phrase`] gives it for
    /// every kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phrase: Option<String>,
    #[serde(default)]
    pub distractors: Vec<String>,
    /// `answer_slot` says how many of `distractors` come before the answer, ahead of any shuffling.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub answer_slot: usize,
    /// `accepted` holds other typed answers that are marked right.
    #[serde(default)]
    pub accepted: Vec<String>,
    /// `earlier_answers` holds the answers that were accepted for another key.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_answers: Vec<EarlierAnswer>,
    #[serde(default = "one_point")]
    pub points: f32,
    #[serde(default)]
    pub feedback: String,
    #[serde(default)]
    pub sentence: String,
    /// There is no source for a teacher's own question, or once its sentence has left the reading.
    #[serde(default)]
    pub source: Option<Source>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// The model was unsure, so the question needs a careful look.
    #[serde(default)]
    pub doubtful: bool,
    /// What is in doubt, while it is `doubtful`. Without this, it is the wording.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
    /// An `unchecked` question was made without the checker.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unchecked: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// The sentence of an `outdated` question has changed or has left the reading, and the teacher
    /// has not looked since.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outdated: bool,
    /// `former_sentence` is the sentence as it was, while the question is `outdated`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub former_sentence: Option<String>,
    /// The teacher asked for a `kept` question or changed it, so nothing replaces it, and it is a
    /// training example.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub kept: bool,
    /// The other wordings are of every kind, best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_wordings: Vec<Wording>,
    /// `other_distractors` holds wrong options that are not in use, best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_distractors: Vec<String>,
    /// `resting_distractors` says how many of the first `other_distractors` were its options when
    /// it was last multiple choice.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub resting_distractors: usize,
    /// `carried` is the wording of another kind that `question` was taken from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub carried: Option<Box<Wording>>,
    /// `draft` is the machine's part in it, which is noted at its first change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draft: Option<Box<Draft>>,
    /// There is an explanation only if it was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

fn one_point() -> f32 {
    1.0
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wording {
    /// The kind is one that [`Kind::worded_as`] returns.
    pub kind: Kind,
    pub question: String,
    /// `answer` is a claim's True or False, or else the key that it was written for.
    pub answer: String,
    /// `phrase` is the key that a claim was written for. Without one, that is the machine's key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phrase: Option<String>,
    /// `typed` is true if the teacher typed the wording.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub typed: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub doubtful: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

/// An `Origin` is what first wrote a question.
/// The part of a doubtful question that is likeliest to be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Doubt {
    Wording,
    Key,
    Options,
}

impl Question {
    /// Tells the teacher what to look at, if the question is doubtful.
    pub fn warning(&self) -> Option<&'static str> {
        self.doubtful.then_some(match self.doubt {
            Some(Doubt::Key) => "Check the key",
            Some(Doubt::Options) => "Check the options",
            Some(Doubt::Wording) | None => "Check the wording",
        })
    }
}

/// What first wrote a question.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Hybrid,
    Siriqg,
    /// `Parse` is a transformation of the sentence's tree.
    Parse,
}

/// A `Source` says where a question's answer and sentence stand in the reading.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub answer: Span,
    pub sentence: Span,
}

impl Question {
    pub fn new(kind: Kind) -> Self {
        Self { kind, points: one_point(), ..Self::default() }
    }

    /// Returns where the phrase that is asked about stands in `sentence`, which holds only the
    /// start of a very long one.
    pub fn answer_in_sentence(&self) -> Option<Span> {
        let span = match self.source {
            Some(Source { answer, sentence }) => {
                let inside = |at: usize| at.saturating_sub(sentence.start).min(self.sentence.len());
                Span::new(inside(answer.start), inside(answer.end))
            }
            None => {
                let drafted = self.draft.as_ref().map_or("", |draft| &draft.key);
                let find = |phrase: &str| {
                    self.sentence.find(phrase).map(|at| Span::new(at, at + phrase.len()))
                };
                find(self.stored_key()).or_else(|| find(drafted))?
            }
        };
        Some(span).filter(|span| span.is_in(&self.sentence) && !span.is_empty())
    }

    /// Changes the kind. The key stays, and so does a wording that the teacher typed. Changing back
    /// loses nothing.
    pub fn change_kind(&mut self, kind: Kind) {
        self.note_draft();
        let was_choice = self.kind == Kind::MultipleChoice;
        if kind.worded_as() != self.kind.worded_as() {
            self.use_wording(self.wording_for(kind), kind);
        }
        self.kind = kind;
        match (was_choice, kind == Kind::MultipleChoice) {
            (true, false) => self.rest_distractors(),
            (false, true) => self.take_up_distractors(),
            _ => {}
        }
    }
}
