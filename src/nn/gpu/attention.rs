//! Additive attention in two dispatches: the scores, then the softmax with the weighted sum.

use burn::{
    cubecl::{self, prelude::*},
    tensor::Tensor,
};

use super::{
    buffer::{Buffer, thread_each},
    kernel::{Kernel, run},
    math::tanh,
    product::{Matrix, Product},
    rows::column_sums,
};
use crate::nn::attention::{Attended, Coverage, KeyValues};

/// Attends from `queries` [B, T, A]. With coverage and a backward pass, T must be 1.
pub fn attend(
    queries: Tensor<3>,
    score: Tensor<2>,
    key_values: KeyValues,
    covered: Option<Coverage>,
) -> Attended {
    let keys = key_values.keys;
    let values = key_values.values;
    let lengths = Buffer::of_ids(key_values.lengths.on_device.clone());
    let [weights, context] = match covered {
        Some(Coverage { received, vector }) if !queries.is_autodiff() => {
            let [keys, queries, values] = [keys.clone(), queries, values.clone()].map(Buffer::of);
            let covered = [Buffer::of(received), Buffer::of(vector)];
            forward(&[keys, queries, Buffer::of(score), values], &lengths, Some(&covered))
                .map(Buffer::into_tensor)
        }
        _ => {
            let keys =
                covered.into_iter().fold(keys.clone(), |keys, Coverage { received, vector }| {
                    keys + received.transpose() * vector.unsqueeze()
                });
            run(
                Attend { lengths },
                [keys.into(), queries.into(), score.into(), values.clone().into()],
            )
        }
    };
    Attended { weights, context }
}

/// Returns the weights [B, T, S] and the contexts [B, T, H].
fn forward(
    [keys, queries, score, values]: &[Buffer; 4],
    lengths: &Buffer,
    covered: Option<&[Buffer; 2]>,
) -> [Buffer; 2] {
    let [rows, words, units] = values.dims();
    let [_, steps, width] = queries.dims();
    let [scores, weights, context] =
        [words, words, units].map(|size| keys.blank([rows, steps, size]));
    let client = keys.client();
    // A binding that has no use still needs a buffer.
    let [received, vector] = covered.map_or([score; 2], <[Buffer; 2]>::each_ref);
    let (grid, group) = thread_each(scores.len());
    match_keys::launch(
        client,
        grid,
        group,
        keys.arg(),
        queries.arg(),
        score.arg(),
        received.arg(),
        vector.arg(),
        scores.arg(),
        covered.is_some().into(),
        SizesLaunch::new(rows, steps, words, width),
    );
    let (grid, group) = thread_each(context.len());
    let sizes = SizesLaunch::new(rows, steps, words, units);
    weigh::launch(
        client,
        grid,
        group,
        scores.arg(),
        lengths.arg(),
        values.arg(),
        weights.arg(),
        context.arg(),
        sizes,
    );
    [weights, context]
}

#[derive(Debug)]
struct Attend {
    lengths: Buffer,
}

impl Kernel<4, 2> for Attend {
    fn forward(&mut self, inputs: &[Buffer; 4]) -> [Buffer; 2] {
        forward(inputs, &self.lengths, None)
    }

    fn backward(
        &self,
        inputs: &[Buffer; 4],
        [weights, _]: &[Buffer; 2],
        gradients: [Buffer; 2],
    ) -> [Buffer; 4] {
        let [keys, queries, score, values] = inputs;
        let [grad_weights, grad_context] = &gradients;
        let [rows, steps, words] = weights.dims();
        let width = score.len();
        let client = keys.client();
        let grad_values =
            Product::of(Matrix::batch(weights).transposed(), Matrix::batch(grad_context));
        let through_context =
            Product::of(Matrix::batch(grad_context), Matrix::batch(values).transposed());
        let grad_weights =
            Product { addend: Some(grad_weights), ..through_context }.into_buffer(weights.shape());

        let [grad_scores, grad_keys, grad_queries] =
            [weights, keys, queries].map(|like| like.blank(like.shape()));
        let (grid, group) = thread_each(weights.len());
        let count = weights.len();
        softmax_back::launch(
            client,
            grid,
            group,
            weights.arg(),
            grad_weights.arg(),
            grad_scores.arg(),
            words,
            count,
        );
        let grad_score_by_row = keys.blank([rows, width]);
        let (grid, group) = thread_each(rows * width);
        match_keys_back::launch(
            client,
            grid,
            group,
            keys.arg(),
            queries.arg(),
            score.arg(),
            grad_scores.arg(),
            grad_keys.arg(),
            grad_queries.arg(),
            grad_score_by_row.arg(),
            SizesLaunch::new(rows, steps, words, width),
        );
        [
            grad_keys,
            grad_queries,
            column_sums(&grad_score_by_row, score.shape()),
            grad_values.into_buffer(values.shape()),
        ]
    }
}

/// The sizes are B, T, S, and the width of a key or of a value.
#[derive(CubeLaunch, CubeType)]
struct Sizes {
    rows: usize,
    steps: usize,
    words: usize,
    width: usize,
}

/// Scores each key against each query, with a thread for each score.
#[cube(launch)]
fn match_keys(
    keys: &[f32],
    queries: &[f32],
    score: &[f32],
    received: &[f32],
    vector: &[f32],
    scores: &mut [f32],
    has_coverage: usize,
    sizes: Sizes,
) {
    let query = ABSOLUTE_POS / sizes.words;
    if query < sizes.rows * sizes.steps {
        let key = query / sizes.steps * sizes.words + ABSOLUTE_POS % sizes.words;
        let mut sum = 0.0f32;
        for unit in 0..sizes.width {
            let mut both = keys[key * sizes.width + unit] + queries[query * sizes.width + unit];
            if has_coverage == 1 {
                both += received[ABSOLUTE_POS] * vector[unit];
            }
            sum += score[unit] * tanh(both);
        }
        scores[ABSOLUTE_POS] = sum;
    }
}

/// Makes the weights and contexts, with a thread for each number of a context. A sentence is short,
/// so each thread works out the softmax for itself.
#[cube(launch)]
fn weigh(
    scores: &[f32],
    lengths: &[i32],
    values: &[f32],
    weights: &mut [f32],
    context: &mut [f32],
    sizes: Sizes,
) {
    let query = ABSOLUTE_POS / sizes.width;
    let unit = ABSOLUTE_POS % sizes.width;
    if query < sizes.rows * sizes.steps {
        let row = query / sizes.steps;
        let first = query * sizes.words;
        let length = lengths[row] as usize;
        let mut largest = scores[first];
        for word in 1..length {
            largest = max(largest, scores[first + word]);
        }
        let mut total = 0.0f32;
        let mut sum = 0.0f32;
        for word in 0..length {
            let odds = (scores[first + word] - largest).exp();
            total += odds;
            sum += odds * values[(row * sizes.words + word) * sizes.width + unit];
        }
        context[ABSOLUTE_POS] = sum / total;
        for word in range_stepped(unit, sizes.words, sizes.width) {
            weights[first + word] =
                select(word < length, min(scores[first + word] - largest, 0.0).exp() / total, 0.0);
        }
    }
}

#[cube(launch)]
fn softmax_back(
    weights: &[f32],
    grad_weights: &[f32],
    grad_scores: &mut [f32],
    words: usize,
    count: usize,
) {
    if ABSOLUTE_POS < count {
        let first = ABSOLUTE_POS / words * words;
        let mut mean = 0.0f32;
        for word in first..first + words {
            mean += weights[word] * grad_weights[word];
        }
        grad_scores[ABSOLUTE_POS] = weights[ABSOLUTE_POS] * (grad_weights[ABSOLUTE_POS] - mean);
    }
}

/// Runs the backward pass of the scores, with a thread for each row and unit, so that no two add to
/// the same number.
#[cube(launch)]
fn match_keys_back(
    keys: &[f32],
    queries: &[f32],
    score: &[f32],
    grad_scores: &[f32],
    grad_keys: &mut [f32],
    grad_queries: &mut [f32],
    grad_score_by_row: &mut [f32],
    sizes: Sizes,
) {
    let row = ABSOLUTE_POS / sizes.width;
    let unit = ABSOLUTE_POS % sizes.width;
    if row < sizes.rows {
        let mut grad_score = 0.0f32;
        for step in 0..sizes.steps {
            let query = row * sizes.steps + step;
            let mut grad_query = 0.0f32;
            for word in 0..sizes.words {
                let key = (row * sizes.words + word) * sizes.width + unit;
                let grad_sum = grad_scores[query * sizes.words + word];
                let matched = tanh(keys[key] + queries[query * sizes.width + unit]);
                let grad_both = grad_sum * score[unit] * (1.0 - matched * matched);
                grad_score += grad_sum * matched;
                grad_query += grad_both;
                grad_keys[key] = select(step == 0, 0.0, grad_keys[key]) + grad_both;
            }
            grad_queries[query * sizes.width + unit] = grad_query;
        }
        grad_score_by_row[ABSOLUTE_POS] = grad_score;
    }
}
