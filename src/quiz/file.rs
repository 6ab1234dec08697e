//! This module reads and writes the quiz file. It may have been edited by hand, and its texts are
//! what counts.

use std::mem::take;

use super::{FALSE, Kind, MAX_POINTS, MAX_QUESTIONS, Question, Quiz, TRUE, VERSION};
use crate::{
    error::{Error, Result},
    text::MAX_READING_CHARS,
    versioned,
};

pub const MAX_FILE_BYTES: usize = 200_000_000;

impl Quiz {
    /// Reads a quiz, and mends what a hand's edit has broken. `file` names it in errors.
    pub fn parse(file: &str, json: &str) -> Result<Self> {
        let mut quiz: Self = versioned::parse(file, json.as_bytes(), VERSION)?;
        quiz.check_size().map_err(|error| Error::file(file, error))?;
        let questions = take(&mut quiz.questions);
        let spares = take(&mut quiz.spares);
        let checked = |what: &str, number: usize, question: Question| {
            question
                .checked()
                .map_err(|fault| Error::file(file, format!("{what} {number} {fault}")))
        };
        for (number, question) in (1..).zip(questions) {
            quiz.questions.push(quiz.with_id(checked("question", number, question)?));
        }
        for (number, spare) in (1..).zip(spares) {
            quiz.spares.push(quiz.with_id(checked("spare", number, spare)?));
        }
        quiz.questions.iter_mut().chain(&mut quiz.spares).for_each(Question::drop_stale_variants);
        quiz.mend_sources();
        Ok(quiz)
    }

    pub fn check_size(&self) -> Result<()> {
        if self.reading.chars().nth(MAX_READING_CHARS).is_some() {
            Err(Error::TooLong { limit: MAX_READING_CHARS })
        } else if self.questions.len().max(self.spares.len()) > MAX_QUESTIONS {
            Err(Error::TooManyQuestions { limit: MAX_QUESTIONS })
        } else {
            Ok(())
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("plain data") + "\n"
    }
}

impl Question {
    fn checked(mut self) -> Result<Self, String> {
        if self.kind == Kind::TrueFalse {
            let verdict = [TRUE, FALSE]
                .into_iter()
                .find(|verdict| verdict.eq_ignore_ascii_case(self.answer.trim()));
            self.answer = verdict
                .ok_or(format!("is true/false, but its answer is “{}”", self.answer))?
                .into();
        }
        if !(0.0..=MAX_POINTS).contains(&self.points) {
            return Err(format!(
                "has {} points, but must have from 0 to {MAX_POINTS}",
                self.points
            ));
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::testing, *};

    #[test]
    fn a_saved_quiz_opens_as_it_was() {
        let quiz = Quiz { title: "Guilds".into(), ..testing::quiz() };
        assert_eq!(Quiz::parse("quiz", &quiz.to_json()).unwrap(), quiz);
    }

    #[test]
    fn a_file_of_the_first_release_opens_whole() {
        let source =
            json!({"answer": {"start": 25, "end": 29}, "sentence": {"start": 0, "end": 30}});
        let sentence = "The guild was founded in 1604.";
        let question = json!({"kind": "short-answer", "question": "When?", "answer": "1604", "distractors": [], "sentence": sentence, "source": source, "doubtful": true});
        let old = json!({"version": 1, "questions": [question], "notices": ["Made 1."], "reading": sentence});
        let new = versioned::to_value(&Quiz::parse("quiz", &old.to_string()).unwrap());
        for (key, value) in question.as_object().unwrap() {
            assert_eq!(&new["questions"][0][key], value);
        }
        assert_eq!((&new["notices"], &new["reading"]), (&old["notices"], &old["reading"]));
    }

    #[test]
    fn a_typed_file_needs_little_and_its_faults_are_named() {
        let parse = |questions| Quiz::parse("quiz", &json!({"questions": questions}).to_string());
        let claim = json!({"kind": "true-false", "question": "Salt floats.", "answer": " FALSE"});
        let questions = parse(json!([claim, claim])).unwrap().questions;
        assert!(
            questions[0].answer == FALSE
                && questions[0].points == 1.0
                && questions[0].id != questions[1].id
        );
        for (question, cause) in [
            (
                json!({"kind": "true-false", "question": "", "answer": "maybe"}),
                "question 2 is true/false",
            ),
            (json!({"question": "", "answer": "", "points": -1}), "question 2 has -1 points"),
            (json!({"question": ""}), "missing field `answer`"),
            (json!({"kind": "riddle", "question": "", "answer": ""}), "riddle"),
        ] {
            let message = parse(json!([claim, question])).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
