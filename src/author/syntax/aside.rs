//! What a sentence says in passing, restated as a sentence of its own.
//!
//! Textbooks define many terms in an aside: "beans like loam, a rich soil" says that loam is a rich
//! soil. A generator that reads the whole sentence asks about the beans. So an appositive, a
//! participle or a non-restrictive relative clause is joined to its noun, with a copula if it needs
//! one. The new tree is built from the old one's arcs, which saves a second parse.

use std::ops::Range;

use super::{ADDED, Tree, Word, transform::NAMING_VERBS};
use crate::text::{
    tags::{Dependency, EntityTag, Pos, Relation, Tag},
    words::is_word,
};

/// Restates the aside that holds `answer` or tells of it. Returns the new tree, and the answer's
/// places there.
pub fn restated(tree: &Tree, answer: &Range<usize>) -> Option<(Tree, Range<usize>)> {
    let head = tree.head_of(answer);
    let own =
        tree.children(head).filter(|child| !answer.contains(child) && tree.is_set_off(*child));
    let mut asides = tree.ancestors(head).take(3).chain(own);
    let (words, dependencies): (Vec<_>, _) =
        asides.find_map(|aside| statement(tree, aside))?.into_words(tree).unzip();
    let tokens = tree.tokens(answer.clone());
    let start = words.iter().position(|word| word.token == tokens.start)?;
    let is_whole = words[start..].iter().map(|word| word.token).take(tokens.len()).eq(tokens);
    is_whole.then(|| {
        (Tree { words, dependencies, cast: tree.cast.clone() }, start..start + answer.len())
    })
}

/// Tells whether `head` is the X of "X, a Y".
pub fn is_explained(tree: &Tree, head: usize) -> bool {
    let opening = |aside: usize| tree.words.get(tree.trimmed(tree.subtree(aside)).start);
    tree.child(head, &[Relation::Appos])
        .and_then(opening)
        .is_some_and(|word| matches!(word.text.as_str(), "a" | "an"))
}

/// A phrase is a run of the old tree's places, one of which is its head.
struct Phrase {
    head: usize,
    places: Range<usize>,
}

/// A statement is the two phrases of which the new sentence is made.
struct Statement {
    subject: Phrase,
    /// An "is" with this relation goes between the phrases, unless the predicate has a verb of its
    /// own.
    copula_relation: Option<Relation>,
    predicate: Phrase,
}

/// Pairs the phrase that `aside` heads with the noun that it modifies, if it is an aside.
fn statement(tree: &Tree, aside: usize) -> Option<Statement> {
    let noun = tree.head(aside);
    let mut predicate = Phrase { head: aside, places: tree.trimmed(tree.subtree(aside)) };
    let whole = tree.noun_phrase(noun, true);
    let mut subject = Phrase {
        head: noun,
        places: tree.trimmed(whole.start..whole.end.min(predicate.places.start)),
    };
    let copula_relation = match tree.relation(aside) {
        _ if !tree.pos(noun).is_noun() || !predicate.places.contains(&aside) => return None,
        Relation::Appos if tree.is_set_off(aside) && tree.pos(aside).is_noun() => {
            let is_name = |phrase: &Phrase| tree.pos(phrase.head).is_proper_noun();
            // The name or the shorter phrase is the one that is being defined.
            if !is_name(&subject)
                && (is_name(&predicate) || predicate.places.len() < subject.places.len())
            {
                std::mem::swap(&mut subject, &mut predicate);
            }
            Some(Relation::Cop)
        }
        Relation::Acl
            if tree.pos(aside) == Pos::Vbn
                && (tree.is_set_off(aside) || NAMING_VERBS.contains(&tree.text(aside))) =>
        {
            Some(Relation::Aux)
        }
        Relation::AclRelcl
            if tree.is_set_off(aside)
                && matches!(tree.text(predicate.places.start), "which" | "who") =>
        {
            predicate.places.start =
                tree.subject(aside).filter(|&pronoun| pronoun == predicate.places.start)? + 1;
            None
        }
        _ => return None,
    };
    let is_sound = subject.places.contains(&subject.head)
        && predicate.places.contains(&predicate.head)
        && predicate.places.len() > 1;
    is_sound.then_some(Statement { subject, copula_relation, predicate })
}

impl Statement {
    /// Yields the new sentence's words, each with its arc in the new tree.
    fn into_words(self, tree: &Tree) -> impl Iterator<Item = (Word, Dependency)> {
        let Self { subject, copula_relation, predicate } = self;
        let stop = tree
            .places()
            .last()
            .filter(|&last| !is_word(tree.text(last)) && !predicate.places.contains(&last));
        let places = subject.places.clone().map(Some).chain(copula_relation.map(|_| None));
        let places = Vec::from_iter(places.chain(predicate.places.clone().chain(stop).map(Some)));
        let moved = |old: usize| places.iter().position(|&place| place == Some(old));
        let root = moved(predicate.head).expect("a phrase holds its head");
        let to_root = |relation| Dependency { head: root, relation };
        let placed = |&place: &Option<usize>| {
            let Some(old) = place else {
                return (
                    copula(tree, subject.head),
                    to_root(copula_relation.unwrap_or(Relation::Cop)),
                );
            };
            let dependency = match [&subject, &predicate]
                .into_iter()
                .find(|phrase| phrase.places.contains(&old))
            {
                _ if old == predicate.head => to_root(Relation::Root),
                _ if old == subject.head => to_root(Relation::Nsubj),
                // A word whose head was left out hangs on its own phrase, so that no cycle can
                // form.
                Some(Phrase { head, places }) => {
                    let head = Some(tree.head(old))
                        .filter(|it| places.contains(it) && *it != old)
                        .unwrap_or(*head);
                    Dependency { head: moved(head).unwrap_or(root), ..tree.dependencies[old] }
                }
                None => to_root(Relation::Punct),
            };
            (tree.words[old].clone(), dependency)
        };
        Vec::from_iter(places.iter().map(placed)).into_iter()
    }
}

/// Makes a form of "be" in the number of `subject` and the tense of its sentence.
fn copula(tree: &Tree, subject: usize) -> Word {
    let first_verb = tree.words.iter().find(|word| word.tag.pos.is_finite_verb());
    let is_past = first_verb.is_some_and(|word| word.tag.pos == Pos::Vbd);
    let (text, pos) = match (is_past, tree.pos(subject).is_plural_noun()) {
        (true, true) => ("were", Pos::Vbd),
        (true, false) => ("was", Pos::Vbd),
        (false, true) => ("are", Pos::Vbp),
        (false, false) => ("is", Pos::Vbz),
    };
    let tag = Tag { pos, entity: EntityTag::Outside };
    Word { token: ADDED, text: text.into(), tag }
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    fn stated(rows: &str, answer: Range<usize>) -> Option<(String, Range<usize>)> {
        restated(&tree(0, rows), &answer).map(|(tree, answer)| (shown(&tree.words), answer))
    }

    #[test]
    fn an_appositive_and_a_relative_clause_become_sentences() {
        let rows = "Beans NNS 2 nsubj _; like VBP 0 root _; loam NN 2 obj _; , , 7 punct _; \
            a DT 7 det _; rich JJ 7 amod _; soil NN 3 appos _; . . 2 punct _";
        assert_eq!(stated(rows, 2..3), Some(("loam is a rich soil .".into(), 0..1)));
        assert_eq!(stated(rows, 4..7), Some(("loam is a rich soil .".into(), 2..5)));
        assert_eq!(stated(rows, 0..1), None);
        let rows = "We PRP 2 nsubj _; met VBD 0 root _; Ada NNP 2 obj _; , , 6 punct _; \
            who WP 6 nsubj _; sold VBD 3 acl:relcl _; wool NN 6 obj _";
        assert_eq!(stated(rows, 2..3), Some(("ada sold wool".into(), 0..1)));
    }
}
