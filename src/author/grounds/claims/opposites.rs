//! False claims that turn a bound or a word into its opposite.
//!
//! An antonym contradicts a sentence only where it changes what is asserted. "Smaller loads
//! increase friction" may be as true as "larger loads increase friction", so only the predicate is
//! changed.

use super::{Change, SINGLE_EVENTS};
use crate::{
    author::{
        grounds::{
            bounds::{self, Bound},
            cues::Cues,
        },
        syntax::Tree,
    },
    text::tags::{Entity, Pos, Relation},
};

/// Each entry is a word and its opposite. A pair with `=` holds both ways, and one with `>` only
/// from left to right.
const OPPOSITES: &str = "increase=decrease increases=decreases increased=decreased \
    increasing=decreasing reduces>increases reduce>increase reduced>increased raises=lowers \
    rises=falls rise=fall rose=fell declined>grew declines>grows grew>shrank attract=repel \
    attracts=repels expands>contracts expanded>shrank strengthens=weakens strengthened=weakened \
    supported=opposed accepted=rejected won>lost encouraged=discouraged encourages=discourages \
    improved>worsened improves>worsens higher=lower highest=lowest larger=smaller \
    largest=smallest bigger>smaller biggest>smallest greater>smaller faster=slower \
    fastest=slowest longer=shorter longest=shortest stronger=weaker strongest=weakest \
    hotter=colder hottest=coldest warmer=cooler heavier=lighter heaviest=lightest thicker=thinner \
    wider=narrower older=younger oldest=youngest richer=poorer richest=poorest easier=harder \
    closer=farther closest=farthest better=worse more=less fewer>more most=least \
    positive=negative positively=negatively north=south east=west northern=southern \
    eastern=western northward=southward eastward=westward upward=downward \
    clockwise=counterclockwise legal=illegal stable=unstable soluble=insoluble likely=unlikely \
    visible=invisible voluntary=involuntary constitutional=unconstitutional \
    successful=unsuccessful popular=unpopular permanent=temporary rare>common cheap=expensive \
    identical>different strong=weak thick=thin hot=cold wet=dry rich=poor wealthy>poor tiny=huge \
    enormous>tiny slowly=quickly rapidly>slowly happy=unhappy sad>happy angry>pleased glad>sorry \
    beautiful=ugly cruel>kind wicked>kind brave>cowardly clever>foolish frightened>delighted \
    delighted>dismayed safe=dangerous harmful=harmless simple=complex easy=difficult";
/// These verbs have an opposite only when they stand alone: not in "rose to power".
static VERBS_OF_CHANGE: Cues =
    Cues::new("rise | rises | rose | fall | falls | fell | grew | declined");
/// Before one of these words a verb is part of an idiom, such as "fell asleep".
static PARTICLES: Cues = Cues::new("up | down | asleep | back | again | early");

/// Lists the changes that reverse a bound, such as "less than 5,000" for "more than 5,000".
pub fn opposite_bounds(tree: &Tree) -> impl Iterator<Item = Change> {
    let is_single_event = SINGLE_EVENTS.has(tree.text(tree.root()));
    let quantities = bounds::quantities(&tree.words).into_iter();
    quantities.filter(|quantity| quantity.bound == Bound::OneSided).filter_map(move |quantity| {
        let qualifier =
            Vec::from_iter(quantity.qualifier.clone().map(|at| tree.text(at))).join(" ");
        let entity = tree.entity(quantity.number.end - 1);
        let is_time = entity.is_some_and(Entity::is_time);
        let is_measure = matches!(entity, Some(Entity::Quantity | Entity::Money | Entity::Percent));
        let less = if is_time || is_measure { "less than" } else { "fewer than" };
        let opposite = match qualifier.as_str() {
            "more than" | "at least" | "no less than" | "no fewer than" => less,
            "over" if !is_time => less,
            "less than" | "fewer than" | "at most" | "no more than" => "more than",
            "before" if is_single_event => "after",
            "after" if is_single_event => "before",
            _ => return None,
        };
        Some(Change { places: quantity.qualifier, text: opposite.into() })
    })
}

fn opposite(word: &str) -> Option<&'static str> {
    OPPOSITES.split(' ').find_map(|pair| {
        let (one, other) = pair.split_once(['=', '>'])?;
        if one == word { Some(other) } else { (other == word && pair.contains('=')).then_some(one) }
    })
}

/// Lists the changes that reverse the predicate or its modifier, such as "falls" for "rises".
pub fn opposite_words(tree: &Tree) -> impl Iterator<Item = Change> {
    let quantities = bounds::quantities(&tree.words);
    tree.places().filter_map(move |at| {
        let text = opposite_in_place(tree, at)?;
        let is_verb = tree.pos(at).is_verb();
        let is_coordinated = tree
            .child(at, &[Relation::Conj])
            .is_some_and(|other| !is_verb || tree.subject(other).is_none());
        let is_bound = quantities.iter().any(|quantity| quantity.whole.contains(&at));
        let names_something = tree.entity(at).is_some() || tree.pos(at).is_noun();
        let is_reversible = !(is_coordinated || is_bound || names_something);
        (is_reversible && is_asserted(tree, at))
            .then(|| Change { places: at..at + 1, text: text.into() })
    })
}

/// Returns the opposite of the word at `at`, if that reads well before the next word.
fn opposite_in_place(tree: &Tree, at: usize) -> Option<&'static str> {
    let word = tree.text(at);
    let opposite = opposite(word)?;
    let next = tree.words.get(at + 1).map(|word| word.tag.pos);
    let has_complement =
        VERBS_OF_CHANGE.has(word) && !matches!(next, Some(Pos::Period | Pos::Comma | Pos::Rb));
    let has_particle = PARTICLES.at(&tree.words, at + 1).is_some();
    let is_idiom = tree.pos(at).is_verb() && (has_complement || has_particle);
    // "Least birds" is not the opposite of "most birds".
    let can_be_graded = matches!(next, Some(Pos::Jj | Pos::Rb | Pos::Vbn))
        || (opposite != "least" && next.is_some_and(Pos::is_noun));
    let is_misplaced = matches!(word, "more" | "less" | "most" | "least") && !can_be_graded;
    match opposite {
        _ if is_idiom || is_misplaced => None,
        "less" if next == Some(Pos::Nns) => Some("fewer"),
        _ => Some(opposite),
    }
}

/// Tells whether the word at `at` is the sentence's predicate, or modifies it.
fn is_asserted(tree: &Tree, at: usize) -> bool {
    let root = tree.root();
    let is_predicate = |at: usize| {
        let is_complement = matches!(tree.relation(at), Relation::Xcomp | Relation::Obj);
        at == root || (is_complement && tree.head(at) == root)
    };
    let head = tree.head(at);
    let is_modifier = matches!(tree.relation(at), Relation::Amod | Relation::Advmod);
    let is_under_adjective = tree.relation(head) == Relation::Amod && tree.head(head) == root;
    is_predicate(at) || (is_modifier && (is_predicate(head) || is_under_adjective))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::author::syntax::testing::tree;

    fn texts(changes: impl IntoIterator<Item = Change>) -> Vec<String> {
        changes.into_iter().map(|change| change.text).collect()
    }

    #[test]
    fn only_the_predicate_takes_its_opposite() {
        let rows =
            "Larger JJR 2 amod _; loads NNS 3 nsubj _; increase VBP 0 root _; friction NN 3 obj _";
        assert_eq!(texts(opposite_words(&tree(0, rows))), ["decrease"]);
        let rows = "Ada NNP 2 nsubj _; rose VBD 0 root _; to IN 4 case _; power NN 2 obl _";
        assert!(texts(opposite_words(&tree(0, rows))).is_empty());
    }

    #[test]
    fn a_date_changes_its_side_only_for_what_happens_once() {
        let flipped = |verb: &str| {
            let rows = format!(
                "Wars NNS 2 nsubj _; {verb} VBD 0 root _; after IN 4 case _; \
                 1940 CD 2 obl NER=B-DATE"
            );
            texts(opposite_bounds(&tree(0, &rows)))
        };
        assert_eq!([flipped("ended"), flipped("raged")], [vec!["before".to_string()], Vec::new()]);
    }
}
