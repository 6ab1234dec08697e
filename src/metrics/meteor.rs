//! This module computes METEOR 1.5's formula with its English weights, over exact and stem matches
//! only.
//!
//! It has no synonym or paraphrase table, our own function words, and a greedy alignment, so its
//! scores are not comparable with the official scorer's.

use std::ops::AddAssign;

use rust_stemmers::{Algorithm, Stemmer};

use crate::text::words::is_content_word;

/// `ALPHA` is the weight of recall against precision.
const ALPHA: f64 = 0.85;
/// `BETA` is the exponent of the penalty for scattered matches, and `GAMMA` its ceiling.
const BETA: f64 = 0.2;
const GAMMA: f64 = 0.6;
/// `DELTA` is the weight of a content word against a function word.
const DELTA: f64 = 0.75;
const STEM_WEIGHT: f64 = 0.6;

/// `Counts` are METEOR's sufficient statistics, for one row or for many. Each word counts by its
/// weight.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    hypothesis_matched: f64,
    hypothesis_total: f64,
    reference_matched: f64,
    reference_total: f64,
    /// A chunk is a run of matches that are neighbours on both sides.
    chunks: f64,
    matches: f64,
}

impl Counts {
    /// Counts a row against the reference with which it scores best.
    pub fn of_row(hypothesis: &[String], references: &[Vec<String>]) -> Self {
        let counts = references.iter().map(|reference| count_one(hypothesis, reference));
        counts.max_by(|one, other| one.score().total_cmp(&other.score())).unwrap_or_default()
    }

    pub fn score(&self) -> f64 {
        if self.matches == 0.0 {
            return 0.0;
        }
        let precision = self.hypothesis_matched / self.hypothesis_total;
        let recall = self.reference_matched / self.reference_total;
        let mean = precision * recall / (ALPHA * precision + (1.0 - ALPHA) * recall);
        100.0 * mean * (1.0 - GAMMA * (self.chunks / self.matches).powf(BETA))
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.hypothesis_matched += other.hypothesis_matched;
        self.hypothesis_total += other.hypothesis_total;
        self.reference_matched += other.reference_matched;
        self.reference_total += other.reference_total;
        self.chunks += other.chunks;
        self.matches += other.matches;
    }
}

fn count_one(hypothesis: &[String], reference: &[String]) -> Counts {
    let stemmer = Stemmer::create(Algorithm::English);
    let [hypothesis_stems, reference_stems] = [hypothesis, reference]
        .map(|words| words.iter().map(|word| stemmer.stem(word)).collect::<Vec<_>>());
    let mut partners = vec![None; hypothesis.len()];
    align(hypothesis, reference, &mut partners);
    align(&hypothesis_stems, &reference_stems, &mut partners);

    let weight =
        |word: &String| if is_content_word(&word.to_lowercase()) { DELTA } else { 1.0 - DELTA };
    let pairs: Vec<_> = partners
        .iter()
        .enumerate()
        .filter_map(|(place, partner)| Some((place, (*partner)?)))
        .collect();
    let mut hypothesis_matched = 0.0;
    let mut reference_matched = 0.0;
    for (candidate, target) in
        pairs.iter().map(|&(place, partner)| (&hypothesis[place], &reference[partner]))
    {
        let closeness = if candidate == target { 1.0 } else { STEM_WEIGHT };
        hypothesis_matched += closeness * weight(candidate);
        reference_matched += closeness * weight(target);
    }
    let chunks = pairs.chunk_by(|one, next| (one.0 + 1, one.1 + 1) == *next).count();
    let is_whole = chunks == 1 && pairs.len() == hypothesis.len().max(reference.len());
    Counts {
        hypothesis_matched,
        hypothesis_total: hypothesis.iter().map(weight).sum(),
        reference_matched,
        reference_total: reference.iter().map(weight).sum(),
        chunks: if is_whole { 0.0 } else { chunks as f64 },
        matches: pairs.len() as f64,
    }
}

/// Gives free words of `candidate` equal partners in `target`: the longest run first, and of those
/// the nearest.
fn align<T: PartialEq>(candidate: &[T], target: &[T], partners: &mut [Option<usize>]) {
    let mut is_taken: Vec<bool> =
        (0..target.len()).map(|place| partners.contains(&Some(place))).collect();
    loop {
        let matches = |&(from, to): &(usize, usize)| {
            partners[from].is_none() && !is_taken[to] && candidate[from] == target[to]
        };
        let run = |(from, to)| {
            ((from..candidate.len()).zip(to..target.len()).take_while(matches).count(), from, to)
        };
        let starts =
            (0..candidate.len()).flat_map(|from| (0..target.len()).map(move |to| (from, to)));
        let best = starts
            .map(run)
            .max_by_key(|&(length, from, to)| (length, std::cmp::Reverse(from.abs_diff(to))));
        let Some((length @ 1.., from, to)) = best else { return };
        for step in 0..length {
            (partners[from + step], is_taken[to + step]) = (Some(to + step), true);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::testing::words;

    #[test]
    fn weighs_stems_and_function_words_and_counts_chunks() {
        // "the mill" is a chunk, though the reference has an earlier "the". "founding" matches by
        // its stem.
        let counts = Counts::of_row(
            &words("founding of the mill"),
            &[words("wool"), words("the guild founded the mill")],
        );
        let found = [
            counts.hypothesis_matched,
            counts.hypothesis_total,
            counts.reference_matched,
            counts.reference_total,
            counts.chunks,
            counts.matches,
        ];
        let expected = [1.45, 2.0, 1.45, 2.75, 2.0, 3.0];
        assert!(
            found.iter().zip(expected).all(|(count, expected)| (count - expected).abs() < 1e-9),
            "{counts:?}"
        );
        assert!((counts.score() - 24.56).abs() < 0.01, "{}", counts.score());
    }

    #[test]
    fn runs_from_nothing_in_common_to_the_same_words() {
        let score_of =
            |hypothesis| Counts::of_row(&words(hypothesis), &[words("who left ?")]).score();
        assert_eq!([score_of("salt"), score_of("who left ?")], [0.0, 100.0]);
    }
}
