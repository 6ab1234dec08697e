//! The tagger's labels. Their order and their names are stored: weights are indexed by the order,
//! and the fitted tables are keyed by the names.

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};

/// Declares an enum of labels, each with the name that treebanks give it.
macro_rules! label_set {
    ($(#[$doc:meta])* $set:ident { $($label:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(into = "u8", try_from = "u8")]
        pub enum $set {
            $($label,)*
        }

        impl $set {
            const ALL: &[Self] = &[$(Self::$label,)*];
            pub const COUNT: usize = Self::ALL.len();

            /// Finds the label with this name, in either case.
            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|label| label.name().eq_ignore_ascii_case(name))
            }

            pub fn from_index(index: usize) -> Self {
                Self::ALL[index]
            }

            pub fn index(self) -> usize {
                self as usize
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$label => $name,)*
                }
            }
        }

        impl fmt::Display for $set {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str(self.name())
            }
        }

        impl From<$set> for u8 {
            fn from(label: $set) -> Self {
                label as u8
            }
        }

        impl TryFrom<u8> for $set {
            type Error = &'static str;

            fn try_from(index: u8) -> Result<Self, Self::Error> {
                Self::ALL.get(usize::from(index)).copied().ok_or("a label is out of range")
            }
        }
    };
}

label_set! {
    /// A part of speech is one of the Penn Treebank's tags.
    Pos {
        Xx = "XX", Dollar = "$", ClosingQuote = "''", Comma = ",", OpeningBracket = "-LRB-",
        ClosingBracket = "-RRB-", Period = ".", Colon = ":", Add = "ADD", Afx = "AFX", Cc = "CC",
        Cd = "CD", Dt = "DT", Ex = "EX", Fw = "FW", Gw = "GW", Hyph = "HYPH", In = "IN", Jj = "JJ",
        Jjr = "JJR", Jjs = "JJS", Ls = "LS", Md = "MD", Nfp = "NFP", Nn = "NN", Nnp = "NNP",
        Nnps = "NNPS", Nns = "NNS", Pdt = "PDT", Possessive = "POS", Prp = "PRP",
        PrpPossessive = "PRP$", Rb = "RB", Rbr = "RBR", Rbs = "RBS", Rp = "RP", Sym = "SYM",
        To = "TO", Uh = "UH", Vb = "VB", Vbd = "VBD", Vbg = "VBG", Vbn = "VBN", Vbp = "VBP",
        Vbz = "VBZ", Wdt = "WDT", Wp = "WP", WpPossessive = "WP$", Wrb = "WRB", OpeningQuote = "``",
    }
}

label_set! {
    /// An entity type is one of OntoNotes' eighteen.
    Entity {
        Person = "PERSON", Norp = "NORP", Fac = "FAC", Org = "ORG", Gpe = "GPE", Loc = "LOC",
        Product = "PRODUCT", Event = "EVENT", WorkOfArt = "WORK_OF_ART", Law = "LAW",
        Language = "LANGUAGE", Date = "DATE", Time = "TIME", Percent = "PERCENT", Money = "MONEY",
        Quantity = "QUANTITY", Ordinal = "ORDINAL", Cardinal = "CARDINAL",
    }
}

label_set! {
    /// A relation is one of Universal Dependencies, or a subtype that matters for choosing answers.
    Relation {
        Dep = "dep", Root = "root", Acl = "acl", AclRelcl = "acl:relcl", Advcl = "advcl",
        Advmod = "advmod", Amod = "amod", Appos = "appos", Aux = "aux", Case = "case", Cc = "cc",
        Ccomp = "ccomp", Clf = "clf", Compound = "compound", CompoundPrt = "compound:prt",
        Conj = "conj", Cop = "cop", Csubj = "csubj", Det = "det", Discourse = "discourse",
        Dislocated = "dislocated", Expl = "expl", Fixed = "fixed", Flat = "flat",
        Goeswith = "goeswith", Iobj = "iobj", List = "list", Mark = "mark", Nmod = "nmod",
        NmodPoss = "nmod:poss", Nsubj = "nsubj", NsubjPass = "nsubj:pass", Nummod = "nummod",
        Obj = "obj", Obl = "obl", OblAgent = "obl:agent", Orphan = "orphan",
        Parataxis = "parataxis", Punct = "punct", Reparandum = "reparandum", Vocative = "vocative",
        Xcomp = "xcomp",
    }
}

impl Pos {
    pub fn is_noun(self) -> bool {
        matches!(self, Self::Nn | Self::Nns | Self::Nnp | Self::Nnps)
    }

    pub fn is_proper_noun(self) -> bool {
        matches!(self, Self::Nnp | Self::Nnps)
    }

    pub fn is_plural_noun(self) -> bool {
        matches!(self, Self::Nns | Self::Nnps)
    }

    /// Tells whether this is any form of a verb other than a modal.
    pub fn is_verb(self) -> bool {
        matches!(self, Self::Vb | Self::Vbd | Self::Vbg | Self::Vbn | Self::Vbp | Self::Vbz)
    }

    /// Tells whether this is a modal, or a verb that has a tense.
    pub fn is_finite_verb(self) -> bool {
        matches!(self, Self::Vbd | Self::Vbp | Self::Vbz | Self::Md)
    }

    pub fn is_superlative(self) -> bool {
        matches!(self, Self::Jjs | Self::Rbs)
    }

    pub fn is_wh_word(self) -> bool {
        matches!(self, Self::Wdt | Self::Wp | Self::WpPossessive | Self::Wrb)
    }
}

impl Entity {
    /// Returns the name of a word's entity type, which is empty outside any entity.
    pub fn name_or_empty(entity: Option<Self>) -> &'static str {
        entity.map_or("", Self::name)
    }

    pub fn is_time(self) -> bool {
        matches!(self, Self::Date | Self::Time)
    }

    pub fn is_place(self) -> bool {
        matches!(self, Self::Gpe | Self::Loc | Self::Fac)
    }

    /// Tells whether this is a date, a time, a count or a measure.
    pub fn is_amount(self) -> bool {
        self.is_time()
            || matches!(self, Self::Money | Self::Percent | Self::Quantity | Self::Cardinal)
    }
}

impl Relation {
    /// Tells whether this is a nominal subject, active or passive.
    pub fn is_subject(self) -> bool {
        matches!(self, Self::Nsubj | Self::NsubjPass)
    }

    /// Tells whether this is a clause that modifies a noun.
    pub fn is_adnominal_clause(self) -> bool {
        matches!(self, Self::Acl | Self::AclRelcl)
    }
}

/// An entity tag is a word's place in a named entity, in the BIO scheme.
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

/// Joins a run of tags into entities. A stray `Inside` begins one.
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

/// A tag is what the tagger says of one word without parsing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tag {
    pub pos: Pos,
    pub entity: EntityTag,
}

/// A dependency is a word's arc in its sentence's tree. The root is its own head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dependency {
    pub head: usize,
    pub relation: Relation,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_keep_their_stored_order_and_form() {
        assert_eq!([Pos::COUNT, Entity::COUNT, Relation::COUNT], [50, 18, 42]);
        assert_eq!([Pos::Vbd.index(), Entity::Date.index(), Relation::Cop.index()], [40, 11, 16]);
        let tag = Tag { pos: Pos::Dollar, entity: EntityTag::Begin(Entity::Fac) };
        let stored = r#"{"pos":1,"entity":{"Begin":2}}"#;
        assert_eq!(serde_json::to_string(&tag).unwrap(), stored);
        assert_eq!(serde_json::from_str::<Tag>(stored).unwrap(), tag);
        assert!(serde_json::from_str::<Pos>(&Pos::COUNT.to_string()).is_err());
    }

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
