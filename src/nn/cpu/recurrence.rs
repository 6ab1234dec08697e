use std::borrow::Cow;

use burn::tensor::Tensor;

use super::{
    attention::{Gradients, add_value_gradient, cover, weigh, weigh_backward},
    gemm::{Matrix, add_product},
    kernel::{Array, Kernel, run},
    lstm::Trace,
    math::{add_scaled, add_weighted, dot},
    packing::{self, weight_gradient},
    simd::vectorised,
};
use crate::nn::{attention::Attended, recurrence::Recurrence};

pub fn unroll(
    recurrence: Recurrence,
    [recurrent, query]: [&Tensor<2>; 2],
    word_gates: Tensor<3>,
    start: Tensor<3>,
) -> (Tensor<3>, Attended) {
    let Recurrence { attention, target, .. } = recurrence;
    let [rows, words, units] = target.values.dims();
    let [_, steps, _] = word_gates.dims();
    let [_, width] = attention.score.dims();
    let inputs = [
        word_gates.into(),
        start.into(),
        recurrent.clone().into(),
        query.clone().into(),
        attention.score.clone().into(),
        target.keys.clone().into(),
        target.values.clone().into(),
        attention
            .coverage
            .clone()
            .unwrap_or_else(|| Tensor::zeros([1, width], &recurrent.device()))
            .into(),
    ];
    let covers = attention.coverage.is_some();
    let kernel =
        Unroll { lengths: target.lengths.list.clone(), rows, steps, words, units, width, covers };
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
        let mut to_all = vec![0.0; all.len()];
        for (row, part) in
            to_all.chunks_exact_mut(all.dims::<3>()[2]).zip(gradient.chunks_exact(self.length))
        {
            row[self.start..][..self.length].copy_from_slice(part);
        }
        [to_all]
    }
}

struct Unroll {
    lengths: Vec<usize>,
    rows: usize,
    steps: usize,
    words: usize,
    units: usize,
    /// Of the attention.
    width: usize,
    covers: bool,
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
    /// The first `columns` of every row at one step of `values` [B, T, size].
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
                if self.covers {
                    cover(&mut keys.to_mut()[row * words * width..], weights, 1.0, coverage);
                }
                if step + 1 < steps {
                    carried[(at + 1) * carry..][..carry].copy_from_slice(handed_on);
                }
            }
        }
        (
            records,
            Saved { trace, carried, queries, covered_keys: self.covers.then(|| keys.into_owned()) },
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
        let mut to_records = gradient.to_vec();
        let [mut to_gates, mut to_score, mut to_keys, mut to_values, mut to_coverage] =
            [word_gates, score, keys, values, coverage].map(|input| vec![0.0; input.len()]);
        let mut keys = Cow::from(saved.covered_keys.as_deref().unwrap_or(keys));
        let [mut to_queries, mut to_cells, mut to_first] =
            [steps * width, units, carry].map(|size| vec![0.0; rows * size]);
        for step in (0..steps).rev() {
            for (row, &length) in self.lengths.iter().enumerate() {
                let at = row * steps + step;
                let first_key = row * words * width;
                let (to_context, to_weights) =
                    to_records[at * record + units..][..units + length].split_at_mut(units);
                let values = values[row * words * units..].chunks_exact(units);
                vectorised!(for (to_weight, value) in to_weights.iter_mut().zip(values) {
                    *to_weight += dot(to_context, value);
                });
                let weights = &records[at * record + carry..][..length];
                if self.covers {
                    // So far `to_keys` holds the later steps alone, which are the ones that these
                    // weights moved.
                    let later = to_keys[first_key..].chunks_exact(width);
                    vectorised!(for ((to_weight, &weight), to_key) in
                        to_weights.iter_mut().zip(weights).zip(later)
                    {
                        *to_weight += dot(to_key, coverage);
                        add_scaled(&mut to_coverage, weight, to_key);
                    });
                    cover(&mut keys.to_mut()[first_key..], weights, -1.0, coverage);
                }
                let to = Gradients {
                    keys: &mut to_keys[first_key..],
                    query: &mut to_queries[at * width..],
                    score: &mut to_score,
                };
                weigh_backward(
                    &keys[first_key..],
                    &saved.queries[at * width..],
                    score,
                    weights,
                    to_weights,
                    to,
                );
            }
            add_product(
                &mut to_records[step * record..],
                steps * record,
                self.at_step(&to_queries, step, width, width),
                &query,
            );
            for (row, to_cell) in to_cells.chunks_exact_mut(units).enumerate() {
                let at = row * steps + step;
                saved.trace.backward(at, &to_records[at * record..], to_cell, &mut to_gates);
            }
            let here = self.at_step(&to_gates, step, 4 * units, 4 * units);
            match step.checked_sub(1) {
                Some(last) => {
                    add_product(&mut to_records[last * record..], steps * record, here, &recurrent)
                }
                None => add_product(&mut to_first, carry, here, &recurrent),
            }
        }
        // Outside the loop, one row's values stay in the cache for all of its steps.
        for (row, &length) in self.lengths.iter().enumerate() {
            let to_values = &mut to_values[row * words * units..][..length * units];
            let first = row * steps * record;
            let weights = &records[first + carry..];
            let to_contexts = &to_records[first + units..];
            add_value_gradient(to_values, [steps, units], (weights, record), (to_contexts, record));
        }
        let to_start =
            to_first.chunks_exact(carry).flat_map(|row| &row[..units]).copied().collect();
        let to_recurrent =
            weight_gradient(Matrix::new(&to_gates, 4 * units), Matrix::new(&saved.carried, carry));
        let to_query = weight_gradient(
            Matrix::new(&to_queries, width),
            Matrix::strided(records, [rows * steps, units], record),
        );
        [to_gates, to_start, to_recurrent, to_query, to_score, to_keys, to_values, to_coverage]
    }
}
