//! Which phrases can stand in for each other.

use std::fmt;

use super::numbers::is_year;
use crate::{
    author::facts::Fact,
    text::tags::{Entity, Pos},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Year,
    /// A date, a count or a measure.
    Amount,
    Person,
    Place,
    /// Of an entity type, or of none.
    Named(Option<Entity>),
    Thing {
        is_plural: bool,
        is_person: bool,
    },
    /// By its first word.
    Reason(&'static str),
    Deed,
}

impl Sort {
    pub fn of(fact: &Fact) -> Self {
        let tree = &fact.tree;
        let head = fact.head();
        let first = tree.text(fact.places.start);
        match (
            tree.entity(head),
            ["because", "for", "since", "by", "to", "in", "so", "due"]
                .into_iter()
                .find(|word| *word == first),
        ) {
            (_, Some(opening)) => Self::Reason(opening),
            _ if head == fact.places.start
                && tree.pos(head) == Pos::Vbd
                && fact.places.len() > 2 =>
            {
                Self::Deed
            }
            _ if fact.places.len() == 1 && is_year(first) => Self::Year,
            (Some(entity), _) if entity.is_amount() => Self::Amount,
            _ if tree.pos(head) == Pos::Cd => Self::Amount,
            (Some(Entity::Person), _) => Self::Person,
            (Some(entity), _) if entity.is_place() => Self::Place,
            (entity, _) if tree.pos(head).is_proper_noun() => Self::Named(entity),
            _ => Self::Thing {
                is_plural: tree.pos(head) == Pos::Nns,
                is_person: tree.is_person(head),
            },
        }
    }

    /// Whether it could ever stand for `answer`.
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
