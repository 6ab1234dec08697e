//! Where examples come from: the teacher's quizzes as they are now, and files.

use std::collections::HashSet;

use js_sys::Date;
use leptos::prelude::*;

use super::{
    MyModel,
    record::{Imported, Record, example_keys},
};
use crate::{
    quiz::{Kind, Question, Quiz},
    teaching::{Example, Harvest, MAX_FILE_BYTES, Skipped},
    text::{Reading, words::is_word},
    web::{
        page::files,
        protocol::{FileReply, FileRequest},
    },
};

#[derive(Clone, PartialEq)]
pub struct Listed {
    pub example: Example,
    /// The name of its quiz or file.
    pub source: String,
    pub is_in_quiz: bool,
}

/// What the quizzes offer, whether or not the teacher has removed it.
#[derive(Clone, Default, PartialEq)]
pub struct Offered {
    listed: Vec<Listed>,
    pub skipped: Vec<Skipped>,
}

impl Offered {
    /// The questions that the teacher chose or changed and, `with_untouched`, the others that the model wrote.
    pub fn add(&mut self, quiz: &Quiz, with_untouched: bool) {
        let counts = |question: &Question| {
            (question.kept || with_untouched)
                && question.kind.worded_as() == Kind::ShortAnswer
                && is_word(&question.question)
        };
        if !quiz.questions.iter().any(counts) {
            return;
        }
        let (reading, source) = (Reading::new(quiz.reading.clone()), quiz.name());
        for (number, question) in (1..).zip(&quiz.questions).filter(|(_, question)| counts(question)) {
            match Example::of_question(question, &reading) {
                Ok(example) => self.listed.push(Listed { example, source: source.clone(), is_in_quiz: true }),
                Err(reason) => self
                    .skipped
                    .push(Skipped { place: format!("Question {number} of “{source}”"), reason: reason.into() }),
            }
        }
    }
}

impl MyModel {
    /// Those of the quizzes, then those of the latest file, and so on.
    pub(super) fn examples(self, offered: &Offered) -> Vec<Listed> {
        let mut imported =
            self.records(|_, record| if let Record::Example(it) = record { Some(it.clone()) } else { None });
        imported.sort_by(|left, right| right.order.0.total_cmp(&left.order.0).then(left.order.1.cmp(&right.order.1)));
        let imported =
            imported.into_iter().map(|it| Listed { example: it.example, source: it.source, is_in_quiz: false });
        let wanted = offered.listed.iter().filter(|it| self.record(&example_keys(&it.example)[1]).is_none());
        let mut seen = HashSet::new();
        wanted.cloned().chain(imported).filter(|it| seen.insert(it.example.clone())).collect()
    }

    /// Returns how many were not here before.
    pub(super) fn import(self, source: &str, examples: Vec<Example>) -> usize {
        let now = Date::now();
        let records = examples.into_iter().enumerate().filter_map(|(place, example)| {
            let [key, _] = example_keys(&example);
            let record = Record::Example(Imported { example, source: source.into(), order: (now, place) });
            untrack(|| self.record(&key)).is_none().then_some((key, Some(record)))
        });
        let changes: Vec<_> = records.collect();
        let count = changes.len();
        self.change(changes);
        count
    }

    /// Returns the changes that would undo it. A quiz keeps its question.
    pub(super) fn remove(self, examples: &[Listed]) -> Vec<super::Change> {
        let changes = examples.iter().flat_map(|listed| {
            let [imported, removed] = example_keys(&listed.example);
            std::iter::once((imported, None)).chain(listed.is_in_quiz.then_some((removed, Some(Record::Removed))))
        });
        let changes: Vec<_> = changes.collect();
        let undoing = changes.iter().map(|(key, _)| (key.clone(), untrack(|| self.record(key)))).collect();
        self.change(changes);
        undoing
    }
}

/// Has a file worker read `file`.
pub async fn harvest(name: &str, file: &web_sys::Blob) -> Result<Harvest, String> {
    let bytes = files::bytes_of(name, file, MAX_FILE_BYTES).await?;
    match files::ask(name, &FileRequest::Examples { name: name.into() }, bytes, drop).await? {
        FileReply::Examples(harvest) => Ok(harvest),
        _ => unreachable!("the reply to a request for examples"),
    }
}
