//! What every question generator is: text with a marked answer goes in, and scored text comes out.
//!
//! Nothing here knows a network. A model that can do more says so through a capability: [`Needs`]
//! asks for a parse or more context, [`Explainer`] accounts for a question word by word, and
//! [`super::any`] knows which kinds take an adapter.

mod spelling;

use std::{ops::Range, sync::Arc};

use serde::{Deserialize, Serialize};
pub use spelling::Speller;

use super::{BoxFuture, vocabulary::Vocabulary};
use crate::{
    error::Result,
    quiz::{Origin, explanation::Explanation},
    teaching::Habits,
    text::tags::Tag,
};

/// A model that writes questions.
pub trait Generator: Send + Sync {
    /// Names the generator on the questions that it writes.
    fn origin(&self) -> Origin;

    /// Writes each request's best questions, best first.
    fn generate<'a>(
        &'a self,
        requests: &'a [Request<'a>],
        options: &'a Options,
    ) -> BoxFuture<'a, Result<Vec<Vec<Generated>>>>;

    /// Says what a request must have besides its tagged words.
    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// Returns the whole words that the generator knows. A subword model has none.
    fn vocabulary(&self) -> Option<Arc<Vocabulary>> {
        None
    }

    /// Returns the generator's account of its own words, if it can give one.
    fn explainer(&self) -> Option<&dyn Explainer> {
        None
    }
}

/// The capability of showing how a generator comes to each word of a question.
pub trait Explainer {
    /// Explains `question`, which may be any wording, such as one that a teacher has changed.
    fn explain<'a>(
        &'a self,
        prompt: &'a Prompt,
        question: &'a [String],
    ) -> BoxFuture<'a, Result<Explanation>>;
}

/// What a generator wants added to its prompts. Both cost time, so neither is done unasked.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// The generator reads [`Prompt::heads`].
    pub parse: bool,
    /// The generator reads the sentences before and after the answer's.
    pub neighbours: bool,
}

/// Tagged words, and the answer among them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prompt {
    pub words: Vec<String>,
    pub tags: Vec<Tag>,
    /// The answer is this range of `words`.
    pub answer: Range<usize>,
    /// Each word's head is here once the prompt is parsed. Prepared examples do not store them.
    #[serde(skip)]
    pub heads: Vec<usize>,
}

/// A prompt in its reading: all that a generator may know when it asks for one answer.
pub struct Request<'a> {
    pub prompt: Prompt,
    /// Each word of the prompt stands at this token of the reading.
    pub tokens: Vec<usize>,
    /// The prompt is the answer's own sentence, and neither a clause nor a restatement of it, so
    /// the sentences around it may be added.
    pub is_whole_sentence: bool,
    /// The speller has the whole reading, and turns lower-case words back into its text.
    pub speller: &'a Speller<'a>,
}

impl<'a> Request<'a> {
    /// Places a `prompt` whose words are an unbroken run of the reading around the tokens `answer`.
    pub fn of_window(prompt: Prompt, answer: &Range<usize>, speller: &'a Speller<'a>) -> Self {
        let first = answer.start - prompt.answer.start;
        let tokens = (first..first + prompt.words.len()).collect();
        Self { prompt, tokens, is_whole_sentence: false, speller }
    }

    /// Returns the answer as a range of the reading's tokens.
    pub fn answer(&self) -> Range<usize> {
        let start = self.tokens[self.prompt.answer.start];
        start..start + self.prompt.answer.len()
    }

    /// Turns the folded `words` of a question into its text.
    pub fn spell(&self, words: &[String]) -> String {
        self.speller.spell(words, &self.prompt, &self.tokens)
    }
}

/// How the questions of one call are to be written.
#[derive(Clone, Default)]
pub struct Options {
    /// No question may hold its answer word for word.
    pub hide_answer: bool,
    /// The generator's adapter was trained with these habits.
    pub habits: Habits,
    /// This replaces the generator's own limit on a question's length.
    pub max_tokens: Option<usize>,
}

/// A question as a generator wrote it.
#[derive(Clone, Debug)]
pub struct Generated {
    pub text: String,
    /// These are the text's folded words, which rules and the checker read.
    pub words: Vec<String>,
    /// The score is a token's mean log-probability. Two generators' scores are not comparable.
    pub score: f32,
}
