//! What the checker learns from: a question on a few sentences, and what is known of the right
//! finding.

use std::ops::Range;

use fastrand::Rng;

use super::mistakes::Mistake;
use crate::{
    corpus::{
        passage::Passage,
        squad,
        verdicts::{Judged, Verdict},
    },
    text::{
        Reading,
        words::{fold, folded_words},
    },
};

const SPOILED_SHARE: f32 = 0.42;
/// Of questions that are put to a sentence that does not answer them.
const ASTRAY_SHARE: f32 = 0.06;

pub enum Key {
    /// Words of the text.
    At(Range<usize>),
    Absent,
    Unknown,
}

/// All words are folded.
pub struct Drill {
    pub question: Vec<String>,
    pub text: Vec<String>,
    pub key: Key,
    pub is_sound: bool,
    pub is_useful: Option<bool>,
}

impl Drill {
    /// A sound question, on the sentences around `answer`.
    fn new(reading: &Reading, answer: Range<usize>, question: &str, random: &mut Rng) -> Self {
        // The checker is used with both neighbours, but learns as well and faster from less.
        let own = reading.window(&answer);
        let wide = reading.window_with_neighbours(&answer);
        let window = match random.usize(..20) {
            ..9 => own,
            9..12 => wide.start..own.end.min(wide.end),
            12..15 => own.start.max(wide.start)..wide.end,
            _ => wide,
        };
        let key = Key::At(answer.start - window.start..answer.end.min(window.end) - window.start);
        Self {
            question: folded_words(question),
            text: folded(reading, window),
            key,
            is_sound: true,
            is_useful: None,
        }
    }
}

fn folded(reading: &Reading, tokens: Range<usize>) -> Vec<String> {
    reading.words(tokens).into_iter().map(fold).collect()
}

/// People's questions, of which some are spoiled.
pub fn of_passage(passage: &Passage, random: &mut Rng) -> Vec<Drill> {
    let reading = Reading::new(passage.text.clone());
    let mut drills = Vec::new();
    for (row, answer) in
        passage.rows.iter().filter_map(|row| Some((row, row.answer_tokens(&reading)?)))
    {
        let mut drill = Drill::new(&reading, answer.clone(), &row.question, random);
        let toss = random.f32();
        if toss < SPOILED_SHARE {
            let mut mistakes = Mistake::ALL;
            let sentence = folded(&reading, reading.window(&answer));
            random.shuffle(&mut mistakes);
            let spoil = |mistake: Mistake| {
                Some((mistake, mistake.made_in(&drill.question, &sentence, random)?))
            };
            if let Some((mistake, question)) = mistakes.into_iter().find_map(spoil) {
                let key = if mistake.keeps_answer() { drill.key } else { Key::Unknown };
                drill = Drill { question, key, is_sound: false, ..drill };
            }
        } else if toss < SPOILED_SHARE + ASTRAY_SHARE {
            let key = folded(&reading, answer);
            let others =
                reading.sentences().iter().map(|sentence| folded(&reading, sentence.clone()));
            let others = others.filter(|words| !words.windows(key.len()).any(|run| run == key));
            if let Some(text) = random.choice(Vec::from_iter(others)) {
                drill = Drill { text, key: Key::Absent, is_sound: false, ..drill };
            }
        }
        drills.push(drill);
    }
    drills
}

/// A generator's questions, as a reader judged them.
pub fn of_verdicts(text: &str, questions: &[Judged], random: &mut Rng) -> Vec<Drill> {
    let reading = Reading::new(text.into());
    let drill = |judged: &Judged| {
        let answer =
            reading.tokens_in(squad::locate(text, &judged.answer, judged.answer_start).ok()?)?;
        let drill = Drill::new(&reading, answer, &judged.question, random);
        Some(match judged.verdict {
            Verdict::Usable => Drill { is_useful: Some(true), ..drill },
            Verdict::Weak => Drill { is_useful: Some(false), ..drill },
            Verdict::WrongKey => Drill { key: Key::Unknown, is_useful: Some(false), ..drill },
            Verdict::Flawed => Drill { key: Key::Unknown, is_sound: false, ..drill },
        })
    };
    questions.iter().filter_map(drill).collect()
}
