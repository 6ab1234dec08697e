//! The library's public face. All else may change from one release to the next.

use std::{path::Path, sync::Arc};

use crate::{
    ask::ModelSet,
    clean,
    generate::{make_quiz, order_for},
    job::Order,
    models::folders::{BuiltIn, read_index},
    quiz::{Kind, Quiz, WRONG_OPTIONS},
    text::check_reading,
};

/// Writes checked short-answer questions, on the CPU.
///
/// ```
/// let mut writer = askwright::Writer::open("www/models")?;
/// let questions = writer.ask("Ilsa Varn founded the guild in 1604.", 1)?;
///
/// assert_eq!(questions.len(), 1);
/// assert!(questions[0].text.ends_with('?'));
/// assert!(questions[0].sentence.contains(&questions[0].answer));
/// assert!(writer.ask(" ", 1).is_err());
/// # Ok::<(), askwright::Error>(())
/// ```
pub struct Writer(ModelSet);

/// A question, with its key.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Question {
    /// This is the question itself.
    pub text: String,
    /// The answer is a phrase of the reading.
    pub answer: String,
    /// This sentence holds the answer.
    pub sentence: String,
    /// There are up to three wrong options. With three, the question can be multiple choice.
    pub wrong_options: Vec<String>,
    /// The question needs a careful look before it is used.
    pub is_doubtful: bool,
}

/// An error, whose message names the cause, in words that a user can act on.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(crate::error::Error);

impl Writer {
    /// Loads the models in a folder that has an `index.json`: this crate's `www/models`, or a built
    /// site's `models`.
    pub fn open(models: impl AsRef<Path>) -> Result<Self, Error> {
        load(models.as_ref()).map(Self).map_err(Error)
    }

    /// Writes up to `count` questions on English plain text, in its order. They are the same for
    /// the same text.
    ///
    /// A reading that is empty, or is longer than a million characters, is an error.
    pub fn ask(&mut self, reading: &str, count: usize) -> Result<Vec<Question>, Error> {
        check_reading(reading).map_err(Error)?;
        let blank = Quiz::from(clean::plain_text(reading));
        let order = Order { count, kinds: vec![Kind::ShortAnswer], ..order_for(&blank) };
        let quiz = make_quiz(&mut self.0, &blank, &order, |_| {}).map_err(Error)?;
        let questions = quiz.questions.into_iter().map(|made| Question {
            text: made.question,
            answer: made.answer,
            sentence: made.sentence,
            wrong_options: made.other_distractors.into_iter().take(WRONG_OPTIONS).collect(),
            is_doubtful: made.doubtful,
        });
        Ok(questions.collect())
    }
}

fn load(models: &Path) -> crate::error::Result<ModelSet> {
    // With its "./", no folder is taken for a built-in model's name.
    let index = read_index(models)?.within(&Path::new(".").join(models));
    pollster::block_on(ModelSet::load(&index, Arc::new(BuiltIn::NONE)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_writer_can_go_to_another_thread_and_names_a_missing_index() {
        let opened = std::thread::spawn(|| Writer::open("nowhere")).join().unwrap();
        assert!(opened.err().unwrap().to_string().contains("index.json"));
    }
}
