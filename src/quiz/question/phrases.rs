//! This module compares keys, and moves them in and out of a wording's gap.

use super::GAP;
use crate::text::{
    Reading,
    numbers::as_digits,
    words::{capitalised, fold, is_word, straightened},
};

/// `FILLERS` holds the words that a key is the same without. A capital "A" is not among them, since
/// it may name a vitamin or a scale.
const FILLERS: [&str; 13] = [
    "a",
    "an",
    "An",
    "the",
    "The",
    "about",
    "About",
    "approximately",
    "Approximately",
    "around",
    "Around",
    "roughly",
    "Roughly",
];

/// Returns the words of `text` as they are spelt, without the stops, quotes and brackets around
/// them.
pub fn spellings(text: &str) -> Vec<String> {
    let bare = |word: &str| {
        let word = straightened(word);
        word.trim_start_matches(['"', '\'', '('])
            .trim_end_matches(['"', '\'', ')', '.', ',', ';', ':', '!'])
            .to_owned()
    };
    text.split_whitespace().map(bare).filter(|word| !word.is_empty()).collect()
}

/// Returns the words of `text` in the form in which keys are compared.
pub fn terms(text: &str) -> Vec<String> {
    let term = |word: &String| {
        let word = fold(word.trim_end_matches('?'));
        as_digits(&word).unwrap_or_else(|| word.replace(',', ""))
    };
    let mut words = spellings(text);
    let is_filler = |word: &String| FILLERS.contains(&word.as_str());
    if !words.iter().all(is_filler) {
        words.retain(|word| !is_filler(word));
    }
    words.iter().map(term).collect()
}

/// Returns whether two phrases give one answer, as "about 7" and "Seven" do.
pub fn are_same(one: &str, other: &str) -> bool {
    one == other || terms(one) == terms(other)
}

/// Returns whether `text` holds `phrase` as whole words. No text holds a blank phrase.
pub fn mentions(text: &str, phrase: &str) -> bool {
    let wanted = terms(phrase);
    !wanted.is_empty() && terms(text).windows(wanted.len()).any(|words| words == wanted)
}

pub fn has_gap(text: &str) -> bool {
    text.contains("__")
}

fn around_gap(text: &str) -> Option<(&str, &str)> {
    text.split_once("__").map(|(before, after)| (before, after.trim_start_matches('_')))
}

/// Returns what `claim` has in the place of the gap, if it is `gapped` in all else.
pub fn in_gap<'a>(gapped: &str, claim: &'a str) -> Option<&'a str> {
    let (before, after) = around_gap(gapped).filter(|_| is_word(gapped))?;
    let filling = claim.strip_prefix(before)?.strip_suffix(after)?.trim();
    (is_word(filling) && !has_gap(filling)).then_some(filling)
}

/// Returns `gapped` with `key` in each gap. It needs both a gap and a key.
pub fn filled(gapped: &str, key: &str) -> Option<String> {
    let key = key.trim();
    if key.is_empty() || !has_gap(gapped) {
        return None;
    }
    let mut text = String::new();
    let mut rest = gapped;
    while let Some((before, after)) = around_gap(rest) {
        text += before;
        // "pH" and "iPhone" keep their small letter at the start of a sentence.
        let takes_capital = text.is_empty() && !key.chars().take(2).any(char::is_uppercase);
        text += &if takes_capital { capitalised(key) } else { key.into() };
        rest = after;
    }
    Some(text + rest)
}

/// Returns `claim` with a gap wherever it has `key`, if it has it.
pub fn gapped(claim: &str, key: &str) -> Option<String> {
    let mut places = Reading::new(claim.into()).find_all(key);
    places.sort();
    let mut text = String::new();
    let mut end = 0;
    for place in places {
        if place.start >= end {
            text += &claim[end..place.start];
            text += GAP;
            end = place.end;
        }
    }
    (end > 0).then(|| text + &claim[end..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_the_same_only_if_they_give_the_same_answer() {
        for (one, other) in [
            ("about $7 million", "$7 Million."),
            ("the Tarn", "Tarn"),
            ("twelve", "12"),
            ("6,650", "6650"),
        ] {
            assert!(are_same(one, other), "{one}");
        }
        for (one, other) in [
            ("$7 million", "$17 million"),
            ("$7", "£7"),
            ("3.5", "35"),
            ("-5", "5"),
            ("vitamin A", "vitamin"),
            ("more than 7", "7"),
            ("the", "a"),
            ("C++", "C"),
        ] {
            assert!(!are_same(one, other), "{one}");
        }
    }

    #[test]
    fn a_key_goes_into_a_gap_and_comes_out_again() {
        let claim = filled("___ is dear, and _____ keeps.", "salt").unwrap();
        assert_eq!(claim, "Salt is dear, and salt keeps.");
        assert_eq!(gapped(&claim, "salt").unwrap(), "_____ is dear, and _____ keeps.");
        assert_eq!(filled("___ is low.", "pH").unwrap(), "pH is low.");
        assert_eq!(
            [filled("No gap.", "salt"), filled("___.", " "), gapped("Salty.", "salt")],
            [None, None, None]
        );
        assert_eq!(in_gap("Zoë ran _____ miles.", "Zoë ran six miles."), Some("six"));
        assert_eq!(in_gap("Zoë ran _____ miles.", "Zoë swam six miles."), None);
    }
}
