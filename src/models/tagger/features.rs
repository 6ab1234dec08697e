//! What the tagger sees of a word. Trained weights depend on every detail here.

use super::TaggerConfig;
use crate::{models::Design, nn::beam::UNKNOWN, text::words::fold};

pub const HASHES_PER_WORD: usize = 6;

/// A word's vocabulary id, and the buckets of its spelling, shape, prefix and suffixes.
#[derive(Clone, Copy)]
pub struct Features {
    pub word: u32,
    pub buckets: [u32; HASHES_PER_WORD],
}

impl Features {
    /// Makes the features that the word would have if it had never been seen.
    pub fn unknown(mut self) -> Self {
        self.word = UNKNOWN as u32;
        self.buckets[0] = 0;
        self
    }
}

impl Design<TaggerConfig> {
    pub fn features(&self, word: &str) -> Features {
        let folded = fold(word);
        let letters: Vec<char> = folded
            .chars()
            .map(|letter| if letter.is_ascii_digit() { '0' } else { letter })
            .collect();
        let suffix = |length: usize| &letters[letters.len().saturating_sub(length)..];
        let parts = [
            &letters[..],
            &shape(word),
            &letters[..letters.len().min(3)],
            suffix(1),
            suffix(2),
            suffix(4),
        ];
        let buckets =
            std::array::from_fn(|kind| hash(kind, parts[kind]) % self.config.buckets as u32);
        let features = Features { word: self.vocabulary.id(&folded) as u32, buckets };
        // The bucket of an unknown spelling belongs to other words.
        if features.word == UNKNOWN as u32 { features.unknown() } else { features }
    }
}

/// Gives a word's shape: "Tarn-99" is "Xxx-00". Runs of digits are kept up to five long, so that a
/// year stands out.
fn shape(word: &str) -> Vec<char> {
    let mut shape: Vec<char> = Vec::new();
    for letter in word.chars() {
        let (class, longest_run) = match letter {
            _ if letter.is_uppercase() => ('X', 2),
            _ if letter.is_alphabetic() => ('x', 2),
            _ if letter.is_numeric() => ('0', 5),
            '‘' | '’' => ('\'', 2),
            '“' | '”' => ('"', 2),
            other => (other, 2),
        };
        if shape.iter().rev().take_while(|&&last| last == class).count() < longest_run {
            shape.push(class);
        }
    }
    shape
}

/// Hashes code points by FNV-1a, since the standard library's hash may change between releases.
fn hash(kind: usize, letters: &[char]) -> u32 {
    let values = std::iter::once(kind as u32).chain(letters.iter().map(|&letter| letter as u32));
    let hash = values.fold(0x811c_9dc5_u32, |hash, value| (hash ^ value).wrapping_mul(0x0100_0193));
    hash ^ (hash >> 16)
}
