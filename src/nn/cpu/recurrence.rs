//! A decoder's whole teacher-forced loop as one kernel.
//!
//! Each step needs the last one's state and context, so the steps cannot be batched. As tensor
//! operations, each would add a dozen nodes to the graph and a gradient the size of every weight.
//! Here the loop is one node, and each weight's gradient is one product over all steps.

use std::borrow::Cow;

use burn::tensor::Tensor;

use super::{
    attention::{Gradients, Strided, add_value_gradient, cover, weigh, weigh_backward},
    gemm::{Matrix, add_product},
    kernel::{Array, Kernel, run},
    lstm::Trace,
    math::{add_scaled, add_weighted, dot},
    packing::{self, weight_gradient},
    simd::vectorised,
};
use crate::nn::{attention::Attended, recurrence::Recurrence};

/// Runs [`Recurrence::unroll`], whose two weights are the tensors `recurrent` [4H, 2H] and `query`
/// [A, H].
pub fn unroll(
    recurrence: Recurrence,
    [recurrent, query]: [&Tensor<2>; 2],
    word_gates: Tensor<3>,
    start: Tensor<3>,
) -> (Tensor<3>, Attended) {
    let Recurrence { attention, key_values, .. } = recurrence;
    let [rows, words, units] = key_values.values.dims();
    let [_, steps, _] = word_gates.dims();
    let [_, width] = attention.score.dims();
    let inputs = [
        word_gates.into(),
        start.into(),
        recurrent.clone().into(),
        query.clone().into(),
        attention.score.clone().into(),
        key_values.keys.clone().into(),
        key_values.values.clone().into(),
        attention
            .coverage
            .clone()
            .unwrap_or_else(|| Tensor::zeros([1, width], &recurrent.device()))
            .into(),
    ];
    let has_coverage = attention.coverage.is_some();
    let kernel = Unroll {
        lengths: key_values.lengths.list.clone(),
        rows,
        steps,
        words,
        units,
        width,
        has_coverage,
    };
    // A node has one output, so each step's record is its state, its context and its weights.
    let records: Tensor<3> = run(kernel, inputs, [rows, steps, 2 * units + words]);
    let part = |start, length| {
        run(Columns { start, length }, [records.clone().into()], [rows, steps, length])
    };
    (part(0, units), Attended { context: part(units, units), weights: part(2 * units, words) })
}

/// Narrows the last dimension into a tensor of its own, which later operations read faster than a
/// view.
struct Columns {
    start: usize,
    length: usize,
}

impl Kernel<1> for Columns {
    type Saved = ();

    fn forward(&self, [all]: &[Array; 1]) -> (Vec<f32>, ()) {
        let parts: Vec<_> = all
            .chunks_exact(all.dims::<3>()[2])
            .map(|row| &row[self.start..][..self.length])
            .collect();
        (parts.concat(), ())
    }

    fn backward(&self, [all]: &[Array; 1], _: &[f32], _: &(), gradient: &[f32]) -> [Vec<f32>; 1] {
        let mut grad_all = vec![0.0; all.len()];
        for (row, part) in
            grad_all.chunks_exact_mut(all.dims::<3>()[2]).zip(gradient.chunks_exact(self.length))
        {
            row[self.start..][..self.length].copy_from_slice(part);
        }
        [grad_all]
    }
}

/// The sizes of the loop: B `rows`, T `steps`, S `words`, H `units` and the attention's `width` A.
struct Unroll {
    lengths: Vec<usize>,
    rows: usize,
    steps: usize,
    words: usize,
    units: usize,
    width: usize,
    has_coverage: bool,
}

struct Saved {
    trace: Trace,
    /// [B, T, 2H]: the state and context that each step was given.
    carried: Vec<f32>,
    /// [B, T, A]
    queries: Vec<f32>,
    /// [B, S, A]: with coverage, the keys after the last step.
    covered_keys: Option<Vec<f32>>,
}

impl Unroll {
    /// Views the first `columns` of every row at one step of `values` [B, T, size].
    fn at_step<'a>(
        &self,
        values: &'a [f32],
        step: usize,
        size: usize,
        columns: usize,
    ) -> Matrix<'a> {
        Matrix::strided(&values[step * size..], [self.rows, columns], self.steps * size)
    }
}

impl Kernel<8> for Unroll {
    type Saved = Saved;

    fn forward(&self, inputs: &[Array; 8]) -> (Vec<f32>, Saved) {
        let [word_gates, start, recurrent, query, score, keys, values, coverage] = inputs;
        let Self { rows, steps, words, units, width, .. } = *self;
        let carry = 2 * units;
        let record = 2 * units + words;
        let recurrent = packing::for_forward(recurrent);
        let query = packing::for_forward(query);
        let mut trace = Trace::new(word_gates, units);
        let [mut records, mut carried, mut queries] =
            [record, carry, width].map(|size| vec![0.0; rows * steps * size]);
        let mut cells = vec![0.0; rows * units];
        let mut keys = Cow::from(&**keys);
        for (carried, start) in
            carried.chunks_exact_mut(steps * carry).zip(start.chunks_exact(units))
        {
            carried[..units].copy_from_slice(start);
        }
        for step in 0..steps {
            let given = self.at_step(&carried, step, carry, carry);
            add_product(&mut trace.gates[step * 4 * units..], steps * 4 * units, given, &recurrent);
            for (row, cell) in cells.chunks_exact_mut(units).enumerate() {
                trace.forward(
                    row * steps + step,
                    cell,
                    &mut records[(row * steps + step) * record..],
                );
            }
            add_product(
                &mut queries[step * width..],
                steps * width,
                self.at_step(&records, step, record, units),
                &query,
            );
            for (row, &length) in self.lengths.iter().enumerate() {
                let at = row * steps + step;
                let (handed_on, weights) =
                    records[at * record..][..carry + length].split_at_mut(carry);
                weigh(&keys[row * words * width..], &queries[at * width..], score, weights);
                vectorised!(add_weighted(
                    &mut handed_on[units..],
                    weights,
                    &values[row * words * units..],
                    units
                ));
                if self.has_coverage {
                    cover(&mut keys.to_mut()[row * words * width..], weights, 1.0, coverage);
                }
                if step + 1 < steps {
                    carried[(at + 1) * carry..][..carry].copy_from_slice(handed_on);
                }
            }
        }
        (
            records,
            Saved {
                trace,
                carried,
                queries,
                covered_keys: self.has_coverage.then(|| keys.into_owned()),
            },
        )
    }

    fn backward(
        &self,
        inputs: &[Array; 8],
        records: &[f32],
        saved: &Saved,
        gradient: &[f32],
    ) -> [Vec<f32>; 8] {
        let [word_gates, _, recurrent, query, score, keys, values, coverage] = inputs;
        let Self { rows, steps, words, units, width, .. } = *self;
        let carry = 2 * units;
        let record = 2 * units + words;
        let recurrent = packing::for_backward(recurrent);
        let query = packing::for_backward(query);
        let mut grad_records = gradient.to_vec();
        let [mut grad_gates, mut grad_score, mut grad_keys, mut grad_values, mut grad_coverage] =
            [word_gates, score, keys, values, coverage].map(|input| vec![0.0; input.len()]);
        let mut keys = Cow::from(saved.covered_keys.as_deref().unwrap_or(keys));
        let [mut grad_queries, mut grad_cells, mut grad_first] =
            [steps * width, units, carry].map(|size| vec![0.0; rows * size]);
        for step in (0..steps).rev() {
            for (row, &length) in self.lengths.iter().enumerate() {
                let at = row * steps + step;
                let first_key = row * words * width;
                let (grad_context, grad_weights) =
                    grad_records[at * record + units..][..units + length].split_at_mut(units);
                let values = values[row * words * units..].chunks_exact(units);
                vectorised!(for (grad_weight, value) in grad_weights.iter_mut().zip(values) {
                    *grad_weight += dot(grad_context, value);
                });
                let weights = &records[at * record + carry..][..length];
                if self.has_coverage {
                    // So far `grad_keys` holds the later steps alone, which are the ones that these
                    // weights moved.
                    let later = grad_keys[first_key..].chunks_exact(width);
                    vectorised!(for ((grad_weight, &weight), grad_key) in
                        grad_weights.iter_mut().zip(weights).zip(later)
                    {
                        *grad_weight += dot(grad_key, coverage);
                        add_scaled(&mut grad_coverage, weight, grad_key);
                    });
                    cover(&mut keys.to_mut()[first_key..], weights, -1.0, coverage);
                }
                let grads = Gradients {
                    keys: &mut grad_keys[first_key..],
                    query: &mut grad_queries[at * width..],
                    score: &mut grad_score,
                };
                weigh_backward(
                    &keys[first_key..],
                    &saved.queries[at * width..],
                    score,
                    weights,
                    grad_weights,
                    grads,
                );
            }
            add_product(
                &mut grad_records[step * record..],
                steps * record,
                self.at_step(&grad_queries, step, width, width),
                &query,
            );
            for (row, grad_cell) in grad_cells.chunks_exact_mut(units).enumerate() {
                let at = row * steps + step;
                saved.trace.backward(at, &grad_records[at * record..], grad_cell, &mut grad_gates);
            }
            let here = self.at_step(&grad_gates, step, 4 * units, 4 * units);
            match step.checked_sub(1) {
                Some(last) => add_product(
                    &mut grad_records[last * record..],
                    steps * record,
                    here,
                    &recurrent,
                ),
                None => add_product(&mut grad_first, carry, here, &recurrent),
            }
        }
        // Outside the loop, one row's values stay in the cache for all of its steps.
        for (row, &length) in self.lengths.iter().enumerate() {
            let grad_values = &mut grad_values[row * words * units..][..length * units];
            let first = row * steps * record;
            let weights = &records[first + carry..];
            let grad_contexts = &grad_records[first + units..];
            add_value_gradient(
                grad_values,
                [steps, units],
                Strided { values: weights, stride: record },
                Strided { values: grad_contexts, stride: record },
            );
        }
        let grad_start =
            grad_first.chunks_exact(carry).flat_map(|row| &row[..units]).copied().collect();
        let grad_recurrent = weight_gradient(
            Matrix::new(&grad_gates, 4 * units),
            Matrix::new(&saved.carried, carry),
        );
        let grad_query = weight_gradient(
            Matrix::new(&grad_queries, width),
            Matrix::strided(records, [rows * steps, units], record),
        );
        [
            grad_gates,
            grad_start,
            grad_recurrent,
            grad_query,
            grad_score,
            grad_keys,
            grad_values,
            grad_coverage,
        ]
    }
}
