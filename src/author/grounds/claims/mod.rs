//! False claims: a sentence changed so that the reading contradicts it.
//!
//! Swapping a phrase for another is not enough, since "Silver is a metal" is as true as "Gold is a
//! metal". A claim is false only if its sentence leaves no room for it: it has another exact
//! number, the opposite bound or word, no denial where the sentence has one, or another bearer of a
//! role that only one can have.

mod denial;
mod opposites;
mod uniqueness;

use std::ops::Range;

use self::{
    denial::{with_denial, without_denial},
    opposites::{opposite_bounds, opposite_words},
    uniqueness::has_one_bearer,
};
use super::{
    Grounds, Status,
    cues::Cues,
    exclusion::{bound, is_open},
    names::{meaning, meaning_around},
    scope::{Scope, scopes},
};
use crate::{
    author::{
        facts::{Fact, answers::is_term},
        options::{Distractor, numbers},
        syntax::Tree,
    },
    models::vocabulary::Vocabulary,
    text::{
        Reading,
        tags::{Entity, Pos, Relation},
        words::folded_words,
    },
};

/// With one of these words, a sentence and its opposite may both be true.
static HEDGES: Cues = Cues::new(
    "may | might | could | can | some | sometimes | often | occasionally | many | several | few
    | perhaps | possibly | either | or | such as | for example | for instance | other | others
    | at times | one of",
);
/// Each of these verbs tells of what happens to a thing once, and is one person's doing.
static SINGLE_EVENTS: Cues = Cues::new(
    "founded | invented | wrote | written | discovered | painted | composed | built | designed
    | born | died | assassinated | killed | coined | established | created | drafted | published
    | completed | ended | began | patented | sculpted",
);

/// A change puts other words in some places of a fact's sentence.
#[derive(Debug, PartialEq)]
pub struct Change {
    pub places: Range<usize>,
    pub text: String,
}

impl Grounds {
    /// Returns the change that denies the sentence of `fact`. It is the last resort, since students
    /// learn to distrust a "not".
    pub fn deny(&self, fact: &Fact, vocabulary: &Vocabulary) -> Option<Change> {
        let is_plain = self.status(fact.tokens().start) == Status::Asserted
            && scopes(&fact.tree.words).is_empty();
        with_denial(&fact.tree, vocabulary).filter(|_| is_plain)
    }

    /// Lists the changes that make the sentence of `fact` false, best first. `options` are its
    /// wrong options.
    pub fn falsify(&self, reading: &Reading, fact: &Fact, options: &[Distractor]) -> Vec<Change> {
        let tree = &fact.tree;
        let status = self.status(fact.tokens().start);
        let scopes = scopes(&tree.words);
        let root = tree.root();
        // Of what did not happen in 1919, nothing follows for 1923.
        let governs_root = |scope: &Scope| {
            scope.places.contains(&root) || (scope.is_denied() && tree.head(scope.cue) == root)
        };
        if !status.is_true() || has_speech(tree) {
            return Vec::new();
        } else if scopes.iter().any(governs_root) {
            return Vec::from_iter(without_denial(tree).filter(|_| !HEDGES.occur_in(&tree.words)));
        }
        let key = reading.span(fact.tokens()).of(reading.text());
        let substitutes = match is_open(fact) {
            true => Vec::new(),
            false if is_amount(fact) => numbers::contradicting(key, bound(fact)),
            false => options
                .iter()
                .filter(|option| has_one_bearer(fact, option.kinship))
                .map(|it| it.text.clone())
                .collect(),
        };
        let mut changes = Vec::from_iter(
            substitutes.into_iter().map(|text| Change { places: fact.places.clone(), text }),
        );
        changes.extend(opposite_bounds(tree).chain(opposite_words(tree)));
        let own = self.sentence_of(fact.tokens().start);
        changes.retain(|change| {
            let told = meaning_around(&tree.words, &change.places);
            let said = meaning(&folded_words(&change.text));
            let head = tree.head_of(&change.places);
            is_in_main_claim(tree, head)
                && !bears_on(&HEDGES, tree, head)
                && !scopes.iter().any(|scope| scope.touches(&change.places))
                && !self.tells_elsewhere(own, &said, &told)
        });
        changes
    }
}

fn has_speech(tree: &Tree) -> bool {
    tree.words.iter().any(|word| word.text == "\"")
}

/// Tells whether one of `cues` modifies `place`, a phrase that holds it, or the subject of one.
fn bears_on(cues: &Cues, tree: &Tree, place: usize) -> bool {
    let holders = Vec::from_iter(tree.ancestors(place));
    let is_modified = |at: usize| {
        holders.contains(&at) || holders.iter().any(|&holder| tree.subject(holder) == Some(at))
    };
    let mut found = tree.places().filter_map(|at| cues.at(&tree.words, at)).flatten();
    // An "or" hangs on the second of the two things that it joins.
    found.any(|at| {
        is_modified(at)
            || tree
                .ancestors(at)
                .skip(1)
                .take(1 + usize::from(tree.relation(at) == Relation::Cc))
                .any(is_modified)
    })
}

/// Tells whether `place` is part of what the sentence asserts, and does not merely narrow down what
/// it is about. Of "people over 65 get a pension", nothing follows for people under 65.
fn is_in_main_claim(tree: &Tree, place: usize) -> bool {
    let narrows = |at: usize| match tree.relation(at) {
        Relation::Advcl | Relation::Csubj => true,
        Relation::Acl | Relation::AclRelcl => !tree.is_set_off(at) && !is_term(tree, place),
        Relation::Nmod => tree.opener(at) != "of" && tree.relation(tree.head(at)).is_subject(),
        _ => false,
    };
    !tree.ancestors(place).any(narrows)
}

fn is_amount(fact: &Fact) -> bool {
    let tree = &fact.tree;
    let head = fact.head();
    let is_measured = tree.entity(head).is_some_and(Entity::is_amount);
    (is_measured || tree.pos(head) == Pos::Cd)
        && fact.places.clone().any(|at| tree.pos(at) == Pos::Cd && tree.text(at) != "one")
}
