//! What a teacher asks about, by a phrase's place in its sentence. The table is fitted to the keys of
//! model-labelled quiz items.

use std::sync::LazyLock;

use super::{
    Fact,
    answers::{is_defined, is_term},
};
use crate::{
    author::scoring::Table,
    text::tags::{Entity, Relation},
};

static WEIGHTS: LazyLock<Table> = LazyLock::new(|| Table::new(include_str!("interest.tsv")));

/// The logit of the fact's being the key of a teacher's question.
pub fn logit(fact: &Fact) -> f32 {
    WEIGHTS.logit(&features(fact))
}

pub fn features(Fact { tree, places, .. }: &Fact) -> Vec<String> {
    let head = tree.head_of(places);
    let parent = tree.head(head);
    let relation = tree.relation(head);
    let entity = Entity::name_or_empty(tree.entity(head));
    let next = tree.words.get(places.end).map_or("", |word| word.tag.pos.name());
    let flags = [
        ("term", is_term(tree, head)),
        ("defined", is_defined(tree, head)),
        ("predicate", tree.child(head, &[Relation::Cop]).is_some()),
        ("cut", tree.pos(head).is_noun() && tree.noun_phrase(head, true).end > places.end),
        ("list", tree.child(head, &[Relation::Conj]).is_some_and(|other| places.contains(&other))),
        ("explained", tree.child(head, &[Relation::Appos]).is_some()),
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
    named
        .into_iter()
        .chain(flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.into()))
        .collect()
}
