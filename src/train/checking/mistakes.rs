//! People's questions, spoiled in the ways that our generators spoil theirs.

use std::ops::Range;

use fastrand::Rng;

use crate::text::words::{AUXILIARIES, is_content_word, is_function_word, is_same_word};

/// No question ends after one of these.
const OPEN_ENDS: [&str; 13] = [
    "the", "a", "an", "and", "or", "but", "that", "which", "because", "its", "their", "if", "than",
];
const OPENINGS: [&str; 7] = ["what", "who", "when", "where", "why", "how many", "what year"];
/// Each of these in its partner's place breaks the grammar.
const UNLIKE_AUXILIARIES: [[&str; 2]; 7] = [
    ["did", "was"],
    ["did", "were"],
    ["does", "is"],
    ["do", "are"],
    ["is", "are"],
    ["was", "were"],
    ["has", "does"],
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mistake {
    CutOff,
    /// It goes on by copying from the wrong place in the sentence.
    Spliced,
    Skipped,
    Repeated,
    SwappedRoles,
    /// A phrase of the sentence stands in another's place.
    Misplaced,
    WrongWhWord,
    WrongAuxiliary,
    /// "Why did he stayed?"
    DoubledTense,
    Negated,
}

impl Mistake {
    pub const ALL: [Self; 10] = [
        Self::CutOff,
        Self::Spliced,
        Self::Skipped,
        Self::Repeated,
        Self::SwappedRoles,
        Self::Misplaced,
        Self::WrongWhWord,
        Self::WrongAuxiliary,
        Self::DoubledTense,
        Self::Negated,
    ];

    /// Whether a reader could still tell what was meant.
    pub fn keeps_answer(self) -> bool {
        self != Self::WrongWhWord
    }

    /// `question` with this mistake, if it has a place for it. All words are folded.
    pub fn made_in(
        self,
        question: &[String],
        sentence: &[String],
        random: &mut Rng,
    ) -> Option<Vec<String>> {
        let mut words = question.strip_suffix(&["?".to_string()])?.to_vec();
        let place = |words: &[String], random: &mut Rng, suits: &dyn Fn(usize) -> bool| {
            random.choice(Vec::from_iter((1..words.len()).filter(|&at| suits(at))))
        };
        let is_auxiliary =
            |word: &String| AUXILIARIES[..7].contains(&word.as_str()) || word == "has";
        let after_do = words.iter().position(|word| matches!(word.as_str(), "do" | "does" | "did"));
        match self {
            Self::CutOff => {
                let is_open =
                    |at: usize| OPEN_ENDS.contains(&words[at].as_str()) || after_do == Some(at - 1);
                words.truncate(place(&words, random, &is_open)? + 1);
            }
            Self::Spliced => {
                let at = place(&words, random, &|at| at > 1)?;
                let from = random.choice(0..sentence.len())?;
                let copied =
                    sentence[from..].iter().take(random.usize(2..8)).filter(|word| *word != ".");
                words.splice(at..if random.bool() { words.len() } else { at }, copied.cloned());
            }
            Self::Skipped => {
                let is_link = |at: usize| {
                    is_function_word(&words[at]) && !OPEN_ENDS[..3].contains(&&*words[at])
                };
                let at = place(&words, random, &|at| is_link(at) && at + 2 < words.len())?;
                words.drain(at..at + random.usize(1..3));
            }
            Self::Repeated => {
                let (phrase, other) = two_phrases(&words, random)?;
                words.splice(other, words[phrase].to_vec());
            }
            Self::SwappedRoles => {
                let (one, other) = two_phrases(&words, random)?;
                let [one, other] =
                    if one.start < other.start { [one, other] } else { [other, one] };
                let parts = [
                    0..one.start,
                    other.clone(),
                    one.end..other.start,
                    one,
                    other.end..words.len(),
                ];
                words = parts.into_iter().flat_map(|part| words[part].to_vec()).collect();
            }
            Self::Misplaced => {
                let is_new = |phrase: &Range<usize>| {
                    sentence[phrase.clone()].iter().all(|word| !words.contains(word))
                };
                let phrase =
                    random.choice(Vec::from_iter(phrases(sentence).into_iter().filter(is_new)))?;
                words.splice(random.choice(phrases(&words))?, sentence[phrase].to_vec());
            }
            Self::WrongWhWord => {
                let begins = |opening: &&&str| {
                    opening.split(' ').eq(words.iter().take(opening.split(' ').count()))
                };
                let old = OPENINGS.iter().rfind(begins)?;
                let new = random.choice(OPENINGS)?;
                let asks_time = |opening: &str| matches!(opening, "when" | "what year");
                if asks_time(old) && asks_time(new) {
                    return None;
                }
                words.splice(..old.split(' ').count(), new.split(' ').map(String::from));
            }
            Self::WrongAuxiliary => {
                let word = words.iter_mut().find(|word| is_auxiliary(word))?;
                let pairs = UNLIKE_AUXILIARIES.iter().filter(|pair| pair.contains(&word.as_str()));
                *word = random
                    .choice(Vec::from_iter(pairs))?
                    .iter()
                    .find(|other| *other != word)?
                    .to_string();
            }
            Self::DoubledTense => {
                let inflected = |word: &String| {
                    let is_form =
                        |other: &&String| other.ends_with("ed") && is_same_word(other, word);
                    sentence.iter().find(is_form).filter(|form| *form != word)
                };
                let (word, form) = words[after_do?..]
                    .iter_mut()
                    .find_map(|word| inflected(word).map(|form| (word, form)))?;
                word.clone_from(form);
            }
            Self::Negated => match words.iter().position(|word| word == "not" || word == "n't") {
                Some(at) => drop(words.remove(at)),
                None => words.insert(words.iter().position(is_auxiliary)? + 1, "not".into()),
            },
        }
        words.push("?".into());
        (words != question).then_some(words)
    }
}

/// The runs of content words.
fn phrases(words: &[String]) -> Vec<Range<usize>> {
    let mut end = 0;
    let runs =
        words.chunk_by(|left, right| is_content_word(left) == is_content_word(right)).map(|run| {
            end += run.len();
            end - run.len()..end
        });
    runs.filter(|run| is_content_word(&words[run.start])).collect()
}

fn two_phrases(words: &[String], random: &mut Rng) -> Option<(Range<usize>, Range<usize>)> {
    let mut phrases = phrases(words);
    random.shuffle(&mut phrases);
    phrases.pop().zip(phrases.pop())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::testing::words;

    fn made(mistake: Mistake, question: &str, seed: u64) -> Option<String> {
        let sentence = words("in 1604 ada opened the mill for weavers .");
        mistake
            .made_in(&words(question), &sentence, &mut Rng::with_seed(seed))
            .map(|words| words.join(" "))
    }

    #[test]
    fn a_mistake_is_of_its_kind_or_is_not_made() {
        let question = "when did ada open the mill ?";
        assert_eq!(
            made(Mistake::DoubledTense, question, 0).unwrap(),
            "when did ada opened the mill ?"
        );
        assert_eq!(
            made(Mistake::SwappedRoles, question, 0).unwrap(),
            "when did mill the ada open ?"
        );
        assert_eq!(
            made(Mistake::Negated, question, 0).unwrap(),
            "when did not ada open the mill ?"
        );
        assert_eq!(made(Mistake::DoubledTense, "who opened the mill ?", 0), None);
        for seed in 0..50 {
            assert!(
                made(Mistake::WrongWhWord, question, seed)
                    .is_none_or(|it| !it.starts_with("what year"))
            );
        }
    }

    #[test]
    fn every_mistake_changes_a_question_and_none_fails_on_a_scrap() {
        let question = "when did ada open the mill for the town ?";
        for mistake in Mistake::ALL {
            let all: Vec<_> = (0..20).filter_map(|seed| made(mistake, question, seed)).collect();
            assert!(
                !all.is_empty() && all.iter().all(|it| it != question && it.ends_with(" ?")),
                "{mistake:?}"
            );
            assert_eq!([made(mistake, "?", 0), made(mistake, "ada", 0)], [None, None]);
        }
    }
}
