//! A generator's training losses, word by word.

use burn::tensor::Tensor;

use super::{PointerEncoder, Target};
use crate::{
    models::Model,
    nn::{
        dropout::Dropout,
        tensors::{floats, padded, padding_mask},
    },
};

/// This keeps a logarithm finite where no mode can write a word.
const FLOOR: f32 = 1e-12;

/// The losses of each target word. Both are [B, T], and zero at padding.
pub struct Losses {
    /// The log-likelihood is each word's, given the words before it.
    pub log_likelihood: Tensor<2>,
    /// The penalty is label smoothing and the coverage loss, at the weights that the settings give
    /// them.
    pub penalty: Tensor<2>,
}

impl<A: PointerEncoder> Model<A> {
    /// Computes the losses of known questions, by teacher forcing. Each of `inputs` has the same
    /// number of `targets`, which follow one another. The decoder is given its own guess in place
    /// of `guessed_share` of their words.
    pub fn losses(
        &self,
        inputs: &[&A::Input],
        targets: &[&Target],
        guessed_share: f32,
        dropout: &mut Dropout,
    ) -> Losses {
        let config = self.design.config.settings();
        let device = self.device();
        let mixture = self.teacher_force(inputs, targets, guessed_share, dropout).mixture;
        let (mut terms, mean_generated) =
            mixture.terms(padded(targets.iter().map(|target| &target.next), &device));
        let shape @ [_, steps, _] = terms.dims();
        if config.supervised_copying {
            // Of a word that must be copied, only the term of mode 1, the copy mode, counts.
            let counts = |target: &Target, at: usize| {
                at % shape[2] == 1 || !target.copied.contains(&(at / shape[2]))
            };
            let counted = targets
                .iter()
                .flat_map(|target| (0..steps * shape[2]).map(|at| counts(target, at).into()));
            terms = terms * floats(counted.collect(), shape, &device);
        }
        let log_likelihood = (terms.sum_dim(2).squeeze_dim::<2>(2) + FLOOR).log();

        let mut penalty = log_likelihood.zeros_like();
        if config.label_smoothing > 0.0 {
            // A share of each word's weight is spread over the written vocabulary.
            let spread = mean_generated + (mixture.vocabulary_share().squeeze_dim(2) + FLOOR).log();
            penalty = penalty + (log_likelihood.clone() - spread) * config.label_smoothing;
        }
        if config.coverage_weight > 0.0 {
            penalty =
                penalty + repeated_attention(mixture.copied.probabilities) * config.coverage_weight;
        }
        let present = padding_mask(
            &targets.iter().map(|target| target.next.len()).collect::<Vec<_>>(),
            steps,
            &device,
        );
        Losses { log_likelihood: log_likelihood * present.clone(), penalty: penalty * present }
    }
}

/// Computes See et al.'s coverage loss [B, T]: how much of `attention` [B, T, S] falls where
/// earlier steps' has fallen.
fn repeated_attention(attention: Tensor<3>) -> Tensor<2> {
    let coverage = attention.clone().cumsum(1) - attention.clone();
    attention.min_pair(coverage).sum_dim(2).squeeze_dim(2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::{
        device::cpu,
        testing::{assert_close, values},
    };

    #[test]
    fn only_attention_that_returns_to_a_word_costs_coverage() {
        let attention = floats(vec![1.0, 0.0, 0.25, 0.75, 0.0, 1.0], [1, 3, 2], &cpu());
        assert_close(&values(repeated_attention(attention)), &[0.0, 0.25, 0.75], 1e-6);
    }
}
