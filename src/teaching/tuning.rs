//! One fine-tuning run: what is asked for, what is heard meanwhile, and how it ends.

use serde::{Deserialize, Serialize};

use super::{Example, adapter::Adapter};

/// The held-out loss must fall by this share, or else not rise while the likeness gains so many
/// points.
const MIN_LOSS_GAIN: f32 = 0.02;
const MIN_BLEU_GAIN: f32 = 2.0;
const ROUNDING: f32 = 0.001;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TuningJob {
    /// For the adapter.
    pub name: String,
    pub examples: Vec<Example>,
    pub seed: u64,
    /// Where to go on from.
    pub snapshot: Option<Snapshot>,
}

/// All that a run needs to go on exactly as it would have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// Names the base and the method. With another of either, the run starts over.
    pub setting: String,
    pub curve: Curve,
    /// The current changes, the optimiser's moments and the best changes, as safetensors in Base64.
    pub matrices: String,
}

/// Losses for each word.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    /// Of each step's batch.
    pub training: Vec<f32>,
    /// Of the held-out examples, after so many steps.
    pub held_out: Vec<(usize, f32)>,
    /// Unless the run stops early.
    pub most_steps: usize,
}

impl Curve {
    /// The place in `held_out` of the first lowest loss.
    pub fn best(&self) -> usize {
        (0..self.held_out.len())
            .min_by(|&one, &other| self.held_out[one].1.total_cmp(&self.held_out[other].1))
            .unwrap_or(0)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TuningProgress {
    Stepped(Curve),
    /// The held-out examples were scored.
    Checked(Snapshot),
}

/// How the model in use and the new one do on examples that training never saw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    pub held_out: usize,
    pub loss_before: f32,
    pub loss_after: f32,
    /// BLEU-4 of the written questions against the teacher's, from 0 to 100.
    #[serde(rename = "likeness_before")]
    pub bleu_before: f32,
    #[serde(rename = "likeness_after")]
    pub bleu_after: f32,
    /// For some of those examples.
    pub comparisons: Vec<Comparison>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub example: Example,
    pub before: String,
    pub after: String,
}

impl Evaluation {
    pub fn is_better(&self) -> bool {
        let loss_gain = 1.0 - self.loss_after / self.loss_before;
        let is_loss_no_higher = loss_gain > -ROUNDING;
        let has_bleu_risen = self.bleu_after >= self.bleu_before + MIN_BLEU_GAIN;
        loss_gain >= MIN_LOSS_GAIN || (is_loss_no_higher && has_bleu_risen)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Outcome {
    Better(Box<Adapter>),
    NoBetter(Evaluation),
}
