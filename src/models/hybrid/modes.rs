//! Mixing the three ways to write a word.

use burn::tensor::{IndexingUpdateOp, Int, Tensor};

use super::{lexicon::QUESTION_WORDS, memory::Memory};
use crate::nn::{
    softmax::{log_probability, softmax},
    tensors::indices,
};

/// What each mode would write at each of T steps, and how far each is trusted.
pub struct Modes {
    /// [B, T, V]
    pub vocabulary_logits: Tensor<3>,
    /// [B, T, S]
    pub copy: Tensor<3>,
    /// [B, T, 20]
    pub question_words: Option<Tensor<3>>,
    /// [B, T, 2 or 3], in the order of the fields above.
    pub switch: Tensor<3>,
}

impl Modes {
    fn share(&self, mode: usize) -> Tensor<3> {
        self.switch.clone().narrow(2, mode, 1)
    }

    /// The modes that point at a few words: their output ids and their weighted probabilities, [B, T, S (+ 20)] each.
    fn pointers(&self, memory: &Memory) -> (Tensor<3, Int>, Tensor<3>) {
        let mut ids = vec![memory.copies.clone().unsqueeze_dim::<3>(1).expand(self.copy.dims())];
        let mut probabilities = vec![self.copy.clone() * self.share(1)];
        if let Some(question_words) = &self.question_words {
            ids.push(indices(QUESTION_WORDS, &self.copy.device()).unsqueeze::<3>().expand(question_words.dims()));
            probabilities.push(question_words.clone() * self.share(2));
        }
        (Tensor::cat(ids, 2), Tensor::cat(probabilities, 2))
    }

    /// Equation 15 for every output id: [B, T, V + S].
    pub fn distribution(self, memory: &Memory) -> Tensor<3> {
        let ((ids, pointed), share) = (self.pointers(memory), self.share(0));
        let generated = Tensor::cat(vec![softmax(self.vocabulary_logits) * share, self.copy.zeros_like()], 2);
        generated.scatter(2, ids, pointed, IndexingUpdateOp::Add)
    }

    /// Equation 15 for the output ids `words` [B, T] alone, which spares training the whole distribution.
    pub fn probability_of(self, words: Tensor<2, Int>, memory: &Memory) -> Tensor<2> {
        let ((ids, pointed), share) = (self.pointers(memory), self.share(0).squeeze_dim::<2>(2));
        let is_word = ids.clone().equal(words.clone().unsqueeze_dim::<3>(2).expand(ids.dims())).float();
        let written = self.vocabulary_logits.dims()[2] as i32;
        let is_written = words.clone().lower_elem(written).float();
        let generated = log_probability(self.vocabulary_logits, words.clamp_max(written - 1)).exp();
        generated * is_written * share + (pointed * is_word).sum_dim(2).squeeze_dim(2)
    }
}
