//! How central each word is to a reading.
//!
//! A quiz should ask about the reading's topic, whose words it uses often and other texts seldom.
//! This is TF-IDF, with a word's rank in the tagger's vocabulary in place of a document frequency.
//! Both factors are capped, so that neither one odd word nor one refrain outweighs the rest.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use crate::{
    models::vocabulary::Vocabulary,
    text::{
        Reading, Span,
        words::{fold, is_content_word, stem},
    },
};

/// A word that is among this many of the commonest says nothing of a reading.
const COMMON_RANK: f32 = 150.0;
/// All words beyond this rank, and unknown ones, are equally rare.
const RARE_RANK: f32 = 8000.0;
/// More uses than this add nothing.
const ENOUGH_USES: usize = 6;

/// A centrality holds the weights of one reading's tokens.
pub struct Centrality {
    /// Each token that is a content word has a weight from 0 to 1.
    weights: Vec<Option<f32>>,
    stems: HashSet<String>,
    /// These tokens are the teacher's key terms, where they were marked.
    pub key_terms: Vec<Range<usize>>,
}

impl Centrality {
    /// Weighs each token of `reading`. `vocabulary` must have the commonest words first.
    pub fn new(reading: &Reading, key_terms: &[Span], vocabulary: &Vocabulary) -> Self {
        let words = Vec::from_iter(reading.words(0..reading.tokens().len()).into_iter().map(fold));
        let mut uses = HashMap::<_, usize>::new();
        words.iter().for_each(|word| *uses.entry(stem(word)).or_default() += 1);
        let weight = |word: &String| {
            let rank = vocabulary
                .get(word)
                .map_or(RARE_RANK, |rank| rank as f32)
                .clamp(COMMON_RANK, RARE_RANK);
            let rarity = (rank / COMMON_RANK).ln() / (RARE_RANK / COMMON_RANK).ln();
            let use_share = (1.0 + uses[&stem(word)].min(ENOUGH_USES) as f32).ln()
                / (1.0 + ENOUGH_USES as f32).ln();
            is_content_word(word).then_some(rarity * use_share)
        };
        let key_terms = key_terms.iter().filter_map(|&term| reading.tokens_in(term)).collect();
        let stems = uses.keys().map(|stem| stem.to_string()).collect();
        Self { weights: words.iter().map(weight).collect(), stems, key_terms }
    }

    /// Returns the mean weight of the content words among `tokens`, from 0 to 1.
    pub fn of(&self, tokens: Range<usize>) -> f32 {
        let weights = Vec::from_iter(self.weights[tokens].iter().flatten());
        weights.iter().copied().sum::<f32>() / weights.len().max(1) as f32
    }

    /// Tells whether the reading uses each word of `phrase` somewhere.
    pub fn has_words(&self, phrase: &str) -> bool {
        phrase.split(' ').all(|word| self.stems.contains(&*stem(&fold(word))))
    }

    pub fn key_terms_in(&self, tokens: &Range<usize>) -> impl Iterator<Item = &Range<usize>> {
        self.key_terms.iter().filter(|term| tokens.start <= term.start && term.end <= tokens.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::testing::words;

    #[test]
    fn a_rare_word_that_recurs_is_central_and_a_common_one_never() {
        let reading = Reading::new("Loam time silt . Loams time . Loam time".into());
        let centrality = Centrality::new(&reading, &[], &Vocabulary::new(words("time")));
        let [loam, time, silt] = [0, 1, 2].map(|token| centrality.of(token..token + 1));
        assert!(loam > silt && silt > time && time == 0.0);
    }
}
