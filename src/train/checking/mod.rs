//! Teaching the checker all its tasks at once. An example adds only the losses that it has labels for.

pub mod examples;
mod mistakes;
mod scores;

use burn::tensor::{Tensor, activation::log_sigmoid};

use self::examples::{Answer, CheckerExample};
use super::Task;
use crate::{
    error::Result,
    models::{
        Design, Scores,
        checker::{Aspect, Checker, CheckerConfig},
    },
    nn::{
        dropout::Dropout,
        softmax::log_probability,
        tensors::{floats, padded},
    },
};

/// Where there are verdicts, an epoch has one question of `--train` for each so many of them.
const VERDICTS_PER_QUESTION: usize = 2;
/// The weights of the losses, where a verdict's is 1. A passage has many labels, so each weighs less.
const ANSWER_EDGE_WEIGHT: f32 = 0.4;
const SPAN_WEIGHT: f32 = 0.6;
const KEY_EDGE_WEIGHT: f32 = 0.25;

pub struct CheckerData {
    /// Made from people's questions.
    pub asked: Vec<CheckerExample>,
    /// Made from verdicts.
    pub judged: Vec<CheckerExample>,
}

pub struct CheckingTask {
    design: Design<CheckerConfig>,
    train: CheckerData,
    dev: CheckerData,
}

impl CheckingTask {
    pub fn new(design: Design<CheckerConfig>, train: CheckerData, dev: CheckerData) -> Self {
        Self { design, train, dev }
    }

    /// The judged examples are numbered first.
    fn example(&self, index: usize) -> &CheckerExample {
        let CheckerData { asked, judged } = &self.train;
        judged.get(index).unwrap_or_else(|| &asked[index - judged.len()])
    }
}

/// The summed binary cross-entropy of `logits`. Each target is 1, -1, or 0 where there is no label.
fn binary_loss<const D: usize>(logits: Tensor<D>, targets: Vec<f32>) -> Tensor<1> {
    let targets = floats(targets, logits.dims(), &logits.device());
    (log_sigmoid(logits * targets.clone()) * targets.abs()).sum().neg()
}

fn target(label: Option<bool>) -> f32 {
    label.map_or(0.0, |is_true| if is_true { 1.0 } else { -1.0 })
}

/// `logits` are [B, 2, S].
fn answer_loss(logits: Tensor<3>, examples: &[&CheckerExample]) -> Tensor<1> {
    let device = logits.device();
    let edges = Vec::from_iter(examples.iter().map(|example| match example.answer.as_ref()? {
        Answer::At(words) => example.input.pieces_of(words).map(|it| [it.start, it.end - 1]),
        Answer::Absent => Some([0, 0]),
    }));
    let known = edges.iter().flat_map(|edges| [f32::from(edges.is_some()); 2]);
    let known = floats(known.collect(), [examples.len(), 2], &device);
    let targets = padded(edges.iter().map(|edges| edges.unwrap_or_default()), &device);
    (log_probability(logits, targets) * known).sum().neg()
}

/// The targets [R, A] of an example's aspects.
fn aspect_targets(example: &CheckerExample, spans: usize) -> Vec<f32> {
    let mut targets = vec![0.0; spans * Aspect::COUNT];
    for label in &example.spans {
        targets[label.span * Aspect::COUNT + label.aspect as usize] = target(Some(label.is_true));
    }
    targets
}

/// The targets [2, S] of where a passage's keys begin and end.
fn key_edge_targets(example: &CheckerExample, length: usize) -> Vec<f32> {
    let mut targets = vec![0.0; 2 * length];
    let Some(keys) = &example.keys else { return targets };
    for piece in example.input.spans.iter().cloned().flatten() {
        targets[piece] = -1.0;
        targets[length + piece] = -1.0;
    }
    for pieces in keys.iter().filter_map(|label| example.input.pieces_of(&label.key)) {
        targets[pieces.start] = 1.0;
        targets[length + pieces.end - 1] = 1.0;
    }
    targets
}

impl Task for CheckingTask {
    type Architecture = CheckerConfig;
    const TYPICAL_WORDS: f32 = 1.0;

    fn design(&self) -> &Design<CheckerConfig> {
        &self.design
    }

    fn epoch(&self, number: usize) -> Vec<usize> {
        let asked = self.train.asked.len();
        let judged = self.train.judged.len();
        let wanted = if judged == 0 { asked } else { asked.min(judged / VERDICTS_PER_QUESTION) };
        // They are evenly spread, and other ones each time.
        let turn = (0..wanted).map(|index| judged + (index * asked / wanted + number) % asked);
        (0..judged).chain(turn).collect()
    }

    fn size(&self, example: usize) -> [usize; 2] {
        [self.example(example).input.len(), 0]
    }

    fn loss(&self, model: &Checker, batch: &[usize], dropout: &mut Dropout) -> (Tensor<1>, usize) {
        let examples = Vec::from_iter(batch.iter().map(|&index| self.example(index)));
        let logits = model.logits(&Vec::from_iter(examples.iter().map(|it| &it.input)), dropout);
        let verdicts = examples.iter().flat_map(|it| [it.is_sound, it.is_clear]).map(target);
        let mut loss = binary_loss(logits.verdicts, verdicts.collect())
            + answer_loss(logits.answer_edges, &examples) * ANSWER_EDGE_WEIGHT;
        if let Some(logits) = logits.spans {
            let [_, spans, _] = logits.aspects.dims();
            let [_, _, length] = logits.key_edges.dims();
            let aspects = examples.iter().flat_map(|it| aspect_targets(it, spans));
            let edges = examples.iter().flat_map(|it| key_edge_targets(it, length));
            loss = loss
                + binary_loss(logits.aspects, aspects.collect()) * SPAN_WEIGHT
                + binary_loss(logits.key_edges, edges.collect()) * KEY_EDGE_WEIGHT;
        }
        (loss, batch.len())
    }

    async fn score(&self, model: &Checker) -> Result<(f64, Scores)> {
        let scores = scores::measure(model, &self.dev).await?;
        Ok((scores.values().sum::<f64>() / scores.len() as f64, scores))
    }
}
