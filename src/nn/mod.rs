//! Layers, search and devices.
//!
//! Shapes are written with B for rows of a batch, S for source words, T for target words or beams,
//! H for hidden units and V for words of a vocabulary.
//!
//! Each heavy operation is one function with a fused kernel from [`cpu`] or from [`gpu`] behind it.
//! It also has a plain twin in tensor operations, and tests hold all three to the same values and
//! gradients.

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
pub mod tensors;
#[cfg(test)]
pub mod testing;
pub mod weights;
