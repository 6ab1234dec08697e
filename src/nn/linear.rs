//! Linear layers, matrix products and activations.

use std::sync::Arc;

use burn::tensor::Tensor;

use super::{
    cpu,
    dropout::Dropout,
    gpu,
    tensors::join,
    weights::{Init, WeightSource},
};
use crate::error::Result;

/// A matrix [outputs, inputs] that inputs are multiplied by. Only a tensor has a backward pass.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "it is no larger than the tensor that it stands for")]
pub enum Weight {
    /// The numbers are floats, on either device.
    Tensor(Tensor<2>),
    /// A stored matrix is packed once for the CPU's product, in the bits that it was stored in.
    Packed(Arc<cpu::PackedWeight>),
    Int8OnGpu(Arc<gpu::GpuMatrix>),
}

impl From<Tensor<2>> for Weight {
    fn from(tensor: Tensor<2>) -> Self {
        Self::Tensor(tensor)
    }
}

impl Weight {
    /// Multiplies `input` [B, T, inputs] by the weight's transpose, and adds any `bias` [1,
    /// outputs].
    fn affine(&self, input: Tensor<3>, bias: Option<Tensor<2>>) -> Tensor<3> {
        match self {
            Self::Tensor(weight) if gpu::holds(&input) => {
                gpu::affine(input, weight.clone(), bias.map(Into::into))
            }
            Self::Tensor(weight) => {
                let zeros = || Tensor::zeros([1, weight.dims()[0]], &input.device());
                let bias = bias.unwrap_or_else(zeros);
                cpu::affine(input, weight.clone(), bias)
            }
            Self::Packed(weight) => weight.affine(input, bias),
            Self::Int8OnGpu(weight) => gpu::affine_untracked(input, weight, bias),
        }
    }
}

/// A weight and a bias.
pub struct Linear {
    pub weight: Weight,
    /// [1, outputs]
    pub bias: Tensor<2>,
}

impl Linear {
    pub fn new(
        source: &mut dyn WeightSource,
        name: &str,
        inputs: usize,
        outputs: usize,
    ) -> Result<Self> {
        Self::with_bias(source, name, [outputs, inputs], Init::Zeros)
    }

    /// Makes a layer that starts at zero, and so adds nothing until it has learned to.
    pub fn silent(
        source: &mut dyn WeightSource,
        name: &str,
        inputs: usize,
        outputs: usize,
    ) -> Result<Self> {
        Ok(Self {
            weight: source.weight(&format!("{name}.weight"), [outputs, inputs], Init::Zeros)?,
            bias: source.matrix(&format!("{name}.bias"), [1, outputs], Init::Zeros)?,
        })
    }

    /// Makes a layer of the `shape` [outputs, inputs] whose bias starts as `bias` says.
    pub fn with_bias(
        source: &mut dyn WeightSource,
        name: &str,
        shape: [usize; 2],
        bias: Init,
    ) -> Result<Self> {
        Ok(Self {
            weight: source.weight(&format!("{name}.weight"), shape, Init::FanIn)?,
            bias: source.matrix(&format!("{name}.bias"), [1, shape[0]], bias)?,
        })
    }

    /// Takes `input` [B, T, inputs] to [B, T, outputs].
    pub fn forward(&self, input: Tensor<3>) -> Tensor<3> {
        self.weight.affine(input, Some(self.bias.clone()))
    }

    /// Applies the layer to two or three `parts` [B, T, *] side by side. The first may be [B, 1,
    /// *].
    pub fn of_joined(&self, mut parts: Vec<Tensor<3>>) -> Tensor<3> {
        if gpu::holds_untracked(&parts[1]) {
            return gpu::affine_of_joined(parts, self);
        }
        let [rows, _, width] = parts[0].dims();
        let [_, steps, _] = parts[1].dims();
        parts[0] = parts[0].clone().expand([rows, steps, width]);
        self.forward(join(parts))
    }

    /// Applies the layer to `scale` times what `dropout` leaves of the maxout of `input`
    /// [B, T, 2 × inputs].
    pub fn of_maxout(
        &self,
        input: Tensor<3>,
        scale: f32,
        dropout: &mut Dropout,
        rate: f32,
    ) -> Tensor<3> {
        if gpu::holds_untracked(&input) && dropout.is_off() {
            return gpu::affine_of_maxout(input, scale, self);
        }
        self.forward(dropout.apply(maxout(input), rate) * scale)
    }
}

/// Multiplies `input` [B, T, inputs] by the transpose of `weight` [outputs, inputs].
pub fn project(input: Tensor<3>, weight: &(impl Clone + Into<Weight>)) -> Tensor<3> {
    weight.clone().into().affine(input, None)
}

/// Adds the result of [`project`] to `addend` [B, T, outputs], which a GPU does in the same
/// dispatch.
pub fn project_onto(addend: Tensor<3>, input: Tensor<3>, weight: &Weight) -> Tensor<3> {
    match weight {
        Weight::Tensor(weight) if gpu::holds(&input) => {
            gpu::affine(input, weight.clone(), Some(addend.into()))
        }
        Weight::Int8OnGpu(weight) => gpu::affine_untracked(input, weight, Some(addend)),
        _ => addend + weight.affine(input, None),
    }
}

/// Multiplies [B, M, K] by [B, K, N].
///
/// One call of `Tensor::matmul` outside the tests would link all of Burn's stock GPU products into
/// every binary.
pub fn matmul(left: Tensor<3>, right: Tensor<3>) -> Tensor<3> {
    if gpu::holds(&left) { gpu::matmul(left, right) } else { cpu::matmul(left, right) }
}

/// Takes the larger of each unit of the first half and its partner in the second, from [B, T, 2H]
/// to [B, T, H].
fn maxout(input: Tensor<3>) -> Tensor<3> {
    if cpu::holds(&input) { cpu::maxout(input) } else { plain_maxout(input) }
}

fn plain_maxout(input: Tensor<3>) -> Tensor<3> {
    let half = input.dims()[2] / 2;
    input.clone().narrow(2, 0, half).max_pair(input.narrow(2, half, half))
}

pub fn tanh(input: Tensor<3>) -> Tensor<3> {
    match gpu::holds(&input) {
        // Some drivers' tanh is NaN far from zero.
        true if input.is_autodiff() => input.clamp(-15.0, 15.0).tanh(),
        true => gpu::tanh_of_each(input),
        false => input.tanh(),
    }
}

/// Multiplies each number by the normal distribution's share below it.
pub fn gelu(input: Tensor<3>) -> Tensor<3> {
    if cpu::holds(&input) { cpu::gelu(input) } else { plain_gelu(input) }
}

fn plain_gelu(input: Tensor<3>) -> Tensor<3> {
    ((input.clone() * std::f32::consts::FRAC_1_SQRT_2).erf() + 1.0) * input * 0.5
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::testing::assert_twins;

    fn plain_project(input: Tensor<3>, weight: Tensor<2>) -> Tensor<3> {
        let [rows, words, inputs] = input.dims();
        let [outputs, _] = weight.dims();
        input
            .reshape([rows * words, inputs])
            .matmul(weight.transpose())
            .reshape([rows, words, outputs])
    }

    #[test]
    fn the_batched_product_equals_burns() {
        assert_twins(
            &[[3, 7, 19], [3, 21, 19]],
            |x| cpu::matmul(x[0].clone(), x[1].clone().transpose()),
            |x| x[0].clone().matmul(x[1].clone().transpose()),
        );
    }

    #[test]
    fn the_fused_maxout_equals_the_plain_one() {
        assert_twins(&[[2, 3, 42]], |x| maxout(x[0].clone()), |x| plain_maxout(x[0].clone()));
    }

    #[test]
    fn the_fused_gelu_equals_the_plain_one() {
        assert_twins(
            &[[2, 3, 42]],
            |x| gelu(x[0].clone() * 9.0),
            |x| plain_gelu(x[0].clone() * 9.0),
        );
    }

    #[test]
    fn the_fused_layer_equals_the_plain_one() {
        // Sizes on both sides of the kernel's tiles and blocks.
        for [rows, inputs, outputs] in [[1, 1, 1], [3, 7, 5], [9, 700, 50], [150, 20, 97]] {
            assert_twins(
                &[[2, rows, inputs], [1, outputs, inputs], [1, 1, outputs]],
                |x| {
                    cpu::affine(
                        x[0].clone(),
                        x[1].clone().squeeze_dim(0),
                        x[2].clone().squeeze_dim(0),
                    )
                },
                |x| plain_project(x[0].clone(), x[1].clone().squeeze_dim(0)) + x[2].clone(),
            );
        }
    }
}
