//! The three modes of writing a word.

use burn::tensor::Tensor;

use crate::nn::mixture::Mixture;

/// What the decoder makes of each of T steps.
pub struct Modes {
    /// The mixture is equation 15. It copies by the position-aware attention, in the variants that
    /// have one, and favours question words.
    pub mixture: Mixture,
    /// [B, T, S]: the plain attention, in the variants that have one.
    pub plain: Tensor<3>,
}

impl Modes {
    /// Gives the likeliest output id at each step of each row. It waits for the device, which a
    /// browser cannot.
    pub fn likeliest(self) -> Vec<Vec<usize>> {
        let steps = self.plain.dims()[1];
        let likeliest = self.mixture.without_autodiff().distribution().argmax(2);
        let ids = Vec::from_iter(likeliest.into_data().iter::<i32>().map(|id| id as usize));
        ids.chunks(steps).map(Vec::from).collect()
    }
}
