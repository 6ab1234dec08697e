//! Wrong options: phrases like the answer from nearby in the reading, then near numbers, kindred
//! terms or near words.

mod families;
pub mod numbers;
mod plausibility;
mod sorts;

use std::ops::Range;

use self::{families::Swap, sorts::Sort};
use super::{
    facts::{Fact, centrality::Centrality},
    grounds::{
        Grounds,
        bounds::Bound,
        exclusion::{self, Key},
        fidelity::admits_options,
        names::{may_be_same, meaning, referent},
    },
    wording,
};
use crate::{
    ask::Placed,
    error::Result,
    models::{checker::Checker, tagger::Tagger},
    quiz::WRONG_OPTIONS,
    text::{
        Reading,
        tags::{Entity, Pos},
        words::{capitalised, folded_words, is_capitalised, is_content_word, stem, stems},
    },
};

const ARTICLES: [&str; 3] = ["the", "a", "an"];
/// An option with less chance would fool nobody.
const MIN_CHANCE: f32 = 0.15;
/// A phrase of the reading with this chance comes before any option that is made.
const LIKELY: f32 = 0.75;
/// Words whose vectors are nearer than this may mean the same.
const SYNONYM_COSINE: f32 = 0.62;
const MAX_CHECKED: usize = 4;
/// An option is dropped if the checker gives it this much credit for the question.
const ALSO_RIGHT: f32 = 0.25;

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

pub struct Phrase {
    /// Written like the answer.
    pub text: String,
    /// That it is plausible and wrong, and what that came from.
    pub chance: f32,
    pub features: Vec<String>,
    pub kinship: Kinship,
    /// Folded.
    words: Vec<String>,
    meaning: Vec<String>,
    /// Where the reading has it.
    tokens: Option<Range<usize>>,
}

impl Phrase {
    fn new(text: String, features: Vec<String>) -> Self {
        let words = folded_words(&text);
        let chance = plausibility::chance(&features);
        Self {
            meaning: referent(&words),
            words,
            text,
            chance,
            features,
            kinship: Kinship::Other,
            tokens: None,
        }
    }

    fn found(fact: &Fact, answer: &Fact, text: String, features: Vec<String>) -> Self {
        let kinship = match fact.tree.is_person(fact.head())
            && !fact.tree.pos(fact.head()).is_plural_noun()
        {
            true => Kinship::Person,
            false
                if fact.tree.pos(fact.head()) == Pos::Nnp
                    && fact.tree.text(fact.head()) == answer.tree.text(answer.head()) =>
            {
                Kinship::Namesake
            }
            false if fact.is_term => Kinship::DefinedTerm,
            false => Kinship::Other,
        };
        Self { kinship, tokens: Some(fact.tokens()), ..Self::new(text, features) }
    }
}

/// Up to `limit` options that the reading rules out for `answer`, best first. `nearby` is in order
/// of nearness.
pub async fn candidates(
    reading: &Reading,
    tagger: &Tagger,
    centrality: &Centrality,
    grounds: &Grounds,
    answer: &Fact,
    nearby: &[Fact],
    limit: usize,
) -> Result<Vec<Phrase>> {
    if exclusion::is_open(answer) {
        return Ok(Vec::new());
    }
    let own = Phrase::new(written_like(answer, answer, reading), Vec::new());
    let sort = Sort::of(answer);
    let key = Key::new(grounds, answer);
    let sentence = meaning(&answer.tree.words);
    // What the answer's own sentence names is in the question, or may be right too.
    let is_apt = |phrase: &Phrase, found: Option<&Fact>| {
        phrase.chance >= MIN_CHANCE
            && !phrase.meaning.iter().all(|stem| sentence.contains(stem))
            && key.excludes(&phrase.words, found)
    };

    let alike = Vec::from_iter(nearby.iter().filter(|fact| Sort::of(fact).may_replace(sort)));
    let heads = Vec::from_iter(alike.iter().map(|fact| fact.tree.text(fact.head())));
    let cosines = tagger.cosines(answer.tree.text(answer.head()), &heads).await?;
    let found = alike.into_iter().zip(cosines).filter_map(|(fact, cosine)| {
        let features = plausibility::of_found(fact, answer, cosine, centrality);
        Some(Phrase::found(fact, answer, written_like(fact, answer, reading), features))
            .filter(|it| is_apt(it, Some(fact)) && !key.may_be_restated_by(fact, cosine))
    });
    let mut found = Vec::from_iter(found);
    found.sort_by(|left, right| right.chance.total_cmp(&left.chance));

    let likely = found.partition_point(|phrase| phrase.chance >= LIKELY);
    let (way, made) = match sort {
        Sort::Amount if exclusion::bound(answer) == Bound::Approximate => {
            ("number", numbers::far(&own.text))
        }
        Sort::Year | Sort::Amount => ("number", numbers::near(&own.text)),
        Sort::Place if likely < WRONG_OPTIONS => ("word", near_words(tagger, &own.text).await?),
        Sort::Thing { .. } if found.len() < WRONG_OPTIONS => {
            ("word", near_words(tagger, &own.text).await?)
        }
        _ => ("", Vec::new()),
    };
    let made = made.into_iter().map(|text| Phrase::new(text, plausibility::of_made(way, answer)));
    found.extend(made.filter(|phrase| is_apt(phrase, None)));
    let swaps = families::swaps(reading, answer);
    let is_named = |swap: &&Swap| centrality.has_words(&swap.relative);
    let named = swaps.iter().filter(is_named).count();
    let kindred = swaps.iter().map(|swap| {
        let features = plausibility::of_swap(swap, is_named(&swap), named, answer, centrality);
        let kinship = if swap.part == "whole" { Kinship::Sibling } else { Kinship::Other };
        Phrase { kinship, ..Phrase::new(swap.text.clone(), features) }
    });
    found.extend(kindred.filter(|phrase| is_apt(phrase, None)));
    found[likely..].sort_by(|left, right| right.chance.total_cmp(&left.chance));
    let mut chosen = vec![own];
    for phrase in found {
        let is_same = |other: &Phrase| {
            may_be_same(&other.meaning, &phrase.meaning)
                || may_be_same(&meaning(&other.words), &meaning(&phrase.words))
        };
        if chosen.len() <= limit && !chosen.iter().any(is_same) {
            chosen.push(phrase);
        }
    }
    Ok(chosen.split_off(1))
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

/// "Which act…?" with "the Tea Act" for its key rules out, at a glance, every option that is no
/// act.
pub fn put_same_class_first(options: &mut [Phrase], question: &[String], answer: &[String]) {
    let asked_for =
        question.iter().skip_while(|word| !matches!(word.as_str(), "what" | "which")).nth(1);
    if let Some(class) = asked_for.filter(|word| is_content_word(word)).map(|word| stem(word))
        && answer.iter().any(|word| *word == class)
    {
        options.sort_by_key(|option| !option.words.iter().any(|word| stem(word) == class));
    }
}

/// Drops the options that a question names, and those that answer it where they stand.
pub async fn drop_right(
    options: &mut Vec<Phrase>,
    question: &[String],
    reading: &Reading,
    key: &Key<'_>,
    checker: Option<&Placed<Checker>>,
) -> Result<()> {
    if !admits_options(question) {
        options.clear();
    }
    let told = meaning(question);
    let is_right = |option: &Phrase| {
        option.meaning.iter().all(|word| told.contains(word))
            || key.is_told_of(&option.meaning, &told)
    };
    options.retain(|option| !is_right(option));
    let asked = stems(question);
    let Some(checker) = checker else { return Ok(()) };
    // A sentence that has little of the question cannot answer it.
    let may_answer = |tokens: &Range<usize>| {
        let told = stems(&folded_words(reading.span(reading.window(tokens)).of(reading.text())));
        3 * asked.iter().filter(|stem| told.contains(stem)).count() >= asked.len()
    };
    let suspects = options
        .iter()
        .filter_map(|option| option.tokens.clone())
        .filter(may_answer)
        .take(MAX_CHECKED);
    let suspects = Vec::from_iter(suspects.map(|tokens| (tokens, question)));
    let findings = checker
        .run(async |it| wording::examine(it, reading, &suspects, Reading::window).await)
        .await?;
    for ((tokens, _), (finding, agreement)) in suspects.into_iter().zip(findings) {
        options.retain(|option| {
            option.tokens != Some(tokens.clone()) || finding.sound * agreement < ALSO_RIGHT
        });
    }
    Ok(())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_of_the_class_that_is_asked_for_come_first() {
        let ordered = |question: &str| {
            let mut options =
                ["the Assembly", "the Sugar Act"].map(|text| Phrase::new(text.into(), Vec::new()));
            put_same_class_first(
                &mut options,
                &folded_words(question),
                &stems(&folded_words("the Tea Act")),
            );
            options[0].text.clone()
        };
        assert_eq!(
            [ordered("Which act fell?"), ordered("What fell?")],
            ["the Sugar Act", "the Assembly"]
        );
    }
}
