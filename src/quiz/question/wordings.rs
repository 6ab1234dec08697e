//! This module decides which wordings suit a question's key, and how a wording passes from one kind
//! to another.
//!
//! A claim is a true/false statement. It holds its key in its text, so it suits only the key that
//! it was written for, whereas a question or a gap can take a corrected key. The teacher's own
//! wording is carried across kinds, by filling or cutting its gap where that is enough.

use super::{
    Kind, Question, TRUE, Wording,
    phrases::{are_same, filled, gapped, in_gap, mentions, terms},
};
use crate::text::words::{is_content_word, rough_stem};

impl Wording {
    pub fn is_claim(&self) -> bool {
        self.kind == Kind::TrueFalse
    }

    pub fn is_true_claim(&self) -> bool {
        self.is_claim() && self.answer == TRUE
    }
}

impl Question {
    /// Returns the other wordings of `kind` that suit the key, best first.
    pub fn suiting_wordings(&self, kind: Kind) -> Vec<Wording> {
        let key = self.phrase();
        let is_other_fact = self.asks_something_else();
        // A question can take a corrected key, unless it gives that away. A claim has its key in
        // its text.
        let suits = |wording: &&Wording| {
            let takes_any_key =
                || wording.typed || !(is_other_fact || mentions(&wording.question, key));
            self.is_written_for_key(wording) || (!wording.is_claim() && takes_any_key())
        };
        let of_kind = self.other_wordings.iter().filter(|wording| wording.kind == kind.worded_as());
        let mut wordings: Vec<Wording> = of_kind.filter(suits).cloned().collect();
        if kind == Kind::TrueFalse && !wordings.iter().any(Wording::is_true_claim) {
            wordings.extend(self.restated_claim());
        }
        wordings
    }

    /// Returns the machine's true claim with a corrected key. Where the machine made none, the
    /// sentence may not be asserted.
    fn restated_claim(&self) -> Option<Wording> {
        self.other_wordings.iter().find(|wording| wording.is_true_claim() && !wording.typed)?;
        let current = Some(self.current_wording()).filter(|current| current.kind == Kind::FillIn);
        let gapped = current
            .into_iter()
            .chain(self.suiting_wordings(Kind::FillIn))
            .find(|wording| !wording.typed)?;
        let question = filled(&gapped.question, self.phrase())?;
        Some(Wording {
            kind: Kind::TrueFalse,
            question,
            answer: TRUE.into(),
            phrase: Some(self.phrase().into()),
            ..gapped
        })
    }

    /// Returns whether the teacher has changed the key and the wording so far that the machine's
    /// work is about another fact.
    pub(super) fn asks_something_else(&self) -> bool {
        if !self.is_corrected() || !self.current_wording().typed {
            return false;
        }
        let key = self.phrase();
        let drafted = self.drafted_key();
        let is_elsewhere =
            |text: &str, one: &str, other: &str| mentions(text, one) && !mentions(other, one);
        let has_moved = is_elsewhere(&self.question, drafted, key)
            || (is_elsewhere(&self.sentence, key, drafted)
                && !mentions(key, drafted)
                && !self.is_marked(key));
        let stems = |text: &str| {
            let content = terms(text).into_iter().filter(|word| is_content_word(word));
            Vec::from_iter(content.map(|word| String::from(rough_stem(&word))))
        };
        let known = stems(&self.sentence);
        let asked = stems(&self.question);
        has_moved || 3 * asked.iter().filter(|stem| known.contains(stem)).count() < asked.len()
    }

    fn is_marked(&self, phrase: &str) -> bool {
        self.source
            .and(self.answer_in_sentence())
            .is_some_and(|span| mentions(span.of(&self.sentence), phrase))
    }

    fn is_written_for_key(&self, wording: &Wording) -> bool {
        let written_for = match wording.is_claim() {
            true => wording.phrase.as_deref().unwrap_or_else(|| self.drafted_key()),
            false => &wording.answer,
        };
        are_same(written_for, self.phrase())
    }

    pub(super) fn gapped_wordings(&self) -> impl Iterator<Item = &str> {
        let all = self.carried.as_deref().into_iter().chain(&self.other_wordings);
        all.filter(|wording| wording.kind == Kind::FillIn).map(|wording| wording.question.as_str())
    }

    /// Returns the wording in use, in the kind that it was written for.
    fn current_wording(&self) -> Wording {
        let is_retyped = self.is_retyped();
        let key = self.phrase().to_owned();
        let carried = self.carried.as_deref().filter(|_| !is_retyped);
        match carried {
            Some(wording) if !wording.is_claim() => {
                return Wording { answer: key, ..wording.clone() };
            }
            // A gap that was cut from a claim takes a new key, and the claim does not.
            Some(claim) if claim.question == self.question || self.is_written_for_key(claim) => {
                return claim.clone();
            }
            _ => {}
        }
        let is_claim = self.kind == Kind::TrueFalse;
        Wording {
            kind: if carried.is_some() { Kind::FillIn } else { self.kind.worded_as() },
            question: self.question.clone(),
            answer: if is_claim { self.answer.clone() } else { key.clone() },
            phrase: is_claim.then_some(key),
            typed: is_retyped || carried.is_some(),
            doubtful: self.doubtful && self.doubt != Some(super::Doubt::Options),
            origin: self.origin,
        }
    }

    /// Returns the wording to take to `kind`: the teacher's, or else the best that there is.
    pub(super) fn wording_for(&self, kind: Kind) -> Wording {
        let current = self.current_wording();
        if (current.typed && !current.question.trim().is_empty()) || self.fits(&current, kind) {
            return current;
        }
        let best = |kind| self.suiting_wordings(kind).into_iter().next();
        // A claim asks nothing, but a sentence with a gap does.
        let gapped =
            || best(Kind::FillIn).filter(|_| current.is_claim() && kind != Kind::TrueFalse);
        best(kind).or_else(gapped).unwrap_or(current)
    }

    fn fits(&self, wording: &Wording, kind: Kind) -> bool {
        wording.kind == kind.worded_as()
            && (!wording.is_claim() || self.is_written_for_key(wording))
    }

    /// Returns the teacher's words as `kind` needs them, where putting the key in or taking it out
    /// is enough.
    fn adapted(&self, wording: &Wording, kind: Kind) -> Option<String> {
        match (wording.is_claim(), kind == Kind::TrueFalse) {
            _ if !wording.typed => None,
            (false, true) => filled(&wording.question, self.phrase()),
            (true, false) => {
                let own_gap = self
                    .gapped_wordings()
                    .find(|gapped| in_gap(gapped, &wording.question).is_some());
                let cut_gap =
                    gapped(&wording.question, self.phrase()).filter(|_| wording.is_true_claim());
                cut_gap.or(own_gap.map(String::from))
            }
            _ => None,
        }
    }

    /// Becomes a question of `kind` with `wording`. The wording that it had joins the others.
    pub fn use_wording(&mut self, wording: Wording, kind: Kind) {
        self.note_draft();
        let key = self.phrase().to_owned();
        let current = self.current_wording();
        let fits = self.fits(&wording, kind);
        let text = self.adapted(&wording, kind).unwrap_or_else(|| wording.question.clone());
        let needs_look = wording.typed && !self.is_written_for_key(&wording);
        self.replace_key(key.clone());

        for former in self.carried.take().map(|carried| *carried).into_iter().chain([current]) {
            self.forget_wording(&former);
            if !former.question.trim().is_empty() {
                self.other_wordings.insert(0, former);
            }
        }
        self.forget_wording(&wording);

        self.kind = kind;
        self.question = text;
        (self.answer, self.phrase) = match kind {
            Kind::TrueFalse if wording.is_claim() => (wording.answer.clone(), Some(key)),
            Kind::TrueFalse => (TRUE.into(), Some(key)),
            _ => (key, None),
        };
        self.doubtful = wording.doubtful || needs_look;
        self.doubt = None;
        self.origin = wording.origin;
        self.explanation = None;
        let checksum = (!fits || !wording.typed).then(|| self.checksum());
        self.note_draft().checksum = checksum;
        self.carried = (!fits).then(|| wording.into());
    }

    fn forget_wording(&mut self, wording: &Wording) {
        self.other_wordings
            .retain(|other| other.kind != wording.kind || other.question != wording.question);
    }

    /// Returns whether it has a question's text for a claim, or a claim's text for a question.
    pub(super) fn is_worded_for_another_kind(&self) -> bool {
        let is_unchanged =
            |carried: &&Wording| carried.question == self.question && !self.is_retyped();
        let carried = self.carried.as_deref().filter(is_unchanged);
        carried.is_some_and(|carried| carried.is_claim() || self.kind == Kind::TrueFalse)
    }
}
