//! This module defines the recipes and sizes that `--preset` chooses.

use super::recipe::{Optimiser, Plan, Recipe};
use crate::{
    models::{
        checker::CheckerConfig, hybrid::HybridConfig, paraphrase::ParaphraseConfig,
        siriqg::SiriConfig, tagger::TaggerConfig,
    },
    nn::{bert::BertConfig, cpu::Precision},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Preset {
    /// The shipped model's sizes and recipe
    #[default]
    #[value(alias = "default")]
    Shipped,
    /// The model's paper, to the letter (generators only)
    Paper,
    /// The sizes for comparing speed, with every weight trained in 32 bits (hybrid only)
    Baseline,
    /// Learns a handful of examples in seconds
    Tiny,
}

/// Returns the recipe for a model with a pretrained BERT.
fn pretrained(learning_rate: f32, encoder_rate: f32, batch_size: usize, epochs: usize) -> Recipe {
    Recipe {
        encoder_learning_rate: Some(encoder_rate),
        freeze_pieces: true,
        warmup_steps: 60,
        precision: Precision::Mixed,
        freeze_vectors: true,
        ..Recipe::adamw(learning_rate, batch_size, epochs)
    }
}

impl Preset {
    pub fn hybrid(self) -> Plan<HybridConfig> {
        let (model, training) = match self {
            Self::Shipped => (
                HybridConfig::SHIPPED,
                Recipe {
                    averaged_steps: 500,
                    precision: Precision::Mixed,
                    freeze_vectors: true,
                    ..Recipe::adamw(2e-3, 64, 8)
                },
            ),
            Self::Baseline => (HybridConfig::BASELINE, Recipe::adamw(2e-3, 64, 2)),
            Self::Tiny => (HybridConfig::TINY, Recipe::adamw(1e-2, 8, 40)),
            Self::Paper => {
                let constant = Recipe {
                    weight_decay: 0.0,
                    warmup_steps: 0,
                    decay_share: 0.0,
                    ..Recipe::adamw(0.15, 64, 15)
                };
                (HybridConfig::PAPER, Recipe { optimiser: Optimiser::Adagrad, ..constant })
            }
        };
        Plan { model, training }
    }

    pub fn siriqg(self) -> Plan<SiriConfig> {
        let usual = Recipe {
            scheduled_sampling: 0.1,
            greedy_baseline: true,
            ..pretrained(7e-4, 1.5e-4, 64, 6)
        };
        let (model, training) = match self {
            Self::Tiny => (
                SiriConfig::TINY,
                Recipe {
                    scheduled_sampling: 0.1,
                    greedy_baseline: true,
                    ..Recipe::adamw(1e-2, 8, 40)
                },
            ),
            Self::Paper => (
                SiriConfig::PAPER,
                Recipe {
                    encoder_learning_rate: Some(2e-5),
                    freeze_pieces: false,
                    batch_size: 32,
                    ..usual
                },
            ),
            _ => (SiriConfig::SHIPPED, Recipe { averaged_steps: 500, ..usual }),
        };
        Plan { model, training }
    }

    pub fn checker(self) -> Plan<CheckerConfig> {
        let shipped = Recipe { dev_rows: 1000, ..pretrained(1e-3, 1.5e-4, 48, 2) };
        let training = if self == Self::Tiny { Recipe::adamw(3e-3, 8, 40) } else { shipped };
        Plan { model: CheckerConfig { encoder: BertConfig::TINY, span_heads: false }, training }
    }

    pub fn paraphrase(self) -> Plan<ParaphraseConfig> {
        let training = if self == Self::Tiny {
            Recipe::adamw(3e-3, 8, 40)
        } else {
            pretrained(1e-3, 1e-4, 64, 2)
        };
        Plan { model: ParaphraseConfig { encoder: BertConfig::TINY }, training }
    }

    /// Returns the pretrained BERT's name on Hugging Face.
    pub fn encoder(self) -> Option<&'static str> {
        match self {
            Self::Tiny => None,
            Self::Paper => Some("google-bert/bert-large-uncased"),
            _ => Some("sentence-transformers/all-MiniLM-L6-v2"),
        }
    }

    pub fn tagger(self) -> Plan<TaggerConfig> {
        match self {
            Self::Tiny => Plan { model: TaggerConfig::TINY, training: Recipe::adamw(1e-2, 8, 40) },
            _ => Plan {
                model: TaggerConfig::SHIPPED,
                training: Recipe { freeze_vectors: true, ..Recipe::adamw(4e-3, 32, 12) },
            },
        }
    }
}

impl Recipe {
    /// Returns the recipe for self-critical training with the paraphrase classifier, of a model
    /// that this recipe has trained.
    pub fn second_stage(self) -> Self {
        const SLOWER: f32 = 0.2;
        Self {
            learning_rate: SLOWER * self.learning_rate,
            encoder_learning_rate: self.encoder_learning_rate.map(|rate| SLOWER * rate),
            reward_share: 0.7,
            scheduled_sampling: 0.0,
            epochs: Some(1),
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_schedule_fits_a_run_of_any_length() {
        let recipe = Recipe::adamw(1.0, 1, 1);
        let rates = |steps: usize| {
            [0, steps / 10, steps * 4 / 10, steps * 7 / 10, steps]
                .map(|step| recipe.learning_rate_at(step, step as f64 / steps as f64))
        };
        for steps in [20, 100_000] {
            crate::nn::testing::assert_close(&rates(steps), &[0.005, 1.0, 1.0, 0.5, 0.0], 1e-6);
        }
        assert_eq!(Preset::Paper.hybrid().training.learning_rate_at(0, 0.0), 0.15);
        assert_eq!(Preset::Paper.hybrid().training.learning_rate_at(999, 0.99), 0.15);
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
        let plan: Plan<HybridConfig> = serde_json::from_str(stored).unwrap();
        let expected = Preset::Baseline.hybrid();
        assert_eq!((plan.model, plan.training), (expected.model, expected.training));
    }
}
