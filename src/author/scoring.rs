//! Logistic regressions over named features. `scripts/data/fit_traits.py` writes their tables.

use std::collections::HashMap;

pub struct Table(HashMap<&'static str, f32>);

impl Table {
    /// Each line has a trait, a tab and its weight.
    pub fn new(lines: &'static str) -> Self {
        let rows = lines.lines().filter_map(|line| line.split_once('\t'));
        Self(
            rows.map(|(name, weight)| (name, weight.parse().expect("a number in each row")))
                .collect(),
        )
    }

    /// The log-odds of a usual case.
    pub fn usual(&self) -> f32 {
        self.0["usual"]
    }

    /// In log-odds, less those of a usual case.
    pub fn score(&self, features: &[String]) -> f32 {
        features.iter().filter_map(|name| self.0.get(name.as_str())).sum()
    }
}

pub fn chance(log_odds: f32) -> f32 {
    (1.0 + (-log_odds).exp()).recip()
}

pub fn log_odds(chance: f32) -> f32 {
    let chance = chance.clamp(1e-3, 1.0 - 1e-3);
    (chance / (1.0 - chance)).ln()
}
