//! What a generator reads for a fact.
//!
//! A generator garbles long sentences, and cannot know what "he" stands for. So besides the whole
//! sentence it reads the answer's clause alone, with its subject named, and any aside that tells of
//! the answer as a sentence of its own.

use std::{ops::Range, rc::Rc};

use super::Subject;
use crate::{
    author::{
        facts::Fact,
        syntax::{Word, aside, clause::Clause, transform},
    },
    models::{
        generator::{Prompt, Request, Speller},
        vocabulary::Vocabulary,
    },
    text::{
        capitals::{Destination, is_positional},
        words::fold,
    },
};

/// One way to read a fact.
pub struct View {
    /// Whether it is an aside that was made a sentence.
    pub is_restated: bool,
    /// These questions were made by moving its own words, which are folded.
    pub transformed: Vec<Vec<String>>,
}

/// A fact's requests, each with its view.
pub fn of_fact<'a>(
    speller: &'a Speller<'a>,
    subject: &Subject,
    vocabulary: &Vocabulary,
) -> Vec<(Request<'a>, View)> {
    let fact = subject.fact;
    let key = fact.tokens();
    let earlier = Vec::from_iter(subject.earlier.iter().map(Rc::as_ref));
    let clause = Clause::around(&fact.tree, &fact.places, &earlier);
    let whole = Request { is_whole_sentence: true, ..request(speller, &fact.tree.words, &key) };
    let transformed = transform::questions(&clause, &fact.places, vocabulary);
    let mut all = Vec::new();
    match clause.as_sentence() {
        Some(words) => {
            all.push((whole, View { is_restated: false, transformed: Vec::new() }));
            all.push((request(speller, &words, &key), View { is_restated: false, transformed }));
        }
        None => all.push((whole, View { is_restated: false, transformed })),
    }
    if let Some((tree, places)) = aside::restated(&fact.tree, &fact.places) {
        let clause = Clause::around(&tree, &places, &[]);
        let words = clause.as_sentence().unwrap_or_else(|| tree.words.clone());
        let transformed = transform::questions(&clause, &places, vocabulary);
        all.push((request(speller, &words, &key), View { is_restated: true, transformed }));
    }
    all
}

pub fn prompt(speller: &Speller, fact: &Fact) -> Prompt {
    request(speller, &fact.tree.words, &fact.tokens()).prompt
}

/// Makes what a generator reads from `words`, which are a sentence or a clause of it.
fn request<'a>(speller: &'a Speller<'a>, words: &[Word], answer: &Range<usize>) -> Request<'a> {
    let reading = speller.reading;
    let tokens = Vec::from_iter(words.iter().map(|word| word.token));
    // A pronoun's stand-in may repeat the answer's words, and comes before them.
    let start =
        tokens.iter().rposition(|&token| token == answer.start).expect("a view holds its answer");
    let written = |word: &Word| {
        let as_read = reading.tokens().get(word.token).map_or("", |span| span.of(reading.text()));
        // "The", and a word after a glossary's colon, owe their capital to a place that they
        // may have left.
        let before = reading
            .tokens()
            .get(word.token.wrapping_sub(1))
            .map_or("", |span| span.of(reading.text()));
        let opens_gloss = is_positional(as_read, word.tag, Destination::Prompt { before });
        let is_article =
            as_read == "The" && word.token != tokens[0] && word.tag.entity.entity().is_none();
        let is_kept = fold(as_read) == word.text && !opens_gloss && !is_article;
        if is_kept { as_read.into() } else { word.text.clone() }
    };
    let prompt = Prompt {
        words: words.iter().map(written).collect(),
        tags: words.iter().map(|word| word.tag).collect(),
        answer: start..tokens.len().min(start + answer.len()),
        heads: Vec::new(),
    };
    Request { prompt, tokens, is_whole_sentence: false, speller }
}
