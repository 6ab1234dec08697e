//! METEOR 1.5's formula and English weights, over exact and stem matches only.
//!
//! It has no synonym or paraphrase table, our own function words, and a greedy alignment.

use rust_stemmers::{Algorithm, Stemmer};

use crate::text::words::is_content_word;

/// The weight of recall against precision.
const ALPHA: f64 = 0.85;
/// The exponent and the ceiling of the penalty for scattered matches.
const BETA: f64 = 0.2;
const GAMMA: f64 = 0.6;
/// The weight of a content word against a function word.
const DELTA: f64 = 0.75;
const STEM_WEIGHT: f64 = 0.6;

/// The matched and the whole weight of the hypothesis, and of the reference; then the chunks, and
/// the matches.
pub type Counts = [f64; 6];

/// Against the reference that scores best.
pub fn count(hypothesis: &[String], references: &[Vec<String>]) -> Counts {
    let counts = references.iter().map(|reference| count_one(hypothesis, reference));
    counts.max_by(|one, other| score(one).total_cmp(&score(other))).unwrap_or_default()
}

pub fn score(&[written_matched, written, wanted_matched, wanted, chunks, matches]: &Counts) -> f64 {
    if matches == 0.0 {
        return 0.0;
    }
    let precision = written_matched / written;
    let recall = wanted_matched / wanted;
    let mean = precision * recall / (ALPHA * precision + (1.0 - ALPHA) * recall);
    100.0 * mean * (1.0 - GAMMA * (chunks / matches).powf(BETA))
}

fn count_one(hypothesis: &[String], reference: &[String]) -> Counts {
    let stemmer = Stemmer::create(Algorithm::English);
    let [written_stems, wanted_stems] = [hypothesis, reference]
        .map(|words| words.iter().map(|word| stemmer.stem(word)).collect::<Vec<_>>());
    let mut partners = vec![None; hypothesis.len()];
    align(hypothesis, reference, &mut partners);
    align(&written_stems, &wanted_stems, &mut partners);

    let weight =
        |word: &String| if is_content_word(&word.to_lowercase()) { DELTA } else { 1.0 - DELTA };
    let pairs: Vec<_> = partners
        .iter()
        .enumerate()
        .filter_map(|(place, partner)| Some((place, (*partner)?)))
        .collect();
    let mut written_matched = 0.0;
    let mut wanted_matched = 0.0;
    for (written, wanted) in
        pairs.iter().map(|&(place, partner)| (&hypothesis[place], &reference[partner]))
    {
        let closeness = if written == wanted { 1.0 } else { STEM_WEIGHT };
        written_matched += closeness * weight(written);
        wanted_matched += closeness * weight(wanted);
    }
    let chunks = pairs.chunk_by(|one, next| (one.0 + 1, one.1 + 1) == *next).count();
    let is_whole = chunks == 1 && pairs.len() == hypothesis.len().max(reference.len());
    let [written, wanted] = [hypothesis, reference].map(|words| words.iter().map(weight).sum());
    [
        written_matched,
        written,
        wanted_matched,
        wanted,
        if is_whole { 0.0 } else { chunks as f64 },
        pairs.len() as f64,
    ]
}

/// Gives free words of `written` equal partners in `wanted`: the longest run first, and of those
/// the nearest.
fn align<T: PartialEq>(written: &[T], wanted: &[T], partners: &mut [Option<usize>]) {
    let mut is_taken: Vec<bool> =
        (0..wanted.len()).map(|place| partners.contains(&Some(place))).collect();
    loop {
        let matches = |&(from, to): &(usize, usize)| {
            partners[from].is_none() && !is_taken[to] && written[from] == wanted[to]
        };
        let run = |(from, to)| {
            ((from..written.len()).zip(to..wanted.len()).take_while(matches).count(), from, to)
        };
        let starts =
            (0..written.len()).flat_map(|from| (0..wanted.len()).map(move |to| (from, to)));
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
        let counts = count(
            &words("founding of the mill"),
            &[words("wool"), words("the guild founded the mill")],
        );
        let expected = [1.45, 2.0, 1.45, 2.75, 2.0, 3.0];
        assert!(
            counts.iter().zip(expected).all(|(count, expected)| (count - expected).abs() < 1e-9),
            "{counts:?}"
        );
        assert!((score(&counts) - 24.56).abs() < 0.01, "{}", score(&counts));
    }

    #[test]
    fn runs_from_nothing_in_common_to_the_same_words() {
        let score_of = |hypothesis| score(&count(&words(hypothesis), &[words("who left ?")]));
        assert_eq!([score_of("salt"), score_of("who left ?")], [0.0, 100.0]);
    }
}
