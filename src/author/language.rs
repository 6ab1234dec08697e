//! Telling English from other languages, by the words that the tagger knows.
//!
//! The models write nonsense about a foreign sentence, and a language identifier would be one more
//! download. One function word that only English has settles the matter. Without one, a sentence is
//! foreign if it is in another script, or if its words are mostly unknown and something else points
//! abroad.

use crate::{
    models::vocabulary::Vocabulary,
    text::words::{fold, is_function_word},
};

/// Other languages have these English function words too.
const SHARED_WORDS: &str =
    "a an as i in is no on so to do was will her he we my or also for at had has be over under but";
/// These are the commonest function words of other languages in the Latin script, less those that
/// English has too.
const FOREIGN_WORDS: &str = "el la los las del al una uno unos que en por para con se su sus es y \
    le les des du et une est dans sur au aux qui il der das den dem und ist ein eine einen nicht \
    mit von zu im auf wurde sind di della che per un gli nel da das dos em um uma os ao de het \
    een van zijn och det att og er av som na nie jest je ve bir yang dan et ad cum";
/// The tagger knows many a foreign word, but few are among this many of its commonest.
const COMMON_WORDS: usize = 8000;

/// Tells whether a sentence is in another language. Names are passed over, so "The café in São Brás
/// opened" is English.
pub fn is_foreign(sentence: &[&str], vocabulary: &Vocabulary) -> bool {
    let is_plain = |word: &&&str| {
        word.starts_with(|first: char| first.is_alphabetic() && !first.is_uppercase())
    };
    let words = Vec::from_iter(sentence.iter().filter(is_plain).map(|word| fold(word)));
    let is_english = |word: &&str| {
        is_function_word(&fold(word))
            && !SHARED_WORDS.split(' ').any(|it| word.eq_ignore_ascii_case(it))
    };
    let is_common = |word: &&String| vocabulary.get(word).is_some_and(|rank| rank < COMMON_WORDS);
    let is_unknown = |word: &&String| vocabulary.get(word).is_none();
    let letters = words.concat();
    let is_other_script =
        2 * letters.chars().filter(|letter| *letter > '\u{36f}').count() > letters.chars().count();
    let long = Vec::from_iter(words.iter().filter(|word| word.chars().count() > 3));
    let is_mostly_unknown = words.len() >= 4
        && long.iter().copied().filter(is_unknown).count() * 2 >= long.len().max(1)
        && long.iter().copied().filter(is_common).count() * 4 <= long.len();
    // A short English sentence may have only rare words, so unknown words alone are no evidence.
    let has_foreign_word = sentence
        .iter()
        .any(|word| FOREIGN_WORDS.split_whitespace().any(|it| word.eq_ignore_ascii_case(it)));
    let has_no_english =
        words.len() > 5 && words.iter().all(|word| word.len() <= 2 || !is_common(&word));
    let is_strange =
        is_mostly_unknown && (has_foreign_word || !letters.is_ascii() || has_no_english);
    !sentence.iter().any(is_english) && (is_other_script || is_strange)
}
