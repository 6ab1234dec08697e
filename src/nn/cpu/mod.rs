//! Fused CPU kernels with their own backward passes. Their plain twins are in the parent module.

mod attention;
mod gemm;
mod kernel;
mod linear;
mod lstm;
mod math;
mod packing;
mod recurrence;
mod softmax;
mod update;

pub use attention::attention_weights;
use burn::tensor::Tensor;
pub use linear::affine;
pub use lstm::{lstm_cell, lstm_sequence};
pub use recurrence::unroll;
pub use softmax::{log_probability, softmax};
pub use update::{AdamStep, adam, sum_of_squares};

pub fn holds<const D: usize>(tensor: &Tensor<D>) -> bool {
    super::device::is_cpu(&tensor.device())
}

/// For the kernels that serve only to decode, and have no backward pass.
pub fn holds_untracked<const D: usize>(tensor: &Tensor<D>) -> bool {
    holds(tensor) && !tensor.is_autodiff()
}
