//! Additive attention (Bahdanau et al.): weights = softmax(v · tanh(key + query)).
//!
//! With coverage (See et al. 2017), a word's key also gains w times all the weight that the word
//! has had.

use burn::tensor::{Tensor, activation::softmax};

use super::{
    cpu, gpu,
    linear::{Linear, Weight, project},
    tensors::{Lengths, padding_bias},
    weights::{Init, WeightSource},
};
use crate::error::Result;

/// The parameters of one additive attention.
pub struct Attention {
    /// The key layer is applied to the source once, not at each step.
    pub key: Linear,
    /// The query weight is [A, H].
    pub query: Weight,
    /// The score vector v is [1, A].
    pub score: Tensor<2>,
    /// The coverage vector w is [1, A].
    pub coverage: Option<Tensor<2>>,
}

/// The encoded source that an attention looks at.
#[derive(Clone, Copy)]
pub struct KeyValues<'a> {
    /// [B, S, A]
    pub keys: &'a Tensor<3>,
    /// [B, S, H]
    pub values: &'a Tensor<3>,
    pub lengths: &'a Lengths,
}

/// The result of attending.
#[derive(Clone)]
pub struct Attended {
    /// The weights [B, T, S] are zero at padding.
    pub weights: Tensor<3>,
    /// The context [B, T, H] is the weighted sum of the values.
    pub context: Tensor<3>,
}

impl Attention {
    /// Makes an attention of `width` A, whose keys are made from `key_inputs` numbers and whose
    /// queries from `query_inputs`.
    pub fn new(
        source: &mut dyn WeightSource,
        name: &str,
        key_inputs: usize,
        query_inputs: usize,
        width: usize,
    ) -> Result<Self> {
        Ok(Self {
            key: Linear::new(source, &format!("{name}.key"), key_inputs, width)?,
            query: source.weight(&format!("{name}.query"), [width, query_inputs], Init::FanIn)?,
            score: source.matrix(&format!("{name}.score"), [1, width], Init::FanIn)?,
            coverage: None,
        })
    }

    pub fn with_coverage(self, source: &mut dyn WeightSource, name: &str) -> Result<Self> {
        Ok(Self {
            coverage: Some(source.matrix(
                &format!("{name}.coverage"),
                self.score.dims(),
                Init::Zeros,
            )?),
            ..self
        })
    }

    /// Attends from each of `states` [B, T, H], whose earlier steps have `covered` [B, T, S] the
    /// source.
    pub fn forward(
        &self,
        states: Tensor<3>,
        key_values: KeyValues,
        covered: Option<Tensor<3>>,
    ) -> Attended {
        let keys = key_values.keys.clone();
        let queries = project(states, &self.query);
        let score = self.score.clone();
        let covered = covered
            .zip(self.coverage.clone())
            .map(|(received, vector)| Coverage { received, vector });
        if gpu::holds(&keys) {
            return gpu::attend(queries, score, key_values, covered);
        }
        let weights = match covered {
            None => cpu::attention_weights(keys, queries, score, &key_values.lengths.list),
            Some(covered) if cpu::holds_untracked(&queries) => {
                cpu::covered_weights(keys, queries, score, &key_values.lengths.list, covered)
            }
            covered => plain_weights(keys, queries, score, &key_values.lengths.list, covered),
        };
        Attended { context: cpu::weighted_sum(weights.clone(), key_values.values.clone()), weights }
    }
}

/// What coverage adds to the keys.
pub struct Coverage {
    /// [B, T, S]: all the attention that each word has received so far.
    pub received: Tensor<3>,
    /// [1, A]: the learned w.
    pub vector: Tensor<2>,
}

/// Takes `keys` [B, S, A] and `queries` [B, T, A] to weights [B, T, S].
fn plain_weights(
    keys: Tensor<3>,
    queries: Tensor<3>,
    score: Tensor<2>,
    lengths: &[usize],
    covered: Option<Coverage>,
) -> Tensor<3> {
    let [rows, words, _] = keys.dims();
    let [_, steps, _] = queries.dims();
    let padding = padding_bias(lengths, words, &keys.device());
    let sums = keys.unsqueeze_dim::<4>(1) + queries.unsqueeze_dim(2); // [B, T, S, A]
    let matches = covered
        .into_iter()
        .fold(sums, |sums, Coverage { received, vector }| {
            sums + received.unsqueeze_dim(3) * vector.unsqueeze()
        })
        .tanh();
    softmax((matches * score.unsqueeze()).sum_dim(3).reshape([rows, steps, words]) + padding, 2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::{
        device,
        tensors::floats,
        testing::{assert_close, assert_twins, values},
    };

    #[test]
    fn the_fused_sum_equals_the_plain_one() {
        assert_twins(
            &[[3, 4, 6], [3, 6, 137]],
            |x| cpu::weighted_sum(x[0].clone(), x[1].clone()),
            |x| x[0].clone().matmul(x[1].clone()),
        );
    }

    #[test]
    fn the_fused_weights_equal_the_plain_ones() {
        assert_twins(
            &[[3, 6, 37], [3, 4, 37], [1, 1, 37]],
            |x| {
                cpu::attention_weights(
                    x[0].clone(),
                    x[1].clone(),
                    x[2].clone().squeeze_dim(0),
                    &[6, 1, 4],
                )
            },
            |x| {
                plain_weights(
                    x[0].clone(),
                    x[1].clone(),
                    x[2].clone().squeeze_dim(0),
                    &[6, 1, 4],
                    None,
                )
            },
        );
    }

    #[test]
    fn coverage_moves_attention_as_worked_by_hand() {
        // The scores are 2 tanh(0.5 + 0.25 - 1 × r), with r at 0.75, 0 and 0.25: 0, 1.2703 and
        // 0.9242.
        let numbers = |values: &[f32], shape| floats(values.into(), shape, &device::cpu());
        let [fused, plain] = [true, false].map(|is_fused| {
            let keys = numbers(&[0.5; 3], [1, 3, 1]);
            let queries = numbers(&[0.25], [1, 1, 1]);
            let [score, w] = [2.0, -1.0].map(|value| numbers(&[value], [1, 1, 1]).squeeze_dim(0));
            let covered = Coverage { received: numbers(&[0.75, 0.0, 0.25], [1, 1, 3]), vector: w };
            values(match is_fused {
                true => cpu::covered_weights(keys, queries, score, &[3], covered),
                false => plain_weights(keys, queries, score, &[3], Some(covered)),
            })
        });
        for weights in [fused, plain] {
            assert_close(&weights, &[0.1412, 0.5030, 0.3558], 1e-4);
        }
    }
}
