use burn::{
    cubecl::{self, prelude::*},
    tensor::Tensor,
};

use super::{
    buffer::{Buffer, thread_each},
    kernel::{Kernel, run},
    math::{sigmoid, tanh},
};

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
        [to_state, to_cell]: [Buffer; 2],
    ) -> [Buffer; 2] {
        let [gates, before] = inputs;
        let [to_gates, to_before] = inputs.each_ref().map(|it| it.blank(it.shape()));
        let (grid, group) = thread_each(before.len());
        step_back::launch(
            gates.client(),
            grid,
            group,
            gates.arg(),
            before.arg(),
            to_state.arg(),
            to_cell.arg(),
            to_gates.arg(),
            to_before.arg(),
            before.width(),
            before.len(),
        );
        [to_gates, to_before]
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
    /// Those of the unit that has the `place` in [B, T, H].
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
        to_state: f32,
        to_cell: f32,
        to_gates: &mut [f32],
        place: usize,
        units: usize,
    ) -> f32 {
        let first = place / units * 4 * units + place % units;
        let shown = tanh(self.cell(before));
        let total = to_cell + to_state * self.output * (1.0 - shown * shown);
        to_gates[first] = total * self.candidate * self.input * (1.0 - self.input);
        to_gates[first + units] = total * before * self.forget * (1.0 - self.forget);
        to_gates[first + 2 * units] = to_state * shown * self.output * (1.0 - self.output);
        to_gates[first + 3 * units] = total * self.input * (1.0 - self.candidate * self.candidate);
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
    to_states: &[f32],
    to_cells: &[f32],
    to_gates: &mut [f32],
    to_before: &mut [f32],
    units: usize,
    count: usize,
) {
    let at = ABSOLUTE_POS;
    if at < count {
        to_before[at] = Gates::at(gates, at, units).back(
            before[at],
            to_states[at],
            to_cells[at],
            to_gates,
            at,
            units,
        );
    }
}
