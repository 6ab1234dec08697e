//! A parsed sentence, the clause of it that matters, and the question that its own words make.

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

/// Stands for the place of a word that the reading does not have.
const ADDED: usize = usize::MAX - 1;

#[derive(Clone, Debug)]
pub struct Word {
    /// Its place in the reading, or [`ADDED`].
    pub token: usize,
    /// Folded.
    pub text: String,
    pub tag: Tag,
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

/// Places count its words from 0.
pub struct Tree {
    pub words: Vec<Word>,
    dependencies: Vec<Dependency>,
    /// The reading's [`cast::speakers`].
    pub cast: Rc<HashSet<String>>,
}

impl Tree {
    /// `first` is the first word's place in the reading.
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

    pub fn head(&self, place: usize) -> usize {
        self.dependencies[place].head
    }

    pub fn root(&self) -> usize {
        self.ancestors(0).last().unwrap_or(0)
    }

    /// From `place` itself up to the root.
    pub fn ancestors(&self, place: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(place), |&place| {
            Some(self.head(place)).filter(|&head| head != place)
        })
    }

    pub fn children(&self, head: usize) -> impl Iterator<Item = usize> {
        self.places().filter(move |&place| place != head && self.head(place) == head)
    }

    pub fn child(&self, head: usize, relations: &[Relation]) -> Option<usize> {
        self.children(head).find(|&child| relations.contains(&self.relation(child)))
    }

    pub fn subject(&self, verb: usize) -> Option<usize> {
        self.child(verb, &[Relation::Nsubj, Relation::NsubjPass])
    }

    /// The preposition or conjunction that opens a phrase, if any.
    pub fn opener(&self, head: usize) -> &str {
        self.child(head, &[Relation::Case, Relation::Mark]).map_or("", |child| self.text(child))
    }

    pub fn subtree(&self, head: usize) -> Range<usize> {
        self.joined(head, |_| true)
    }

    /// From `head` to the ends of those of its children that `is_part` takes.
    pub fn joined(&self, head: usize, is_part: impl Fn(usize) -> bool) -> Range<usize> {
        let parts =
            self.children(head).filter(|&child| is_part(child)).map(|child| self.subtree(child));
        parts.fold(head..head + 1, |all, part| all.start.min(part.start)..all.end.max(part.end))
    }

    /// The one of `places` that is nearest to the root.
    pub fn head_of(&self, places: &Range<usize>) -> usize {
        places
            .clone()
            .min_by_key(|&place| (self.ancestors(place).count(), !is_word(self.text(place))))
            .unwrap_or(0)
    }

    /// Whether a comma, a dash or a bracket stands before a phrase, so that it only adds to its
    /// head.
    pub fn is_set_off(&self, head: usize) -> bool {
        let start = self.subtree(head).start;
        (start.saturating_sub(1)..=start)
            .any(|place| matches!(self.text(place), "," | "(" | "—" | "–" | "--" | ":" | ";"))
    }

    /// Whether it heads a clause that has a tense.
    pub fn is_finite(&self, head: usize) -> bool {
        let helpers = self
            .children(head)
            .filter(|&child| matches!(self.relation(child), Relation::Aux | Relation::Cop));
        helpers.chain([head]).any(|place| self.words[place].tag.pos.is_finite_verb())
    }

    /// A noun with its articles, adjectives and "of" phrases. `whole` adds all that narrows it
    /// down.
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

    /// Without an "and" at its start or marks at either end, but for a currency's sign, a percent
    /// sign and a bracket that closes.
    pub fn trimmed(&self, mut places: Range<usize>) -> Range<usize> {
        let is_edge = |place: usize| {
            is_word(self.text(place)) && self.text(place) != "'s" || self.pos(place) == Pos::Dollar
        };
        while !places.is_empty() && (!is_edge(places.start) || self.pos(places.start) == Pos::Cc) {
            places.start += 1;
        }
        let is_open = |places: &Range<usize>| places.clone().any(|place| self.text(place) == "(");
        while let Some(last) = places.clone().last().filter(|&last| !is_edge(last)) {
            if self.text(last) == "%" || self.text(last) == ")" && is_open(&places) {
                break;
            }
            places.end = last;
        }
        places
    }

    pub fn is_person(&self, head: usize) -> bool {
        const PEOPLE: &str = "person people man men woman women boy boys girl girls child children son sons daughter \
            daughters father mother parents brother brothers sister sisters wife husband king queen prince princess \
            emperor president lord lady friend farmer farmers soldier soldiers worker workers citizens voters leaders \
            lad lass youth maiden widow stepmother giant witch servant servants master uncle aunt grandmother \
            grandfather squire troll dwarf fairy knight priest monk stranger merchant miller shepherd hunter fisherman \
            guest neighbor neighbour chief bride maid fellow folk governor minister senator general doctor judge";
        let text = self.text(head);
        self.entity(head) == Some(Entity::Person)
            || self.entity(head) == Some(Entity::Norp) && self.words[head].tag.pos.is_noun()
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

    /// From rows of a word, its part of speech, its head, its relation and its entity.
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
