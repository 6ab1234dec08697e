use burn::tensor::Tensor;

use super::{
    kernel::{Array, Kernel, run},
    math::{add_scaled, add_weighted, dot, softmax_in_place, tanh},
    simd::vectorised,
};
use crate::nn::{attention::Covered, tensors::floats};

pub fn attention_weights(
    keys: Tensor<3>,
    queries: Tensor<3>,
    score: Tensor<2>,
    lengths: &[usize],
) -> Tensor<3> {
    let [rows, words, _] = keys.dims();
    let [_, steps, _] = queries.dims();
    run(
        Weigh { lengths: lengths.to_vec() },
        [keys.into(), queries.into(), score.into()],
        [rows, steps, words],
    )
}

/// For decoding, where each beam has covered the source in its own way.
pub fn covered_weights(
    keys: Tensor<3>,
    queries: Tensor<3>,
    score: Tensor<2>,
    lengths: &[usize],
    (had, coverage): Covered,
) -> Tensor<3> {
    let shape @ [_, beams, words] = had.dims();
    let [_, width] = score.dims();
    let device = had.device();
    let [keys, queries, had] = [keys, queries, had].map(Array::of);
    let [score, coverage] = [score, coverage].map(Array::of);
    let mut weights = vec![0.0; had.len()];
    for (at, weights) in weights.chunks_exact_mut(words).enumerate() {
        let length = lengths[at / beams];
        let mut keys = keys[at / beams * words * width..][..length * width].to_vec();
        cover(&mut keys, &had[at * words..][..length], 1.0, &coverage);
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

pub fn weighted_sum(weights: Tensor<3>, values: Tensor<3>) -> Tensor<3> {
    let [rows, steps, _] = weights.dims();
    let [_, _, units] = values.dims();
    run(WeightedSum, [weights.into(), values.into()], [rows, steps, units])
}

/// One query's weights over as many of `keys` [S, A] as there are `weights`.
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

/// The tanh is computed again: keeping it would take [B, T, S, A] numbers, and reading them longer.
pub fn weigh_backward(
    keys: &[f32],
    query: &[f32],
    score: &[f32],
    weights: &[f32],
    to_weights: &[f32],
    to: Gradients,
) {
    vectorised!({
        let width = score.len();
        let mean = dot(weights, &to_weights[..weights.len()]);
        let query = &query[..width];
        let to_query = &mut to.query[..width];
        let to_score = &mut to.score[..width];
        for (word, (weight, to_weight)) in weights.iter().zip(to_weights).enumerate() {
            let to_match = weight * (to_weight - mean);
            let key = &keys[word * width..][..width];
            let to_key = &mut to.keys[word * width..][..width];
            for unit in 0..width {
                let matched = tanh(key[unit] + query[unit]);
                let to_sum = to_match * score[unit] * (1.0 - matched * matched);
                to_score[unit] += to_match * matched;
                to_key[unit] += to_sum;
                to_query[unit] += to_sum;
            }
        }
    });
}

struct Weigh {
    lengths: Vec<usize>,
}

impl Kernel<3> for Weigh {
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
        let [mut to_keys, mut to_queries, mut to_score] =
            inputs.each_ref().map(|input| vec![0.0; input.len()]);
        for (at, (weights, to_weights)) in
            weights.chunks_exact(words).zip(gradient.chunks_exact(words)).enumerate()
        {
            let row = at / steps;
            let first_key = row * words * width;
            let query = at * width;
            let to = Gradients {
                keys: &mut to_keys[first_key..],
                query: &mut to_queries[query..],
                score: &mut to_score,
            };
            weigh_backward(
                &keys[first_key..],
                &queries[query..],
                score,
                &weights[..self.lengths[row]],
                to_weights,
                to,
            );
        }
        [to_keys, to_queries, to_score]
    }
}

/// Adds one row's gradient of `to_values` [S, H], from its T steps' `weights` and `to_contexts`,
/// each with its stride.
pub fn add_value_gradient(
    to_values: &mut [f32],
    [steps, units]: [usize; 2],
    (weights, weight_stride): (&[f32], usize),
    (to_contexts, context_stride): (&[f32], usize),
) {
    let mut by_step = Vec::with_capacity(steps);
    for (word, to_value) in to_values.chunks_exact_mut(units).enumerate() {
        by_step.clear();
        by_step.extend((0..steps).map(|step| weights[step * weight_stride + word]));
        vectorised!(add_weighted(to_value, &by_step, to_contexts, context_stride));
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
        let mut to_weights = Vec::with_capacity(weights.len());
        let mut to_values = vec![0.0; values.len()];
        for (row, to_values) in to_values.chunks_exact_mut(words * units).enumerate() {
            let to_contexts = &gradient[row * steps * units..][..steps * units];
            vectorised!(for to_context in to_contexts.chunks_exact(units) {
                for value in values[row * words * units..].chunks_exact(units).take(words) {
                    to_weights.push(dot(to_context, value));
                }
            });
            let weights = &weights[row * steps * words..];
            add_value_gradient(to_values, [steps, units], (weights, words), (to_contexts, units));
        }
        [to_weights, to_values]
    }
}
