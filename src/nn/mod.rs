//! Layers, search and devices.
//!
//! Shapes are written with B for rows of a batch, S for source words, T for target words or beams,
//! H for hidden units and V for words of a vocabulary.
//!
//! Each heavy operation is one function with two bodies: a plain one in tensor operations, which
//! any device runs, and a fused one from [`cpu`]. Tests hold the two to the same values and gradients.

pub mod attention;
pub mod beam;
pub mod bert;
pub mod cpu;
pub mod device;
pub mod dropout;
pub mod linear;
pub mod lookup;
pub mod lstm;
pub mod normalise;
pub mod recurrence;
pub mod sampling;
pub mod self_attention;
pub mod softmax;
pub mod tensors;
#[cfg(test)]
pub mod testing;
pub mod weights;
