//! Wrong options: other phrases of the answer's sort, from nearby in the reading.

use std::ops::Range;

use super::judge::stems;
use crate::text::{
    Reading,
    tags::{Entity, Tag},
    words::{fold, is_capitalised},
};

const ARTICLES: [&str; 3] = ["the", "a", "an"];
const NUMBER_WORDS: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

/// Phrases of one sort can stand in for each other.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Sort {
    Year,
    Named(Entity),
    Name,
    Thing { is_plural: bool },
    Cause,
    Other,
}

#[derive(Clone)]
pub struct Phrase {
    pub tokens: Range<usize>,
    sort: Sort,
    /// Folded.
    words: Vec<String>,
    /// Whether its first word has a capital wherever it stands.
    starts_with_name: bool,
}

impl Phrase {
    /// `tags` are those of `tokens`.
    pub fn new(reading: &Reading, tokens: Range<usize>, tags: &[Tag]) -> Self {
        let written = reading.words(tokens.clone());
        let words: Vec<String> = written.iter().map(|word| fold(word)).collect();
        // The head of "bags of rye" is "bags".
        let core = &tags[..tags.iter().skip(1).position(|tag| tag.pos.name() == "IN").map_or(tags.len(), |at| at + 1)];
        let head = core.iter().rfind(|tag| tag.pos.is_noun() || tag.pos.name() == "CD");
        let is_year =
            |word: &str| word.len() == 4 && word.parse::<u16>().is_ok_and(|year| (1000..2200).contains(&year));
        let sort = match head.map(|head| (head, head.entity.entity())) {
            _ if words[0] == "because" => Sort::Cause,
            _ if words.len() == 1 && is_year(&words[0]) => Sort::Year,
            _ if tags.iter().any(|tag| tag.pos.is_finite_verb()) => Sort::Other,
            Some((_, Some(entity))) => Sort::Named(entity),
            Some((head, _)) if head.pos.is_proper_noun() => Sort::Name,
            Some((head, _)) if head.pos.is_noun() => Sort::Thing { is_plural: head.pos.name() == "NNS" },
            _ => Sort::Other,
        };
        let has_inner_capital = written[0].chars().skip(1).any(char::is_uppercase);
        let is_name = tags[0].pos.is_proper_noun() || tags[0].entity.entity().is_some_and(|it| it.name() == "NORP");
        Self { tokens, sort, words, starts_with_name: is_name || has_inner_capital }
    }

    pub fn has_article(&self) -> bool {
        self.words.len() > 1 && ARTICLES.contains(&self.words[0].as_str())
    }

    /// Its content, with small numbers as digits.
    fn meaning(&self) -> Vec<String> {
        let as_digits = |word: &String| NUMBER_WORDS.iter().position(|it| it == word).map(|number| number.to_string());
        stems(&self.words.iter().map(|word| as_digits(word).unwrap_or_else(|| word.clone())).collect::<Vec<_>>())
    }

    /// Whether one may be another name for the other, or a part of it.
    fn may_mean(&self, other: &Self) -> bool {
        let is_within = |part: &[String], whole: &[String]| {
            let initials: String = whole.iter().filter_map(|word| word.chars().next()).collect();
            part.iter().all(|word| whole.contains(word)) || part.concat().replace('.', "") == initials
        };
        let (mine, theirs) = (self.meaning(), other.meaning());
        is_within(&mine, &theirs) || is_within(&theirs, &mine)
    }

    /// How far it is from looking like `answer`; `None` if it is of another sort.
    fn unlikeness(&self, answer: &Self) -> Option<usize> {
        let is_place = |entity: Entity| matches!(entity.name(), "GPE" | "LOC" | "FAC");
        let of_sort = match (self.sort, answer.sort) {
            (Sort::Other, _) => return None,
            (mine, theirs) if mine == theirs => 0,
            (Sort::Named(mine), Sort::Named(theirs)) if is_place(mine) && is_place(theirs) => 2,
            (Sort::Thing { .. }, Sort::Thing { .. }) => 3,
            _ => return None,
        };
        let length = |phrase: &Self| phrase.words.len() - usize::from(phrase.has_article());
        Some(of_sort + length(self).abs_diff(length(answer)) + usize::from(self.has_article() != answer.has_article()))
    }

    /// Written like `answer`, so that no article or capital gives the right option away.
    fn written_like(&self, answer: &Self, reading: &Reading) -> String {
        let drops_article = self.has_article() && !answer.has_article() && matches!(self.sort, Sort::Thing { .. });
        let tokens = self.tokens.start + usize::from(drops_article)..self.tokens.end;
        let text = reading.span(tokens).of(reading.text()).split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        let mut letters = text.chars();
        let first = letters.next().expect("a phrase has a word");
        if is_capitalised(reading.words(answer.tokens.clone())[0]) && !answer.starts_with_name {
            first.to_uppercase().chain(letters).collect()
        } else if self.starts_with_name || drops_article {
            text
        } else {
            first.to_lowercase().chain(letters).collect()
        }
    }
}

/// Up to `limit` wrong options for `answer`, best first. `nearby` is in order of nearness.
pub fn wrong_options(reading: &Reading, answer: &Phrase, nearby: &[&Phrase], limit: usize) -> Vec<String> {
    let sentence: Vec<String> = reading.words(reading.window(&answer.tokens)).into_iter().map(fold).collect();
    let sentence = stems(&sentence);
    // What the answer's own sentence names is in the question, or may be right too.
    let is_apart = |phrase: &Phrase| !stems(&phrase.words).iter().all(|stem| sentence.contains(stem));
    let mut ranked: Vec<_> = nearby.iter().filter_map(|phrase| Some((phrase.unlikeness(answer)?, *phrase))).collect();
    ranked.sort_by_key(|&(unlikeness, _)| unlikeness);
    let mut chosen = vec![answer];
    for (_, phrase) in ranked {
        if chosen.len() <= limit && is_apart(phrase) && !chosen.iter().any(|other| other.may_mean(phrase)) {
            chosen.push(phrase);
        }
    }
    chosen[1..].iter().map(|phrase| phrase.written_like(answer, reading)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tags::{EntityTag, Pos};

    /// Each phrase comes with its words' parts of speech and, after a slash, its entity.
    fn options(text: &str, phrases: &[(&str, &str)]) -> Vec<String> {
        let reading = Reading::new(text.into());
        let phrase = |&(words, labels): &(&str, &str)| {
            let (parts, entity) = labels.split_once('/').unwrap_or((labels, ""));
            let entity = Entity::named(entity).map_or(EntityTag::Outside, EntityTag::Begin);
            let tags: Vec<_> = parts.split(' ').map(|name| Tag { pos: Pos::named(name).unwrap(), entity }).collect();
            Phrase::new(&reading, reading.tokens_in(reading.find(words).unwrap()).unwrap(), &tags)
        };
        let phrases: Vec<_> = phrases.iter().map(phrase).collect();
        wrong_options(&reading, &phrases[0], &phrases.iter().collect::<Vec<_>>(), 3)
    }

    #[test]
    fn another_name_for_the_answer_is_never_a_wrong_option() {
        let text = "The Harbour Council has twelve seats. All 12 are elected, and 7 paid. The HC meets the Mill Board.";
        assert_eq!(options(text, &[("twelve", "CD/CARDINAL"), ("12", "CD/CARDINAL"), ("7", "CD/CARDINAL")]), ["7"]);
        let bodies =
            [("Harbour Council", "NNP NNP/ORG"), ("HC", "NNP/ORG"), ("Mill Board", "NNP NNP/ORG"), ("7", "CD")];
        assert_eq!(options(text, &bodies), ["Mill Board"]);
    }

    #[test]
    fn options_look_like_the_answer_and_come_from_other_sentences() {
        let text = "Tarn exports salt and wool. The river floods. Clay cracks in 1604. Boats sink.";
        let phrases =
            [("salt", "NN"), ("wool", "NN"), ("Boats", "NNS"), ("The river", "DT NN"), ("Clay", "NN"), ("1604", "CD")];
        assert_eq!(options(text, &phrases), ["clay", "river", "boats"]);
    }
}
