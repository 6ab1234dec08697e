//! Which phrases can stand in for each other.
//!
//! A student rules out a date among people, or a reason among things, without having read anything.
//! So an option is taken from the reading only if it is of the key's sort, or of one that the
//! tagger often confuses with it.

use std::fmt;

use super::numbers::is_year;
use crate::{
    author::facts::Fact,
    text::tags::{Entity, Pos},
};

/// A sort is the coarse semantic type of a phrase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Year,
    /// An amount is a date, a count or a measure.
    Amount,
    Person,
    Place,
    /// Any other name has its entity type, if the tagger gave it one.
    Named(Option<Entity>),
    Thing {
        is_plural: bool,
        is_person: bool,
    },
    /// A reason is known by its first word.
    Reason(&'static str),
    Deed,
}

impl Sort {
    pub fn of(fact: &Fact) -> Self {
        let tree = &fact.tree;
        let head = fact.head();
        let first = tree.text(fact.places.start);
        let reasons = ["because", "for", "since", "by", "to", "in", "so", "due"];
        if let Some(opening) = reasons.into_iter().find(|word| *word == first) {
            return Self::Reason(opening);
        }
        let pos = tree.pos(head);
        match tree.entity(head) {
            _ if head == fact.places.start && pos == Pos::Vbd && fact.places.len() > 2 => {
                Self::Deed
            }
            _ if fact.places.len() == 1 && is_year(first) => Self::Year,
            entity if pos == Pos::Cd || entity.is_some_and(Entity::is_amount) => Self::Amount,
            Some(Entity::Person) => Self::Person,
            Some(entity) if entity.is_place() => Self::Place,
            entity if pos.is_proper_noun() => Self::Named(entity),
            _ => Self::Thing { is_plural: pos == Pos::Nns, is_person: tree.is_person(head) },
        }
    }

    /// Tells whether a phrase of this sort could ever stand for an `answer`.
    pub fn may_replace(self, answer: Self) -> bool {
        use Sort::*;
        match (self, answer) {
            (Amount, _) => false,
            _ if self == answer => true,
            (Reason("by"), _) | (_, Reason("by")) => false,
            (Reason(_), Reason(_)) | (Named(_), Named(_)) | (Thing { .. }, Thing { .. }) => true,
            (Named(_), Person | Place) | (Person | Place, Named(_)) => true,
            (Thing { is_person, .. }, Person | Named(_))
            | (Person | Named(_), Thing { is_person, .. }) => is_person,
            _ => false,
        }
    }
}

/// These names are keys of `plausibility.tsv`, so they cannot change without a new fit.
impl fmt::Display for Sort {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Year => formatter.write_str("Year"),
            Self::Amount => formatter.write_str("Amount"),
            Self::Person => formatter.write_str("Person"),
            Self::Place => formatter.write_str("Place"),
            Self::Named(entity) => {
                write!(formatter, "Named(\"{}\")", Entity::name_or_empty(entity))
            }
            Self::Thing { is_plural, is_person } => {
                write!(formatter, "Thing {{ is_plural: {is_plural}, is_person: {is_person} }}")
            }
            Self::Reason(opening) => write!(formatter, "Reason(\"{opening}\")"),
            Self::Deed => formatter.write_str("Deed"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sorts_name_is_its_key_in_the_fitted_table() {
        let table = include_str!("plausibility.tsv");
        for sort in [
            Sort::Year,
            Sort::Person,
            Sort::Place,
            Sort::Named(None),
            Sort::Named(Some(Entity::Org)),
            Sort::Thing { is_plural: true, is_person: false },
            Sort::Reason("because"),
        ] {
            assert!(table.contains(&format!("sort={sort}\t")), "{sort}");
        }
    }
}
