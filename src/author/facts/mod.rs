//! What a reading offers to ask about. Each sentence is parsed when it is first needed, and only
//! once.

pub mod answers;
pub mod centrality;
pub mod interest;

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    rc::Rc,
};

use self::{answers::is_term, centrality::Centrality};
use super::syntax::{Tree, aside::is_explained, cast::speakers};
use crate::{
    error::Result,
    models::tagger::Tagger,
    text::{Reading, words::fold},
};

/// Wrong options come from this many of the statements nearest to an answer.
const NEARBY_STATEMENTS: usize = 24;
/// How far back a pronoun is followed.
const EARLIER_STATEMENTS: usize = 3;

/// A merit is in log-odds.
const CENTRALITY_WEIGHT: f32 = 2.0;
const TERM_MERIT: f32 = 0.7;
const KEY_TERM_MERIT: f32 = 4.0;

/// A phrase that could be an answer.
#[derive(Clone)]
pub struct Fact {
    pub tree: Rc<Tree>,
    /// Of `tree`.
    pub places: Range<usize>,
    /// How much it is worth asking about.
    pub merit: f32,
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

pub struct Facts<'a> {
    reading: &'a Reading,
    /// Token ranges, in order.
    pub statements: Vec<Range<usize>>,
    pub centrality: Centrality,
    cast: Rc<HashSet<String>>,
    /// By a sentence's tokens: its tree, and its facts, best first.
    parsed: HashMap<Range<usize>, (Rc<Tree>, Vec<Fact>)>,
}

impl<'a> Facts<'a> {
    pub fn new(
        reading: &'a Reading,
        statements: Vec<Range<usize>>,
        centrality: Centrality,
    ) -> Self {
        let words = Vec::from_iter(reading.words(0..reading.tokens().len()).into_iter().map(fold));
        Self {
            reading,
            statements,
            centrality,
            cast: speakers(&words).into(),
            parsed: HashMap::new(),
        }
    }

    async fn parse(&mut self, tagger: &Tagger, sentences: &[Range<usize>]) -> Result<()> {
        let new: Vec<_> =
            sentences.iter().filter(|tokens| !self.parsed.contains_key(tokens)).collect();
        let words: Vec<_> = new.iter().map(|&tokens| self.reading.words(tokens.clone())).collect();
        for ((tokens, words), (tags, dependencies)) in
            new.into_iter().zip(&words).zip(tagger.parse(&words).await?)
        {
            let mut tree = Tree::new(tokens.start, words, tags, dependencies);
            tree.cast = self.cast.clone();
            let tree = Rc::new(tree);
            let marked = self.centrality.key_terms_in(tokens);
            let mut all = Vec::from_iter(
                marked.map(|term| term.start - tokens.start..term.end - tokens.start),
            );
            let heads = Vec::from_iter(all.iter().map(|places| tree.head_of(places)));
            all.extend(
                answers::propose(&tree)
                    .into_iter()
                    .filter(|places| !heads.contains(&tree.head_of(places))),
            );
            let mut facts = Vec::from_iter(all.into_iter().map(|places| self.fact(&tree, places)));
            facts.sort_by(|left, right| right.merit.total_cmp(&left.merit));
            self.parsed.insert(tokens.clone(), (tree, facts));
        }
        Ok(())
    }

    fn fact(&self, tree: &Rc<Tree>, places: Range<usize>) -> Fact {
        let tokens = tree.tokens(places.clone());
        let head = tree.head_of(&places);
        let is_key = self.centrality.key_terms.contains(&tokens);
        let is_defined = is_term(tree, head)
            || (answers::is_defined(tree, head) || is_explained(tree, head)) && places.len() <= 4;
        let centrality =
            0.7 * self.centrality.of(tokens) + 0.3 * self.centrality.of(tree.tokens(tree.places()));
        let merit = interest::interest(tree, &places)
            + CENTRALITY_WEIGHT * centrality
            + TERM_MERIT * f32::from(is_defined)
            + KEY_TERM_MERIT * f32::from(is_key);
        Fact { tree: tree.clone(), places, merit, is_term: is_key || is_defined }
    }

    /// The facts of `statements`, in their order, and each one's best first.
    pub async fn of(&mut self, tagger: &Tagger, statements: &[Range<usize>]) -> Result<Vec<Fact>> {
        self.parse(tagger, statements).await?;
        Ok(statements.iter().flat_map(|tokens| self.parsed[tokens].1.clone()).collect())
    }

    /// An answer that the teacher chose. One that is longer than a window is cut.
    pub async fn given(&mut self, tagger: &Tagger, tokens: &Range<usize>) -> Result<Fact> {
        let window = self.reading.window(tokens);
        self.parse(tagger, std::slice::from_ref(&window)).await?;
        Ok(self.fact(
            &self.parsed[&window].0,
            tokens.start - window.start..tokens.end.min(window.end) - window.start,
        ))
    }

    /// Nearest first.
    pub async fn near(&mut self, tagger: &Tagger, token: usize) -> Result<Vec<Fact>> {
        let count = self.statements.len();
        let place = self.statements.partition_point(|tokens| tokens.end <= token);
        let first = place
            .saturating_sub(NEARBY_STATEMENTS / 2)
            .min(count.saturating_sub(NEARBY_STATEMENTS));
        let mut nearby = self.statements[first..count.min(first + NEARBY_STATEMENTS)].to_vec();
        nearby.sort_by_key(|tokens| tokens.start.abs_diff(token));
        self.of(tagger, &nearby).await
    }

    /// The statements that run up to `tree` in its paragraph, nearest first.
    pub async fn before(&mut self, tagger: &Tagger, tree: &Tree) -> Result<Vec<Rc<Tree>>> {
        let mut start = tree.words[0].token;
        let earlier = self.statements
            [..self.statements.partition_point(|tokens| tokens.end <= start)]
            .iter()
            .rev();
        let adjoins = |tokens: &&Range<usize>| {
            let next = std::mem::replace(&mut start, tokens.start);
            tokens.end == next
                && !self.reading.span(next - 1..next + 1).of(self.reading.text()).contains("\n\n")
        };
        let earlier = Vec::from_iter(earlier.take(EARLIER_STATEMENTS).take_while(adjoins).cloned());
        self.parse(tagger, &earlier).await?;
        Ok(earlier.iter().map(|tokens| self.parsed[tokens].0.clone()).collect())
    }
}
