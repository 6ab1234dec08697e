//! The optimiser's passes over every weight, each done once and on all cores.

use burn::tensor::Tensor;
use rayon::prelude::*;

use super::{
    kernel::Array,
    math::{dot, vectorised},
};
use crate::nn::tensors::floats;

const CHUNK: usize = 1 << 15;

/// The numbers of one AdamW step, with the bias corrections folded in.
#[derive(Clone, Copy)]
pub struct AdamStep {
    pub gradient_scale: f32,
    pub betas: [f32; 2],
    pub rate: f32,
    pub epsilon: f32,
    /// What weight decay leaves of a weight.
    pub kept: f32,
}

/// Updates a weight and its two moments.
pub fn adam(state: [Tensor<2>; 3], gradient: Tensor<2>, step: AdamStep) -> [Tensor<2>; 3] {
    let (mut state, gradient) = (state.map(Array::of), Array::of(gradient));
    let [weights, means, squares] = state.each_mut().map(|array| array.make_mut().par_chunks_mut(CHUNK));
    (weights, means, squares, gradient.par_chunks(CHUNK)).into_par_iter().for_each(
        |(weights, means, squares, gradients)| {
            let AdamStep { gradient_scale, betas: [first, second], rate, epsilon, kept } = step;
            // The moments of a word that is not seen for long would decay into slow subnormal numbers.
            let flush = |value: f32| if value.abs() < 1e-30 { 0.0 } else { value };
            vectorised!(for (((weight, mean), square), gradient) in
                weights.iter_mut().zip(means).zip(squares).zip(gradients)
            {
                let gradient = gradient * gradient_scale;
                *mean = flush(first * *mean + (1.0 - first) * gradient);
                *square = flush(second * *square + (1.0 - second) * gradient * gradient);
                *weight = kept * *weight - rate * *mean / (square.sqrt() + epsilon);
            });
        },
    );
    state.map(Array::into_tensor)
}

pub fn sum_of_squares(tensor: Tensor<2>) -> Tensor<1> {
    let (device, values) = (tensor.device(), Array::of(tensor));
    // Summed in order, so that the result does not depend on the threads.
    let sums: Vec<f32> = values.par_chunks(CHUNK).map(|chunk| vectorised!(dot(chunk, chunk))).collect();
    floats(vec![sums.iter().sum()], [1], &device)
}
