//! The tagger's labels. Their order is part of the bundle format: weights are indexed by it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

macro_rules! label_set {
    ($(#[$doc:meta])* $name:ident, $labels:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub struct $name(u8);

        impl $name {
            const NAMES: &[&str] = &$labels;
            pub const COUNT: usize = Self::NAMES.len();

            pub fn named(name: &str) -> Option<Self> {
                Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)).map(Self::from_index)
            }

            pub fn from_index(index: usize) -> Self {
                assert!(index < Self::COUNT);
                Self(index as u8)
            }

            pub fn index(self) -> usize {
                self.0.into()
            }

            pub fn name(self) -> &'static str {
                Self::NAMES[self.index()]
            }
        }
    };
}

label_set!(
    /// A Penn Treebank part of speech.
    Pos,
    [
        "XX", "$", "''", ",", "-LRB-", "-RRB-", ".", ":", "ADD", "AFX", "CC", "CD", "DT", "EX", "FW", "GW", "HYPH",
        "IN", "JJ", "JJR", "JJS", "LS", "MD", "NFP", "NN", "NNP", "NNPS", "NNS", "PDT", "POS", "PRP", "PRP$", "RB",
        "RBR", "RBS", "RP", "SYM", "TO", "UH", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "WDT", "WP", "WP$", "WRB",
        "``",
    ]
);

label_set!(
    /// An OntoNotes entity type.
    Entity,
    [
        "PERSON", "NORP", "FAC", "ORG", "GPE", "LOC", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW", "LANGUAGE", "DATE",
        "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL",
    ]
);

label_set!(
    /// A Universal Dependencies relation, with the subtypes that matter for choosing answers.
    Relation,
    [
        "dep", "root", "acl", "acl:relcl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf",
        "compound", "compound:prt", "conj", "cop", "csubj", "det", "discourse", "dislocated", "expl", "fixed", "flat",
        "goeswith", "iobj", "list", "mark", "nmod", "nmod:poss", "nsubj", "nsubj:pass", "nummod", "obj", "obl",
        "obl:agent", "orphan", "parataxis", "punct", "reparandum", "vocative", "xcomp",
    ]
);

impl Pos {
    pub fn is_noun(self) -> bool {
        self.name().starts_with("NN")
    }

    pub fn is_proper_noun(self) -> bool {
        self.name().starts_with("NNP")
    }

    pub fn is_finite_verb(self) -> bool {
        matches!(self.name(), "VBD" | "VBP" | "VBZ" | "MD")
    }
}

/// A word's place in a named entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EntityTag {
    Outside,
    Begin(Entity),
    Inside(Entity),
}

impl EntityTag {
    pub const COUNT: usize = 1 + 2 * Entity::COUNT;

    /// Reads `O`, `B-DATE` or `I-DATE`.
    pub fn named(name: &str) -> Option<Self> {
        match name.split_once('-') {
            Some(("B" | "b", entity)) => Entity::named(entity).map(Self::Begin),
            Some(("I" | "i", entity)) => Entity::named(entity).map(Self::Inside),
            _ => name.eq_ignore_ascii_case("O").then_some(Self::Outside),
        }
    }

    pub fn from_index(index: usize) -> Self {
        match index {
            0 => Self::Outside,
            odd if odd % 2 == 1 => Self::Begin(Entity::from_index(odd / 2)),
            even => Self::Inside(Entity::from_index(even / 2 - 1)),
        }
    }

    pub fn index(self) -> usize {
        match self {
            Self::Outside => 0,
            Self::Begin(entity) => 2 * entity.index() + 1,
            Self::Inside(entity) => 2 * entity.index() + 2,
        }
    }

    pub fn entity(self) -> Option<Entity> {
        match self {
            Self::Outside => None,
            Self::Begin(entity) | Self::Inside(entity) => Some(entity),
        }
    }
}

/// The entities that a run of tags marks. A stray `Inside` begins one.
pub fn entities(tags: impl IntoIterator<Item = EntityTag>) -> Vec<(Range<usize>, Entity)> {
    let mut found: Vec<(Range<usize>, Entity)> = Vec::new();
    for (word, tag) in tags.into_iter().enumerate() {
        match (tag, found.last_mut()) {
            (EntityTag::Inside(entity), Some((words, open)))
                if words.end == word && *open == entity =>
            {
                words.end += 1
            }
            _ => found.extend(tag.entity().map(|entity| (word..word + 1, entity))),
        }
    }
    found
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tag {
    pub pos: Pos,
    pub entity: EntityTag,
}

/// A word's place in its sentence's tree. The root is its own head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dependency {
    pub head: usize,
    pub relation: Relation,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entity_tags_survive_indexing() {
        assert!((0..EntityTag::COUNT).all(|index| EntityTag::from_index(index).index() == index));
    }

    #[test]
    fn tags_join_into_entities() {
        let tags = "B-DATE I-DATE B-DATE O I-GPE I-ORG"
            .split(' ')
            .map(|name| EntityTag::named(name).unwrap());
        let found: Vec<_> =
            entities(tags).into_iter().map(|(words, entity)| (words, entity.name())).collect();
        assert_eq!(found, [(0..2, "DATE"), (2..3, "DATE"), (4..5, "GPE"), (5..6, "ORG")]);
    }
}
