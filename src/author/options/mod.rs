//! Wrong options: the key's siblings in the reading, then near numbers, kindred terms or near words.
//!
//! A sparse table ranks them all cheaply, the reading must rule each out, and the checker then ranks
//! the few best beside their question.

mod checking;
mod families;
pub mod numbers;
mod plausibility;
mod sorts;

use std::ops::Range;

pub use self::checking::{Item, check, drop_answers, drop_named};
use self::{
    families::{Part, Swap},
    sorts::Sort,
};
use super::{
    facts::{Fact, centrality::Centrality},
    grounds::{
        Grounds,
        bounds::Bound,
        exclusion::{self, Key},
        names::{may_be_same, meaning, referent},
    },
    scoring::{Feature, Features, Score},
};
use crate::{
    error::Result,
    models::tagger::Tagger,
    quiz::WRONG_OPTIONS,
    text::{
        Reading,
        tags::{Entity, Pos},
        words::{capitalised, folded_words, is_capitalised, is_content_word},
    },
};

const ARTICLES: [&str; 3] = ["the", "a", "an"];
/// An option that is less likely than this to be usable would fool nobody.
const HOPELESS: f32 = 0.12;
/// Near words are looked for only if the reading has too few options that are this likely.
const LIKELY: f32 = 0.6;
/// A longer key with one word exchanged reads as a copy of the key, and gives it away.
const MAX_SWAPPED_KEY_WORDS: usize = 3;
/// Words whose vectors are nearer than this may mean the same.
const SYNONYM_COSINE: f32 = 0.62;

/// How an option is related to its key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kinship {
    /// It is of the key's own family of terms.
    Sibling,
    /// The reading defines it.
    DefinedTerm,
    /// It is a person or a character of the reading.
    Person,
    /// The reading has it as another name of the key's class, as "the Tea Act" is beside "the Stamp
    /// Act".
    Namesake,
    Other,
}

/// A wrong option.
pub struct Distractor {
    /// It is written like the key.
    pub text: String,
    /// The probability that it is plausible and wrong.
    pub usable: f32,
    pub features: Features,
    /// Its prior comes from these.
    pub sparse_features: Vec<String>,
    pub kinship: Kinship,
    /// These are folded.
    words: Vec<String>,
    meaning: Vec<String>,
    /// The reading has it here, if anywhere.
    tokens: Option<Range<usize>>,
}

impl Distractor {
    /// `of_key` are the features of its key's fact.
    fn new(text: String, of_key: &Features, sparse_features: Vec<String>) -> Self {
        let words = folded_words(&text);
        let features = of_key.with([(Feature::OptionPrior, plausibility::logit(&sparse_features))]);
        Self {
            text,
            usable: Score::Distractor.probability(&features),
            features,
            sparse_features,
            kinship: Kinship::Other,
            meaning: referent(&words),
            words,
            tokens: None,
        }
    }

    fn may_be(&self, other: &Self) -> bool {
        may_be_same(&other.meaning, &self.meaning)
            || may_be_same(&meaning(&other.words), &meaning(&self.words))
    }
}

fn kinship(option: &Fact, key: &Fact) -> Kinship {
    let head = option.head();
    let pos = option.tree.pos(head);
    if option.tree.is_person(head) && !pos.is_plural_noun() {
        Kinship::Person
    } else if pos == Pos::Nnp && option.tree.text(head) == key.tree.text(key.head()) {
        Kinship::Namesake
    } else if option.is_term {
        Kinship::DefinedTerm
    } else {
        Kinship::Other
    }
}

pub fn drop_hopeless(options: &mut Vec<Distractor>) {
    options.retain(|option| option.usable >= HOPELESS);
}

/// All that options are taken from.
pub struct Sources<'a> {
    pub reading: &'a Reading,
    pub tagger: &'a Tagger,
    pub centrality: &'a Centrality,
    pub grounds: &'a Grounds,
    /// These are nearest first.
    pub nearby: &'a [Fact],
}

/// An option, with the fact of the reading that it was made from, if any.
type Offer<'a> = (Distractor, Option<&'a Fact>);

impl Sources<'_> {
    /// Up to `limit` options that the reading rules out for `answer`, likeliest first.
    pub async fn gather(
        &self,
        answer: &Fact,
        features: &Features,
        limit: usize,
    ) -> Result<Vec<Distractor>> {
        if exclusion::is_open(answer) {
            return Ok(Vec::new());
        }
        let own = Distractor::new(written_like(answer, answer, self.reading), features, Vec::new());
        let key = Key::new(self.grounds, answer);
        let mut offers = self.found(answer, &key, features).await?;
        let mut made = self.kindred(answer, features);
        let all = offers.iter().map(|(option, _)| option).chain(&made);
        let has_enough = all.filter(|option| option.usable >= LIKELY).count() >= WRONG_OPTIONS;
        made.extend(self.near(answer, &own.text, features, has_enough).await?);
        offers.extend(made.into_iter().map(|option| (option, None)));
        offers.sort_by(|left, right| right.0.usable.total_cmp(&left.0.usable));

        let sentence = meaning(&answer.tree.words);
        let mut chosen = vec![own];
        for (option, fact) in offers {
            // What the key's own sentence names is in the question, or may be right too.
            let is_named = option.meaning.iter().all(|stem| sentence.contains(stem));
            if chosen.len() <= limit
                && !is_named
                && !chosen.iter().any(|other| option.may_be(other))
                && key.excludes(&option.words, fact)
            {
                chosen.push(option);
            }
        }
        Ok(chosen.split_off(1))
    }

    /// The reading's own phrases of the key's sort.
    async fn found(
        &self,
        answer: &Fact,
        key: &Key<'_>,
        features: &Features,
    ) -> Result<Vec<Offer<'_>>> {
        let sort = Sort::of(answer);
        let alike = Vec::from_iter(self.nearby.iter().filter(|it| Sort::of(it).may_replace(sort)));
        let heads = Vec::from_iter(alike.iter().map(|fact| fact.tree.text(fact.head())));
        let cosines = self.tagger.cosines(answer.tree.text(answer.head()), &heads).await?;
        let others = alike
            .into_iter()
            .zip(cosines)
            .filter(|&(it, cosine)| !key.may_be_restated_by(it, cosine));
        let offers = others.map(|(fact, cosine)| {
            let sparse = plausibility::of_found(fact, answer, cosine, self.centrality);
            let option = Distractor {
                kinship: kinship(fact, answer),
                tokens: Some(fact.tokens()),
                ..Distractor::new(written_like(fact, answer, self.reading), features, sparse)
            };
            (option, Some(fact))
        });
        Ok(offers.collect())
    }

    /// The key's relatives in the families of terms.
    fn kindred(&self, answer: &Fact, features: &Features) -> Vec<Distractor> {
        let is_whole = |swap: &Swap| swap.part == Part::Whole;
        let mut swaps = families::swaps(self.reading, answer, &|it| self.centrality.has_words(it));
        swaps.retain(|swap| is_whole(swap) || answer.places.len() <= MAX_SWAPPED_KEY_WORDS);
        let is_named = |swap: &Swap| self.centrality.has_words(&swap.relative);
        let named = swaps.iter().filter(|swap| is_named(swap)).count();
        let option = |swap: &Swap| {
            let sparse =
                plausibility::of_swap(swap, is_named(swap), named, answer, self.centrality);
            let kinship = if is_whole(swap) { Kinship::Sibling } else { Kinship::Other };
            Distractor { kinship, ..Distractor::new(swap.text.clone(), features, sparse) }
        };
        swaps.iter().map(option).collect()
    }

    /// Numbers near the key, or else words near it unless there are enough other options.
    async fn near(
        &self,
        answer: &Fact,
        text: &str,
        features: &Features,
        has_enough: bool,
    ) -> Result<Vec<Distractor>> {
        let (way, texts) = match Sort::of(answer) {
            Sort::Amount if exclusion::bound(answer) == Bound::Approximate => {
                ("number", numbers::far(text))
            }
            Sort::Year | Sort::Amount => ("number", numbers::near(text)),
            Sort::Place | Sort::Thing { .. } if !has_enough => {
                ("word", near_words(self.tagger, text).await?)
            }
            _ => return Ok(Vec::new()),
        };
        let option = |text| Distractor::new(text, features, plausibility::of_made(way, answer));
        Ok(texts.into_iter().map(option).collect())
    }
}

/// For an answer of one word, others of its field: near by their vectors, but not so near as to
/// mean the same.
async fn near_words(tagger: &Tagger, answer: &str) -> Result<Vec<String>> {
    let Some([word]) = <[String; 1]>::try_from(folded_words(answer)).ok() else {
        return Ok(Vec::new());
    };
    let usual = tagger.design.vocabulary.spelling(&word).unwrap_or(answer);
    let shape = |word: &str| {
        (
            is_capitalised(word),
            ["s", "ing", "ed", "ly", "al", "ic", "an", "sh"].map(|it| word.ends_with(it)),
        )
    };
    let suits = |(other, cosine): &(&str, f32)| {
        (*cosine < SYNONYM_COSINE || is_capitalised(usual))
            && shape(other) == shape(usual)
            && other.chars().all(char::is_alphabetic)
            && is_content_word(other)
            && !other.to_lowercase().chars().take(4).eq(word.chars().take(4))
    };
    let near = tagger.nearest(&word).await?.into_iter().filter(suits);
    Ok(near
        .map(|(other, _)| if is_capitalised(answer) { capitalised(other) } else { other.into() })
        .collect())
}

fn has_article(fact: &Fact) -> bool {
    fact.places.len() > 1 && ARTICLES.contains(&fact.tree.text(fact.places.start))
}

/// Whether its first word has a capital wherever it stands.
fn starts_with_name(fact: &Fact, reading: &Reading) -> bool {
    let tree = &fact.tree;
    let first = fact.places.start;
    let has_inner_capital = reading.words(fact.tokens())[0].chars().skip(1).any(char::is_uppercase);
    tree.pos(first).is_proper_noun()
        || tree.entity(first) == Some(Entity::Norp)
        || has_inner_capital
}

/// So that no article or capital gives the right option away.
fn written_like(fact: &Fact, answer: &Fact, reading: &Reading) -> String {
    let drops_article =
        has_article(fact) && !has_article(answer) && matches!(Sort::of(fact), Sort::Thing { .. });
    let tokens = fact.tokens().start + usize::from(drops_article)..fact.tokens().end;
    let text = reading
        .span(tokens)
        .of(reading.text())
        .split_ascii_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let mut letters = text.chars();
    if is_capitalised(reading.words(answer.tokens())[0]) && !starts_with_name(answer, reading) {
        capitalised(&text)
    } else if starts_with_name(fact, reading) || drops_article {
        text
    } else {
        letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
    }
}
