//! Teaching the hybrid to ask.

use std::collections::HashMap;

use burn::tensor::Tensor;

use super::{Task, examples::Example, reward::advantages, trainer::State};
use crate::{
    error::Result,
    metrics::{Scores, questions::Counts},
    models::{
        Design,
        hybrid::{Hybrid, HybridConfig, Source, Target},
    },
    nn::{dropout::Dropout, tensors::floats},
    text::words::fold,
};

/// Questions that self-critical training draws for each example.
const SAMPLES: usize = 4;

pub struct HybridTask {
    design: Design<HybridConfig>,
    examples: Vec<(Source, Target)>,
    dev: Vec<Example>,
    /// For each example of the batch, the questions that the model drew, and how far each beat the others.
    samples: HashMap<usize, Vec<(Target, f32)>>,
    reward_share: f32,
}

impl HybridTask {
    pub fn new(design: Design<HybridConfig>, examples: Vec<Example>, dev: Vec<Example>) -> Self {
        let encode = |Example { prompt, question, .. }| (design.source(&prompt), design.target(&prompt, &question));
        Self {
            examples: examples.into_iter().map(encode).collect(),
            design,
            dev,
            samples: HashMap::new(),
            reward_share: 0.0,
        }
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

    async fn explore(&mut self, state: &State, batch: &[usize], seed: u64) -> Result<()> {
        self.reward_share = state.recipe.reward_share;
        if self.reward_share == 0.0 {
            return Ok(());
        }
        let sources: Vec<_> = batch.iter().map(|&index| (&self.examples[index].0, seed ^ index as u64)).collect();
        let drawn = self.design.build(&state.weights)?.sample(&sources, SAMPLES).await?;
        let judged = batch.iter().zip(drawn).map(|(&index, samples)| {
            let advantages = advantages(&samples, &self.examples[index].1, state.recipe.question_word_reward);
            (index, samples.into_iter().zip(advantages).collect())
        });
        self.samples = judged.collect();
        Ok(())
    }

    fn loss(&self, model: &Hybrid, examples: &[usize], dropout: &mut Dropout) -> (Tensor<1>, usize) {
        let (reward_share, device) = (self.reward_share, model.network.device());
        let (mut sources, mut targets, mut weights, mut words) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for index in examples {
            let (source, reference) = &self.examples[*index];
            sources.push(source);
            targets.push(reference);
            words += reference.next.len();
            // Of the likelihood, and of the penalty.
            weights.extend([1.0 - reward_share; 2]);
            for (sample, advantage) in self.samples.get(index).into_iter().flatten() {
                targets.push(sample);
                weights.extend([reward_share * advantage / SAMPLES as f32, 0.0]);
            }
        }
        let losses = model.losses(&sources, &targets, dropout);
        let by_row = Tensor::cat(vec![losses.log_likelihood.sum_dim(1).neg(), losses.penalty.sum_dim(1)], 1);
        ((by_row * floats(weights, [targets.len(), 2], &device)).sum(), words)
    }

    async fn score(&self, model: &Hybrid) -> Result<(f64, Scores)> {
        let prompts: Vec<_> = self.dev.iter().map(|example| &example.prompt).collect();
        let written = model.write(&prompts, model.search(), false).await?;
        let rows = written.into_iter().zip(&self.dev).map(|(wordings, example)| {
            let best = wordings.first().map_or(&[][..], |wording| &wording.words);
            Counts::of_row(best, &[example.question.iter().map(|word| fold(word)).collect()], None)
        });
        let scores = rows.collect::<Vec<_>>().iter().sum::<Counts>().scores();
        Ok((scores["bleu4"], scores))
    }
}
