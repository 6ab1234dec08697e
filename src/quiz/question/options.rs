//! This module moves wrong options between a question and its reserve.

use std::mem::take;

use super::{
    Question, WRONG_OPTIONS,
    phrases::{are_same, mentions},
};

impl Question {
    /// Puts the options at the head of the reserve, for when it is multiple choice again.
    pub(super) fn rest_distractors(&mut self) {
        let mut options = take(&mut self.distractors);
        if options.iter().all(|option| option.trim().is_empty()) {
            options.clear();
        }
        self.resting_distractors = options.len();
        self.other_distractors.splice(..0, options);
    }

    /// Takes back the options that it last had, or else the best in reserve.
    pub(super) fn take_up_distractors(&mut self) {
        let resting = take(&mut self.resting_distractors).min(self.other_distractors.len());
        self.distractors.extend(self.other_distractors.drain(..resting));
        if self.distractors.is_empty() {
            self.distractors = (0..WRONG_OPTIONS)
                .map(|_| self.take_spare_distractor().unwrap_or_default())
                .collect();
        }
        for at in 0..self.distractors.len() {
            let option = &self.distractors[at];
            if !option.trim().is_empty()
                && self.right_answers().any(|right| are_same(right, option))
            {
                let spare = self.take_spare_distractor().unwrap_or_default();
                self.other_distractors.push(std::mem::replace(&mut self.distractors[at], spare));
            }
        }
    }

    pub fn take_spare_distractor(&mut self) -> Option<String> {
        self.next_spare_distractor().map(|at| self.other_distractors.remove(at))
    }

    /// Returns the place of the best option in reserve that is still wrong, and still suits the
    /// question.
    pub fn next_spare_distractor(&self) -> Option<usize> {
        if self.asks_something_else() {
            return None;
        }
        // The machine has checked its options against its own key only.
        let is_corrected = self.is_corrected();
        let may_be_right = |option: &str| {
            let overlaps = |right: &str| mentions(right, option) || mentions(option, right);
            self.right_answers()
                .any(|right| are_same(right, option) || (is_corrected && overlaps(right)))
        };
        let is_in_use = |option: &str| self.distractors.iter().any(|used| are_same(used, option));
        self.other_distractors
            .iter()
            .position(|it| !it.trim().is_empty() && !may_be_right(it) && !is_in_use(it))
    }

    fn right_answers(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.phrase()).chain(self.accepted.iter().map(String::as_str))
    }
}
