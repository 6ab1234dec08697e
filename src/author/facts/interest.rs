//! What people ask about: a logistic regression over a phrase's traits. `scripts/data/interest.py` fits it.

use std::{collections::HashMap, ops::Range, sync::LazyLock};

use super::answers::{is_defined, is_term};
use crate::author::syntax::Tree;

static WEIGHTS: LazyLock<HashMap<&str, f32>> = LazyLock::new(|| {
    let rows = include_str!("interest.tsv").lines().filter_map(|line| line.split_once('\t'));
    rows.map(|(name, weight)| (name, weight.parse().expect("a number in each row"))).collect()
});

/// The log-odds that someone who asks about the sentence chooses these `places`, less those of a usual phrase.
pub fn interest(tree: &Tree, places: &Range<usize>) -> f32 {
    traits(tree, places).iter().filter_map(|name| WEIGHTS.get(name.as_str())).sum()
}

pub fn traits(tree: &Tree, places: &Range<usize>) -> Vec<String> {
    let head = tree.head_of(places);
    let (parent, relation, entity) = (tree.head(head), tree.relation(head), tree.entity(head));
    let next = tree.words.get(places.end).map_or("", |word| word.tag.pos.name());
    let flags = [
        ("term", is_term(tree, head)),
        ("defined", is_defined(tree, head)),
        ("predicate", tree.child(head, &["cop"]).is_some()),
        ("cut", tree.words[head].tag.pos.is_noun() && tree.noun_phrase(head, true).end > places.end),
        ("list", tree.child(head, &["conj"]).is_some_and(|other| places.contains(&other))),
        ("explained", tree.child(head, &["appos"]).is_some()),
        ("quoted", places.start > 0 && tree.text(places.start - 1) == "\""),
    ];
    let named = [
        format!("role={relation}"),
        format!("role={relation},above={}", tree.relation(parent)),
        format!("role={relation},opener={}", tree.opener(head)),
        format!("role={relation},pos={}", tree.pos(head)),
        format!("entity={entity}"),
        format!("pos={}", tree.pos(head)),
        format!("length={}", places.len().min(10)),
        format!("depth={}", tree.ancestors(head).count().min(6)),
        format!("first={}", tree.text(places.start)),
        format!("head={}", tree.text(head)),
        format!("above={}", tree.text(parent)),
        format!("next={next}"),
    ];
    named.into_iter().chain(flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.into())).collect()
}
