//! A decoder's loop: an LSTM that is fed its own attention's last context (input feeding, Luong et
//! al. 2015).

use burn::tensor::Tensor;

use super::{
    attention::{Attended, Attention, KeyValues},
    cpu,
    linear::{Weight, project_onto},
    lstm,
    tensors::{floats, join},
};

/// The parts of a decoder that each step needs from the one before, and the source that they attend
/// to.
#[derive(Clone, Copy)]
pub struct Recurrence<'a> {
    /// The recurrent weight [4H, 2H] makes gates of the last state and context.
    pub recurrent: &'a Weight,
    pub attention: &'a Attention,
    pub key_values: KeyValues<'a>,
}

/// What one step hands to the next.
pub struct Carry {
    /// The state and the context are [B, T, H] each, with T beams.
    pub carried: [Tensor<3>; 2],
    /// The LSTM's cell is [B, T, H].
    pub cell: Tensor<3>,
    /// If the attention has coverage, this is the sum [B, T, S] of all steps' attention.
    pub covered: Option<Tensor<3>>,
}

/// The results of one step.
pub struct Stepped {
    /// The LSTM's new state is [B, T, H].
    pub state: Tensor<3>,
    pub attended: Attended,
    pub carry: Carry,
}

impl Carry {
    pub fn starting_at(state: Tensor<3>) -> Self {
        // The zeros are sent, since filling them in would need a shader for each shape.
        let zeros = floats(vec![0.0; state.shape().num_elements()], state.dims(), &state.device());
        Self { carried: [state, zeros.clone()], cell: zeros, covered: None }
    }
}

impl Recurrence<'_> {
    /// Takes one step. `gates` [B, T, 4H] is the sum of the last word's gates and the carried ones.
    pub fn step(self, gates: Tensor<3>, cell: Tensor<3>, covered: Option<Tensor<3>>) -> Stepped {
        let (state, cell) = lstm::cell(gates, cell);
        let attended = self.attention.forward(state.clone(), self.key_values, covered.clone());
        let sum = || covered.into_iter().fold(attended.weights.clone(), |now, before| now + before);
        let covered = self.attention.coverage.is_some().then(sum);
        let carried = [state.clone(), attended.context.clone()];
        Stepped { state, attended, carry: Carry { carried, cell, covered } }
    }

    /// Takes all steps from the state `start` [B, 1, H], when every word's gates [B, T, 4H] are
    /// known. It returns the states [B, T, H] and what they attended to.
    pub fn unroll(self, word_gates: Tensor<3>, start: Tensor<3>) -> (Tensor<3>, Attended) {
        // The fused loop is there for its backward pass, which only tensors have.
        match (self.recurrent, &self.attention.query) {
            (Weight::Tensor(recurrent), Weight::Tensor(query)) if cpu::holds(&start) => {
                cpu::unroll(self, [recurrent, query], word_gates, start)
            }
            _ => self.step_by_step(word_gates, start),
        }
    }

    fn step_by_step(self, word_gates: Tensor<3>, start: Tensor<3>) -> (Tensor<3>, Attended) {
        let mut carry = Carry::starting_at(start);
        let mut states = Vec::new();
        let mut weights = Vec::new();
        let mut contexts = Vec::new();
        for gates in word_gates.split(1, 1) {
            let gates = project_onto(gates, join(carry.carried.into()), self.recurrent);
            let stepped = self.step(gates, carry.cell, carry.covered);
            carry = stepped.carry;
            states.push(stepped.state);
            weights.push(stepped.attended.weights);
            contexts.push(stepped.attended.context);
        }
        (
            Tensor::cat(states, 1),
            Attended { weights: Tensor::cat(weights, 1), context: Tensor::cat(contexts, 1) },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::{linear::Linear, tensors::Lengths, testing::assert_twins};

    #[test]
    fn the_fused_loop_equals_single_steps_with_and_without_coverage() {
        let run = |x: &[Tensor<3>], fused: bool| {
            let matrix = |index: usize| x[index].clone().squeeze_dim::<2>(0);
            let unused = Linear { weight: matrix(3).into(), bias: matrix(4) };
            let recurrence = Recurrence {
                recurrent: &matrix(2).into(),
                attention: &Attention {
                    key: unused,
                    query: matrix(3).into(),
                    score: matrix(4),
                    coverage: (x.len() > 7).then(|| matrix(7) * 3.0),
                },
                key_values: KeyValues {
                    keys: &x[5],
                    values: &x[6],
                    lengths: &Lengths::new(vec![5, 2, 4], &x[0].device()),
                },
            };
            let unroll = if fused { Recurrence::unroll } else { Recurrence::step_by_step };
            let (states, attended) = unroll(recurrence, x[0].clone(), x[1].clone());
            Tensor::cat(vec![states, attended.context, attended.weights], 2)
        };
        let shapes = [
            [3, 4, 72],
            [3, 1, 18],
            [1, 72, 36],
            [1, 7, 18],
            [1, 1, 7],
            [3, 5, 7],
            [3, 5, 18],
            [1, 1, 7],
        ];
        for shapes in [&shapes[..7], &shapes] {
            assert_twins(shapes, |x| run(x, true), |x| run(x, false));
        }
    }
}
