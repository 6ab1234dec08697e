//! Beam search over a batch, for any model that can take a step.

mod on_cpu;
mod on_gpu;
#[cfg(test)]
pub mod tests;

use burn::tensor::{Device, Int, Tensor};

use super::{
    cpu::{math, simd::vectorised},
    device::is_cpu,
    tensors::read,
};
use crate::error::{Error, Result};

/// The ids that every output vocabulary begins with. Only `END` is ever chosen.
pub const PAD: usize = 0;
pub const UNKNOWN: usize = 1;
pub const START: usize = 2;
pub const END: usize = 3;

/// A row stops when even this many more words at no cost, all quoted, would not beat its best
/// result.
const LOOKAHEAD: usize = 3;

pub trait Decoder {
    fn device(&self) -> Device;

    /// The next word's probabilities [B, T, V] for T beams that last wrote `previous`, in B × T
    /// order.
    fn step(&mut self, previous: &[usize]) -> Tensor<3>;

    /// Goes on with `rows` of the batch. `parents` names each new beam's old one, both in B × T
    /// order.
    fn follow(&mut self, rows: &[usize], parents: Vec<usize>);

    /// Follows and steps at once, with all rows, by the beams' last input ids `words` and their
    /// `parents`, both [B, T].
    fn step_on_gpu(&mut self, words: Tensor<2, Int>, parents: Tensor<2, Int>) -> Tensor<3>;

    /// [B, S]: the input ids that each row's last S outputs are read as. The other outputs are
    /// input ids already.
    fn copied_words(&self) -> Tensor<2, Int>;

    /// The words that the unfinished `row` could quote from its source, each as often as it may.
    fn quotable(&self, row: usize) -> Vec<usize>;
}

#[derive(Clone, Copy, Debug)]
pub struct Search {
    pub width: usize,
    /// A hypothesis that has not ended after this many words is dropped.
    pub max_words: usize,
    /// A result scores its log-probability over its length to this power.
    pub length_power: f32,
    /// The pairs among a hypothesis's first so many words may come again.
    pub opening: usize,
    /// Added to the log-probability of each word that is quoted from the source.
    pub quoting_bonus: f32,
}

impl Default for Search {
    fn default() -> Self {
        Self { width: 5, max_words: 30, length_power: 1.0, opening: 0, quoting_bonus: 0.0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hypothesis {
    /// Without `END`.
    pub words: Vec<usize>,
    pub score: f32,
}

/// A beam with one more word.
#[derive(Clone, Copy)]
struct Candidate {
    /// Its log-probability and bonuses.
    score: f32,
    parent: usize,
    word: usize,
}

impl Search {
    /// Each row's best results, best first. No result repeats a word at once or a pair of words
    /// anywhere, or holds its row's `forbidden` phrase (which may be empty).
    pub async fn run(
        self,
        decoder: &mut impl Decoder,
        forbidden: &[Vec<usize>],
    ) -> Result<Vec<Vec<Hypothesis>>> {
        match is_cpu(&decoder.device()) {
            true => self.run_on_cpu(decoder, forbidden).await,
            false => self.run_on_gpu(decoder, forbidden).await,
        }
    }

    /// Records the `beams` that end here, as they do with the probabilities `endings`. Returns the
    /// next `width` beams with their parents, or none.
    fn advance(
        self,
        beams: &[Hypothesis],
        endings: &[f32],
        mut best: Vec<Candidate>,
        results: &mut Vec<Hypothesis>,
    ) -> Vec<(usize, Hypothesis)> {
        let length = beams[0].words.len() + 1;
        let normalised =
            |score: f32, length: usize| score / (length as f32).powf(self.length_power);
        for (beam, ending) in beams.iter().zip(endings) {
            let ended = normalised(beam.score + ending.ln(), length);
            if length > 1 && ended.is_finite() {
                results.push(Hypothesis { words: beam.words.clone(), score: ended });
            }
        }
        results.sort_by(|left, right| right.score.total_cmp(&left.score));
        results.truncate(self.width);

        let to_beat = results.first().map_or(f32::NEG_INFINITY, |result| result.score);
        let hope = self.quoting_bonus * LOOKAHEAD as f32;
        match best.first() {
            Some(&first)
                if length <= self.max_words
                    && normalised(first.score + hope, length + LOOKAHEAD) > to_beat =>
            {
                // Dead beams keep the batch rectangular.
                best.resize(self.width, Candidate { score: f32::NEG_INFINITY, ..first });
                let extend = |Candidate { score, parent, word }| {
                    (
                        parent,
                        Hypothesis { words: [&beams[parent].words[..], &[word]].concat(), score },
                    )
                };
                best.into_iter().map(extend).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn uses(words: &[usize], word: usize) -> usize {
    words.iter().filter(|&&other| other == word).count()
}

/// How many of `words` earned the quoting bonus.
pub fn quoted(words: &[usize], quotable: &[usize]) -> usize {
    (0..words.len()).filter(|&at| uses(&words[..at], words[at]) < uses(quotable, words[at])).count()
}

/// Takes a step, and returns every beam's probabilities and how many each has.
pub async fn next_words(
    decoder: &mut impl Decoder,
    previous: &[usize],
) -> Result<(Vec<f32>, usize)> {
    let probabilities = decoder.step(previous);
    let outputs = probabilities.dims()[2];
    let probabilities = read(probabilities).await?;
    probabilities
        .chunks_exact(outputs)
        .try_for_each(|row| check_total(vectorised!(math::sum(row))))?;
    Ok((probabilities, outputs))
}

/// A failing GPU can return stale or empty buffers without a word.
fn check_total(total: f32) -> Result<()> {
    let fault = || Error::Weights("the model's output is not a probability distribution".into());
    ((total - 1.0).abs() < 0.01).then_some(()).ok_or_else(fault)
}
