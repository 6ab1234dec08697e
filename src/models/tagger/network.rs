//! A BiLSTM with a head for each task. The parser is biaffine (Dozat and Manning 2017).

use burn::tensor::{Device, Tensor, activation::relu};

use super::{
    TaggerConfig,
    features::{Features, HASHES_PER_WORD},
};
use crate::{
    error::Result,
    models::vocabulary::WORD_SPREAD,
    nn::{
        dropout::Dropout,
        linear::{Linear, matmul},
        lookup::Table,
        lstm::BiLstm,
        tensors::{embed, indices, padded, padding_bias, states_at},
        weights::{Init, WeightSource},
    },
    text::tags::{EntityTag, Pos, Relation},
};

pub const WORDS: &str = "words";
/// Heads farther off than this share a bias.
const MAX_OFFSET: usize = 16;

pub struct Network {
    dropout: f32,
    pub(super) words: Table,
    buckets: Table,
    layers: Vec<BiLstm>,
    pub pos: Linear,
    pub entity: Linear,
    dependent: Linear,
    head: Linear,
    biaffine: Linear,
    /// [2 · MAX_OFFSET + 1, 1]: how likely a head is at each offset, whatever the words.
    offsets: Tensor<2>,
    relation_hidden: Linear,
    relation: Linear,
}

impl Network {
    pub fn new(
        config: &TaggerConfig,
        vocabulary_size: usize,
        source: &mut dyn WeightSource,
    ) -> Result<Self> {
        let &TaggerConfig { word_size, bucket_size, hidden_size: hidden, arc_size: arc, .. } =
            config;
        let mut layers = Vec::new();
        for layer in 0..config.layers {
            let inputs = if layer == 0 { word_size + bucket_size } else { hidden };
            layers.push(BiLstm::new(source, &format!("layers.{layer}"), inputs, hidden)?);
        }
        Ok(Self {
            dropout: config.dropout,
            words: source.table(WORDS, [vocabulary_size, word_size], Init::Spread(WORD_SPREAD))?,
            buckets: source.table("buckets", [config.buckets, bucket_size], Init::Spread(0.1))?,
            layers,
            pos: Linear::new(source, "pos", hidden, Pos::COUNT)?,
            entity: Linear::new(source, "entity", hidden, EntityTag::COUNT)?,
            dependent: Linear::new(source, "dependent", hidden, arc)?,
            head: Linear::new(source, "head", hidden, arc)?,
            biaffine: Linear::new(source, "biaffine", arc, arc)?,
            offsets: source.matrix("offsets", [2 * MAX_OFFSET + 1, 1], Init::Zeros)?,
            relation_hidden: Linear::new(source, "relation_hidden", 2 * hidden, arc)?,
            relation: Linear::new(source, "relation", arc, Relation::COUNT)?,
        })
    }

    pub fn device(&self) -> Device {
        self.words.device()
    }

    /// Takes sentences to their states [B, S, H].
    pub fn encode(&self, sentences: &[Vec<Features>], dropout: &mut Dropout) -> Tensor<3> {
        let device = self.device();
        let lengths = sentences.iter().map(Vec::len).collect::<Vec<_>>();
        let column = |id: &dyn Fn(&Features) -> u32| {
            padded(
                sentences
                    .iter()
                    .map(|words| words.iter().map(|word| id(word) as usize).collect::<Vec<_>>()),
                &device,
            )
        };
        // All hashes share one look-up, since each makes a gradient the size of the table.
        let buckets = Tensor::cat(
            (0..HASHES_PER_WORD).map(|kind| column(&|word| word.buckets[kind])).collect(),
            0,
        );
        let parts = embed(&self.buckets, buckets).chunk(HASHES_PER_WORD, 0);
        let spelling = parts.into_iter().reduce(|sum, part| sum + part).expect("at least one hash");
        let inputs = Tensor::cat(vec![embed(&self.words, column(&|word| word.word)), spelling], 2);
        let inputs = dropout.apply(inputs, self.dropout);
        self.layers.iter().fold(inputs, |states, layer| {
            dropout.apply(layer.forward(states, &lengths), self.dropout)
        })
    }

    /// Gives the logits [B, S, S] of each word's head. The root points at itself.
    pub fn head_logits(
        &self,
        states: Tensor<3>,
        lengths: &[usize],
        dropout: &mut Dropout,
    ) -> Tensor<3> {
        let device = self.device();
        let words = states.dims()[1];
        let [dependents, heads] = [&self.dependent, &self.head]
            .map(|layer| dropout.apply(relu(layer.forward(states.clone())), self.dropout));
        let offset = |pair: usize| {
            (pair % words + MAX_OFFSET).saturating_sub(pair / words).min(2 * MAX_OFFSET)
        };
        let offsets = self
            .offsets
            .clone()
            .select(0, indices((0..words * words).map(offset), &device))
            .reshape([1, words, words]);
        matmul(self.biaffine.forward(dependents), heads.swap_dims(1, 2))
            + offsets
            + padding_bias(lengths, words, &device)
    }

    /// Gives the logits [B, S, relations] of each word's relation to its head in `heads`.
    pub fn relation_logits(&self, states: Tensor<3>, heads: &[Vec<usize>]) -> Tensor<3> {
        let pairs = Tensor::cat(vec![states.clone(), states_at(states, heads)], 2);
        self.relation.forward(relu(self.relation_hidden.forward(pairs)))
    }
}
