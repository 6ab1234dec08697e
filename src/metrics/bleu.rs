use std::collections::HashMap;

/// Corpus BLEU-1 to 4 of (hypothesis, reference) pairs, unsmoothed.
pub fn bleu(pairs: &[(Vec<String>, Vec<String>)]) -> [f64; 4] {
    let written: usize = pairs.iter().map(|(hypothesis, _)| hypothesis.len()).sum();
    let wanted: usize = pairs.iter().map(|(_, reference)| reference.len()).sum();
    let brevity = (1.0 - wanted as f64 / written.max(1) as f64).exp().min(1.0);
    let mut product = 1.0;
    [1, 2, 3, 4].map(|order| {
        let (mut matched, mut total) = (0, 0);
        for (hypothesis, reference) in pairs {
            let mut unmatched: HashMap<&[String], usize> = HashMap::new();
            for gram in reference.windows(order) {
                *unmatched.entry(gram).or_default() += 1;
            }
            for gram in hypothesis.windows(order) {
                total += 1;
                if let Some(left @ 1..) = unmatched.get_mut(gram) {
                    *left -= 1;
                    matched += 1;
                }
            }
        }
        product *= f64::from(matched) / f64::from(total.max(1));
        100.0 * brevity * product.powf(1.0 / order as f64)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::testing::words;

    #[test]
    fn clips_repeats_and_penalises_brevity() {
        let scores = bleu(&[(words("a b c d a"), words("a b c d e f"))]);
        // The precisions are 4/5, 3/4, 2/3 and 1/2, and the penalty is e^(1 - 6/5).
        let expected =
            [0.8, 0.6_f64.sqrt(), 0.4_f64.cbrt(), 0.2_f64.powf(0.25)].map(|mean| 100.0 * mean * (-0.2_f64).exp());
        assert!(scores.iter().zip(expected).all(|(score, expected)| (score - expected).abs() < 1e-9), "{scores:?}");
        assert_eq!(bleu(&[(vec![], words("a"))]), [0.0; 4]);
    }
}
