//! The encoder's memory: all that a decoder needs of a batch of sources.

use burn::tensor::{Int, Tensor};

use crate::nn::{
    attention,
    tensors::{Lengths, indices, select_rows},
};

/// An encoded batch.
pub struct Memory {
    pub lengths: Lengths,
    /// [B, S]: each source word's output id.
    pub copies: Tensor<2, Int>,
    /// [B, S, H]: the encoder's states.
    pub states: Tensor<3>,
    /// [B, 1, H]: the answer embedding.
    pub answer: Tensor<3>,
    /// [B, S, A] each: the keys of the decoder's two attentions.
    pub feeding_keys: Tensor<3>,
    pub beside_keys: Option<Tensor<3>>,
}

impl Memory {
    pub fn key_values<'a>(&'a self, keys: &'a Tensor<3>) -> attention::KeyValues<'a> {
        attention::KeyValues { keys, values: &self.states, lengths: &self.lengths }
    }

    /// Keeps only the given `rows`. A row may be kept more than once.
    pub fn keep(&mut self, rows: &[usize]) {
        let kept = indices(rows.iter().copied(), &self.states.device());
        self.lengths =
            Lengths::new(rows.iter().map(|&row| self.lengths.list[row]).collect(), &kept.device());
        self.copies = self.copies.clone().select(0, kept.clone());
        for values in [&mut self.states, &mut self.answer, &mut self.feeding_keys]
            .into_iter()
            .chain(&mut self.beside_keys)
        {
            *values = select_rows(values.clone(), kept.clone());
        }
    }
}
