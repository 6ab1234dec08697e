use burn::tensor::{Int, Tensor};

use super::{
    kernel::{Array, Kernel, run},
    math::{softmax_in_place, vectorised},
};

pub fn softmax(logits: Tensor<3>) -> Tensor<3> {
    let (classes, mut logits) = (logits.dims()[2], Array::of(logits));
    vectorised!(for row in logits.make_mut().chunks_exact_mut(classes) {
        softmax_in_place(row);
    });
    logits.into_tensor()
}

pub fn log_probability(logits: Tensor<3>, targets: Tensor<2, Int>) -> Tensor<2> {
    let (shape, classes) = (targets.dims(), logits.dims()[2]);
    let targets = targets.into_data().iter::<i32>().map(|target| target as usize).collect();
    run(LogProbability { targets, classes }, [logits.into()], shape)
}

struct LogProbability {
    targets: Vec<usize>,
    classes: usize,
}

impl Kernel<1> for LogProbability {
    /// The probabilities.
    type Saved = Vec<f32>;

    fn forward(&self, [logits]: &[Array; 1]) -> (Vec<f32>, Vec<f32>) {
        let (mut output, mut probabilities) = (Vec::with_capacity(self.targets.len()), logits.to_vec());
        vectorised!(for (row, &target) in probabilities.chunks_exact_mut(self.classes).zip(&self.targets) {
            output.push(row[target] - softmax_in_place(row));
        });
        (output, probabilities)
    }

    fn backward(&self, _: &[Array; 1], _: &[f32], probabilities: &Vec<f32>, gradient: &[f32]) -> [Vec<f32>; 1] {
        let mut to_logits = Vec::with_capacity(probabilities.len());
        for ((row, &target), &scale) in probabilities.chunks_exact(self.classes).zip(&self.targets).zip(gradient) {
            // A vanishing gradient would fill the next multiplications with slow subnormal numbers.
            let scale = if scale.abs() < 1e-12 { 0.0 } else { scale };
            let start = to_logits.len();
            to_logits.extend(row.iter().map(|probability| -scale * probability));
            to_logits[start + target] += scale;
        }
        [to_logits]
    }
}
