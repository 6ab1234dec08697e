//! From what a teacher typed or selected to a span of the reading.

use super::{
    Reading, Span,
    tokens::tokenize,
    words::{fold, is_word},
};

impl Reading {
    /// Finds a typed phrase, as whole words in any letter case. A match that is not half of a
    /// hyphenated word is preferred, then one with the typed capitals, then the first.
    pub fn find(&self, phrase: &str) -> Option<Span> {
        self.find_all(phrase).into_iter().next()
    }

    /// Lists every match, in the order in which [`Reading::find`] prefers them.
    pub fn find_all(&self, phrase: &str) -> Vec<Span> {
        let wanted = folded(phrase, &parts(phrase, trim_stops(phrase, &tokenize(phrase))));
        if !wanted.iter().any(|part| is_word(part)) {
            return Vec::new();
        }
        let parts = parts(self.text(), self.tokens());
        let words = folded(self.text(), &parts);
        let starts = words.windows(wanted.len()).enumerate().filter(|(_, words)| *words == wanted);
        let mut spans: Vec<Span> = starts
            .map(|(first, _)| Span::new(parts[first].start, parts[first + wanted.len() - 1].end))
            .collect();
        spans.sort_by_cached_key(|&span| {
            let whole_tokens = self.tokens_in(span).is_some_and(|tokens| self.span(tokens) == span);
            (!whole_tokens, !phrase.contains(span.of(self.text())))
        });
        spans
    }

    /// Grows a selection to whole words, and drops the space or stop that a drag picks up.
    pub fn snap(&self, selection: Span) -> Option<Span> {
        let mut parts =
            parts(self.text(), trim_stops(self.text(), &self.tokens()[self.tokens_in(selection)?]));
        parts.retain(|part| part.overlaps(selection));
        let span = Span::new(parts.first()?.start, parts.last()?.end);
        is_word(span.of(self.text())).then_some(span)
    }
}

fn trim_stops<'a>(text: &str, tokens: &'a [Span]) -> &'a [Span] {
    let is_kept = |token: &Span| !matches!(token.of(text), "." | "," | ";" | ":" | "?" | "!");
    match (tokens.iter().position(is_kept), tokens.iter().rposition(is_kept)) {
        (Some(first), Some(last)) => &tokens[first..=last],
        _ => &[],
    }
}

/// Cuts tokens at hyphens and slashes, so that "15" is found in "15-year".
fn parts(text: &str, tokens: &[Span]) -> Vec<Span> {
    let mut parts = Vec::with_capacity(tokens.len());
    for token in tokens {
        let mut start = token.start;
        for (offset, joiner) in token.of(text).match_indices(['-', '/']) {
            let at = token.start + offset;
            parts.extend([Span::new(start, at), Span::new(at, at + joiner.len())]);
            start = at + joiner.len();
        }
        parts.push(Span::new(start, token.end));
    }
    parts.retain(|part| part.start < part.end);
    parts
}

/// Folds each part without its full stop, since an abbreviation's depends on what follows it.
fn folded(text: &str, parts: &[Span]) -> Vec<String> {
    parts.iter().map(|part| fold(part.of(text).trim_end_matches('.'))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_typed_answers_in_the_spelling_of_the_source() {
        let reading = Reading::new(
            "The Orvale co-op didn't pay $1,250.50 for the miller’s 40\u{a0}kg cart.".into(),
        );
        let found = |phrase| reading.find(phrase).map(|span| span.of(reading.text()));
        assert_eq!(found("$1,250.50"), Some("$1,250.50"));
        assert_eq!(found(" the miller's  40 KG cart. "), Some("the miller’s 40\u{a0}kg cart"));
        assert_eq!(found("orvale"), Some("Orvale"));
        assert_eq!(found("op"), Some("op"));
        for absent in ["tractor", "250", "mill", "", "$", "."] {
            assert_eq!(found(absent), None, "{absent}");
        }
    }

    #[test]
    fn prefers_a_whole_word_with_the_typed_capitals() {
        let reading = Reading::new("Tarnside and Tarn-born folk love a tarn, and Tarn.".into());
        assert_eq!(reading.find("Tarn"), Some(Span::new(45, 49)));
        assert_eq!(reading.find("tarn"), Some(Span::new(35, 39)));
    }

    #[test]
    fn a_selection_grows_to_words_and_keeps_its_place() {
        let reading = Reading::new("Tarn exports salt, while Belmor imports salt.".into());
        assert_eq!(reading.snap(Span::new(41, 45)), Some(Span::new(40, 44)));
        assert_eq!(reading.snap(Span::new(12, 19)), Some(Span::new(13, 17)));
        assert_eq!(reading.snap(Span::new(17, 19)), None);
        assert_eq!(reading.snap(Span::new(90, 99)), None);
    }
}
