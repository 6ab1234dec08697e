//! A decoder's loop: an LSTM that is fed its own attention's last context.

use burn::tensor::Tensor;

use super::{
    attention::{Attended, Attention, Target},
    cpu,
    linear::project,
    lstm,
};

#[derive(Clone, Copy)]
pub struct Recurrence<'a> {
    /// [4H, 2H]: the gates' weights for the last state and context.
    pub recurrent: &'a Tensor<2>,
    pub attention: &'a Attention,
    pub target: Target<'a>,
}

/// What one step hands to the next, each [B, T, H] with T beams.
#[derive(Clone)]
pub struct Carry {
    pub state: Tensor<3>,
    pub cell: Tensor<3>,
    pub context: Tensor<3>,
}

impl Carry {
    pub fn starting_at(state: Tensor<3>) -> Self {
        Self { cell: state.zeros_like(), context: state.zeros_like(), state }
    }
}

impl Recurrence<'_> {
    /// One step, given the last word's share of the gates [B, T, 4H].
    pub fn step(self, word_gates: Tensor<3>, carry: Carry) -> (Carry, Attended) {
        let gates = word_gates + project(Tensor::cat(vec![carry.state, carry.context], 2), self.recurrent);
        let (state, cell) = lstm::cell(gates, carry.cell);
        let attended = self.attention.forward(state.clone(), self.target);
        (Carry { state, cell, context: attended.context.clone() }, attended)
    }

    /// All steps from the state `start` [B, 1, H], when every word's gates [B, T, 4H] are known.
    /// Returns the states [B, T, H] and what they attended to.
    pub fn unroll(self, word_gates: Tensor<3>, start: Tensor<3>) -> (Tensor<3>, Attended) {
        if cpu::holds(&start) { cpu::unroll(self, word_gates, start) } else { self.plain_unroll(word_gates, start) }
    }

    fn plain_unroll(self, word_gates: Tensor<3>, start: Tensor<3>) -> (Tensor<3>, Attended) {
        let mut carry = Carry::starting_at(start);
        let (mut states, mut weights, mut contexts) = (Vec::new(), Vec::new(), Vec::new());
        for gates in word_gates.split(1, 1) {
            let attended;
            (carry, attended) = self.step(gates, carry);
            states.push(carry.state.clone());
            weights.push(attended.weights);
            contexts.push(attended.context);
        }
        (Tensor::cat(states, 1), Attended { weights: Tensor::cat(weights, 1), context: Tensor::cat(contexts, 1) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::{linear::Linear, testing::assert_twins};

    #[test]
    fn the_fused_loop_equals_the_plain_one() {
        let run = |x: &[Tensor<3>], fused: bool| {
            let matrix = |index: usize| x[index].clone().squeeze_dim::<2>(0);
            let unused = Linear { weight: matrix(3), bias: matrix(4) };
            let recurrence = Recurrence {
                recurrent: &matrix(2),
                attention: &Attention { key: unused, query: matrix(3), score: matrix(4) },
                target: Target { keys: &x[5], values: &x[6], lengths: &[5, 2, 4] },
            };
            let unroll = if fused { Recurrence::unroll } else { Recurrence::plain_unroll };
            let (states, attended) = unroll(recurrence, x[0].clone(), x[1].clone());
            Tensor::cat(vec![states, attended.context, attended.weights], 2)
        };
        let shapes = [[3, 4, 72], [3, 1, 18], [1, 72, 36], [1, 7, 18], [1, 1, 7], [3, 5, 7], [3, 5, 18]];
        assert_twins(&shapes, |x| run(x, true), |x| run(x, false));
    }
}
