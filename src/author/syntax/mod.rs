//! A sentence's dependency tree, and the rules that rewrite it.
//!
//! The generators write their best questions from short sentences that stand alone, and textbooks
//! have few of those. So [`clause`] cuts a sentence down to the clause that holds the answer,
//! [`reference`] replaces its pronoun, and [`aside`] makes a sentence of an appositive.
//! [`transform`] then writes a question by rule, which competes with the generators' own.
//!
//! Trees follow Universal Dependencies: content words are the heads, so in "loam is soil" the root
//! is "soil" and "is" hangs on it. A *place* is a word's index in its sentence, and a *token* its
//! index in the reading.

pub mod aside;
pub mod cast;
pub mod clause;
pub mod reference;
pub mod transform;
pub mod verbs;

use std::{collections::HashSet, ops::Range, rc::Rc};

use crate::text::{
    tags::{Dependency, Entity, Pos, Relation, Tag},
    words::{fold, is_word},
};

/// This stands for the token of a word that a rule added, and the reading does not have.
const ADDED: usize = usize::MAX - 1;

/// A word holds its text and its tags, and knows where the reading has it.
#[derive(Clone, Debug)]
pub struct Word {
    /// The word is this token of the reading, or [`ADDED`].
    pub token: usize,
    /// The text is folded.
    pub text: String,
    pub tag: Tag,
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

/// A tree is one parsed sentence. Its places count its words from 0.
pub struct Tree {
    pub words: Vec<Word>,
    dependencies: Vec<Dependency>,
    /// The cast is the whole reading's [`cast::speakers`].
    pub cast: Rc<HashSet<String>>,
}

impl Tree {
    /// Makes the tree of a sentence whose first word is the reading's token `first`.
    pub fn new(
        first: usize,
        words: &[&str],
        tags: Vec<Tag>,
        dependencies: Vec<Dependency>,
    ) -> Self {
        let words = (first..).zip(words).zip(tags).map(|((token, word), tag)| Word {
            token,
            text: fold(word),
            tag,
        });
        Self { words: words.collect(), dependencies, cast: Rc::default() }
    }

    pub fn places(&self) -> Range<usize> {
        0..self.words.len()
    }

    /// Converts places in this sentence to tokens of the reading.
    pub fn tokens(&self, places: Range<usize>) -> Range<usize> {
        self.words[0].token + places.start..self.words[0].token + places.end
    }

    pub fn text(&self, place: usize) -> &str {
        &self.words[place].text
    }

    pub fn pos(&self, place: usize) -> Pos {
        self.words[place].tag.pos
    }

    pub fn entity(&self, place: usize) -> Option<Entity> {
        self.words[place].tag.entity.entity()
    }

    pub fn relation(&self, place: usize) -> Relation {
        self.dependencies[place].relation
    }

    /// Returns the word that `place` depends on. The root is its own head.
    pub fn head(&self, place: usize) -> usize {
        self.dependencies[place].head
    }

    pub fn root(&self) -> usize {
        self.ancestors(0).last().unwrap_or(0)
    }

    /// Yields `place` itself and then each head up to the root.
    pub fn ancestors(&self, place: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(place), |&place| {
            Some(self.head(place)).filter(|&head| head != place)
        })
    }

    pub fn children(&self, head: usize) -> impl Iterator<Item = usize> {
        self.places().filter(move |&place| place != head && self.head(place) == head)
    }

    /// Finds the first dependent of `head` that has one of `relations`.
    pub fn child(&self, head: usize, relations: &[Relation]) -> Option<usize> {
        self.children(head).find(|&child| relations.contains(&self.relation(child)))
    }

    pub fn subject(&self, verb: usize) -> Option<usize> {
        self.child(verb, &[Relation::Nsubj, Relation::NsubjPass])
    }

    /// Returns the preposition or subordinating conjunction that opens a phrase, or "".
    pub fn opener(&self, head: usize) -> &str {
        self.child(head, &[Relation::Case, Relation::Mark]).map_or("", |child| self.text(child))
    }

    /// Returns the places of `head` and all that depends on it. Trees are projective, so these have
    /// no gap.
    pub fn subtree(&self, head: usize) -> Range<usize> {
        self.joined(head, |_| true)
    }

    /// Tells whether `places` open with `phrase`, whose words have spaces between them.
    pub fn opens_with(&self, places: &Range<usize>, phrase: &str) -> bool {
        let mut words = places.clone().map(|place| self.text(place));
        phrase.split(' ').all(|word| words.next() == Some(word))
    }

    /// Returns the places from `head` to the ends of those of its children that `is_part` takes.
    pub fn joined(&self, head: usize, is_part: impl Fn(usize) -> bool) -> Range<usize> {
        let parts =
            self.children(head).filter(|&child| is_part(child)).map(|child| self.subtree(child));
        parts.fold(head..head + 1, |all, part| all.start.min(part.start)..all.end.max(part.end))
    }

    /// Returns the head of a phrase, which is its word nearest to the root.
    pub fn head_of(&self, places: &Range<usize>) -> usize {
        places
            .clone()
            .min_by_key(|&place| (self.ancestors(place).count(), !is_word(self.text(place))))
            .unwrap_or(0)
    }

    /// Tells whether a comma, a dash or a bracket stands before a phrase, which makes it
    /// non-restrictive.
    pub fn is_set_off(&self, head: usize) -> bool {
        let start = self.subtree(head).start;
        (start.saturating_sub(1)..=start)
            .any(|place| matches!(self.text(place), "," | "(" | "—" | "–" | "--" | ":" | ";"))
    }

    /// Tells whether `head` heads a clause that has a tense.
    pub fn is_finite(&self, head: usize) -> bool {
        let auxiliaries = self
            .children(head)
            .filter(|&child| matches!(self.relation(child), Relation::Aux | Relation::Cop));
        auxiliaries.chain([head]).any(|place| self.pos(place).is_finite_verb())
    }

    /// Returns a noun with its determiners, adjectives and "of" phrases. `whole` adds every other
    /// restrictive modifier that follows it.
    pub fn noun_phrase(&self, head: usize, whole: bool) -> Range<usize> {
        let is_list = self.children(head).any(|child| {
            self.relation(child) == Relation::Conj && self.child(child, &[Relation::Cc]).is_some()
        });
        self.trimmed(self.joined(head, |child| match self.relation(child) {
            Relation::Det
            | Relation::Compound
            | Relation::Nummod
            | Relation::NmodPoss
            | Relation::Flat => true,
            Relation::Amod => !self.is_set_off(child) || child < head,
            Relation::Nmod if child > head && self.opener(child) == "of" => true,
            Relation::Nmod | Relation::Acl | Relation::AclRelcl => {
                whole && child > head && !self.is_set_off(child)
            }
            Relation::Conj => is_list && !self.is_finite(child) && !self.pos(child).is_verb(),
            _ => false,
        }))
    }

    /// Drops an opening conjunction and the punctuation at either end. A currency sign, a percent
    /// sign and a bracket that closes stay.
    pub fn trimmed(&self, mut places: Range<usize>) -> Range<usize> {
        let is_edge = |place: usize| {
            (is_word(self.text(place)) && self.text(place) != "'s")
                || self.pos(place) == Pos::Dollar
        };
        while !places.is_empty() && (!is_edge(places.start) || self.pos(places.start) == Pos::Cc) {
            places.start += 1;
        }
        let is_open = |places: &Range<usize>| places.clone().any(|place| self.text(place) == "(");
        while let Some(last) = places.clone().last().filter(|&last| !is_edge(last)) {
            if self.text(last) == "%" || (self.text(last) == ")" && is_open(&places)) {
                break;
            }
            places.end = last;
        }
        places
    }

    /// Tells whether a noun stands for a person, a people or a story's character.
    pub fn is_person(&self, head: usize) -> bool {
        const PEOPLE: &str = "person people man men woman women boy boys girl girls child \
            children son sons daughter daughters father mother parents brother brothers sister \
            sisters wife husband king queen prince princess emperor president lord lady friend \
            farmer farmers soldier soldiers worker workers citizens voters leaders lad lass youth \
            maiden widow stepmother giant witch servant servants master uncle aunt grandmother \
            grandfather squire troll dwarf fairy knight priest monk stranger merchant miller \
            shepherd hunter fisherman guest neighbor neighbour chief bride maid fellow folk \
            governor minister senator general doctor judge";
        let text = self.text(head);
        self.entity(head) == Some(Entity::Person)
            || (self.entity(head) == Some(Entity::Norp) && self.pos(head).is_noun())
            || self.cast.contains(text)
            || PEOPLE.split(' ').any(|word| word == text)
            || ["ist", "ists", "ian", "ians"]
                .iter()
                .any(|ending| text.len() > 6 && text.ends_with(ending))
    }
}

#[cfg(test)]
pub mod testing {
    use super::*;
    use crate::{
        corpus::conllu::{self, tests::table},
        text::tags::EntityTag,
    };

    /// Builds a tree from rows of a word, its part of speech, its head, its relation and its
    /// entity.
    pub fn tree(first: usize, rows: &str) -> Tree {
        let words = conllu::parse("file", &table(rows)).unwrap().remove(0);
        let tag = |word: &conllu::Word| Tag {
            pos: word.pos.unwrap(),
            entity: word.entity.unwrap_or(EntityTag::Outside),
        };
        let (tags, dependencies) =
            words.iter().map(|word| (tag(word), word.dependency.unwrap())).unzip();
        Tree::new(
            first,
            &Vec::from_iter(words.iter().map(|word| word.text.as_str())),
            tags,
            dependencies,
        )
    }

    pub fn shown(words: &[Word]) -> String {
        Vec::from_iter(words.iter().map(|word| word.text.as_str())).join(" ")
    }
}
