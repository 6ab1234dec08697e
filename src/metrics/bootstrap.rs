//! This module estimates how much a score owes to the choice of test rows, by the bootstrap.
//!
//! BLEU is no mean over rows, so it has no standard error in closed form. Rows are drawn with
//! replacement and scored anew instead. Two systems that are scored on the same draws can be
//! compared pair by pair, which finds smaller differences than their intervals would.

use std::collections::BTreeMap;

use super::questions::Counts;

/// An `Estimate` is a figure on the real rows, and on each resample of them.
pub struct Estimate {
    pub value: f64,
    resampled: Vec<f64>,
}

/// Returns each score's estimate. The same seed draws the same rows, so two systems' estimates are
/// paired.
pub fn estimate(rows: &[Counts], resamples: u32, seed: u64) -> BTreeMap<String, Estimate> {
    let scores = rows.iter().sum::<Counts>().scores().into_iter();
    let mut estimates: BTreeMap<_, _> =
        scores.map(|(name, value)| (name, Estimate { value, resampled: Vec::new() })).collect();
    let mut random = fastrand::Rng::with_seed(seed);
    for _ in 0..resamples {
        let drawn: Counts = (0..rows.len()).map(|_| &rows[random.usize(..rows.len())]).sum();
        for (estimate, score) in estimates.values_mut().zip(drawn.scores().into_values()) {
            estimate.resampled.push(score);
        }
    }
    estimates
}

impl Estimate {
    /// Returns the middle 95% of the resamples.
    pub fn interval(&self) -> [f64; 2] {
        let mut sorted = self.resampled.clone();
        sorted.sort_by(f64::total_cmp);
        let tail = sorted.len() / 40;
        [sorted[tail], sorted[sorted.len() - 1 - tail]]
    }

    pub fn minus(&self, other: &Self) -> Self {
        let resampled =
            self.resampled.iter().zip(&other.resampled).map(|(own, other)| own - other).collect();
        Self { value: self.value - other.value, resampled }
    }

    /// Returns the two-sided p-value for a true value of 0: how often a resample strays from the
    /// value as far as the value is from 0.
    pub fn p_value(&self) -> f64 {
        let strays = self
            .resampled
            .iter()
            .filter(|&drawn| (drawn - self.value).abs() >= self.value.abs())
            .count();
        (strays + 1) as f64 / (self.resampled.len() + 1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::testing::words;

    /// Returns SQWR on 400 rows, of which the first `right` have the wanted question word.
    fn sqwr(right: usize, seed: u64) -> Estimate {
        let row = |row| {
            Counts::of_row(&words(if row < right { "who" } else { "why" }), &[words("who")], None)
        };
        estimate(&(0..400).map(row).collect::<Vec<_>>(), 1000, seed).remove("sqwr").unwrap()
    }

    #[test]
    fn the_interval_of_a_share_is_the_binomial_one() {
        // 1.96 standard errors of a half, on 400 rows, are 4.9 points.
        let [low, high] = sqwr(200, 0).interval();
        assert!((low - 45.1).abs() < 0.7 && (high - 54.9).abs() < 0.7, "{low} to {high}");
        assert_eq!(sqwr(200, 0).resampled, sqwr(200, 0).resampled);
        assert_ne!(sqwr(200, 0).resampled, sqwr(200, 1).resampled);
    }

    #[test]
    fn pairing_finds_a_gain_that_is_within_either_interval() {
        let gain = sqwr(212, 0).minus(&sqwr(200, 0));
        assert!(gain.value == 3.0 && gain.interval()[0] > 0.0 && gain.p_value() < 0.01);
        assert!(sqwr(201, 0).minus(&sqwr(200, 0)).p_value() > 0.1);
        assert_eq!(sqwr(200, 0).minus(&sqwr(200, 0)).p_value(), 1.0);
    }
}
