//! This module merges several quizzes into one.

use crate::{
    quiz::{MAX_QUESTIONS, Page, Question, Quiz},
    text::Span,
};

impl Quiz {
    /// Returns one quiz with the questions of all `parts`. Its notices say what became of those
    /// that several parts have.
    pub fn merged(title: String, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = Self { title, ..Self::default() };
        let left_out: usize = parts.into_iter().map(|part| whole.append(part)).sum();
        whole.spares.truncate(MAX_QUESTIONS);
        match left_out {
            0 => {}
            1 => whole
                .notices
                .push("1 question was left out, since another quiz had exactly the same.".into()),
            _ => whole.notices.push(format!(
                "{left_out} questions were left out, since another quiz had exactly the same."
            )),
        }
        whole
    }

    /// Appends another quiz's reading, unless this has it already, and the questions that this
    /// lacks. Returns how many it had.
    fn append(&mut self, mut other: Self) -> usize {
        let offset = self.reading.find(&other.reading).unwrap_or_else(|| {
            self.reading += if self.reading.is_empty() { "" } else { "\n\n" };
            self.reading += &other.reading;
            self.reading.len() - other.reading.len()
        });
        let moved = |span: Span| Span::new(span.start + offset, span.end + offset);
        for source in
            other.questions.iter_mut().chain(&mut other.spares).filter_map(|it| it.source.as_mut())
        {
            source.answer = moved(source.answer);
            source.sentence = moved(source.sentence);
        }
        let earlier = self.questions.len();
        let mut left_out = 0;
        for question in other.questions {
            if let Some(twin) =
                self.questions[..earlier].iter_mut().find(|it| is_same(it, &question))
            {
                twin.kept |= question.kept;
                left_out += 1;
                continue;
            }
            if let Some(place) =
                self.questions[..earlier].iter().position(|it| asks_the_same(it, &question))
            {
                self.notices.push(format!(
                    "Question {} asks the same as question {}, but {}. Both are kept.",
                    self.questions.len() + 1,
                    place + 1,
                    difference(&self.questions[place], &question).unwrap_or_default(),
                ));
            }
            self.questions.push(self.with_id(question));
        }
        other.spares.into_iter().for_each(|spare| self.offer_spare(spare));
        other.skipped.into_iter().for_each(|passage| self.set_skipped(moved(passage), true));
        self.dropped.extend(other.dropped.into_iter().map(moved));
        if self.pages.is_empty() || offset > 0 {
            self.pages.extend(
                other.pages.into_iter().map(|page| Page { span: moved(page.span), ..page }),
            );
        }
        self.add_key_terms(other.key_terms.into_iter().map(moved));
        if !self.instructions.contains(&other.instructions) {
            self.instructions =
                format!("{}\n{}", self.instructions, other.instructions).trim().into();
        }
        left_out
    }
}

fn asks_the_same(one: &Question, other: &Question) -> bool {
    one.question == other.question
}

fn is_same(one: &Question, other: &Question) -> bool {
    asks_the_same(one, other) && difference(one, other).is_none()
}

/// Returns the first thing that a teacher or a student would find different in two questions with
/// one wording.
fn difference(one: &Question, other: &Question) -> Option<&'static str> {
    let differences = [
        (one.answer != other.answer, "with another answer"),
        (one.kind != other.kind, "as another kind"),
        (one.distractors != other.distractors, "with other options"),
        (one.points != other.points, "for other points"),
        (one.accepted != other.accepted, "with other accepted answers"),
        (one.feedback != other.feedback, "with other feedback"),
    ];
    differences.into_iter().find(|(differs, _)| *differs).map(|(_, difference)| difference)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quiz::{Kind, testing};

    fn answers(questions: &[Question]) -> Vec<&str> {
        questions.iter().map(|question| question.answer.as_str()).collect()
    }

    #[test]
    fn a_merged_quiz_keeps_every_source_and_repeats_nothing() {
        let mut edited = testing::quiz();
        edited.questions[0].question = "In what year?".into();
        let merged = Quiz::merged(
            "All".into(),
            [Quiz::new("Another réading.".into()), testing::quiz(), edited],
        );
        assert_eq!(merged.reading, format!("Another réading.\n\n{}", testing::READING));
        assert_eq!(answers(&merged.questions), ["1604", "a mill", "Tarn", "1604"]);
        assert_ne!(merged.questions[0].id, merged.questions[3].id);
        assert!(
            merged
                .questions
                .iter()
                .all(|it| it.answer_span().unwrap().of(&merged.reading) == it.answer)
        );
        assert_eq!(
            merged.notices,
            ["2 questions were left out, since another quiz had exactly the same."]
        );
    }

    #[test]
    fn a_repeat_that_differs_in_anything_is_kept_and_named() {
        type Edit = fn(&mut Question);
        let edits: [(Edit, &str); 6] = [
            (|it| it.points = 5.0, "for other points"),
            (|it| it.feedback = "See page 2.".into(), "with other feedback"),
            (|it| it.accepted = vec!["mill".into()], "with other accepted answers"),
            (|it| it.kind = Kind::Open, "as another kind"),
            (|it| it.distractors = vec!["a bank".into()], "with other options"),
            (|it| it.answer = "a bank".into(), "with another answer"),
        ];
        for (edit, difference) in edits {
            let mut other = testing::quiz();
            edit(&mut other.questions[1]);
            let edited = other.questions[1].clone();
            let merged = Quiz::merged(String::new(), [testing::quiz(), other]);
            assert_eq!(Question { id: edited.id, ..merged.questions[3].clone() }, edited);
            assert_eq!(
                merged.notices[0],
                format!("Question 4 asks the same as question 2, but {difference}. Both are kept.")
            );
        }
    }

    #[test]
    fn a_repeat_within_one_quiz_is_the_teachers_and_stays() {
        let mut twice = testing::quiz();
        twice.questions.push(twice.questions[0].clone());
        let merged = Quiz::merged(String::new(), [twice, Quiz::default()]);
        assert_eq!(
            (answers(&merged.questions), merged.notices.len()),
            (vec!["1604", "a mill", "Tarn", "1604"], 0)
        );
    }

    #[test]
    fn only_what_the_teacher_touched_is_the_teachers_own_afterwards() {
        let mut touched = testing::quiz();
        touched.questions[2].kept = true;
        let merged = Quiz::merged(String::new(), [testing::quiz(), touched]);
        assert_eq!(Vec::from_iter(merged.questions.iter().map(|it| it.kept)), [false, false, true]);
    }
}
