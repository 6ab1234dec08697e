//! This module finds what recurs in a teacher's questions. The rules that judge and spell a
//! question give way to it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Example;
use crate::text::{
    tokens::tokenize,
    words::{PRONOUNS, WH_WORDS, fold},
};

/// What so many of the examples do, and at least this share of them, is a habit.
const MIN_USES: usize = 3;
const MIN_SHARE: f32 = 0.15;
const LEAD_IN_SHARE: f32 = 0.6;
const MAX_LEAD_IN_TOKENS: usize = 10;
/// A lead-in with one of these asks for a written answer.
const COMMANDS: [&str; 10] =
    ["explain", "describe", "name", "state", "tell", "say", "define", "list", "answer", "discuss"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Habits {
    /// `words` holds folded words and marks that questions use although their sentences do not.
    pub words: BTreeSet<String>,
    /// `lead_in` is what most questions begin with, up to a comma or a colon, as it was typed. It
    /// may be empty.
    pub lead_in: String,
    /// `omits_wh_word` says whether a question may do without "what", "who" and their like.
    pub omits_wh_word: bool,
    /// `has_own_stops` says whether a question may end otherwise than with its only question mark.
    pub has_own_stops: bool,
    /// The search adds this bonus for each word that it takes from the sentence, if the teacher
    /// quotes more than the base does. Training finds it.
    pub quoting_bonus: f32,
}

impl Habits {
    pub fn of(examples: &[Example]) -> Self {
        let is_habit =
            |uses: usize| uses >= MIN_USES && uses as f32 >= MIN_SHARE * examples.len() as f32;
        let questions: Vec<Vec<String>> =
            examples.iter().map(|example| folded(&example.question)).collect();
        let often = |does: fn(&Vec<String>) -> bool| {
            is_habit(questions.iter().filter(|words| does(words)).count())
        };
        let mut uses = BTreeMap::<&String, usize>::new();
        for (example, question) in examples.iter().zip(&questions) {
            let sentence = folded(&example.sentence);
            for word in
                question.iter().filter(|word| !sentence.contains(word)).collect::<BTreeSet<_>>()
            {
                *uses.entry(word).or_default() += 1;
            }
        }
        let lead_in = usual_lead_in(examples).unwrap_or_default();
        let recurring =
            uses.into_iter().filter(|&(_, uses)| is_habit(uses)).map(|(word, _)| word.clone());
        let mut words: BTreeSet<String> = recurring.chain(folded(lead_in)).collect();
        let has_own_stops =
            often(|words| words.iter().position(|word| word == "?") != Some(words.len() - 1));
        // Every sentence has a full stop, but a question should not have to copy it.
        words.extend(
            (has_own_stops && often(|words| words.contains(&".".into()))).then(|| ".".into()),
        );
        Self {
            words,
            lead_in: lead_in.into(),
            omits_wh_word: often(|words| {
                !words.iter().any(|word| WH_WORDS.contains(&word.as_str()))
            }),
            has_own_stops,
            quoting_bonus: 0.0,
        }
    }

    pub fn lead_in_words(&self) -> Vec<String> {
        folded(&self.lead_in)
    }

    /// Returns the lead-in, if a fill-in or a claim can follow it too.
    pub fn statement_lead_in(&self) -> Option<&str> {
        let asks = |word: &String| {
            [&WH_WORDS[..], &PRONOUNS, &COMMANDS].iter().any(|class| class.contains(&&**word))
        };
        Some(self.lead_in.as_str())
            .filter(|lead_in| !lead_in.is_empty() && !folded(lead_in).iter().any(asks))
    }
}

fn folded(text: &str) -> Vec<String> {
    tokenize(text).into_iter().map(|token| fold(token.of(text))).collect()
}

/// Returns the longest lead-in that most examples share.
fn usual_lead_in(examples: &[Example]) -> Option<&str> {
    let mut openings = BTreeMap::<Vec<String>, Vec<&str>>::new();
    for Example { question, .. } in examples {
        let tokens = tokenize(question).into_iter().take(MAX_LEAD_IN_TOKENS).skip(1);
        for opening in tokens
            .filter(|token| matches!(token.of(question), "," | ":"))
            .map(|mark| &question[..mark.end])
        {
            openings.entry(folded(opening)).or_default().push(opening);
        }
    }
    let usual = openings
        .into_iter()
        .filter(|(_, typed)| typed.len() as f32 >= LEAD_IN_SHARE * examples.len() as f32);
    let (_, typed) = usual.max_by_key(|(words, _)| words.len())?;
    typed
        .iter()
        .copied()
        .max_by_key(|spelling| typed.iter().filter(|other| *other == spelling).count())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Span;

    fn habits(questions: [&str; 4]) -> Habits {
        let example = |question: &str| Example {
            sentence: "Ada founded the guild.".into(),
            answer: Span::new(0, 3),
            question: question.into(),
        };
        Habits::of(&questions.map(example))
    }

    #[test]
    fn a_shared_opening_is_a_lead_in_as_it_is_usually_typed() {
        let usual = "According to the text, who founded it?";
        let found = habits([usual, usual, &usual.to_lowercase(), "Who, then, was royal?"]);
        assert_eq!(found.statement_lead_in(), Some("According to the text,"));
        assert!(
            found.words.contains("text")
                && !found.words.contains("founded")
                && !found.words.contains("royal")
        );
        assert!(!found.omits_wh_word && !found.has_own_stops);
        assert_eq!(habits(["In your own words, who did?"; 4]).statement_lead_in(), None);
        assert_eq!(habits([usual, usual, "Who?", "Who?"]).lead_in, "");
    }

    #[test]
    fn commands_need_no_question_word_and_keep_their_stop() {
        let found = habits(["Name the founder."; 4]);
        assert!(found.omits_wh_word && found.has_own_stops && found.words.contains("."));
        assert!(habits(["Who founded it? (2 marks)"; 4]).has_own_stops);
    }
}
