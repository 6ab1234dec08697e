//! Turning a model's lower-case words back into a well-written question.
//!
//! A word-level model has only folded words, which keeps its vocabulary small, but loses capitals,
//! spacing and typography. Most of a question's words stand in its sentence. So each is traced to
//! its place there and takes that spelling, and the rest take the vocabulary's.

use std::{collections::HashSet, sync::Arc};

use super::Prompt;
use crate::{
    models::vocabulary::Vocabulary,
    teaching::Habits,
    text::{
        Reading,
        capitals::{Destination, is_positional},
        tokens::is_clitic,
        words::{capitalised, fold, is_capitalised, is_word},
    },
};

/// A speller writes out questions about one reading, in one teacher's style.
pub struct Speller<'a> {
    pub reading: &'a Reading,
    pub vocabulary: Arc<Vocabulary>,
    pub habits: Habits,
    /// These are the reading's words as written, to tell whether it ever has one without a capital.
    written: HashSet<&'a str>,
}

impl<'a> Speller<'a> {
    pub fn new(reading: &'a Reading, vocabulary: Arc<Vocabulary>, habits: Habits) -> Self {
        Self {
            reading,
            vocabulary,
            habits,
            written: reading.words(0..reading.tokens().len()).into_iter().collect(),
        }
    }

    /// Spells the folded `words` that were written for `prompt`, whose own words are these `tokens`
    /// of the reading.
    pub(super) fn spell(&self, words: &[String], prompt: &Prompt, tokens: &[usize]) -> String {
        let lead_in = self.habits.lead_in_words();
        let question = match words.strip_prefix(&lead_in[..]).filter(|_| !lead_in.is_empty()) {
            Some(rest) => format!("{} {}", self.habits.lead_in, self.join(rest, prompt, tokens)),
            None => self.join(words, prompt, tokens),
        };
        capitalised(&question) + if self.habits.has_own_stops { "" } else { "?" }
    }

    /// Puts the teacher's lead-in before `statement`, which begins as `prompt` does, or with a word
    /// that has taken its first one's place.
    pub fn with_lead_in(&self, statement: &str, prompt: &Prompt) -> String {
        let Some(lead_in) = self.habits.statement_lead_in() else { return statement.into() };
        let (first, rest) =
            statement.split_at(statement.find(|letter: char| !letter.is_alphabetic()).unwrap_or(0));
        let first = match first {
            _ if lead_in.ends_with(':') => first.into(),
            _ if first == prompt.words[0] => self.copied(prompt, 0, false),
            _ if self.written.contains(first.to_lowercase().as_str()) => first.to_lowercase(),
            _ => first.into(),
        };
        capitalised(&format!("{lead_in} {first}{rest}"))
    }

    /// Joins `words`, each with its spelling and the gap before it.
    fn join(&self, words: &[String], prompt: &Prompt, tokens: &[usize]) -> String {
        let places = trace(words, prompt);
        let follows_source = |at: usize| {
            let token = |at: usize| Some(tokens[(*places.get(at)?)?]);
            at > 0 && token(at).is_some() && token(at) == token(at - 1).map(|last| last + 1)
        };
        let kept = kept_marks(words, self.habits.has_own_stops);
        let mut question = String::new();
        let mut in_quote = false;
        let mut after_opening = true;
        for (at, word) in words.iter().enumerate().filter(|&(at, _)| kept[at]) {
            let is_quote = word == "\"";
            let continues_source = follows_source(at) && kept[at - 1] && !question.is_empty();
            let is_attached =
                after_opening || is_closing(word) || is_dash(word) || (is_quote && in_quote);
            let gap = match places[at].filter(|_| continues_source) {
                Some(place) => self.source_gap(tokens[place], word, &question),
                None if is_attached => "",
                None => " ",
            };
            let begins_sentence = question.ends_with('?');
            let spelled = match places[at] {
                // The source may have only the other half of a pair of curly quotes.
                Some(_) if is_quote => word.clone(),
                Some(place) if is_class_of_answer(&words[..at], prompt, place) => {
                    prompt.words[place].to_lowercase()
                }
                Some(place) => {
                    self.copied(prompt, place, follows_source(at) || follows_source(at + 1))
                }
                None => self.vocabulary.spelling(word).unwrap_or(word).into(),
            };
            question += gap;
            question += &if begins_sentence { capitalised(&spelled) } else { spelled };
            in_quote ^= is_quote;
            after_opening = is_opening(word) || is_dash(word) || (is_quote && in_quote);
        }
        question
    }

    /// Returns the gap before `word`, which continues a phrase of the source at its `token`.
    fn source_gap(&self, token: usize, word: &str, so_far: &str) -> &'a str {
        let spans = self.reading.tokens();
        match &self.reading.text()[spans[token - 1].end..spans[token].start] {
            _ if is_closing(word) && word != "%" => "",
            "" => "",
            // A no-break space ties a number to its unit. Between words it is an accident of the
            // source's format.
            gap @ ("\u{a0}" | "\u{202f}") if so_far.ends_with(char::is_numeric) => gap,
            _ => " ",
        }
    }

    /// Copies a word of the source, without a capital that it owes only to its place.
    fn copied(&self, prompt: &Prompt, place: usize, in_phrase: bool) -> String {
        let word = prompt.words[place].replace('\u{ad}', "");
        let folded = fold(&word);
        let lower = word.to_lowercase();
        let destination = Destination::Question {
            before: prompt.words[..place].last().map(String::as_str),
            is_in_phrase: in_phrase,
            is_lower_in_reading: self.written.contains(lower.as_str()),
            is_lower_in_vocabulary: self.vocabulary.spelling(&folded) == Some(folded.as_str()),
        };
        if is_positional(&word, prompt.tags[place], destination) { lower } else { word }
    }
}

/// Says whether the source's word at `place`, after the words `before`, names the answer's class,
/// as "act" does in "Which act", asked of "the Stamp Act".
fn is_class_of_answer(before: &[String], prompt: &Prompt, place: usize) -> bool {
    let follows_wh_word = before.last().is_some_and(|word| word == "which" || word == "what");
    let ends_longer_answer = place + 1 == prompt.answer.end && prompt.answer.len() > 1;
    let has_inner_capital = prompt.words[place].chars().skip(1).any(char::is_uppercase);
    follows_wh_word && ends_longer_answer && !has_inner_capital
}

/// Finds where in the source each word stands, if anywhere. Of several places, one that its
/// neighbours share wins.
fn trace(words: &[String], prompt: &Prompt) -> Vec<Option<usize>> {
    let source: Vec<String> = prompt.words.iter().map(|word| fold(word)).collect();
    let shared = |(word, other): &(&String, &String)| word == other;
    let best_place = |at: usize| {
        (0..source.len()).filter(|&place| source[place] == words[at]).max_by_key(|&place| {
            let before = words[..at]
                .iter()
                .rev()
                .zip(source[..place].iter().rev())
                .take_while(shared)
                .count();
            let after = words[at..].iter().zip(&source[place..]).take_while(shared).count();
            (before + after, !is_capitalised(&prompt.words[place]), place)
        })
    };
    (0..words.len()).map(best_place).collect()
}

/// Says which `words` to keep. It leaves out brackets and quotes without a partner and, unless it
/// `keeps_stops`, the closing marks that one question mark will replace.
fn kept_marks(words: &[String], keeps_stops: bool) -> Vec<bool> {
    let is_stop = |word: &str| matches!(word, "?" | "." | "," | ";" | ":" | "!");
    let end =
        words.iter().rposition(|word| keeps_stops || !is_stop(word)).map_or(0, |last| last + 1);
    let start = words
        .iter()
        .position(|word| is_word(word) || is_opening(word) || word == "\"")
        .unwrap_or(0);
    let mut kept: Vec<bool> = words
        .iter()
        .enumerate()
        .map(|(at, word)| (start..end).contains(&at) && (keeps_stops || word != "?"))
        .collect();
    for (opening, closing) in [("(", ")"), ("[", "]"), ("\"", "\"")] {
        let mut open = None;
        for (at, word) in
            words.iter().enumerate().filter(|(_, word)| *word == opening || *word == closing)
        {
            kept[at] = false;
            match open.take() {
                Some(first) if word == closing => (kept[first], kept[at]) = (true, true),
                _ => open = Some(at).filter(|_| word == opening),
            }
        }
    }
    kept
}

fn is_closing(word: &str) -> bool {
    matches!(word, "," | "." | "?" | "!" | ";" | ":" | "%" | ")" | "]" | "'" | "..." | "tm" | "®")
        || is_clitic(word)
}

fn is_opening(word: &str) -> bool {
    matches!(word, "(" | "[" | "$" | "£" | "€" | "¥" | "#")
}

fn is_dash(word: &str) -> bool {
    matches!(word, "-" | "–" | "—" | "/")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        models::testing::words,
        text::tags::{EntityTag, Pos, Tag},
    };

    /// Words in `names` are tagged as proper nouns.
    fn with_speller(
        text: &str,
        names: &[&str],
        habits: Habits,
        work: impl Fn(Speller, &Prompt) -> String,
    ) -> String {
        let reading = Reading::new(text.into());
        let source: Vec<String> =
            reading.words(0..reading.tokens().len()).into_iter().map(String::from).collect();
        let tag = |word: &String| Tag {
            pos: Pos::named(if names.contains(&word.as_str()) { "NNP" } else { "NN" }).unwrap(),
            entity: EntityTag::Outside,
        };
        let prompt = Prompt {
            tags: source.iter().map(tag).collect(),
            words: source,
            answer: 0..1,
            heads: Vec::new(),
        };
        work(
            Speller::new(&reading, Arc::new(Vocabulary::new(words("plants English mark"))), habits),
            &prompt,
        )
    }

    fn spell(text: &str, names: &[&str], question: &str) -> String {
        with_speller(text, names, Habits::default(), |speller, prompt| {
            speller.spell(&words(question), prompt, &Vec::from_iter(0..prompt.words.len()))
        })
    }

    #[test]
    fn a_teachers_lead_in_and_stops_are_kept() {
        let habits =
            Habits { lead_in: "In Unit 4,".into(), has_own_stops: true, ..Habits::default() };
        let asked = with_speller("Plants need light.", &[], habits.clone(), |speller, prompt| {
            speller.spell(
                &words("in unit 4 , what do plants need ? say why ."),
                prompt,
                &Vec::from_iter(0..prompt.words.len()),
            )
        });
        assert_eq!(asked, "In Unit 4, what do plants need? Say why.");
        for (text, statement, expected) in [
            ("Plants need light.", "Plants need _____.", "In Unit 4, plants need _____."),
            ("Plants need light.", "Light need light.", "In Unit 4, light need light."),
            ("Mark needs light.", "Mark needs _____.", "In Unit 4, Mark needs _____."),
        ] {
            let led = with_speller(text, &["Mark"], habits.clone(), |speller, it| {
                speller.with_lead_in(statement, it)
            });
            assert_eq!(led, expected);
        }
    }

    #[test]
    fn capitals_come_from_the_source_unless_only_the_place_gave_them() {
        assert_eq!(
            spell("Plants need light.", &[], "what do plants need in english ?"),
            "What do plants need in English?"
        );
        assert_eq!(
            spell("Mark needs light.", &["Mark"], "what does mark need ?"),
            "What does Mark need?"
        );
        assert_eq!(
            spell("Quorvexine binds DNA.", &[], "what does quorvexine do to dna"),
            "What does Quorvexine do to DNA?"
        );
        assert_eq!(
            spell("Loam is wet, and loam is dark.", &[], "why is loam is wet ?"),
            "Why is loam is wet?"
        );
        assert_eq!(
            spell("The court sits in The Hague.", &[], "is the judge in the hague ?"),
            "Is the judge in The Hague?"
        );
    }

    #[test]
    fn spacing_follows_the_source_and_the_rules_of_english() {
        let text = "Zoë’s “Aqualift™” pump didn't move 40\u{a0}litres at 5\u{a0}°C for $1,250.50 (in 1939–45).";
        for (question, expected) in [
            (
                "what did zoë 's \" aqualift tm \" pump do ?",
                "What did Zoë’s \"Aqualift™\" pump do?",
            ),
            (
                "what did n't move 40 litres at 5 ° c ?",
                "What didn't move 40\u{a0}litres at 5\u{a0}°C?",
            ),
            ("in 1939 – 45 , what cost $ 1,250.50 . ?", "In 1939–45, what cost $1,250.50?"),
            ("what is the pump 's \" name ) ?", "What is the pump’s name?"),
        ] {
            assert_eq!(spell(text, &["Zoë"], question), expected);
        }
    }
}
