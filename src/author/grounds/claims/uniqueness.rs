//! Roles that only one thing can have.
//!
//! Putting a wrong option in the key's place makes a false claim only if the two cannot share that
//! place. Many things are metals, but one is the largest planet, one person founded a given guild,
//! and one term has a given definition.

use super::SINGLE_EVENTS;
use crate::{
    author::{
        facts::{
            Fact,
            answers::{is_defined, is_term},
        },
        grounds::{cues::Cues, exclusion::ADDITIONS, names::meaning},
        options::Kinship,
        syntax::Tree,
    },
    text::tags::{Entity, Pos, Relation},
};

/// These verbs tell of what many may do to the same thing.
static SHARED_DEEDS: Cues = Cues::new(
    "had | joined | signed | supported | opposed | attended | visited | used | saw | knew | read
    | admired | studied | fought | accepted | rejected | criticized | criticised | praised
    | helped | followed | influenced | shared | wanted | feared",
);
/// These verbs tell of a state, which several of a story's characters may be in.
static STATES: Cues = Cues::new("was | were | had | lived | knew | saw | heard | loved");
/// After "the", these words single one thing out.
static SOLE_ROLES: Cues = Cues::new("first | last | only | capital | founder | inventor | author");
/// A definition with "the" singles its term out if it has this many content words.
const MIN_DEFINITE_WORDS: usize = 3;
/// A definition of a mere "a…" singles its term out only if it has this many content words.
const MIN_DEFINING_WORDS: usize = 6;
/// An event is a particular one if it is told in this many content words.
const MIN_EVENT_WORDS: usize = 4;

/// Tells whether the key's role in its sentence is one that no option of this `kinship` can share.
pub fn has_one_bearer(fact: &Fact, kinship: Kinship) -> bool {
    let tree = &*fact.tree;
    if ADDITIONS.occur_in(&tree.words) {
        return false;
    }
    let head = fact.head();
    let content_after = meaning(&tree.words[fact.places.end..]).len();
    let role = Role { tree, head, predicate: tree.head(head), kinship, content_after };
    role.is_term()
        || role.is_definition()
        || role.is_superlative()
        || role.is_single_event()
        || role.is_episode()
        || role.is_deed()
}

/// A role is the key's place in its sentence, as one kind of option would fill it.
struct Role<'a> {
    tree: &'a Tree,
    /// This place is the key's head.
    head: usize,
    /// The key depends on the word in this place.
    predicate: usize,
    kinship: Kinship,
    /// This many content words follow the key.
    content_after: usize,
}

impl Role<'_> {
    fn is_active_subject(&self) -> bool {
        self.tree.relation(self.head) == Relation::Nsubj
    }

    fn is_other_term(&self) -> bool {
        matches!(self.kinship, Kinship::Sibling | Kinship::DefinedTerm)
    }

    fn is_other_person(&self) -> bool {
        self.kinship == Kinship::Person && self.tree.entity(self.head) == Some(Entity::Person)
    }

    fn is_other_name(&self) -> bool {
        self.kinship == Kinship::Sibling || self.is_other_person()
    }

    fn has_particular_object(&self) -> bool {
        self.tree
            .child(self.predicate, &[Relation::Obj])
            .is_some_and(|object| is_particular(self.tree, object))
    }

    /// Recognises the X of "this is called X".
    fn is_term(&self) -> bool {
        is_term(self.tree, self.head) && self.is_other_term()
    }

    /// Recognises the X of "X is the soil that…".
    fn is_definition(&self) -> bool {
        let Self { tree, head, predicate, .. } = *self;
        let is_definite = is_definite_singular(tree, predicate)
            || tree.child(predicate, &[Relation::Cop]).is_none();
        let is_narrow =
            is_definite && self.content_after >= MIN_DEFINITE_WORDS && self.is_other_term();
        let is_detailed =
            self.content_after >= MIN_DEFINING_WORDS && self.kinship == Kinship::DefinedTerm;
        is_defined(tree, head) && (is_narrow || is_detailed)
    }

    /// Recognises the X of "X is the largest planet" and of "the capital is X".
    fn is_superlative(&self) -> bool {
        let Self { tree, head, predicate, .. } = *self;
        let is_sole = |noun: usize| {
            let singles_out = |at: usize| SOLE_ROLES.has(tree.text(at)) || tree.pos(at) == Pos::Jjs;
            is_definite_singular(tree, noun) && tree.children(noun).chain([noun]).any(singles_out)
        };
        let became_sole = tree.text(predicate) == "became" && tree.children(predicate).any(is_sole);
        let is_subject = self.is_active_subject() && (is_sole(predicate) || became_sole);
        let is_predicate =
            tree.child(head, &[Relation::Cop]).is_some() && tree.subject(head).is_some_and(is_sole);
        (is_subject || is_predicate)
            && (self.is_other_name() || self.kinship == Kinship::DefinedTerm)
    }

    /// Recognises the X of "X founded the guild" and of "Ada was born in X".
    fn is_single_event(&self) -> bool {
        let Self { tree, head, predicate, .. } = *self;
        let is_sole_part = match tree.relation(head) {
            Relation::Nsubj => self.has_particular_object(),
            Relation::Obl | Relation::OblAgent if tree.opener(head) == "by" => {
                tree.subject(predicate).is_some_and(|subject| is_particular(tree, subject))
            }
            Relation::Obl => {
                self.kinship == Kinship::Sibling
                    && matches!(tree.text(predicate), "born" | "died" | "founded")
            }
            _ => false,
        };
        SINGLE_EVENTS.has(tree.text(predicate))
            && is_sole_part
            && tree.pos(head).is_proper_noun()
            && self.is_other_name()
    }

    fn is_past_act(&self) -> bool {
        self.is_active_subject()
            && self.tree.pos(self.predicate) == Pos::Vbd
            && self.content_after >= MIN_EVENT_WORDS
    }

    /// In a story, what one character did on one occasion is not what another did.
    fn is_episode(&self) -> bool {
        let Self { tree, head, predicate, .. } = *self;
        let are_characters =
            !tree.cast.is_empty() && tree.is_person(head) && self.kinship == Kinship::Person;
        are_characters && self.is_past_act() && !STATES.has(tree.text(predicate))
    }

    /// What one named thing did to another on one occasion, the reading's other names did not.
    fn is_deed(&self) -> bool {
        let Self { tree, head, predicate, .. } = *self;
        let are_names = tree.pos(head) == Pos::Nnp
            && (self.kinship == Kinship::Namesake || self.is_other_person());
        are_names
            && self.is_past_act()
            && self.has_particular_object()
            && !SHARED_DEEDS.has(tree.text(predicate))
    }
}

fn has_the(tree: &Tree, noun: usize) -> bool {
    tree.child(noun, &[Relation::Det]).is_some_and(|article| tree.text(article) == "the")
}

fn is_definite_singular(tree: &Tree, noun: usize) -> bool {
    // A bare superlative, as in "the largest", does not show its number.
    has_the(tree, noun) && !tree.pos(noun).is_plural_noun() && !tree.pos(noun).is_superlative()
}

fn is_particular(tree: &Tree, noun: usize) -> bool {
    has_the(tree, noun) || tree.pos(noun).is_proper_noun()
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::author::syntax::testing::tree;

    fn is_sole(rows: &str, key: usize, kinship: Kinship) -> bool {
        let fact = Fact { tree: Rc::new(tree(0, rows)), places: key..key + 1, is_term: false };
        has_one_bearer(&fact, kinship)
    }

    #[test]
    fn one_thing_is_the_largest_but_many_are_large() {
        let rows = "Jupiter NNP 5 nsubj _; is VBZ 5 cop _; the DT 5 det _; largest JJS 5 amod _; \
            planet NN 0 root _";
        assert!(is_sole(rows, 0, Kinship::Sibling));
        assert!(!is_sole(rows, 0, Kinship::Other));
        assert!(!is_sole(&rows.replace("largest JJS", "large JJ"), 0, Kinship::Sibling));
    }

    #[test]
    fn one_person_founds_a_guild_but_many_join_it() {
        let rows =
            "Ilsa NNP 2 nsubj NER=B-PERSON; founded VBD 0 root _; the DT 4 det _; guild NN 2 obj _";
        assert!(is_sole(rows, 0, Kinship::Person));
        assert!(!is_sole(&rows.replace("founded", "joined"), 0, Kinship::Person));
        assert!(!is_sole(&rows.replace("the DT", "a DT"), 0, Kinship::Person));
        assert!(!is_sole(&format!("{rows}; too RB 2 advmod _"), 0, Kinship::Person));
    }

    #[test]
    fn a_term_excludes_only_another_term() {
        let rows = "It PRP 3 nsubj:pass _; is VBZ 3 aux _; called VBN 0 root _; loam NN 3 xcomp _";
        assert!(is_sole(rows, 3, Kinship::DefinedTerm) && !is_sole(rows, 3, Kinship::Other));
    }
}
