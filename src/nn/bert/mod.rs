//! BERT's encoder (Devlin et al. 2019). Its weights have the names that the transformers library
//! gives them.

#[cfg(feature = "cli")]
pub mod checkpoint;
mod pieces;

use burn::tensor::{Device, Tensor};
pub use pieces::{SpecialToken, WordPieces};
use serde::{Deserialize, Serialize};

use super::{
    dropout::Dropout,
    layer_norm::LayerNorm,
    linear::{Linear, gelu},
    lookup::Table,
    self_attention::{AttentionMask, SelfAttention},
    tensors::{embed, padded},
    weights::{Init, WeightSource},
};
use crate::error::{Error, Result};

/// Every weight's name begins with this.
pub const PREFIX: &str = "bert.";
pub const PIECE_TABLE: &str = "bert.embeddings.word_embeddings.weight";
/// This many positions hold a whole window at one piece a word, and its answer.
pub const MIN_POSITIONS: usize = 128;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BertConfig {
    pub pieces: usize,
    pub positions: usize,
    pub width: usize,
    pub layers: usize,
    pub heads: usize,
    pub inner_width: usize,
    pub epsilon: f32,
    /// Whether words keep their capitals and accents.
    pub cased: bool,
    /// The dropout applies to the embeddings and to each layer's output, but not to the attention's
    /// weights.
    pub dropout: f32,
}

impl BertConfig {
    pub const TINY: Self = Self {
        pieces: 1000,
        positions: MIN_POSITIONS,
        width: 32,
        layers: 1,
        heads: 2,
        inner_width: 64,
        epsilon: 1e-12,
        cased: false,
        dropout: 0.1,
    };

    pub fn check(&self) -> Result<()> {
        let limits = [
            ("pieces", self.pieces, SpecialToken::ALL.len()..=1_000_000),
            ("positions", self.positions, MIN_POSITIONS..=16_384),
            ("width", self.width, 2..=4096),
            ("layers", self.layers, 1..=48),
            ("heads", self.heads, 1..=self.width),
            ("inner_width", self.inner_width, 2..=16_384),
        ];
        let fault = match limits.iter().find(|(_, size, limits)| !limits.contains(size)) {
            Some((name, size, limits)) => {
                format!(
                    "`{name}` is {size}, but must be from {} to {}",
                    limits.start(),
                    limits.end()
                )
            }
            None if !self.width.is_multiple_of(self.heads) => {
                "`width` must be a multiple of its `heads`".into()
            }
            None if !(self.epsilon > 0.0 && self.epsilon < 1.0) => {
                "`epsilon` must be between 0 and 1".into()
            }
            None if !(0.0..1.0).contains(&self.dropout) => {
                "`dropout` must be at least 0 and below 1".into()
            }
            None => return Ok(()),
        };
        Err(Error::Setting(format!("the encoder's {fault}")))
    }

    pub fn check_pieces(&self, pieces: &WordPieces) -> Result<()> {
        let fits = pieces.has_special_tokens() && pieces.spellings().len() <= self.pieces;
        let fault = format!(
            "the encoder needs at most {} word pieces, with [UNK], [CLS] and [SEP]",
            self.pieces
        );
        fits.then_some(()).ok_or(Error::Weights(fault))
    }
}

/// The ids of `[CLS] first [SEP] second [SEP]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Sequence {
    pub ids: Vec<usize>,
    /// The second text begins at this place.
    pub second: usize,
}

impl Sequence {
    pub fn new(pieces: &WordPieces, first: &[usize], second: &[usize]) -> Self {
        let [cls, sep] =
            [SpecialToken::Cls, SpecialToken::Sep].map(|token| [pieces.special(token)]);
        Self { ids: [&cls, first, &sep, second, &sep].concat(), second: first.len() + 2 }
    }
}

pub struct Bert {
    config: BertConfig,
    /// The three embedding tables are [pieces, H], [positions, H] and [2, H].
    pieces: Table,
    positions: Table,
    segments: Table,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

/// One transformer layer: self-attention, then a feed-forward network, each with a LayerNorm after
/// its residual sum.
struct Layer {
    attention: SelfAttention,
    intermediate: Linear,
    output: Linear,
    norm: LayerNorm,
}

impl Bert {
    pub fn new(config: &BertConfig, source: &mut dyn WeightSource) -> Result<Self> {
        let &BertConfig { width, heads, inner_width, epsilon, .. } = config;
        let layer = |number| {
            let name = |part| format!("{PREFIX}encoder.layer.{number}.{part}");
            Ok(Layer {
                attention: SelfAttention::new(source, &name("attention"), width, heads, epsilon)?,
                intermediate: Linear::new(source, &name("intermediate.dense"), width, inner_width)?,
                output: Linear::new(source, &name("output.dense"), inner_width, width)?,
                norm: LayerNorm::new(source, &name("output.LayerNorm"), width, epsilon)?,
            })
        };
        let layers = (0..config.layers).map(layer).collect::<Result<_>>()?;
        let mut table = |name, rows| {
            source.table(
                &format!("{PREFIX}embeddings.{name}_embeddings.weight"),
                [rows, width],
                Init::Spread(0.1),
            )
        };
        Ok(Self {
            pieces: table("word", config.pieces)?,
            positions: table("position", config.positions)?,
            segments: table("token_type", 2)?,
            norm: LayerNorm::new(source, &format!("{PREFIX}embeddings.LayerNorm"), width, epsilon)?,
            config: config.clone(),
            layers,
        })
    }

    pub fn device(&self) -> Device {
        self.pieces.device()
    }

    /// Returns the last layer's states [B, S, H]. Any `extra_embeddings` [B, S, H] are added to
    /// BERT's own.
    pub fn forward(
        &self,
        batch: &[&Sequence],
        extra_embeddings: Option<Tensor<3>>,
        dropout: &mut Dropout,
    ) -> Tensor<3> {
        let device = self.device();
        let rate = self.config.dropout;
        let column = |value: fn(&Sequence, usize) -> usize| {
            padded(
                batch.iter().map(|row| Vec::from_iter((0..row.ids.len()).map(|at| value(row, at)))),
                &device,
            )
        };
        let places = embed(&self.positions, column(|_, at| at))
            + embed(&self.segments, column(|row, at| usize::from(at >= row.second)));
        let places = extra_embeddings
            .into_iter()
            .fold(places, |places, extra_embeddings| places + extra_embeddings);
        let embedded =
            self.norm.forward([embed(&self.pieces, column(|row, at| row.ids[at])), places]);

        let mask =
            AttentionMask { lengths: batch.iter().map(|row| row.ids.len()).collect(), masks: None };
        self.layers.iter().fold(dropout.apply(embedded, rate), |states, layer| {
            let attended = layer.attention.forward(states, &mask, dropout, rate);
            let fed_forward =
                layer.output.forward(gelu(layer.intermediate.forward(attended.clone())));
            layer.norm.forward([dropout.apply(fed_forward, rate), attended])
        })
    }
}
