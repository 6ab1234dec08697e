//! Other ways in which a student may rightly type an answer. Marking already ignores articles, capitals and stops.

use super::{facts::Fact, options::numbers::other_spelling};
use crate::text::{Reading, Span, words::fold};

/// An answer is as right without one of these at its start.
const OPENINGS: [&str; 9] =
    ["because of", "because", "due to", "in order", "so that", "about", "approximately", "around", "roughly"];

/// `answer` is the fact's own span, or a part of it.
pub fn accepted(reading: &Reading, fact: &Fact, answer: Span) -> Vec<String> {
    let (tree, tokens, head) = (&fact.tree, fact.tokens(), fact.head());
    if reading.span(tokens.clone()) != answer {
        return Vec::new();
    }
    let written = |places| reading.span(tree.tokens(places)).of(reading.text()).to_string();
    let (words, places) = (Vec::from_iter(reading.words(tokens).into_iter().map(fold)), fact.places.clone());
    let opens = |opening: &&str| opening.split(' ').eq(words.iter().take(opening.split(' ').count()));
    let start = places.start + OPENINGS.into_iter().find(opens).map_or(0, |opening| opening.split(' ').count());
    let is_full_name =
        places.len() > 1 && places.clone().all(|at| tree.entity(at) == "PERSON" && tree.pos(at) == "NNP");
    let is_surname = |word: &str| word.len() > 3 && word.chars().any(char::is_lowercase);
    let in_brackets = tree.words.get(places.end..places.end + 3).filter(|it| it[0].text == "(" && it[2].text == ")");
    let is_other_name = |other: &usize| {
        tree.relation(*other) == "conj"
            && tree.is_set_off(*other)
            && tree.child(*other, &["cc"]).is_some_and(|cc| tree.text(cc) == "or")
    };
    let variants = [
        (places.start < start && start < places.end).then(|| written(start..places.end)),
        is_full_name.then(|| written(places.end - 1..places.end)).filter(|word| is_surname(word)),
        in_brackets
            .map(|_| written(places.end + 1..places.end + 2))
            .filter(|it| it.chars().filter(|it| it.is_uppercase()).count() > 1),
        tree.children(head)
            .find(is_other_name)
            .filter(|other| !places.contains(other))
            .map(|it| written(tree.noun_phrase(it, false))),
        other_spelling(answer.of(reading.text())),
    ];
    variants.into_iter().flatten().collect()
}
