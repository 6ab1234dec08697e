//! A text, split once into tokens and sentences.

use std::ops::Range;

use super::{Span, sentences, tokens::tokenize};

/// A model reads at most this many tokens at once.
pub const WINDOW: usize = 100;

/// A reading is a text with its tokens and sentences. Ranges of `usize` count tokens; a [`Span`]
/// counts bytes.
pub struct Reading {
    text: String,
    tokens: Vec<Span>,
    sentences: Vec<Range<usize>>,
}

impl Reading {
    pub fn new(text: String) -> Self {
        let tokens = tokenize(&text);
        let sentences = sentences::split(&text, &tokens);
        Self { text, tokens, sentences }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn tokens(&self) -> &[Span] {
        &self.tokens
    }

    pub fn sentences(&self) -> &[Range<usize>] {
        &self.sentences
    }

    pub fn words(&self, tokens: Range<usize>) -> Vec<&str> {
        self.tokens[tokens].iter().map(|token| token.of(&self.text)).collect()
    }

    /// Returns the bytes from the first of some tokens to the last. There must be at least one.
    pub fn span(&self, tokens: Range<usize>) -> Span {
        Span::new(self.tokens[tokens.start].start, self.tokens[tokens.end - 1].end)
    }

    #[cfg(test)]
    pub fn phrase(&self, tokens: Range<usize>) -> &str {
        self.span(tokens).of(&self.text)
    }

    /// Returns the tokens that `span` touches, if any.
    pub fn tokens_in(&self, span: Span) -> Option<Range<usize>> {
        let first = self.tokens.partition_point(|token| token.end <= span.start);
        let end = self.tokens.partition_point(|token| token.start < span.end);
        (first < end && span.start < span.end).then_some(first..end)
    }

    /// Returns what a model reads for an answer: the sentences that hold it, cut to [`WINDOW`]
    /// tokens around it.
    pub fn window(&self, answer: &Range<usize>) -> Range<usize> {
        self.window_reaching(answer, 0)
    }

    /// Returns the [`Self::window`] with the sentence before and the one after.
    pub fn window_with_neighbours(&self, answer: &Range<usize>) -> Range<usize> {
        self.window_reaching(answer, 1)
    }

    fn window_reaching(&self, answer: &Range<usize>, sentences: usize) -> Range<usize> {
        let holding = |token| self.sentences.partition_point(|sentence| sentence.end <= token);
        let first = self.sentences[holding(answer.start).saturating_sub(sentences)].start;
        let end =
            self.sentences[(holding(answer.end - 1) + sentences).min(self.sentences.len() - 1)].end;
        let margin = WINDOW.saturating_sub(answer.len()) / 2;
        let start = answer.start.saturating_sub(margin).min(end.saturating_sub(WINDOW)).max(first);
        start..end.min(start + WINDOW)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_the_sentences_that_hold_the_answer() {
        let reading = Reading::new("One fell. Two rose up. Three sat.".into());
        assert_eq!(reading.phrase(reading.window(&(4..5))), "Two rose up.");
        assert_eq!(reading.phrase(reading.window(&(1..4))), "One fell. Two rose up.");
        assert_eq!(
            reading.phrase(reading.window_with_neighbours(&(8..9))),
            "Two rose up. Three sat."
        );
        assert_eq!(reading.phrase(reading.window_with_neighbours(&(4..5))), reading.text());
    }

    #[test]
    fn a_window_of_a_long_sentence_keeps_the_answer() {
        let reading =
            Reading::new("the barge carried wool and ".repeat(200) + "it reached Dunmere in 1822.");
        for answer in [0..1, 500..503, 1004..1005, 10..109] {
            let window = reading.window(&answer);
            assert_eq!(window.len(), WINDOW);
            assert!(
                window.start <= answer.start && answer.end <= window.end,
                "{answer:?} in {window:?}"
            );
        }
        assert_eq!(reading.window(&(10..400)), 10..110);
    }
}
