//! This module computes corpus BLEU-1 to BLEU-4 (Papineni et al. 2002), without smoothing.
//!
//! Corpus BLEU is not a mean of sentences' scores: n-grams are counted over all rows before they
//! are divided. So each row gives [`Counts`], which can be summed, and resampled by the bootstrap.

use std::{collections::HashMap, ops::AddAssign};

const MAX_ORDER: usize = 4;

/// `Counts` are BLEU's sufficient statistics, for one row or for many.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    hypothesis_length: f64,
    /// A row's reference length is that of its nearest reference, or the shorter of two.
    reference_length: f64,
    /// `matches[n - 1]` counts the hypothesis's n-grams that a reference has, clipped to the most
    /// that any one reference has.
    matches: [f64; MAX_ORDER],
    /// `totals[n - 1]` counts all n-grams of the hypothesis.
    totals: [f64; MAX_ORDER],
}

impl Counts {
    pub fn of_row(hypothesis: &[String], references: &[Vec<String>]) -> Self {
        let nearest = references
            .iter()
            .map(Vec::len)
            .min_by_key(|&length| (length.abs_diff(hypothesis.len()), length));
        let mut counts = Self {
            hypothesis_length: hypothesis.len() as f64,
            reference_length: nearest.unwrap_or(0) as f64,
            ..Self::default()
        };
        for order in 1..=MAX_ORDER {
            let allowed: Vec<_> = references.iter().map(|words| ngrams(words, order)).collect();
            for (ngram, count) in ngrams(hypothesis, order) {
                let most = allowed.iter().filter_map(|ngrams| ngrams.get(ngram)).max();
                counts.matches[order - 1] += f64::from(count.min(most.copied().unwrap_or(0)));
                counts.totals[order - 1] += f64::from(count);
            }
        }
        counts
    }

    /// Returns BLEU-1 to BLEU-4, from 0 to 100.
    pub fn scores(&self) -> [f64; MAX_ORDER] {
        let brevity_penalty =
            (1.0 - self.reference_length / self.hypothesis_length.max(1.0)).exp().min(1.0);
        let mut precisions = 1.0;
        [1, 2, 3, 4].map(|order| {
            precisions *= self.matches[order - 1] / self.totals[order - 1].max(1.0);
            100.0 * brevity_penalty * precisions.powf(1.0 / order as f64)
        })
    }

    #[cfg(feature = "cli")]
    pub fn length_ratio(&self) -> f64 {
        self.hypothesis_length / self.reference_length.max(1.0)
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.hypothesis_length += other.hypothesis_length;
        self.reference_length += other.reference_length;
        for index in 0..MAX_ORDER {
            self.matches[index] += other.matches[index];
            self.totals[index] += other.totals[index];
        }
    }
}

fn ngrams(words: &[String], order: usize) -> HashMap<&[String], u32> {
    let mut counts = HashMap::new();
    for ngram in words.windows(order) {
        *counts.entry(ngram).or_default() += 1;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::testing::words;

    #[test]
    fn clips_repeats_and_penalises_brevity() {
        let scores = Counts::of_row(&words("a b c d a"), &[words("a b c d e f")]).scores();
        // The precisions are 4/5, 3/4, 2/3 and 1/2, and the penalty is e^(1 - 6/5).
        let expected = [0.8, 0.6_f64.sqrt(), 0.4_f64.cbrt(), 0.2_f64.powf(0.25)]
            .map(|mean| 100.0 * mean * (-0.2_f64).exp());
        assert!(
            scores.iter().zip(expected).all(|(score, expected)| (score - expected).abs() < 1e-9),
            "{scores:?}"
        );
        assert_eq!(Counts::of_row(&[], &[words("a")]).scores(), [0.0; 4]);
    }

    #[test]
    fn any_one_reference_may_allow_an_ngram() {
        let counts = Counts::of_row(&words("a a a b"), &[words("a b c d e"), words("a a c")]);
        let expected = Counts {
            hypothesis_length: 4.0,
            reference_length: 3.0,
            matches: [3.0, 2.0, 0.0, 0.0],
            totals: [4.0, 3.0, 2.0, 1.0],
        };
        assert_eq!(counts, expected);
    }
}
