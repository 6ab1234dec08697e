//! Multi-head self-attention (Vaswani et al. 2017), with its residual path. Its weights have BERT's
//! names.

use std::sync::Arc;

use burn::tensor::{Tensor, activation::softmax};

use super::{
    cpu,
    dropout::Dropout,
    layer_norm::LayerNorm,
    linear::{Linear, matmul},
    tensors::{MASKED_LOGIT, floats, padding_bias, padding_mask},
    weights::WeightSource,
};
use crate::error::Result;

/// What each place of a batch may attend to.
#[derive(Clone)]
pub struct AttentionMask {
    pub lengths: Vec<usize>,
    /// Each row has a mask [length, length] of whether one place sees another. Without masks, every
    /// place sees all of its row.
    pub masks: Option<Arc<[Vec<bool>]>>,
}

impl AttentionMask {
    pub fn of_row(&self, row: usize) -> Option<&[bool]> {
        self.masks.as_ref().map(|masks| &masks[row][..])
    }

    /// Makes the bias [B, 1 or S, S] that rules out the hidden places when it is added to scores.
    fn bias(&self, like: &Tensor<3>) -> Tensor<3> {
        let [rows, longest, _] = like.dims();
        let device = like.device();
        let Some(masks) = &self.masks else { return padding_bias(&self.lengths, longest, &device) };
        let mut bias = vec![MASKED_LOGIT; rows * longest * longest];
        for (row, (mask, length)) in masks.iter().zip(&self.lengths).enumerate() {
            for pair in (0..mask.len()).filter(|&pair| mask[pair]) {
                bias[(row * longest + pair / length) * longest + pair % length] = 0.0;
            }
        }
        floats(bias, [rows, longest, longest], &device)
    }
}

pub struct SelfAttention {
    /// These layers make the queries, the keys and the values.
    inputs: [Linear; 3],
    output: Linear,
    norm: LayerNorm,
    heads: usize,
}

impl SelfAttention {
    pub fn new(
        source: &mut dyn WeightSource,
        name: &str,
        width: usize,
        heads: usize,
        epsilon: f32,
    ) -> Result<Self> {
        let mut layer = |part| Linear::new(source, &format!("{name}.{part}"), width, width);
        Ok(Self {
            inputs: [layer("self.query")?, layer("self.key")?, layer("self.value")?],
            output: layer("output.dense")?,
            norm: LayerNorm::new(source, &format!("{name}.output.LayerNorm"), width, epsilon)?,
            heads,
        })
    }

    /// Takes `states` [B, S, H] to new ones: the attention, its output layer, and the LayerNorm of
    /// that plus `states`.
    pub fn forward(
        &self,
        states: Tensor<3>,
        mask: &AttentionMask,
        dropout: &mut Dropout,
        rate: f32,
    ) -> Tensor<3> {
        let attend = if cpu::holds(&states) { cpu::attend_to_self } else { plain_attend };
        let attended = attend(
            self.inputs.each_ref().map(|layer| layer.forward(states.clone())),
            self.heads,
            mask,
        );
        self.norm.forward([dropout.apply(self.output.forward(attended), rate), states])
    }
}

/// Takes queries, keys and values [B, S, H] to the heads' results side by side, which are zero at
/// padding.
fn plain_attend(inputs: [Tensor<3>; 3], heads: usize, mask: &AttentionMask) -> Tensor<3> {
    let shape @ [rows, longest, width] = inputs[0].dims();
    let bias = mask.bias(&inputs[0]);
    let present = padding_mask(&mask.lengths, longest, &bias.device()).unsqueeze_dim(2);
    let head_width = width / heads;
    let pairs = [rows * heads, longest, longest];
    let [queries, keys, values] = inputs.map(|input| {
        input.reshape([rows, longest, heads, head_width]).swap_dims(1, 2).reshape([
            rows * heads,
            longest,
            head_width,
        ])
    });
    let scores = matmul(queries, keys.transpose()).reshape([rows, heads, longest, longest])
        / (head_width as f32).sqrt();
    let weights = softmax(scores + bias.unsqueeze_dim(1), 3).reshape(pairs);
    matmul(weights, values)
        .reshape([rows, heads, longest, head_width])
        .swap_dims(1, 2)
        .reshape(shape)
        * present
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::testing::assert_twins;

    #[test]
    fn the_fused_heads_equal_the_plain_ones_with_and_without_masks() {
        let lengths = vec![19, 1, 4];
        let mask = |&length: &usize| {
            (0..length * length).map(|at| at % 3 == 0 || at / length == at % length).collect()
        };
        for masks in [None, Some(lengths.iter().map(mask).collect())] {
            let mask = AttentionMask { lengths: lengths.clone(), masks };
            let inputs = |x: &[Tensor<3>]| [x[0].clone() * 4.0, x[1].clone(), x[2].clone()];
            assert_twins(
                &[[3, 19, 30]; 3],
                |x| cpu::attend_to_self(inputs(x), 3, &mask),
                |x| plain_attend(inputs(x), 3, &mask),
            );
        }
    }
}
