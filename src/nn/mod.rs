//! Layers, search and devices.
//!
//! Shapes are written with B for rows of a batch, S for source words, T for target words or beams,
//! H for hidden units, A for an attention's width and V for words of a vocabulary.
//!
//! Each heavy operation is one function, which chooses a kernel by its tensors' device. [`cpu`] has
//! fused kernels for all of them, and tests hold those to the values and gradients of plain tensor
//! operations. [`gpu`] has fused kernels for the products, the look-ups, the LSTM, additive
//! attention, the mixture and the search, and tests hold those to the CPU's. On a GPU, BERT's
//! softmax, LayerNorm and GELU are the plain operations.
//!
//! A model that is being trained is a view of float tensors ([`weights`]). One that is loaded from
//! a bundle keeps its large matrices in 8 bits ([`stored`]).

pub mod attention;
pub mod beam;
pub mod bert;
pub mod cpu;
pub mod device;
pub mod dropout;
pub mod gpu;
pub mod layer_norm;
pub mod linear;
pub mod lookup;
pub mod lstm;
pub mod mixture;
pub mod recurrence;
pub mod sampling;
pub mod self_attention;
pub mod softmax;
pub mod stored;
pub mod tensors;
#[cfg(test)]
pub mod testing;
pub mod weights;
