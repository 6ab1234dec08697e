//! False claims that add a "not" to a sentence, or take its "not" out.
//!
//! Negation reverses only a plain statement. "Some wood floats" and "some wood does not float" are
//! both true, so any hedge, quantifier or second clause rules the change out.

use super::{Change, HEDGES, bears_on, has_speech};
use crate::{
    author::{
        grounds::{
            bounds::{self, Bound},
            cues::Cues,
            scope::{CLAUSE_BREAKS, Operator, scopes},
        },
        syntax::{Tree, verbs},
    },
    models::vocabulary::Vocabulary,
    text::tags::{Pos, Relation},
};

/// With one of these words, "not" makes a sentence clumsy, or leaves it true.
static RESISTS_DENIAL: Cues = Cues::new(
    "all | every | each | most | both | also | always | already | only | just | still | even
    | there | yes | too | then | thus | therefore | so | again | usually | more than | at least
    | nearly | almost | ?",
);
/// With one of these words, a sentence without its "not" is garbled, or is not its opposite.
static NEEDS_DENIAL: Cues = Cues::new(
    "any | anything | anyone | ever | yet | all | always | necessarily | only | until | even
    | because | much | at all | just | simply",
);

/// Makes "Ice does not float" of "Ice floats".
pub fn with_denial(tree: &Tree, vocabulary: &Vocabulary) -> Option<Change> {
    let root = tree.root();
    let subject = tree.subject(root)?;
    let is_vague = |at: usize| {
        tree.pos(at) == Pos::Cd
            || (tree.pos(root) == Pos::Vbd && matches!(tree.text(at), "a" | "an"))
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
        auxiliary @ ("is" | "are" | "was" | "were" | "will") => format!("{auxiliary} not"),
        auxiliary @ ("has" | "have" | "had") if finite != root => format!("{auxiliary} not"),
        verb if finite == root && tree.pos(finite - 1) != Pos::Rb => {
            verbs::with_do(verb, tree.pos(root), vocabulary)?.join(" not ")
        }
        _ => return None,
    };
    Some(Change { places: finite..finite + 1, text })
}

/// Makes "Whales are fish" of "Whales are not fish".
pub fn without_denial(tree: &Tree) -> Option<Change> {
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
        (auxiliary @ ("is" | "are" | "was" | "were" | "has" | "have" | "had"), "not" | "n't") => {
            (not - 1..not + 1, auxiliary.into())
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
        let rows = "Ice NN 5 nsubj _; does VBZ 5 aux _; not RB 5 advmod _; always RB 5 advmod _; \
            sink VB 0 root _";
        assert_eq!(without_denial(&tree(0, rows)), None);
    }
}
