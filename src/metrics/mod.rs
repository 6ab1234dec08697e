//! Scores, on a scale from 0 to 100.

mod bleu;
mod tagging;

pub use bleu::bleu;
pub use tagging::TaggingCounts;

pub type Scores = std::collections::BTreeMap<String, f64>;

/// To two decimals, for showing.
pub fn rounded(scores: Scores) -> Scores {
    scores.into_iter().map(|(name, score)| (name, (100.0 * score).round() / 100.0)).collect()
}
