//! This module takes the steps of fine-tuning, until the held-out loss stops falling.

use super::task::{LOSS, TuningTask};
use crate::{
    error::Result,
    models::storage,
    nn::weights::Weights,
    teaching::tuning::{Curve, Snapshot, TuningProgress},
    train::{
        Task,
        recipe::Recipe,
        trainer::{Progress, State, Trainer},
    },
};

const BATCH_SIZE: usize = 8;
/// Unless it stops early, a run has at least so many epochs, and `MIN_STEPS` steps.
const MIN_EPOCHS: usize = 6;
const MIN_STEPS: usize = 72;
/// The held-out examples are scored after each epoch, but within these bounds of steps.
const STEPS_PER_VALIDATION: [usize; 2] = [4, 25];
/// The run ends after so many scorings in a row without a new best.
const PATIENCE: usize = 3;
const BEST: &str = "best/";

pub fn recipe(examples: usize) -> Recipe {
    let epochs = MIN_STEPS.div_ceil(examples.div_ceil(BATCH_SIZE)).max(MIN_EPOCHS);
    Recipe {
        weight_decay: 0.0,
        warmup_steps: 3,
        decay_share: 0.5,
        dev_rows: usize::MAX,
        ..Recipe::adamw(0.005, BATCH_SIZE, epochs)
    }
}

/// Returns whether two devices may have worked out the same loss.
pub fn losses_agree(one: f32, other: f32) -> bool {
    (one - other).abs() < 0.01
}

pub struct TuningRun {
    trainer: Trainer<TuningTask>,
    /// `best` holds the trainer's weights at the lowest held-out loss.
    best: Weights,
    curve: Curve,
    steps_per_epoch: usize,
    setting: String,
}

impl TuningRun {
    /// Starts a run from the `blank` changes. `base` is the id of the task's model.
    pub fn new(task: TuningTask, blank: Weights, seed: u64, base: &str) -> Result<Self> {
        let examples = task.epoch(0).len();
        let state = State::new(recipe(examples), seed, blank.clone());
        let steps_per_epoch = examples.div_ceil(state.recipe.batch_size);
        let curve = Curve {
            most_steps: steps_per_epoch * state.recipe.epochs.unwrap_or(0),
            ..Curve::default()
        };
        let setting = format!("{base} {}", env!("CARGO_PKG_VERSION"));
        Ok(Self {
            trainer: Trainer::new(task, state)?,
            best: blank,
            curve,
            steps_per_epoch,
            setting,
        })
    }

    /// Resumes from a snapshot, unless it is from another setting or a failing GPU has spoiled it.
    pub async fn resume(&mut self, Snapshot { setting, curve, matrices }: &Snapshot) -> Result<()> {
        let device = self.best.values().next().expect("some changes").device();
        let matrices =
            storage::from_text(matrices, &device).ok().filter(|_| *setting == self.setting);
        let (Some(matrices), Some(&(_, best_loss))) = (matrices, curve.held_out.get(curve.best()))
        else {
            return Ok(());
        };
        let mut best = Weights::new();
        let mut moments = Weights::new();
        let mut weights = Weights::new();
        for (name, matrix) in matrices {
            match name.strip_prefix(BEST) {
                Some(name) => best.insert(name.into(), matrix),
                None if name.contains('/') => moments.insert(name, matrix),
                None => weights.insert(name, matrix),
            };
        }
        let task = &self.trainer.task;
        let step = curve.training.len();
        if task
            .score(&task.build(&best)?)
            .await
            .is_ok_and(|(_, scores)| losses_agree(scores[LOSS] as f32, best_loss))
        {
            let epoch = step / self.steps_per_epoch;
            let batch = step % self.steps_per_epoch;
            self.trainer.resume(
                Progress { step, epoch, batch, ..Progress::default() },
                weights,
                moments,
            );
            self.best = best;
            self.curve = Curve { most_steps: self.curve.most_steps, ..curve.clone() };
        }
        Ok(())
    }

    /// Returns the trainer's weights at the lowest held-out loss, and that loss.
    pub async fn finish(
        mut self,
        mut listen: impl AsyncFnMut(TuningProgress),
    ) -> Result<(Weights, f32)> {
        if self.curve.held_out.is_empty() {
            listen(TuningProgress::Checked(self.validate().await?)).await;
        }
        let most_steps = self.curve.most_steps;
        let steps_per_validation =
            self.steps_per_epoch.clamp(STEPS_PER_VALIDATION[0], STEPS_PER_VALIDATION[1]);
        while self.curve.training.len() < most_steps
            && self.curve.held_out.len() <= self.curve.best() + PATIENCE
        {
            self.curve.training.push(self.trainer.step().await?.await?.loss);
            let step = self.curve.training.len();
            let is_due = step.is_multiple_of(steps_per_validation) || step == most_steps;
            listen(if is_due {
                TuningProgress::Checked(self.validate().await?)
            } else {
                TuningProgress::Stepped(self.curve.clone())
            })
            .await;
        }
        Ok((self.best, self.curve.held_out[self.curve.best()].1))
    }

    async fn validate(&mut self) -> Result<Snapshot> {
        let scores = self.trainer.evaluate().await?.scores;
        let State { weights, moments, .. } = &self.trainer.state;
        self.curve.held_out.push((self.curve.training.len(), scores[LOSS] as f32));
        if self.curve.best() + 1 == self.curve.held_out.len() {
            self.best = weights.clone();
        }
        let best = self.best.iter().map(|(name, matrix)| (format!("{BEST}{name}"), matrix.clone()));
        let all = best.chain(weights.clone()).chain(moments.clone()).collect();
        Ok(Snapshot {
            setting: self.setting.clone(),
            curve: self.curve.clone(),
            matrices: storage::to_text(&all).await?,
        })
    }
}
