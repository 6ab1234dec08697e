//! Softmax over the last dimension.

use burn::tensor::{Int, Tensor, activation};

use super::cpu;

pub fn softmax(logits: Tensor<3>) -> Tensor<3> {
    if cpu::holds_untracked(&logits) { cpu::softmax(logits) } else { activation::softmax(logits, 2) }
}

/// The log-probability [B, T] that `logits` [B, T, V] give to `targets` [B, T].
pub fn log_probability(logits: Tensor<3>, targets: Tensor<2, Int>) -> Tensor<2> {
    if cpu::holds(&logits) { cpu::log_probability(logits, targets) } else { plain_log_probability(logits, targets) }
}

fn plain_log_probability(logits: Tensor<3>, targets: Tensor<2, Int>) -> Tensor<2> {
    activation::log_softmax(logits, 2).gather(2, targets.unsqueeze_dim(2)).squeeze_dim(2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::{
        tensors::padded,
        testing::{assert_close, assert_twins, random, values},
    };

    #[test]
    fn the_fused_log_probability_equals_the_plain_one() {
        let targets = |x: &Tensor<3>| padded([[0, 40], [7, 7]], &x.device());
        assert_twins(
            &[[2, 2, 41]],
            |x| log_probability(x[0].clone() * 200.0, targets(&x[0])).unsqueeze(),
            |x| plain_log_probability(x[0].clone() * 200.0, targets(&x[0])).unsqueeze(),
        );
    }

    #[test]
    fn the_fused_softmax_equals_the_plain_one() {
        let logits = random([2, 3, 41], 1) * 20.0;
        assert_close(&values(softmax(logits.clone())), &values(activation::softmax(logits, 2)), 1e-6);
    }
}
