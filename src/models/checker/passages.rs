//! Cutting a reading into the passages in which the checker rates sentences.
//!
//! A sentence's worth depends on its heading and its neighbours. Rating several at once gives each
//! that context, and the encoder still reads every word only once.

use std::ops::Range;

use crate::{
    clean::shapes::heading_level,
    text::{Reading, words::fold},
};

/// A passage has at most this many tokens, unless it is one sentence.
const MAX_TOKENS: usize = 125;

/// Sentences that follow one another under one heading. Its ranges count the reading's tokens.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    /// It is empty where there is none.
    pub heading: Range<usize>,
    pub sentences: Vec<Range<usize>>,
}

impl Passage {
    /// Its sentences' folded words.
    pub fn words(&self, reading: &Reading) -> Vec<String> {
        self.sentences.iter().flat_map(|tokens| reading.words(tokens.clone())).map(fold).collect()
    }

    /// Where each sentence is among [`Self::words`].
    pub fn places(&self) -> impl Iterator<Item = Range<usize>> {
        self.sentences.iter().scan(0, |end, tokens| {
            *end += tokens.len();
            Some(*end - tokens.len()..*end)
        })
    }
}

/// Groups `sentences`, which are in the reading's order.
pub fn passages(reading: &Reading, sentences: &[Range<usize>]) -> Vec<Passage> {
    let headings = Vec::from_iter(reading.sentences().iter().filter(|it| is_heading(reading, it)));
    let mut passages: Vec<Passage> = Vec::new();
    for sentence in sentences {
        let above = headings.partition_point(|heading| heading.end <= sentence.start);
        let heading = headings[..above].last().map_or(0..0, |&heading| heading.clone());
        let has_room = |passage: &&mut Passage| {
            let tokens: usize = passage.sentences.iter().map(Range::len).sum();
            passage.heading == heading && tokens + sentence.len() <= MAX_TOKENS
        };
        match passages.last_mut().filter(has_room) {
            Some(passage) => passage.sentences.push(sentence.clone()),
            None => passages.push(Passage { heading, sentences: vec![sentence.clone()] }),
        }
    }
    passages
}

/// Whether a sentence is a line of its own with a heading's shape.
pub fn is_heading(reading: &Reading, sentence: &Range<usize>) -> bool {
    let text = reading.text();
    let span = reading.span(sentence.clone());
    let opens_line = span.start == 0 || text[..span.start].ends_with('\n');
    opens_line && text[span.end..].starts_with('\n') && heading_level(span.of(text)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passage_ends_at_a_heading_and_when_it_is_full() {
        let long = "Clay holds water well. ".repeat(30);
        let reading =
            Reading::new(format!("Ada rowed home.\n\nSoils\n\n{long}\n\nRocks\n\nFlint chips."));
        let mut sentences = reading.sentences().to_vec();
        sentences.retain(|sentence| !is_heading(&reading, sentence));
        let found = passages(&reading, &sentences);
        let shown =
            found.iter().map(|it| (reading.words(it.heading.clone()).concat(), it.sentences.len()));
        let expected = [("", 1), ("Soils", 25), ("Soils", 5), ("Rocks", 1)];
        assert_eq!(Vec::from_iter(shown), expected.map(|(heading, count)| (heading.into(), count)));
        assert_eq!(Vec::from_iter(found[2].places().take(2)), [0..5, 5..10]);
    }
}
