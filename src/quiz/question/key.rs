//! This module keeps a question's accepted answers in step with its one key.

use std::mem::take;

use serde::{Deserialize, Serialize};

use super::{
    Kind, Question, TRUE,
    phrases::{are_same, in_gap, mentions, terms},
};
use crate::text::words::is_content_word;

/// Words that open with so many of the same letters are taken for spellings of one word.
const STEM_LETTERS: usize = 4;

/// An `EarlierAnswer` is an answer that was accepted for another key. It counts again if that key
/// comes back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlierAnswer {
    pub answer: String,
    pub key: String,
    /// A `typed` answer may be the teacher's, so it never goes out of sight.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub typed: bool,
}

impl EarlierAnswer {
    /// Returns whether it repeats a word, a number or the initials of its own key that `key` lacks.
    fn contradicts(&self, key: &str) -> bool {
        let present = word_parts(key);
        let former = word_parts(&self.key);
        let given = word_parts(&self.answer);
        let are_alike = |one: &str, other: &str| {
            let shared = one
                .chars()
                .zip(other.chars())
                .take_while(|(one, other)| one == other && one.is_alphabetic());
            one == other || shared.count() >= STEM_LETTERS
        };
        let mut lost = former.iter().filter(|part| !present.contains(part));
        let initials = |parts: &[String]| {
            String::from_iter(parts.iter().filter_map(|part| part.chars().next()))
        };
        let is_short_form = former.len() > 1
            && given.concat() == initials(&former)
            && initials(&former) != initials(&present);
        is_short_form || lost.any(|part| given.iter().any(|other| are_alike(part, other)))
    }
}

/// Returns the runs of letters or of digits that carry a phrase's meaning: "7" and "m" in "the
/// $7m".
fn word_parts(phrase: &str) -> Vec<String> {
    let mut parts = Vec::new();
    for term in terms(phrase).iter().filter(|term| is_content_word(term)) {
        let letters = term.split(|letter: char| !letter.is_alphabetic());
        let digits = term.split(|letter: char| !letter.is_numeric());
        parts.extend(digits.chain(letters).filter(|part| !part.is_empty()).map(String::from));
    }
    parts
}

impl Question {
    /// Returns the key, whatever the kind. A teacher who corrects a claim just where the key stands
    /// corrects the key, and one who calls the true claim false leaves the question without a key.
    pub fn phrase(&self) -> &str {
        let stored = self.stored_key();
        if self.kind != Kind::TrueFalse || !self.is_retyped() {
            return stored;
        }
        match self.gapped_wordings().find_map(|gapped| in_gap(gapped, &self.question)) {
            Some(stated) if self.answer == TRUE && !mentions(stated, stored) => stated,
            Some(stated) if self.answer != TRUE && are_same(stated, stored) => "",
            _ => stored,
        }
    }

    /// Returns whether the teacher has given it a key that its sentence does not have.
    pub fn departs_from_sentence(&self) -> bool {
        let has_key = self.kind != Kind::Open;
        has_key
            && !self.sentence.is_empty()
            && self.is_corrected()
            && !mentions(&self.sentence, self.phrase())
    }

    /// Returns the sentence that a student reads after answering. There is none if it would
    /// contradict the key.
    pub fn quotation(&self) -> &str {
        if self.departs_from_sentence() { "" } else { &self.sentence }
    }

    /// Returns the key that the accepted answers were last matched with.
    pub(super) fn stored_key(&self) -> &str {
        if self.kind != Kind::TrueFalse {
            return &self.answer;
        }
        let last_used = || self.other_wordings.iter().find(|other| other.kind != Kind::TrueFalse);
        self.phrase
            .as_deref()
            .or_else(|| last_used().map(|other| other.answer.as_str()))
            .unwrap_or_default()
    }

    /// Changes the key. The machine's variants of the old key stop counting, and so do the
    /// teacher's that repeat it. The teacher's others stay, but need a look. Each is judged by the
    /// key that it was given for, so the keystrokes on the way to a new key decide nothing.
    pub fn replace_key(&mut self, key: String) {
        let drafted = self.note_draft().accepted.clone();
        let former = self.stored_key().to_owned();
        if !are_same(&former, &key) {
            for answer in self.accepted.iter().filter(|answer| !answer.trim().is_empty()) {
                let is_noted = self.earlier_answers.iter().any(|earlier| earlier.answer == *answer);
                if !is_noted && !former.trim().is_empty() {
                    let typed = !drafted.contains(answer);
                    self.earlier_answers.push(EarlierAnswer {
                        answer: answer.clone(),
                        key: former.clone(),
                        typed,
                    });
                }
            }
            self.follow_key(&key);
            self.explanation = None;
        }
        match self.kind {
            Kind::TrueFalse => self.phrase = Some(key),
            _ => self.answer = key,
        }
    }

    fn follow_key(&mut self, key: &str) {
        for earlier in take(&mut self.earlier_answers) {
            let is_back = are_same(&earlier.key, key);
            let counts = is_back || (earlier.typed && !earlier.contradicts(key));
            if !counts {
                self.accepted.retain(|answer| *answer != earlier.answer);
            } else if !self.accepted.contains(&earlier.answer) {
                self.accepted.push(earlier.answer.clone());
            }
            if !is_back {
                self.earlier_answers.push(earlier);
            }
        }
    }

    /// Drops the machine's variants of a key that was changed without them: by hand in a file, or
    /// by an earlier release. The other accepted answers stay as the file has them.
    pub fn drop_stale_variants(&mut self) {
        if self.accepted.is_empty() {
            return;
        }
        let draft = self.draft.clone().unwrap_or_else(|| self.inferred_draft());
        if are_same(&draft.key, self.stored_key()) {
            return;
        }
        // Without a note, a variant only seems to be the machine's.
        let typed = self.draft.is_none();
        let stale: Vec<String> =
            self.accepted.extract_if(.., |answer| draft.accepted.contains(answer)).collect();
        for answer in stale {
            self.earlier_answers.push(EarlierAnswer { answer, key: draft.key.clone(), typed });
            self.draft = Some(draft.clone());
        }
    }

    /// Returns whether an answer that the teacher gave for another key still counts.
    pub(super) fn has_unconfirmed_answers(&self) -> bool {
        self.earlier_answers.iter().any(|earlier| self.accepted.contains(&earlier.answer))
    }
}
