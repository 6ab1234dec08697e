use burn::tensor::{Device, Tensor};
use fastrand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Task,
    optimiser::{Update, squared_norm},
    recipe::Recipe,
};
use crate::{
    error::{Error, Result},
    metrics::Scores,
    models::Architecture,
    nn::{device::is_cpu, dropout::Dropout, tensors::read, weights::Weights},
};

/// Examples are sorted by size within pools of this many batches: tight batches, yet new ones each epoch.
const BATCHES_PER_POOL: usize = 100;
/// With fewer examples, a core spends its time fetching weights.
const MIN_SHARE: usize = 16;

/// How far a run has come. With the seed, it fixes every batch and dropout mask that follows.
#[derive(Clone, Default, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub step: usize,
    /// Whole epochs done, and batches done of the next.
    pub epoch: usize,
    pub batch: usize,
    /// Kept by the front end.
    pub seconds: f64,
    /// The last step that was scored on dev.
    pub scored_step: usize,
    pub best_score: Option<f64>,
}

/// All that a run needs to go on.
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
}

pub struct Report {
    /// For each word.
    pub loss: f32,
    pub gradient_norm: f32,
    pub rate: f32,
    pub examples: usize,
}

pub struct Trainer<T> {
    pub task: T,
    pub state: State,
    device: Device,
    /// The current epoch's.
    batches: Vec<Vec<usize>>,
}

/// What a share of a batch adds to a step.
struct Share {
    loss: Tensor<1>,
    words: usize,
    gradients: Weights,
}

impl<T: Task> Trainer<T> {
    pub fn new(task: T, state: State) -> Result<Self> {
        state.recipe.check()?;
        task.design().build(&state.weights)?;
        let device = state.weights.values().next().expect("a model has weights").device();
        let mut trainer = Self { task, state, device, batches: Vec::new() };
        trainer.plan_epoch();
        Ok(trainer)
    }

    pub fn is_on_gpu(&self) -> bool {
        !is_cpu(&self.device)
    }

    /// The share of the run that is done, by epochs or by time, whichever is further.
    pub fn done(&self) -> f64 {
        let (recipe, progress) = (&self.state.recipe, &self.state.progress);
        let epochs_done = progress.epoch as f64 + progress.batch as f64 / self.batches.len() as f64;
        let by_epochs = recipe.epochs.map_or(0.0, |epochs| epochs_done / epochs as f64);
        by_epochs.max(recipe.minutes.map_or(0.0, |minutes| progress.seconds / (60.0 * minutes))).min(1.0)
    }

    /// Learns from one batch. If the loss is not finite, nothing changes.
    pub async fn step(&mut self) -> Result<Report> {
        let batch = &self.batches[self.state.progress.batch];
        let Share { loss, words, gradients } = self.gradients(batch)?;
        let measures = read(Tensor::cat(vec![loss, squared_norm(&gradients)], 0)).await?;
        let (loss, gradient_norm, step) =
            (measures[0] / words as f32, measures[1].sqrt(), self.state.progress.step + 1);
        if !(loss.is_finite() && gradient_norm.is_finite()) {
            return Err(Error::NotFinite { step });
        }
        let report =
            Report { loss, gradient_norm, rate: self.state.recipe.rate(step - 1, self.done()), examples: batch.len() };

        let State { recipe, progress, weights, moments, .. } = &mut self.state;
        Update { recipe, step, rate: report.rate, gradient_norm }.apply(weights, moments, gradients);
        (progress.step, progress.batch) = (step, progress.batch + 1);
        if progress.batch == self.batches.len() {
            (progress.epoch, progress.batch) = (progress.epoch + 1, 0);
            self.plan_epoch();
        }
        Ok(report)
    }

    /// Scores the weights on the dev set, and says whether they are the best so far.
    pub async fn evaluate(&mut self) -> Result<(Scores, bool)> {
        let scored = self.task.score(&self.task.design().build(&self.state.weights)?).await;
        let progress = &mut self.state.progress;
        let (score, scores) = scored.map_err(|error| match error {
            Error::Weights(_) => Error::NotFinite { step: progress.step },
            other => other,
        })?;
        progress.scored_step = progress.step;
        let is_best = progress.best_score.is_none_or(|best| score >= best);
        if is_best {
            progress.best_score = Some(score);
        }
        Ok((scores, is_best))
    }

    fn plan_epoch(&mut self) {
        let (epoch, size) = (self.state.progress.epoch, self.state.recipe.batch_size);
        let mut random = Rng::with_seed(mix(self.state.seed, &[0, epoch]));
        let mut examples = self.task.epoch(epoch);
        random.shuffle(&mut examples);
        for pool in examples.chunks_mut(BATCHES_PER_POOL * size) {
            pool.sort_by_key(|&example| self.task.size(example));
        }
        self.batches = examples.chunks(size).map(<[usize]>::to_vec).collect();
        random.shuffle(&mut self.batches);
    }

    /// On a CPU each core takes a share of the batch, with a graph of its own.
    fn gradients(&self, batch: &[usize]) -> Result<Share> {
        let cores = if self.is_on_gpu() { 1 } else { rayon::current_num_threads() };
        let shares: Vec<&[usize]> = batch.chunks(batch.len().div_ceil(cores).max(MIN_SHARE)).collect();
        let scale = 1.0 / (batch.len() as f32 * T::TYPICAL_WORDS);
        let shares: Vec<Share> = match shares[..] {
            [whole] => vec![self.share(0, whole, scale)?],
            _ => shares
                .par_iter()
                .enumerate()
                .map(|(index, examples)| self.share(index, examples, scale))
                .collect::<Result<_>>()?,
        };
        let add = |mut total: Share, share: Share| {
            for (name, gradient) in share.gradients {
                let sum = total.gradients.remove(&name).into_iter().fold(gradient, |gradient, total| total + gradient);
                total.gradients.insert(name, sum);
            }
            Share { loss: total.loss + share.loss, words: total.words + share.words, gradients: total.gradients }
        };
        Ok(shares.into_iter().reduce(add).expect("a batch has examples"))
    }

    fn share(&self, index: usize, examples: &[usize], scale: f32) -> Result<Share> {
        let State { recipe, seed, progress, weights, .. } = &self.state;
        let leaf = |(name, weight): (&String, &Tensor<2>)| {
            let is_frozen = recipe.freeze_vectors && T::Architecture::WORD_TABLES.last() == Some(&name.as_str());
            (name.clone(), weight.clone().autodiff().set_require_grad(!is_frozen))
        };
        let leaves: Weights = weights.iter().map(leaf).collect();
        let mut dropout = Dropout::seeded(mix(*seed, &[1, progress.step, index]));
        let (loss, words) = self.task.loss(&self.task.design().build(&leaves)?, examples, &mut dropout);
        let mut all = (loss.clone() * scale).backward();
        let gradients =
            leaves.into_iter().filter_map(|(name, leaf)| Some((name, leaf.grad_remove(&mut all)?))).collect();
        Ok(Share { loss: loss.without_autodiff(), words, gradients })
    }
}

/// A seed of its own for each combination of `parts`.
fn mix(seed: u64, parts: &[usize]) -> u64 {
    parts.iter().fold(seed, |seed, &part| Rng::with_seed(seed).u64(..) ^ part as u64)
}
