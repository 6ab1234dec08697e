//! How likely a wording is to be usable, by what can be seen without the checker. The table is
//! fitted to model-labelled verdicts.

use std::sync::LazyLock;

use super::wh_word;
use crate::{
    author::{
        facts::{Fact, interest},
        scoring::Table,
    },
    models::generator::Prompt,
    quiz::Origin,
    text::{
        tags::{Entity, Pos},
        words::{fold, is_content_word, is_function_word, is_same_word, stems},
    },
};

static WEIGHTS: LazyLock<Table> = LazyLock::new(|| Table::new(include_str!("prior.tsv")));

/// A wording, and how it came about.
pub struct Written<'a> {
    pub fact: &'a Fact,
    pub prompt: &'a Prompt,
    pub words: &'a [String],
    pub origin: Origin,
    /// Its mean log-probability, and the cost of its flaws.
    pub score: f32,
    pub flaws: f32,
    /// How many times it was written, and whether by more than one source.
    pub times: usize,
    pub is_shared: bool,
    /// Whether it was written from an aside.
    pub is_restated: bool,
}

pub fn logit(features: &[String]) -> f32 {
    WEIGHTS.logit(features)
}

impl Written<'_> {
    pub fn features(&self) -> Vec<String> {
        let Self { fact, prompt, words, origin, .. } = self;
        let source = Vec::from_iter(prompt.words.iter().map(|word| fold(word)));
        let class = |word: &String| match source.iter().position(|other| other == word) {
            _ if is_function_word(word) || !is_content_word(word) => word.clone(),
            Some(place) => prompt.tags[place].pos.name().into(),
            None if source.iter().any(|other| is_same_word(other, word)) => "inflected".into(),
            None => "new".into(),
        };
        let classes = Vec::from_iter(words.iter().map(class));
        let asked = stems(words);
        let wh = wh_word(words).unwrap_or_default();
        let context =
            [stems(&source[..prompt.answer.start]), stems(&source[prompt.answer.end..])].concat();
        let covered = context.iter().filter(|stem| asked.contains(stem)).count();
        let is_copied = |pair: &&[String]| {
            source
                .windows(2)
                .any(|other| other.iter().zip(*pair).all(|(one, other)| is_same_word(one, other)))
        };
        let breaks = words.windows(2).skip(2).filter(|pair| !is_copied(pair)).count();
        let tree = &fact.tree;
        let head = fact.head();
        let verb = tree.ancestors(head).skip(1).find(|&place| tree.pos(place).is_verb());
        let lacks_verb =
            verb.is_some_and(|verb| !words.iter().any(|word| is_same_word(word, tree.text(verb))));
        let is_network = *origin != Origin::Parse;
        let named = [
            format!("network={is_network},score={}", ((-self.score * 10.0) as usize).clamp(1, 12)),
            format!("flaws={}", ((self.flaws * 5.0).ceil() as usize).min(5)),
            format!("times={},shared={}", self.times.min(3), self.is_shared),
            format!("words={}", (words.len() / 2).min(12)),
            format!("content={}", asked.len().min(9)),
            format!("covered={}", 5 * covered / context.len().max(1)),
            format!("breaks={}", breaks.min(6)),
            format!(
                "names={}",
                classes
                    .iter()
                    .filter(|class| Pos::named(class).is_some_and(Pos::is_proper_noun))
                    .count()
                    .min(3)
            ),
            format!("cut={}", (tree.words.len().saturating_sub(source.len()).div_ceil(6)).min(4)),
            format!("restated={},role={}", self.is_restated, tree.relation(head)),
            format!("above-verb={}", tree.pos(tree.head(head))),
            format!("speech={}", tree.words.iter().any(|word| word.text == "\"")),
            format!(
                "network={is_network},wh={wh},gap={}",
                words.iter().take(4).position(|word| word == wh).unwrap_or(4)
            ),
            format!(
                "network={is_network},breaks={},cut={}",
                breaks.min(3),
                source.len() < tree.words.len()
            ),
            format!("lacks-verb={lacks_verb}"),
            format!("defines={}", fact.is_term),
            format!("wh={wh},role={}", tree.relation(head)),
            format!(
                "wh={wh},entity={},person={}",
                Entity::name_or_empty(tree.entity(head)),
                tree.is_person(head)
            ),
            format!("opening={}", words[..words.len().min(2)].join(" ")),
            format!("ending={}", words[words.len().saturating_sub(2)]),
        ];
        let pairs = classes.windows(2).map(|pair| format!("pair={}", pair.join(" ")));
        // A content word would teach the table what the training readings were about.
        let each = classes.iter().map(|word| format!("has={word}"));
        named.into_iter().chain(pairs).chain(each).chain(interest::features(fact)).collect()
    }
}
