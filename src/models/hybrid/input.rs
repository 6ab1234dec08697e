//! From words to the ids that the network takes.

use std::ops::Range;

use super::PointerEncoder;
use crate::{
    models::{Design, generator::Prompt},
    nn::beam::{END, START, UNKNOWN},
    text::words::{fold, is_capitalised, is_content_word},
};

/// Words that are further from the answer share one position embedding.
pub const MAX_DISTANCE: usize = 80;
/// A longer training question is cut.
const MAX_QUESTION: usize = 40;

/// A [`Prompt`] as ids, one for each word.
pub struct SourceIds {
    pub words: Vec<usize>,
    /// Copying each word gives this output id.
    pub copies: Vec<usize>,
    pub pos: Vec<usize>,
    pub entities: Vec<usize>,
    pub capitals: Vec<usize>,
    pub answer: Range<usize>,
}

impl SourceIds {
    /// Returns each word's BIO tag: 0 outside the answer, 1 inside it and 2 at its beginning.
    pub fn answer_tags(&self) -> Vec<usize> {
        let tag = |place| {
            usize::from(self.answer.contains(&place)) + usize::from(place == self.answer.start)
        };
        (0..self.words.len()).map(tag).collect()
    }

    /// Returns each word's distance from the answer's nearer edge, which is 0 inside it.
    pub fn distances(&self) -> Vec<usize> {
        let distance = |place: usize| {
            self.answer.start.saturating_sub(place).max((place + 1).saturating_sub(self.answer.end))
        };
        (0..self.words.len()).map(|place| distance(place).min(MAX_DISTANCE)).collect()
    }

    /// Turns an output id into an input id: a copied word is read back as the source's word.
    pub fn read_back(&self, output: usize, written: usize) -> usize {
        output.checked_sub(written).map_or(output, |place| self.words[place])
    }
}

/// A question as ids, one for each step of the decoder.
pub struct Target {
    /// The decoder reads these input ids, which begin with `START`.
    pub previous: Vec<usize>,
    /// The decoder should write these output ids, which end with `END`.
    pub next: Vec<usize>,
    /// At these steps the word is a content word of the source.
    pub copied: Vec<usize>,
}

impl Target {
    /// Returns the output ids without `END`.
    pub fn words(&self) -> &[usize] {
        self.next.strip_suffix(&[END]).unwrap_or(&self.next)
    }

    /// Makes a target of a question that the model wrote itself, by whichever modes.
    pub fn of_outputs(next: Vec<usize>, source: &SourceIds, written: usize) -> Self {
        let read_back = next.iter().map(|&output| source.read_back(output, written));
        Self {
            previous: std::iter::once(START).chain(read_back).take(next.len()).collect(),
            next,
            copied: Vec::new(),
        }
    }
}

impl<A: PointerEncoder> Design<A> {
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

    /// Returns the folded word that an output id stands for.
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
