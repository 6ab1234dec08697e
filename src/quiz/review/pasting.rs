//! This module takes in a document's reading, and gives pasted text the same cleaning.

use crate::{
    clean::{self, Cleaned},
    quiz::Quiz,
    text::{Span, editing::Edit},
};

/// A shorter insertion was typed.
const MIN_PASTED_BYTES: usize = 16;

/// A `Tidying` holds the lines that a paste touched, and what they should become.
pub struct Tidying {
    lines: Span,
    cleaned: Cleaned,
}

impl Tidying {
    /// Returns the tidying of a change, or `None` if that was typed or is clean already.
    pub fn of(old: &str, new: &str) -> Option<Self> {
        let pasted = Some(Edit::between(old, new).inserted())
            .filter(|span| span.len() >= MIN_PASTED_BYTES)?;
        let start = new[..pasted.start].rfind('\n').map_or(0, |at| at + 1);
        let end = new[pasted.end..].find('\n').map_or(new.len(), |at| pasted.end + at);
        let lines = new[start..end].trim();
        let start = end - new[start..end].trim_start().len();
        let cleaned = clean::plain_text(lines);
        let differs =
            cleaned.text != lines || !(cleaned.skipped.is_empty() && cleaned.key_terms.is_empty());
        (differs && !cleaned.text.is_empty())
            .then(|| Self { lines: Span::new(start, start + lines.len()), cleaned })
    }

    pub fn apply(self, quiz: &mut Quiz) {
        let Self { lines, cleaned } = self;
        let mut reading = quiz.reading.clone();
        reading.replace_range(lines.start..lines.end, &cleaned.text);
        quiz.change_reading(reading);
        let moved = |span: Span| Span::new(lines.start + span.start, lines.start + span.end);
        cleaned.skipped.into_iter().for_each(|passage| quiz.set_skipped(moved(passage), true));
        quiz.add_key_terms(cleaned.key_terms.into_iter().map(moved));
    }
}

impl Quiz {
    /// Takes `other`'s reading. This quiz must have no questions from its present one.
    pub fn take_reading(&mut self, other: Self) {
        let Self { title, instructions, questions, handed_out, .. } =
            std::mem::replace(self, other);
        self.title = title;
        self.instructions = instructions;
        self.questions = questions;
        self.handed_out = handed_out;
    }

    /// Returns whether [`Self::take_reading`] would lose any work. `opened` is what the same file
    /// gave before, if anything.
    pub fn has_work_on_its_reading(&self, opened: Option<&Self>) -> bool {
        let is_as_opened =
            opened.is_some_and(|it| it.reading == self.reading && it.skipped == self.skipped);
        let has_own_text = !is_as_opened && !self.reading.trim().is_empty();
        has_own_text || self.questions.iter().any(|question| !question.sentence.is_empty())
    }

    pub(super) fn add_key_terms(&mut self, terms: impl Iterator<Item = Span>) {
        self.key_terms.extend(terms);
        self.key_terms.sort();
        self.key_terms.dedup();
    }

    /// Returns the key terms that have no question, and are not skipped.
    pub fn unasked_terms(&self) -> impl Iterator<Item = Span> {
        let is_asked = |term: &Span| {
            self.questions.iter().filter_map(|it| it.answer_span()).any(|it| it.overlaps(*term))
        };
        self.key_terms.iter().copied().filter(move |term| !is_asked(term) && !self.skips(*term))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quiz::testing::{self, READING};

    #[test]
    fn only_the_pasted_lines_are_tidied_and_sources_stay_true() {
        let mut quiz = testing::quiz();
        let pasted = format!(
            "Water leaves by evapo-\nration.[3]\n\nExercises\n1. Why?\n\n{READING}\nOne  more."
        );
        quiz.set_reading(format!("{READING}\nOne  more."));
        let tidying = Tidying::of(&quiz.reading, &pasted).unwrap();
        quiz.set_reading(pasted);
        tidying.apply(&mut quiz);
        assert_eq!(
            quiz.reading,
            format!(
                "Water leaves by evaporation.\n\nExercises\n\n1. Why?\n\n{READING}\nOne  more."
            )
        );
        assert_eq!(quiz.skipped[0].of(&quiz.reading), "Exercises\n\n1. Why?");
        assert_eq!(quiz.questions[2].answer_span().unwrap().of(&quiz.reading), "Tarn");
        assert!(Tidying::of("", READING).is_none() && Tidying::of("a", "a [1]").is_none());
    }

    #[test]
    fn a_file_takes_the_place_only_of_nothing_or_of_its_own_untouched_text() {
        let opened = Quiz::new(READING.into());
        let mut own_questions = Quiz::new(" \n".into());
        own_questions.add_own();
        assert!(!own_questions.has_work_on_its_reading(None));
        assert!(!opened.has_work_on_its_reading(Some(&opened)));

        let corrected = Quiz::new(READING.replace("Ilsa", "Elsa"));
        let mut with_skip = opened.clone();
        with_skip.set_skipped(Span::new(0, 9), true);
        assert!(opened.has_work_on_its_reading(None));
        for worked_on in [corrected, with_skip, testing::quiz()] {
            assert!(worked_on.has_work_on_its_reading(Some(&opened)));
        }
    }

    #[test]
    fn pages_and_key_terms_follow_a_correction() {
        let mut quiz = Quiz { title: "Soils".into(), ..Quiz::default() };
        let text = "Keywords: loam\n\nClay cracks in the sun.\u{c}Loam holds water well in spring.";
        quiz.take_reading(clean::plain_text(text).into());
        quiz.set_reading(quiz.reading.replace("Clay", "Red clay"));
        let [term] = quiz.unasked_terms().collect::<Vec<_>>()[..] else { panic!("{quiz:?}") };
        assert_eq!(
            (&*quiz.title, term.of(&quiz.reading), quiz.page_at(term.start)),
            ("Soils", "Loam", Some(2))
        );
        assert_eq!(quiz.page_at(term.start - 3), Some(1));
    }
}
