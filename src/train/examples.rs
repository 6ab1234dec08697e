//! This module makes tagged examples of passages and their questions.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    ask::prompts,
    corpus::passage::{self, Passage},
    error::Result,
    models::{
        generator::Prompt,
        hybrid::{HybridConfig, learn_vocabulary},
        tagger::Tagger,
        vocabulary::Vocabulary,
    },
    text::{Reading, tokens::tokenize},
};

/// A `TaggedExample` is a generator's training example: a tagged sentence with its answer, and the
/// reference question's words.
#[derive(Clone, Serialize, Deserialize)]
pub struct TaggedExample {
    pub prompt: Prompt,
    pub question: Vec<String>,
    /// `passage` says which passage of its file the example is from.
    pub passage: usize,
}

/// A `Prepared` holds the examples of one data file.
#[derive(Serialize, Deserialize)]
pub struct Prepared {
    /// `source` is the SHA-256 of the file's text.
    pub source: String,
    /// `passages` holds each passage's [`passage_key`].
    pub passages: Vec<u64>,
    pub examples: Vec<TaggedExample>,
}

/// Returns a hash that is the same for texts that differ only in white space.
pub fn passage_key(text: &str) -> u64 {
    let digest = Sha256::digest(text.split_whitespace().collect::<String>());
    u64::from_le_bytes(std::array::from_fn(|place| digest[place]))
}

/// `PassageNumbers` gives passages with the same text the same number, within a file and across
/// files, to be held out by.
#[derive(Default)]
pub struct PassageNumbers(HashMap<u64, usize>);

impl PassageNumbers {
    /// Returns a file's examples, numbered by their passages' texts. A text's number is its place
    /// in the file that first has it. Of a run of copies, the hash picks one place: with the first,
    /// a file that has each text twice would have only even numbers.
    pub fn renumber(
        &mut self,
        Prepared { passages, mut examples, .. }: Prepared,
    ) -> Vec<TaggedExample> {
        let mut place = 0;
        for run in passages.chunk_by(PartialEq::eq) {
            self.0.entry(run[0]).or_insert(place + (run[0] % run.len() as u64) as usize);
            place += run.len();
        }
        for example in &mut examples {
            example.passage = self.0[&passages[example.passage]];
        }
        examples
    }
}

/// Tags the rows that have a question, and an answer in their passage. `first` is the first
/// passage's number in its file.
pub async fn prepare(
    passages: &[Passage],
    first: usize,
    tagger: &Tagger,
    neighbours: bool,
) -> Result<Vec<TaggedExample>> {
    let readings: Vec<Reading> =
        passages.iter().map(|passage| Reading::new(passage.text.clone())).collect();
    let mut prompts =
        prompts(tagger, &passage::answers(passages, &readings), neighbours).await?.into_iter();
    let mut examples = Vec::new();
    for (index, (passage, reading)) in passages.iter().zip(&readings).enumerate() {
        for (row, prompt) in
            passage.rows.iter().filter(|row| row.answer_tokens(reading).is_some()).zip(&mut prompts)
        {
            let question = tokenize(&row.question)
                .into_iter()
                .map(|token| token.of(&row.question).into())
                .collect();
            examples.push(TaggedExample { prompt, question, passage: first + index });
        }
    }
    examples.retain(|example| !example.question.is_empty());
    Ok(examples)
}

pub fn vocabulary(config: &HybridConfig, examples: &[TaggedExample]) -> Vocabulary {
    learn_vocabulary(
        config,
        examples.iter().map(|example| (&example.prompt.words[..], &example.question[..])),
    )
}

/// Moves every twentieth group of `items` to a second list, counting from the second group.
/// With a single group, that list is a copy of the first.
pub fn hold_out<T: Clone>(items: Vec<T>, group: impl Fn(usize, &T) -> usize) -> (Vec<T>, Vec<T>) {
    let mut kept = Vec::new();
    let mut held = Vec::new();
    for (index, item) in items.into_iter().enumerate() {
        if group(index, &item) % 20 == 1 { held.push(item) } else { kept.push(item) }
    }
    match (kept.is_empty(), held.is_empty()) {
        (true, _) => (held.clone(), held),
        (_, true) => (kept.clone(), kept),
        _ => (kept, held),
    }
}

/// Returns at most `limit` items, evenly spread.
pub fn sample<T>(items: Vec<T>, limit: usize) -> Vec<T> {
    let stride = items.len().div_ceil(limit.max(1)).max(1);
    items.into_iter().step_by(stride).collect()
}
