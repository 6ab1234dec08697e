//! Softmax over the last dimension.

use burn::tensor::{Int, Tensor, activation};

use super::cpu;

pub fn softmax(logits: Tensor<3>) -> Tensor<3> {
    if cpu::holds_untracked(&logits) {
        cpu::softmax(logits)
    } else {
        activation::softmax(logits, 2)
    }
}

/// Gives the log-probability [B, T] that `logits` [B, T, V] give to `targets` [B, T].
pub fn log_probability(logits: Tensor<3>, targets: Tensor<2, Int>) -> Tensor<2> {
    log_probability_and_mean(logits, targets).0
}

/// Gives [`log_probability`], and the mean log-probability [B, T] of all V classes, which label
/// smoothing raises.
pub fn log_probability_and_mean(
    logits: Tensor<3>,
    targets: Tensor<2, Int>,
) -> (Tensor<2>, Tensor<2>) {
    let measure =
        if cpu::holds(&logits) { cpu::log_probabilities } else { plain_log_probabilities };
    let both = measure(logits, targets);
    (both.clone().narrow(2, 0, 1).squeeze_dim(2), both.narrow(2, 1, 1).squeeze_dim(2))
}

/// Returns [B, T, 2]: the targets' log-probability, and the mean one.
fn plain_log_probabilities(logits: Tensor<3>, targets: Tensor<2, Int>) -> Tensor<3> {
    let all = activation::log_softmax(logits, 2);
    Tensor::cat(vec![all.clone().gather(2, targets.unsqueeze_dim(2)), all.mean_dim(2)], 2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::{
        tensors::padded,
        testing::{assert_close, assert_twins, random, values},
    };

    #[test]
    fn the_fused_log_probabilities_equal_the_plain_ones() {
        let targets = |x: &Tensor<3>| padded([[0, 40], [7, 7]], &x.device());
        assert_twins(
            &[[2, 2, 41]],
            |x| cpu::log_probabilities(x[0].clone() * 200.0, targets(&x[0])),
            |x| plain_log_probabilities(x[0].clone() * 200.0, targets(&x[0])),
        );
    }

    #[test]
    fn the_fused_softmax_equals_the_plain_one() {
        let logits = random([2, 3, 41], 1) * 20.0;
        assert_close(
            &values(softmax(logits.clone())),
            &values(activation::softmax(logits, 2)),
            1e-6,
        );
    }
}
