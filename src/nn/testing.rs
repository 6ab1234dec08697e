//! Helpers for tests of tensor code.

use burn::tensor::{Device, Tensor};
use fastrand::Rng;

use super::{
    tensors::{floats, read},
    weights::uniform,
};

pub fn random<const D: usize>(shape: [usize; D], seed: u64) -> Tensor<D> {
    let mut random = Rng::with_seed(seed);
    floats((0..shape.iter().product()).map(|_| uniform(&mut random, 0.5)).collect(), shape, &Device::flex())
}

pub fn values<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    pollster::block_on(read(tensor)).unwrap()
}

/// The tolerance is absolute up to 1, and relative above it.
#[track_caller]
pub fn assert_close(actual: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(actual.len(), expected.len());
    for (place, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!((actual - expected).abs() <= tolerance * expected.abs().max(1.0), "{actual} ≠ {expected} at {place}");
    }
}

/// Holds two forms of an operation to the same values and gradients, on random inputs of the given shapes.
#[track_caller]
pub fn assert_twins(
    shapes: &[[usize; 3]],
    fused: impl Fn(&[Tensor<3>]) -> Tensor<3>,
    plain: impl Fn(&[Tensor<3>]) -> Tensor<3>,
) {
    let results = |operation: &dyn Fn(&[Tensor<3>]) -> Tensor<3>| {
        let inputs: Vec<_> =
            (1..).zip(shapes).map(|(seed, &shape)| random(shape, seed).autodiff().require_grad()).collect();
        let output = operation(&inputs);
        let gradients = (output.clone() * random(output.dims(), 0).autodiff()).sum().backward();
        let mut results = vec![values(output)];
        results.extend(inputs.iter().map(|input| values(input.grad(&gradients).unwrap())));
        results
    };
    for (fused, plain) in results(&fused).iter().zip(results(&plain)) {
        assert_close(fused, &plain, 2e-4);
    }
}
