//! Activations that stay finite on every GPU. Some drivers' own `tanh` is NaN far from zero.

use burn::{
    cubecl::{self, prelude::*},
    tensor::Tensor,
};

use super::buffer::{Buffer, thread_each};

/// Takes the tanh of each number. It has no backward pass.
pub fn tanh_of_each(input: Tensor<3>) -> Tensor<3> {
    let values = Buffer::of(input).into_own();
    let (grid, group) = thread_each(values.len());
    squash::launch(values.client(), grid, group, values.arg(), values.len());
    values.into_tensor()
}

#[cube(launch)]
fn squash(values: &mut [f32], count: usize) {
    if ABSOLUTE_POS < count {
        values[ABSOLUTE_POS] = tanh(values[ABSOLUTE_POS]);
    }
}

#[cube]
pub fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-clamp(value, -30.0, 30.0)).exp())
}

#[cube]
pub fn tanh(value: f32) -> f32 {
    2.0 * sigmoid(2.0 * value) - 1.0
}
