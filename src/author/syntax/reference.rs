//! The antecedent of a subject pronoun.
//!
//! "What did he build?" cannot be answered away from the reading. A wrong antecedent is worse than
//! none, though, since it makes a wrong key. So the only candidate is the last subject before the
//! pronoun, which is right far more often than any other guess. It is taken only if it agrees in
//! number and animacy, and nothing suggests that the subject has changed.

use super::{Tree, Word};
use crate::text::{
    tags::{Pos, Relation},
    words::PRONOUNS,
};

/// A longer antecedent would make a clumsy question.
const MAX_WORDS: usize = 6;

/// Finds the words that a `subject` such as "he" or "which" stands for. `earlier` are the sentences
/// before, nearest first.
pub fn antecedent(tree: &Tree, subject: usize, earlier: &[&Tree]) -> Option<Vec<Word>> {
    let pronoun = tree.text(subject);
    let verb = tree.head(subject);
    if matches!(pronoun, "which" | "who") && tree.relation(verb) == Relation::AclRelcl {
        return short_phrase(tree, tree.head(verb));
    }
    if !matches!(pronoun, "he" | "she" | "it" | "they")
        || tree.child(verb, &[Relation::Csubj]).is_some()
    {
        return None;
    }
    let own = tree
        .places()
        .take(subject)
        .find(|&place| tree.relation(place).is_subject())
        .map(|it| (tree, it));
    let subjects = own
        .into_iter()
        .map(Some)
        .chain(earlier.iter().map(|&tree| Some((tree, tree.subject(tree.root())?))));
    // A run of sentences with the same pronoun is about one subject.
    let (tree, noun) =
        subjects.map_while(|found| found).find(|(tree, noun)| tree.text(*noun) != pronoun)?;
    let is_plural =
        tree.pos(noun).is_plural_noun() || tree.child(noun, &[Relation::Conj]).is_some();
    let agrees = match pronoun {
        "they" => is_plural,
        "it" => !is_plural && !tree.is_person(noun),
        _ => {
            !is_plural
                && (tree.is_person(noun)
                    || tree.pos(noun) == Pos::Nnp
                    || tree.pos(tree.root()) == Pos::Vbd)
        }
    };
    // After speech, or a "she" where this is "he", the subject is likely to have changed.
    let other = if pronoun == "he" { "she" } else { "he" };
    let may_have_changed = tree.words.iter().any(|word| word.text == other || word.text == "\"");
    let mut words = short_phrase(tree, noun).filter(|_| agrees && !may_have_changed)?;
    if matches!(words[0].text.as_str(), "a" | "an") && matches!(pronoun, "he" | "she") {
        words[0].text = "the".into();
    }
    Some(words)
}

/// Returns the phrase of `noun`, if it is short and has no pronoun of its own.
fn short_phrase(tree: &Tree, noun: usize) -> Option<Vec<Word>> {
    let words = &tree.words[tree.noun_phrase(noun, false)];
    let is_clear = words.iter().all(|word| !PRONOUNS.contains(&word.text.as_str()));
    (tree.pos(noun).is_noun() && is_clear && (1..=MAX_WORDS).contains(&words.len()))
        .then(|| words.to_vec())
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    #[test]
    fn a_pronoun_takes_the_last_subject_if_that_agrees() {
        let built = tree(
            0,
            "Oren NNP 3 nsubj NER=B-PERSON; Pike NNP 1 flat NER=I-PERSON; built VBD 0 root _",
        );
        let of = |pronoun: &str, earlier: &[&Tree]| {
            let tree = tree(9, &format!("{pronoun} PRP 2 nsubj _; left VBD 0 root _"));
            antecedent(&tree, 0, earlier).map(|words| shown(&words))
        };
        let slept = tree(3, "He PRP 2 nsubj _; slept VBD 0 root _");
        assert_eq!(
            [of("He", &[&built]), of("He", &[&slept, &built])],
            [Some("oren pike".into()), Some("oren pike".into())]
        );
        assert_eq!(
            [of("It", &[&built]), of("They", &[&built]), of("She", &[&slept, &built])],
            [None, None, None]
        );
    }
}
