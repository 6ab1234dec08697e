//! Fused CPU kernels with their own backward passes. Their plain twins are in the parent module.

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

pub fn holds<const D: usize>(tensor: &Tensor<D>) -> bool {
    super::device::is_cpu(&tensor.device())
}

/// For the kernels that serve only to decode, and have no backward pass.
pub fn holds_untracked<const D: usize>(tensor: &Tensor<D>) -> bool {
    holds(tensor) && !tensor.is_autodiff()
}
