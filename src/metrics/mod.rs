//! Scores, on a scale from 0 to 100.

mod bleu;
pub mod bootstrap;
mod meteor;
pub mod questions;
mod rouge;
mod tagging;
pub mod tokens;

pub use tagging::TaggingCounts;

pub type Scores = std::collections::BTreeMap<String, f64>;

/// To two decimals, for showing.
pub fn rounded(scores: Scores) -> Scores {
    scores.into_iter().map(|(name, score)| (name, round(score))).collect()
}

pub fn round(score: f64) -> f64 {
    // Adding zero turns -0.0 into 0.0.
    (100.0 * score).round() / 100.0 + 0.0
}

fn add<const N: usize>(total: &mut [f64; N], counts: &[f64; N]) {
    total.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
}
