//! Byte ranges of a text.

use serde::{Deserialize, Serialize};

/// A span is a range of a text, in UTF-8 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start..self.end]
    }

    #[cfg(any(feature = "page", test))]
    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Tells whether [`Self::of`] can take this span from `text`.
    pub fn is_in(self, text: &str) -> bool {
        text.get(self.start..self.end).is_some()
    }

    #[cfg(any(feature = "page", test))]
    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}
