//! The library's public face. All else may change from one release to the next.

use std::{ops::ControlFlow, path::Path};

use crate::{
    ask::ModelSet,
    author::write_quiz,
    clean,
    cli::bundles::{self, BuiltIn},
    job::{Event, Order},
    models::checker::Checker,
    nn::device::cpu,
    quiz::{Kind, WRONG_OPTIONS},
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
    /// What is asked.
    pub text: String,
    /// A phrase of the reading.
    pub answer: String,
    /// The sentence that holds the answer.
    pub sentence: String,
    /// Up to three. With three, the question can be multiple choice.
    pub wrong_options: Vec<String>,
    /// It needs a careful look before it is used.
    pub is_doubtful: bool,
}

/// Its message names the cause, in words that a user can act on.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(crate::error::Error);

impl Writer {
    /// Loads the models in a folder that has an `index.json`: this crate's `www/models`, or a built
    /// site's `models`.
    pub fn open(models: impl AsRef<Path>) -> Result<Self, Error> {
        load(models.as_ref()).map(Self).map_err(Error)
    }

    /// Up to `count` questions on English plain text, in its order. They are the same for the same
    /// text.
    ///
    /// A reading that is empty, or is longer than a million characters, is an error.
    pub fn ask(&mut self, reading: &str, count: usize) -> Result<Vec<Question>, Error> {
        check_reading(reading).map_err(Error)?;
        let clean::Cleaned { text, skipped, key_terms, .. } = clean::plain_text(reading);
        let order =
            Order { count, kinds: vec![Kind::ShortAnswer], skipped, key_terms, ..Order::default() };
        let mut made = Vec::new();
        let listen = async |event| {
            if let Event::Question(question) = event {
                made.push(question);
            }
            ControlFlow::Continue(())
        };
        pollster::block_on(write_quiz(&mut self.0, &text, &order, listen)).map_err(Error)?;
        made.sort_by_key(|question| question.source.map(|source| source.answer));
        let questions = made.into_iter().map(|made| Question {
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
    let index = bundles::read_index(models)?;
    // With its "./", no folder is taken for a built-in model's name.
    let open = |folder: &String| BuiltIn(|_| None).open(&Path::new(".").join(models).join(folder));
    let mut asker = ModelSet::new(&open(&index.tagger)?, open(&index.generator)?)?;
    asker.checker =
        index.checker.as_ref().map(|folder| Checker::load(&open(folder)?, &cpu())).transpose()?;
    Ok(asker)
}
