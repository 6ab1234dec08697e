//! Dropout on the CPU. The backward pass makes the mask again from its seed.

use burn::tensor::Tensor;

use super::{
    kernel::{Array, Kernel, run},
    simd::vectorised,
};
use crate::nn::dropout::DropoutMask;

pub fn dropout(input: Tensor<3>, mask: DropoutMask) -> Tensor<3> {
    let shape = input.dims();
    run(mask, [input.into()], shape)
}

fn masked(values: &[f32], mask: DropoutMask) -> Vec<f32> {
    let mut values = values.to_vec();
    vectorised!(for (place, value) in values.iter_mut().enumerate() {
        *value *= mask.factor(place);
    });
    values
}

impl Kernel<1> for DropoutMask {
    type Saved = ();

    fn forward(&self, [input]: &[Array; 1]) -> (Vec<f32>, ()) {
        (masked(input, *self), ())
    }

    fn backward(&self, _: &[Array; 1], _: &[f32], _: &(), gradient: &[f32]) -> [Vec<f32>; 1] {
        [masked(gradient, *self)]
    }
}
