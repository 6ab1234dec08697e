//! The optimiser's passes over every weight, each done once and on all cores.

use burn::tensor::Tensor;
use rayon::prelude::*;

use super::{
    kernel::Array,
    math::{add_scaled, dot},
    simd::vectorised,
};
use crate::nn::tensors::floats;

const CHUNK: usize = 1 << 15;

/// The numbers of one AdamW step, with the bias corrections folded in.
#[derive(Clone, Copy)]
pub struct AdamStep {
    pub betas: [f32; 2],
    pub rate: f32,
    pub epsilon: f32,
    /// Weight decay leaves this share of a weight.
    pub kept: f32,
}

/// Updates a weight and its two moments, by `gradient` times `scale` [1, 1].
pub fn adam(
    state: [Tensor<2>; 3],
    gradient: Tensor<2>,
    scale: Tensor<2>,
    step: AdamStep,
) -> [Tensor<2>; 3] {
    let mut state = state.map(Array::of);
    let gradient = Array::of(gradient);
    let scale = Array::of(scale)[0];
    let [weights, means, squares] =
        state.each_mut().map(|array| array.make_mut().par_chunks_mut(CHUNK));
    (weights, means, squares, gradient.par_chunks(CHUNK)).into_par_iter().for_each(
        |(weights, means, squares, gradients)| {
            let AdamStep { betas: [first, second], rate, epsilon, kept } = step;
            // The moments of a word that is not seen for long would decay into slow subnormal
            // numbers.
            let flush = |value: f32| if value.abs() < 1e-30 { 0.0 } else { value };
            vectorised!(for (((weight, mean), square), gradient) in
                weights.iter_mut().zip(means).zip(squares).zip(gradients)
            {
                let gradient = gradient * scale;
                *mean = flush(first * *mean + (1.0 - first) * gradient);
                *square = flush(second * *square + (1.0 - second) * gradient * gradient);
                *weight = kept * *weight - rate * *mean / (square.sqrt() + epsilon);
            });
        },
    );
    state.map(Array::into_tensor)
}

pub fn add(total: Tensor<2>, part: Tensor<2>) -> Tensor<2> {
    let mut total = Array::of(total);
    let part = Array::of(part);
    let chunks = total.make_mut().par_chunks_mut(CHUNK).zip(part.par_chunks(CHUNK));
    chunks.for_each(|(total, part)| vectorised!(add_scaled(total, 1.0, part)));
    total.into_tensor()
}

pub fn sum_of_squares(tensor: Tensor<2>) -> Tensor<1> {
    let device = tensor.device();
    let values = Array::of(tensor);
    // The chunks are summed in order, so that the result does not depend on the threads.
    let sums: Vec<f32> =
        values.par_chunks(CHUNK).map(|chunk| vectorised!(dot(chunk, chunk))).collect();
    floats(vec![sums.iter().sum()], [1], &device)
}
