//! This module keeps each question tied to its sentence when the reading changes.

use std::{cell::LazyCell, collections::HashSet};

use super::{Question, Quiz, Source};
use crate::text::{Reading, Span};

/// A sentence and its corrected form have at least this share of their words in common.
pub(super) const MIN_WORD_OVERLAP: f32 = 0.6;

impl Quiz {
    /// Finds each source again, in a file whose texts may have been changed without its spans.
    pub(super) fn mend_sources(&mut self) {
        let text = &self.reading;
        let reading = LazyCell::new(|| Reading::new(text.clone()));
        for question in self.questions.iter_mut().chain(&mut self.spares) {
            let fits = |Source { answer, sentence }| {
                answer.is_in(text) && sentence.is_in(text) && sentence.of(text) == question.sentence
            };
            if question.source.is_some_and(|source| !fits(source)) {
                question.source = None;
                question.source = question
                    .search(&reading)
                    .filter(|found| found.sentence.of(text) == question.sentence);
                // A file that has left its reading out has not corrected it.
                if question.source.is_none() && !question.outdated && !text.trim().is_empty() {
                    question.outdated = true;
                    question.former_sentence = Some(question.sentence.clone());
                }
            }
        }
        self.dropped.retain(|span| span.is_in(text));
        self.skipped.retain(|span| span.is_in(text));
        self.key_terms.retain(|span| span.is_in(text));
        self.pages.retain(|page| page.span.is_in(text));
    }
}

impl Question {
    /// Returns the place in `reading` that has its answer, in the sentence most like its own.
    pub(super) fn search(&self, reading: &Reading) -> Option<Source> {
        let text = reading.text();
        let inside = self.answer_in_sentence()?;
        let places = text.match_indices(inside.of(&self.sentence)).filter_map(|(start, phrase)| {
            let answer = Span::new(start, start + phrase.len());
            let sentence = reading.span(reading.window(&reading.tokens_in(answer)?));
            let shift = start.saturating_sub(sentence.start).abs_diff(inside.start);
            let overlap = word_overlap(sentence.of(text), &self.sentence);
            Some(Candidate { source: Source { answer, sentence }, overlap, shift })
        });
        let best = places.min_by(|left, right| {
            right.overlap.total_cmp(&left.overlap).then(left.shift.cmp(&right.shift))
        })?;
        (best.overlap >= MIN_WORD_OVERLAP).then_some(best.source)
    }
}

/// A `Candidate` is one place at which a reading has a question's answer.
struct Candidate {
    source: Source,
    /// `overlap` is the word overlap of the sentence there with the question's own.
    overlap: f32,
    /// `shift` is how many bytes the answer has moved within its sentence.
    shift: usize,
}

#[cfg(any(feature = "page", test))]
pub(super) fn are_alike(one: &str, other: &str) -> bool {
    one == other || word_overlap(one, other) >= MIN_WORD_OVERLAP
}

/// Returns Dice's coefficient of two texts' words.
fn word_overlap(one: &str, other: &str) -> f32 {
    let [one, other] = [one, other].map(|text| text.split_whitespace().collect::<HashSet<_>>());
    2.0 * one.intersection(&other).count() as f32 / (one.len() + other.len()).max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::{super::testing, *};

    #[test]
    fn spans_that_a_hand_edit_has_made_wrong_are_found_again_or_dropped() {
        let mut quiz = testing::quiz();
        quiz.reading = format!("É! {}", quiz.reading.replace("Tarn exports salt.", ""));
        quiz.skipped.push(Span::new(1, 900));
        let quiz = Quiz::parse("quiz", &quiz.to_json()).unwrap();
        let answers: Vec<_> =
            quiz.questions.iter().map(|it| Some(it.source?.answer.of(&quiz.reading))).collect();
        assert_eq!((answers, quiz.skipped.len()), (vec![Some("1604"), Some("a mill"), None], 0));
        assert_eq!(
            Vec::from_iter(quiz.questions.iter().map(|it| it.outdated)),
            [false, false, true]
        );
    }
}
