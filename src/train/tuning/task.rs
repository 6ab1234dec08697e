//! This module is the trainer's view of fine-tuning: the weights are an adapter's changes, and the
//! base is fixed.

use burn::tensor::Tensor;

use crate::{
    error::{Error, Result},
    models::{
        Design, Scores,
        generator::Prompt,
        hybrid::{Adaptable, Hybrid, HybridConfig, SourceIds, Target, Trainable},
    },
    nn::{dropout::Dropout, tensors::read, weights::Weights},
    train::Task,
};

pub const LOSS: &str = "loss";
const SCORING_BATCH: usize = 8;
const LOW_RANK_SCALE: f32 = 0.1;

/// A `TuningExample` is a prompt, and the teacher's question for it.
pub type TuningExample = (Prompt, Vec<String>);

pub struct TuningTask {
    design: Design<HybridConfig>,
    /// Without a base, the weights are a whole model's.
    base: Option<Trainable>,
    examples: Vec<(SourceIds, Target)>,
    held_out: Vec<TuningExample>,
}

impl TuningTask {
    pub fn new(base: Adaptable, examples: &[TuningExample], held_out: Vec<TuningExample>) -> Self {
        Self {
            examples: encode(&base.design, examples),
            design: base.design.clone(),
            base: Some(base.into_trainable()),
            held_out,
        }
    }

    pub fn of_every_weight(design: Design<HybridConfig>, examples: &[TuningExample]) -> Self {
        Self { examples: encode(&design, examples), design, base: None, held_out: Vec::new() }
    }
}

/// Returns the loss of `pairs`, as a mean over words.
pub async fn mean_loss(model: &Hybrid, pairs: &[TuningExample]) -> Result<f32> {
    let mut encoded = encode(&model.design, pairs);
    let mut total = 0.0;
    let mut count = 0;
    encoded.sort_by_key(|(source, _)| source.words.len());
    for batch in encoded.chunks(SCORING_BATCH) {
        let (loss, words) = summed_loss(model, batch.iter(), &mut Dropout::off());
        total += read(loss).await?[0];
        count += words;
    }
    Some(total / count as f32)
        .filter(|loss| loss.is_finite())
        .ok_or(Error::Weights("the loss is not finite".into()))
}

/// Returns the trainer's weights as changes. One learning rate suits all, since the low-rank ones
/// are scaled down.
pub fn changes(weights: &Weights) -> Weights {
    let change = |(name, weight): (&String, &Tensor<2>)| {
        (
            name.clone(),
            if name.ends_with(":up") { weight.clone() * LOW_RANK_SCALE } else { weight.clone() },
        )
    };
    weights.iter().map(change).collect()
}

fn encode(design: &Design<HybridConfig>, pairs: &[TuningExample]) -> Vec<(SourceIds, Target)> {
    pairs
        .iter()
        .map(|(prompt, question)| (design.source(prompt), design.target(prompt, question)))
        .collect()
}

fn summed_loss<'a>(
    model: &Hybrid,
    batch: impl Iterator<Item = &'a (SourceIds, Target)>,
    dropout: &mut Dropout,
) -> (Tensor<1>, usize) {
    let (sources, targets): (Vec<_>, Vec<_>) =
        batch.map(|(source, target)| (source, target)).unzip();
    let losses = model.losses(&sources, &targets, 0.0, dropout);
    (
        (losses.penalty - losses.log_likelihood).sum(),
        targets.iter().map(|target| target.next.len()).sum(),
    )
}

impl Task for TuningTask {
    type Architecture = HybridConfig;
    const TYPICAL_WORDS: f32 = 12.0;

    fn design(&self) -> &Design<HybridConfig> {
        &self.design
    }

    fn build(&self, weights: &Weights) -> Result<Hybrid> {
        match &self.base {
            Some(base) => base.build(&changes(weights)),
            None => self.design.build(weights),
        }
    }

    fn epoch(&self, _: usize) -> Vec<usize> {
        (0..self.examples.len()).collect()
    }

    fn size(&self, example: usize) -> [usize; 2] {
        // Coarse, so that a few examples still meet in new batches each epoch.
        [self.examples[example].0.words.len() / 12, 0]
    }

    fn loss(
        &self,
        model: &Hybrid,
        examples: &[usize],
        dropout: &mut Dropout,
    ) -> (Tensor<1>, usize) {
        summed_loss(model, examples.iter().map(|&index| &self.examples[index]), dropout)
    }

    async fn score(&self, model: &Hybrid) -> Result<(f64, Scores)> {
        let loss = f64::from(mean_loss(model, &self.held_out).await?);
        Ok((-loss, Scores::from([(LOSS.into(), loss)])))
    }
}
