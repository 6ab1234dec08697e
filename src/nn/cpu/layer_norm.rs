//! LayerNorm of a sum on the CPU, one row at a time.

use burn::tensor::Tensor;

use super::{
    kernel::{Array, Kernel, run},
    math::{dot, sum},
    simd::vectorised,
};

/// Normalises the sum of two terms [B, S, H], and applies `gain` and `bias` [1, H].
pub fn layer_norm(
    [one, other]: [Tensor<3>; 2],
    gain: Tensor<2>,
    bias: Tensor<2>,
    epsilon: f32,
) -> Tensor<3> {
    let shape = one.dims();
    run(LayerNorm { epsilon }, [one.into(), other.into(), gain.into(), bias.into()], shape)
}

struct LayerNorm {
    epsilon: f32,
}

struct Saved {
    /// The rows before their gain and bias.
    normalised: Vec<f32>,
    /// Each row's scale is one over its standard deviation.
    scales: Vec<f32>,
}

impl Kernel<4> for LayerNorm {
    type Saved = Saved;

    fn forward(&self, [one, other, gain, bias]: &[Array; 4]) -> (Vec<f32>, Saved) {
        let width = gain.len();
        let gain = &gain[..width];
        let bias = &bias[..width];
        let mut normalised = one.to_vec();
        let mut output = other.to_vec();
        let mut scales = Vec::new();
        vectorised!(for (row, output) in
            normalised.chunks_exact_mut(width).zip(output.chunks_exact_mut(width))
        {
            for unit in 0..width {
                row[unit] += output[unit];
            }
            let mean = sum(row) / width as f32;
            for value in row.iter_mut() {
                *value -= mean;
            }
            let scale = (dot(row, row) / width as f32 + self.epsilon).sqrt().recip();
            for unit in 0..width {
                row[unit] *= scale;
                output[unit] = row[unit] * gain[unit] + bias[unit];
            }
            scales.push(scale);
        });
        (output, Saved { normalised, scales })
    }

    fn backward(
        &self,
        [_, _, gain, _]: &[Array; 4],
        _: &[f32],
        saved: &Saved,
        gradient: &[f32],
    ) -> [Vec<f32>; 4] {
        let width = gain.len();
        let mut grad_sum = gradient.to_vec();
        let mut grad_gain = vec![0.0; width];
        let mut grad_bias = vec![0.0; width];
        let rows = grad_sum
            .chunks_exact_mut(width)
            .zip(saved.normalised.chunks_exact(width))
            .zip(&saved.scales);
        vectorised!(for ((grad_row, row), scale) in rows {
            let gain = &gain[..width];
            let grad_gain = &mut grad_gain[..width];
            let grad_bias = &mut grad_bias[..width];
            for unit in 0..width {
                grad_gain[unit] += grad_row[unit] * row[unit];
                grad_bias[unit] += grad_row[unit];
                grad_row[unit] *= gain[unit];
            }
            let mean = sum(grad_row) / width as f32;
            let slope = dot(grad_row, row) / width as f32;
            for unit in 0..width {
                grad_row[unit] = scale * (grad_row[unit] - mean - slope * row[unit]);
            }
        });
        [grad_sum.clone(), grad_sum, grad_gain, grad_bias]
    }
}
