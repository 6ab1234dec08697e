//! Dropout on the GPU, by the same hash as on the CPU.

use burn::{
    cubecl::{self, prelude::*},
    tensor::Tensor,
};

use super::{
    buffer::{Buffer, thread_each},
    kernel::{Kernel, run},
};
use crate::nn::dropout::DropoutMask;

pub fn dropout(input: Tensor<3>, mask: DropoutMask) -> Tensor<3> {
    let [output] = run(mask, [input.into()]);
    output
}

impl Kernel<1, 1> for DropoutMask {
    fn forward(&mut self, [input]: &[Buffer; 1]) -> [Buffer; 1] {
        [masked(input, *self)]
    }

    fn backward(&self, _: &[Buffer; 1], _: &[Buffer; 1], [gradient]: [Buffer; 1]) -> [Buffer; 1] {
        [masked(&gradient, *self)]
    }
}

fn masked(input: &Buffer, DropoutMask { seed, threshold, gain }: DropoutMask) -> Buffer {
    let output = input.blank(input.shape());
    let (grid, group) = thread_each(input.len());
    apply::launch(
        input.client(),
        grid,
        group,
        input.arg(),
        output.arg(),
        seed,
        threshold,
        gain,
        input.len(),
    );
    output
}

#[cube(launch)]
fn apply(input: &[f32], output: &mut [f32], seed: i32, threshold: i32, gain: f32, count: usize) {
    if ABSOLUTE_POS < count {
        let mut hash = (ABSOLUTE_POS as i32 ^ seed) * comptime!(DropoutMask::MULTIPLIERS[0]);
        hash = (hash ^ (hash >> DropoutMask::SHIFT)) * comptime!(DropoutMask::MULTIPLIERS[1]);
        hash = (hash ^ (hash >> DropoutMask::SHIFT)) * comptime!(DropoutMask::MULTIPLIERS[2]);
        output[ABSOLUTE_POS] = select(hash >= threshold, gain * input[ABSOLUTE_POS], 0.0);
    }
}
