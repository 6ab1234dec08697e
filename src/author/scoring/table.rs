//! Logistic regressions over thousands of named features that are present or absent.

use std::collections::HashMap;

/// The weights of one regression, which `scripts/data/fit_scores.py` writes.
pub struct Table(HashMap<&'static str, f32>);

impl Table {
    /// Each line has a feature, a tab and its weight.
    pub fn new(lines: &'static str) -> Self {
        let rows = lines.lines().filter_map(|line| line.split_once('\t'));
        Self(rows.map(|(name, it)| (name, it.parse().expect("a number in each row"))).collect())
    }

    /// A feature that was too rare or too weak to get a weight adds nothing.
    pub fn logit(&self, features: &[String]) -> f32 {
        let weights = features.iter().filter_map(|name| self.0.get(name.as_str()));
        self.0["intercept"] + weights.sum::<f32>()
    }
}
