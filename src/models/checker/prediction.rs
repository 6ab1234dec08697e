//! What the checker makes of an input.

use std::ops::{Index, Range};

use super::CheckerInput;
use crate::text::words::is_word;

const MAX_ANSWER_WORDS: usize = 30;
/// Spans that are less likely than this change no expectation.
const NEGLIGIBLE: f32 = 1e-4;

/// What the span head says of a span. The order is that of the stored weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aspect {
    /// A sentence or a question is no trivia.
    Fair,
    /// A sentence or a question is about a key term, a main point, a cause or a motive.
    Wanted,
    /// A sentence is clear without those around it.
    StandsAlone,
    /// A key answers its question.
    KeyFits,
    /// An option is of the key's kind and form, and fits the question.
    Plausible,
    /// An option answers the question too.
    AlsoRight,
}

impl Aspect {
    pub const COUNT: usize = 6;
}

/// The probability of each [`Aspect`]. Only those of the span's own kind mean anything.
#[derive(Clone, Copy, Debug)]
pub struct Aspects(pub [f32; Aspect::COUNT]);

impl Index<Aspect> for Aspects {
    type Output = f32;

    fn index(&self, aspect: Aspect) -> &f32 {
        &self.0[aspect as usize]
    }
}

pub struct Prediction {
    /// Where the question's answer is in the text.
    pub answer: Edges,
    /// Where a teacher would take keys from a passage. It is empty without span heads.
    pub keys: Edges,
    /// The probability that the question is well formed.
    pub sound: f32,
    /// The probability that a sound question is clear by itself, and more than an echo.
    pub clear: f32,
    pub(super) spans: Vec<Option<Aspects>>,
}

impl Prediction {
    /// The aspects of the input's span at `index`, if it fitted and the checker has span heads.
    pub fn span(&self, index: usize) -> Option<Aspects> {
        self.spans.get(index).copied().flatten()
    }
}

/// The probability that a span begins at each word, and that it ends there.
#[derive(Clone, Default)]
pub struct Edges {
    pub(super) starts: Vec<f32>,
    pub(super) ends: Vec<f32>,
}

impl Edges {
    /// `pieces` is [2, S], or empty.
    pub(super) fn of_words(input: &CheckerInput, pieces: &[f32]) -> Self {
        let (starts, ends) = pieces.split_at(pieces.len() / 2);
        let words = input.offsets.windows(2);
        Self {
            starts: words.clone().filter_map(|word| starts.get(word[0]).copied()).collect(),
            ends: words.filter_map(|word| ends.get(word[1] - 1).copied()).collect(),
        }
    }

    /// The edges of the one span that is among `words`, counted from the first of those.
    pub fn within(&self, words: &Range<usize>) -> Self {
        let normalised = |all: &[f32]| {
            let part = all.get(words.clone()).unwrap_or_default();
            let total = part.iter().sum::<f32>().max(f32::MIN_POSITIVE);
            part.iter().map(|probability| probability / total).collect()
        };
        Self { starts: normalised(&self.starts), ends: normalised(&self.ends) }
    }

    /// How many spans are expected to begin among `words`.
    pub fn expected_count(&self, words: &Range<usize>) -> f32 {
        self.starts.get(words.clone()).unwrap_or_default().iter().sum()
    }

    fn spans(&self) -> impl Iterator<Item = (Range<usize>, f32)> {
        (0..self.starts.len()).flat_map(move |first| {
            let lasts = first..self.ends.len().min(first + MAX_ANSWER_WORDS);
            lasts.map(move |last| (first..last + 1, self.starts[first] * self.ends[last]))
        })
    }

    pub fn likeliest(&self) -> Option<(Range<usize>, f32)> {
        self.spans().max_by(|left, right| left.1.total_cmp(&right.1))
    }

    /// The F1 that the span is expected to have with the words `key` of the folded `text`.
    pub fn agreement(&self, text: &[String], key: &Range<usize>) -> f32 {
        let likely = self.spans().filter(|(_, probability)| *probability > NEGLIGIBLE);
        likely
            .map(|(words, probability)| probability * overlap(&text[words], &text[key.clone()]))
            .sum()
    }
}

/// SQuAD's F1 of two answers' folded words.
pub fn overlap(found: &[String], key: &[String]) -> f32 {
    let counts = |word: &&String| is_word(word) && !matches!(word.as_str(), "a" | "an" | "the");
    let [mut found, key] = [found, key].map(|words| Vec::from_iter(words.iter().filter(counts)));
    let total = found.len() + key.len();
    let shared = key
        .iter()
        .filter_map(|word| Some(found.swap_remove(found.iter().position(|it| it == word)?)))
        .count();
    2.0 * shared as f32 / total.max(1) as f32
}
