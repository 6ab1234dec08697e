//! Readings, their sentences and tokens, and the labels that the tagger gives them.

mod abbreviations;
#[cfg(feature = "engine")]
pub mod capitals;
#[cfg(any(feature = "page", test))]
pub mod editing;
mod find;
pub mod numbers;
pub mod ranges;
mod reading;
mod sentences;
mod span;
pub mod tags;
pub mod tasks;
pub mod tokens;
pub mod words;

pub use reading::{Reading, WINDOW};
pub use span::Span;

use crate::error::{Error, Result};

/// The longest reading is about 400 printed pages.
pub const MAX_READING_CHARS: usize = 1_000_000;

/// Refuses a text that has nothing to ask about, or too much. It needs no model, so it answers at
/// once.
pub fn check_reading(text: &str) -> Result<()> {
    if text.chars().nth(MAX_READING_CHARS).is_some() {
        Err(Error::TooLong { limit: MAX_READING_CHARS })
    } else if words::is_word(text) {
        Ok(())
    } else {
        Err(Error::NoText)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reading_needs_a_word_and_has_a_limit() {
        for empty in ["", "  \u{200b}\n", "?!..."] {
            assert!(matches!(check_reading(empty), Err(Error::NoText)), "{empty:?}");
        }
        assert!(check_reading(&"é".repeat(MAX_READING_CHARS)).is_ok());
        assert!(matches!(
            check_reading(&"a".repeat(MAX_READING_CHARS + 1)),
            Err(Error::TooLong { .. })
        ));
    }
}
