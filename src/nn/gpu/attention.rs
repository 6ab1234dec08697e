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
use crate::nn::attention::{Attended, Covered, Target};

/// With coverage and a backward pass, there must be one query for each row.
pub fn attend(
    queries: Tensor<3>,
    score: Tensor<2>,
    target: Target,
    covered: Option<Covered>,
) -> Attended {
    let keys = target.keys;
    let values = target.values;
    let lengths = Buffer::of_ids(target.lengths.on_device.clone());
    let [weights, context] = match covered {
        Some((had, w)) if !queries.is_autodiff() => {
            let [keys, queries, values] = [keys.clone(), queries, values.clone()].map(Buffer::of);
            let covered = [Buffer::of(had), Buffer::of(w)];
            forward(&[keys, queries, Buffer::of(score), values], &lengths, Some(&covered))
                .map(Buffer::into_tensor)
        }
        _ => {
            let keys = covered
                .into_iter()
                .fold(keys.clone(), |keys, (had, w)| keys + had.transpose() * w.unsqueeze());
            run(
                Attend { lengths },
                [keys.into(), queries.into(), score.into(), values.clone().into()],
            )
        }
    };
    Attended { weights, context }
}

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
    let [had, w] = covered.map_or([score; 2], <[Buffer; 2]>::each_ref);
    let (grid, group) = thread_each(scores.len());
    match_keys::launch(
        client,
        grid,
        group,
        keys.arg(),
        queries.arg(),
        score.arg(),
        had.arg(),
        w.arg(),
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
        let [to_weights, to_context] = &gradients;
        let [rows, steps, words] = weights.dims();
        let width = score.len();
        let client = keys.client();
        let to_values = Product::of(Matrix::batch(weights).transposed(), Matrix::batch(to_context));
        let through_context =
            Product::of(Matrix::batch(to_context), Matrix::batch(values).transposed());
        let to_weights =
            Product { addend: Some(to_weights), ..through_context }.into_buffer(weights.shape());

        let [to_scores, to_keys, to_queries] =
            [weights, keys, queries].map(|like| like.blank(like.shape()));
        let (grid, group) = thread_each(weights.len());
        let count = weights.len();
        softmax_back::launch(
            client,
            grid,
            group,
            weights.arg(),
            to_weights.arg(),
            to_scores.arg(),
            words,
            count,
        );
        let to_score_by_row = keys.blank([rows, width]);
        let (grid, group) = thread_each(rows * width);
        match_keys_back::launch(
            client,
            grid,
            group,
            keys.arg(),
            queries.arg(),
            score.arg(),
            to_scores.arg(),
            to_keys.arg(),
            to_queries.arg(),
            to_score_by_row.arg(),
            SizesLaunch::new(rows, steps, words, width),
        );
        [
            to_keys,
            to_queries,
            column_sums(&to_score_by_row, score.shape()),
            to_values.into_buffer(values.shape()),
        ]
    }
}

/// B, T, S, and the width of a key or of a value.
#[derive(CubeLaunch, CubeType)]
struct Sizes {
    rows: usize,
    steps: usize,
    words: usize,
    width: usize,
}

/// A thread for each score.
#[cube(launch)]
fn match_keys(
    keys: &[f32],
    queries: &[f32],
    score: &[f32],
    had: &[f32],
    w: &[f32],
    scores: &mut [f32],
    covers: usize,
    sizes: Sizes,
) {
    let query = ABSOLUTE_POS / sizes.words;
    if query < sizes.rows * sizes.steps {
        let key = query / sizes.steps * sizes.words + ABSOLUTE_POS % sizes.words;
        let mut sum = 0.0f32;
        for unit in 0..sizes.width {
            let mut both = keys[key * sizes.width + unit] + queries[query * sizes.width + unit];
            if covers == 1 {
                both += had[ABSOLUTE_POS] * w[unit];
            }
            sum += score[unit] * tanh(both);
        }
        scores[ABSOLUTE_POS] = sum;
    }
}

/// A thread for each number of the context. A sentence is short, so each works out the softmax for
/// itself.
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
    to_weights: &[f32],
    to_scores: &mut [f32],
    words: usize,
    count: usize,
) {
    if ABSOLUTE_POS < count {
        let first = ABSOLUTE_POS / words * words;
        let mut mean = 0.0f32;
        for word in first..first + words {
            mean += weights[word] * to_weights[word];
        }
        to_scores[ABSOLUTE_POS] = weights[ABSOLUTE_POS] * (to_weights[ABSOLUTE_POS] - mean);
    }
}

/// A thread for each row and unit, so that no two add to the same number.
#[cube(launch)]
fn match_keys_back(
    keys: &[f32],
    queries: &[f32],
    score: &[f32],
    to_scores: &[f32],
    to_keys: &mut [f32],
    to_queries: &mut [f32],
    to_score_by_row: &mut [f32],
    sizes: Sizes,
) {
    let row = ABSOLUTE_POS / sizes.width;
    let unit = ABSOLUTE_POS % sizes.width;
    if row < sizes.rows {
        let mut to_score = 0.0f32;
        for step in 0..sizes.steps {
            let query = row * sizes.steps + step;
            let mut to_query = 0.0f32;
            for word in 0..sizes.words {
                let key = (row * sizes.words + word) * sizes.width + unit;
                let to_sum = to_scores[query * sizes.words + word];
                let matched = tanh(keys[key] + queries[query * sizes.width + unit]);
                let to_both = to_sum * score[unit] * (1.0 - matched * matched);
                to_score += to_sum * matched;
                to_query += to_both;
                to_keys[key] = select(step == 0, 0.0, to_keys[key]) + to_both;
            }
            to_queries[query * sizes.width + unit] = to_query;
        }
        to_score_by_row[ABSOLUTE_POS] = to_score;
    }
}
