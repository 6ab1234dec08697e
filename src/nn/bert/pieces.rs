//! WordPiece: a word is cut into the longest pieces that a vocabulary has, from the left.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// A piece begins with this if it does not begin its word.
const CONTINUATION: &str = "##";
const MAX_WORD_CHARS: usize = 100;

#[derive(Clone, Copy)]
pub enum SpecialToken {
    Unk,
    Cls,
    Sep,
}

impl SpecialToken {
    pub const ALL: [Self; 3] = [Self::Unk, Self::Cls, Self::Sep];

    fn spelling(self) -> &'static str {
        ["[UNK]", "[CLS]", "[SEP]"][self as usize]
    }
}

#[derive(Clone, Default)]
pub struct WordPieces {
    spellings: Vec<String>,
    ids: HashMap<String, usize>,
}

impl WordPieces {
    pub fn new(spellings: Vec<String>) -> Self {
        Self { ids: spellings.iter().cloned().zip(0..).collect(), spellings }
    }

    /// Makes pieces for an encoder that is not pretrained: letters and digits, then the `ranked`
    /// words whole, up to `size` in all.
    pub fn of_words(ranked: impl IntoIterator<Item = String>, size: usize) -> Self {
        let letters = ('a'..='z')
            .chain('0'..='9')
            .flat_map(|letter| [letter.into(), format!("{CONTINUATION}{letter}")]);
        let words = ranked
            .into_iter()
            .filter(|word| !matches!(word.as_bytes(), [b'a'..=b'z' | b'0'..=b'9']));
        let special = SpecialToken::ALL.map(|token| token.spelling().to_string());
        Self::new(special.into_iter().chain(letters).chain(words).take(size).collect())
    }

    pub fn spellings(&self) -> &[String] {
        &self.spellings
    }

    pub fn has_special_tokens(&self) -> bool {
        SpecialToken::ALL.iter().all(|token| self.ids.contains_key(token.spelling()))
    }

    pub fn special(&self, token: SpecialToken) -> usize {
        self.ids[token.spelling()]
    }

    /// Returns the ids of `word`'s pieces. Brackets are pieces of their own, so a typed `[SEP]`
    /// stays text.
    pub fn tokenize(&self, word: &str, cased: bool) -> Vec<usize> {
        let is_accent =
            |letter: &char| letter.general_category() == GeneralCategory::NonspacingMark;
        let mut plain: Vec<char> = word.chars().filter(|&letter| !is_dropped(letter)).collect();
        if !cased {
            plain = plain
                .into_iter()
                .nfd()
                .filter(|letter| !is_accent(letter))
                .flat_map(char::to_lowercase)
                .collect();
        }
        let runs = plain.split(|letter| letter.is_whitespace());
        let runs = runs.flat_map(|run| {
            run.chunk_by(|&left, &right| !stands_alone(left) && !stands_alone(right))
        });
        runs.flat_map(|run| {
            self.longest_first(run).unwrap_or_else(|| vec![self.special(SpecialToken::Unk)])
        })
        .collect()
    }

    fn longest_first(&self, run: &[char]) -> Option<Vec<usize>> {
        let mut ids = Vec::new();
        let mut rest = Some(run).filter(|run| run.len() <= MAX_WORD_CHARS)?;
        while !rest.is_empty() {
            let prefix = if ids.is_empty() { "" } else { CONTINUATION };
            let known = |length| {
                Some((
                    *self.ids.get(
                        &prefix.chars().chain(rest[..length].iter().copied()).collect::<String>(),
                    )?,
                    length,
                ))
            };
            let (id, length) = (1..=rest.len()).rev().find_map(known)?;
            ids.push(id);
            rest = &rest[length..];
        }
        Some(ids)
    }
}

/// Tells whether BERT drops `letter` before it cuts a word.
fn is_dropped(letter: char) -> bool {
    let is_control = letter.general_category_group() == GeneralCategoryGroup::Other
        && !"\t\n\r".contains(letter);
    is_control || letter == char::REPLACEMENT_CHARACTER
}

/// Tells whether `letter` is a word by itself, as punctuation and Chinese characters are.
fn stands_alone(letter: char) -> bool {
    letter.is_ascii_punctuation()
        || letter.general_category_group() == GeneralCategoryGroup::Punctuation
        || matches!(u32::from(letter), 0x3400..=0x4dbf | 0x4e00..=0x9fff | 0xf900..=0xfaff | 0x2_0000..=0x2_fa1f)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokenize(word: &str, cased: bool) -> String {
        let known = "[UNK] [CLS] [SEP] un ##a ##aff ##able zoe Zoë [ ] sep — 北 京";
        let pieces = WordPieces::new(known.split(' ').map(String::from).collect());
        Vec::from_iter(
            pieces.tokenize(word, cased).into_iter().map(|id| pieces.spellings[id].as_str()),
        )
        .join(" ")
    }

    #[test]
    fn the_longest_piece_comes_first_and_a_word_is_known_whole_or_not_at_all() {
        assert_eq!(tokenize("Unaf\u{ad}fable", false), "un ##aff ##able");
        assert_eq!(tokenize("unaffablex—un", false), "[UNK] — un");
        assert_eq!(tokenize(&format!("un{}", "a".repeat(99)), false), "[UNK]");
        assert_eq!(tokenize("北京", false), "北 京");
    }

    #[test]
    fn only_a_cased_encoder_sees_capitals_and_accents_and_none_sees_a_typed_mark() {
        assert_eq!([tokenize("Zoë", false), tokenize("Zoë", true)], ["zoe", "Zoë"]);
        assert_eq!(tokenize("[SEP]", false), "[ sep ]");
    }
}
