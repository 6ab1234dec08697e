//! This module computes scores, on a scale from 0 to 100.

pub mod bleu;
#[cfg(feature = "cli")]
pub mod bootstrap;
#[cfg(feature = "cli")]
mod meteor;
#[cfg(feature = "cli")]
pub mod questions;
#[cfg(feature = "cli")]
pub mod ranking;
#[cfg(feature = "cli")]
mod rouge;
#[cfg(feature = "cli")]
mod tagging;
#[cfg(feature = "cli")]
pub mod tokens;

#[cfg(feature = "cli")]
pub use tagging::TaggingCounts;

pub use crate::models::Scores;

/// Rounds each score to two decimals, for showing.
pub fn rounded(scores: Scores) -> Scores {
    scores.into_iter().map(|(name, score)| (name, round(score))).collect()
}

pub fn round(score: f64) -> f64 {
    // Adding zero turns -0.0 into 0.0.
    (100.0 * score).round() / 100.0 + 0.0
}
