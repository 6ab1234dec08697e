//! This module has one trainer for every model. It knows no file or clock: a front end drives it
//! step by step.

mod gradients;
mod optimiser;
pub mod recipe;
#[cfg(test)]
mod tests;
pub mod trainer;
pub mod tuning;

#[cfg(feature = "cli")]
pub mod checking;
#[cfg(feature = "cli")]
pub mod checkpoint;
#[cfg(feature = "cli")]
pub mod examples;
#[cfg(feature = "cli")]
pub mod generator;
#[cfg(feature = "cli")]
pub mod paraphrase;
#[cfg(feature = "cli")]
pub mod presets;
#[cfg(feature = "cli")]
pub mod pretrained;
#[cfg(feature = "cli")]
mod reward;
#[cfg(feature = "cli")]
pub mod tagger;
#[cfg(feature = "cli")]
mod trial;

use burn::tensor::Tensor;

use self::trainer::State;
use crate::{
    error::Result,
    models::{Architecture, Design, Model, Scores},
    nn::{dropout::Dropout, weights::Weights},
};

/// A `Task` is what a model brings to the trainer: its examples, its loss and its score.
pub trait Task: Sync {
    type Architecture: Architecture;
    /// Losses are divided by this many words for each example, not by the real count, so that a
    /// word weighs the same in a batch of short examples and in one of long ones.
    const TYPICAL_WORDS: f32;

    fn design(&self) -> &Design<Self::Architecture>;

    /// Returns the model that the trainer's `weights` stand for.
    fn build(&self, weights: &Weights) -> Result<Model<Self::Architecture>> {
        self.design().build(weights)
    }

    /// Returns the examples of an epoch, in any order.
    fn epoch(&self, number: usize) -> Vec<usize>;

    /// Returns the key by which examples are sorted before they are batched, so that little of a
    /// batch is padding.
    fn size(&self, example: usize) -> [usize; 2];

    /// Runs before the loss of `_batch` is asked for, so that a task can sample from the model, or
    /// set a schedule by the `_fraction_done` of the run.
    async fn prepare_step(
        &mut self,
        _state: &State,
        _batch: &[usize],
        _seed: u64,
        _fraction_done: f64,
    ) -> Result<()> {
        Ok(())
    }

    /// Returns the scores of the samples since the last call, for the log.
    fn take_sample_scores(&mut self) -> Scores {
        Scores::new()
    }

    /// Returns the loss summed over words, of shape [1], and the number of those words.
    fn loss(
        &self,
        model: &Model<Self::Architecture>,
        examples: &[usize],
        dropout: &mut Dropout,
    ) -> (Tensor<1>, usize);

    /// Returns the one number by which the best weights are chosen, and all scores on the dev set.
    async fn score(&self, model: &Model<Self::Architecture>) -> Result<(f64, Scores)>;
}
