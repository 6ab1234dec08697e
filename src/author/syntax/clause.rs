//! The clause that states a fact, cut out as a sentence of its own.
//!
//! A question about a long sentence tends to copy all of it. So the search climbs from the answer
//! to the nearest clause that is asserted on its own, and keeps that clause's subtree without its
//! asides. Conditions and restrictive modifiers stay, since the fact may be false without them. A
//! coordinated verb borrows its subject, and a pronoun gets its antecedent.

use std::ops::Range;

use super::{Tree, Word, reference};
use crate::text::{tags::Relation, words::is_word};

/// These adverbs only tie a sentence to the one before, or stress it.
const CONNECTIVES: &str = "however thus therefore also then hence moreover furthermore \
    nevertheless nonetheless instead indeed finally similarly likewise consequently meanwhile \
    additionally so yet now still again too actually here conversely unfortunately ultimately \
    importantly interestingly though rather first second third next";
/// These nouns do the same after "in", "for", "as" or "on".
const CONNECTIVE_NOUNS: &str =
    "example instance fact addition contrast turn result hand words course short general case";
/// A clause that opens with one of these conjunctions is stated as true.
const ASSERTING_CONJUNCTIONS: [&str; 7] =
    ["because", "although", "though", "while", "whereas", "since", "for"];

/// A clause is the part of a tree that is left when all else is cut.
pub struct Clause<'a> {
    pub tree: &'a Tree,
    /// The clause's head is its verb or, after a copula, its predicate.
    pub verb: usize,
    /// The subject is given by its head.
    pub subject: Option<usize>,
    /// These places of the tree are left, in order.
    pub kept: Vec<usize>,
    /// These words take the place of a subject such as "he" or "which".
    pub antecedent: Option<Vec<Word>>,
}

impl<'a> Clause<'a> {
    /// Cuts out the clause that holds `answer`. `earlier` are the sentences before it in its
    /// paragraph, nearest first.
    pub fn around(tree: &'a Tree, answer: &Range<usize>, earlier: &[&Tree]) -> Self {
        let verb = tree
            .ancestors(tree.head_of(answer))
            .find(|&place| stands_alone(tree, place) && !is_whole_of(tree, place, answer))
            .unwrap_or(tree.root());
        let mut clause =
            Self { tree, verb, subject: tree.subject(verb), kept: Vec::new(), antecedent: None };
        clause.keep(verb, answer);
        if clause.subject.is_none() && tree.relation(verb) == Relation::Conj {
            clause.borrow_subject(tree.head(verb), answer);
        }
        clause.kept.extend(answer.clone());
        clause.kept.sort_unstable();
        clause.kept.dedup();
        clause.drop_punctuation(answer);
        let subject = clause.subject.filter(|subject| !answer.contains(subject));
        clause.antecedent =
            subject.and_then(|subject| reference::antecedent(tree, subject, earlier));
        clause
    }

    /// Keeps the subtree of `head`, but for the asides that hold none of the answer.
    fn keep(&mut self, head: usize, answer: &Range<usize>) {
        self.kept.push(head);
        let tree = self.tree;
        for child in tree.children(head) {
            let part = tree.subtree(child);
            let holds_answer = part.start < answer.end && answer.start < part.end;
            if holds_answer || !self.is_aside(child) {
                self.keep(child, answer);
            }
        }
    }

    /// Tells whether the clause is as true without the phrase that `place` heads.
    fn is_aside(&self, place: usize) -> bool {
        let tree = self.tree;
        let modifies_verb = self.tree.head(place) == self.verb;
        let is_among = |list: &str| list.split(' ').any(|word| word == tree.text(place));
        match tree.relation(place) {
            Relation::Parataxis | Relation::Discourse => true,
            Relation::Cc | Relation::Mark => modifies_verb,
            Relation::Conj => modifies_verb && (tree.is_finite(place) || tree.pos(place).is_verb()),
            Relation::Advmod => modifies_verb && is_among(CONNECTIVES),
            Relation::Obl => {
                modifies_verb
                    && is_among(CONNECTIVE_NOUNS)
                    && tree.subtree(place).len() <= 5
                    && place < self.verb
            }
            Relation::Advcl
                if matches!(tree.opener(place), "if" | "unless")
                    || tree.text(tree.subtree(place).start) == "when" =>
            {
                false
            }
            Relation::Advcl => {
                modifies_verb
                    && (tree.is_set_off(place)
                        || place < self.verb
                        || ASSERTING_CONJUNCTIONS.contains(&tree.opener(place)))
            }
            Relation::Appos | Relation::Acl | Relation::AclRelcl | Relation::Nmod => {
                place > tree.head(place) && tree.is_set_off(place)
            }
            _ => false,
        }
    }

    /// Takes the subject, and any missing auxiliary, from the `first` of two coordinated verbs. In
    /// "Ada rowed home and sold the boat", "sold" has the subject of "rowed".
    fn borrow_subject(&mut self, first: usize, answer: &Range<usize>) {
        let tree = self.tree;
        self.subject = tree.subject(first);
        self.subject.into_iter().for_each(|subject| self.keep(subject, answer));
        if !tree.is_finite(self.verb) {
            self.kept.extend(
                tree.children(first).filter(|&child| tree.relation(child) == Relation::Aux),
            );
        }
    }

    /// Leaves out brackets that do not hold the answer, and the punctuation that cutting has left
    /// loose.
    fn drop_punctuation(&mut self, answer: &Range<usize>) {
        let tree = self.tree;
        for opening in tree.places().filter(|&place| tree.text(place) == "(") {
            let closing = (opening..tree.words.len())
                .find(|&place| tree.text(place) == ")")
                .unwrap_or(opening);
            if closing < answer.start || answer.end <= opening {
                self.kept.retain(|place| !(opening..=closing).contains(place));
            }
        }
        let all = self.kept.clone();
        let is_inside =
            |place: usize| place > 0 && all.contains(&(place - 1)) && all.contains(&(place + 1));
        let is_stop = |place: usize| {
            matches!(tree.text(place), "," | ";" | ":" | "—" | "–" | "--" | "." | "!" | "\"")
        };
        self.kept.retain(|&place| answer.contains(&place) || !is_stop(place) || is_inside(place));
    }

    /// Returns the kept words among `places`, with the antecedent in the subject's place.
    pub fn words(&self, places: impl Fn(usize) -> bool) -> Vec<Word> {
        let word = |&place: &usize| match &self.antecedent {
            Some(words) if self.subject == Some(place) => words.clone(),
            _ => vec![self.tree.words[place].clone()],
        };
        self.kept.iter().filter(|&&place| places(place)).flat_map(word).collect()
    }

    /// Returns the clause with its sentence's full stop, or `None` if it has the same words as that
    /// sentence.
    pub fn as_sentence(&self) -> Option<Vec<Word>> {
        let cut = self
            .tree
            .places()
            .filter(|place| !self.kept.contains(place) && is_word(self.tree.text(*place)));
        let stop =
            self.tree.words.last().filter(|word| {
                word.text == "." && !self.kept.contains(&(self.tree.words.len() - 1))
            });
        (cut.count() > 0 || self.antecedent.is_some())
            .then(|| self.words(|_| true).into_iter().chain(stop.cloned()).collect())
    }
}

/// Tells whether `place` heads a clause that would be true as a sentence of its own.
fn stands_alone(tree: &Tree, place: usize) -> bool {
    let has_subject = tree.subject(place).is_some();
    match tree.relation(place) {
        Relation::Conj if has_subject => tree.is_finite(place),
        Relation::Conj => {
            tree.pos(place).is_verb()
                && tree.subject(tree.head(place)).is_some()
                && stands_alone(tree, tree.head(place))
        }
        Relation::Parataxis => has_subject,
        Relation::Advcl => {
            has_subject
                && tree.is_finite(place)
                && ASSERTING_CONJUNCTIONS.contains(&tree.opener(place))
        }
        Relation::AclRelcl => {
            tree.is_set_off(place)
                && tree.subject(place).is_some_and(|it| matches!(tree.text(it), "which" | "who"))
        }
        _ => tree.head(place) == place,
    }
}

/// Tells whether the answer is the whole clause at `place`. A because-clause that is the answer
/// cannot also be the question.
fn is_whole_of(tree: &Tree, place: usize, answer: &Range<usize>) -> bool {
    answer.contains(&place) && tree.subject(place).is_some_and(|subject| answer.contains(&subject))
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    #[test]
    fn a_clause_loses_its_asides_and_keeps_or_borrows_its_subject() {
        let tree = tree(
            0,
            "However RB 8 advmod _; , , 8 punct _; Ada NNP 8 nsubj _; , , 6 punct _; \
             a DT 6 det _; weaver NN 3 appos _; , , 8 punct _; rowed VBD 0 root _; \
             home NN 8 obj _; and CC 11 cc _; sold VBD 8 conj _; wool NN 11 obj _; . . 8 punct _",
        );
        let around = |answer| shown(&Clause::around(&tree, &answer, &[]).as_sentence().unwrap());
        assert_eq!([around(8..9), around(11..12)], ["ada rowed home .", "ada sold wool ."]);
    }
}
