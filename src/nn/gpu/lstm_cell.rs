//! The LSTM cell on the GPU, with a thread for each unit.

use burn::{
    cubecl::{self, prelude::*},
    tensor::Tensor,
};

use super::{
    buffer::{Buffer, thread_each},
    kernel::{Kernel, run},
    math::{sigmoid, tanh},
};

/// Takes `gates` [B, T, 4H] and `cell` [B, T, H] to the new state and cell.
pub fn lstm_cell(gates: Tensor<3>, cell: Tensor<3>) -> (Tensor<3>, Tensor<3>) {
    run(Cell, [gates.into(), cell.into()]).into()
}

#[derive(Debug)]
struct Cell;

impl Kernel<2, 2> for Cell {
    fn forward(&mut self, [gates, before]: &[Buffer; 2]) -> [Buffer; 2] {
        let [state, cell] = [(); 2].map(|()| before.blank(before.shape()));
        let (grid, group) = thread_each(before.len());
        let client = cell.client();
        let units = cell.width();
        let count = cell.len();
        step::launch(
            client,
            grid,
            group,
            gates.arg(),
            before.arg(),
            state.arg(),
            cell.arg(),
            units,
            count,
        );
        [state, cell]
    }

    fn backward(
        &self,
        inputs: &[Buffer; 2],
        _: &[Buffer; 2],
        [grad_state, grad_cell]: [Buffer; 2],
    ) -> [Buffer; 2] {
        let [gates, before] = inputs;
        let [grad_gates, grad_before] = inputs.each_ref().map(|it| it.blank(it.shape()));
        let (grid, group) = thread_each(before.len());
        step_back::launch(
            gates.client(),
            grid,
            group,
            gates.arg(),
            before.arg(),
            grad_state.arg(),
            grad_cell.arg(),
            grad_gates.arg(),
            grad_before.arg(),
            before.width(),
            before.len(),
        );
        [grad_gates, grad_before]
    }
}

/// One unit's gates, activated.
#[derive(CubeType)]
pub struct Gates {
    input: f32,
    forget: f32,
    output: f32,
    candidate: f32,
}

#[cube]
impl Gates {
    /// Reads and activates the gates of the unit that has the `place` in [B, T, H].
    pub fn at(gates: &[f32], place: usize, units: usize) -> Gates {
        let first = place / units * 4 * units + place % units;
        Gates {
            input: sigmoid(gates[first]),
            forget: sigmoid(gates[first + units]),
            output: sigmoid(gates[first + 2 * units]),
            candidate: tanh(gates[first + 3 * units]),
        }
    }

    pub fn cell(&self, before: f32) -> f32 {
        self.forget * before + self.input * self.candidate
    }

    pub fn state(&self, cell: f32) -> f32 {
        self.output * tanh(cell)
    }

    /// Writes the gates' gradients, and returns that of the cell `before`.
    pub fn back(
        &self,
        before: f32,
        grad_state: f32,
        grad_cell: f32,
        grad_gates: &mut [f32],
        place: usize,
        units: usize,
    ) -> f32 {
        let first = place / units * 4 * units + place % units;
        let squashed_cell = tanh(self.cell(before));
        let total = grad_cell + grad_state * self.output * (1.0 - squashed_cell * squashed_cell);
        grad_gates[first] = total * self.candidate * self.input * (1.0 - self.input);
        grad_gates[first + units] = total * before * self.forget * (1.0 - self.forget);
        grad_gates[first + 2 * units] =
            grad_state * squashed_cell * self.output * (1.0 - self.output);
        grad_gates[first + 3 * units] =
            total * self.input * (1.0 - self.candidate * self.candidate);
        total * self.forget
    }
}

#[cube(launch)]
fn step(
    gates: &[f32],
    before: &[f32],
    states: &mut [f32],
    cells: &mut [f32],
    units: usize,
    count: usize,
) {
    if ABSOLUTE_POS < count {
        let gates = Gates::at(gates, ABSOLUTE_POS, units);
        let cell = gates.cell(before[ABSOLUTE_POS]);
        cells[ABSOLUTE_POS] = cell;
        states[ABSOLUTE_POS] = gates.state(cell);
    }
}

#[cube(launch)]
fn step_back(
    gates: &[f32],
    before: &[f32],
    grad_states: &[f32],
    grad_cells: &[f32],
    grad_gates: &mut [f32],
    grad_before: &mut [f32],
    units: usize,
    count: usize,
) {
    let at = ABSOLUTE_POS;
    if at < count {
        grad_before[at] = Gates::at(gates, at, units).back(
            before[at],
            grad_states[at],
            grad_cells[at],
            grad_gates,
            at,
            units,
        );
    }
}
