use burn::tensor::Tensor;

use super::{
    kernel::{Array, Kernel, run},
    math::{dot, sum},
    simd::vectorised,
};

pub fn layer_norm(
    [one, other]: [Tensor<3>; 2],
    gain: Tensor<2>,
    bias: Tensor<2>,
    epsilon: f32,
) -> Tensor<3> {
    let shape = one.dims();
    run(Normalise { epsilon }, [one.into(), other.into(), gain.into(), bias.into()], shape)
}

struct Normalise {
    epsilon: f32,
}

struct Saved {
    /// The rows before their gain and bias.
    standard: Vec<f32>,
    /// One over each row's standard deviation.
    scales: Vec<f32>,
}

impl Kernel<4> for Normalise {
    type Saved = Saved;

    fn forward(&self, [one, other, gain, bias]: &[Array; 4]) -> (Vec<f32>, Saved) {
        let width = gain.len();
        let gain = &gain[..width];
        let bias = &bias[..width];
        let mut standard = one.to_vec();
        let mut output = other.to_vec();
        let mut scales = Vec::new();
        vectorised!(for (row, output) in
            standard.chunks_exact_mut(width).zip(output.chunks_exact_mut(width))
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
        (output, Saved { standard, scales })
    }

    fn backward(
        &self,
        [_, _, gain, _]: &[Array; 4],
        _: &[f32],
        saved: &Saved,
        gradient: &[f32],
    ) -> [Vec<f32>; 4] {
        let width = gain.len();
        let mut to_sum = gradient.to_vec();
        let mut to_gain = vec![0.0; width];
        let mut to_bias = vec![0.0; width];
        let rows = to_sum
            .chunks_exact_mut(width)
            .zip(saved.standard.chunks_exact(width))
            .zip(&saved.scales);
        vectorised!(for ((to_row, row), scale) in rows {
            let gain = &gain[..width];
            let to_gain = &mut to_gain[..width];
            let to_bias = &mut to_bias[..width];
            for unit in 0..width {
                to_gain[unit] += to_row[unit] * row[unit];
                to_bias[unit] += to_row[unit];
                to_row[unit] *= gain[unit];
            }
            let mean = sum(to_row) / width as f32;
            let slope = dot(to_row, row) / width as f32;
            for unit in 0..width {
                to_row[unit] = scale * (to_row[unit] - mean - slope * row[unit]);
            }
        });
        [to_sum.clone(), to_sum, to_gain, to_bias]
    }
}
