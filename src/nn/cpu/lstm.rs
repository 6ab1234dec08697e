//! The LSTM on the CPU: one cell, and a whole sequence as one kernel.
//!
//! The input's share of the gates is made beforehand, for all words at once. So a step is only one
//! product with the last states, and the activations.

use burn::tensor::Tensor;

use super::{
    gemm::{Matrix, add_product},
    kernel::{Array, Kernel, run},
    math::{sigmoid, tanh},
    packed_weight::PackedWeight,
    packing::{self, weight_gradient},
    simd::vectorised,
};
use crate::nn::{lstm::Direction, tensors::floats};

/// Takes `gates` [B, T, 4H] and `cell` [B, T, H] to the new state and cell. It has no backward
/// pass.
pub fn lstm_cell(gates: Tensor<3>, cell: Tensor<3>) -> (Tensor<3>, Tensor<3>) {
    let shape @ [_, _, units] = cell.dims();
    let device = cell.device();
    let mut gates = Array::of(gates);
    let mut cell = Array::of(cell);
    let mut state = vec![0.0; cell.len()];
    let rows =
        gates.make_mut().chunks_exact_mut(4 * units).zip(cell.make_mut().chunks_exact_mut(units));
    for ((gates, cell), state) in rows.zip(state.chunks_exact_mut(units)) {
        cell_forward(gates, cell, state);
    }
    (floats(state, shape, &device), cell.into_tensor())
}

/// Takes the input's `gates` [B, S, 4H] to the states [B, S, H], with the `recurrent` weight [4H,
/// H].
pub fn lstm_sequence(
    gates: Tensor<3>,
    recurrent: Tensor<2>,
    lengths: &[usize],
    direction: Direction,
) -> Tensor<3> {
    let [rows, words, _] = gates.dims();
    let [_, units] = recurrent.dims();
    let sequence = Sequence { lengths: lengths.to_vec(), order: direction.order(words), units };
    run(sequence, [gates.into(), recurrent.into()], [rows, words, units])
}

/// Does what [`lstm_sequence`] does with a stored weight, and so has no backward pass.
pub fn lstm_sequence_untracked(
    gates: Tensor<3>,
    recurrent: &PackedWeight,
    lengths: &[usize],
    direction: Direction,
) -> Tensor<3> {
    let [rows, words, width] = gates.dims();
    let units = width / 4;
    let device = gates.device();
    let sequence = Sequence { lengths: lengths.to_vec(), order: direction.order(words), units };
    let (states, _) = sequence.walk(&Array::of(gates), |gates, stride, last_states| {
        recurrent.add_product(gates, stride, last_states)
    });
    floats(states, [rows, words, units], &device)
}

/// Takes one row's step. `gates` are left activated, for the backward pass, and `cell` becomes the
/// new cell.
pub fn cell_forward(gates: &mut [f32], cell: &mut [f32], state: &mut [f32]) {
    vectorised!({
        let units = cell.len();
        let (squashed, candidate) = gates.split_at_mut(3 * units);
        for gate in squashed.iter_mut() {
            *gate = sigmoid(*gate);
        }
        let [input, forget, output] =
            [&squashed[..units], &squashed[units..][..units], &squashed[2 * units..][..units]];
        let candidate = &mut candidate[..units];
        let state = &mut state[..units];
        for unit in 0..units {
            candidate[unit] = tanh(candidate[unit]);
            cell[unit] = forget[unit] * cell[unit] + input[unit] * candidate[unit];
            state[unit] = output[unit] * tanh(cell[unit]);
        }
    });
}

/// What a sequence's cells leave for the backward pass, by row and place.
pub struct Trace {
    /// The gates [B, S, 4H] are activated.
    pub gates: Vec<f32>,
    /// [B, S, H]: the cell that each step was given.
    cells: Vec<f32>,
    units: usize,
}

impl Trace {
    pub fn new(input_gates: &[f32], units: usize) -> Self {
        Self { gates: input_gates.to_vec(), cells: vec![0.0; input_gates.len() / 4], units }
    }

    pub fn forward(&mut self, at: usize, cell: &mut [f32], state: &mut [f32]) {
        self.cells[at * self.units..][..self.units].copy_from_slice(cell);
        cell_forward(&mut self.gates[at * 4 * self.units..][..4 * self.units], cell, state);
    }

    /// Writes the gradient of the gates at `at`, and turns `cell_gradient` into that of the cell
    /// before.
    pub fn backward(
        &self,
        at: usize,
        state_gradient: &[f32],
        cell_gradient: &mut [f32],
        gate_gradients: &mut [f32],
    ) {
        vectorised!({
            let units = self.units;
            let gates = &self.gates[at * 4 * units..];
            let before = &self.cells[at * units..][..units];
            let [input, forget, output, candidate] = [
                &gates[..units],
                &gates[units..][..units],
                &gates[2 * units..][..units],
                &gates[3 * units..][..units],
            ];
            let (grad_input, rest) = gate_gradients[at * 4 * units..].split_at_mut(units);
            let (grad_forget, rest) = rest.split_at_mut(units);
            let (grad_output, rest) = rest.split_at_mut(units);
            let grad_candidate = &mut rest[..units];
            let grad_state = &state_gradient[..units];
            let grad_cell = &mut cell_gradient[..units];
            for unit in 0..units {
                let input = input[unit];
                let forget = forget[unit];
                let output = output[unit];
                let candidate = candidate[unit];
                let squashed_cell = tanh(forget * before[unit] + input * candidate);
                let total = grad_cell[unit]
                    + grad_state[unit] * output * (1.0 - squashed_cell * squashed_cell);
                grad_input[unit] = total * candidate * input * (1.0 - input);
                grad_forget[unit] = total * before[unit] * forget * (1.0 - forget);
                grad_output[unit] = grad_state[unit] * squashed_cell * output * (1.0 - output);
                grad_candidate[unit] = total * input * (1.0 - candidate * candidate);
                grad_cell[unit] = total * forget;
            }
        });
    }
}

struct Sequence {
    lengths: Vec<usize>,
    order: Vec<usize>,
    units: usize,
}

impl Sequence {
    /// Lists the rows that have a word at `place`, each with that word's index in [B, S].
    fn present(&self, place: usize) -> impl Iterator<Item = (usize, usize)> {
        let rows = (0..self.lengths.len()).filter(move |&row| place < self.lengths[row]);
        rows.map(move |row| (row, row * self.order.len() + place))
    }

    /// Takes the input's `gates` [B, S, 4H] to the states [B, S, H]. `add_recurrent` is given a
    /// step's gates, the stride of their rows and the last states, and adds those states' share.
    fn walk(
        &self,
        gates: &[f32],
        add_recurrent: impl Fn(&mut [f32], usize, Matrix),
    ) -> (Vec<f32>, Trace) {
        let rows = self.lengths.len();
        let words = self.order.len();
        let units = self.units;
        let mut trace = Trace::new(gates, units);
        let mut states = vec![0.0; rows * words * units];
        let mut cells = vec![0.0; rows * units];
        for (step, &place) in self.order.iter().enumerate() {
            if step > 0 {
                let last = Matrix::strided(
                    &states[self.order[step - 1] * units..],
                    [rows, units],
                    words * units,
                );
                add_recurrent(&mut trace.gates[place * 4 * units..], words * 4 * units, last);
            }
            for (row, at) in self.present(place) {
                trace.forward(at, &mut cells[row * units..][..units], &mut states[at * units..]);
            }
        }
        (states, trace)
    }
}

impl Kernel<2> for Sequence {
    type Saved = Trace;

    fn forward(&self, [gates, recurrent]: &[Array; 2]) -> (Vec<f32>, Trace) {
        let recurrent = packing::for_forward(recurrent);
        self.walk(gates, |gates, stride, last| add_product(gates, stride, last, &recurrent))
    }

    fn backward(
        &self,
        [_, recurrent]: &[Array; 2],
        states: &[f32],
        trace: &Trace,
        gradient: &[f32],
    ) -> [Vec<f32>; 2] {
        let rows = self.lengths.len();
        let words = self.order.len();
        let units = self.units;
        let recurrent = packing::for_backward(recurrent);
        let mut grad_states = gradient.to_vec();
        let mut grad_cells = vec![0.0; rows * units];
        let mut grad_gates = vec![0.0; trace.gates.len()];
        let mut last_states = vec![0.0; states.len()];
        for (step, &place) in self.order.iter().enumerate().rev() {
            for (row, at) in self.present(place) {
                trace.backward(
                    at,
                    &grad_states[at * units..],
                    &mut grad_cells[row * units..],
                    &mut grad_gates,
                );
            }
            if step > 0 {
                let last = self.order[step - 1];
                let here = Matrix::strided(
                    &grad_gates[place * 4 * units..],
                    [rows, 4 * units],
                    words * 4 * units,
                );
                add_product(&mut grad_states[last * units..], words * units, here, &recurrent);
                for (row, at) in self.present(place) {
                    last_states[at * units..][..units]
                        .copy_from_slice(&states[(row * words + last) * units..][..units]);
                }
            }
        }
        let grad_recurrent =
            weight_gradient(Matrix::new(&grad_gates, 4 * units), Matrix::new(&last_states, units));
        [grad_gates, grad_recurrent]
    }
}
