//! SiriQG's settings and presets.

use serde::{Deserialize, Serialize};

use super::network::Network;
use crate::{
    error::{Error, Result},
    models::{
        Architecture,
        hybrid::{HybridConfig, Start, Variant},
        vocabulary::Vocabulary,
    },
    nn::{bert::BertConfig, weights::WeightSource},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiriConfig {
    /// Whether the sentences before and after the answer's are read too.
    pub neighbours: bool,
    /// Whether the answer's own pieces in the sentence are marked.
    pub answer_embedding: bool,
    /// Whether equation 2 keeps a word to itself and its ancestors.
    pub syntax_mask: bool,
    /// Whether the hybrid's BiLSTM reads the fused states, with the word vectors and tags, before
    /// the decoder does.
    pub modelling_layer: bool,
    pub encoder: BertConfig,
    #[serde(rename = "writer")]
    pub decoder: HybridConfig,
}

impl SiriConfig {
    /// The sizes of a pretrained encoder replace those given here.
    pub const SHIPPED: Self = Self {
        neighbours: false,
        answer_embedding: true,
        syntax_mask: true,
        modelling_layer: true,
        encoder: BertConfig::TINY,
        decoder: HybridConfig { read_words: 12_000, ..with_coverage(HybridConfig::SHIPPED) },
    };

    pub const PAPER: Self = Self {
        answer_embedding: false,
        modelling_layer: false,
        decoder: HybridConfig {
            variant: Variant::FeatureEnriched,
            start: Start::FinalStates,
            encoder_dropout: 0.1,
            ..with_coverage(HybridConfig::PAPER)
        },
        ..Self::SHIPPED
    };

    pub const TINY: Self = Self { decoder: with_coverage(HybridConfig::TINY), ..Self::SHIPPED };
}

/// Gives `hybrid` two modes, and one attention, which has coverage.
const fn with_coverage(hybrid: HybridConfig) -> HybridConfig {
    HybridConfig {
        variant: Variant::PositionAware,
        coverage_attention: true,
        coverage_weight: 0.1,
        beams: 10,
        ..hybrid
    }
}

impl Architecture for SiriConfig {
    const NAME: &str = "siriqg";
    const WORD_TABLES: &[&str] = HybridConfig::WORD_TABLES;
    type Network = Network;

    fn word_size(&mut self) -> Option<&mut usize> {
        self.decoder.word_size()
    }

    fn check(&self) -> Result<()> {
        if !self.decoder.variant.has_features() {
            return Err(Error::Setting(
                "SiriQG's encoder sees the answer, so its writer cannot be `pointer-generator`"
                    .into(),
            ));
        }
        self.encoder.check().and(self.decoder.check())
    }

    fn network(&self, vocabulary: &Vocabulary, source: &mut dyn WeightSource) -> Result<Network> {
        self.encoder.check_pieces(&vocabulary.pieces)?;
        Network::new(self, vocabulary.len(), source)
    }
}
