//! This module holds the changes that a teacher makes to one question.

use std::mem::{replace, take};

pub use crate::quiz::question::flaws::Flaw;
use crate::quiz::{Doubt, Kind, Question, Wording, question::phrases::are_same};

impl Flaw {
    /// Returns whether the question may be right as it is, so that the teacher's word is enough.
    pub fn can_be_confirmed(self) -> bool {
        matches!(
            self,
            Self::ChangedSentence
                | Self::LostSentence
                | Self::UnconfirmedClaim
                | Self::ClaimForQuestion
                | Self::UnconfirmedAnswers
        )
    }
}

impl Question {
    pub fn set_wording(&mut self, text: String) {
        self.note_draft();
        self.question = text;
        self.explanation = None;
        self.origin = None;
        self.settle(Doubt::Wording);
        self.settle(Doubt::Key);
        self.unchecked = false;
        self.note_correction();
    }

    /// Takes the mark off a question whose doubtful `part` the teacher has changed.
    fn settle(&mut self, part: Doubt) {
        if self.doubt.unwrap_or(Doubt::Wording) == part {
            self.doubtful = false;
            self.doubt = None;
        }
    }

    pub fn set_distractor(&mut self, index: usize, text: String) {
        self.distractors[index] = text;
        self.settle(Doubt::Options);
    }

    /// Sets the key, or a claim's True or False.
    pub fn set_answer(&mut self, answer: String) {
        self.settle(Doubt::Key);
        if self.kind == Kind::TrueFalse {
            self.note_draft();
            self.answer = answer;
            self.accept_sentence();
        } else {
            self.replace_key(answer);
            self.note_correction();
        }
    }

    /// Sets the other answers that count for the present key.
    pub fn set_accepted(&mut self, answers: Vec<String>) {
        let key = self.phrase().to_owned();
        let draft = self.note_draft();
        if !are_same(&draft.key, &key) {
            draft.accepted.retain(|variant| !answers.contains(variant));
        }
        let former = replace(&mut self.accepted, answers);
        self.earlier_answers
            .retain(|it| !former.contains(&it.answer) && !self.accepted.contains(&it.answer));
    }

    /// Returns the teacher's accepted answers that stopped counting when the key changed.
    pub fn lapsed_answers(&self) -> Vec<String> {
        let lapsed = self
            .earlier_answers
            .iter()
            .filter(|it| it.typed && !self.accepted.contains(&it.answer));
        lapsed.map(|earlier| earlier.answer.clone()).collect()
    }

    pub fn accept_lapsed_answers(&mut self) {
        self.set_accepted([self.accepted.clone(), self.lapsed_answers()].concat());
    }

    pub fn forget_lapsed_answers(&mut self) {
        self.earlier_answers
            .retain(|earlier| !earlier.typed || self.accepted.contains(&earlier.answer));
    }

    /// Takes the teacher's word that the question is right in spite of its first flaw.
    pub fn confirm(&mut self) {
        match self.first_flaw() {
            Some(Flaw::ChangedSentence | Flaw::LostSentence) => self.accept_sentence(),
            Some(Flaw::UnconfirmedClaim | Flaw::ClaimForQuestion) => {
                self.note_draft().checksum = None
            }
            Some(Flaw::UnconfirmedAnswers) => self.set_accepted(self.accepted.clone()),
            _ => {}
        }
    }

    /// Returns the wordings that it can take in the place of its own.
    pub fn offered_wordings(&self) -> Vec<Wording> {
        let mut wordings = self.suiting_wordings(self.kind);
        wordings.retain(|wording| wording.question != self.question);
        wordings
    }

    /// Takes one of [`Self::offered_wordings`]. The key stays.
    pub fn pick_wording(&mut self, index: usize) {
        if let Some(wording) = self.offered_wordings().into_iter().nth(index) {
            self.use_wording(wording, self.kind);
        }
    }

    /// Takes the next unused wrong option for this one, which goes to the back of the queue.
    pub fn swap_distractor(&mut self, index: usize) {
        if let Some(spare) = self.take_spare_distractor() {
            let former = replace(&mut self.distractors[index], spare);
            self.settle(Doubt::Options);
            self.other_distractors.extend(Some(former).filter(|former| !former.trim().is_empty()));
        }
    }

    pub fn add_distractor(&mut self) {
        let spare = self.take_spare_distractor();
        self.distractors.push(spare.unwrap_or_default());
    }

    /// Makes a wrong option the answer. Every text keeps its letter, so sheets that are printed
    /// stay true.
    pub fn make_right(&mut self, index: usize) {
        let mut options = take(&mut self.distractors);
        let slot = self.answer_slot.min(options.len());
        options.insert(slot, self.answer.clone());
        self.answer_slot = index + usize::from(index >= slot);
        self.set_answer(options.remove(self.answer_slot));
        self.distractors = options;
    }
}
