//! This module defines how a model is trained.

use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    nn::cpu::Precision,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Optimiser {
    AdamW,
    Adagrad,
}

/// A `Recipe` holds a run's hyperparameters. Its fields are the `[training]` settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub optimiser: Optimiser,
    pub learning_rate: f32,
    /// A BERT's weights learn at this rate, if it is given.
    #[serde(default)]
    pub encoder_learning_rate: Option<f32>,
    pub weight_decay: f32,
    /// `max_gradient_norm` is the largest norm of all gradients together.
    pub max_gradient_norm: f32,
    pub batch_size: usize,
    /// The gradients of so many batches are summed for each step.
    #[serde(default = "one")]
    pub accumulated_batches: usize,
    pub warmup_steps: usize,
    /// `decay_share` is the last share of the run, over which the learning rate falls to zero.
    pub decay_share: f32,
    /// The run ends at whichever of these limits comes first.
    pub epochs: Option<usize>,
    pub minutes: Option<f64>,
    /// `freeze_vectors` says whether the vectors of words that are only read stay as they start.
    /// Random ones never do.
    pub freeze_vectors: bool,
    /// `freeze_pieces` says the same of a BERT's table of pieces.
    #[serde(default)]
    pub freeze_pieces: bool,
    /// `dev_rows` is the most dev rows that are scored after an epoch.
    pub dev_rows: usize,
    /// About so many of the last steps' weights are averaged for the result. None are at 0.
    #[serde(default)]
    pub averaged_steps: usize,
    /// `scheduled_sampling` is the share of a question's words that the decoder is given as it
    /// guessed them. It rises to this from 0.
    #[serde(default)]
    pub scheduled_sampling: f32,
    /// `reward_share` is the share of a generator's loss that is self-critical.
    #[serde(default)]
    pub reward_share: f32,
    /// `question_word_reward` is what the reference's wh-word adds to that reward.
    #[serde(default)]
    pub question_word_reward: f32,
    /// `greedy_baseline` says whether a drawn question must beat the greedy one's reward, or the
    /// mean of the other drawn ones'.
    #[serde(default)]
    pub greedy_baseline: bool,
    /// The CPU's matrix products have this precision.
    #[serde(default)]
    pub precision: Precision,
}

fn one() -> usize {
    1
}

impl Recipe {
    /// Returns plain AdamW training with a warm-up and a linear decay, which every other recipe
    /// varies.
    pub fn adamw(learning_rate: f32, batch_size: usize, epochs: usize) -> Self {
        Self {
            optimiser: Optimiser::AdamW,
            learning_rate,
            encoder_learning_rate: None,
            weight_decay: 0.05,
            max_gradient_norm: 2.0,
            batch_size,
            accumulated_batches: 1,
            warmup_steps: 200,
            decay_share: 0.6,
            epochs: Some(epochs),
            minutes: None,
            freeze_vectors: false,
            freeze_pieces: false,
            dev_rows: 3000,
            averaged_steps: 0,
            scheduled_sampling: 0.0,
            reward_share: 0.0,
            question_word_reward: 0.0,
            greedy_baseline: false,
            precision: Precision::Full,
        }
    }
    /// Returns the learning rate for a step, `fraction_done` of the way through the run.
    pub fn learning_rate_at(&self, step: usize, fraction_done: f64) -> f32 {
        // A short run must not spend itself warming up.
        let warmup =
            ((step + 1) as f32 / self.warmup_steps.max(1) as f32).max(fraction_done as f32 / 0.1);
        let decay = if self.decay_share > 0.0 {
            (1.0 - fraction_done as f32) / self.decay_share
        } else {
            1.0
        };
        self.learning_rate * warmup.min(decay).clamp(0.0, 1.0)
    }

    pub fn check(&self) -> Result<()> {
        let is_positive = |value: f32| value.is_finite() && value > 0.0;
        let rules = [
            (is_positive(self.learning_rate), "`learning_rate` must be above 0"),
            (
                self.encoder_learning_rate.is_none_or(is_positive),
                "`encoder_learning_rate` must be above 0",
            ),
            (
                (0.0..=1.0).contains(&self.scheduled_sampling),
                "`scheduled_sampling` must be from 0 to 1",
            ),
            (is_positive(self.max_gradient_norm), "`max_gradient_norm` must be above 0"),
            ((0.0..=1.0).contains(&self.weight_decay), "`weight_decay` must be from 0 to 1"),
            ((0.0..=1.0).contains(&self.decay_share), "`decay_share` must be from 0 to 1"),
            ((1..=65_536).contains(&self.batch_size), "`batch_size` must be from 1 to 65536"),
            (
                (1..=1024).contains(&self.accumulated_batches),
                "`accumulated_batches` must be from 1 to 1024",
            ),
            ((0.0..=1.0).contains(&self.reward_share), "`reward_share` must be from 0 to 1"),
            (
                (0.0..=10.0).contains(&self.question_word_reward),
                "`question_word_reward` must be from 0 to 10",
            ),
            (self.dev_rows > 0, "`dev_rows` must be at least 1"),
            (self.epochs != Some(0), "`epochs` must be at least 1"),
            (
                self.minutes.is_none_or(|minutes| is_positive(minutes as f32)),
                "`minutes` must be above 0",
            ),
            (self.epochs.is_some() || self.minutes.is_some(), "a run needs `epochs` or `minutes`"),
        ];
        rules
            .iter()
            .find(|(holds, _)| !holds)
            .map_or(Ok(()), |(_, rule)| Err(Error::Setting(rule.to_string())))
    }
}

/// A `Plan` is what `--preset` chooses and `--config` changes.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan<A> {
    pub model: A,
    pub training: Recipe,
}
