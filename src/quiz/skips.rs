//! This module keeps skipped passages skipped when text is cut, moved, or pasted over with a
//! corrected copy.
//!
//! Such an edit says nothing of where a passage went. So the skipped sentences of the lines that it
//! touches are set aside, and each is looked for in the lines that it leaves: word for word, or
//! else nearly. One that is not there waits for a later paste.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Quiz, review::MAX_TYPED_BYTES, sources::MIN_WORD_OVERLAP, versions::hash};
use crate::text::{Reading, Span, editing::Edit};

/// A corrected sentence is looked for among so many of the sentences that have each of so many of
/// its rarest words.
const SENTENCES_PER_WORD: usize = 50;
const RAREST_WORDS: usize = 4;
/// Up to so much new text between two parts of a passage is taken for its rewritten middle.
const MAX_REWRITTEN_BYTES: usize = 600;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct CutSkips {
    sentences: Vec<CutSentence>,
    /// `others` holds the hashes of the sentences that stood beside them, which are no corrected
    /// forms of them.
    others: HashSet<u32>,
}

#[derive(Clone, Debug, PartialEq)]
struct CutSentence {
    text: String,
    /// `part` is the part of `text` that was skipped.
    part: Span,
    /// `start` is where it stood in the reading, and `passage` where its whole passage did.
    start: usize,
    passage: Span,
}

/// A `Piece` is a part of a passage, in the new text.
struct Piece {
    span: Span,
    /// `passage` is where its passage stood in the old text.
    passage: Span,
    was_cut: bool,
}

impl Quiz {
    /// Returns whether any of `span` is in a skipped passage.
    pub fn skips(&self, span: Span) -> bool {
        self.skipped.iter().any(|passage| passage.overlaps(span))
    }

    /// Replaces the reading as [`Self::set_reading`] does, and has skipped passages follow their
    /// words. It serves the teacher's own edits.
    pub fn change_reading(&mut self, text: String) {
        if self.skipped.is_empty() && self.cut_skips.sentences.is_empty() {
            return self.set_reading(text);
        }
        let old = self.reading.clone();
        let skipped = self.skipped.clone();
        self.set_reading(text);
        if let Some(followed) = self.cut_skips.follow(&old, &self.reading, &skipped) {
            self.skipped = followed;
        }
    }
}

impl CutSkips {
    /// Returns where the `skipped` passages of `old` are in `new`, or `None` if the edit was typed.
    fn follow(&mut self, old: &str, new: &str, skipped: &[Span]) -> Option<Vec<Span>> {
        let inserted = Edit::between(old, new).inserted();
        let replaced = Span::new(inserted.start, old.len() - (new.len() - inserted.end));
        if inserted.len().max(replaced.len()) <= MAX_TYPED_BYTES {
            return None;
        }
        let lines = whole_lines(old, replaced);
        let moved = |span: Span| match span.start >= replaced.end {
            true => Span::new(
                span.start - replaced.end + inserted.end,
                span.end - replaced.end + inserted.end,
            ),
            false => span,
        };
        let mut pieces = Vec::new();
        let mut touched = Vec::new();
        for &passage in skipped {
            let mut parts = vec![passage];
            if passage.overlaps(replaced) {
                touched.push(passage);
                parts =
                    vec![Span::new(passage.start, lines.start), Span::new(lines.end, passage.end)];
                parts.retain(|part| part.start < part.end && !part.of(old).trim().is_empty());
            }
            pieces.extend(parts.into_iter().map(|part| Piece {
                span: moved(part),
                passage,
                was_cut: false,
            }));
        }
        self.set_aside(old, lines, &touched);
        let index = SentenceIndex::new(new, whole_lines(new, inserted));
        pieces.extend(self.take_found(&index, inserted.len() > MAX_TYPED_BYTES));
        let passages = self.join(pieces, &index);
        if self.sentences.is_empty() {
            self.others.clear();
        }
        Some(passages)
    }

    fn set_aside(&mut self, text: &str, lines: Span, passages: &[Span]) {
        for sentence in sentences_in(text, lines) {
            let count = self.sentences.len();
            for &passage in passages.iter().filter(|passage| passage.overlaps(sentence)) {
                let start = passage.start.max(sentence.start) - sentence.start;
                let part = Span::new(start, passage.end.min(sentence.end) - sentence.start);
                self.sentences.push(CutSentence {
                    text: sentence.of(text).into(),
                    part,
                    start: sentence.start,
                    passage,
                });
            }
            if self.sentences.len() == count {
                self.others.insert(hash(sentence.of(text).bytes()));
            }
        }
    }

    fn take_found(&mut self, index: &SentenceIndex, was_pasted: bool) -> Vec<Piece> {
        let mut pieces = Vec::new();
        // Of sentences that are the same, the right one has moved about as far as the last one that
        // was found.
        let mut drift = 0;
        self.sentences.retain(|cut| {
            let same = index.same(&cut.text, cut.start.saturating_add_signed(drift));
            let Some(sentence) = same.or_else(|| index.most_like(&cut.text, &self.others)) else {
                return true;
            };
            let Some(span) = cut.part_in(sentence, index.text, was_pasted) else { return true };
            drift = sentence.start as isize - cut.start as isize;
            pieces.push(Piece { span, passage: cut.passage, was_cut: true });
            false
        });
        pieces
    }

    fn join(&self, mut pieces: Vec<Piece>, index: &SentenceIndex) -> Vec<Span> {
        let belong_together = |first: &Piece, second: &Piece| {
            if second.span.start < first.span.end {
                return true;
            }
            let gap = Span::new(first.span.end, second.span.start);
            let is_one_passage = first.passage == second.passage;
            if gap.of(index.text).trim().is_empty() {
                return is_one_passage || first.was_cut || second.was_cut;
            }
            let is_known = |it: &Span| {
                it.overlaps(gap) && self.others.contains(&hash(it.of(index.text).bytes()))
            };
            is_one_passage && gap.len() <= MAX_REWRITTEN_BYTES && !index.spans.iter().any(is_known)
        };
        pieces.sort_by_key(|piece| piece.span);
        let mut joined: Vec<Piece> = Vec::new();
        for mut piece in pieces {
            if let Some(last) = joined.pop_if(|last| belong_together(last, &piece)) {
                piece.span = Span::new(last.span.start, last.span.end.max(piece.span.end));
            }
            joined.push(piece);
        }
        joined.into_iter().map(|piece| piece.span).collect()
    }
}

impl CutSentence {
    /// Returns its skipped part in the `sentence` of `text` that it has become, or `None` if just
    /// that part was deleted.
    fn part_in(&self, sentence: Span, text: &str, was_pasted: bool) -> Option<Span> {
        if self.part.len() == self.text.len() {
            return Some(sentence);
        }
        let places = sentence.of(text).match_indices(self.part.of(&self.text)).map(|(at, _)| at);
        match places.min_by_key(|at| at.abs_diff(self.part.start)) {
            Some(at) => Some(Span::new(sentence.start + at, sentence.start + at + self.part.len())),
            None => was_pasted.then_some(sentence),
        }
    }
}

/// A `SentenceIndex` holds the sentences of some lines of `text`, to be looked up.
struct SentenceIndex<'a> {
    text: &'a str,
    spans: Vec<Span>,
    by_text: HashMap<&'a str, Vec<Span>>,
    by_word: HashMap<String, Vec<Span>>,
}

impl<'a> SentenceIndex<'a> {
    fn new(text: &'a str, lines: Span) -> Self {
        let mut index = Self {
            text,
            spans: sentences_in(text, lines),
            by_text: HashMap::new(),
            by_word: HashMap::new(),
        };
        for &span in &index.spans {
            index.by_text.entry(span.of(text)).or_default().push(span);
            for word in words(span.of(text)) {
                index.by_word.entry(word).or_default().push(span);
            }
        }
        index
    }

    fn same(&self, sentence: &str, near: usize) -> Option<Span> {
        self.by_text.get(sentence)?.iter().copied().min_by_key(|span| span.start.abs_diff(near))
    }

    /// Returns the sentence that shares most words with `sentence`, passing over those whose hashes
    /// are `ruled_out`.
    fn most_like(&self, sentence: &str, ruled_out: &HashSet<u32>) -> Option<Span> {
        let wanted = words(sentence);
        let mut holders = Vec::from_iter(wanted.iter().filter_map(|word| self.by_word.get(word)));
        holders.sort_by_key(|spans| spans.len());
        let rarest = holders.into_iter().take(RAREST_WORDS);
        let candidates = BTreeSet::from_iter(
            rarest.flat_map(|spans| spans.iter().copied().take(SENTENCES_PER_WORD)),
        );
        let free = candidates
            .into_iter()
            .filter(|span| !ruled_out.contains(&hash(span.of(self.text).bytes())));
        let scored = free.map(|span| {
            let found = words(span.of(self.text));
            (
                2.0 * wanted.intersection(&found).count() as f32
                    / (wanted.len() + found.len()) as f32,
                span,
            )
        });
        let (word_overlap, span) = scored.max_by(|left, right| left.0.total_cmp(&right.0))?;
        (word_overlap >= MIN_WORD_OVERLAP).then_some(span)
    }
}

fn words(sentence: &str) -> BTreeSet<String> {
    let words =
        sentence.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

fn whole_lines(text: &str, span: Span) -> Span {
    let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    Span::new(start, text[span.end..].find('\n').map_or(text.len(), |at| span.end + at))
}

fn sentences_in(text: &str, lines: Span) -> Vec<Span> {
    let reading = Reading::new(lines.of(text).into());
    let spans = reading.sentences().iter().map(|tokens| reading.span(tokens.clone()));
    spans.map(|span| Span::new(lines.start + span.start, lines.start + span.end)).collect()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    const MILL: &str = "The mill opened in 1822 beside the river. It ground rye for the whole valley. It burned down in May.";

    fn text() -> String {
        format!(
            "Ilsa Varn founded the guild in 1604.\n\n{MILL}\n\nThe school opened in 1850 beside the road. Tarn exports salt."
        )
    }

    /// Returns what is skipped after `edits`, each of which is a whole new reading.
    fn skipped_after(passage: &str, edits: &[&str]) -> Vec<String> {
        let mut quiz = Quiz::new(text());
        let start = quiz.reading.find(passage).unwrap();
        quiz.set_skipped(Span::new(start, start + passage.len()), true);
        for edit in edits {
            quiz.change_reading(edit.to_string());
        }
        quiz.skipped.iter().map(|span| span.of(&quiz.reading).into()).collect()
    }

    #[test]
    fn a_skip_stays_in_a_corrected_copy() {
        let outside = text().replace("Ilsa", "Elsa").replace("salt", "malt");
        assert_eq!(skipped_after(MILL, &[&outside]), [MILL]);
        assert_eq!(skipped_after("the whole valley", &[&outside]), ["the whole valley"]);
        for (wrong, right) in [
            ("The mill", "A mill"),
            ("rye", "wheat"),
            ("May", "June"),
            ("It ground rye for the whole valley", "Farmers brought their grain there"),
        ] {
            let copy = outside.replace(wrong, right);
            assert_eq!(skipped_after(MILL, &[&copy]), [MILL.replace(wrong, right)]);
            assert_eq!(skipped_after(MILL, &["", &copy]), [MILL.replace(wrong, right)]);
        }
    }

    #[test]
    fn a_skip_comes_back_with_its_text() {
        let text = text();
        for cut in [
            &text,
            MILL,
            &format!("{MILL}\n\n"),
            " It burned down in May.",
            "It ground rye for the whole valley. ",
        ] {
            assert_eq!(skipped_after(MILL, &[&text.replace(cut, ""), &text]), [MILL], "{cut}");
        }
        let without = text.replace(&format!("{MILL}\n\n"), "");
        assert_eq!(skipped_after(MILL, &[&without, &format!("{without}\n\n{MILL}")]), [MILL]);
        assert_eq!(skipped_after(MILL, &["", "Ferrite is a hard ceramic.", &text]), [MILL]);
    }

    #[test]
    fn a_skip_passes_to_no_other_text() {
        let nothing: [&str; 0] = [];
        assert_eq!(skipped_after(MILL, &[&text().replace(&format!("{MILL}\n\n"), "")]), nothing);
        assert_eq!(
            skipped_after("Tarn exports salt.", &["Ferrite is a ceramic. It is hard."]),
            nothing
        );
        assert_eq!(
            skipped_after(" beside the river", &[&text().replace(" beside the river", "")]),
            nothing
        );
        let with_more = text().replace(MILL, &format!("The miller came from Orvale. {MILL}"));
        assert_eq!(skipped_after(MILL, &[&with_more]), [MILL]);
    }

    #[test]
    fn after_any_edits_the_passages_are_in_the_text_in_order_and_apart() {
        let mut random = Rng::with_seed(9);
        let mut passages = 0;
        for _ in 0..200 {
            let mut quiz = Quiz::new(text());
            quiz.set_skipped(Span::new(10, 60), true);
            quiz.set_skipped(Span::new(90, 170), true);
            for _ in 0..6 {
                let mut letters: Vec<char> = quiz.reading.chars().collect();
                let start = random.usize(..=letters.len());
                let end = letters.len().min(start + random.usize(13..90));
                letters
                    .splice(start..end, random.choice(["", "é\n", "🌱. ", MILL]).unwrap().chars());
                quiz.change_reading(letters.into_iter().collect());
                assert!(
                    quiz.skipped.iter().all(|span| span.is_in(&quiz.reading) && !span.is_empty())
                );
                assert!(
                    quiz.skipped.is_sorted_by(|left, right| left.end <= right.start),
                    "{quiz:?}"
                );
                passages += quiz.skipped.len();
            }
        }
        assert!(passages > 500, "{passages}");
    }
}
