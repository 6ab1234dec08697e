//! This module defines one fine-tuning run: its job, its progress, and how it ends.

use serde::{Deserialize, Serialize};

use super::{Example, adapter::Adapter};

/// The held-out loss must fall by this share, or else not rise while BLEU-4 gains `MIN_BLEU_GAIN`
/// points.
const MIN_LOSS_GAIN: f32 = 0.02;
const MIN_BLEU_GAIN: f32 = 2.0;
const ROUNDING: f32 = 0.001;

/// A `TuningJob` is all that a worker needs to start or resume fine-tuning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TuningJob {
    /// The adapter gets this name.
    pub name: String,
    pub examples: Vec<Example>,
    pub seed: u64,
    /// The run resumes from this snapshot.
    pub snapshot: Option<Snapshot>,
}

/// A `Snapshot` is all that a run needs to go on exactly as it would have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// `setting` names the base and the method. With another of either, the run starts over.
    pub setting: String,
    pub curve: Curve,
    /// `matrices` holds the current changes, the optimiser's moments and the best changes, as
    /// safetensors in Base64.
    pub matrices: String,
}

/// A `Curve` holds a run's losses, as means over words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    /// `training` holds the loss of each step's batch.
    pub training: Vec<f32>,
    /// `held_out` holds a step's number, and the held-out loss after it.
    pub held_out: Vec<(usize, f32)>,
    /// A run takes `most_steps`, unless it stops early.
    pub most_steps: usize,
}

impl Curve {
    /// Returns the place in `held_out` of the first lowest loss.
    pub fn best(&self) -> usize {
        (0..self.held_out.len())
            .min_by(|&one, &other| self.held_out[one].1.total_cmp(&self.held_out[other].1))
            .unwrap_or(0)
    }
}

/// A `TuningProgress` is reported after each step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TuningProgress {
    Stepped(Curve),
    /// The held-out examples were scored.
    Checked(Snapshot),
}

/// An `Evaluation` says how the model in use and the new one do on examples that training never
/// saw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    pub held_out: usize,
    pub loss_before: f32,
    pub loss_after: f32,
    /// BLEU-4 is of the written questions against the teacher's, from 0 to 100.
    #[serde(rename = "likeness_before")]
    pub bleu_before: f32,
    #[serde(rename = "likeness_after")]
    pub bleu_after: f32,
    /// The comparisons cover some of those examples.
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
