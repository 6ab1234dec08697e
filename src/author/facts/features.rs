//! What the scores know of a fact without the checker.

use super::{Fact, centrality::Centrality, interest};
use crate::{
    author::scoring::{Feature, Features},
    text::{tags::Pos, words::PRONOUNS},
};

/// A sentence that has one of these among its first words goes on from the one before.
const LINKS: [&str; 5] = ["however", "thus", "but", "such", "then"];
const OPENING_WORDS: usize = 4;

pub fn of_fact(fact: &Fact, centrality: &Centrality) -> Features {
    let tree = &fact.tree;
    let head = fact.head();
    let leans_back =
        |at: usize| PRONOUNS.contains(&tree.text(at)) || LINKS.contains(&tree.text(at));
    let flags = [
        (Feature::IsTerm, fact.is_term),
        (Feature::IsName, tree.pos(head).is_proper_noun()),
        (Feature::IsNumber, fact.places.clone().any(|at| tree.pos(at) == Pos::Cd)),
        (Feature::IsClause, tree.pos(head).is_verb()),
        (Feature::IsStory, !tree.cast.is_empty()),
        (Feature::LeansBack, tree.places().take(OPENING_WORDS).any(leans_back)),
        (Feature::HasSpeech, tree.words.iter().any(|word| word.text == "\"")),
    ];
    Features::default().with(flags.map(|(feature, is_true)| (feature, f32::from(is_true)))).with([
        (Feature::Interest, interest::logit(fact)),
        (Feature::KeyCentrality, centrality.of(fact.tokens())),
        (Feature::SentenceCentrality, centrality.of(tree.tokens(tree.places()))),
        (Feature::KeyLength, (fact.places.len() as f32).ln()),
        (Feature::SentenceLength, (tree.words.len() as f32).ln()),
    ])
}
