//! Teaching the hybrid to ask.

use burn::tensor::Tensor;

use super::{Task, examples::Example};
use crate::{
    error::Result,
    metrics::{Scores, bleu},
    models::{
        Design,
        hybrid::{Hybrid, HybridConfig, Source, Target},
    },
    nn::{beam::Search, dropout::Dropout},
    text::words::fold,
};

pub struct HybridTask {
    design: Design<HybridConfig>,
    examples: Vec<(Source, Target)>,
    dev: Vec<Example>,
}

impl HybridTask {
    pub fn new(design: Design<HybridConfig>, examples: Vec<Example>, dev: Vec<Example>) -> Self {
        let encode = |Example { prompt, question, .. }| (design.source(&prompt), design.target(&prompt, &question));
        Self { examples: examples.into_iter().map(encode).collect(), design, dev }
    }
}

impl Task for HybridTask {
    type Architecture = HybridConfig;
    const TYPICAL_WORDS: f32 = 12.0;

    fn design(&self) -> &Design<HybridConfig> {
        &self.design
    }

    fn epoch(&self, _: usize) -> Vec<usize> {
        (0..self.examples.len()).collect()
    }

    fn size(&self, example: usize) -> [usize; 2] {
        let (source, target) = &self.examples[example];
        [source.words.len() / 6, target.next.len()]
    }

    fn loss(&self, model: &Hybrid, examples: &[usize], dropout: &mut Dropout) -> (Tensor<1>, usize) {
        let (sources, targets): (Vec<_>, Vec<_>) =
            examples.iter().map(|&index| (&self.examples[index].0, &self.examples[index].1)).unzip();
        let words = targets.iter().map(|target| target.next.len()).sum();
        (model.network.log_likelihood(&sources, &targets, dropout).sum().neg(), words)
    }

    async fn score(&self, model: &Hybrid) -> Result<(f64, Scores)> {
        let prompts: Vec<_> = self.dev.iter().map(|example| &example.prompt).collect();
        let written = model.write(&prompts, Search::default(), false).await?;
        let pairs = written.into_iter().zip(&self.dev).map(|(wordings, example)| {
            let best = wordings.into_iter().next().map(|wording| wording.words).unwrap_or_default();
            (best, example.question.iter().map(|word| fold(word)).collect())
        });
        let scores = bleu(&pairs.collect::<Vec<_>>());
        Ok((scores[3], (1..).zip(scores).map(|(order, score)| (format!("bleu{order}"), score)).collect()))
    }
}
