use std::collections::HashMap;

/// The words written and wanted, then the n-grams of each order that match, then all those written.
pub type Counts = [f64; 10];

/// The wanted length is that of the nearest reference, or the shorter of two.
pub fn count(hypothesis: &[String], references: &[Vec<String>]) -> Counts {
    let nearest = references
        .iter()
        .map(Vec::len)
        .min_by_key(|&length| (length.abs_diff(hypothesis.len()), length));
    let mut counts = Counts::default();
    (counts[0], counts[1]) = (hypothesis.len() as f64, nearest.unwrap_or(0) as f64);
    for order in 1..=4 {
        let allowed: Vec<_> = references.iter().map(|reference| grams(reference, order)).collect();
        for (gram, written) in grams(hypothesis, order) {
            let most =
                allowed.iter().filter_map(|grams| grams.get(gram)).max().copied().unwrap_or(0);
            counts[1 + order] += f64::from(written.min(most));
            counts[5 + order] += f64::from(written);
        }
    }
    counts
}

fn grams(words: &[String], order: usize) -> HashMap<&[String], u32> {
    let mut grams = HashMap::new();
    words.windows(order).for_each(|gram| *grams.entry(gram).or_default() += 1);
    grams
}

pub fn scores(counts: &Counts) -> [f64; 4] {
    let brevity = (1.0 - counts[1] / counts[0].max(1.0)).exp().min(1.0);
    let mut product = 1.0;
    [1, 2, 3, 4].map(|order| {
        product *= counts[1 + order] / counts[5 + order].max(1.0);
        100.0 * brevity * product.powf(1.0 / order as f64)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::testing::words;

    #[test]
    fn clips_repeats_and_penalises_brevity() {
        let scores = super::scores(&count(&words("a b c d a"), &[words("a b c d e f")]));
        // The precisions are 4/5, 3/4, 2/3 and 1/2, and the penalty is e^(1 - 6/5).
        let expected = [0.8, 0.6_f64.sqrt(), 0.4_f64.cbrt(), 0.2_f64.powf(0.25)]
            .map(|mean| 100.0 * mean * (-0.2_f64).exp());
        assert!(
            scores.iter().zip(expected).all(|(score, expected)| (score - expected).abs() < 1e-9),
            "{scores:?}"
        );
        assert_eq!(super::scores(&count(&[], &[words("a")])), [0.0; 4]);
    }

    #[test]
    fn any_one_reference_may_allow_a_gram() {
        let counts = count(&words("a a a b"), &[words("a b c d e"), words("a a c")]);
        assert_eq!(counts, [4.0, 3.0, 3.0, 2.0, 0.0, 0.0, 4.0, 3.0, 2.0, 1.0]);
    }
}
