//! An LSTM over a whole sequence in one dispatch. Each row of the batch has a workgroup, which
//! walks its words.
//!
//! A thread looks after every THREADS-th unit, and reads back only what it wrote itself. Each step
//! needs all units of the step before, so the threads show theirs to each other in workgroup
//! memory, a tile at a time.

use burn::{
    cubecl::{self, prelude::*},
    tensor::{Device, Tensor},
};

use super::{
    buffer::{Buffer, group_each},
    kernel::{Kernel, run},
    lstm_cell::Gates,
    product::{Matrix, Product},
    weight::GpuMatrix,
};
use crate::nn::{lstm::Direction, tensors::indices};

const THREADS: usize = 256;

/// Takes the input's `gates` [B, S, 4H] to the states [B, S, H], with the `recurrent` weight [4H,
/// H].
pub fn lstm_sequence(
    gates: Tensor<3>,
    recurrent: Tensor<2>,
    lengths: &[usize],
    direction: Direction,
) -> Tensor<3> {
    let walk = Walk::new(lengths, direction, &gates.device());
    let [states] = run(walk, [gates.into(), recurrent.into()]);
    states
}

/// Does what [`lstm_sequence`] does with a stored weight, and so has no backward pass.
pub fn lstm_sequence_untracked(
    gates: Tensor<3>,
    recurrent: &GpuMatrix,
    lengths: &[usize],
    direction: Direction,
) -> Tensor<3> {
    let mut walk = Walk::new(lengths, direction, &gates.device());
    walk.states(&Buffer::of(gates), recurrent).into_tensor()
}

#[derive(Debug)]
struct Walk {
    lengths: Buffer,
    direction: Direction,
    trace: Option<Trace>,
}

/// What the forward pass leaves for the backward one.
#[derive(Debug)]
struct Trace {
    /// [B, S, 4H]: the input's share and the last state's together, before their activations.
    gates: Buffer,
    /// [B, S, H] each: the cell and the state that each step was given.
    given_cells: Buffer,
    given_states: Buffer,
}

impl Walk {
    fn new(lengths: &[usize], direction: Direction, device: &Device) -> Self {
        let lengths = Buffer::of_ids(indices(lengths.iter().copied(), device));
        Self { lengths, direction, trace: None }
    }

    fn sizes(&self, states: &Buffer) -> SizesLaunch {
        let [rows, words, units] = states.dims();
        SizesLaunch::new(rows, words, units, (self.direction == Direction::Leftward).into())
    }

    /// Takes the input's gates [B, S, 4H] to the states [B, S, H], and keeps the trace.
    fn states(&mut self, input_gates: &Buffer, recurrent: &GpuMatrix) -> Buffer {
        let [rows, words, _] = input_gates.dims();
        let [_, units] = recurrent.dims();
        let [states, given_cells, given_states] =
            [(); 3].map(|()| input_gates.blank([rows, words, units]));
        let gates = input_gates.blank(input_gates.shape());
        let (grid, group) = group_each(rows, THREADS);
        walk::launch(
            states.client(),
            grid,
            group,
            input_gates.arg(),
            // In the transpose, neighbouring threads read neighbouring weights.
            recurrent.transposed().arg(),
            self.lengths.arg(),
            gates.arg(),
            given_cells.arg(),
            given_states.arg(),
            states.arg(),
            self.sizes(&states),
        );
        self.trace = Some(Trace { gates, given_cells, given_states });
        states
    }
}

impl Kernel<2, 1> for Walk {
    fn forward(&mut self, [input_gates, recurrent]: &[Buffer; 2]) -> [Buffer; 1] {
        [self.states(input_gates, &GpuMatrix::of_floats(recurrent.clone()))]
    }

    fn backward(
        &self,
        [_, recurrent]: &[Buffer; 2],
        _: &[Buffer; 1],
        [grad_states]: [Buffer; 1],
    ) -> [Buffer; 2] {
        let Trace { gates, given_cells, given_states } =
            self.trace.as_ref().expect("a forward pass");
        let rows = self.lengths.len();
        let grad_gates = gates.blank(gates.shape());
        let (grid, group) = group_each(rows, THREADS);
        walk_back::launch(
            gates.client(),
            grid,
            group,
            gates.arg(),
            given_cells.arg(),
            recurrent.arg(),
            self.lengths.arg(),
            grad_states.arg(),
            grad_gates.arg(),
            gates.blank([rows, recurrent.width()]).arg(),
            self.sizes(&grad_states),
        );
        let grad_recurrent =
            Product::of(Matrix::whole(&grad_gates).transposed(), Matrix::whole(given_states));
        [grad_gates.clone(), grad_recurrent.into_buffer(recurrent.shape())]
    }
}

#[derive(CubeLaunch, CubeType)]
struct Sizes {
    rows: usize,
    words: usize,
    units: usize,
    leftward: usize,
}

#[cube]
impl Sizes {
    /// Finds this workgroup's `step` in [B, S]. Steps past the `length` stand for the padding.
    fn place(&self, step: usize, length: usize) -> usize {
        CUBE_POS * self.words + select(self.leftward == 1 && step < length, length - 1 - step, step)
    }
}

#[cube(launch)]
fn walk(
    input_gates: &[f32],
    transposed: &[f32],
    lengths: &[i32],
    gates: &mut [f32],
    given_cells: &mut [f32],
    given_states: &mut [f32],
    states: &mut [f32],
    sizes: Sizes,
) {
    if CUBE_POS >= sizes.rows {
        terminate!();
    }
    let units = sizes.units;
    let length = lengths[CUBE_POS] as usize;
    let thread = UNIT_POS as usize;
    let mut tile = Shared::<[f32]>::new_slice(THREADS);
    for step in 0..sizes.words {
        let here = sizes.place(step, length) * units;
        let last = sizes.place(max(step, 1) - 1, length) * units;
        let has_previous = step > 0 && step < length;
        // Every thread must reach each barrier, even one that has no unit.
        for first_unit in range_stepped(0usize, units, THREADS) {
            let unit = first_unit + thread;
            let mut sums = Array::<f32>::new(4usize);
            #[unroll]
            for gate in 0..4usize {
                sums[gate] = input_gates[4 * here + gate * units + min(unit, units - 1)];
            }
            for first_other in range_stepped(0usize, units, THREADS) {
                if has_previous && first_other + thread < units {
                    tile[thread] = states[last + first_other + thread];
                }
                sync_cube();
                if has_previous && unit < units {
                    for other in first_other..min(first_other + THREADS, units) {
                        let state = tile[other - first_other];
                        #[unroll]
                        for gate in 0..4usize {
                            sums[gate] += state * transposed[(4 * other + gate) * units + unit];
                        }
                    }
                }
                sync_cube();
            }
            if unit < units {
                let mut given_cell = 0.0f32;
                let mut given_state = 0.0f32;
                if has_previous {
                    given_cell =
                        Gates::at(&*gates, last + unit, units).cell(given_cells[last + unit]);
                    given_state = states[last + unit];
                }
                #[unroll]
                for gate in 0..4usize {
                    gates[4 * here + gate * units + unit] = sums[gate];
                }
                let opened = Gates::at(&*gates, here + unit, units);
                given_cells[here + unit] = given_cell;
                given_states[here + unit] = given_state;
                states[here + unit] =
                    select(step < length, opened.state(opened.cell(given_cell)), 0.0);
            }
        }
    }
}

#[cube(launch)]
fn walk_back(
    gates: &[f32],
    given_cells: &[f32],
    recurrent: &[f32],
    lengths: &[i32],
    grad_states: &[f32],
    grad_gates: &mut [f32],
    grad_cells: &mut [f32],
    sizes: Sizes,
) {
    if CUBE_POS >= sizes.rows {
        terminate!();
    }
    let units = sizes.units;
    let length = lengths[CUBE_POS] as usize;
    let thread = UNIT_POS as usize;
    let mut tile = Shared::<[f32]>::new_slice(4 * THREADS);
    for done in 0..sizes.words {
        let step = sizes.words - 1 - done;
        let here = sizes.place(step, length) * units;
        let next = sizes.place(step + 1, length) * units;
        let has_next = step + 1 < length;
        for first_unit in range_stepped(0usize, units, THREADS) {
            let unit = first_unit + thread;
            let mut grad_state =
                select(step < length, grad_states[here + min(unit, units - 1)], 0.0);
            for first_other in range_stepped(0usize, units, THREADS) {
                if has_next && first_other + thread < units {
                    #[unroll]
                    for gate in 0..4usize {
                        tile[4 * thread + gate] =
                            grad_gates[4 * next + gate * units + first_other + thread];
                    }
                }
                sync_cube();
                if has_next && unit < units {
                    for other in first_other..min(first_other + THREADS, units) {
                        #[unroll]
                        for gate in 0..4usize {
                            let row = gate * units + other;
                            grad_state += tile[4 * (other - first_other) + gate]
                                * recurrent[row * units + unit];
                        }
                    }
                }
                sync_cube();
            }
            if unit < units {
                let grad_cell = select(has_next, grad_cells[CUBE_POS * units + unit], 0.0);
                let at = here + unit;
                let before = given_cells[here + unit];
                grad_cells[CUBE_POS * units + unit] = Gates::at(gates, at, units)
                    .back(before, grad_state, grad_cell, grad_gates, at, units);
            }
        }
    }
}
