//! Beam search over a batch, for any model that can take a step.
//!
//! Each row keeps its `width` likeliest prefixes, and extends them by one token at each step. A
//! prefix that could end is recorded as a result, and takes no beam. The CPU reads every step's
//! probabilities. A GPU picks the beams itself, since reading back costs more than a step. Both end
//! in [`BeamSearch::advance`], so that they rank and stop alike.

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

/// Every word vocabulary begins with these four ids, and the default settings are for those.
pub const PAD: usize = 0;
pub const UNKNOWN: usize = 1;
pub const START: usize = 2;
pub const END: usize = 3;

/// A row stops when even this many more tokens at no cost, all quoted, would not beat its best
/// result.
const LOOKAHEAD: usize = 3;

/// An autoregressive model with the state of a batch's beams.
pub trait StepModel {
    fn device(&self) -> Device;

    /// Returns the next token's probabilities [B, T, V] for T beams that last wrote `previous`,
    /// which is in B × T order.
    fn step(&mut self, previous: &[usize]) -> Tensor<3>;

    /// Keeps only `rows` of the batch, and gives each new beam the state of its old one, which
    /// `parents` names. Both new and old are counted in B × T order.
    fn reorder(&mut self, rows: &[usize], parents: Vec<usize>);

    /// Reorders and steps at once, with all rows, by the beams' last input ids `tokens` and their
    /// `parents`, both [B, T].
    fn step_on_gpu(&mut self, tokens: Tensor<2, Int>, parents: Tensor<2, Int>) -> Tensor<3>;

    /// Returns the input ids [B, S] that each row's last S outputs are read as, if the model copies
    /// from its source. The other outputs are input ids already.
    fn copied_tokens(&self) -> Option<Tensor<2, Int>> {
        None
    }

    /// Returns the tokens that the unfinished `row` could quote from its source, each as often as
    /// it may.
    fn quotable(&self, _row: usize) -> Vec<usize> {
        Vec::new()
    }
}

/// The settings of a search.
#[derive(Clone, Copy, Debug)]
pub struct BeamSearch {
    pub width: usize,
    /// A hypothesis that has not ended after this many tokens is dropped.
    pub max_tokens: usize,
    /// A result scores its log-probability over its length to this power.
    pub length_power: f32,
    /// This is added to the log-probability of each token that is quoted from the source.
    pub quoting_bonus: f32,
    /// The model is given this id at its first step.
    pub start_id: usize,
    /// This id ends a hypothesis, and is no part of it.
    pub end_id: usize,
    pub bans: Bans,
    /// A GPU is asked after these steps, and after the last, whether every row has ended.
    pub read_back_after: &'static [usize],
}

/// What no hypothesis may hold. A subword model must allow repeats, as in "1", "0", "0".
#[derive(Clone, Copy, Debug)]
pub struct Bans {
    /// These ids are never written.
    pub ids: &'static [usize],
    /// No token may follow itself.
    pub immediate_repeats: bool,
    /// No pair of tokens may come twice.
    pub repeated_bigrams: bool,
    /// The pairs that begin in a hypothesis's first so many tokens may come again all the same.
    pub exempt_prefix: usize,
}

impl Default for BeamSearch {
    fn default() -> Self {
        Self {
            width: 5,
            max_tokens: 30,
            length_power: 1.0,
            quoting_bonus: 0.0,
            start_id: START,
            end_id: END,
            bans: Bans {
                ids: &[PAD, UNKNOWN, START],
                immediate_repeats: true,
                repeated_bigrams: true,
                exempt_prefix: 0,
            },
            // Most questions have 8 to 14 words.
            read_back_after: &[14, 18, 23],
        }
    }
}

/// A prefix, or a result. A prefix's score is its log-probability and bonuses, and a result's is
/// that divided by its length penalty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hypothesis {
    pub tokens: Vec<usize>,
    pub score: f32,
}

/// A beam with one more token.
#[derive(Clone, Copy)]
struct Candidate {
    /// The score is the whole prefix's.
    score: f32,
    parent: usize,
    token: usize,
}

impl BeamSearch {
    /// Returns each row's best results, best first. None holds what [`Self::bans`] rules out, or
    /// its row's `forbidden` phrase, which may be empty.
    pub async fn run(
        self,
        model: &mut impl StepModel,
        forbidden: &[Vec<usize>],
    ) -> Result<Vec<Vec<Hypothesis>>> {
        match is_cpu(&model.device()) {
            true => self.run_on_cpu(model, forbidden).await,
            false => self.run_on_gpu(model, forbidden).await,
        }
    }

    /// Returns the ids that never extend a beam.
    pub fn banned_ids(self) -> impl Iterator<Item = usize> {
        self.bans.ids.iter().copied().chain([self.end_id])
    }

    /// Records the `beams` that end here, as they do with the probabilities `endings`. Returns the
    /// `best` candidates as the next `width` beams, each after its parent, or none if the row ends.
    fn advance(
        self,
        beams: &[Hypothesis],
        endings: &[f32],
        mut best: Vec<Candidate>,
        results: &mut Vec<Hypothesis>,
    ) -> Vec<(usize, Hypothesis)> {
        let length = beams[0].tokens.len() + 1;
        let normalised =
            |score: f32, length: usize| score / (length as f32).powf(self.length_power);
        for (beam, ending) in beams.iter().zip(endings) {
            let ended = normalised(beam.score + ending.ln(), length);
            if length > 1 && ended.is_finite() {
                results.push(Hypothesis { tokens: beam.tokens.clone(), score: ended });
            }
        }
        results.sort_by(|left, right| right.score.total_cmp(&left.score));
        results.truncate(self.width);

        let Some(&first) = best.first() else { return Vec::new() };
        let to_beat = results.first().map_or(f32::NEG_INFINITY, |result| result.score);
        let possible_bonus = self.quoting_bonus * LOOKAHEAD as f32;
        let can_win = normalised(first.score + possible_bonus, length + LOOKAHEAD) > to_beat;
        if length > self.max_tokens || !can_win {
            return Vec::new();
        }
        // Dead beams keep the batch rectangular.
        best.resize(self.width, Candidate { score: f32::NEG_INFINITY, ..first });
        let extend = |Candidate { score, parent, token }| {
            let tokens = [&beams[parent].tokens[..], &[token]].concat();
            (parent, Hypothesis { tokens, score })
        };
        best.into_iter().map(extend).collect()
    }
}

fn count(tokens: &[usize], token: usize) -> usize {
    tokens.iter().filter(|&&other| other == token).count()
}

/// Counts the `tokens` that earned the quoting bonus.
pub fn count_quoted(tokens: &[usize], quotable: &[usize]) -> usize {
    let is_quoted = |&at: &usize| count(&tokens[..at], tokens[at]) < count(quotable, tokens[at]);
    (0..tokens.len()).filter(is_quoted).count()
}

/// Takes a step, and returns every beam's probabilities and how many each has.
pub async fn next_distributions(
    model: &mut impl StepModel,
    previous: &[usize],
) -> Result<(Vec<f32>, usize)> {
    let probabilities = model.step(previous);
    let outputs = probabilities.dims()[2];
    let probabilities = read(probabilities).await?;
    probabilities
        .chunks_exact(outputs)
        .try_for_each(|row| check_total(vectorised!(math::sum(row))))?;
    Ok((probabilities, outputs))
}

/// A failing GPU can return stale or empty buffers without an error.
fn check_total(total: f32) -> Result<()> {
    let fault = || Error::Weights("the model's output is not a probability distribution".into());
    ((total - 1.0).abs() < 0.01).then_some(()).ok_or_else(fault)
}
