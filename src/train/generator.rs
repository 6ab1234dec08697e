//! This module is the task that trains a question generator.
//!
//! The loss is the negative log-likelihood of the reference under teacher forcing. With a
//! `reward_share`, part of it is self-critical instead: the model samples questions before each
//! step, and each sample's log-likelihood is weighted by how far its reward beats a baseline.

use std::collections::HashMap;

use burn::tensor::Tensor;

use super::{
    Task,
    examples::TaggedExample,
    reward::{RewardLog, Samples, SelfCritic},
    trainer::State,
};
use crate::{
    error::Result,
    metrics::{Scores, questions::Counts},
    models::{
        Design, Model,
        hybrid::{PointerEncoder, Target},
        paraphrase::Classifier,
    },
    nn::{dropout::Dropout, tensors::floats},
    text::words::fold,
};

/// Self-critical training writes so many questions for each example, a greedy one included.
const SAMPLES_PER_EXAMPLE: usize = 4;

pub struct GeneratorTask<A: PointerEncoder> {
    design: Design<A>,
    examples: Vec<(A::Input, Target)>,
    dev: Vec<TaggedExample>,
    /// `classifier` holds the paraphrase classifier, and the words of the examples that it
    /// compares. With none, the reward is BLEU.
    classifier: Option<(Classifier, Vec<TaggedExample>)>,
    /// `samples` holds the questions that the model sampled for each example of the batch, each
    /// with its advantage.
    samples: HashMap<usize, Vec<(Target, f32)>>,
    reward_log: RewardLog,
    reward_share: f32,
    scheduled_sampling: f32,
}

impl<A: PointerEncoder> GeneratorTask<A> {
    pub fn new(
        design: Design<A>,
        examples: Vec<TaggedExample>,
        dev: Vec<TaggedExample>,
        classifier: Option<Classifier>,
    ) -> Self {
        let classifier = classifier.map(|classifier| (classifier, examples.clone()));
        let encode = |TaggedExample { prompt, question, .. }| {
            (A::input(&design, &prompt), design.target(&prompt, &question))
        };
        Self {
            examples: examples.into_iter().map(encode).collect(),
            design,
            dev,
            classifier,
            samples: HashMap::new(),
            reward_log: RewardLog::default(),
            reward_share: 0.0,
            scheduled_sampling: 0.0,
        }
    }

    /// Returns the classifier's reward for each of the questions that were `sampled` for `batch`.
    async fn classifier_rewards(
        &self,
        batch: &[usize],
        sampled: &[Vec<Target>],
    ) -> Result<Option<Vec<f32>>> {
        let Some((classifier, examples)) = &self.classifier else { return Ok(None) };
        let pairs = batch.iter().zip(sampled).flat_map(|(&index, questions)| {
            let TaggedExample { prompt, question: reference, .. } = &examples[index];
            questions.iter().map(move |question| {
                let words = Vec::from_iter(
                    question.words().iter().map(|&id| self.design.output_word(id, prompt)),
                );
                classifier.design.pair([&words, reference])
            })
        });
        classifier.sameness(&pairs.collect::<Vec<_>>()).await.map(Some)
    }
}

impl<A: PointerEncoder> Task for GeneratorTask<A> {
    type Architecture = A;
    const TYPICAL_WORDS: f32 = 12.0;

    fn design(&self) -> &Design<A> {
        &self.design
    }

    fn epoch(&self, _: usize) -> Vec<usize> {
        (0..self.examples.len()).collect()
    }

    fn size(&self, example: usize) -> [usize; 2] {
        let (input, target) = &self.examples[example];
        [A::length(input) / A::LENGTH_BAND, target.next.len()]
    }

    async fn prepare_step(
        &mut self,
        state: &State,
        batch: &[usize],
        seed: u64,
        fraction_done: f64,
    ) -> Result<()> {
        let recipe = &state.recipe;
        self.reward_share = recipe.reward_share;
        // A drawn question must be scored as it was drawn.
        self.scheduled_sampling = if self.reward_share == 0.0 {
            recipe.scheduled_sampling * fraction_done as f32
        } else {
            0.0
        };
        if self.reward_share == 0.0 {
            return Ok(());
        }
        let critic = SelfCritic {
            question_word_reward: recipe.question_word_reward,
            first_is_greedy: recipe.greedy_baseline,
        };
        let inputs: Vec<_> =
            batch.iter().map(|&index| (&self.examples[index].0, seed ^ index as u64)).collect();
        let sampled = self
            .design
            .build(&state.weights)?
            .sample(&inputs, SAMPLES_PER_EXAMPLE, critic.first_is_greedy.into())
            .await?;
        let classifier_rewards = self.classifier_rewards(batch, &sampled).await?;
        self.samples.clear();
        for (row, (&index, questions)) in batch.iter().zip(sampled).enumerate() {
            let classifier_rewards = classifier_rewards
                .as_ref()
                .map(|all| &all[row * SAMPLES_PER_EXAMPLE..][..SAMPLES_PER_EXAMPLE]);
            let sampled =
                Samples { questions, reference: &self.examples[index].1, classifier_rewards };
            self.samples.insert(index, critic.advantages(sampled, &mut self.reward_log));
        }
        Ok(())
    }

    fn take_sample_scores(&mut self) -> Scores {
        std::mem::take(&mut self.reward_log).means()
    }

    fn loss(
        &self,
        model: &Model<A>,
        examples: &[usize],
        dropout: &mut Dropout,
    ) -> (Tensor<1>, usize) {
        let mut inputs = Vec::new();
        let mut targets = Vec::new();
        let mut weights = Vec::new();
        let mut words = 0;
        for index in examples {
            let (input, reference) = &self.examples[*index];
            let samples = self.samples.get(index);
            inputs.push(input);
            targets.push(reference);
            words += reference.next.len();
            // Each target has two weights: one for its likelihood, and one for its coverage
            // penalty.
            weights.extend([1.0 - self.reward_share; 2]);
            for (sample, advantage) in samples.into_iter().flatten() {
                targets.push(sample);
                weights.extend([
                    self.reward_share * advantage / samples.map_or(1, Vec::len) as f32,
                    0.0,
                ]);
            }
        }
        let losses = model.losses(&inputs, &targets, self.scheduled_sampling, dropout);
        // The rows are the targets, each summed over its words: [targets, 2].
        let by_row =
            Tensor::cat(vec![losses.log_likelihood.sum_dim(1).neg(), losses.penalty.sum_dim(1)], 1);
        ((by_row * floats(weights, [targets.len(), 2], &model.device())).sum(), words)
    }

    async fn score(&self, model: &Model<A>) -> Result<(f64, Scores)> {
        let prompts: Vec<_> = self.dev.iter().map(|example| &example.prompt).collect();
        let written = model.write(&prompts, model.search(), false).await?;
        let best = written
            .iter()
            .map(|wordings| wordings.first().map_or(&[][..], |wording| &wording.words));
        let pairs: Vec<_> =
            best.zip(&self.dev).map(|(best, example)| [best, &example.question]).collect();
        let counts = |[best, asked]: &[&[String]; 2]| {
            Counts::of_row(best, &[asked.iter().map(|word| fold(word)).collect()], None)
        };
        let mut scores =
            pairs.iter().map(counts).collect::<Vec<_>>().iter().sum::<Counts>().scores();
        if let Some((classifier, _)) = &self.classifier {
            let rewards = classifier
                .sameness(&Vec::from_iter(pairs.iter().map(|&pair| classifier.design.pair(pair))))
                .await?;
            scores.insert(
                "reward".into(),
                100.0 * f64::from(rewards.iter().sum::<f32>()) / rewards.len() as f64,
            );
        }
        // BLEU chooses even so, since a model can learn to fool its classifier.
        Ok((scores["bleu4"], scores))
    }
}
