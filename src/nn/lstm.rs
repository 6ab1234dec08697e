//! Long short-term memory. A row of gates is [input, forget, output, candidate], each H wide.

use burn::tensor::{Tensor, activation::sigmoid};

use super::{
    cpu, gpu,
    linear::{Linear, Weight},
    tensors::join,
    weights::{Init, WeightSource},
};
use crate::error::Result;

/// An LSTM's parameters.
pub struct Lstm {
    /// The input layer gives the input's share of the gates, which needs no loop.
    pub input: Linear,
    /// The recurrent weight is [4H, what is carried from step to step].
    pub recurrent: Weight,
}

impl Lstm {
    pub fn new(
        source: &mut dyn WeightSource,
        name: &str,
        inputs: usize,
        carried: usize,
        units: usize,
    ) -> Result<Self> {
        Ok(Self {
            input: Linear::with_bias(
                source,
                &format!("{name}.input"),
                [4 * units, inputs],
                Init::OpenForgetGate,
            )?,
            recurrent: source.weight(
                &format!("{name}.recurrent"),
                [4 * units, carried],
                Init::FanIn,
            )?,
        })
    }

    /// Takes `input` [B, S, inputs] to the states [B, S, H], which are zero at padding.
    fn run(&self, input: Tensor<3>, lengths: &[usize], direction: Direction) -> Tensor<3> {
        let gates = self.input.forward(input);
        match &self.recurrent {
            Weight::Tensor(weight) if cpu::holds(weight) => {
                cpu::lstm_sequence(gates, weight.clone(), lengths, direction)
            }
            Weight::Tensor(weight) => gpu::lstm_sequence(gates, weight.clone(), lengths, direction),
            Weight::Packed(weight) => {
                cpu::lstm_sequence_untracked(gates, weight, lengths, direction)
            }
            Weight::Int8OnGpu(weight) => {
                gpu::lstm_sequence_untracked(gates, weight, lengths, direction)
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Rightward,
    Leftward,
}

impl Direction {
    /// Lists the places of a sequence in the order in which they are read.
    pub fn order(self, length: usize) -> Vec<usize> {
        (0..length)
            .map(|step| if self == Self::Rightward { step } else { length - 1 - step })
            .collect()
    }
}

/// Two LSTMs that read a sequence from opposite ends.
pub struct BiLstm {
    rightward: Lstm,
    leftward: Lstm,
}

impl BiLstm {
    /// Each direction has half of `outputs`.
    pub fn new(
        source: &mut dyn WeightSource,
        name: &str,
        inputs: usize,
        outputs: usize,
    ) -> Result<Self> {
        let mut half =
            |side| Lstm::new(source, &format!("{name}.{side}"), inputs, outputs / 2, outputs / 2);
        Ok(Self { rightward: half("rightward")?, leftward: half("leftward")? })
    }

    /// Takes `input` [B, S, inputs] to [B, S, outputs]: the rightward states, then the leftward
    /// ones. They are zero at padding.
    pub fn forward(&self, input: Tensor<3>, lengths: &[usize]) -> Tensor<3> {
        let halves =
            [(&self.rightward, Direction::Rightward), (&self.leftward, Direction::Leftward)];
        let states = halves.map(|(lstm, direction)| lstm.run(input.clone(), lengths, direction));
        join(states.into())
    }
}

/// Takes one step, from `gates` [B, T, 4H] and `cell` [B, T, H] to the new state and cell.
pub fn cell(gates: Tensor<3>, cell: Tensor<3>) -> (Tensor<3>, Tensor<3>) {
    match gpu::holds(&gates) {
        true => gpu::lstm_cell(gates, cell),
        false if gates.is_autodiff() => plain_cell(gates, cell),
        false => cpu::lstm_cell(gates, cell),
    }
}

fn plain_cell(gates: Tensor<3>, cell: Tensor<3>) -> (Tensor<3>, Tensor<3>) {
    let units = cell.dims()[2];
    let [input, forget, output, candidate] =
        [0, 1, 2, 3].map(|gate| gates.clone().narrow(2, gate * units, units));
    let cell = sigmoid(forget) * cell + sigmoid(input) * candidate.tanh();
    (sigmoid(output) * cell.clone().tanh(), cell)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::{
        linear::project,
        tensors::padding_mask,
        testing::{assert_close, assert_twins, random, values},
    };

    /// The input's `gates` [B, S, 4H] to the states [B, S, H].
    fn plain_sequence(
        gates: Tensor<3>,
        recurrent: Tensor<2>,
        lengths: &[usize],
        direction: Direction,
    ) -> Tensor<3> {
        let [rows, words, _] = gates.dims();
        let [_, units] = recurrent.dims();
        let device = gates.device();
        let present = padding_mask(lengths, words, &device).unsqueeze_dim::<3>(2);
        let mut state = Tensor::zeros([rows, 1, units], &device);
        let mut memory = state.clone();
        let mut states = vec![state.clone(); words];
        for place in direction.order(words) {
            (state, memory) =
                plain_cell(gates.clone().narrow(1, place, 1) + project(state, &recurrent), memory);
            let present = present.clone().narrow(1, place, 1);
            (state, memory) = (state * present.clone(), memory * present);
            states[place] = state.clone();
        }
        Tensor::cat(states, 1)
    }

    #[test]
    fn the_fused_sequence_equals_the_plain_one() {
        for direction in [Direction::Rightward, Direction::Leftward] {
            assert_twins(
                &[[3, 5, 4 * 19], [1, 4 * 19, 19]],
                |x| {
                    cpu::lstm_sequence(
                        x[0].clone(),
                        x[1].clone().squeeze_dim(0),
                        &[5, 1, 3],
                        direction,
                    )
                },
                |x| {
                    plain_sequence(x[0].clone(), x[1].clone().squeeze_dim(0), &[5, 1, 3], direction)
                },
            );
        }
    }

    #[test]
    fn the_fused_cell_equals_the_plain_one_even_when_saturated() {
        for scale in [1.0, 300.0] {
            let gates = random([2, 3, 4 * 21], 1) * scale;
            let memory = random([2, 3, 21], 2);
            let fused = cell(gates.clone(), memory.clone());
            let plain = plain_cell(gates, memory);
            assert_close(&values(fused.0), &values(plain.0), 1e-5);
            assert_close(&values(fused.1), &values(plain.1), 1e-5);
        }
    }
}
