//! Which full stops belong to a word.
//!
//! A full stop that is wrongly split off ends a sentence too soon, and cuts a name such as "Dr.
//! Amsel" in two. Many abbreviations are ordinary words as well, so the lists differ in what must
//! follow.

use super::words::{fold, is_capitalised, is_function_word};

/// These abbreviations lead into something, so they never end a sentence.
const LEADING: [&str; 27] = [
    "mr", "mrs", "ms", "dr", "prof", "rev", "hon", "gen", "col", "capt", "lt", "sgt", "gov", "sen",
    "rep", "pres", "mt", "ft", "fr", "vs", "v", "cf", "viz", "approx", "ca", "e.g", "i.e",
];
/// These abbreviations follow something, so their stop may also end the sentence.
const TRAILING: [&str; 14] = [
    "st", "jr", "sr", "etc", "al", "inc", "ltd", "co", "corp", "bros", "dept", "ave", "blvd",
    "ph.d",
];
/// These words are abbreviations only before a number.
const BEFORE_NUMBERS: [&str; 24] = [
    "no", "nos", "fig", "figs", "vol", "p", "pp", "ch", "sec", "op", "b", "c", "d", "jan", "feb",
    "mar", "apr", "aug", "sep", "sept", "oct", "nov", "dec", "art",
];

/// A single capital after one of these words is a label, not an initial.
const LABELLED: [&str; 12] = [
    "vitamin", "war", "type", "class", "group", "grade", "plan", "part", "figure", "table",
    "point", "degrees",
];

/// Tells whether the full stop between `word` and `following` is part of the word.
pub fn keeps_stop(preceding: &str, word: &str, following: &str) -> bool {
    let folded = fold(word);
    let next = next_word(following);
    let is_initial = word.chars().count() == 1 && is_capitalised(word);
    if is_initial {
        let another_initial =
            next.chars().count() == 1 && following.trim_start()[next.len()..].starts_with('.');
        let last = last_word(preceding);
        let is_label = last.ends_with(['°', 'º'])
            || LABELLED.iter().any(|noun| noun.eq_ignore_ascii_case(last));
        return !is_label && (another_initial || (!next.is_empty() && !opens_sentence(next)));
    }
    // In "9 ft. Ada left", the word is a unit and the stop ends the sentence.
    let is_unit = matches!(word, "ft" | "ms") && (next.is_empty() || is_capitalised(next));
    let is_before_number = next.starts_with(|letter: char| letter.is_ascii_digit());
    (LEADING.contains(&folded.as_str()) && !is_unit)
        || TRAILING.contains(&folded.as_str())
        || (BEFORE_NUMBERS.contains(&folded.as_str()) && is_before_number)
}

/// Tells whether an abbreviation's own full stop also ends the sentence, as in "the U.S. She left".
pub fn ends_sentence(abbreviation: &str, next: &str) -> bool {
    abbreviation.strip_suffix('.').is_some_and(|stem| !LEADING.contains(&fold(stem).as_str()))
        && !next.ends_with('.')
        && opens_sentence(next)
}

/// Tells whether `word` is a function word with a capital, which it has only if it comes first.
fn opens_sentence(word: &str) -> bool {
    is_capitalised(word) && is_function_word(&fold(word))
}

fn next_word(text: &str) -> &str {
    text.trim_start().split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default()
}

/// Returns the last word of `text`. It looks back only a little, so that a text without spaces is
/// not scanned again for each word.
fn last_word(text: &str) -> &str {
    text[text.floor_char_boundary(text.len().saturating_sub(16))..]
        .split_whitespace()
        .next_back()
        .unwrap_or_default()
}
