//! Questions made by rule, from a clause's own words.
//!
//! The generators often drop or invent words, and these questions never do. The answer's relation
//! to its verb chooses the question word. A subject is replaced where it stands. Any other answer
//! is taken out, and the first auxiliary moves before the subject, or a form of "do" is supplied.
//! An answer inside a relative or other embedded clause gets no question, since English cannot move
//! a question word out of one. The rules trust the parse, so their questions are ranked and checked
//! like any other.

use std::ops::Range;

use super::{Tree, Word, clause::Clause, verbs};
use crate::{
    models::vocabulary::Vocabulary,
    text::{
        tags::{Entity, Pos, Relation},
        words::{is_content_word, is_word},
    },
};

/// The complement of one of these verbs is a term that is being defined.
pub const NAMING_VERBS: [&str; 5] = ["called", "known", "named", "termed", "referred"];
const MAX_OCCASION_WORDS: usize = 14;

/// Writes up to two questions, as folded words. There are none if the answer's role in its clause
/// cannot be asked for.
pub fn questions(
    clause: &Clause,
    answer: &Range<usize>,
    vocabulary: &Vocabulary,
) -> Vec<Vec<String>> {
    let is_relative = clause.subject.is_some_and(|subject| clause.tree.pos(subject).is_wh_word());
    let transformation =
        Transformation { clause, answer, head: clause.tree.head_of(answer), vocabulary };
    let Some(mut words) =
        transformation.by_role().filter(|_| !is_relative || clause.antecedent.is_some())
    else {
        return Vec::new();
    };
    words.dedup();
    while words.last().is_some_and(|word| matches!(word.as_str(), "," | ";" | ":" | "—")) {
        words.pop();
    }
    words.push("?".into());
    let specific = transformation.more_specific(&words);
    [words].into_iter().chain(specific).collect()
}

/// Finds the head of a short clause that says when `verb` happened.
pub fn occasion(tree: &Tree, verb: usize) -> Option<usize> {
    tree.children(verb).find(|&child| {
        let places = tree.trimmed(tree.subtree(child));
        let opens = |phrase| tree.opens_with(&places, phrase);
        tree.relation(child) == Relation::Advcl
            && places.len() <= MAX_OCCASION_WORDS
            && ["when", "after", "as soon as", "whenever"].into_iter().any(opens)
    })
}

/// A transformation holds what each rule needs to turn one clause into a question.
struct Transformation<'a> {
    clause: &'a Clause<'a>,
    answer: &'a Range<usize>,
    /// This place is the head of the answer.
    head: usize,
    vocabulary: &'a Vocabulary,
}

fn texts(words: Vec<Word>) -> Vec<String> {
    words.into_iter().map(|word| word.text).collect()
}

fn split(text: &str) -> Vec<String> {
    text.split(' ').map(String::from).collect()
}

impl Transformation<'_> {
    /// Applies the rule for the answer's grammatical role, if there is one.
    fn by_role(&self) -> Option<Vec<String>> {
        let tree = self.clause.tree;
        let head = self.head;
        let verb = self.clause.verb;
        let parent = tree.head(head);
        let whole = tree.subtree(head);
        let what = if tree.is_person(head) { "who" } else { "what" };
        // Only through "wanted to buy" can a question word reach into another verb's phrase.
        let is_in_reach = parent == verb
            || (tree.relation(parent) == Relation::Xcomp && tree.head(parent) == verb);
        // The first filter leaves a preposition behind, as in "What are pots made of?"
        let without_answer = |place: usize| !whole.contains(&place) || place < self.answer.start;
        let without_phrase = |place: usize| !whole.contains(&place);
        match (tree.relation(head), tree.opener(head)) {
            _ if self.clause.subject == Some(head) => self.for_subject(what),
            _ if head == verb => self.for_predicate().or_else(|| self.for_deed()),
            (Relation::Xcomp | Relation::Obj | Relation::Obl, _)
                if NAMING_VERBS.contains(&tree.text(parent)) && parent != verb =>
            {
                self.for_name(tree.head(parent), what)
                    .filter(|_| tree.relation(parent).is_adnominal_clause())
            }
            (Relation::Xcomp | Relation::Obj, _) if NAMING_VERBS.contains(&tree.text(parent)) => {
                self.inverted("what", &without_phrase)
            }
            _ if !is_in_reach => None,
            (Relation::Advcl, "by") => self.inverted("how", &without_phrase),
            (Relation::Advcl, _) | (Relation::Obl, "because" | "due") => {
                self.inverted("why", &without_phrase)
            }
            (Relation::Obj, _) => self.inverted(what, &without_phrase),
            (Relation::Obl, "in" | "on" | "at" | "during")
                if tree.entity(head).is_some_and(Entity::is_time) =>
            {
                self.inverted("when", &without_phrase)
            }
            (Relation::Obl, "for") if tree.entity(head).is_some_and(Entity::is_time) => {
                self.inverted("for how long", &without_phrase)
            }
            (Relation::Obl, "in" | "at" | "on" | "near")
                if tree.entity(head).is_some_and(Entity::is_place) =>
            {
                self.inverted("where", &without_phrase)
            }
            (Relation::Obl, "inside" | "within" | "beneath") => {
                self.inverted("where", &without_phrase)
            }
            (Relation::Obl | Relation::OblAgent, opener)
                if !opener.is_empty() && head > verb && tree.entity(head) != Some(Entity::Date) =>
            {
                self.inverted(what, &without_answer)
            }
            _ => None,
        }
    }

    /// Rewrites a question that opens with a bare "what" to say what sort of answer it wants.
    fn more_specific(&self, question: &[String]) -> Option<Vec<String>> {
        let tree = self.clause.tree;
        let head = self.head;
        let rest = question.strip_prefix(&split("what")[..])?;
        let is_subject = self.clause.subject == Some(head);
        // "Where did Ada row?" for "What did Ada row to?"
        let is_place = matches!(tree.opener(head), "to" | "into" | "in" | "at" | "under")
            && tree.relation(head) == Relation::Obl;
        if let Some(at) = rest.iter().rposition(|word| is_place && word == tree.opener(head)) {
            return Some([&split("where")[..], &rest[..at], &rest[at + 1..]].concat());
        }
        let is_defined = is_subject
            && matches!(rest.first()?.as_str(), "is" | "are" | "was" | "were")
            && tree.pos(self.clause.verb).is_noun();
        let is_name = tree.pos(head).is_proper_noun();
        let is_titled =
            self.answer.clone().filter(|&place| is_content_word(tree.text(place))).count() > 1
                && self.vocabulary.spelling(tree.text(head)) == Some(tree.text(head))
                && !matches!(tree.entity(head), Some(Entity::Gpe | Entity::Person | Entity::Date));
        let (opening, rest) = match rest[0].as_str() {
            _ if is_defined && is_name => (
                format!("what {} the name of", if rest[0].starts_with('w') { "was" } else { "is" }),
                &rest[1..],
            ),
            _ if is_defined => ("what is the term for".into(), &rest[1..]),
            "refers" | "means" | "describes" if is_subject => ("what term".into(), rest),
            _ if is_name && is_titled && tree.pos(head) == Pos::Nnp && head != self.clause.verb => {
                (format!("which {}", tree.text(head)), rest)
            }
            _ => return None,
        };
        Some([&split(&opening)[..], rest].concat())
    }

    /// Returns the words before the subject, which a question has at its end.
    fn fronted(&self, stays: &dyn Fn(usize) -> bool) -> Vec<String> {
        let start =
            self.clause.subject.map_or(0, |subject| self.clause.tree.subtree(subject).start);
        let mut words = texts(self.clause.words(|place| place < start && stays(place)));
        words.retain(|word| word != ",");
        if words.iter().any(|word| is_word(word)) { words } else { Vec::new() }
    }

    /// Finds the verb that carries the tense: the first auxiliary after the subject, or else the
    /// main verb.
    fn finite_verb(&self) -> Option<usize> {
        let tree = self.clause.tree;
        let subject = self.clause.subject?;
        let is_auxiliary = |place: usize| {
            matches!(tree.relation(place), Relation::Aux | Relation::Cop)
                && [self.clause.verb, tree.head(subject)].contains(&tree.head(place))
        };
        let mut after = self.clause.kept.iter().copied().filter(|&place| place > subject);
        after
            .find(|&place| is_auxiliary(place) || place == self.clause.verb)
            .filter(|&it| tree.pos(it).is_finite_verb())
    }

    /// Asks "Who opened mills?" of "Ada opened mills".
    fn for_subject(&self, what: &str) -> Option<Vec<String>> {
        let tree = self.clause.tree;
        let finite_verb = self.finite_verb()?;
        let end = tree.subtree(self.head).end;
        let mut rest = self.clause.words(|place| place >= end);
        let verb = rest.iter_mut().find(|word| word.token == tree.words[finite_verb].token)?;
        if tree.pos(finite_verb) == Pos::Vbp && tree.relation(finite_verb) != Relation::Cop {
            verb.text = verbs::singular(&verb.text);
        }
        Some(
            [
                split(what),
                texts(rest).into_iter().skip_while(|word| word == ",").collect(),
                self.fronted(&|_| true),
            ]
            .concat(),
        )
    }

    /// Asks "What is loam?" of "Loam is rich soil".
    fn for_predicate(&self) -> Option<Vec<String>> {
        let tree = self.clause.tree;
        let subject = self.clause.subject?;
        let copula = tree
            .child(self.head, &[Relation::Cop])
            .filter(|&copula| Some(copula) == self.finite_verb())?;
        let what = if tree.entity(self.head) == Some(Entity::Person)
            || tree.entity(subject) == Some(Entity::Person)
        {
            "who"
        } else {
            "what"
        };
        let named = texts(self.clause.words(|place| tree.subtree(subject).contains(&place)));
        tree.opener(self.head)
            .is_empty()
            .then(|| [split(what), split(tree.text(copula)), named].concat())
    }

    /// Asks "What did Ada do when she woke?" of "When Ada woke, she opened the gate".
    fn for_deed(&self) -> Option<Vec<String>> {
        let tree = self.clause.tree;
        let subject = self.clause.subject?;
        let occasion = occasion(tree, self.head).filter(|_| tree.pos(self.head) == Pos::Vbd)?;
        let agent = texts(self.clause.words(|place| tree.subtree(subject).contains(&place)));
        let mut when = texts(tree.words[tree.trimmed(tree.subtree(occasion))].to_vec());
        // The agent and its pronoun have changed places.
        if let Some(at) = when
            .windows(agent.len().max(1))
            .position(|words| words == agent && self.clause.antecedent.is_some())
        {
            when.splice(at..at + agent.len(), split(tree.text(subject)));
        }
        Some([split("what did"), agent, split("do"), when].concat())
    }

    /// Asks "What are smaller units called?" of "smaller units called monomers".
    fn for_name(&self, noun: usize, what: &str) -> Option<Vec<String>> {
        let tree = self.clause.tree;
        let naming = tree.head(self.head);
        let start = tree.noun_phrase(noun, true).start;
        let end = tree.subtree(naming).start;
        let named = texts(tree.words.get(tree.trimmed(start..end))?.to_vec());
        let copula = if tree.pos(noun).is_plural_noun() { "are" } else { "is" };
        (named.len() > 2 && what == "what")
            .then(|| [split(what), split(copula), named, split("called")].concat())
    }

    /// Inverts subject and auxiliary. The question is `opening`, the auxiliary, the subject, and
    /// all else that `stays`.
    fn inverted(&self, opening: &str, stays: &dyn Fn(usize) -> bool) -> Option<Vec<String>> {
        let tree = self.clause.tree;
        let finite_verb = self.finite_verb()?;
        let start = tree.subtree(self.clause.subject?).start;
        let mut rest = self.clause.words(|place| place >= start && stays(place));
        let at = rest.iter().position(|word| word.token == tree.words[finite_verb].token)?;
        let auxiliary = if finite_verb != self.clause.verb
            || matches!(tree.text(finite_verb), "is" | "are" | "was" | "were")
        {
            rest.remove(at).text
        } else {
            let [auxiliary, base_form] =
                verbs::with_do(tree.text(finite_verb), tree.pos(finite_verb), self.vocabulary)?;
            rest[at].text = base_form;
            auxiliary
        };
        let rest =
            texts(rest).into_iter().map(|word| if word == "n't" { "not".into() } else { word });
        let mut words = [split(opening), vec![auxiliary], rest.collect()].concat();
        words.pop_if(|word| word == ",");
        Some([words, self.fronted(stays)].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::{super::testing::tree, *};
    use crate::models::testing::words;

    fn asked(rows: &str, answer: Range<usize>) -> String {
        let tree = tree(0, rows);
        let all = questions(
            &Clause::around(&tree, &answer, &[]),
            &answer,
            &Vocabulary::new(words("open plan")),
        );
        all.last().unwrap().join(" ")
    }

    #[test]
    fn each_part_of_a_clause_has_its_question() {
        let rows = "In IN 2 case _; 1604 CD 5 obl NER=B-DATE; , , 5 punct _; \
            Ada NNP 5 nsubj NER=B-PERSON; opened VBD 0 root _; mills NNS 5 obj _; \
            because IN 9 mark _; wool NN 9 nsubj _; sold VBD 5 advcl _; . . 5 punct _";
        assert_eq!(asked(rows, 1..2), "when did ada open mills ?");
        assert_eq!(asked(rows, 3..4), "who opened mills in 1604 ?");
        assert_eq!(asked(rows, 5..6), "what did ada open in 1604 ?");
        assert_eq!(asked(rows, 6..9), "why did ada open mills in 1604 ?");
    }

    #[test]
    fn a_deed_is_asked_for_by_its_occasion_and_a_place_with_where() {
        let rows = "When WRB 3 advmod _; Ada NNP 3 nsubj NER=B-PERSON; woke VBD 5 advcl _; \
            she PRP 5 nsubj _; opened VBD 0 root _; the DT 7 det _; gate NN 5 obj _";
        assert_eq!(asked(rows, 4..7), "what did ada do when she woke ?");
        let rows = "Pots NNS 3 nsubj:pass _; are VBP 3 aux _; fired VBN 0 root _; in IN 5 case _; \
            kilns NNS 3 obl _";
        assert_eq!(asked(rows, 4..5), "where are pots fired ?");
    }

    #[test]
    fn a_helping_verb_moves_and_a_preposition_stays() {
        let rows = "Pots NNS 3 nsubj:pass _; are VBP 3 aux _; made VBN 0 root _; of IN 5 case _; \
            clay NN 3 obl _";
        assert_eq!(asked(rows, 4..5), "what are pots made of ?");
        let rows = "Loam NN 4 nsubj _; is VBZ 4 cop _; rich JJ 4 amod _; soil NN 0 root _";
        assert_eq!(
            [asked(rows, 0..1), asked(rows, 2..4)],
            ["what is the term for rich soil ?", "what is loam ?"]
        );
        let rows = "Tarn NNP 2 compound _; Plan NNP 3 nsubj _; cut VBD 0 root _; tolls NNS 3 obj _";
        assert_eq!(asked(rows, 0..2), "which plan cut tolls ?");
    }
}
