//! This module runs the training loop, one step at a time.
//!
//! Batches and dropout masks are derived from the seed and the step, never from a generator's
//! state. So a run that resumes from a checkpoint takes exactly the steps that it would have taken.

use std::pin::Pin;

use burn::tensor::{Device, Tensor};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::{
    Task,
    gradients::{BackwardPass, derive_seed},
    optimiser::{Update, averaged, squared_norm},
    recipe::Recipe,
};
use crate::{
    error::{Error, Result},
    models::Scores,
    nn::{device::workers, tensors::begin_read, weights::Weights},
};

/// Examples are sorted by size within pools of this many batches: tight batches, yet new ones each
/// epoch.
const BATCHES_PER_POOL: usize = 100;

/// A `Progress` says how far a run has come. With the seed, it fixes every batch and dropout mask
/// that follows.
#[derive(Clone, Default, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub step: usize,
    /// `epoch` counts whole epochs done, and `batch` the batches done of the next.
    pub epoch: usize,
    pub batch: usize,
    /// The front end keeps the time.
    pub seconds: f64,
    /// `scored_step` is the last step that was scored on dev.
    pub scored_step: usize,
    pub best_score: Option<f64>,
}

/// A `State` is all that a run needs to go on.
pub struct State {
    pub recipe: Recipe,
    pub seed: u64,
    pub progress: Progress,
    pub weights: Weights,
    pub moments: Weights,
}

impl State {
    pub fn new(recipe: Recipe, seed: u64, weights: Weights) -> Self {
        Self { recipe, seed, progress: Progress::default(), weights, moments: Weights::new() }
    }

    /// Returns the weights that are scored and shipped: their running average, if the recipe keeps
    /// one.
    pub fn result(&self) -> Weights {
        averaged(&self.weights, &self.moments)
    }
}

pub struct Report {
    /// The loss is a mean over words.
    pub loss: f32,
    pub gradient_norm: f32,
    pub rate: f32,
    pub examples: usize,
}

/// A `DevResult` is what one scoring on the dev set found.
pub struct DevResult {
    pub scores: Scores,
    /// `is_best` is true if no earlier weights of the run scored higher.
    pub is_best: bool,
}

pub type PendingReport = Pin<Box<dyn Future<Output = Result<Report>>>>;

pub struct Trainer<T> {
    pub task: T,
    pub state: State,
    device: Device,
    /// These are the current epoch's batches.
    batches: Vec<Vec<usize>>,
}

impl<T: Task> Trainer<T> {
    pub fn new(task: T, state: State) -> Result<Self> {
        state.recipe.check()?;
        task.build(&state.weights)?;
        let device = state.weights.values().next().expect("a model has weights").device();
        let mut trainer = Self { task, state, device, batches: Vec::new() };
        trainer.plan_epoch();
        // Another release may have held out other rows of the same data.
        trainer.state.progress.batch = trainer.state.progress.batch.min(trainer.batches.len() - 1);
        Ok(trainer)
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    pub fn next_batch(&self) -> &[usize] {
        &self.batches[self.state.progress.batch]
    }

    /// Takes up a run with the same task, recipe and seed.
    pub fn resume(&mut self, progress: Progress, weights: Weights, moments: Weights) {
        self.state.progress = progress;
        self.state.weights = weights;
        self.state.moments = moments;
        self.plan_epoch();
    }

    /// Returns the share of the run that is done, by epochs or by time, whichever is further.
    pub fn fraction_done(&self) -> f64 {
        let recipe = &self.state.recipe;
        let progress = &self.state.progress;
        let epochs_done = progress.epoch as f64 + progress.batch as f64 / self.batches.len() as f64;
        let by_epochs = recipe.epochs.map_or(0.0, |epochs| epochs_done / epochs as f64);
        by_epochs
            .max(recipe.minutes.map_or(0.0, |minutes| progress.seconds / (60.0 * minutes)))
            .min(1.0)
    }

    /// Queues the work of learning from one batch, and does not wait for a GPU to do it: the next
    /// step can be queued before this one's report is awaited. If a report is an error, the weights
    /// are spoiled and must not be kept.
    pub async fn step(&mut self) -> Result<PendingReport> {
        let batch = &self.batches[self.state.progress.batch];
        let step = self.state.progress.step + 1;
        let prepared = self
            .task
            .prepare_step(
                &self.state,
                batch,
                derive_seed(self.state.seed, &[2, step, 0]),
                self.fraction_done(),
            )
            .await;
        prepared.map_err(|error| as_divergence(error, step))?;
        let BackwardPass { loss, words, gradients } =
            BackwardPass::of_batch(&self.task, &self.state, batch, workers(&self.device))?;
        let gradient_norm = squared_norm(&gradients).sqrt();
        let examples = batch.len();
        let measures = begin_read(Tensor::cat(vec![loss, gradient_norm.clone()], 0));

        let rate = self.state.recipe.learning_rate_at(step - 1, self.fraction_done());
        let State { recipe, progress, weights, moments, .. } = &mut self.state;
        Update { recipe, step, rate, gradient_norm }.apply(weights, moments, gradients);
        progress.step = step;
        progress.batch += 1;
        if progress.batch == self.batches.len() {
            progress.epoch += 1;
            progress.batch = 0;
            self.plan_epoch();
        }
        Ok(Box::pin(async move {
            match measures.await?[..] {
                [loss, gradient_norm] if loss.is_finite() && gradient_norm.is_finite() => {
                    Ok(Report { loss: loss / words as f32, gradient_norm, rate, examples })
                }
                _ => Err(Error::NotFinite { step }),
            }
        }))
    }

    /// Scores [`State::result`] on the dev set, and says whether it is the best so far.
    pub async fn evaluate(&mut self) -> Result<DevResult> {
        let scored = self.task.score(&self.task.build(&self.state.result())?).await;
        let progress = &mut self.state.progress;
        let (score, scores) = scored.map_err(|error| as_divergence(error, progress.step))?;
        progress.scored_step = progress.step;
        let is_best = progress.best_score.is_none_or(|best| score >= best);
        if is_best {
            progress.best_score = Some(score);
        }
        Ok(DevResult { scores, is_best })
    }

    fn plan_epoch(&mut self) {
        let epoch = self.state.progress.epoch;
        let size = self.state.recipe.batch_size * self.state.recipe.accumulated_batches;
        let mut random = Rng::with_seed(derive_seed(self.state.seed, &[0, epoch]));
        let mut examples = self.task.epoch(epoch);
        random.shuffle(&mut examples);
        for pool in examples.chunks_mut(BATCHES_PER_POOL * size) {
            pool.sort_by_key(|&example| self.task.size(example));
        }
        self.batches = examples.chunks(size).map(<[usize]>::to_vec).collect();
        random.shuffle(&mut self.batches);
    }
}

/// Reports weights that give no probabilities as spoiled by training.
fn as_divergence(error: Error, step: usize) -> Error {
    if matches!(error, Error::Weights(_)) { Error::NotFinite { step } } else { error }
}
