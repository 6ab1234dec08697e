//! The part of a sentence that states a fact, as a sentence of its own.

use std::ops::Range;

use super::{Tree, Word, reference};
use crate::text::{tags::Relation, words::is_word};

/// Adverbs that only tie a sentence to the one before, or stress it.
const LINKS: &str = "however thus therefore also then hence moreover furthermore nevertheless nonetheless instead indeed \
    finally similarly likewise consequently meanwhile additionally so yet now still again too actually here conversely \
    unfortunately ultimately importantly interestingly though rather first second third next";
/// The same, after "in", "for", "as" or "on".
const LINKING_NOUNS: &str =
    "example instance fact addition contrast turn result hand words course short general case";
/// A clause that opens with one of these is stated as true.
const ASSERTING: [&str; 7] = ["because", "although", "though", "while", "whereas", "since", "for"];

pub struct Clause<'a> {
    pub tree: &'a Tree,
    /// Its main word, and the head of its subject.
    pub verb: usize,
    pub subject: Option<usize>,
    /// The places that are left, in order.
    pub kept: Vec<usize>,
    /// What a subject such as "he" or "which" stands for.
    pub stand_in: Option<Vec<Word>>,
}

impl<'a> Clause<'a> {
    /// The clause that holds `answer`. `earlier` are the sentences before in its paragraph, nearest
    /// first.
    pub fn around(tree: &'a Tree, answer: &Range<usize>, earlier: &[&Tree]) -> Self {
        let verb = tree
            .ancestors(tree.head_of(answer))
            .find(|&place| stands_alone(tree, place) && !is_whole_of(tree, place, answer))
            .unwrap_or(tree.root());
        let mut clause =
            Self { tree, verb, subject: tree.subject(verb), kept: Vec::new(), stand_in: None };
        clause.keep(verb, answer);
        if clause.subject.is_none() && tree.relation(verb) == Relation::Conj {
            clause.borrow_subject(tree.head(verb), answer);
        }
        clause.kept.extend(answer.clone());
        clause.kept.sort_unstable();
        clause.kept.dedup();
        clause.drop_marks(answer);
        let subject = clause.subject.filter(|subject| !answer.contains(subject));
        clause.stand_in = subject.and_then(|subject| reference::antecedent(tree, subject, earlier));
        clause
    }

    fn keep(&mut self, head: usize, answer: &Range<usize>) {
        self.kept.push(head);
        let tree = self.tree;
        for child in tree.children(head) {
            let part = tree.subtree(child);
            if part.start < answer.end && answer.start < part.end || !self.is_aside(child) {
                self.keep(child, answer);
            }
        }
    }

    fn is_aside(&self, place: usize) -> bool {
        let tree = self.tree;
        let is_main = self.tree.head(place) == self.verb;
        let is_among = |list: &str| list.split(' ').any(|word| word == tree.text(place));
        match tree.relation(place) {
            Relation::Parataxis | Relation::Discourse => true,
            Relation::Cc | Relation::Mark => is_main,
            Relation::Conj => is_main && (tree.is_finite(place) || tree.pos(place).is_verb()),
            Relation::Advmod => is_main && is_among(LINKS),
            Relation::Obl => {
                is_main
                    && is_among(LINKING_NOUNS)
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
                is_main
                    && (tree.is_set_off(place)
                        || place < self.verb
                        || ASSERTING.contains(&tree.opener(place)))
            }
            Relation::Appos | Relation::Acl | Relation::AclRelcl | Relation::Nmod => {
                place > tree.head(place) && tree.is_set_off(place)
            }
            _ => false,
        }
    }

    /// In "Ada rowed home and sold the boat", "sold" has the subject of "rowed", and any helper
    /// that it lacks.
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

    /// Leaves out brackets that do not hold the answer, and the marks that cutting has left loose.
    fn drop_marks(&mut self, answer: &Range<usize>) {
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

    /// The kept ones of `places`, with the subject's stand-in.
    pub fn words(&self, places: impl Fn(usize) -> bool) -> Vec<Word> {
        let word = |&place: &usize| match &self.stand_in {
            Some(words) if self.subject == Some(place) => words.clone(),
            _ => vec![self.tree.words[place].clone()],
        };
        self.kept.iter().filter(|&&place| places(place)).flat_map(word).collect()
    }

    /// With its sentence's stop, unless it is hardly other than that sentence.
    pub fn as_sentence(&self) -> Option<Vec<Word>> {
        let cut = self
            .tree
            .places()
            .filter(|place| !self.kept.contains(place) && is_word(self.tree.text(*place)));
        let stop =
            self.tree.words.last().filter(|word| {
                word.text == "." && !self.kept.contains(&(self.tree.words.len() - 1))
            });
        (cut.count() > 0 || self.stand_in.is_some())
            .then(|| self.words(|_| true).into_iter().chain(stop.cloned()).collect())
    }
}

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
            has_subject && tree.is_finite(place) && ASSERTING.contains(&tree.opener(place))
        }
        Relation::AclRelcl => {
            tree.is_set_off(place)
                && tree.subject(place).is_some_and(|it| matches!(tree.text(it), "which" | "who"))
        }
        _ => tree.head(place) == place,
    }
}

/// A because-clause that is the answer cannot also be the question.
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
            "However RB 8 advmod _; , , 8 punct _; Ada NNP 8 nsubj _; , , 6 punct _; a DT 6 det _; weaver NN 3 appos _; \
             , , 8 punct _; rowed VBD 0 root _; home NN 8 obj _; and CC 11 cc _; sold VBD 8 conj _; wool NN 11 obj _; . . 8 punct _",
        );
        let around = |answer| shown(&Clause::around(&tree, &answer, &[]).as_sentence().unwrap());
        assert_eq!([around(8..9), around(11..12)], ["ada rowed home .", "ada sold wool ."]);
    }
}
