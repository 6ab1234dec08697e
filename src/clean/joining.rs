//! Whether a hyphen at a line's end belongs to the word.
//!
//! "Evapo-/ration" must lose its hyphen, and "well-/known" must keep it. The hyphen stays only if
//! the joined word is unknown, and either the compound or both its halves are known. The document's
//! own words count as known, which covers its technical terms.

use std::{cell::OnceCell, collections::HashSet};

use super::{Block, letters::SOFT_HYPHEN};

/// These are the words in the tagger's vocabulary. `scripts/data/common_words.py` remakes the file.
const COMMON_WORDS: &str = include_str!("common-words.txt");

/// A joiner joins the wrapped lines of one document.
pub struct Joiner<'a> {
    blocks: &'a [Block],
    /// The known words are the common ones and the document's own, in lower case. Most texts never
    /// need them.
    words: OnceCell<HashSet<String>>,
}

impl<'a> Joiner<'a> {
    pub fn new(blocks: &'a [Block]) -> Self {
        Self { blocks, words: OnceCell::new() }
    }

    /// Takes a hyphen that only broke a word off the end of `text`. Returns what goes between that
    /// and `next`.
    pub fn prepare(&self, text: &mut String, next: &str) -> &'static str {
        if text.ends_with(SOFT_HYPHEN) {
            text.pop();
            return "";
        }
        let Some(stem) =
            text.strip_suffix(['-', '–', '—']).filter(|stem| stem.ends_with(char::is_alphanumeric))
        else {
            return " ";
        };
        let left = stem.rsplit(is_break).next().unwrap_or_default();
        let right = next.split(is_break).next().unwrap_or_default();
        let is_cased_alike =
            right.starts_with(char::is_lowercase) || !left.contains(char::is_lowercase);
        if !text.ends_with('-') || left.is_empty() || right.is_empty() || !is_cased_alike {
            return "";
        }
        let is_joined_known = self.knows(&format!("{left}{right}"));
        if !is_joined_known && matches!(right, "and" | "or") {
            // As in "pre- and post-war".
            return " ";
        }
        let is_compound =
            self.knows(&format!("{left}-{right}")) || (self.knows(left) && self.knows(right));
        if is_joined_known || !is_compound {
            text.pop();
        }
        ""
    }

    fn knows(&self, word: &str) -> bool {
        let words = self.words.get_or_init(|| {
            let own = self.blocks.iter().flat_map(whole_words);
            let own = own.flat_map(|word| word.split('-').chain([word]));
            COMMON_WORDS.lines().chain(own).map(str::to_lowercase).collect()
        });
        words.contains(&word.to_lowercase())
    }
}

fn is_break(letter: char) -> bool {
    !letter.is_alphabetic()
}

/// Yields a block's words, but for the halves on either side of a hyphen that ends a line.
fn whole_words(block: &Block) -> impl Iterator<Item = &str> {
    let is_cut = |index: usize| block.lines[index].text.ends_with(['-', SOFT_HYPHEN]);
    block.lines.iter().enumerate().flat_map(move |(index, line)| {
        let words: Vec<&str> = line
            .text
            .split(|letter| is_break(letter) && letter != '-')
            .filter(|it| !it.is_empty())
            .collect();
        let end = words.len().saturating_sub(is_cut(index).into());
        words.into_iter().take(end).skip((index > 0 && is_cut(index - 1)).into())
    })
}
