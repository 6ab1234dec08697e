//! How likely an option is to be plausible and wrong. It is fitted to model-labelled verdicts.

use std::sync::LazyLock;

use super::{families::Swap, sorts::Sort};
use crate::{
    author::{
        facts::{Fact, centrality::Centrality},
        scoring::Table,
    },
    text::{
        tags::{Entity, Pos},
        words::{is_content_word, is_word, stem},
    },
};

static WEIGHTS: LazyLock<Table> = LazyLock::new(|| Table::new(include_str!("plausibility.tsv")));

pub fn logit(features: &[String]) -> f32 {
    WEIGHTS.logit(features)
}

/// The features of an option that was made as a near "number" or "word".
pub fn of_made(way: &str, answer: &Fact) -> Vec<String> {
    let entity = Entity::name_or_empty(answer.tree.entity(answer.head()));
    vec![
        format!("made={way}"),
        format!("made={way},entity={entity}"),
        format!("made={way},shape={}", shape(answer)),
    ]
}

/// The features of a relative. `named` of its family are in the reading, which shows that the answer has the family's sense.
pub fn of_swap(
    swap: &Swap,
    is_named: bool,
    named: usize,
    answer: &Fact,
    centrality: &Centrality,
) -> Vec<String> {
    let particulars = [
        String::new(),
        format!("named={is_named}"),
        format!("others-named={}", named.min(3)),
        format!("words={}", swap.part_words.min(3)),
        format!("rest={}", (answer.places.len() - swap.part_words).min(4)),
        format!("term={}", answer.is_term),
        format!("sort={}", Sort::of(answer)),
        format!("central={}", (centrality.of(answer.tokens()) * 5.0) as usize),
    ];
    Vec::from_iter(
        particulars
            .iter()
            .flat_map(|it| [format!("swap,{it}"), format!("swap={},{it}", swap.part.name())]),
    )
}

/// The features of an option from the reading. `cosine` is that of the two heads' vectors.
pub fn of_found(
    option: &Fact,
    answer: &Fact,
    cosine: Option<f32>,
    centrality: &Centrality,
) -> Vec<String> {
    let both = |name: &str, of: &dyn Fn(&Fact) -> String| {
        let mine = of(option);
        let theirs = of(answer);
        let each = [
            format!("{name}={mine}"),
            format!("answer-{name}={theirs}"),
            format!("{name}={mine},of={theirs}"),
        ];
        each.into_iter().chain([format!("same-{name}={}", mine == theirs)])
    };
    let head = |fact: &Fact| fact.tree.text(fact.head()).to_string();
    let content = |fact: &Fact| {
        let words =
            fact.places.clone().map(|at| fact.tree.text(at)).filter(|word| is_content_word(word));
        Vec::from_iter(words.map(|word| stem(word).to_string()))
    };
    let shared = content(option).iter().filter(|stem| content(answer).contains(stem)).count();
    let cosine = cosine.map_or(-9, |cosine| (cosine * 8.0).floor() as i32);
    let is_thing = matches!(Sort::of(answer), Sort::Thing { .. });
    let ratio = (option.places.len() as f32 / answer.places.len() as f32).ln();
    let own = [
        format!("cosine={cosine},thing={is_thing}"),
        format!("ratio={}", (2.5 * ratio).round() as i32),
        format!("shared={}", shared.min(2)),
        format!(
            "apart={}",
            (option.tokens().start.abs_diff(answer.tokens().start) / 15 + 1).ilog2().min(5)
        ),
        format!("vague={}", is_vague(option)),
    ];
    let paired = [
        both("sort", &|fact| Sort::of(fact).to_string()),
        both("shape", &shape),
        both("head", &head),
        both("ending", &|fact| head(fact).chars().rev().take(3).collect()),
        both("opening", &|fact| {
            Some(fact.tree.text(fact.places.start))
                .filter(|it| !is_content_word(it))
                .unwrap_or("")
                .into()
        }),
        both("role", &|fact| {
            format!("{} {}", fact.tree.relation(fact.head()), fact.tree.opener(fact.head()))
        }),
        both("above", &|fact| stem(fact.tree.text(fact.tree.head(fact.head()))).into()),
        both("term", &|fact| fact.is_term.to_string()),
        both("speaks", &|fact| fact.tree.cast.contains(&head(fact)).to_string()),
        both("central", &|fact| ((centrality.of(fact.tokens()) * 5.0) as usize).to_string()),
    ];
    own.into_iter().chain(paired.into_iter().flatten()).collect()
}

/// The first letters of its first words' parts of speech.
fn shape(fact: &Fact) -> String {
    let letter = |at: usize| match fact.tree.pos(at) {
        _ if !is_word(fact.tree.text(at)) => ",",
        Pos::Nnp | Pos::Nnps => "P",
        pos => &pos.name()[..1],
    };
    fact.places.clone().take(5).map(letter).collect()
}

/// Whether it means nothing outside its sentence.
fn is_vague(fact: &Fact) -> bool {
    let pointers = "other others another some many most each both all same several few any every more their its his her \
        this these one which that it they";
    fact.places.clone().any(|place| pointers.split(' ').any(|word| word == fact.tree.text(place)))
}
