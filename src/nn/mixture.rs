//! The switch of a pointer-generator (See et al. 2017), between modes of choosing a word.
//!
//! A word is generated from a vocabulary of V, copied from S source words, or taken from a favoured
//! few. Its probability is the sum over the modes, each weighted by the switch's softmax. So a
//! model can write names that it has never seen, and still learn from one loss.

use burn::tensor::{Int, Tensor};

use super::{
    cpu, gpu,
    softmax::{log_probability_and_mean, softmax},
    tensors::indices,
};

/// What each mode would choose at each of T steps, and how far each is trusted.
pub struct Mixture {
    /// The switch's logits [B, T, 2 or 3] are in the order of the other fields.
    pub switch: Tensor<3>,
    /// The vocabulary's logits are [B, T, V].
    pub logits: Tensor<3>,
    pub copied: Pointers,
    pub favoured: Option<Favoured>,
}

/// Probabilities [B, T, P] that a model gives to a few of its outputs, whose `ids` are [B, P].
#[derive(Clone)]
pub struct Pointers {
    pub ids: Tensor<2, Int>,
    pub probabilities: Tensor<3>,
}

/// The `logits` [B, T, F] of the F outputs from the `first` on.
#[derive(Clone)]
pub struct Favoured {
    pub first: usize,
    pub logits: Tensor<3>,
}

impl Mixture {
    /// Gives the vocabulary mode's weight [B, T, 1] in the switch.
    pub fn vocabulary_share(&self) -> Tensor<3> {
        softmax(self.switch.clone()).narrow(2, 0, 1)
    }

    /// Lists the modes that point at a few words, in their order.
    fn pointers(&self) -> impl Iterator<Item = Pointers> {
        let favoured = self.favoured.clone().map(|Favoured { first, logits }| {
            let [rows, _, words] = logits.dims();
            let ids = indices(first..first + words, &logits.device())
                .unsqueeze::<2>()
                .expand([rows, words]);
            Pointers { ids, probabilities: softmax(logits) }
        });
        std::iter::once(self.copied.clone()).chain(favoured)
    }

    pub fn without_autodiff(self) -> Self {
        let Self { switch, logits, copied, favoured } = self;
        let untracked = Tensor::without_autodiff;
        Self {
            switch: untracked(switch),
            logits: untracked(logits),
            copied: Pointers {
                ids: copied.ids.without_autodiff(),
                probabilities: untracked(copied.probabilities),
            },
            favoured: favoured.map(|few| Favoured { logits: untracked(few.logits), ..few }),
        }
    }

    /// Gives every output's probability [B, T, V + S]. It has no backward pass.
    pub fn distribution(self) -> Tensor<3> {
        if gpu::holds(&self.logits) {
            return gpu::mixture(self);
        }
        let shares = softmax(self.switch.clone());
        let share = |mode: usize| shares.clone().narrow(2, mode, 1);
        let (ids, probabilities) = (1..)
            .zip(self.pointers())
            .map(|(mode, part)| (part.ids, part.probabilities * share(mode)))
            .unzip();
        let pointers =
            Pointers { ids: Tensor::cat(ids, 1), probabilities: Tensor::cat(probabilities, 2) };
        let outputs = self.logits.dims()[2] + self.copied.ids.dims()[1];
        cpu::mixture(self.logits, share(0), pointers, outputs)
    }

    /// Gives what each mode adds [B, T, 2 or 3] to the probability of the outputs `words` [B, T]
    /// alone, which spares training the whole distribution. It also returns the vocabulary's mean
    /// log-probability [B, T].
    pub fn terms(&self, words: Tensor<2, Int>) -> (Tensor<3>, Tensor<2>) {
        let written = self.logits.dims()[2] as i32;
        let (generated, mean) =
            log_probability_and_mean(self.logits.clone(), words.clone().clamp_max(written - 1));
        let mut by_mode =
            vec![(generated.exp() * words.clone().lower_elem(written).float()).unsqueeze_dim(2)];
        by_mode.extend(self.pointers().map(|Pointers { ids, probabilities }| {
            let shape = probabilities.dims();
            let is_word = ids
                .unsqueeze_dim::<3>(1)
                .expand(shape)
                .equal(words.clone().unsqueeze_dim::<3>(2).expand(shape));
            (probabilities * is_word.float()).sum_dim(2)
        }));
        (Tensor::cat(by_mode, 2) * softmax(self.switch.clone()), mean)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::{
        tensors::padded,
        testing::{assert_close, devices, random, values},
    };

    #[test]
    fn the_fused_distribution_is_the_sum_of_each_output_s_terms() {
        let mixture = |device: &burn::tensor::Device, favours: bool| {
            let random = |width, seed| (random([2, 3, width], seed) * 8.0).to_device(device);
            Mixture {
                switch: random(2 + usize::from(favours), 1) * 0.2,
                logits: random(141, 2),
                copied: Pointers {
                    ids: padded([[0, 143, 143], [140, 7, 141]], device),
                    probabilities: softmax(random(3, 3)),
                },
                favoured: favours.then(|| Favoured { first: 4, logits: random(20, 4) }),
            }
        };
        for (device, favours) in
            devices().flat_map(|device| [(device.clone(), true), (device, false)])
        {
            let plain = mixture(&crate::nn::device::cpu(), favours);
            let of_output =
                |id| plain.terms(padded([[id; 3]; 2], &plain.logits.device())).0.sum_dim(2);
            let expected = values(Tensor::cat((0..144).map(of_output).collect(), 2));
            assert_close(&values(mixture(&device, favours).distribution()), &expected, 1e-5);
        }
    }
}
