//! The hybrid's settings and presets.

use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use super::{
    Decoder, Encoder, PointerEncoder, SourceIds,
    decoder::{READ_WORDS, WRITTEN_WORDS},
    lexicon::QUESTION_WORDS,
};
use crate::{
    error::{Error, Result},
    models::{
        Architecture, Design, check_rates, check_sizes, generator::Prompt, vocabulary::Vocabulary,
    },
    nn::{beam::BeamSearch, dropout::Dropout, lookup::Lookup, weights},
};

/// The rows of the paper's Table 3.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Variant {
    PointerGenerator,
    FeatureEnriched,
    AnswerFocused,
    PositionAware,
    Hybrid,
}

impl Variant {
    pub fn has_features(self) -> bool {
        self != Self::PointerGenerator
    }

    pub fn has_question_mode(self) -> bool {
        matches!(self, Self::AnswerFocused | Self::Hybrid)
    }

    pub fn has_plain_attention(self) -> bool {
        self != Self::PositionAware
    }

    pub fn has_position_attention(self) -> bool {
        matches!(self, Self::PositionAware | Self::Hybrid)
    }
}

/// What the decoder's first state is made from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Start {
    Answer,
    FinalStates,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HybridConfig {
    pub variant: Variant,
    /// The most words that are read.
    pub read_words: usize,
    /// The most words that are generated. The rest can only be copied.
    pub written_words: usize,
    pub word_size: usize,
    pub feature_size: usize,
    pub position_size: usize,
    /// The hidden size is the decoder's, and that of the encoder's two directions together.
    pub hidden_size: usize,
    pub attention_size: usize,
    pub question_readout_size: usize,
    /// Whether the output layer is the word vectors themselves.
    pub tied_output: bool,
    pub case_feature: bool,
    /// In the `hybrid` variant, whether equations 2 and 10 get the position-aware context or the
    /// plain one.
    pub feed_position_context: bool,
    pub start: Start,
    pub encoder_dropout: f32,
    pub decoder_dropout: f32,
    /// The share of words that training reads as unknown.
    #[serde(default)]
    pub word_dropout: f32,
    #[serde(default)]
    pub label_smoothing: f32,
    #[serde(default)]
    pub coverage_weight: f32,
    /// Whether the attention that feeds the next step has coverage.
    #[serde(default)]
    pub coverage_attention: bool,
    /// Whether a question's content words that are in its sentence count only when copied.
    #[serde(default)]
    pub supervised_copying: bool,
    /// See [`BeamSearch::length_power`].
    #[serde(default = "usual_length_power")]
    pub length_power: f32,
    #[serde(default = "usual_beams")]
    pub beams: usize,
}

fn usual_beams() -> usize {
    BeamSearch::default().width
}

fn usual_length_power() -> f32 {
    BeamSearch::default().length_power
}

impl HybridConfig {
    pub const SHIPPED: Self = Self { word_dropout: 0.1, label_smoothing: 0.1, ..Self::BASELINE };

    pub const BASELINE: Self = Self {
        variant: Variant::Hybrid,
        read_words: 20_000,
        written_words: 4000,
        word_size: 300,
        feature_size: 32,
        position_size: 16,
        hidden_size: 512,
        attention_size: 256,
        question_readout_size: 64,
        tied_output: true,
        case_feature: true,
        feed_position_context: true,
        start: Start::Answer,
        encoder_dropout: 0.25,
        decoder_dropout: 0.25,
        word_dropout: 0.0,
        label_smoothing: 0.0,
        coverage_weight: 0.0,
        coverage_attention: false,
        supervised_copying: false,
        length_power: 1.0,
        beams: 5,
    };

    /// These are the settings of the paper's section 4.1.
    pub const PAPER: Self = Self {
        written_words: 20_000,
        question_readout_size: 256,
        tied_output: false,
        case_feature: false,
        feed_position_context: false,
        start: Start::FinalStates,
        encoder_dropout: 0.5,
        decoder_dropout: 0.0,
        ..Self::BASELINE
    };

    pub const TINY: Self = Self {
        read_words: 2000,
        written_words: 500,
        word_size: 32,
        feature_size: 8,
        position_size: 8,
        hidden_size: 48,
        attention_size: 24,
        question_readout_size: 16,
        encoder_dropout: 0.1,
        decoder_dropout: 0.1,
        ..Self::BASELINE
    };

    /// Counts the words that can be generated, out of a vocabulary of this size.
    pub fn written(&self, vocabulary_size: usize) -> usize {
        self.written_words.min(vocabulary_size)
    }
}

impl Architecture for HybridConfig {
    const NAME: &str = "hybrid";
    const WORD_TABLES: &[&str] = &[WRITTEN_WORDS, READ_WORDS];
    type Network = (Encoder, Decoder);

    fn word_size(&mut self) -> Option<&mut usize> {
        Some(&mut self.word_size)
    }

    fn check(&self) -> Result<()> {
        check_sizes(&[
            ("word_size", self.word_size),
            ("feature_size", self.feature_size),
            ("position_size", self.position_size),
            ("hidden_size", self.hidden_size),
            ("attention_size", self.attention_size),
            ("question_readout_size", self.question_readout_size),
        ])?;
        check_rates(&[
            ("encoder_dropout", self.encoder_dropout),
            ("decoder_dropout", self.decoder_dropout),
            ("word_dropout", self.word_dropout),
            ("label_smoothing", self.label_smoothing),
        ])?;
        let factors =
            [("coverage_weight", self.coverage_weight), ("length_power", self.length_power)];
        if let Some((name, factor)) =
            factors.iter().find(|(_, factor)| !(0.0..=10.0).contains(factor))
        {
            return Err(Error::Setting(format!("`{name}` is {factor}, but must be from 0 to 10")));
        }
        if !(1..=64).contains(&self.beams) {
            return Err(Error::Setting(format!(
                "`beams` is {}, but must be from 1 to 64",
                self.beams
            )));
        }
        if self.written_words.min(self.read_words) < QUESTION_WORDS.end {
            return Err(Error::Setting(format!(
                "`read_words` and `written_words` must be at least {}",
                QUESTION_WORDS.end
            )));
        }
        if !self.variant.has_features() && self.start == Start::Answer {
            return Err(Error::Setting(
                "`pointer-generator` must not see the answer: set `start` to \"final-states\""
                    .into(),
            ));
        }
        Ok(())
    }

    fn network(
        &self,
        vocabulary: &Vocabulary,
        source: &mut dyn weights::WeightSource,
    ) -> Result<Self::Network> {
        let decoder = Decoder::new(self, vocabulary.len(), source)?;
        Ok((Encoder::new(self, source)?, decoder))
    }
}

impl PointerEncoder for HybridConfig {
    type Input = SourceIds;
    const LENGTH_BAND: usize = 6;
    const GPU_BATCH_SIZE: usize = 128;

    fn settings(&self) -> &Self {
        self
    }

    fn input(design: &Design<Self>, prompt: &Prompt) -> SourceIds {
        design.source(prompt)
    }

    fn source(input: &SourceIds) -> &SourceIds {
        input
    }

    fn length(input: &SourceIds) -> usize {
        input.words.len()
    }

    fn decoder((_, decoder): &Self::Network) -> &Decoder {
        decoder
    }

    fn states(
        (encoder, decoder): &Self::Network,
        sources: &[&SourceIds],
        vectors: &Lookup,
        dropout: &mut Dropout,
    ) -> Tensor<3> {
        encoder.forward(
            sources,
            decoder.embed_words(sources.iter().map(|source| &source.words), vectors, dropout),
            dropout,
        )
    }
}
