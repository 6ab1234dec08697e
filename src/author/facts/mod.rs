//! The first stage: proposing facts to ask about.
//!
//! The parse offers every whole phrase of a sentence, and the checker adds the span that it expects
//! a teacher to take. A sentence is parsed when it is first needed, and only once.

pub mod answers;
pub mod centrality;
mod features;
pub mod interest;
mod ratings;

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    rc::Rc,
};

use self::{centrality::Centrality, ratings::Rating};
use super::{
    scoring::{Feature, Features},
    syntax::{Tree, aside::is_explained, cast::speakers},
};
use crate::{
    ask::ModelSet,
    error::Result,
    models::tagger::Tagger,
    text::{Reading, words::fold},
};

/// Wrong options come from this many of the statements nearest to an answer.
const NEARBY_STATEMENTS: usize = 24;
/// They also come from this many of the nearest statements that have a key term.
const NEARBY_KEY_TERMS: usize = 8;
/// A pronoun is followed back through this many statements.
const EARLIER_STATEMENTS: usize = 3;
/// A longer subject of "is" is a description, and no term.
const MAX_TERM_WORDS: usize = 4;

/// A phrase that could be an answer.
#[derive(Clone)]
pub struct Fact {
    pub tree: Rc<Tree>,
    /// These count the words of `tree`.
    pub places: Range<usize>,
    /// Whether the reading defines it, or marks it as key.
    pub is_term: bool,
}

impl Fact {
    pub fn tokens(&self) -> Range<usize> {
        self.tree.tokens(self.places.clone())
    }

    pub fn head(&self) -> usize {
        self.tree.head_of(&self.places)
    }
}

/// A fact, with all that the scores know of it before any question is written.
#[derive(Clone)]
pub struct Proposal {
    pub fact: Fact,
    pub features: Features,
}

struct Parsed {
    tree: Rc<Tree>,
    facts: Vec<Fact>,
}

pub struct Facts<'a> {
    reading: &'a Reading,
    /// These are ranges of tokens, in the reading's order.
    pub statements: Vec<Range<usize>>,
    pub centrality: Centrality,
    cast: Rc<HashSet<String>>,
    /// The key is a sentence's tokens.
    parsed: HashMap<Range<usize>, Parsed>,
}

impl<'a> Facts<'a> {
    pub fn new(
        reading: &'a Reading,
        statements: Vec<Range<usize>>,
        centrality: Centrality,
    ) -> Self {
        let words = Vec::from_iter(reading.words(0..reading.tokens().len()).into_iter().map(fold));
        let cast = speakers(&words).into();
        Self { reading, statements, centrality, cast, parsed: HashMap::new() }
    }

    async fn parse(&mut self, tagger: &Tagger, sentences: &[Range<usize>]) -> Result<()> {
        let new = Vec::from_iter(sentences.iter().filter(|it| !self.parsed.contains_key(it)));
        let words = Vec::from_iter(new.iter().map(|&tokens| self.reading.words(tokens.clone())));
        let parses = tagger.parse(&words).await?;
        for ((tokens, words), (tags, dependencies)) in new.into_iter().zip(&words).zip(parses) {
            let mut tree = Tree::new(tokens.start, words, tags, dependencies);
            tree.cast = self.cast.clone();
            let tree = Rc::new(tree);
            let terms = self.centrality.key_terms_in(tokens);
            let mut all =
                Vec::from_iter(terms.map(|it| it.start - tokens.start..it.end - tokens.start));
            let heads = Vec::from_iter(all.iter().map(|places| tree.head_of(places)));
            let phrases = answers::propose(&tree).into_iter();
            all.extend(phrases.filter(|places| !heads.contains(&tree.head_of(places))));
            let facts = all.into_iter().map(|places| self.fact(&tree, places)).collect();
            self.parsed.insert(tokens.clone(), Parsed { tree, facts });
        }
        Ok(())
    }

    fn fact(&self, tree: &Rc<Tree>, places: Range<usize>) -> Fact {
        let head = tree.head_of(&places);
        let is_key = self.centrality.key_terms.contains(&tree.tokens(places.clone()));
        let is_described = answers::is_defined(tree, head) || is_explained(tree, head);
        let is_defined =
            answers::is_term(tree, head) || (is_described && places.len() <= MAX_TERM_WORDS);
        Fact { tree: tree.clone(), places, is_term: is_key || is_defined }
    }

    fn proposal(&self, fact: Fact, rating: Option<&Rating>) -> Proposal {
        let parsed = &self.parsed[&fact.tree.tokens(fact.tree.places())];
        let is_checkers = parsed.facts.iter().all(|other| other.places != fact.places);
        let mut features = features::of_fact(&fact, &self.centrality);
        if let Some(rating) = rating {
            features = features
                .with(rating.features(&fact))
                .with([(Feature::IsCheckersKey, f32::from(is_checkers))]);
        }
        Proposal { fact, features }
    }

    /// The facts of `statements`, which are in the reading's order.
    pub async fn propose(
        &mut self,
        models: &ModelSet,
        statements: &[Range<usize>],
    ) -> Result<Vec<Proposal>> {
        self.parse(&models.tagger, statements).await?;
        let ratings = ratings::rate(models, self.reading, statements).await?;
        let mut proposals = Vec::new();
        for (tokens, rating) in statements.iter().zip(&ratings) {
            let Parsed { tree, facts } = &self.parsed[tokens];
            let more = rating.as_ref().and_then(|rating| rating.new_key(tree, facts));
            let all = facts.iter().cloned().chain(more.map(|places| self.fact(tree, places)));
            proposals.extend(all.map(|fact| self.proposal(fact, rating.as_ref())));
        }
        Ok(proposals)
    }

    /// An answer that the teacher chose. One that is longer than a window is cut.
    pub async fn given(&mut self, models: &ModelSet, tokens: &Range<usize>) -> Result<Proposal> {
        let window = [self.reading.window(tokens)];
        self.parse(&models.tagger, &window).await?;
        let rating = ratings::rate(models, self.reading, &window).await?.remove(0);
        let [window] = window;
        let places = tokens.start - window.start..tokens.end.min(window.end) - window.start;
        Ok(self.proposal(self.fact(&self.parsed[&window].tree, places), rating.as_ref()))
    }

    /// The facts that wrong options may come from, nearest first.
    pub async fn near(&mut self, tagger: &Tagger, token: usize) -> Result<Vec<Fact>> {
        let count = self.statements.len();
        let holding = |token: usize| self.statements.partition_point(|it| it.end <= token);
        let place = holding(token);
        let first = place
            .saturating_sub(NEARBY_STATEMENTS / 2)
            .min(count.saturating_sub(NEARBY_STATEMENTS));
        let mut nearby = Vec::from_iter(first..count.min(first + NEARBY_STATEMENTS));
        let mut terms = Vec::from_iter(self.centrality.key_terms.iter().map(|term| term.start));
        terms.retain(|&term| {
            self.statements.get(holding(term)).is_some_and(|it| it.contains(&term))
        });
        terms.sort_by_key(|term| term.abs_diff(token));
        nearby.extend(terms.into_iter().take(NEARBY_KEY_TERMS).map(holding));
        nearby.sort_by_key(|&index| (index.abs_diff(place), index));
        nearby.dedup();
        let nearby = Vec::from_iter(nearby.into_iter().map(|index| self.statements[index].clone()));
        self.parse(tagger, &nearby).await?;
        Ok(nearby.iter().flat_map(|tokens| self.parsed[tokens].facts.clone()).collect())
    }

    /// The statements that run up to `tree` in its paragraph, nearest first.
    pub async fn before(&mut self, tagger: &Tagger, tree: &Tree) -> Result<Vec<Rc<Tree>>> {
        let mut start = tree.words[0].token;
        let count = self.statements.partition_point(|tokens| tokens.end <= start);
        let adjoins = |tokens: &&Range<usize>| {
            let next = std::mem::replace(&mut start, tokens.start);
            tokens.end == next
                && !self.reading.span(next - 1..next + 1).of(self.reading.text()).contains("\n\n")
        };
        let earlier = self.statements[..count].iter().rev().take(EARLIER_STATEMENTS);
        let earlier = Vec::from_iter(earlier.take_while(adjoins).cloned());
        self.parse(tagger, &earlier).await?;
        Ok(earlier.iter().map(|tokens| self.parsed[tokens].tree.clone()).collect())
    }
}
