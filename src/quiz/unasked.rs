//! This module decides when unchecked questions are replaced, which is the one change that is made
//! to a quiz unasked.

use super::{Kind, Question, Quiz, UncheckedSet};

impl Question {
    /// Returns whether a checked question may take its place.
    pub fn may_be_remade(&self) -> bool {
        self.unchecked && !self.kept && self.source.is_some()
    }
}

impl Quiz {
    /// Notes that the quiz has been printed, exported or shown to students.
    pub fn hand_out(&mut self) {
        self.handed_out = true;
        self.keep_unchecked();
    }

    /// Leaves the unchecked questions as they are.
    pub fn keep_unchecked(&mut self) {
        self.awaiting_checker.clear();
    }

    /// Notes that a question is to be made again as one of `kinds`, when the checker is there.
    pub fn await_checker(&mut self, id: u32, kinds: &[Kind]) {
        if self.handed_out {
            return;
        }
        self.stop_awaiting_checker(&[id]);
        match self.awaiting_checker.iter_mut().find(|set| set.kinds == kinds) {
            Some(set) => set.ids.push(id),
            None => self.awaiting_checker.push(UncheckedSet { ids: vec![id], kinds: kinds.into() }),
        }
    }

    pub fn awaits_checker(&self, id: u32) -> bool {
        self.awaiting_checker.iter().any(|set| set.ids.contains(&id))
    }

    pub fn stop_awaiting_checker(&mut self, ids: &[u32]) {
        self.awaiting_checker.retain_mut(|set| {
            set.ids.retain(|id| !ids.contains(id));
            !set.ids.is_empty()
        });
    }

    /// Returns the first set that still has a question to be made again.
    pub fn due_for_checker(&self) -> Option<&UncheckedSet> {
        let is_due = |set: &&UncheckedSet| {
            let can_be_made =
                !set.kinds.is_empty() && set.kinds.iter().all(|kind| Kind::MADE.contains(kind));
            can_be_made && self.remakeable().any(|question| set.ids.contains(&question.id))
        };
        self.awaiting_checker.iter().find(is_due)
    }

    /// Returns the unchecked questions that the teacher has neither touched nor handed out.
    pub fn remakeable(&self) -> impl Iterator<Item = &Question> {
        self.questions
            .iter()
            .filter(|it| !self.handed_out && it.may_be_remade() && Kind::MADE.contains(&it.kind))
    }

    /// Has all of those made again, each in its own kind.
    pub fn ask_for_checker(&mut self) {
        for (id, kind) in
            Vec::from_iter(self.remakeable().map(|question| (question.id, question.kind)))
        {
            self.await_checker(id, &[kind]);
        }
    }
}
