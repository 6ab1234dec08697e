//! Other ways in which a student may rightly type an answer. Marking already ignores articles,
//! capitals and stops.
//!
//! A wrongly accepted answer is worse than a missing one, which the teacher can add. So each
//! variant needs evidence in the reading itself: a bracket, an "or", or a short name that no one
//! else there has.

use super::{facts::Fact, grounds::Grounds, options::numbers::other_spelling};
use crate::{
    models::vocabulary::Vocabulary,
    text::{
        Reading, Span,
        tags::{Entity, Pos, Relation},
        words::{fold, is_content_word},
    },
};

/// An answer is as right without one of these words at its start.
const OPENINGS: [&str; 9] = [
    "because of",
    "because",
    "due to",
    "in order",
    "so that",
    "about",
    "approximately",
    "around",
    "roughly",
];

/// Lists the other forms that mean the key, and nothing else in this reading. `answer` is the
/// fact's own span, or a part of it.
pub fn accepted(
    reading: &Reading,
    grounds: &Grounds,
    vocabulary: &Vocabulary,
    fact: &Fact,
    answer: Span,
) -> Vec<String> {
    if reading.span(fact.tokens()) != answer {
        return Vec::new();
    }
    let tree = &fact.tree;
    let is_person = tree.entity(fact.head()) == Some(Entity::Person)
        && fact
            .places
            .clone()
            .all(|at| tree.entity(at) == Some(Entity::Person) || tree.pos(at) == Pos::Nnp)
        && !fact.places.clone().any(|at| matches!(tree.text(at), "and" | "or" | "'s"));
    let mut variants = Vec::from_iter(without_opening(reading, fact));
    if is_person {
        variants.extend(grounds.other_forms(reading, fact.tokens(), vocabulary));
    }
    variants.extend(in_brackets(reading, fact, is_person));
    variants.extend(other_terms(reading, fact));
    variants.extend(other_spelling(answer.of(reading.text())));
    variants
}

/// Quotes some places of the fact's sentence as the reading has them.
fn written(reading: &Reading, fact: &Fact, places: std::ops::Range<usize>) -> String {
    reading.span(fact.tree.tokens(places)).of(reading.text()).into()
}

fn without_opening(reading: &Reading, fact: &Fact) -> Option<String> {
    let words = &fact.tree.words[fact.places.clone()];
    let opens = |opening: &&str| {
        opening.split(' ').eq(words.iter().take(opening.split(' ').count()).map(|it| &it.text))
    };
    let length = OPENINGS.into_iter().find(opens)?.split(' ').count();
    (length < words.len())
        .then(|| written(reading, fact, fact.places.start + length..fact.places.end))
}

/// Returns the key's abbreviation or formula, if brackets give it. Brackets may as well give a
/// senator's state.
fn in_brackets(reading: &Reading, fact: &Fact, is_person: bool) -> Option<String> {
    let end = fact.places.end;
    fact.tree.words.get(end..end + 3).filter(|it| it[0].text == "(" && it[2].text == ")")?;
    let short = written(reading, fact, end + 1..end + 2);
    let key = Vec::from_iter(
        fact.places.clone().map(|at| fact.tree.text(at)).skip_while(|word| !is_content_word(word)),
    );
    let is_name = fact.tree.pos(fact.head()).is_proper_noun();
    (abbreviates(&short, &key, is_person) || (!is_name && is_formula(&short))).then_some(short)
}

/// Tells whether the capitals of `short` are taken in order from the folded `words`. A person's
/// must be initials.
fn abbreviates(short: &str, words: &[&str], is_person: bool) -> bool {
    let capitals = fold(&short.replace(|letter: char| !letter.is_uppercase(), ""));
    let opens = |letter: Option<char>, word: Option<&&str>| {
        word.is_some_and(|word| word.chars().next() == letter)
    };
    let mut letters = words.iter().flat_map(|word| word.chars());
    capitals.chars().count() > 1
        && opens(fold(short).chars().next(), words.first())
        && match is_person {
            true => {
                opens(capitals.chars().last(), words.last())
                    && capitals.chars().count() >= words.len()
            }
            false => capitals.chars().all(|capital| letters.any(|letter| letter == capital)),
        }
}

/// Tells a chemical formula, such as "H2O" or "NaCl", from a word such as "NY".
fn is_formula(short: &str) -> bool {
    let letters = Vec::from_iter(short.chars());
    let has_long_symbol =
        letters.windows(2).any(|pair| pair[0].is_lowercase() && pair[1].is_lowercase());
    let has_count = letters.iter().any(|letter| letter.is_numeric());
    let is_compound = letters.iter().filter(|letter| letter.is_uppercase()).count() > 1
        && letters.iter().any(|it| it.is_lowercase());
    short.starts_with(char::is_uppercase) && !has_long_symbol && (has_count || is_compound)
}

/// Returns either term of "the windpipe, or trachea,". A choice between two things has no closing
/// comma, or has a third.
fn other_terms(reading: &Reading, fact: &Fact) -> Vec<String> {
    let tree = &fact.tree;
    let [other] = Vec::from_iter(
        tree.children(fact.head()).filter(|&child| tree.relation(child) == Relation::Conj),
    )[..] else {
        return Vec::new();
    };
    let second = tree.noun_phrase(other, false);
    let first = fact.places.start..second.start.saturating_sub(2).min(fact.places.end);
    let is_closed = tree
        .words
        .get(second.end)
        .is_some_and(|word| word.text == "," || (fact.is_term && word.text == "."));
    let is_gloss =
        !first.is_empty() && [",", "or"] == [first.end, first.end + 1].map(|at| tree.text(at));
    let terms = [first, second]
        .into_iter()
        .filter(|places| is_gloss && is_closed && *places != fact.places);
    terms.map(|places| written(reading, fact, places)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_keys_own_letters_abbreviate_it() {
        assert!(
            abbreviates("DNA", &["deoxyribonucleic", "acid"], false)
                && abbreviates("FDR", &["franklin", "roosevelt"], true)
        );
        assert!(
            !abbreviates("NY", &["robert", "wagner"], true)
                && !abbreviates("DE", &["daniel", "webster"], true)
        );
        assert!(!abbreviates("USA", &["boston"], false));
        assert_eq!(
            ["H2O", "NaCl", "CO₂", "NY", "Table"].map(is_formula),
            [true, true, true, false, false]
        );
    }
}
