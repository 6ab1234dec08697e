//! Softmax, the mixture of modes and log-probabilities on the CPU.

use burn::tensor::{Int, Tensor};

use super::{
    kernel::{Array, Kernel, read_ids, run},
    math::{exp, softmax_in_place, sum},
    simd::vectorised,
};
use crate::nn::{mixture::Pointers, tensors::floats};

/// Takes the softmax over the last dimension of `logits` [B, T, V]. It has no backward pass.
pub fn softmax(logits: Tensor<3>) -> Tensor<3> {
    let classes = logits.dims()[2];
    let mut logits = Array::of(logits);
    vectorised!(for row in logits.make_mut().chunks_exact_mut(classes) {
        softmax_in_place(row, 1.0);
    });
    logits.into_tensor()
}

/// Makes a distribution [B, T, outputs]: `share` [B, T, 1] times the softmax of `logits` [B, T, V ≤
/// outputs], plus the `pointers`.
pub fn mixture(
    logits: Tensor<3>,
    share: Tensor<3>,
    pointers: Pointers,
    outputs: usize,
) -> Tensor<3> {
    let [rows, steps, classes] = logits.dims();
    let [_, pointed] = pointers.ids.dims();
    let device = logits.device();
    let [logits, share, probabilities] = [logits, share, pointers.probabilities].map(Array::of);
    let ids = read_ids(pointers.ids);
    let mut mixed = Vec::with_capacity(rows * steps * outputs);
    for (at, (logits, probabilities)) in
        logits.chunks_exact(classes).zip(probabilities.chunks_exact(pointed)).enumerate()
    {
        mixed.extend_from_slice(logits);
        mixed.resize((at + 1) * outputs, 0.0);
        let row = &mut mixed[at * outputs..];
        vectorised!(softmax_in_place(&mut row[..classes], share[at]));
        for (probability, &id) in probabilities.iter().zip(&ids[at / steps * pointed..]) {
            row[id] += probability;
        }
    }
    floats(mixed, [rows, steps, outputs], &device)
}

/// Takes `logits` [B, T, V] to [B, T, 2]: the log-probability of `targets` [B, T], and the mean
/// log-probability of all classes.
pub fn log_probabilities(logits: Tensor<3>, targets: Tensor<2, Int>) -> Tensor<3> {
    let [rows, steps, classes] = logits.dims();
    run(LogProbabilities { targets: read_ids(targets), classes }, [logits.into()], [rows, steps, 2])
}

struct LogProbabilities {
    targets: Vec<usize>,
    classes: usize,
}

impl Kernel<1> for LogProbabilities {
    /// The log of each row's sum of exponentials. The probabilities are quicker to work out again
    /// than to fetch.
    type Saved = Vec<f32>;

    fn forward(&self, [logits]: &[Array; 1]) -> (Vec<f32>, Vec<f32>) {
        let mut output = Vec::new();
        let mut log_sums = Vec::new();
        let mut scratch = vec![0.0; self.classes];
        vectorised!(for (row, &target) in logits.chunks_exact(self.classes).zip(&self.targets) {
            scratch.copy_from_slice(row);
            let log_sum = softmax_in_place(&mut scratch, 1.0);
            output.extend([row[target] - log_sum, sum(row) / self.classes as f32 - log_sum]);
            log_sums.push(log_sum);
        });
        (output, log_sums)
    }

    fn backward(
        &self,
        [logits]: &[Array; 1],
        _: &[f32],
        log_sums: &Vec<f32>,
        gradient: &[f32],
    ) -> [Vec<f32>; 1] {
        let mut grad_logits = Vec::with_capacity(logits.len());
        for (at, (logits, gradient)) in
            logits.chunks_exact(self.classes).zip(gradient.as_chunks().0).enumerate()
        {
            // A vanishing gradient would fill the next multiplications with slow subnormal numbers.
            let [grad_target, grad_mean]: [f32; 2] =
                gradient.map(|part| if part.abs() < 1e-12 { 0.0 } else { part });
            grad_logits.extend_from_slice(logits);
            let row = &mut grad_logits[at * self.classes..];
            let log_sum = log_sums[at];
            let spread = grad_mean / self.classes as f32;
            vectorised!(for value in row.iter_mut() {
                *value = spread - (grad_target + grad_mean) * exp(*value - log_sum);
            });
            row[self.targets[at]] += grad_target;
        }
        [grad_logits]
    }
}
