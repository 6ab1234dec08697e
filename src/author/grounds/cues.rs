//! Lists of words and short phrases that signal something, such as a denial or a bound.

use std::{collections::HashMap, ops::Range, sync::OnceLock};

/// Cues are folded phrases, listed with bars between them and spaces between their tokens.
pub struct Cues {
    /// These phrases come from a list that other modules use too.
    shared: &'static [&'static str],
    list: &'static str,
    /// The phrases are indexed by their first token, since every token of a reading is looked up.
    by_first: OnceLock<HashMap<&'static str, Vec<Vec<&'static str>>>>,
}

impl Cues {
    pub const fn new(list: &'static str) -> Self {
        Self::extending(&[], list)
    }

    /// Makes cues of the `shared` phrases and those in `list`.
    pub const fn extending(shared: &'static [&'static str], list: &'static str) -> Self {
        Self { shared, list, by_first: OnceLock::new() }
    }

    fn opening_with(&self, word: &str) -> &[Vec<&'static str>] {
        let by_first = self.by_first.get_or_init(|| {
            let mut by_first = HashMap::<_, Vec<_>>::new();
            for phrase in self.shared.iter().copied().chain(self.list.split('|')) {
                let tokens = Vec::from_iter(phrase.split_whitespace());
                by_first.entry(tokens[0]).or_default().push(tokens);
            }
            by_first
        });
        by_first.get(word).map_or(&[], Vec::as_slice)
    }

    /// Tells whether `word` alone is a cue.
    pub fn has(&self, word: &str) -> bool {
        self.opening_with(word).iter().any(|phrase| phrase.len() == 1)
    }

    /// Finds the longest cue that starts at `start`.
    pub fn at(&self, words: &[impl AsRef<str>], start: usize) -> Option<Range<usize>> {
        let rest = words.get(start..)?;
        let is_there = |phrase: &&Vec<&str>| {
            phrase.iter().copied().eq(rest.iter().take(phrase.len()).map(AsRef::as_ref))
        };
        let length = self
            .opening_with(rest.first()?.as_ref())
            .iter()
            .filter(is_there)
            .map(Vec::len)
            .max()?;
        Some(start..start + length)
    }

    /// Finds the longest cue that ends just before `end`.
    pub fn ending_at(&self, words: &[impl AsRef<str>], end: usize) -> Option<Range<usize>> {
        const MAX_TOKENS: usize = 5;
        (end.saturating_sub(MAX_TOKENS)..end)
            .find_map(|start| self.at(&words[..end], start).filter(|cue| cue.end == end))
    }

    /// Finds the first cue in `words`.
    pub fn find(&self, words: &[impl AsRef<str>]) -> Option<Range<usize>> {
        (0..words.len()).find_map(|start| self.at(words, start))
    }

    pub fn occur_in(&self, words: &[impl AsRef<str>]) -> bool {
        self.find(words).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_whole_cue_is_found() {
        let cues = Cues::new("no | no more than | more than");
        let words = ["had", "no", "more", "than", "nine", "no", "more"];
        assert_eq!([cues.find(&words), cues.ending_at(&words, 4)], [Some(1..4), Some(1..4)]);
        assert_eq!(
            [cues.at(&words, 5), cues.at(&words, 6), cues.at(&words, 9)],
            [Some(5..6), None, None]
        );
        assert!(cues.has("no") && !cues.has("more"));
        let extended = Cues::extending(&["more than"], "had");
        assert_eq!([extended.at(&words, 0), extended.at(&words, 2)], [Some(0..1), Some(2..4)]);
    }
}
