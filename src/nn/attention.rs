//! Additive attention (Bahdanau et al.): weights = softmax(v · tanh(key + query)).

use burn::tensor::{Tensor, activation::softmax};

use super::{
    cpu,
    linear::{Linear, project},
    tensors::padding_penalty,
    weights::{Init, Source},
};
use crate::error::Result;

pub struct Attention {
    /// Applied to the source once, not at each step.
    pub key: Linear,
    /// [A, H]
    pub query: Tensor<2>,
    /// [1, A]
    pub score: Tensor<2>,
}

/// What an attention looks at.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// [B, S, A]
    pub keys: &'a Tensor<3>,
    /// [B, S, H]
    pub values: &'a Tensor<3>,
    pub lengths: &'a [usize],
}

#[derive(Clone)]
pub struct Attended {
    /// [B, T, S], zero at padding.
    pub weights: Tensor<3>,
    /// [B, T, H]
    pub context: Tensor<3>,
}

impl Attention {
    pub fn new(source: &mut dyn Source, name: &str, keyed: usize, queried: usize, width: usize) -> Result<Self> {
        Ok(Self {
            key: Linear::new(source, &format!("{name}.key"), keyed, width)?,
            query: source.matrix(&format!("{name}.query"), [width, queried], Init::FanIn)?,
            score: source.matrix(&format!("{name}.score"), [1, width], Init::FanIn)?,
        })
    }

    /// Attends from each of `states` [B, T, H].
    pub fn forward(&self, states: Tensor<3>, target: Target) -> Attended {
        let weigh = if cpu::holds(&states) { cpu::attention_weights } else { plain_weights };
        let sum = if cpu::holds(&states) { cpu::weighted_sum } else { Tensor::matmul };
        let weights = weigh(target.keys.clone(), project(states, &self.query), self.score.clone(), target.lengths);
        Attended { context: sum(weights.clone(), target.values.clone()), weights }
    }
}

/// `keys` [B, S, A] and `queries` [B, T, A] to weights [B, T, S].
fn plain_weights(keys: Tensor<3>, queries: Tensor<3>, score: Tensor<2>, lengths: &[usize]) -> Tensor<3> {
    let ([rows, words, _], [_, steps, _]) = (keys.dims(), queries.dims());
    let padding = padding_penalty(lengths, words, &keys.device());
    let matches = (keys.unsqueeze_dim::<4>(1) + queries.unsqueeze_dim(2)).tanh(); // [B, T, S, A]
    softmax((matches * score.unsqueeze()).sum_dim(3).reshape([rows, steps, words]) + padding, 2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::testing::assert_twins;

    #[test]
    fn the_fused_sum_equals_the_plain_one() {
        assert_twins(
            &[[3, 4, 6], [3, 6, 137]],
            |x| cpu::weighted_sum(x[0].clone(), x[1].clone()),
            |x| x[0].clone().matmul(x[1].clone()),
        );
    }

    #[test]
    fn the_fused_weights_equal_the_plain_ones() {
        assert_twins(
            &[[3, 6, 37], [3, 4, 37], [1, 1, 37]],
            |x| cpu::attention_weights(x[0].clone(), x[1].clone(), x[2].clone().squeeze_dim(0), &[6, 1, 4]),
            |x| plain_weights(x[0].clone(), x[1].clone(), x[2].clone().squeeze_dim(0), &[6, 1, 4]),
        );
    }
}
