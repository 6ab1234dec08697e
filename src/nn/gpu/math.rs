//! Activations that stay finite on every GPU. Some drivers' own `tanh` is NaN far from zero.

use burn::cubecl::{self, prelude::*};

#[cube]
pub fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-clamp(value, -30.0, 30.0)).exp())
}

#[cube]
pub fn tanh(value: f32) -> f32 {
    2.0 * sigmoid(2.0 * value) - 1.0
}
