//! Fused CPU kernels with their own backward passes. Their plain twins are in the parent module.
//!
//! Plain tensor operations allocate and traverse a tensor for each step of a formula, and record
//! each in the graph. A fused kernel does the whole formula in one pass over slices. In a backward
//! pass, `grad_x` is the gradient of the loss with respect to `x`.

mod attention;
mod dropout;
mod gelu;
mod gemm;
mod kernel;
mod layer_norm;
mod linear;
mod lstm;
pub mod math;
mod packed_weight;
mod packing;
mod recurrence;
mod self_attention;
pub mod simd;
mod softmax;
mod update;

pub use attention::{attention_weights, covered_weights, weighted_sum};
use burn::tensor::Tensor;
pub use dropout::dropout;
pub use gelu::gelu;
pub use gemm::Precision;
#[cfg(feature = "cli")]
pub use gemm::sgemm_rate;
pub use kernel::read_ids;
pub use layer_norm::layer_norm;
pub use linear::{affine, matmul, maxout};
pub use lstm::{lstm_cell, lstm_sequence, lstm_sequence_untracked};
pub use packed_weight::{PackedWeight, add_low_rank};
pub use packing::with_precision;
pub use recurrence::unroll;
pub use self_attention::attend_to_self;
pub use softmax::{log_probabilities, mixture, softmax};
pub use update::{AdamStep, adam, add, sum_of_squares};

/// Tells whether `tensor` is on the CPU.
pub fn holds<const D: usize>(tensor: &Tensor<D>) -> bool {
    super::device::is_cpu(&tensor.device())
}

/// Tells whether `tensor` is on the CPU and needs no gradient, so that a kernel without a backward
/// pass can take it.
pub fn holds_untracked<const D: usize>(tensor: &Tensor<D>) -> bool {
    holds(tensor) && !tensor.is_autodiff()
}
