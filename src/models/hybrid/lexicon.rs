//! Which words the model reads, and which it writes.

use std::{cmp::Reverse, ops::Range};

use super::HybridConfig;
use crate::{
    models::vocabulary::{SYMBOLS, Vocabulary, WordCounts},
    text::words::{AUXILIARIES, WH_WORDS, fold},
};

/// The ids of the 20 words of the question-word mode.
pub const QUESTION_WORDS: Range<usize> = SYMBOLS.len()..SYMBOLS.len() + 20;
/// The first of the question words are the wh-words.
pub const WH_WORD_IDS: Range<usize> = SYMBOLS.len()..SYMBOLS.len() + WH_WORDS.len();

/// Learns a vocabulary from (source, question) pairs. It has the question words; then, up to
/// `written_words`, those that questions most often use without copying; then the commonest of the
/// rest.
pub fn learn_vocabulary<'a>(
    config: &HybridConfig,
    pairs: impl Iterator<Item = (&'a [String], &'a [String])>,
) -> Vocabulary {
    let mut all = WordCounts::default();
    let mut asked = WordCounts::default();
    let mut uncopied = WordCounts::default();
    for (source, question) in pairs {
        all.add_sentence(source);
        all.add_sentence(question);
        let source: Vec<String> = source.iter().map(|word| fold(word)).collect();
        for word in question.iter().map(|word| fold(word)) {
            if !source.contains(&word) {
                uncopied.add_word(word.clone());
            }
            asked.add_word(word);
        }
    }
    let mut auxiliaries = AUXILIARIES;
    auxiliaries.sort_by_key(|word| Reverse(asked.count(word)));
    let question_words = WH_WORDS.into_iter().chain(auxiliaries).take(QUESTION_WORDS.len());
    let favoured = if config.written_words < config.read_words { config.written_words } else { 0 };
    let ranked =
        question_words.chain(uncopied.ranking().into_iter().take(favoured)).chain(all.ranking());
    Vocabulary::ranked(ranked, config.read_words, &all)
}
