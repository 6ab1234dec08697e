//! This module lets the reading be corrected under a quiz's questions.

use std::cell::LazyCell;

use super::MAX_TYPED_BYTES;
use crate::{
    quiz::{Former, Quiz},
    text::{Reading, Span, editing::Edit},
};

impl Quiz {
    /// Replaces the reading. Sources move with their text. One whose sentence is gone is let go,
    /// and found again if that is pasted back.
    pub fn set_reading(&mut self, text: String) {
        let had_reading = !self.has_lost_its_reading();
        let skipped = self.skipped.clone();
        let dropped = self.dropped.clone();
        let pages = self.pages.clone();
        let key_terms = self.key_terms.clone();
        let old = std::mem::replace(&mut self.reading, text);
        let new = &self.reading;
        let edit = Edit::between(&old, new);
        let was_pasted = edit.inserted().len() > MAX_TYPED_BYTES;
        let reading = LazyCell::new(|| Reading::new(new.clone()));
        for question in self.questions.iter_mut().chain(&mut self.spares) {
            question
                .follow(&old, &edit, |question| was_pasted.then(|| question.search(&reading))?);
        }
        let follow = |span: &mut Span| {
            let pasted =
                edit.inserted().of(new).find(span.of(&old)).filter(|_| edit.replaces(*span));
            *span = match pasted.map(|at| edit.inserted().start + at) {
                Some(start) => Span::new(start, start + span.len()),
                None if edit.replaces(*span) => return false,
                None if was_pasted => edit.clip(*span),
                None => edit.stretch(*span),
            };
            !span.is_empty()
        };
        self.skipped.retain_mut(follow);
        self.dropped.retain_mut(follow);
        self.key_terms.retain_mut(follow);
        self.pages.retain_mut(|page| follow(&mut page.span));
        if !self.has_lost_its_reading() {
            self.former = None;
        } else if had_reading {
            self.former = Some(Former {
                title: self.title.clone(),
                reading: old,
                skipped,
                dropped,
                pages,
                key_terms,
            });
        }
    }

    /// Returns whether its questions were made from another text than the one that it has now.
    pub fn has_lost_its_reading(&self) -> bool {
        let mut made =
            self.questions.iter().filter(|question| !question.sentence.is_empty()).peekable();
        made.peek().is_some() && made.all(|question| question.source.is_none())
    }

    /// Moves its reading to a new quiz, along with a title that came with it, and takes back its
    /// former one.
    pub fn split_off_reading(&mut self) -> Self {
        let skipped = self.skipped.clone();
        let pages = self.pages.clone();
        let key_terms = self.key_terms.clone();
        let mut new = Self { skipped, pages, key_terms, ..Self::new(self.reading.clone()) };
        let former = self
            .former
            .take()
            .unwrap_or_else(|| Former { title: self.title.clone(), ..Former::default() });
        if self.title != former.title {
            new.title = std::mem::replace(&mut self.title, former.title);
        }
        self.set_reading(String::new());
        self.set_reading(former.reading);
        self.skipped = former.skipped;
        self.dropped = former.dropped;
        self.pages = former.pages;
        self.key_terms = former.key_terms;
        self.mend_sources();
        new
    }

    /// Makes every line break plain. A text box turns every line break into "\n", which would shift
    /// the spans.
    pub fn use_plain_line_breaks(&mut self) {
        if !self.reading.contains('\r') {
            return;
        }
        let pairs: Vec<usize> = self.reading.match_indices("\r\n").map(|(at, _)| at).collect();
        let moved = |at: usize| at - pairs.partition_point(|&pair| pair < at);
        let follow = |span: &mut Span| *span = Span::new(moved(span.start), moved(span.end));
        let plain = |text: &str| text.replace("\r\n", "\n").replace('\r', "\n");
        self.reading = plain(&self.reading);
        let pages = self.pages.iter_mut().map(|page| &mut page.span);
        self.skipped
            .iter_mut()
            .chain(&mut self.dropped)
            .chain(&mut self.key_terms)
            .chain(pages)
            .for_each(follow);
        for question in self.questions.iter_mut().chain(&mut self.spares) {
            question.sentence = plain(&question.sentence);
            question
                .source
                .iter_mut()
                .flat_map(|source| [&mut source.answer, &mut source.sentence])
                .for_each(follow);
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::quiz::testing::{self, READING};

    fn marked(quiz: &Quiz) -> Vec<Option<&str>> {
        quiz.questions
            .iter()
            .map(|question| Some(question.source?.answer.of(&quiz.reading)))
            .collect()
    }

    #[test]
    fn sources_follow_typing_even_inside_an_answer() {
        let mut quiz = testing::quiz();
        for year in ["160", "16", "", "1", "17", "1704"] {
            quiz.set_reading(READING.replace("1604", year));
        }
        quiz.set_reading(quiz.reading.replace("Belmor", "Old Bélmor"));
        assert_eq!(marked(&quiz), [Some("1704"), Some("a mill"), Some("Tarn")]);
        assert_eq!(quiz.questions[1].sentence, "Old Bélmor opened a mill in 1822.");
        assert_eq!(quiz.questions[0].answer, "1604");
        assert_eq!(
            Vec::from_iter(quiz.questions.iter().map(|it| it.flaw().is_some())),
            [true, true, false]
        );
    }

    #[test]
    fn sources_are_found_in_a_corrected_copy_that_is_pasted_over() {
        let corrected = READING
            .replace("Ilsa", "Elsa")
            .replace("opened", "built")
            .replace("salt.", "salt. The end");
        for is_cleared_first in [false, true] {
            let mut quiz = testing::quiz();
            quiz.set_skipped(Span::new(10, 27), true);
            if is_cleared_first {
                quiz.set_reading(String::new());
                assert!(quiz.has_lost_its_reading());
            }
            quiz.set_reading(corrected.clone());
            assert_eq!(marked(&quiz), [Some("1604"), Some("a mill"), Some("Tarn")]);
            assert_eq!(quiz.questions[1].sentence, "Belmor built a mill in 1822.");
            assert!(is_cleared_first || quiz.skipped[0].of(&quiz.reading) == "founded the guild");
        }
    }

    #[test]
    fn another_text_takes_no_source_and_the_questions_keep_their_sentences() {
        let mut quiz = testing::quiz();
        quiz.set_reading("In 1604 a mill stood by the Tarn.".into());
        assert!(quiz.has_lost_its_reading());
        assert_eq!(quiz.questions[2].sentence, "Tarn exports salt.");
    }

    #[test]
    fn a_new_reading_splits_off_and_the_old_one_comes_back() {
        let former = testing::quiz();
        let mut quiz = testing::quiz();
        quiz.set_reading("Ferrite is a ceramic.".into());
        quiz.title = "Ferrite".into();
        let mut quiz = Quiz::parse("quiz", &quiz.to_json()).unwrap();
        let new = quiz.split_off_reading();
        assert_eq!(
            (quiz, new),
            (former, Quiz { title: "Ferrite".into(), ..Quiz::new("Ferrite is a ceramic.".into()) })
        );
    }

    #[test]
    fn a_pasted_copy_does_not_widen_a_skipped_passage() {
        let mut quiz = testing::quiz();
        quiz.set_skipped(Span::new(0, 36), true);
        quiz.set_reading(READING.replace("guild", "gild").replace("salt", "malt"));
        assert_eq!(quiz.skipped[0].of(&quiz.reading), "Ilsa Varn founded the g");
    }

    #[test]
    fn windows_line_breaks_go_without_moving_a_source() {
        let mut quiz = testing::quiz();
        quiz.set_reading(format!("Guilds\r\n\r\n{READING}"));
        quiz.use_plain_line_breaks();
        assert_eq!(quiz.reading, format!("Guilds\n\n{READING}"));
        assert_eq!(marked(&quiz), [Some("1604"), Some("a mill"), Some("Tarn")]);
    }

    #[test]
    fn no_edit_leaves_a_span_outside_the_text() {
        let mut random = Rng::with_seed(1);
        for _ in 0..200 {
            let mut quiz = testing::quiz();
            quiz.set_skipped(Span::new(10, 40), true);
            for _ in 0..8 {
                let mut letters: Vec<char> = quiz.reading.chars().collect();
                let start = random.usize(..=letters.len());
                let end = letters.len().min(start + random.usize(..12));
                letters.splice(
                    start..end,
                    random.choice(["", "é", " ", "🌱.", READING]).unwrap().chars(),
                );
                quiz.set_reading(letters.into_iter().collect());
                assert_eq!(Quiz::parse("quiz", &quiz.to_json()).unwrap(), quiz);
            }
        }
    }
}
