//! This module tells the machine's part of a question from the teacher's, also in a file that was
//! edited by hand.

use serde::{Deserialize, Serialize};

use super::{
    Kind, Question, TRUE,
    phrases::{are_same, filled, mentions},
};
use crate::{quiz::versions::hash, text::words::fold};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    /// `key` is the key that the machine wrote for. It is empty for a teacher's own question.
    pub key: String,
    /// `accepted` holds the machine's variants of that key.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<String>,
    /// `checksum` is the checksum of the last wording that the program put on the question. Any
    /// other wording was typed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checksum: Option<u32>,
}

impl Question {
    /// Notes the machine's part before a change hides it.
    pub fn note_draft(&mut self) -> &mut Draft {
        let draft = self.draft.take().unwrap_or_else(|| self.inferred_draft());
        self.draft.insert(draft)
    }

    /// Returns the draft of a question that has no note of one: a new question, or one from a file.
    pub(super) fn inferred_draft(&self) -> Box<Draft> {
        let key = self.drafted_key();
        let is_untouched =
            !self.kept && !self.other_wordings.is_empty() && are_same(key, self.stored_key());
        let is_machines = |answer: &&String| is_untouched || self.is_usual_variant(answer, key);
        Box::new(Draft {
            key: key.into(),
            accepted: self.accepted.iter().filter(is_machines).cloned().collect(),
            checksum: self.seems_drafted().then(|| self.checksum()),
        })
    }

    /// Returns the key that the machine wrote for, or nothing.
    pub(super) fn drafted_key(&self) -> &str {
        if let Some(draft) = &self.draft {
            return &draft.key;
        }
        // Wordings that have been in use come first, and may have an answer that the teacher typed.
        let mut unused =
            self.other_wordings.iter().rev().filter(|other| other.kind != Kind::TrueFalse);
        let written = unused.clone().find(|other| other.origin.is_some()).or_else(|| unused.next());
        let marked = self
            .answer_in_sentence()
            .filter(|_| !self.outdated)
            .map(|span| span.of(&self.sentence));
        written.map(|wording| wording.answer.as_str()).or(marked).unwrap_or_default()
    }

    /// Returns whether the key is another answer than the machine's.
    pub fn is_corrected(&self) -> bool {
        let drafted = self.drafted_key();
        !drafted.is_empty() && !are_same(drafted, self.phrase())
    }

    /// Returns whether the teacher has typed the present wording, or has changed a claim's True or
    /// False.
    pub fn is_retyped(&self) -> bool {
        match &self.draft {
            Some(draft) => draft.checksum != Some(self.checksum()),
            None => !self.seems_drafted(),
        }
    }

    pub(super) fn checksum(&self) -> u32 {
        let verdict = if self.kind == Kind::TrueFalse { self.answer.as_str() } else { "" };
        hash(self.question.bytes().chain(verdict.bytes()))
    }

    fn seems_drafted(&self) -> bool {
        if self.origin.is_some() || (!self.kept && !self.other_wordings.is_empty()) {
            return true;
        }
        let is_sentence = |text: &str| are_same(text, &self.sentence);
        match self.kind {
            Kind::FillIn => {
                filled(&self.question, self.drafted_key()).is_some_and(|text| is_sentence(&text))
            }
            Kind::TrueFalse if self.answer == TRUE => is_sentence(&self.question),
            Kind::TrueFalse => self.answer_in_sentence().is_some_and(|span| {
                let swapped = |option| {
                    format!(
                        "{}{option}{}",
                        &self.sentence[..span.start],
                        &self.sentence[span.end..]
                    )
                };
                self.other_distractors
                    .iter()
                    .any(|option| are_same(&swapped(option), &self.question))
            }),
            _ => false,
        }
    }

    /// Returns whether `answer` is of a sort that the machine accepts: a part of `key`, another
    /// spelling of its number, or the name that the sentence gives just after it.
    fn is_usual_variant(&self, answer: &str, key: &str) -> bool {
        let follows = |link: &str| mentions(&self.sentence, &format!("{key} {link} {answer}"));
        let is_named =
            !key.is_empty() && !answer.trim().is_empty() && (follows("") || follows("or"));
        fold(answer) != fold(key) && (mentions(key, answer) || is_named)
    }
}
