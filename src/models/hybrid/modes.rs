//! Mixing the three ways to write a word.

use burn::tensor::{Int, Tensor};

use super::lexicon::QUESTION_WORDS;
use crate::nn::{
    softmax::{Pointers, log_probability_and_mean, mixture},
    tensors::indices,
};

/// What each mode would write at each of T steps, and how far each is trusted.
pub struct Modes {
    /// [B, T, V]
    pub vocabulary_logits: Tensor<3>,
    /// [B, T, S]: the position-aware attention, in the variants that have one.
    pub copy: Tensor<3>,
    /// [B, T, 20]
    pub question_words: Option<Tensor<3>>,
    /// [B, T, 2 or 3], in the order of the fields above.
    pub switch: Tensor<3>,
    /// [B, S]: the output id that copying each word gives.
    pub copies: Tensor<2, Int>,
    /// [B, T, S]: the plain attention, in the variants that have one.
    pub plain: Tensor<3>,
}

impl Modes {
    pub fn share(&self, mode: usize) -> Tensor<3> {
        self.switch.clone().narrow(2, mode, 1)
    }

    /// The modes that point at a few words, in their order.
    fn pointers(&self) -> impl Iterator<Item = Pointers> {
        let question_words = self.question_words.clone().map(|probabilities| {
            let [rows, _, words] = probabilities.dims();
            let ids = indices(QUESTION_WORDS, &probabilities.device()).unsqueeze::<2>().expand([rows, words]);
            Pointers { ids, probabilities }
        });
        std::iter::once(Pointers { ids: self.copies.clone(), probabilities: self.copy.clone() }).chain(question_words)
    }

    /// Equation 15 for every output id: [B, T, V + S].
    pub fn distribution(self) -> Tensor<3> {
        let weighed = (1..).zip(self.pointers()).map(|(mode, part)| (part.ids, part.probabilities * self.share(mode)));
        let ((ids, probabilities), share) = (weighed.unzip(), self.share(0));
        let pointers = Pointers { ids: Tensor::cat(ids, 1), probabilities: Tensor::cat(probabilities, 2) };
        let outputs = self.vocabulary_logits.dims()[2] + self.copy.dims()[2];
        mixture(self.vocabulary_logits, share, pointers, outputs)
    }

    /// The likeliest output id at each step of each row. It waits for the device, which a browser cannot.
    pub fn likeliest(self) -> Vec<Vec<usize>> {
        let (steps, untracked) = (self.copy.dims()[1], Tensor::without_autodiff);
        let modes = Self {
            vocabulary_logits: untracked(self.vocabulary_logits),
            copy: untracked(self.copy),
            question_words: self.question_words.map(untracked),
            switch: untracked(self.switch),
            copies: self.copies.without_autodiff(),
            ..self
        };
        let ids = Vec::from_iter(modes.distribution().argmax(2).into_data().iter::<i32>().map(|id| id as usize));
        ids.chunks(steps).map(Vec::from).collect()
    }

    /// The terms [B, T, 2 or 3] of equation 15 for the output ids `words` [B, T] alone, which spares training the
    /// whole distribution. Also returns the vocabulary mode's mean log-probability [B, T].
    pub fn terms(&self, words: Tensor<2, Int>) -> (Tensor<3>, Tensor<2>) {
        let written = self.vocabulary_logits.dims()[2] as i32;
        let (generated, mean) =
            log_probability_and_mean(self.vocabulary_logits.clone(), words.clone().clamp_max(written - 1));
        let mut by_mode = vec![(generated.exp() * words.clone().lower_elem(written).float()).unsqueeze_dim(2)];
        by_mode.extend(self.pointers().map(|Pointers { ids, probabilities }| {
            let shape = probabilities.dims();
            let is_word =
                ids.unsqueeze_dim::<3>(1).expand(shape).equal(words.clone().unsqueeze_dim::<3>(2).expand(shape));
            (probabilities * is_word.float()).sum_dim(2)
        }));
        (Tensor::cat(by_mode, 2) * self.switch.clone(), mean)
    }
}
