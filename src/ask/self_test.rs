//! How each kind of model is loaded, and what it must reproduce on a GPU.

use std::{ops::Range, sync::Arc};

use burn::tensor::Device;

use super::ModelSet;
use crate::{
    error::Result,
    models::{
        any::{AnyGenerator, load_generator},
        bundle::Bundle,
        checker::Checker,
        generator::{Generated, Options, Prompt, Request, Speller},
        tagger::Tagger,
        vocabulary::Vocabulary,
    },
    teaching::{Habits, adapter::Changes},
    text::{
        Reading,
        words::{fold, folded_words, is_content_word},
    },
};

const KNOWN_SENTENCE: &str = "Ilsa Varn founded the guild in 1604.";
const KNOWN_ANSWER: Range<usize> = 6..7;
const KNOWN_QUESTION: &str = "When was the guild founded?";
const READINGS: [&str; 2] =
    [include_str!("../../www/samples/history.txt"), include_str!("../../www/samples/science.txt")];
/// Two devices' probabilities, or their logarithms, may differ by this much.
const TOLERANCE: f32 = 0.01;

/// A model that a [`ModelSet`] can put on a device.
pub trait Placeable: Sized {
    /// The model moves to a GPU that passes its trial. Otherwise it stays on the CPU.
    const USES_GPU: bool;

    /// Loads the model. Only a generator is ever given an adapter's `changes`. A model is large, and
    /// without its box every future that holds one would copy it across a browser's small stack.
    fn from_bundle(
        bundle: &Bundle,
        changes: Option<&Changes>,
        device: &Device,
    ) -> Result<Box<Self>>;

    /// Runs each of the model's kernels on the `known` sentence.
    async fn self_test(&self, known: &Sample) -> Result<Fingerprint>;
}

/// What a model makes of the known sentence.
pub struct Fingerprint {
    /// Two devices must give the same labels, and nearly the same scores.
    labels: Vec<String>,
    scores: Vec<f32>,
}

impl Fingerprint {
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        let is_near = |(one, other): (&f32, &f32)| (one - other).abs() < TOLERANCE;
        self.labels == other.labels
            && self.scores.len() == other.scores.len()
            && self.scores.iter().zip(&other.scores).all(is_near)
    }
}

impl Placeable for AnyGenerator {
    const USES_GPU: bool = true;

    fn from_bundle(
        bundle: &Bundle,
        changes: Option<&Changes>,
        device: &Device,
    ) -> Result<Box<Self>> {
        load_generator(bundle, changes, device).map(Box::new)
    }

    async fn self_test(&self, known: &Sample) -> Result<Fingerprint> {
        // One token and the end take two steps, which run every kernel for one beam and for many.
        let options = Options { max_tokens: Some(1), ..Options::default() };
        let questions = known.generate(self, &options).await?.into_iter().flatten();
        let (labels, scores) = questions.map(|it| (it.words.join(" "), it.score)).unzip();
        Ok(Fingerprint { labels, scores })
    }
}

impl Placeable for Checker {
    /// BERT's attention, LayerNorm and GELU have no fused GPU kernels.
    const USES_GPU: bool = false;

    fn from_bundle(bundle: &Bundle, _: Option<&Changes>, device: &Device) -> Result<Box<Self>> {
        Self::load(bundle, device).map(Box::new)
    }

    async fn self_test(&self, known: &Sample) -> Result<Fingerprint> {
        let Prompt { words, answer, .. } = &known.prompts[0];
        let input = self.design.question_input(&folded_words(KNOWN_QUESTION), words, Some(answer));
        let prediction = self.predict(&[input]).await?.remove(0);
        let agreement = prediction.answer.agreement(words, answer);
        let mut scores = vec![prediction.sound, prediction.clear, agreement];
        scores.extend(prediction.span(0).into_iter().flat_map(|aspects| aspects.0));
        Ok(Fingerprint { labels: Vec::new(), scores })
    }
}

impl Placeable for Tagger {
    /// On the CPU, the tags are the same wherever the questions are written.
    const USES_GPU: bool = false;

    fn from_bundle(bundle: &Bundle, _: Option<&Changes>, device: &Device) -> Result<Box<Self>> {
        Self::load(bundle, device).map(Box::new)
    }

    async fn self_test(&self, known: &Sample) -> Result<Fingerprint> {
        let words = known.prompts[0].words.iter().map(String::as_str).collect();
        let tags = self.tag(&[words]).await?.remove(0);
        let labels = tags.iter().map(|tag| format!("{tag:?}")).collect();
        Ok(Fingerprint { labels, scores: Vec::new() })
    }
}

/// Prompts that own their reading, so that a GPU can be tried while the models do other work.
pub struct Sample {
    reading: Reading,
    vocabulary: Arc<Vocabulary>,
    answers: Vec<Range<usize>>,
    pub prompts: Vec<Prompt>,
}

impl Sample {
    pub(super) async fn generate(
        &self,
        generator: &AnyGenerator,
        options: &Options,
    ) -> Result<Vec<Vec<Generated>>> {
        let speller = Speller::new(&self.reading, self.vocabulary.clone(), Habits::default());
        let placed = self.prompts.iter().cloned().zip(&self.answers);
        let requests = placed.map(|(prompt, answer)| Request::of_window(prompt, answer, &speller));
        generator.generate(&Vec::from_iter(requests), options).await
    }
}

impl ModelSet {
    /// Makes `count` prompts from the sample readings, to time a device with.
    pub async fn timing_sample(&self, count: usize) -> Result<Sample> {
        let reading = Reading::new(READINGS.join("\n\n"));
        let words = reading.words(0..reading.tokens().len());
        let content = (0..words.len()).filter(|&at| is_content_word(&fold(words[at])));
        let answers = content.map(|at| at..at + 1).take(count).collect();
        self.sample(reading, answers).await
    }

    /// Makes the one prompt that self-tests read.
    pub(super) async fn known_sample(&self) -> Result<Sample> {
        self.sample(Reading::new(KNOWN_SENTENCE.into()), Vec::from([KNOWN_ANSWER])).await
    }

    async fn sample(&self, reading: Reading, answers: Vec<Range<usize>>) -> Result<Sample> {
        let placed = Vec::from_iter(answers.iter().map(|answer| (&reading, answer.clone())));
        let prompts = self.prompts(&placed).await?;
        Ok(Sample { reading, vocabulary: self.vocabulary(), answers, prompts })
    }
}
