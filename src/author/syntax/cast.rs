//! The characters who speak in a reading.
//!
//! In a tale a fox is a "who", and an odd name is no place, but the tagger knows neither. Whatever
//! stands beside a quotation with a verb of speaking is therefore taken for a person throughout the
//! reading. This needs no parse, so it can run on a whole book.

use std::collections::HashSet;

use crate::text::words::{PRONOUNS, is_content_word};

const SPEAKING_VERBS: [&str; 9] = [
    "said",
    "asked",
    "cried",
    "answered",
    "replied",
    "thought",
    "shouted",
    "exclaimed",
    "whispered",
];

/// Collects the last word of each speaker, as in `" said the old fox,` and `the fox said, "`. All
/// `words` are folded.
pub fn speakers(words: &[String]) -> HashSet<String> {
    let speaker = |verb: usize| {
        let before = &words[..verb];
        let after = &words[verb + 1..];
        match (before, after) {
            ([.., quote], _) if quote == "\"" => {
                let is_named = |word: &&String| {
                    is_content_word(word) || *word == "the" || *word == "his" || *word == "her"
                };
                after.iter().take_while(is_named).take(3).last()
            }
            ([.., speaker], [_, quote, ..]) if quote == "\"" => Some(speaker),
            _ => None,
        }
    };
    let verbs = (0..words.len()).filter(|&at| SPEAKING_VERBS.contains(&words[at].as_str()));
    let is_noun = |word: &&String| is_content_word(word) && !PRONOUNS.contains(&word.as_str());
    verbs.filter_map(speaker).filter(is_noun).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::words::folded_words;

    #[test]
    fn a_speaker_stands_beside_its_speech() {
        let words = folded_words(
            r#""No," said the old fox. Gudda cried, "Go!" "Why?" asked he. The law said nothing."#,
        );
        assert_eq!(speakers(&words), HashSet::from(["fox".into(), "gudda".into()]));
    }
}
