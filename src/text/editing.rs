//! Keeping spans true in a text box.
//!
//! A text box reports only its new text. One keystroke or paste changes one stretch, so the common
//! prefix and suffix of the two texts find it without a diff.

use super::Span;

/// Converts an offset that the DOM counts in UTF-16 units to bytes.
pub fn byte_offset(text: &str, utf16_offset: usize) -> usize {
    let mut units = 0;
    let is_past = |&(_, letter): &(usize, char)| {
        units += letter.len_utf16();
        units > utf16_offset
    };
    text.char_indices().find(is_past).map_or(text.len(), |(at, _)| at)
}

/// An edit is the one stretch in which two texts differ.
pub struct Edit<'a> {
    /// This span of the old text is gone.
    replaced: Span,
    /// This many bytes took its place.
    inserted: usize,
    new: &'a str,
}

impl<'a> Edit<'a> {
    pub fn between(old: &str, new: &'a str) -> Self {
        fn shared(left: impl Iterator<Item = char>, right: impl Iterator<Item = char>) -> usize {
            left.zip(right)
                .take_while(|(left, right)| left == right)
                .map(|(letter, _)| letter.len_utf8())
                .sum()
        }
        let start = shared(old.chars(), new.chars());
        let tail = shared(old[start..].chars().rev(), new[start..].chars().rev());
        Self {
            replaced: Span::new(start, old.len() - tail),
            inserted: new.len() - tail - start,
            new,
        }
    }

    /// Returns the new text.
    pub fn text(&self) -> &'a str {
        self.new
    }

    /// Returns the span of the new text that was typed.
    pub fn inserted(&self) -> Span {
        Span::new(self.replaced.start, self.replaced.start + self.inserted)
    }

    pub fn touches(&self, span: Span) -> bool {
        self.replaced.overlaps(span)
    }

    pub fn replaces(&self, span: Span) -> bool {
        self.replaced.contains(span)
    }

    /// Moves a span as [`Self::stretch`] does, but one that the edit runs out of keeps only its
    /// untouched part.
    pub fn clip(&self, span: Span) -> Span {
        match self.stretch(span) {
            stretched if !self.touches(span) || span.contains(self.replaced) => stretched,
            _ if span.start < self.replaced.start => Span::new(span.start, self.replaced.start),
            stretched => Span::new(self.inserted().end, stretched.end),
        }
    }

    /// Moves a span of the old text to the new one. It takes in what was typed inside it or into
    /// its first or last word.
    pub fn stretch(&self, span: Span) -> Span {
        let old = self.replaced;
        let new = self.inserted();
        let moved = |at: usize| at - old.end + new.end;
        let is_letter = |letter: Option<char>| letter.is_some_and(char::is_alphanumeric);
        let is_word = !new.is_empty() && new.of(self.new).chars().all(char::is_alphanumeric);
        let joins_start =
            is_word && (span.is_empty() || is_letter(self.new[new.end..].chars().next()));
        let joins_end =
            is_word && (span.is_empty() || is_letter(self.new[..new.start].chars().next_back()));
        let is_before = span.start > old.end || (span.start == old.end && !joins_start);
        let is_after = span.end < old.start || (span.end == old.start && !joins_end);
        let start = if is_before { moved(span.start) } else { span.start.min(old.start) };
        Span::new(start, if is_after { span.end.max(start) } else { moved(span.end.max(old.end)) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_offsets_become_bytes() {
        let text = "🌱 Zoë’s";
        assert_eq!(
            [0, 1, 2, 3, 6, 7, 99].map(|offset| byte_offset(text, offset)),
            [0, 0, 4, 5, 9, 12, 13]
        );
    }

    #[test]
    fn a_span_takes_in_only_what_joins_its_words() {
        let old = "Tarn é exports salt.";
        let span = Span::new(8, 15);
        for (new, expected) in [
            ("Tarn èè exports salt.", "exports"),
            ("Tarn é reexports salt.", "reexports"),
            ("Tarn é exported salt.", "exported"),
            ("Tarn é exports, salt.", "exports"),
            ("Tarn é (exports salt.", "exports"),
            ("Tarn salt.", ""),
        ] {
            assert_eq!(Edit::between(old, new).stretch(span).of(new).trim(), expected, "{new}");
        }
    }
}
