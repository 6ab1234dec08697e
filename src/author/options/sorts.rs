//! Which phrases can stand in for each other.

use super::numbers::is_year;
use crate::author::facts::Fact;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Year,
    /// A date, a count or a measure.
    Amount,
    Person,
    Place,
    /// Of an entity type, or of none.
    Named(&'static str),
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
            _ if head == fact.places.start && tree.pos(head) == "VBD" && fact.places.len() > 2 => {
                Self::Deed
            }
            _ if fact.places.len() == 1 && is_year(first) => Self::Year,
            ("DATE" | "TIME" | "MONEY" | "PERCENT" | "QUANTITY" | "CARDINAL", _) => Self::Amount,
            _ if tree.pos(head) == "CD" => Self::Amount,
            ("PERSON", _) => Self::Person,
            ("GPE" | "LOC" | "FAC", _) => Self::Place,
            (entity, _) if tree.words[head].tag.pos.is_proper_noun() => Self::Named(entity),
            _ => {
                Self::Thing { is_plural: tree.pos(head) == "NNS", is_person: tree.is_person(head) }
            }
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
