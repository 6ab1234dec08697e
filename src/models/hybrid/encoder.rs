//! Equation 1: a BiLSTM over word vectors and their features.

use burn::tensor::Tensor;

use super::{HybridConfig, SourceIds};
use crate::{
    error::Result,
    models::vocabulary::WORD_SPREAD,
    nn::{
        dropout::Dropout,
        lookup::Table,
        lstm::BiLstm,
        tensors::{embed, join, padded},
        weights::{self, Init},
    },
    text::tags::{Entity, Pos},
};

/// Gives one id for each word of a source.
type Feature = fn(&SourceIds) -> Vec<usize>;

pub struct Encoder {
    features: Vec<(Feature, Table)>,
    lstm: BiLstm,
    dropout: f32,
}

impl Encoder {
    pub fn new(config: &HybridConfig, source: &mut dyn weights::WeightSource) -> Result<Self> {
        let all_features: [(&str, usize, Feature); 4] = [
            ("answer", 3, SourceIds::answer_tags),
            ("pos", Pos::COUNT, |source| source.pos.clone()),
            ("entity", Entity::COUNT + 1, |source| source.entities.clone()),
            ("case", 2, |source| source.capitals.clone()),
        ];
        let used =
            if config.variant.has_features() { 3 + usize::from(config.case_feature) } else { 0 };
        let mut features = Vec::new();
        for &(name, values, feature) in &all_features[..used] {
            let shape = [values, config.feature_size];
            features.push((
                feature,
                source.table(&format!("features.{name}"), shape, Init::Spread(WORD_SPREAD))?,
            ));
        }
        let lstm = BiLstm::new(
            source,
            "encoder",
            config.word_size + used * config.feature_size,
            config.hidden_size,
        )?;
        Ok(Self { features, lstm, dropout: config.encoder_dropout })
    }

    /// Takes the vectors [B, S, E] of the sources' `words` to their states [B, S, H].
    pub fn forward(
        &self,
        sources: &[&SourceIds],
        words: Tensor<3>,
        dropout: &mut Dropout,
    ) -> Tensor<3> {
        let device = words.device();
        let lengths = Vec::from_iter(sources.iter().map(|source| source.words.len()));
        let column =
            |feature: Feature| padded(sources.iter().map(|source| feature(source)), &device);
        let mut inputs = vec![dropout.apply(words, self.dropout)];
        inputs.extend(self.features.iter().map(|(feature, table)| embed(table, column(*feature))));
        self.lstm.forward(join(inputs), &lengths)
    }
}
