//! False claims: a sentence changed so that the reading contradicts it.
//!
//! Swapping a phrase for another is not enough, since "Silver is a metal" is as true as "Gold is a
//! metal". A claim is false only if its sentence leaves no room for it: it has another exact
//! number, the opposite bound or word, no denial where the sentence has one, or another bearer of a
//! role that only one can have.

use std::ops::Range;

use super::{
    Grounds, Status,
    bounds::{self, Bound},
    cues::Cues,
    exclusion::{ADDITIONS, bound, is_open},
    names::{meaning, meaning_around},
    scope::{CLAUSE_BREAKS, Operator, Scope, scopes},
};
use crate::{
    author::{
        facts::{
            Fact,
            answers::{is_defined, is_term},
        },
        options::{Kinship, Phrase, numbers},
        syntax::{Tree, verbs},
    },
    models::vocabulary::Vocabulary,
    text::{
        Reading,
        tags::{Entity, Pos, Relation},
        words::folded_words,
    },
};

/// With one of these, a sentence and its opposite may both be true.
static HEDGES: Cues = Cues::new(
    "may | might | could | can | some | sometimes | often | occasionally | many | several | few | perhaps | possibly | either
    | or | such as | for example | for instance | other | others | at times | one of",
);
/// With one of these, a sentence without its "not" is garbled, or is not its opposite.
static NEEDS_DENIAL: Cues = Cues::new(
    "any | anything | anyone | ever | yet | all | always | necessarily | only | until | even | because | much | at all | just | simply",
);
/// What these tell of happens to a thing once, and is one person's doing.
static SINGLE_EVENTS: Cues = Cues::new(
    "founded | invented | wrote | written | discovered | painted | composed | built | designed | born | died | assassinated
    | killed | coined | established | created | drafted | published | completed | ended | began | patented | sculpted",
);
/// Many may do these to the same thing.
static SHARED_DEEDS: Cues = Cues::new(
    "had | joined | signed | supported | opposed | attended | visited | used | saw | knew | read | admired | studied | fought
    | accepted | rejected | criticized | criticised | praised | helped | followed | influenced | shared | wanted | feared",
);
static SOLE_ROLES: Cues = Cues::new("first | last | only | capital | founder | inventor | author");
/// Each word, and its opposite. A pair with `=` holds both ways.
const OPPOSITES: &str = "increase=decrease increases=decreases increased=decreased increasing=decreasing reduces>increases \
    reduce>increase reduced>increased raises=lowers rises=falls rise=fall rose=fell declined>grew declines>grows grew>shrank \
    attract=repel attracts=repels expands>contracts expanded>shrank strengthens=weakens strengthened=weakened \
    supported=opposed accepted=rejected won>lost encouraged=discouraged encourages=discourages improved>worsened \
    improves>worsens higher=lower highest=lowest larger=smaller largest=smallest bigger>smaller biggest>smallest \
    greater>smaller faster=slower fastest=slowest longer=shorter longest=shortest stronger=weaker strongest=weakest \
    hotter=colder hottest=coldest warmer=cooler heavier=lighter heaviest=lightest thicker=thinner wider=narrower \
    older=younger oldest=youngest richer=poorer richest=poorest easier=harder closer=farther closest=farthest better=worse \
    more=less fewer>more most=least positive=negative positively=negatively north=south east=west northern=southern \
    eastern=western northward=southward eastward=westward upward=downward clockwise=counterclockwise legal=illegal \
    stable=unstable soluble=insoluble likely=unlikely visible=invisible voluntary=involuntary constitutional=unconstitutional \
    successful=unsuccessful popular=unpopular permanent=temporary rare>common cheap=expensive identical>different \
    strong=weak thick=thin hot=cold wet=dry rich=poor wealthy>poor tiny=huge enormous>tiny slowly=quickly rapidly>slowly \
    happy=unhappy sad>happy angry>pleased glad>sorry beautiful=ugly cruel>kind wicked>kind brave>cowardly clever>foolish \
    frightened>delighted delighted>dismayed safe=dangerous harmful=harmless simple=complex easy=difficult";
/// A definition of a mere "a…" singles its term out only if it has so many content words.
const MIN_DEFINING_WORDS: usize = 6;
const MIN_EVENT_WORDS: usize = 4;

/// With one of these, "not" makes a sentence clumsy, or leaves it true.
static RESISTS_DENIAL: Cues = Cues::new(
    "all | every | each | most | both | also | always | already | only | just | still | even | there | yes | too
    | then | thus | therefore | so | again | usually | more than | at least | nearly | almost | ?",
);

/// Other words in some places of a fact's sentence.
#[derive(Debug, PartialEq)]
pub struct Change {
    pub places: Range<usize>,
    pub text: String,
}

impl Grounds {
    /// The change that denies the sentence of `fact`. It is the last resort, since students learn
    /// to distrust a "not".
    pub fn deny(&self, fact: &Fact, vocabulary: &Vocabulary) -> Option<Change> {
        let is_plain = self.status(fact.tokens().start) == Status::Asserted
            && scopes(&fact.tree.words).is_empty();
        with_denial(&fact.tree, vocabulary).filter(|_| is_plain)
    }

    /// The changes that make the sentence of `fact` false, best first. `options` are its wrong
    /// options.
    pub fn falsify(&self, reading: &Reading, fact: &Fact, options: &[Phrase]) -> Vec<Change> {
        let tree = &fact.tree;
        let status = self.status(fact.tokens().start);
        let scopes = scopes(&tree.words);
        let root = tree.root();
        // Of what did not happen in 1919, nothing follows for 1923.
        let governs_root = |scope: &Scope| {
            scope.places.contains(&root) || scope.is_denied() && tree.head(scope.cue) == root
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

/// Whether one of `cues` modifies `place`, a phrase that holds it, or the subject of one.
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

/// Whether `place` is part of what the sentence asserts, and does not merely narrow down what it is
/// about. Of "people over 65 get a pension", nothing follows for people under 65.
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

/// Whether the key's role in its sentence is one that no phrase of this `kinship` can share.
fn has_one_bearer(fact: &Fact, kinship: Kinship) -> bool {
    let tree = &fact.tree;
    let head = fact.head();
    let predicate = tree.head(head);
    if ADDITIONS.occur_in(&tree.words) {
        return false;
    }
    let is_subject = tree.relation(head) == Relation::Nsubj;
    let is_other_term = matches!(kinship, Kinship::Sibling | Kinship::DefinedTerm);
    let is_other_name = kinship == Kinship::Sibling
        || kinship == Kinship::Person && tree.entity(head) == Some(Entity::Person);
    let is_name = tree.pos(head).is_proper_noun();
    let has_the = |noun: usize| {
        tree.child(noun, &[Relation::Det]).is_some_and(|article| tree.text(article) == "the")
    };
    // A bare superlative, as in "the largest", does not show its number.
    let is_singular =
        |noun: usize| !tree.pos(noun).is_plural_noun() && !tree.pos(noun).is_superlative();
    let is_sole = |noun: usize| {
        let singles_out = |at: usize| SOLE_ROLES.has(tree.text(at)) || tree.pos(at) == Pos::Jjs;
        has_the(noun) && is_singular(noun) && tree.children(noun).chain([noun]).any(singles_out)
    };
    let told = meaning(&tree.words[fact.places.end..]).len();
    let is_definition = is_defined(tree, head) && {
        let is_definite = has_the(predicate) && is_singular(predicate)
            || tree.child(predicate, &[Relation::Cop]).is_none();
        is_definite && told >= 3 && is_other_term
            || told >= MIN_DEFINING_WORDS && kinship == Kinship::DefinedTerm
    };
    let is_superlative = is_subject
        && (is_sole(predicate)
            || tree.text(predicate) == "became" && tree.children(predicate).any(is_sole))
        || tree.child(head, &[Relation::Cop]).is_some() && tree.subject(head).is_some_and(is_sole);
    let is_particular = |noun: usize| has_the(noun) || tree.pos(noun).is_proper_noun();
    let is_single_event = SINGLE_EVENTS.has(tree.text(predicate))
        && match tree.relation(head) {
            Relation::Nsubj => tree.child(predicate, &[Relation::Obj]).is_some_and(is_particular),
            Relation::Obl | Relation::OblAgent if tree.opener(head) == "by" => {
                tree.subject(predicate).is_some_and(is_particular)
            }
            Relation::Obl => {
                kinship == Kinship::Sibling
                    && matches!(tree.text(predicate), "born" | "died" | "founded")
            }
            _ => false,
        };
    // In a story, what one character did on one occasion is not what another did.
    let is_episode = !tree.cast.is_empty()
        && kinship == Kinship::Person
        && is_subject
        && tree.is_person(head)
        && tree.pos(predicate) == Pos::Vbd
        && !matches!(
            tree.text(predicate),
            "was" | "were" | "had" | "lived" | "knew" | "saw" | "heard" | "loved"
        )
        && told >= MIN_EVENT_WORDS;
    // What one named thing did to another, on one occasion, the reading's other names did not.
    let is_deed = is_subject
        && tree.pos(head) == Pos::Nnp
        && tree.pos(predicate) == Pos::Vbd
        && matches!(kinship, Kinship::Namesake | Kinship::Person)
        && (kinship == Kinship::Namesake || tree.entity(head) == Some(Entity::Person))
        && !SHARED_DEEDS.has(tree.text(predicate))
        && tree.child(predicate, &[Relation::Obj]).is_some_and(is_particular)
        && told >= MIN_EVENT_WORDS;
    is_deed
        || is_term(tree, head) && is_other_term
        || is_definition
        || is_superlative && (is_other_name || kinship == Kinship::DefinedTerm)
        || is_single_event && is_name && is_other_name
        || is_episode
}

/// "Less than 5,000" for "more than 5,000".
fn opposite_bounds(tree: &Tree) -> impl Iterator<Item = Change> {
    let is_single_event = SINGLE_EVENTS.has(tree.text(tree.root()));
    bounds::quantities(&tree.words).into_iter().filter(|it| it.bound == Bound::OneSided).filter_map(
        move |quantity| {
            let qualifier =
                Vec::from_iter(quantity.qualifier.clone().map(|at| tree.text(at))).join(" ");
            let entity = tree.entity(quantity.number.end - 1);
            let is_time = entity.is_some_and(Entity::is_time);
            let less = if is_time
                || matches!(entity, Some(Entity::Quantity | Entity::Money | Entity::Percent))
            {
                "less than"
            } else {
                "fewer than"
            };
            let opposite = match qualifier.as_str() {
                "more than" | "at least" | "no less than" | "no fewer than" => less,
                "over" if !is_time => less,
                "less than" | "fewer than" | "at most" | "no more than" => "more than",
                "before" if is_single_event => "after",
                "after" if is_single_event => "before",
                _ => return None,
            };
            Some(Change { places: quantity.qualifier, text: opposite.into() })
        },
    )
}

fn opposite(word: &str) -> Option<&'static str> {
    OPPOSITES.split(' ').find_map(|pair| {
        let (one, other) = pair.split_once(['=', '>'])?;
        if one == word { Some(other) } else { (other == word && pair.contains('=')).then_some(one) }
    })
}

/// "Falls" for "rises", where the word is the sentence's predicate or grades it.
fn opposite_words(tree: &Tree) -> impl Iterator<Item = Change> {
    let root = tree.root();
    let is_predicate = move |at: usize| {
        at == root
            || tree.head(at) == root && matches!(tree.relation(at), Relation::Xcomp | Relation::Obj)
    };
    let quantities = bounds::quantities(&tree.words);
    tree.places().filter_map(move |at| {
        let mut text = opposite(tree.text(at))?;
        let next = tree.words.get(at + 1).map(|word| word.tag.pos);
        let is_verb = tree.pos(at).is_verb();
        // "Rose to power" and "fell asleep" have no opposite.
        let is_idiom = is_verb
            && matches!(
                tree.text(at),
                "rise" | "rises" | "rose" | "fall" | "falls" | "fell" | "grew" | "declined"
            )
            && !matches!(next, Some(Pos::Period | Pos::Comma | Pos::Rb))
            || is_verb
                && tree.words.get(at + 1).is_some_and(|it| {
                    matches!(
                        it.text.as_str(),
                        "up" | "down" | "asleep" | "back" | "again" | "early"
                    )
                });
        let grades = matches!(tree.relation(at), Relation::Amod | Relation::Advmod)
            && (is_predicate(tree.head(at))
                || tree.relation(tree.head(at)) == Relation::Amod
                    && tree.head(tree.head(at)) == root);
        let is_grade_word = matches!(tree.text(at), "more" | "less" | "most" | "least");
        let is_misplaced = is_grade_word
            && !matches!(next, Some(Pos::Jj | Pos::Rb | Pos::Vbn))
            && (text == "least" || !next.is_some_and(Pos::is_noun));
        let is_joined = tree
            .child(at, &[Relation::Conj])
            .is_some_and(|other| !is_verb || tree.subject(other).is_none());
        let is_bound = quantities.iter().any(|quantity| quantity.whole.contains(&at));
        if text == "less" && next == Some(Pos::Nns) {
            text = "fewer";
        }
        let is_plain = tree.entity(at).is_none() && !tree.pos(at).is_noun();
        ((is_predicate(at) || grades)
            && is_plain
            && !(is_idiom || is_misplaced || is_joined || is_bound))
            .then(|| Change { places: at..at + 1, text: text.into() })
    })
}

/// "Ice does not float", of "Ice floats".
fn with_denial(tree: &Tree, vocabulary: &Vocabulary) -> Option<Change> {
    let root = tree.root();
    let subject = tree.subject(root)?;
    let is_vague = |at: usize| {
        tree.pos(at) == Pos::Cd || tree.pos(root) == Pos::Vbd && matches!(tree.text(at), "a" | "an")
    };
    // The "not" would spread to a second verb of the same subject.
    let is_shared = |at: usize| tree.relation(at) == Relation::Conj && tree.subject(at).is_none();
    let is_hedged = bears_on(&HEDGES, tree, root) || bears_on(&RESISTS_DENIAL, tree, root);
    let is_contrasted = tree
        .words
        .iter()
        .any(|word| matches!(word.text.as_str(), "but" | "although" | "though" | "because"));
    let is_bounded =
        bounds::quantities(&tree.words).iter().any(|quantity| quantity.bound == Bound::OneSided);
    if is_hedged
        || is_bounded
        || is_contrasted
        || has_speech(tree)
        || tree.children(root).any(is_shared)
        || tree.children(subject).any(is_vague)
    {
        return None;
    }
    let finite = tree.child(root, &[Relation::Aux, Relation::Cop]).unwrap_or(root);
    let text = match tree.text(finite) {
        _ if finite < subject => return None,
        helper @ ("is" | "are" | "was" | "were" | "will") => format!("{helper} not"),
        helper @ ("has" | "have" | "had") if finite != root => format!("{helper} not"),
        verb if finite == root && tree.pos(finite - 1) != Pos::Rb => {
            verbs::with_do(verb, tree.pos(root), vocabulary)?.join(" not ")
        }
        _ => return None,
    };
    Some(Change { places: finite..finite + 1, text })
}

/// "Whales are fish", of "Whales are not fish".
fn without_denial(tree: &Tree) -> Option<Change> {
    let [scope] = &scopes(&tree.words)[..] else { return None };
    let not = scope.cue;
    let is_simple = scope.operator == Operator::Negation
        && !NEEDS_DENIAL.occur_in(&tree.words)
        && !CLAUSE_BREAKS.occur_in(&tree.words);
    if !is_simple || not == 0 || tree.head(not) != tree.root() {
        return None;
    }
    let next = tree.words.get(not + 1)?;
    let (places, text) = match (tree.text(not - 1), tree.text(not)) {
        (_, "cannot") => (not..not + 1, "can".into()),
        (helper @ ("is" | "are" | "was" | "were" | "has" | "have" | "had"), "not" | "n't") => {
            (not - 1..not + 1, helper.into())
        }
        ("do", "not" | "n't") if next.tag.pos == Pos::Vb => (not - 1..not + 2, next.text.clone()),
        ("does", "not" | "n't") if next.tag.pos == Pos::Vb => {
            (not - 1..not + 2, verbs::singular(&next.text))
        }
        _ => return None,
    };
    Some(Change { places, text })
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
                "Wars NNS 2 nsubj _; {verb} VBD 0 root _; after IN 4 case _; 1940 CD 2 obl NER=B-DATE"
            );
            texts(opposite_bounds(&tree(0, &rows)))
        };
        assert_eq!([flipped("ended"), flipped("raged")], [vec!["before".to_string()], Vec::new()]);
    }

    #[test]
    fn only_a_plain_sentence_is_denied() {
        let denied =
            |rows: &str| texts(with_denial(&tree(0, rows), &Vocabulary::new(vec!["float".into()])));
        assert_eq!(denied("Ice NN 2 nsubj _; floats VBZ 0 root _"), ["does not float"]);
        assert_eq!(denied("Ice NN 3 nsubj _; is VBZ 3 cop _; solid JJ 0 root _"), ["is not"]);
        assert!(denied("Some DT 2 det _; wood NN 3 nsubj _; floats VBZ 0 root _").is_empty());
    }

    #[test]
    fn a_plain_denial_is_taken_out() {
        let rows = "Ice NN 4 nsubj _; does VBZ 4 aux _; not RB 4 advmod _; sink VB 0 root _";
        assert_eq!(
            without_denial(&tree(0, rows)),
            Some(Change { places: 1..4, text: "sinks".into() })
        );
        let rows = "Ice NN 5 nsubj _; does VBZ 5 aux _; not RB 5 advmod _; always RB 5 advmod _; sink VB 0 root _";
        assert_eq!(without_denial(&tree(0, rows)), None);
    }
}
