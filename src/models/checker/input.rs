//! The checker's three kinds of input, each `[CLS] first [SEP] text [SEP]`.
//!
//! | Kind | First | Text | Anchor | Spans |
//! |---|---|---|---|---|
//! | Question | The question | The sentences around its key | The question | The key |
//! | Options | The question, key and options | The key's sentence | The key | Each option |
//! | Passage | The heading | Some sentences | The heading | Each sentence |

use std::{collections::HashSet, ops::Range};

use super::{CheckerConfig, Passage};
use crate::{
    models::Design,
    nn::bert::{Sequence, SpecialToken},
    text::{
        Reading,
        words::{fold, is_content_word, rough_stem},
    },
};

const MAX_QUESTION_PIECES: usize = 48;
const MAX_OPTION_PIECES: usize = 16;
/// The question, its key and its options together leave room for a sentence.
const MAX_ITEM_PIECES: usize = 120;
const MAX_PIECES: usize = 208;
const MAX_WORD_PIECES: usize = 6;

/// Whether the other of the two texts has a word too.
#[derive(Clone, Copy)]
pub enum Match {
    None,
    Stem,
    /// It has the word after the same word.
    Bigram,
}

#[derive(Clone, Copy)]
pub enum Role {
    Plain,
    Passage,
    Key,
    Option,
}

#[derive(Clone, Copy)]
struct Piece {
    id: usize,
    matched: Match,
    role: Role,
}

/// Two texts as ids. All its ranges count pieces.
#[derive(Clone)]
pub struct CheckerInput {
    pub(super) sequence: Sequence,
    /// Each piece's [`Match`].
    pub(super) matches: Vec<usize>,
    /// Each piece's [`Role`].
    pub(super) roles: Vec<usize>,
    /// Where each of the text's words begins, and where the last one ends. Words that did not fit
    /// have none.
    pub(super) offsets: Vec<usize>,
    /// What the spans are compared with.
    pub(super) anchor: Range<usize>,
    /// A span that did not fit is empty.
    pub spans: Vec<Range<usize>>,
}

impl CheckerInput {
    pub fn len(&self) -> usize {
        self.sequence.ids.len()
    }

    /// The pieces of some of the text's `words`, if they fit.
    pub fn pieces_of(&self, words: &Range<usize>) -> Option<Range<usize>> {
        Some(*self.offsets.get(words.start)?..*self.offsets.get(words.end)?)
    }
}

fn folded(words: &[impl AsRef<str>]) -> Vec<String> {
    words.iter().map(|word| fold(word.as_ref())).collect()
}

impl Design<CheckerConfig> {
    /// A question on a `text`, of whose words `key` is the key, if it has one.
    pub fn question_input(
        &self,
        question: &[impl AsRef<str>],
        text: &[impl AsRef<str>],
        key: Option<&Range<usize>>,
    ) -> CheckerInput {
        let question = folded(question);
        let text = folded(text);
        let mut first = self.pieces(&question, &text, Role::Plain).concat();
        first.truncate(MAX_QUESTION_PIECES);
        let mut input = self.pair(first, self.pieces(&text, &question, Role::Plain));
        input.spans = vec![key.and_then(|key| input.pieces_of(key)).unwrap_or_default()];
        input
    }

    /// A question with its wrong `options`. Sharing one pass makes each cost only its own words.
    pub fn options_input(
        &self,
        question: &[impl AsRef<str>],
        text: &[impl AsRef<str>],
        key: &Range<usize>,
        options: &[&[String]],
    ) -> CheckerInput {
        let question = folded(question);
        let text = folded(text);
        let room = MAX_ITEM_PIECES.min(self.config.encoder.positions * 3 / 4);
        let mut first = self.pieces(&question, &text, Role::Plain).concat();
        first.truncate(MAX_QUESTION_PIECES);
        let separator = self.pieces(&[";".into()], &[], Role::Plain).concat();
        let key_words = &text[key.clone()];
        let mut append = |words: &[String], other: &[String], role| {
            let mut pieces = self.pieces(words, other, role).concat();
            pieces.truncate(MAX_OPTION_PIECES);
            if first.len() + separator.len() + pieces.len() > room {
                return 0..0;
            }
            first.extend(&separator);
            // `[CLS]` comes before them all.
            let start = 1 + first.len();
            first.extend(pieces);
            start..1 + first.len()
        };
        let anchor = append(key_words, &question, Role::Key);
        let spans = options.iter().map(|words| append(words, key_words, Role::Option)).collect();
        CheckerInput {
            anchor,
            spans,
            ..self.pair(first, self.pieces(&text, &question, Role::Plain))
        }
    }

    pub fn passage_input(&self, reading: &Reading, passage: &Passage) -> CheckerInput {
        let heading = folded(&reading.words(passage.heading.clone()));
        let text = passage.words(reading);
        let mut first = self.pieces(&heading, &text, Role::Passage).concat();
        first.truncate(MAX_OPTION_PIECES);
        let mut input = self.pair(first, self.pieces(&text, &heading, Role::Passage));
        let spans = passage.places().map(|words| input.pieces_of(&words).unwrap_or_default());
        input.spans = spans.collect();
        input
    }

    /// Joins the pieces of a first text to as many words of a second as fit.
    fn pair(&self, first: Vec<Piece>, second: Vec<Vec<Piece>>) -> CheckerInput {
        let limit = MAX_PIECES.min(self.config.encoder.positions);
        let mut offsets = vec![first.len() + 2];
        for word in &second {
            let end = offsets[offsets.len() - 1] + word.len();
            if end >= limit {
                break;
            }
            offsets.push(end);
        }
        let second = second[..offsets.len() - 1].concat();
        let ids = |pieces: &[Piece]| Vec::from_iter(pieces.iter().map(|piece| piece.id));
        let column = |value: fn(&Piece) -> usize| {
            let [first, second] = [&first, &second].map(|it| Vec::from_iter(it.iter().map(value)));
            [&[0], &first[..], &[0], &second, &[0]].concat()
        };
        CheckerInput {
            sequence: Sequence::new(&self.vocabulary.pieces, &ids(&first), &ids(&second)),
            matches: column(|piece| piece.matched as usize),
            roles: column(|piece| piece.role as usize),
            anchor: 0..offsets[0],
            spans: Vec::new(),
            offsets,
        }
    }

    /// The pieces of each of `words`, at least one, matched against the `other` text.
    fn pieces(&self, words: &[String], other: &[String], role: Role) -> Vec<Vec<Piece>> {
        let vocabulary = &self.vocabulary.pieces;
        let content = other.iter().filter(|word| is_content_word(word));
        let stems: HashSet<_> = content.map(|word| rough_stem(word)).collect();
        let of_word = |(at, word): (usize, &String)| {
            let matched = if at > 0 && other.windows(2).any(|pair| *pair == words[at - 1..=at]) {
                Match::Bigram
            } else if stems.contains(&rough_stem(word)) {
                Match::Stem
            } else {
                Match::None
            };
            let mut ids = vocabulary.tokenize(word, self.config.encoder.cased);
            ids.resize(ids.len().clamp(1, MAX_WORD_PIECES), vocabulary.special(SpecialToken::Unk));
            ids.into_iter().map(|id| Piece { id, matched, role }).collect()
        };
        words.iter().enumerate().map(of_word).collect()
    }
}
