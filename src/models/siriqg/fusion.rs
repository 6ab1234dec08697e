//! Equations 2 to 4: plain and syntax-masked self-attention, joined by bidirectional attention flow
//! (Seo et al. 2017).

use burn::tensor::{Tensor, activation::softmax};

use crate::{
    error::Result,
    nn::{
        bert::BertConfig,
        dropout::Dropout,
        layer_norm::LayerNorm,
        linear::{Linear, Weight, matmul, project},
        self_attention::{AttentionMask, SelfAttention},
        tensors::padding_bias,
        weights::{Init, WeightSource},
    },
};

/// With this first weight a piece matches its own masked state best, yet not so well that nothing
/// else gets a gradient.
const FIRST_MATCH_WEIGHT: f32 = 0.4;

pub struct Fusion {
    plain: SelfAttention,
    syntactic: SelfAttention,
    /// [1, H] each: what a plain state, a masked one, and their product add to their similarity.
    plain_weight: Weight,
    syntactic_weight: Weight,
    match_weight: Tensor<2>,
    merge: Linear,
    norm: LayerNorm,
    dropout: f32,
}

impl Fusion {
    pub fn new(
        &BertConfig { width, heads, epsilon, dropout, .. }: &BertConfig,
        source: &mut dyn WeightSource,
    ) -> Result<Self> {
        Ok(Self {
            plain: SelfAttention::new(source, "fusion.plain", width, heads, epsilon)?,
            syntactic: SelfAttention::new(source, "fusion.syntactic", width, heads, epsilon)?,
            plain_weight: source.weight("fusion.similarity.plain", [1, width], Init::Zeros)?,
            syntactic_weight: source.weight(
                "fusion.similarity.syntactic",
                [1, width],
                Init::Zeros,
            )?,
            match_weight: source.matrix(
                "fusion.similarity.match",
                [1, width],
                Init::Constant(FIRST_MATCH_WEIGHT),
            )?,
            merge: Linear::silent(source, "fusion.merge", 4 * width, width)?,
            norm: LayerNorm::new(source, "fusion.LayerNorm", width, epsilon)?,
            dropout,
        })
    }

    /// Takes BERT's `states` [B, S, H] to fused ones. `syntax` is what the masked attention may
    /// see.
    pub fn forward(
        &self,
        states: Tensor<3>,
        syntax: &AttentionMask,
        dropout: &mut Dropout,
    ) -> Tensor<3> {
        let all = AttentionMask { masks: None, ..syntax.clone() };
        let plain = self.plain.forward(states.clone(), &all, dropout, self.dropout);
        let syntactic = self.syntactic.forward(states.clone(), syntax, dropout, self.dropout);
        let flow = self.flow(plain, syntactic, &syntax.lengths);
        self.norm.forward([dropout.apply(self.merge.forward(flow), self.dropout), states])
    }

    /// Joins two sets of states [B, S, H] into [B, S, 4H]. Each plain state attends to the masked
    /// ones, and all share a summary of the plain states that match best.
    fn flow(&self, plain: Tensor<3>, syntactic: Tensor<3>, lengths: &[usize]) -> Tensor<3> {
        let [_, longest, width] = plain.dims();
        let padding = padding_bias(lengths, longest, &plain.device()); // [B, 1, S]
        let matches = matmul(
            plain.clone() * self.match_weight.clone().unsqueeze(),
            syntactic.clone().transpose(),
        );
        let alone = project(plain.clone(), &self.plain_weight)
            + project(syntactic.clone(), &self.syntactic_weight).transpose();
        // The similarity is [B, plain, syntactic].
        let similarity = (matches + alone) / (width as f32).sqrt() + padding.clone();

        let attended = matmul(softmax(similarity.clone(), 2), syntactic);
        let summary =
            matmul(softmax(similarity.max_dim(2).transpose() + padding, 2), plain.clone()); // [B, 1, H]
        Tensor::cat(
            vec![plain.clone(), attended.clone(), plain.clone() * attended, plain * summary],
            2,
        )
    }
}
