//! The tagger's settings and presets.

use serde::{Deserialize, Serialize};

use super::network::{Network, WORDS};
use crate::{
    error::{Error, Result},
    models::{
        Architecture, check_rates, check_sizes,
        vocabulary::{SYMBOLS, Vocabulary},
    },
    nn::weights::WeightSource,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaggerConfig {
    /// The most words that have a vector of their own.
    pub words: usize,
    pub word_size: usize,
    /// This is the number of rows in the table that hashed spellings, affixes and shapes share.
    pub buckets: usize,
    pub bucket_size: usize,
    pub layers: usize,
    /// The hidden size is that of a layer's two directions together.
    pub hidden_size: usize,
    pub arc_size: usize,
    pub dropout: f32,
    /// How often a word is hidden, so that its affixes and neighbours must do.
    pub word_dropout: f32,
    /// An epoch has every sentence with a tree, and this many times as many without one.
    pub unparsed_ratio: f32,
    /// The entity loss has this weight against the others. Entities are rare, so their gradient is
    /// small.
    pub entity_weight: f32,
}

impl TaggerConfig {
    pub const SHIPPED: Self = Self {
        words: 30_000,
        word_size: 128,
        buckets: 16_384,
        bucket_size: 64,
        layers: 2,
        hidden_size: 336,
        arc_size: 144,
        dropout: 0.2,
        word_dropout: 0.08,
        unparsed_ratio: 0.5,
        entity_weight: 1.0,
    };

    pub const TINY: Self = Self {
        words: 2000,
        word_size: 16,
        buckets: 1024,
        bucket_size: 16,
        layers: 1,
        hidden_size: 48,
        arc_size: 24,
        dropout: 0.05,
        ..Self::SHIPPED
    };
}

impl Architecture for TaggerConfig {
    const NAME: &str = "tagger";
    const WORD_TABLES: &[&str] = &[WORDS];
    type Network = Network;

    fn word_size(&mut self) -> Option<&mut usize> {
        Some(&mut self.word_size)
    }

    fn check(&self) -> Result<()> {
        check_sizes(&[
            ("word_size", self.word_size),
            ("bucket_size", self.bucket_size),
            ("hidden_size", self.hidden_size),
            ("arc_size", self.arc_size),
        ])?;
        check_rates(&[("dropout", self.dropout), ("word_dropout", self.word_dropout)])?;
        if ![self.unparsed_ratio, self.entity_weight]
            .iter()
            .all(|value| (0.0..=1000.0).contains(value))
        {
            return Err(Error::Setting(
                "`unparsed_ratio` and `entity_weight` must be from 0 to 1000".into(),
            ));
        }
        if !(1..=8).contains(&self.layers)
            || !(1..=1 << 20).contains(&self.buckets)
            || self.words < SYMBOLS.len()
        {
            return Err(Error::Setting(
                "`layers` must be from 1 to 8, `buckets` from 1 to 1048576, and `words` at least 4"
                    .into(),
            ));
        }
        Ok(())
    }

    fn network(&self, vocabulary: &Vocabulary, source: &mut dyn WeightSource) -> Result<Network> {
        Network::new(self, vocabulary.len(), source)
    }
}
