//! This module computes ROUGE-L, the F-measure of the longest common subsequence.

/// `BETA` says how much more recall weighs than precision, as in the papers' scorer (coco-caption).
const BETA: f64 = 1.2;

/// Returns ROUGE-L of one row, from the best precision and the best recall over its references.
pub fn rouge_l(hypothesis: &[String], references: &[Vec<String>]) -> f64 {
    let mut precision = 0.0_f64;
    let mut recall = 0.0_f64;
    for reference in references {
        let common = longest_common_subsequence(hypothesis, reference) as f64;
        precision = precision.max(common / hypothesis.len().max(1) as f64);
        recall = recall.max(common / reference.len().max(1) as f64);
    }
    let weight = BETA * BETA;
    if precision == 0.0 {
        0.0
    } else {
        100.0 * (1.0 + weight) * precision * recall / (recall + weight * precision)
    }
}

fn longest_common_subsequence(one: &[String], other: &[String]) -> usize {
    let mut lengths = vec![0; other.len()];
    for word in one {
        let mut diagonal = 0;
        let mut left = 0;
        for (length, other_word) in lengths.iter_mut().zip(other) {
            left = if word == other_word { diagonal + 1 } else { left.max(*length) };
            diagonal = std::mem::replace(length, left);
        }
    }
    lengths.pop().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::testing::words;

    #[test]
    fn weighs_recall_and_takes_the_best_of_each_reference() {
        // The precision is 3/4, and the recall 3/6.
        let score = rouge_l(&words("a b x c"), &[words("b a y b c z")]);
        assert!((score - 100.0 * 2.44 * 0.375 / (0.5 + 1.44 * 0.75)).abs() < 1e-9, "{score}");
        assert!((rouge_l(&words("a b"), &[words("a"), words("a b c")]) - 100.0).abs() < 1e-9);
        assert_eq!(rouge_l(&[], &[words("a")]), 0.0);
    }
}
