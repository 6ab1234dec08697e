//! Whether the reading rules an option out.
//!
//! An option is wrong only if the key excludes it. A key that is one example among others excludes
//! nothing, and no key excludes its own alias, or a phrase of which the reading says the same.

use super::{
    Grounds,
    bounds::{self, Bound, Quantity},
    cues::Cues,
    fidelity::rest_of_phrase,
    names::{may_be_same, meaning, meaning_around, referent},
    people::{GENERAL_WORDS, Person},
    scope::scopes,
};
use crate::{
    author::{
        facts::{Fact, answers::is_term},
        syntax::Tree,
    },
    text::{
        tags::{Pos, Relation},
        words::PRONOUNS,
    },
};

/// A key that follows one of these cues is one example among others.
static EXAMPLES: Cues = Cues::new(
    "such as | including | include | includes | included | e.g. | e.g. , | for example
    | for example , | for instance | for instance , | like | notably | especially | particularly",
);
static MEMBERSHIP: Cues =
    Cues::new("one of | an example | examples of | one example | another example | among the");
/// These cues say that something else has the same role.
pub(super) static ADDITIONS: Cues = Cues::new(
    "also | too | another | likewise | similarly | as well | so does | so did | so do | so is
    | so was | so are | the same",
);
static MODALS: Cues = Cues::new("must | can | may | might | could");
static LABELS: Cues = Cues::new("# | figure | table | page | chapter | section | question");
static SHARING: Cues = Cues::new(
    "too | as well | likewise | so does | so did | so do | so is | so was | so are | along with",
);
/// Whatever one has, uses or eats, one may have, use or eat other things besides.
static INCLUSIVE_VERBS: Cues = Cues::new(
    "contain | contains | provide | provides | need | needs | require | requires | eat | eats
    | offer | offers | supply | supplies | export | exports | import | imports | sell | sells",
);
/// Two phrases of one reading may restate each other if their heads' vectors are this near. A
/// reading often varies its words for one thing, so this is less than it takes to call two words
/// synonyms.
const RESTATEMENT_COSINE: f32 = 0.5;
/// A predicate with at most this many content words is true of many subjects, unless it names
/// something.
const MAX_VAGUE_WORDS: usize = 3;

/// Returns the bound of the number in a key. A key without a number is exact.
pub fn bound(fact: &Fact) -> Bound {
    let touched = bounds::quantities(&fact.tree.words)
        .into_iter()
        .filter(|quantity| quantity.touches(&fact.places));
    let loosest =
        touched.max_by_key(|quantity| (quantity.is_open(), quantity.bound == Bound::Approximate));
    loosest.map_or(Bound::Exact, |quantity| quantity.bound)
}

/// Tells whether other phrases may be as right as the key, whatever they are.
pub fn is_open(fact: &Fact) -> bool {
    let tree = &fact.tree;
    let key = &fact.places;
    let head = fact.head();
    let is_subject = tree.relation(head).is_subject();
    let is_denied = scopes(&tree.words).iter().any(|scope| {
        let denies_predicate = is_subject && scope.places.contains(&tree.head(head));
        scope.is_denied() && !key.contains(&scope.cue) && (scope.touches(key) || denies_predicate)
    });
    let is_equated = is_subject || tree.child(head, &[Relation::Cop]).is_some();
    let is_member = is_equated && MEMBERSHIP.occur_in(&tree.words);
    let is_example = is_member || EXAMPLES.ending_at(&tree.words, key.start).is_some();
    let is_counted = key.clone().any(|at| tree.pos(at) == Pos::Cd);
    let is_included = tree.relation(head) == Relation::Obj
        && INCLUSIVE_VERBS.has(tree.text(tree.head(head)))
        && !is_counted;
    // "Must be 30" sets a limit, "can lift 30" one of many values, and "Figure 3" no value at all.
    let is_loose = is_counted
        && (MODALS.occur_in(&tree.words[..key.start])
            || LABELS.ending_at(&tree.words, key.start).is_some());
    let is_shared = is_subject && SHARING.occur_in(&tree.words);
    let is_listed = tree.relation(head) == Relation::Conj && !rest_of_phrase(tree, key).is_empty();
    matches!(bound(fact), Bound::OneSided | Bound::Range)
        || is_denied
        || is_example
        || is_loose
        || is_included
        || is_shared
        || is_listed
        || (is_subject && has_vague_predicate(fact))
}

/// Tells whether what is said of the key is as true of others, as in "Gold is a metal" and
/// "Penguins swim in the ocean".
fn has_vague_predicate(fact: &Fact) -> bool {
    let tree = &fact.tree;
    let rest = &tree.words[fact.places.end..];
    let singles_out = |at: usize| {
        matches!(tree.pos(at), Pos::Nnp | Pos::Jjs | Pos::Rbs | Pos::Cd | Pos::Vbd)
            || matches!(tree.text(at), "first" | "only" | "means" | "refers")
            || is_term(tree, at)
    };
    let is_definite = rest.get(1).is_some_and(|word| word.text == "the")
        && tree.child(tree.head(fact.head()), &[Relation::Cop]).is_some();
    let is_classed = rest.get(1).is_some_and(|word| matches!(word.text.as_str(), "a" | "an"))
        && rest[0].text == "was";
    meaning(rest).len() <= MAX_VAGUE_WORDS
        && !is_definite
        && (is_classed || !(fact.places.end..tree.words.len()).any(singles_out))
}

/// A key holds what the reading says of one answer, against which options are tried.
pub struct Key<'a> {
    grounds: &'a Grounds,
    fact: &'a Fact,
    sentence: usize,
    aliases: Vec<Vec<String>>,
    /// This is the [`meaning`] of the key's sentence, without the key.
    told: Vec<String>,
}

impl<'a> Key<'a> {
    pub fn new(grounds: &'a Grounds, fact: &'a Fact) -> Self {
        let tree = &fact.tree;
        let mut aliases = grounds.aliases.of(&referent(&tree.words[fact.places.clone()]));
        if tree.pos(fact.head()).is_noun() {
            aliases.extend(
                grounds.aliases.of(&referent(&tree.words[tree.noun_phrase(fact.head(), false)])),
            );
        }
        let told = meaning_around(&tree.words, &fact.places);
        Self { grounds, fact, sentence: grounds.sentence_of(fact.tokens().start), aliases, told }
    }

    /// Tells whether a phrase of the reading may be the key in other words: "body heat" for "body
    /// temperature". Like words tell two things apart only in names, and in terms that the reading
    /// defines. `cosine` is that of their heads.
    pub fn may_be_restated_by(&self, option: &Fact, cosine: Option<f32>) -> bool {
        let is_fixed = |fact: &Fact| fact.is_term || fact.tree.pos(fact.head()).is_proper_noun();
        let [own, other] =
            [self.fact, option].map(|fact| meaning(&fact.tree.words[fact.places.clone()]));
        let is_number = self.fact.tree.pos(self.fact.head()) == Pos::Cd;
        let is_alike = own.iter().any(|word| other.contains(word))
            || cosine.is_some_and(|it| it >= RESTATEMENT_COSINE);
        is_alike && !is_number && !(is_fixed(self.fact) && is_fixed(option))
    }

    /// Tells whether the folded `option` is wrong in the key's place. `found` is where the reading
    /// has it.
    pub fn excludes(&self, option: &[String], found: Option<&Fact>) -> bool {
        let named = referent(option);
        let is_alias = self.aliases.iter().any(|alias| may_be_same(alias, &named));
        !is_alias
            && !bounds::quantities(option).iter().any(Quantity::is_open)
            && !self.is_told_of(&named, &self.told)
            && !self.is_added_to(&named)
            && !self.may_describe_key(option)
            && !found.is_some_and(|found| {
                self.may_be_same_person(found)
                    || self.is_group_of_key(found)
                    || self.has_same_role(found)
            })
    }

    /// Tells whether the reading says of `option` what is `told`. Both are a meaning.
    pub fn is_told_of(&self, option: &[String], told: &[String]) -> bool {
        !told.is_empty() && self.grounds.tells_elsewhere(self.sentence, option, told)
    }

    /// Tells whether a neighbouring sentence adds `option` to the key. "Energy is an issue. Waste
    /// is too" says the same of both.
    fn is_added_to(&self, option: &[String]) -> bool {
        let adds = |sentence: usize| ADDITIONS.occur_in(&self.grounds.sentences[sentence].words);
        let mut holders = self.grounds.sentences_with(option);
        holders.any(|other| other.abs_diff(self.sentence) == 1 && adds(other.max(self.sentence)))
    }

    /// Tells whether `option` is a general word for the key, as "the girl" may be for the princess.
    fn may_describe_key(&self, option: &[String]) -> bool {
        let described = option
            .last()
            .filter(|word| GENERAL_WORDS.has(word))
            .map(|head| Person { head, is_name: false });
        person(self.fact).zip(described).is_some_and(|(key, option)| key.may_be(&option))
    }

    /// Tells whether `option` may include the key, as "the Coercive Acts" do "the Quartering Act".
    fn is_group_of_key(&self, option: &Fact) -> bool {
        let [key, option] = [self.fact, option].map(|fact| fact.tree.text(fact.head()));
        self.fact.tree.pos(self.fact.head()) == Pos::Nnp && option.strip_suffix('s') == Some(key)
    }

    fn may_be_same_person(&self, option: &Fact) -> bool {
        let tree = &self.fact.tree;
        let head = self.fact.head();
        // A story's "mighty giant" is its "wicked giant".
        let is_character =
            !tree.cast.is_empty() || (tree.is_person(head) && tree.pos(head) == Pos::Nn);
        let has_head_of = |one: &Fact, other: &Fact| {
            one.places.clone().any(|at| one.tree.text(at) == other.tree.text(other.head()))
        };
        if is_character && (has_head_of(self.fact, option) || has_head_of(option, self.fact)) {
            return true;
        }
        person(self.fact).zip(person(option)).is_some_and(|(key, option)| key.may_be(&option))
    }

    /// Tells whether both complete the same verb of the same subject. In "Ada built a mill. She
    /// built a school", either is what Ada built.
    fn has_same_role(&self, option: &Fact) -> bool {
        let role = |fact: &Fact| {
            let tree = &fact.tree;
            let head = fact.head();
            (
                meaning(&[tree.text(tree.head(head))]),
                tree.relation(head),
                tree.opener(head).to_string(),
            )
        };
        let is_complement =
            matches!(self.fact.tree.relation(self.fact.head()), Relation::Obj | Relation::Obl);
        let may_share_subject = match (
            subject(&self.fact.tree, self.fact.head()),
            subject(&option.tree, option.head()),
        ) {
            (Some(one), Some(other)) => {
                one == other || PRONOUNS.contains(&one) || PRONOUNS.contains(&other)
            }
            _ => false,
        };
        is_complement && !self.fact.is_term && may_share_subject && role(self.fact) == role(option)
    }
}

fn subject(tree: &Tree, complement: usize) -> Option<&str> {
    tree.subject(tree.head(complement)).map(|subject| tree.text(subject))
}

fn person(fact: &Fact) -> Option<Person<'_>> {
    let tree = &fact.tree;
    let head = fact.head();
    let is_name = tree.pos(head) == Pos::Nnp && !super::people::TITLES.has(tree.text(head));
    let has_trade = !tree.cast.is_empty()
        && ["er", "or"].iter().any(|ending| tree.text(head).ends_with(ending));
    ((tree.is_person(head) || has_trade) && matches!(tree.pos(head), Pos::Nn | Pos::Nnp))
        .then(|| Person { head: tree.text(head), is_name })
}
