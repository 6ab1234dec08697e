//! The phrases of a reading that could be answers. Each sentence is parsed when it is first needed, and only once.

use std::{collections::HashMap, ops::Range};

use super::{answers, options::Phrase};
use crate::{error::Result, models::tagger::Tagger, text::Reading};

/// Wrong options come from this many of the statements nearest to an answer.
const NEARBY_STATEMENTS: usize = 24;

pub struct Phrases<'a> {
    reading: &'a Reading,
    /// Token ranges, in order.
    pub statements: Vec<Range<usize>>,
    /// By a statement's first token: its phrases and their merits, best first.
    parsed: HashMap<usize, Vec<(Phrase, f32)>>,
}

impl<'a> Phrases<'a> {
    pub fn new(reading: &'a Reading, statements: Vec<Range<usize>>) -> Self {
        Self { reading, statements, parsed: HashMap::new() }
    }

    /// The phrases of `statements` with their merits. Each statement's best comes before any one's second best.
    pub async fn of(&mut self, tagger: &Tagger, statements: &[Range<usize>]) -> Result<Vec<&(Phrase, f32)>> {
        let new: Vec<_> = statements.iter().filter(|tokens| !self.parsed.contains_key(&tokens.start)).collect();
        let words: Vec<_> = new.iter().map(|&tokens| self.reading.words(tokens.clone())).collect();
        for ((tokens, words), (tags, tree)) in new.iter().zip(&words).zip(tagger.parse(&words).await?) {
            let place = |(words, merit): (Range<usize>, f32)| {
                (Phrase::new(self.reading, tokens.start + words.start..tokens.start + words.end, &tags[words]), merit)
            };
            self.parsed.insert(tokens.start, answers::propose(words, &tags, &tree).into_iter().map(place).collect());
        }
        let mut ranked: Vec<_> =
            statements.iter().flat_map(|tokens| self.parsed[&tokens.start].iter().enumerate()).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        Ok(ranked.into_iter().map(|(_, phrase)| phrase).collect())
    }

    pub async fn near(&mut self, tagger: &Tagger, token: usize) -> Result<Vec<&Phrase>> {
        let (count, place) = (self.statements.len(), self.statements.partition_point(|tokens| tokens.end <= token));
        let first = place.saturating_sub(NEARBY_STATEMENTS / 2).min(count.saturating_sub(NEARBY_STATEMENTS));
        let mut nearby = self.statements[first..count.min(first + NEARBY_STATEMENTS)].to_vec();
        nearby.sort_by_key(|tokens| tokens.start.abs_diff(token));
        Ok(self.of(tagger, &nearby).await?.into_iter().map(|(phrase, _)| phrase).collect())
    }
}
