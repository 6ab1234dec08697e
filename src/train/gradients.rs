//! This module sums a batch's gradients over its parts.
//!
//! One graph cannot keep several cores busy on a small recurrent model. So the batch is cut into
//! shards, and each core runs a forward and backward pass of its own, over fresh leaves of the same
//! weights.

use burn::tensor::Tensor;
use fastrand::Rng;
use rayon::prelude::*;

use super::{Task, trainer::State};
use crate::{
    error::Result,
    models::Architecture,
    nn::{bert::PIECE_TABLE, cpu, dropout::Dropout, weights::Weights},
};

/// With fewer examples, a core spends its time fetching weights.
const MIN_SHARD: usize = 16;

/// A `BackwardPass` holds the summed loss of some examples, and its gradients.
pub struct BackwardPass {
    pub loss: Tensor<1>,
    pub words: usize,
    pub gradients: Weights,
}

impl BackwardPass {
    /// Sums the passes over `batch`. It is taken `batch_size` examples at a time, and of those each
    /// of `workers` takes a shard.
    pub fn of_batch<T: Task>(
        task: &T,
        state: &State,
        batch: &[usize],
        workers: usize,
    ) -> Result<Self> {
        let mut total: Option<Self> = None;
        let mut shards_done = 0;
        let scale = 1.0 / (batch.len() as f32 * T::TYPICAL_WORDS);
        for part in batch.chunks(state.recipe.batch_size) {
            let work = |(index, examples): (usize, &[usize])| {
                let seed = derive_seed(state.seed, &[1, state.progress.step, shards_done + index]);
                cpu::with_precision(state.recipe.precision, || {
                    Self::of(task, state, examples, seed, scale)
                })
            };
            let shards: Vec<Self> = match part.len().div_ceil(workers).max(MIN_SHARD) {
                size if size < part.len() => {
                    part.par_chunks(size).enumerate().map(work).collect::<Result<_>>()?
                }
                _ => vec![work((0, part))?],
            };
            shards_done += shards.len();
            total = total.into_iter().chain(shards).reduce(Self::add);
        }
        Ok(total.expect("a batch has examples"))
    }

    pub fn of<T: Task>(
        task: &T,
        state: &State,
        examples: &[usize],
        seed: u64,
        scale: f32,
    ) -> Result<Self> {
        let leaf = |(name, weight): (&String, &Tensor<2>)| {
            let is_read_only_table = T::Architecture::WORD_TABLES.last() == Some(&name.as_str());
            let is_frozen = (state.recipe.freeze_vectors && is_read_only_table)
                || (state.recipe.freeze_pieces && name == PIECE_TABLE);
            (name.clone(), weight.clone().autodiff().set_require_grad(!is_frozen))
        };
        let leaves: Weights = state.weights.iter().map(leaf).collect();
        let (loss, words) = task.loss(&task.build(&leaves)?, examples, &mut Dropout::seeded(seed));
        let mut all = (loss.clone() * scale).backward();
        let gradients = leaves
            .into_iter()
            .filter_map(|(name, leaf)| Some((name, leaf.grad_remove(&mut all)?)))
            .collect();
        Ok(Self { loss: loss.without_autodiff(), words, gradients })
    }

    fn add(mut self, other: Self) -> Self {
        for (name, gradient) in other.gradients {
            let sum = match self.gradients.remove(&name) {
                Some(total) if cpu::holds(&total) => cpu::add(total, gradient),
                Some(total) => total + gradient,
                None => gradient,
            };
            self.gradients.insert(name, sum);
        }
        Self {
            loss: self.loss + other.loss,
            words: self.words + other.words,
            gradients: self.gradients,
        }
    }
}

/// Returns a seed of its own for each combination of `parts`.
pub fn derive_seed(seed: u64, parts: &[usize]) -> u64 {
    parts.iter().fold(seed, |seed, &part| Rng::with_seed(seed).u64(..) ^ part as u64)
}
