//! Additive attention on the CPU.
//!
//! The plain form makes a [B, T, S, A] tensor of keys plus queries. These kernels score one key at
//! a time, so that tensor never exists.

use burn::tensor::Tensor;

use super::{
    kernel::{Array, Kernel, run},
    math::{add_scaled, add_weighted, dot, softmax_in_place, tanh},
    simd::vectorised,
};
use crate::nn::{attention::Coverage, tensors::floats};

/// Takes `keys` [B, S, A], `queries` [B, T, A] and `score` [1, A] to weights [B, T, S].
pub fn attention_weights(
    keys: Tensor<3>,
    queries: Tensor<3>,
    score: Tensor<2>,
    lengths: &[usize],
) -> Tensor<3> {
    let [rows, words, _] = keys.dims();
    let [_, steps, _] = queries.dims();
    run(
        AttentionWeights { lengths: lengths.to_vec() },
        [keys.into(), queries.into(), score.into()],
        [rows, steps, words],
    )
}

/// Does what [`attention_weights`] does for decoding, where each beam has covered the source in its
/// own way. It has no backward pass.
pub fn covered_weights(
    keys: Tensor<3>,
    queries: Tensor<3>,
    score: Tensor<2>,
    lengths: &[usize],
    Coverage { received, vector: coverage }: Coverage,
) -> Tensor<3> {
    let shape @ [_, beams, words] = received.dims();
    let [_, width] = score.dims();
    let device = received.device();
    let [keys, queries, received] = [keys, queries, received].map(Array::of);
    let [score, coverage] = [score, coverage].map(Array::of);
    let mut weights = vec![0.0; received.len()];
    for (at, weights) in weights.chunks_exact_mut(words).enumerate() {
        let length = lengths[at / beams];
        let mut keys = keys[at / beams * words * width..][..length * width].to_vec();
        cover(&mut keys, &received[at * words..][..length], 1.0, &coverage);
        weigh(&keys, &queries[at * width..], &score, &mut weights[..length]);
    }
    floats(weights, shape, &device)
}

/// Adds `sign` times each of `weights` times `coverage` [A] to its row of `keys` [S, A].
pub fn cover(keys: &mut [f32], weights: &[f32], sign: f32, coverage: &[f32]) {
    vectorised!(for (key, weight) in keys.chunks_exact_mut(coverage.len()).zip(weights) {
        add_scaled(key, sign * weight, coverage);
    });
}

/// Takes `weights` [B, T, S] and `values` [B, S, H] to contexts [B, T, H].
pub fn weighted_sum(weights: Tensor<3>, values: Tensor<3>) -> Tensor<3> {
    let [rows, steps, _] = weights.dims();
    let [_, _, units] = values.dims();
    run(WeightedSum, [weights.into(), values.into()], [rows, steps, units])
}

/// Writes one query's weights over as many of `keys` [S, A] as there are `weights`.
pub fn weigh(keys: &[f32], query: &[f32], score: &[f32], weights: &mut [f32]) {
    let mut matches = vec![0.0; score.len()];
    vectorised!({
        for (weight, key) in weights.iter_mut().zip(keys.chunks_exact(score.len())) {
            for ((matched, key), query) in matches.iter_mut().zip(key).zip(query) {
                *matched = tanh(key + query);
            }
            *weight = dot(&matches, score);
        }
        softmax_in_place(weights, 1.0);
    });
}

/// Where [`weigh_backward`] adds its results.
pub struct Gradients<'a> {
    pub keys: &'a mut [f32],
    pub query: &'a mut [f32],
    pub score: &'a mut [f32],
}

/// Runs the backward pass of [`weigh`]. The tanh is computed again: keeping it would take [B, T, S,
/// A] numbers, and reading them would take longer.
pub fn weigh_backward(
    keys: &[f32],
    query: &[f32],
    score: &[f32],
    weights: &[f32],
    grad_weights: &[f32],
    grads: Gradients,
) {
    vectorised!({
        let width = score.len();
        let mean = dot(weights, &grad_weights[..weights.len()]);
        let query = &query[..width];
        let grad_query = &mut grads.query[..width];
        let grad_score = &mut grads.score[..width];
        for (word, (weight, grad_weight)) in weights.iter().zip(grad_weights).enumerate() {
            let grad_match = weight * (grad_weight - mean);
            let key = &keys[word * width..][..width];
            let grad_key = &mut grads.keys[word * width..][..width];
            for unit in 0..width {
                let matched = tanh(key[unit] + query[unit]);
                let grad_sum = grad_match * score[unit] * (1.0 - matched * matched);
                grad_score[unit] += grad_match * matched;
                grad_key[unit] += grad_sum;
                grad_query[unit] += grad_sum;
            }
        }
    });
}

struct AttentionWeights {
    lengths: Vec<usize>,
}

impl Kernel<3> for AttentionWeights {
    type Saved = ();

    fn forward(&self, [keys, queries, score]: &[Array; 3]) -> (Vec<f32>, ()) {
        let [rows, words, width] = keys.dims();
        let [_, steps, _] = queries.dims();
        let mut weights = vec![0.0; rows * steps * words];
        for (at, weights) in weights.chunks_exact_mut(words).enumerate() {
            let row = at / steps;
            weigh(
                &keys[row * words * width..],
                &queries[at * width..],
                score,
                &mut weights[..self.lengths[row]],
            );
        }
        (weights, ())
    }

    fn backward(
        &self,
        inputs: &[Array; 3],
        weights: &[f32],
        _: &(),
        gradient: &[f32],
    ) -> [Vec<f32>; 3] {
        let [keys, queries, score] = inputs;
        let [_, words, width] = keys.dims();
        let [_, steps, _] = queries.dims();
        let [mut grad_keys, mut grad_queries, mut grad_score] =
            inputs.each_ref().map(|input| vec![0.0; input.len()]);
        for (at, (weights, grad_weights)) in
            weights.chunks_exact(words).zip(gradient.chunks_exact(words)).enumerate()
        {
            let row = at / steps;
            let first_key = row * words * width;
            let query = at * width;
            let grads = Gradients {
                keys: &mut grad_keys[first_key..],
                query: &mut grad_queries[query..],
                score: &mut grad_score,
            };
            weigh_backward(
                &keys[first_key..],
                &queries[query..],
                score,
                &weights[..self.lengths[row]],
                grad_weights,
                grads,
            );
        }
        [grad_keys, grad_queries, grad_score]
    }
}

/// Rows of numbers that lie `stride` apart.
pub struct Strided<'a> {
    pub values: &'a [f32],
    pub stride: usize,
}

/// Adds one row's gradient to `grad_values` [S, H], from the `weights` and `grad_contexts` of its T
/// steps.
pub fn add_value_gradient(
    grad_values: &mut [f32],
    [steps, units]: [usize; 2],
    weights: Strided,
    grad_contexts: Strided,
) {
    let mut by_step = Vec::with_capacity(steps);
    for (word, grad_value) in grad_values.chunks_exact_mut(units).enumerate() {
        by_step.clear();
        by_step.extend((0..steps).map(|step| weights.values[step * weights.stride + word]));
        vectorised!(add_weighted(grad_value, &by_step, grad_contexts.values, grad_contexts.stride));
    }
}

struct WeightedSum;

impl Kernel<2> for WeightedSum {
    type Saved = ();

    fn forward(&self, [weights, values]: &[Array; 2]) -> (Vec<f32>, ()) {
        let [rows, steps, words] = weights.dims();
        let [_, _, units] = values.dims();
        let mut contexts = vec![0.0; rows * steps * units];
        for (at, (context, weights)) in
            contexts.chunks_exact_mut(units).zip(weights.chunks_exact(words)).enumerate()
        {
            vectorised!(add_weighted(
                context,
                weights,
                &values[at / steps * words * units..],
                units
            ));
        }
        (contexts, ())
    }

    fn backward(
        &self,
        [weights, values]: &[Array; 2],
        _: &[f32],
        _: &(),
        gradient: &[f32],
    ) -> [Vec<f32>; 2] {
        let [_, steps, words] = weights.dims();
        let [_, _, units] = values.dims();
        let mut grad_weights = Vec::with_capacity(weights.len());
        let mut grad_values = vec![0.0; values.len()];
        for (row, grad_values) in grad_values.chunks_exact_mut(words * units).enumerate() {
            let grad_contexts = &gradient[row * steps * units..][..steps * units];
            vectorised!(for grad_context in grad_contexts.chunks_exact(units) {
                for value in values[row * words * units..].chunks_exact(units).take(words) {
                    grad_weights.push(dot(grad_context, value));
                }
            });
            let weights = &weights[row * steps * words..];
            add_value_gradient(
                grad_values,
                [steps, units],
                Strided { values: weights, stride: words },
                Strided { values: grad_contexts, stride: units },
            );
        }
        [grad_weights, grad_values]
    }
}
