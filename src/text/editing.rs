//! Keeping spans true in a text box.

use super::Span;

/// The byte offset of a place that the DOM counts in UTF-16 units.
pub fn byte_offset(text: &str, utf16_offset: usize) -> usize {
    let mut units = 0;
    let is_past = |&(_, letter): &(usize, char)| {
        units += letter.len_utf16();
        units > utf16_offset
    };
    text.char_indices().find(is_past).map_or(text.len(), |(at, _)| at)
}

/// The one stretch in which two texts differ.
pub struct Edit {
    replaced: Span,
    inserted: usize,
}

impl Edit {
    pub fn between(old: &str, new: &str) -> Self {
        fn shared(left: impl Iterator<Item = char>, right: impl Iterator<Item = char>) -> usize {
            left.zip(right).take_while(|(left, right)| left == right).map(|(letter, _)| letter.len_utf8()).sum()
        }
        let start = shared(old.chars(), new.chars());
        let tail = shared(old[start..].chars().rev(), new[start..].chars().rev());
        Self { replaced: Span::new(start, old.len() - tail), inserted: new.len() - tail - start }
    }

    /// Where a span of the old text is in the new one, unless the edit touched it.
    pub fn follow(&self, span: Span) -> Option<Span> {
        let moved = |at: usize| at - self.replaced.end + self.replaced.start + self.inserted;
        if span.end <= self.replaced.start {
            Some(span)
        } else {
            (span.start >= self.replaced.end).then(|| Span::new(moved(span.start), moved(span.end)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_offsets_become_bytes() {
        let text = "🌱 Zoë’s";
        assert_eq!([0, 1, 2, 3, 6, 7, 99].map(|offset| byte_offset(text, offset)), [0, 0, 4, 5, 9, 12, 13]);
    }

    #[test]
    fn spans_follow_an_edit_unless_it_touches_them() {
        let (old, new) = ("Tarn é exports salt", "Tarn èè exports salt");
        let edit = Edit::between(old, new);
        let followed = [Span::new(0, 4), Span::new(5, 7), Span::new(16, 20)]
            .map(|span| edit.follow(span).map(|span| span.of(new)));
        assert_eq!(followed, [Some("Tarn"), None, Some("salt")]);
    }
}
