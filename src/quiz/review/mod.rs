//! This module holds the changes that a teacher makes to a quiz, and that need no model.

mod correcting;
pub mod editing;
mod following;
pub mod history;
mod merging;
pub mod pasting;
#[cfg(test)]
mod tests;

use super::{Kind, Question, Quiz};
use crate::text::Span;

/// An edit of more bytes than this was pasted, and may be a corrected copy of what it replaced.
pub(super) const MAX_TYPED_BYTES: usize = 12;

impl Question {
    pub fn answer_span(&self) -> Option<Span> {
        Some(self.source?.answer)
    }
}

impl Quiz {
    /// Returns whether there is nothing in it to keep.
    pub fn is_blank(&self) -> bool {
        self.questions.is_empty()
            && [&self.title, &self.instructions, &self.reading]
                .iter()
                .all(|it| it.trim().is_empty())
    }

    /// Returns what tells it from others in a list: its title, or else its opening words.
    pub fn name(&self) -> String {
        const WORDS: usize = 6;
        let first_question = self.questions.first().map_or("", |question| &question.question);
        let opening =
            [&self.reading, first_question].into_iter().find_map(|text| text.trim().lines().next());
        match opening.filter(|_| self.title.trim().is_empty()) {
            Some(line) if line.split_whitespace().nth(WORDS).is_none() => {
                line.chars().take(80).collect()
            }
            Some(line) => line.split_whitespace().take(WORDS).collect::<Vec<_>>().join(" ") + "…",
            None => self.heading().into(),
        }
    }

    pub fn place_of(&self, id: u32) -> Option<usize> {
        self.questions.iter().position(|question| question.id == id)
    }

    /// Changes a question, which is then the teacher's.
    pub fn edit(&mut self, id: u32, change: impl FnOnce(&mut Question)) {
        if let Some(question) = self.questions.iter_mut().find(|question| question.id == id) {
            change(question);
            question.kept = true;
        }
    }

    /// Adds a new question among its neighbours in the reading, but not before `first_place`. If
    /// its answer has a question already, that one stays. Returns the id of the one that is in the
    /// quiz.
    pub fn offer(&mut self, question: Question, first_place: usize) -> u32 {
        let answer = question.answer_span();
        let has_same_answer = |other: &Question| answer.is_some() && other.answer_span() == answer;
        if let Some(twin) = self.questions.iter_mut().find(|other| has_same_answer(other)) {
            twin.kept |= question.kept;
            return twin.id;
        }
        self.spares.retain(|spare| !has_same_answer(spare));
        let question = self.with_id(question);
        let id = question.id;
        let mut later = self.questions.iter().enumerate().skip(first_place);
        let place = later
            .find(|(_, other)| answer.is_some() && other.answer_span() > answer)
            .map(|(place, _)| place);
        self.questions.insert(place.unwrap_or(self.questions.len()), question);
        id
    }

    pub fn offer_spare(&mut self, spare: Question) {
        if self
            .questions
            .iter()
            .chain(&self.spares)
            .all(|other| other.answer_span() != spare.answer_span())
        {
            self.spares.push(self.with_id(spare));
        }
    }

    pub fn bring_in(&mut self, id: u32) {
        let spare = self.spares.extract_if(.., |spare| spare.id == id).next();
        if let Some(spare) = spare {
            self.offer(Question { kept: true, ..spare }, 0);
        }
    }

    pub fn add_own(&mut self) -> u32 {
        // Its text cannot give it an id yet, and the same id in every quiz would give the same key.
        let id = super::versions::hash(self.to_json().bytes());
        self.offer(Question { id, kept: true, ..Question::new(Kind::ShortAnswer) }, 0)
    }

    pub fn remove(&mut self, id: u32) {
        let removed = self.questions.extract_if(.., |question| question.id == id);
        self.dropped.extend(removed.filter_map(|question| question.answer_span()));
    }

    /// Moves a question by `steps` places, as far as it can go.
    ///
    /// A move says nothing of the wording, so the question does not become `kept`, which would make
    /// it a training example. But the checker's arrival must not undo the move by replacing it.
    pub fn shift(&mut self, id: u32, steps: isize) {
        if let Some(place) = self.place_of(id) {
            self.stop_awaiting_checker(&[id]);
            let question = self.questions.remove(place);
            self.questions
                .insert(place.saturating_add_signed(steps).min(self.questions.len()), question);
        }
    }

    /// Clears the way for a new set of questions.
    pub fn make_way(&mut self, is_replaced: impl Fn(&Question) -> bool) {
        self.questions.retain(|question| !is_replaced(question));
        self.spares.clear();
    }

    /// Marks a passage to be skipped, or clears the marks that it touches.
    pub fn set_skipped(&mut self, passage: Span, is_skipped: bool) {
        let touched = self.skipped.extract_if(.., |other| other.overlaps(passage));
        let whole = touched.fold(passage, |whole, part| {
            Span::new(whole.start.min(part.start), whole.end.max(part.end))
        });
        if is_skipped {
            self.skipped.push(whole);
            self.skipped.sort();
            self.spares
                .retain(|spare| spare.answer_span().is_none_or(|answer| !answer.overlaps(whole)));
        }
    }
}
