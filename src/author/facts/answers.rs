//! The phrases of a sentence that could be answers: entities, noun phrases, definitions, causes,
//! means and deeds.
//!
//! Candidates are proposed freely, since later stages rank them. Only what could never be a key is
//! dropped here: a pronoun, a phrase that is cut inside brackets, or a fragment that a wrong parse
//! left.

use std::ops::Range;

use crate::{
    author::{
        grounds::bounds::widened,
        syntax::{
            Tree, Word,
            transform::{NAMING_VERBS, occasion},
        },
    },
    text::{
        tags::{Entity, Pos, Relation, entities},
        words::{PRONOUNS, is_content_word, is_word},
    },
};

const MAX_PHRASE_WORDS: usize = 9;
const MAX_CLAUSE_WORDS: usize = 16;

/// Proposes phrases of the sentence, no two with the same head. A heading, which has no verb, has
/// none.
pub fn propose(tree: &Tree) -> Vec<Range<usize>> {
    if !tree.words.iter().any(|word| word.tag.pos.is_finite_verb() || word.text == ".") {
        return Vec::new();
    }
    let phrases = tree.places().filter_map(|head| {
        reason(tree, head).or_else(|| deed(tree, head)).or_else(|| noun_phrase(tree, head))
    });
    let mut kept: Vec<Range<usize>> = Vec::new();
    for places in
        named_entities(tree).chain(phrases).map(|places| widened(&tree.words, tree.trimmed(places)))
    {
        // "Nine bags" is an answer beside "nine", but no two answers have one head.
        if is_answerable(tree, &places)
            && kept.iter().all(|other| tree.head_of(other) != tree.head_of(&places))
        {
            kept.push(places);
        }
    }
    kept
}

fn named_entities(tree: &Tree) -> impl Iterator<Item = Range<usize>> {
    let found = entities(tree.words.iter().map(|word| word.tag.entity));
    found.into_iter().filter_map(|(places, entity)| named_entity(tree, places, entity))
}

/// Grows an entity by its currency sign, its era and its article, unless it is no answer.
fn named_entity(tree: &Tree, mut places: Range<usize>, entity: Entity) -> Option<Range<usize>> {
    let is_exact = |place: usize| match tree.pos(place) {
        Pos::Cd => tree.text(place) != "one",
        pos => pos == Pos::Nnp,
    };
    let is_vague = matches!(entity, Entity::Cardinal | Entity::Date | Entity::Time)
        && !places.clone().any(is_exact);
    if places.start > 0 && tree.pos(places.start - 1) == Pos::Dollar {
        places.start -= 1;
    }
    let is_era = |word: &Word| matches!(word.text.as_str(), "bce" | "ce" | "bc" | "ad");
    if tree.words.get(places.end).is_some_and(is_era) {
        places.end += 1;
    }
    // "Orvale" in "the Orvale co-op" is half of a name, and so is "Bank" in "Bank of Tarn".
    let head = tree.head_of(&places);
    let is_modifier =
        matches!(tree.relation(head), Relation::Compound | Relation::Amod | Relation::Flat);
    let is_cut_short = tree.pos(head).is_noun() && tree.noun_phrase(head, false).end > places.end;
    if places.start > 0 && tree.text(places.start - 1) == "the" && tree.pos(head).is_proper_noun() {
        places.start -= 1;
    }
    (entity != Entity::Ordinal && !is_vague && !is_modifier && !is_cut_short).then_some(places)
}

/// Tells whether `head` is the name in "is called X" or "known as X".
pub fn is_term(tree: &Tree, head: usize) -> bool {
    let is_named = matches!(tree.relation(head), Relation::Xcomp | Relation::Obj)
        || (tree.relation(head) == Relation::Obl && tree.opener(head) == "as");
    is_named && NAMING_VERBS.contains(&tree.text(tree.head(head)))
}

/// Tells whether `head` is the X of "X is a Y" or "X refers to Y".
pub fn is_defined(tree: &Tree, head: usize) -> bool {
    let parent = tree.head(head);
    let is_equated = tree
        .child(parent, &[Relation::Cop])
        .is_some_and(|copula| matches!(tree.text(copula), "is" | "are"))
        && tree.pos(parent).is_noun();
    tree.relation(head).is_subject()
        && (is_equated || matches!(tree.text(parent), "refers" | "means" | "defined"))
}

/// Returns the fullest phrase of the noun `head` that is short enough to be an answer.
fn noun_phrase(tree: &Tree, head: usize) -> Option<Range<usize>> {
    let is_noun = tree.pos(head).is_noun() || (is_term(tree, head) && !tree.is_finite(head));
    if !is_noun
        || matches!(
            tree.relation(head),
            Relation::Compound
                | Relation::Flat
                | Relation::NmodPoss
                | Relation::Amod
                | Relation::Fixed
        )
    {
        return None;
    }
    let core = tree.noun_phrase(head, false);
    if core.len() > 2
        && tree.text(core.start) == "the"
        && matches!(tree.text(core.start + 1), "term" | "word")
    {
        return Some(core.start + 2..core.end);
    }
    // The parser often drops the end of an unfamiliar term, such as "the looking-glass self".
    let is_ended = |place: usize| {
        tree.words.get(place).is_some_and(|word| word.text == "." || word.text == ",")
    };
    if is_term(tree, head) && is_ended(core.end + 1) && is_word(tree.text(core.end)) {
        return Some(core.start..core.end + 1);
    }
    // What follows "is" may be a definition, which is of no use in part.
    let is_predicate =
        tree.child(head, &[Relation::Cop]).is_some() || tree.relation(head) == Relation::Appos;
    let limit = if is_predicate { MAX_CLAUSE_WORDS } else { MAX_PHRASE_WORDS };
    [tree.noun_phrase(head, true), core].into_iter().find(|places| places.len() <= limit)
}

/// Returns the phrase of `head` if it answers "why" or "how".
fn reason(tree: &Tree, head: usize) -> Option<Range<usize>> {
    let places = tree.trimmed(tree.subtree(head));
    let opens = |phrase| tree.opens_with(&places, phrase);
    let is_reason = match tree.relation(head) {
        Relation::Advcl if opens("for") || opens("since") => {
            tree.is_finite(head) && tree.is_set_off(head)
        }
        Relation::Advcl => {
            ["because", "in order to", "so that", "so as to", "by", "to"].into_iter().any(opens)
        }
        Relation::Obl => ["because of", "due to"].into_iter().any(opens),
        _ => false,
    };
    (is_reason && (3..=MAX_CLAUSE_WORDS).contains(&places.len())).then_some(places)
}

/// Returns what someone did on some occasion: "sold the boat", of "When the war came, Ada sold the
/// boat".
fn deed(tree: &Tree, verb: usize) -> Option<Range<usize>> {
    const STATES: &str = "was were had said saw found thought knew heard felt became grew seemed \
        came got lost wanted";
    let is_act =
        tree.pos(verb) == Pos::Vbd && !STATES.split(' ').any(|state| state == tree.text(verb));
    let occasion = occasion(tree, verb)
        .filter(|_| is_act && tree.subject(verb).is_some_and(|subject| subject < verb))?;
    let places = tree.trimmed(tree.joined(verb, |child| {
        let is_part = matches!(
            tree.relation(child),
            Relation::Obj
                | Relation::Iobj
                | Relation::Obl
                | Relation::Xcomp
                | Relation::Advmod
                | Relation::CompoundPrt
        );
        is_part && child > verb && (child < occasion || occasion < verb) && !tree.is_set_off(child)
    }));
    (3..=MAX_PHRASE_WORDS + 2).contains(&places.len()).then_some(places)
}

/// Tells whether a phrase says something of its own, and is whole.
pub fn is_answerable(tree: &Tree, places: &Range<usize>) -> bool {
    let words = Vec::from_iter(places.clone().map(|place| tree.text(place)));
    let Some(&first) = words.first() else { return false };
    let is_indefinite =
        |start: &&str| matches!(first.strip_prefix(start), Some("thing" | "one" | "body"));
    let points_elsewhere = PRONOUNS.contains(&first) || matches!(first, "such" | "that");
    let names_nothing =
        matches!(first, "no" | "none") || ["no", "any", "some", "every"].iter().any(is_indefinite);
    let count = |mark: &str| words.iter().filter(|word| **word == mark).count();
    let is_balanced = count("(") == count(")") && count("\"") % 2 == 0;
    words.iter().any(|word| is_content_word(word))
        && is_balanced
        && !points_elsewhere
        && !names_nothing
        && !is_fragment(tree, places)
}

/// Tells whether a wrong parse has left half of a pair or of a name, or run on past the phrase.
fn is_fragment(tree: &Tree, places: &Range<usize>) -> bool {
    let words = Vec::from_iter(places.clone().map(|place| tree.text(place)));
    let has = |word: &str| words.contains(&word);
    let last = places.end - 1;
    let is_name = |at: usize| tree.words.get(at).is_some_and(|word| word.tag.pos.is_proper_noun());

    let crosses_clauses = has(";");
    let lacks_but = words.windows(2).any(|pair| pair == ["not", "only"]) && !has("but");
    // "Both kilns" is whole, but "both clay" has lost its "and sand".
    let lacks_and = words[0] == "both" && !has("and") && tree.pos(last) == Pos::Nn;
    let lacks_or = words[0] == "either" && !has("or");
    let ends_in_reflexive = matches!(tree.text(last), "itself" | "themselves")
        && tree.pos(tree.head_of(places)).is_noun();
    let cuts_name =
        is_name(last) && is_name(last + 1) && tree.entity(last + 1) == Some(Entity::Person);
    // "Clay as early" has lost its "as 1604", but "clay as well" is whole.
    let cuts_comparison =
        matches!(words[..], [.., "as", adverb] if adverb != "well") && tree.pos(last) == Pos::Rb;

    crosses_clauses
        || lacks_but
        || lacks_and
        || lacks_or
        || ends_in_reflexive
        || cuts_name
        || cuts_comparison
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::author::syntax::testing::{shown, tree};

    fn answers(rows: &str) -> Vec<String> {
        let tree = tree(0, rows);
        propose(&tree).into_iter().map(|places| shown(&tree.words[places])).collect()
    }

    #[test]
    fn proposes_whole_phrases_and_prices_with_their_sign() {
        let rows = "The DT 3 det _; Orvale NNP 3 compound NER=B-GPE; Mill NNP 4 nsubj _; \
            paid VBD 0 root _; $ $ 4 obj _; 9 CD 5 nummod NER=B-MONEY; for IN 8 case _; \
            bags NNS 4 obl _; of IN 10 case _; rye NN 8 nmod _";
        assert_eq!(answers(rows), ["$ 9", "the orvale mill", "bags of rye", "rye"]);
    }

    #[test]
    fn half_of_a_pair_is_no_answer() {
        let rows = "Both DT 2 det _; clay NN 3 nsubj _; cracks VBZ 0 root _; roofs NNS 3 obj _";
        assert_eq!(answers(rows), ["roofs"]);
    }

    #[test]
    fn each_kind_of_fragment_is_told_from_a_whole_phrase() {
        // The phrase is between square brackets, and its first noun or verb is the sentence's root.
        let is_cut = |marked: &str| {
            let words = Vec::from_iter(marked.split(' '));
            let position =
                |mark: &dyn Fn(&str) -> bool| words.iter().position(|word| mark(word)).unwrap();
            let root = position(&|word| word.contains("/N") || word.contains("/V"));
            let row = |(place, word): (usize, &&str)| {
                let (text, pos) = word.trim_matches(['[', ']']).split_once('/').unwrap();
                let arc = if place == root { "0 root".into() } else { format!("{} dep", root + 1) };
                let entity = if text == "Varn" { "NER=B-PERSON" } else { "_" };
                format!("{text} {pos} {arc} {entity}")
            };
            let mut tree = tree(0, &Vec::from_iter(words.iter().enumerate().map(row)).join("; "));
            // A row cannot hold a semicolon.
            for word in tree.words.iter_mut().filter(|word| word.text == ":") {
                word.text = ";".into();
            }
            let start = position(&|word| word.starts_with('['));
            is_fragment(&tree, &(start..position(&|word| word.ends_with(']')) + 1))
        };
        for [fragment, whole] in [
            ["[clay/NN :/: sand/NN]", "[clay/NN ,/, sand/NN]"],
            ["[not/RB only/RB clay/NN]", "[not/RB only/RB clay/NN but/CC sand/NN]"],
            ["[both/DT clay/NN]", "[both/DT clay/NN and/CC sand/NN]"],
            ["[both/DT clay/NN]", "[both/DT kilns/NNS]"],
            ["[either/DT clay/NN]", "[either/DT clay/NN or/CC sand/NN]"],
            ["[cell/NN itself/PRP]", "[to/TO copy/VB itself/PRP]"],
            ["[Ilsa/NNP] Varn/NNP", "[Ilsa/NNP Varn/NNP]"],
            ["[Ilsa/NNP] Varn/NNP", "[Tarn/NNP] Monday/NNP"],
            ["[clay/NN as/RB early/RB]", "[clay/NN as/RB well/RB]"],
            ["[clay/NN as/RB early/RB]", "[clay/NN as/IN fuel/NN]"],
        ] {
            assert!(is_cut(fragment), "{fragment}");
            assert!(!is_cut(whole), "{whole}");
        }
    }

    #[test]
    fn a_term_takes_in_a_last_word_that_the_parser_left_out() {
        let rows = "It PRP 3 nsubj:pass _; is VBZ 3 aux _; called VBN 0 root _; \
            slip NN 3 xcomp _; casting VBG 3 dep _; . . 3 punct _";
        assert_eq!(answers(rows), ["slip casting"]);
        assert_eq!(answers(&rows.replace("called", "given")), ["slip"]);
    }

    #[test]
    fn proposes_a_deed_that_has_an_occasion() {
        let rows = "When WRB 3 advmod _; it PRP 3 nsubj _; rained VBD 5 advcl _; \
            she PRP 5 nsubj _; sold VBD 0 root _; the DT 7 det _; boat NN 5 obj _";
        assert_eq!(answers(rows), ["sold the boat", "the boat"]);
    }

    #[test]
    fn proposes_causes_but_neither_pronouns_nor_headings() {
        let rows = "Its PRP$ 2 nmod:poss _; dam NN 3 nsubj _; broke VBD 0 root _; \
            because IN 6 mark _; rain NN 6 nsubj _; fell VBD 3 advcl _";
        assert_eq!(answers(rows), ["rain", "because rain fell"]);
        assert!(
            answers("Tarn NNP 0 root NER=B-GPE; and CC 3 cc _; Belmor NNP 1 conj NER=B-GPE")
                .is_empty()
        );
    }
}
