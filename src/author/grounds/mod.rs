//! The grounds on which a key may be called right, and a claim or an option wrong.
//!
//! The generators and the checker judge how a question reads. Whether it is true is decided here,
//! from the reading alone: each sentence's [`Status`], each number's bound, and each name's
//! aliases. Where the reading gives no grounds, the author asks something else.

pub mod animacy;
pub mod bounds;
pub mod claims;
mod cues;
pub mod exclusion;
mod exercises;
pub mod fidelity;
mod myths;
pub mod names;
pub mod people;
mod scope;
mod status;

use std::{collections::HashMap, ops::Range};

use self::names::{Aliases, meaning};
pub use self::status::Status;
use crate::text::{
    Reading,
    words::{fold, is_word},
};

/// Of the sentences that have a word, only this many are compared, which bounds the time on a book.
const MAX_COMPARED: usize = 300;

/// A sentence holds what the rules need of it, none of which takes a parse.
struct Sentence {
    tokens: Range<usize>,
    /// The words are folded.
    words: Vec<String>,
    opens_line: bool,
    ends_line: bool,
}

impl Sentence {
    /// Tells whether the sentence is a line of its own that heads or leads in to what follows.
    fn is_title(&self) -> bool {
        let is_stopped = self.words.last().is_some_and(|last| !is_word(last) && last != ":");
        let is_heading = self.opens_line && !is_stopped;
        let is_lead_in = self.words.last().is_some_and(|last| last == ":");
        self.ends_line && (is_heading || is_lead_in)
    }
}

/// The grounds are what is known of a whole reading before any of it is parsed.
pub struct Grounds {
    sentences: Vec<Sentence>,
    statuses: Vec<Status>,
    aliases: Aliases,
    /// Each word of [`meaning`] maps to the sentences that have it, in order.
    mentions: HashMap<String, Vec<usize>>,
}

impl Grounds {
    pub fn new(reading: &Reading) -> Self {
        let spans = reading.tokens();
        let breaks_line = |next: usize| {
            next == 0
                || next == spans.len()
                || reading.text()[spans[next - 1].end..spans[next].start].contains('\n')
        };
        let sentences = Vec::from_iter(reading.sentences().iter().map(|tokens| Sentence {
            tokens: tokens.clone(),
            words: reading.words(tokens.clone()).into_iter().map(fold).collect(),
            opens_line: breaks_line(tokens.start),
            ends_line: breaks_line(tokens.end),
        }));
        let mut mentions = HashMap::<_, Vec<_>>::new();
        for (index, sentence) in sentences.iter().enumerate() {
            for word in meaning(&sentence.words) {
                let holders = mentions.entry(word).or_default();
                if holders.last() != Some(&index) {
                    holders.push(index);
                }
            }
        }
        let statuses = status::statuses(reading, &sentences);
        Self { aliases: Aliases::new(reading, &sentences), statuses, sentences, mentions }
    }

    /// Returns the status of the sentence that has `token`.
    pub fn status(&self, token: usize) -> Status {
        self.statuses[self.sentence_of(token)]
    }

    fn sentence_of(&self, token: usize) -> usize {
        self.sentences.partition_point(|sentence| sentence.tokens.end <= token)
    }

    fn mentions(&self, sentence: usize, word: &String) -> bool {
        self.mentions.get(word).is_some_and(|holders| holders.binary_search(&sentence).is_ok())
    }

    /// Yields the sentences that have all of `phrase`, which is a [`meaning`].
    fn sentences_with(&self, phrase: &[String]) -> impl Iterator<Item = usize> {
        let holders =
            phrase.iter().map(|word| self.mentions.get(word).map_or(&[][..], Vec::as_slice));
        let rarest = holders.min_by_key(|holders| holders.len()).unwrap_or_default();
        let has_all =
            move |&sentence: &usize| phrase.iter().all(|word| self.mentions(sentence, word));
        rarest.iter().copied().take(MAX_COMPARED).filter(has_all)
    }

    /// Tells whether a sentence other than `own` says of `phrase` most of what is `told`. Both are
    /// a [`meaning`].
    fn tells_elsewhere(&self, own: usize, phrase: &[String], told: &[String]) -> bool {
        let tells = |sentence: usize| {
            5 * told.iter().filter(|word| self.mentions(sentence, word)).count() >= 3 * told.len()
        };
        self.sentences_with(phrase).any(|sentence| sentence != own && tells(sentence))
    }
}
