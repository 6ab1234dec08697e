//! Fused GPU kernels in CubeCL, with their own backward passes. Their plain twins are in the parent
//! module.
//!
//! Each keeps within WebGPU's default limits: seven buffers beside the one for its sizes, 256
//! threads and 16 KiB for a workgroup, and no f16 or subgroups. Sizes are arguments, so one shader
//! serves every shape.
//!
//! Threads pass values to each other only through workgroup memory. On Vulkan, naga does not
//! declare storage buffers coherent, so a thread may read a stale value from one even after a
//! barrier.
//!
//! In a backward pass, `grad_x` is the gradient of the loss with respect to `x`.

mod attention;
mod beam;
mod buffer;
mod dropout;
mod kernel;
mod linear;
mod lstm_cell;
mod lstm_sequence;
mod math;
mod mixture;
mod product;
mod rows;
#[cfg(test)]
mod tests;
mod update;
mod weight;

pub use attention::attend;
pub use beam::{Beams, Record, Rules};
use burn::tensor::Tensor;
pub use dropout::dropout;
pub use linear::{affine, affine_of_joined, affine_of_maxout, affine_untracked, matmul};
pub use lstm_cell::lstm_cell;
pub use lstm_sequence::{lstm_sequence, lstm_sequence_untracked};
pub use math::tanh_of_each;
pub use mixture::mixture;
pub use rows::{join, look_up};
pub use update::{adam, sum_of_squares};
pub use weight::GpuMatrix;

/// Tells whether `tensor` is on a GPU.
pub fn holds<const D: usize>(tensor: &Tensor<D>) -> bool {
    !super::device::is_cpu(&tensor.device())
}

/// Tells whether `tensor` is on a GPU and needs no gradient, so that a kernel without a backward
/// pass can take it.
pub fn holds_untracked<const D: usize>(tensor: &Tensor<D>) -> bool {
    holds(tensor) && !tensor.is_autodiff()
}
