//! The words that a model knows, each in its usual spelling.

use std::collections::HashMap;

use crate::{
    nn::{beam::UNKNOWN, bert::WordPieces},
    text::words::fold,
};

/// The ids of `nn::beam`. The tokenizer never makes such a token, so typed look-alikes stay plain
/// text.
pub const SYMBOLS: [&str; 4] = ["<pad>", "<unk>", "<s>", "</s>"];

/// The standard deviation of a word vector's numbers, whether random or pretrained.
pub const WORD_SPREAD: f32 = 0.4;

/// The words of a model, by id. They are looked up by their folded form.
pub struct Vocabulary {
    spellings: Vec<String>,
    ids: HashMap<String, usize>,
    /// The pieces are those of the model's BERT, if it has one.
    pub pieces: WordPieces,
}

impl Vocabulary {
    pub fn new(spellings: Vec<String>) -> Self {
        let ids = spellings.iter().enumerate().map(|(id, word)| (fold(word), id)).collect();
        Self { spellings, ids, pieces: WordPieces::default() }
    }

    pub fn with_pieces(self, pieces: WordPieces) -> Self {
        Self { pieces, ..self }
    }

    /// Gives the lines that are stored: the words and then, after an empty line, any pieces.
    pub fn to_lines(&self) -> Vec<String> {
        let gap = (!self.pieces.spellings().is_empty()).then(String::new);
        self.spellings
            .iter()
            .cloned()
            .chain(gap)
            .chain(self.pieces.spellings().iter().cloned())
            .collect()
    }

    pub fn from_lines(lines: Vec<String>) -> Self {
        let mut lines = lines.into_iter();
        let words = lines.by_ref().take_while(|line| !line.is_empty()).collect();
        Self::new(words).with_pieces(WordPieces::new(lines.collect()))
    }

    /// Makes a vocabulary of [`SYMBOLS`] and then the distinct words of `ranked` (folded), up to
    /// `size` in all.
    pub fn ranked<'a>(
        ranked: impl IntoIterator<Item = &'a str>,
        size: usize,
        counts: &WordCounts,
    ) -> Self {
        let mut seen = std::collections::HashSet::new();
        let distinct = SYMBOLS.into_iter().chain(ranked).filter(|word| seen.insert(*word));
        Self::new(distinct.take(size).map(|word| counts.usual_spelling(word).into()).collect())
    }

    pub fn len(&self) -> usize {
        self.spellings.len()
    }

    pub fn spellings(&self) -> &[String] {
        &self.spellings
    }

    pub fn get(&self, folded: &str) -> Option<usize> {
        self.ids.get(folded).copied()
    }

    pub fn id(&self, folded: &str) -> usize {
        self.get(folded).unwrap_or(UNKNOWN)
    }

    pub fn spelling(&self, folded: &str) -> Option<&str> {
        self.get(folded).map(|id| self.spellings[id].as_str())
    }
}

/// How often each folded word is used, and in which spellings.
#[derive(Default)]
pub struct WordCounts(HashMap<String, Usage>);

#[derive(Default)]
struct Usage {
    count: usize,
    /// Only the uses that did not begin a sentence count for a spelling.
    spellings: HashMap<String, usize>,
}

impl WordCounts {
    pub fn add_sentence(&mut self, words: &[String]) {
        for (place, word) in words.iter().enumerate() {
            let usage = self.add(fold(word));
            if place > 0 {
                *usage.spellings.entry(word.clone()).or_default() += 1;
            }
        }
    }

    pub fn add_word(&mut self, folded: String) {
        self.add(folded);
    }

    fn add(&mut self, folded: String) -> &mut Usage {
        let usage = self.0.entry(folded).or_default();
        usage.count += 1;
        usage
    }

    pub fn count(&self, folded: &str) -> usize {
        self.0.get(folded).map_or(0, |usage| usage.count)
    }

    /// Lists the folded words, commonest first.
    pub fn ranking(&self) -> Vec<&str> {
        let mut words: Vec<_> = self
            .0
            .iter()
            .map(|(word, usage)| (std::cmp::Reverse(usage.count), word.as_str()))
            .collect();
        words.sort_unstable();
        words.into_iter().map(|(_, word)| word).filter(|word| !word.is_empty()).collect()
    }

    /// Gives a word's commonest spelling. Titles and names lend capitals to many common words, so
    /// lower case wins with a fifth of the uses.
    pub fn usual_spelling<'a>(&'a self, folded: &'a str) -> &'a str {
        let spellings = self.0.get(folded).into_iter().flat_map(|usage| &usage.spellings);
        let weighed = spellings.map(|(spelling, &count)| {
            (if spelling == folded { 4 * count } else { count }, spelling)
        });
        weighed.max().map_or(folded, |(_, spelling)| spelling)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_by_count_and_learns_capitals_from_inside_sentences() {
        let mut counts = WordCounts::default();
        for sentence in ["Salt left Tarn", "Salt and salt left Tarn", "Wool"] {
            counts.add_sentence(&sentence.split(' ').map(String::from).collect::<Vec<_>>());
        }
        let vocabulary = Vocabulary::ranked(counts.ranking(), 7, &counts);
        assert_eq!(vocabulary.spellings()[4..], ["salt", "left", "Tarn"]);
        assert_eq!((vocabulary.id("tarn"), vocabulary.id("wool")), (6, UNKNOWN));
    }
}
