//! This module gathers examples from the teacher's quizzes as they stand, and from files.

use crate::{
    quiz::{Kind, Question, Quiz},
    storage::models::Listed,
    teaching::{Example, ExampleSet, MAX_FILE_BYTES, Skipped},
    text::{Reading, words::is_word},
    web::{
        page::files,
        protocol::{FileReply, FileRequest},
    },
};

/// An `Offered` is what the quizzes offer, whether or not the teacher has removed it.
#[derive(Clone, Default, PartialEq)]
pub struct Offered {
    pub listed: Vec<Listed>,
    pub skipped: Vec<Skipped>,
}

impl Offered {
    /// Adds the questions that the teacher chose or changed and, `with_untouched`, the others that
    /// the model wrote.
    pub fn add(&mut self, quiz: &Quiz, with_untouched: bool) {
        let counts = |question: &Question| {
            (question.kept || with_untouched)
                && question.kind.worded_as() == Kind::ShortAnswer
                && is_word(&question.question)
        };
        if !quiz.questions.iter().any(counts) {
            return;
        }
        let reading = Reading::new(quiz.reading.clone());
        let source = quiz.name();
        for (number, question) in
            (1..).zip(&quiz.questions).filter(|(_, question)| counts(question))
        {
            match Example::of_question(question, &reading) {
                Ok(example) => {
                    self.listed.push(Listed { example, source: source.clone(), is_in_quiz: true })
                }
                Err(reason) => self.skipped.push(Skipped {
                    place: format!("Question {number} of “{source}”"),
                    reason: reason.into(),
                }),
            }
        }
    }
}

/// Has a file worker read `file`.
pub async fn read_examples(name: &str, file: &web_sys::Blob) -> Result<ExampleSet, String> {
    let bytes = files::bytes_of(name, file, MAX_FILE_BYTES).await?;
    match files::ask(name, &FileRequest::Examples { name: name.into() }, bytes, drop).await? {
        FileReply::Examples(example_set) => Ok(example_set),
        _ => unreachable!("the reply to a request for examples"),
    }
}
