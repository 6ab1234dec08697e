//! Layer normalisation (Ba et al. 2016) of a sum, as a transformer's residual paths need it.

use burn::tensor::Tensor;

use super::{
    cpu,
    weights::{Init, WeightSource},
};
use crate::error::Result;

pub struct LayerNorm {
    /// The gain and the bias are [1, H] each.
    gain: Tensor<2>,
    bias: Tensor<2>,
    epsilon: f32,
}

impl LayerNorm {
    pub fn new(
        source: &mut dyn WeightSource,
        name: &str,
        width: usize,
        epsilon: f32,
    ) -> Result<Self> {
        Ok(Self {
            gain: source.matrix(&format!("{name}.weight"), [1, width], Init::Constant(1.0))?,
            bias: source.matrix(&format!("{name}.bias"), [1, width], Init::Zeros)?,
            epsilon,
        })
    }

    /// Normalises the sum of two `terms` [B, S, H].
    pub fn forward(&self, terms: [Tensor<3>; 2]) -> Tensor<3> {
        let layer_norm = if cpu::holds(&terms[0]) { cpu::layer_norm } else { plain_layer_norm };
        layer_norm(terms, self.gain.clone(), self.bias.clone(), self.epsilon)
    }
}

fn plain_layer_norm(
    [one, other]: [Tensor<3>; 2],
    gain: Tensor<2>,
    bias: Tensor<2>,
    epsilon: f32,
) -> Tensor<3> {
    let sum = one + other;
    let centred = sum.clone() - sum.mean_dim(2);
    let deviation = (centred.clone().square().mean_dim(2) + epsilon).sqrt();
    centred / deviation * gain.unsqueeze() + bias.unsqueeze()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::testing::assert_twins;

    #[test]
    fn the_fused_layer_norm_equals_the_plain_one() {
        type Form = fn([Tensor<3>; 2], Tensor<2>, Tensor<2>, f32) -> Tensor<3>;
        let run = |x: &[Tensor<3>], form: Form| {
            form(
                [x[0].clone() + 3.0, x[1].clone()],
                x[2].clone().squeeze_dim(0),
                x[3].clone().squeeze_dim(0),
                0.01,
            )
        };
        let shapes = [[2, 3, 37], [2, 3, 37], [1, 1, 37], [1, 1, 37]];
        assert_twins(&shapes, |x| run(x, cpu::layer_norm), |x| run(x, plain_layer_norm));
    }
}
