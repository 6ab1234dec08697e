//! How a model is trained, and the presets that pair a recipe with a model's sizes.

use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    models::{hybrid::HybridConfig, tagger::TaggerConfig},
    nn::cpu::Precision,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    AdamW,
    Adagrad,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub optimiser: Method,
    pub learning_rate: f32,
    pub weight_decay: f32,
    /// The largest norm of all gradients together.
    pub max_gradient_norm: f32,
    pub batch_size: usize,
    /// Batches whose gradients are summed for each step.
    #[serde(default = "one")]
    pub accumulated_batches: usize,
    pub warmup_steps: usize,
    /// The last share of the run, over which the learning rate falls to zero.
    pub decay_share: f32,
    /// The run ends at whichever of these limits comes first.
    pub epochs: Option<usize>,
    pub minutes: Option<f64>,
    /// Whether the vectors of words that are only read stay as they start. Random ones never do.
    pub freeze_vectors: bool,
    /// The most dev rows that are scored after an epoch.
    pub dev_rows: usize,
    /// About how many of the last steps' weights are averaged for the result. None are at 0.
    #[serde(default)]
    pub averaged_steps: usize,
    /// The share of the hybrid's loss that is self-critical, with BLEU as its reward.
    #[serde(default)]
    pub reward_share: f32,
    /// What the reference's wh-word adds to that reward.
    #[serde(default)]
    pub question_word_reward: f32,
    /// Of the CPU's matrix products.
    #[serde(default)]
    pub precision: Precision,
}

fn one() -> usize {
    1
}

impl Recipe {
    /// The learning rate for a step, `done` of the way through the run.
    pub fn rate(&self, step: usize, done: f64) -> f32 {
        // A short run must not spend itself warming up.
        let warmed = ((step + 1) as f32 / self.warmup_steps.max(1) as f32).max(done as f32 / 0.1);
        let left = if self.decay_share > 0.0 { (1.0 - done as f32) / self.decay_share } else { 1.0 };
        self.learning_rate * warmed.min(left).clamp(0.0, 1.0)
    }

    pub fn check(&self) -> Result<()> {
        let is_positive = |value: f32| value.is_finite() && value > 0.0;
        let rules = [
            (is_positive(self.learning_rate), "`learning_rate` must be above 0"),
            (is_positive(self.max_gradient_norm), "`max_gradient_norm` must be above 0"),
            ((0.0..=1.0).contains(&self.weight_decay), "`weight_decay` must be from 0 to 1"),
            ((0.0..=1.0).contains(&self.decay_share), "`decay_share` must be from 0 to 1"),
            ((1..=65_536).contains(&self.batch_size), "`batch_size` must be from 1 to 65536"),
            ((1..=1024).contains(&self.accumulated_batches), "`accumulated_batches` must be from 1 to 1024"),
            ((0.0..=1.0).contains(&self.reward_share), "`reward_share` must be from 0 to 1"),
            ((0.0..=10.0).contains(&self.question_word_reward), "`question_word_reward` must be from 0 to 10"),
            (self.dev_rows > 0, "`dev_rows` must be at least 1"),
            (self.epochs != Some(0), "`epochs` must be at least 1"),
            (self.minutes.is_none_or(|minutes| is_positive(minutes as f32)), "`minutes` must be above 0"),
            (self.epochs.is_some() || self.minutes.is_some(), "a run needs `epochs` or `minutes`"),
        ];
        rules.iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err(Error::Setting(rule.to_string())))
    }
}

/// What `--preset` chooses and `--config` changes.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan<A> {
    pub model: A,
    pub training: Recipe,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Preset {
    /// The shipped model's sizes and recipe
    #[default]
    #[cfg_attr(feature = "cli", value(alias = "default"))]
    Shipped,
    /// Section 4.1 of Sun et al. (hybrid only)
    Paper,
    /// The sizes for comparing speed, with every weight trained in 32 bits (hybrid only)
    Baseline,
    /// Learns a handful of examples in seconds
    Tiny,
}

fn adam(learning_rate: f32, batch_size: usize, epochs: usize, freeze_vectors: bool) -> Recipe {
    Recipe {
        optimiser: Method::AdamW,
        learning_rate,
        weight_decay: 0.05,
        max_gradient_norm: 2.0,
        batch_size,
        accumulated_batches: 1,
        warmup_steps: 200,
        decay_share: 0.6,
        epochs: Some(epochs),
        minutes: None,
        freeze_vectors,
        dev_rows: 3000,
        averaged_steps: 0,
        reward_share: 0.0,
        question_word_reward: 0.0,
        precision: Precision::Full,
    }
}

impl Preset {
    pub fn hybrid(self) -> Plan<HybridConfig> {
        let (model, training) = match self {
            Self::Shipped => (
                HybridConfig::SHIPPED,
                Recipe { averaged_steps: 500, precision: Precision::Mixed, ..adam(2e-3, 64, 8, true) },
            ),
            Self::Baseline => (HybridConfig::BASELINE, adam(2e-3, 64, 2, false)),
            Self::Tiny => (HybridConfig::TINY, adam(1e-2, 8, 40, false)),
            Self::Paper => {
                let constant =
                    Recipe { weight_decay: 0.0, warmup_steps: 0, decay_share: 0.0, ..adam(0.15, 64, 15, false) };
                (HybridConfig::PAPER, Recipe { optimiser: Method::Adagrad, ..constant })
            }
        };
        Plan { model, training }
    }

    pub fn tagger(self) -> Option<Plan<TaggerConfig>> {
        match self {
            Self::Shipped => Some(Plan { model: TaggerConfig::SHIPPED, training: adam(4e-3, 32, 12, true) }),
            Self::Tiny => Some(Plan { model: TaggerConfig::TINY, training: adam(1e-2, 8, 40, false) }),
            Self::Paper | Self::Baseline => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_schedule_fits_a_run_of_any_length() {
        let recipe = adam(1.0, 1, 1, false);
        let rates = |steps: usize| {
            [0, steps / 10, steps * 4 / 10, steps * 7 / 10, steps]
                .map(|step| recipe.rate(step, step as f64 / steps as f64))
        };
        for steps in [20, 100_000] {
            crate::nn::testing::assert_close(&rates(steps), &[0.005, 1.0, 1.0, 0.5, 0.0], 1e-6);
        }
        assert_eq!(Preset::Paper.hybrid().training.rate(0, 0.0), 0.15);
        assert_eq!(Preset::Paper.hybrid().training.rate(999, 0.99), 0.15);
    }

    #[test]
    fn settings_in_the_oldest_bundles_and_checkpoints_keep_their_meaning() {
        let stored = r#"{
            "model": {
                "variant": "hybrid", "read_words": 20000, "written_words": 4000, "word_size": 300, "feature_size": 32,
                "position_size": 16, "hidden_size": 512, "attention_size": 256, "question_readout_size": 64,
                "tied_output": true, "case_feature": true, "feed_position_context": true, "start": "answer",
                "encoder_dropout": 0.25, "decoder_dropout": 0.25
            },
            "training": {
                "optimiser": "adamw", "learning_rate": 0.002, "weight_decay": 0.05, "max_gradient_norm": 2.0,
                "batch_size": 64, "warmup_steps": 200, "decay_share": 0.6, "epochs": 2, "minutes": null,
                "freeze_vectors": false, "dev_rows": 3000
            }
        }"#;
        let (plan, expected): (Plan<HybridConfig>, _) =
            (serde_json::from_str(stored).unwrap(), Preset::Baseline.hybrid());
        assert_eq!((plan.model, plan.training), (expected.model, expected.training));
    }
}
