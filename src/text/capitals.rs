//! Capitals that a word owes only to its position.
//!
//! A word that is moved out of its sentence must lose such a capital, and a name must keep its own.
//! The tagger alone cannot tell them apart, since it takes many a first word for a name.

use super::{
    tags::{Pos, Tag},
    words::{fold, is_capitalised, is_function_word},
};

/// A destination is where a word is going, with what is known of the place that it leaves.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    /// A generator will read the word. `before` is the token before it in the reading. Generators
    /// are trained on whole sentences, so only a glossary's capital goes, as in "Loam: Rich soil".
    Prompt { before: &'a str },
    /// A student will read the word inside a question.
    Question {
        /// The token before it in the prompt is `None` for the first word.
        before: Option<&'a str>,
        /// The word is copied together with a neighbour, as in "The Hague".
        is_in_phrase: bool,
        is_lower_in_reading: bool,
        is_lower_in_vocabulary: bool,
    },
}

/// Tells whether `word` has a capital that it must lose at its `destination`.
pub fn is_positional(word: &str, tag: Tag, destination: Destination) -> bool {
    if !is_capitalised(word) || word.chars().skip(1).any(char::is_uppercase) || word == "I" {
        return false;
    }
    let is_function_word = is_function_word(&fold(word));
    let is_proper_noun = tag.pos.is_proper_noun();
    let is_entity = tag.entity.entity().is_some();
    match destination {
        Destination::Prompt { before } => {
            let opens_gloss = matches!(before, ":" | "-" | "–" | "—" | "=");
            opens_gloss && (is_function_word || !(is_proper_noun || is_entity))
        }
        Destination::Question {
            before,
            is_in_phrase,
            is_lower_in_reading,
            is_lower_in_vocabulary,
        } => {
            let opens_sentence = before.is_none_or(|before| {
                matches!(fold(before).as_str(), "." | "!" | "?" | ":" | "\"" | "(" | "•")
            });
            if is_function_word {
                return (opens_sentence || !is_in_phrase) && !is_proper_noun;
            }
            let is_name = is_proper_noun && (is_entity || !is_lower_in_reading);
            let is_common_plural = !is_entity && tag.pos == Pos::Nns;
            let is_common = is_lower_in_reading || is_lower_in_vocabulary || is_common_plural;
            opens_sentence && !is_name && is_common
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tags::EntityTag;

    #[test]
    fn a_gloss_loses_its_capital_unless_it_opens_with_a_name() {
        let loses = |before, word, pos| {
            is_positional(
                word,
                Tag { pos, entity: EntityTag::Outside },
                Destination::Prompt { before },
            )
        };
        assert!(loses(":", "Rich", Pos::Jj) && loses("–", "A", Pos::Nnp));
        assert!(!loses(":", "Tarn", Pos::Nnp) && !loses(":", "DNA", Pos::Nn));
        assert!(!loses(":", "I", Pos::Prp) && !loses(".", "Rich", Pos::Jj));
    }
}
