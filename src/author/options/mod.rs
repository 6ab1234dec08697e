//! Wrong options: phrases like the answer from nearby in the reading, then near numbers or near words.

pub mod numbers;
mod sorts;

use std::ops::Range;

use self::sorts::{Sort, may_be_same, meaning};
use super::{facts::Fact, wording};
use crate::{
    error::Result,
    models::{checker::Checker, tagger::Tagger},
    quiz::WRONG_OPTIONS,
    text::{
        Reading,
        words::{capitalised, folded_words, is_capitalised, is_content_word, stems},
    },
};

const ARTICLES: [&str; 3] = ["the", "a", "an"];
/// An option that fits less well would fool nobody.
const MIN_FIT: f32 = -0.15;
/// Near numbers fit this well, as the best phrases do.
const FULL_FIT: f32 = 0.7;
/// Words whose vectors are nearer than this may mean the same.
const SYNONYM_COSINE: f32 = 0.62;
const MAX_CHECKED: usize = 4;
/// An option is dropped if the checker gives it this much credit for the question.
const ALSO_RIGHT: f32 = 0.25;

pub struct Phrase {
    /// Written like the answer.
    pub text: String,
    /// How like the answer it is, from 0 to 1.
    pub fit: f32,
    meaning: Vec<String>,
    /// Where the reading has it.
    tokens: Option<Range<usize>>,
}

impl Phrase {
    fn new(text: String, fit: f32, tokens: Option<Range<usize>>) -> Self {
        Self { meaning: meaning(&folded_words(&text)), text, fit: (fit / FULL_FIT).clamp(0.0, 1.0), tokens }
    }
}

/// Up to `limit` options for `answer`, best first. `nearby` is in order of nearness.
pub async fn candidates(
    reading: &Reading,
    tagger: &Tagger,
    answer: &Fact,
    nearby: &[Fact],
    limit: usize,
) -> Result<Vec<Phrase>> {
    let own = Phrase::new(written_like(answer, answer, reading), FULL_FIT, None);
    let sentence = meaning(&Vec::from_iter(answer.tree.words.iter().map(|word| word.text.clone())));
    let mut found = of_reading(reading, tagger, answer, nearby).await?;
    // What the answer's own sentence names is in the question, or may be right too.
    found.retain(|phrase| !phrase.meaning.iter().all(|stem| sentence.contains(stem)));
    let (made, fit) = match Sort::of(answer) {
        Sort::Year | Sort::Amount => (numbers::near(&own.text), FULL_FIT),
        Sort::Place | Sort::Thing { .. } if found.len() < WRONG_OPTIONS => (near_words(tagger, &own.text).await?, 0.0),
        _ => (Vec::new(), 0.0),
    };
    let made = made.into_iter().map(|text| Phrase::new(text, fit, None));
    let mut chosen = vec![own];
    for phrase in found.into_iter().chain(made.filter(|it| !it.meaning.iter().all(|stem| sentence.contains(stem)))) {
        if chosen.len() <= limit && !chosen.iter().any(|other| may_be_same(&other.meaning, &phrase.meaning)) {
            chosen.push(phrase);
        }
    }
    Ok(chosen.split_off(1))
}

async fn of_reading(reading: &Reading, tagger: &Tagger, answer: &Fact, nearby: &[Fact]) -> Result<Vec<Phrase>> {
    let sort = Sort::of(answer);
    let alike = Vec::from_iter(nearby.iter().filter_map(|fact| Some((fact, Sort::of(fact).distance(sort)?))));
    let heads = alike.iter().map(|(fact, _)| fact.tree.text(fact.head()));
    let cosines = tagger.cosines(answer.tree.text(answer.head()), &Vec::from_iter(heads)).await?;
    let mut ranked = Vec::from_iter(alike.iter().zip(cosines).map(|(&(fact, distance), cosine)| {
        let length = |fact: &Fact| (fact.places.len() - usize::from(has_article(fact))) as f32;
        let closeness = match (sort, cosine) {
            (Sort::Thing { .. }, Some(cosine)) => 1.5 * cosine.min(SYNONYM_COSINE) - 0.2,
            (Sort::Thing { .. }, None) => 0.1,
            (_, cosine) => 0.4 + 0.5 * cosine.unwrap_or(0.0),
        };
        let fit = closeness + 0.1 * fact.merit.min(3.0) + 0.2 * f32::from(fact.is_term && answer.is_term)
            - 0.6 * distance
            - 0.45 * (length(fact) / length(answer)).ln().abs()
            - 0.3 * f32::from(has_article(fact) != has_article(answer))
            - 0.5 * f32::from(is_vague(fact));
        (fit, fact)
    }));
    ranked.sort_by(|left, right| right.0.total_cmp(&left.0));
    let fitting = ranked.into_iter().take_while(|(fit, _)| *fit >= MIN_FIT);
    Ok(fitting.map(|(fit, fact)| Phrase::new(written_like(fact, answer, reading), fit, Some(fact.tokens()))).collect())
}

/// Whether it means nothing outside its sentence.
fn is_vague(fact: &Fact) -> bool {
    let pointers = "other others another some many most each both all same several few any every more their its his her this these one which that it they";
    fact.places.clone().any(|place| pointers.split(' ').any(|word| word == fact.tree.text(place)))
}

/// For an answer of one word, others of its field: near by their vectors, but not so near as to mean the same.
async fn near_words(tagger: &Tagger, answer: &str) -> Result<Vec<String>> {
    let Some([word]) = <[String; 1]>::try_from(folded_words(answer)).ok() else { return Ok(Vec::new()) };
    let usual = tagger.design.vocabulary.spelling(&word).unwrap_or(answer);
    let shape = |word: &str| {
        (is_capitalised(word), ["s", "ing", "ed", "ly", "al", "ic", "an", "sh"].map(|it| word.ends_with(it)))
    };
    let suits = |(other, cosine): &(&str, f32)| {
        (*cosine < SYNONYM_COSINE || is_capitalised(usual))
            && shape(other) == shape(usual)
            && other.chars().all(char::is_alphabetic)
            && is_content_word(other)
            && !other.to_lowercase().chars().take(4).eq(word.chars().take(4))
    };
    let near = tagger.nearest(&word).await?.into_iter().filter(suits);
    Ok(near.map(|(other, _)| if is_capitalised(answer) { capitalised(other) } else { other.into() }).collect())
}

/// Drops the options that a question names, and those that answer it where they stand.
pub async fn drop_right(
    options: &mut Vec<Phrase>,
    question: &[String],
    reading: &Reading,
    checker: Option<&Checker>,
) -> Result<()> {
    let asked = stems(question);
    options.retain(|option| !option.meaning.iter().all(|stem| asked.contains(stem)));
    let Some(checker) = checker else { return Ok(()) };
    // A sentence that has little of the question cannot answer it.
    let may_answer = |tokens: &Range<usize>| {
        let told = stems(&folded_words(reading.span(reading.window(tokens)).of(reading.text())));
        3 * asked.iter().filter(|stem| told.contains(stem)).count() >= asked.len()
    };
    let suspects = options.iter().filter_map(|option| option.tokens.clone()).filter(may_answer).take(MAX_CHECKED);
    let suspects = Vec::from_iter(suspects.map(|tokens| (tokens, question)));
    let findings = wording::examine(checker, reading, &suspects, Reading::window).await?;
    for ((tokens, _), (finding, agreement)) in suspects.into_iter().zip(findings) {
        options.retain(|option| option.tokens != Some(tokens.clone()) || finding.sound * agreement < ALSO_RIGHT);
    }
    Ok(())
}

fn has_article(fact: &Fact) -> bool {
    fact.places.len() > 1 && ARTICLES.contains(&fact.tree.text(fact.places.start))
}

/// Whether its first word has a capital wherever it stands.
fn starts_with_name(fact: &Fact, reading: &Reading) -> bool {
    let (tree, first) = (&fact.tree, fact.places.start);
    let has_inner_capital = reading.words(fact.tokens())[0].chars().skip(1).any(char::is_uppercase);
    tree.words[first].tag.pos.is_proper_noun() || tree.entity(first) == "NORP" || has_inner_capital
}

/// So that no article or capital gives the right option away.
fn written_like(fact: &Fact, answer: &Fact, reading: &Reading) -> String {
    let drops_article = has_article(fact) && !has_article(answer) && matches!(Sort::of(fact), Sort::Thing { .. });
    let tokens = fact.tokens().start + usize::from(drops_article)..fact.tokens().end;
    let text = reading.span(tokens).of(reading.text()).split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    let mut letters = text.chars();
    if is_capitalised(reading.words(answer.tokens())[0]) && !starts_with_name(answer, reading) {
        capitalised(&text)
    } else if starts_with_name(fact, reading) || drops_article {
        text
    } else {
        letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
    }
}
