//! From words to the ids that the network takes.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Generator;
use crate::{
    models::Design,
    nn::beam::{END, START, UNKNOWN},
    text::{
        tags::Tag,
        words::{fold, is_capitalised, is_content_word},
    },
};

pub const MAX_DISTANCE: usize = 80;
/// A longer training question is cut.
const MAX_QUESTION: usize = 40;

/// A tagged sentence, and the answer to ask for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prompt {
    pub words: Vec<String>,
    pub tags: Vec<Tag>,
    pub answer: Range<usize>,
    /// Each word's head, once the prompt is parsed. Prepared examples do not store them.
    #[serde(skip)]
    pub heads: Vec<usize>,
}

/// A [`Prompt`] as ids, one for each word.
pub struct SourceIds {
    pub words: Vec<usize>,
    /// The output id that copying each word gives.
    pub copies: Vec<usize>,
    pub pos: Vec<usize>,
    pub entities: Vec<usize>,
    pub capitals: Vec<usize>,
    pub answer: Range<usize>,
}

impl SourceIds {
    /// Outside, inside and at the beginning of the answer are 0, 1 and 2.
    pub fn answer_tags(&self) -> Vec<usize> {
        let tag = |place| {
            usize::from(self.answer.contains(&place)) + usize::from(place == self.answer.start)
        };
        (0..self.words.len()).map(tag).collect()
    }

    /// Words to the answer's nearer edge, and 0 inside it.
    pub fn distances(&self) -> Vec<usize> {
        let distance = |place: usize| {
            self.answer.start.saturating_sub(place).max((place + 1).saturating_sub(self.answer.end))
        };
        (0..self.words.len()).map(|place| distance(place).min(MAX_DISTANCE)).collect()
    }

    /// An output id as an input id: a copied word is read back as the source's word.
    pub fn read_back(&self, output: usize, written: usize) -> usize {
        output.checked_sub(written).map_or(output, |place| self.words[place])
    }
}

/// A question as ids, one for each step of the decoder.
pub struct Target {
    /// Input ids, from `START`.
    pub previous: Vec<usize>,
    /// Output ids, to `END`.
    pub next: Vec<usize>,
    /// The steps whose word is a content word of the source.
    pub copied: Vec<usize>,
}

impl Target {
    /// Output ids, without `END`.
    pub fn words(&self) -> &[usize] {
        self.next.strip_suffix(&[END]).unwrap_or(&self.next)
    }

    /// A question that the model wrote itself, by whichever modes.
    pub fn of_outputs(next: Vec<usize>, source: &SourceIds, written: usize) -> Self {
        let read_back = next.iter().map(|&output| source.read_back(output, written));
        Self {
            previous: std::iter::once(START).chain(read_back).take(next.len()).collect(),
            next,
            copied: Vec::new(),
        }
    }
}

impl<A: Generator> Design<A> {
    pub fn source(&self, prompt: &Prompt) -> SourceIds {
        let words = folded(&prompt.words);
        SourceIds {
            words: words.iter().map(|word| self.vocabulary.id(word)).collect(),
            copies: words.iter().map(|word| self.output_id(word, &words)).collect(),
            pos: prompt.tags.iter().map(|tag| tag.pos.index()).collect(),
            entities: prompt
                .tags
                .iter()
                .map(|tag| tag.entity.entity().map_or(0, |entity| entity.index() + 1))
                .collect(),
            capitals: prompt.words.iter().map(|word| is_capitalised(word).into()).collect(),
            answer: prompt.answer.clone(),
        }
    }

    pub fn target(&self, prompt: &Prompt, question: &[String]) -> Target {
        let source = folded(&prompt.words);
        let question = folded(&question[..question.len().min(MAX_QUESTION)]);
        Target {
            previous: std::iter::once(START)
                .chain(question.iter().map(|word| self.vocabulary.id(word)))
                .collect(),
            next: question.iter().map(|word| self.output_id(word, &source)).chain([END]).collect(),
            copied: (0..question.len())
                .filter(|&at| source.contains(&question[at]) && is_content_word(&question[at]))
                .collect(),
        }
    }

    /// Output ids are the written vocabulary, then the source's places. A word that can only be
    /// copied is named by its first place, so that all its occurrences add up.
    fn output_id(&self, word: &str, source: &[String]) -> usize {
        let written = self.config.settings().written(self.vocabulary.len());
        let copied = || source.iter().position(|other| other == word).map(|place| written + place);
        self.vocabulary.get(word).filter(|&id| id < written).or_else(copied).unwrap_or(UNKNOWN)
    }

    /// The folded word that an output id stands for.
    pub fn output_word(&self, id: usize, prompt: &Prompt) -> String {
        match id.checked_sub(self.config.settings().written(self.vocabulary.len())) {
            Some(place) => fold(&prompt.words[place]),
            None => fold(&self.vocabulary.spellings()[id]),
        }
    }
}

fn folded(words: &[String]) -> Vec<String> {
    words.iter().map(|word| fold(word)).collect()
}
