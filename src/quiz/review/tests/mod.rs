mod corrections;
mod edits;
mod files;
mod lists;
mod sequences;

use crate::{
    quiz::{FALSE, Kind, Origin, Question, Quiz, Source, TRUE, Wording},
    text::Span,
};

const READING: &str = "Governor Clinton paid for a canal. The finished canal cost Albany about $7 million. Mules pulled boats.";
const SENTENCE: &str = "The finished canal cost Albany about $7 million.";
const KEY: &str = "about $7 million";
const ASKED: &str = "How much did the finished canal cost?";
const GAPPED: &str = "The finished canal cost Albany _____.";

/// Returns a question with all that the machine supplies, as a short answer.
fn drafted() -> Question {
    let wording = |kind, question: &str, answer: &str| Wording {
        kind,
        question: question.into(),
        answer: answer.into(),
        origin: (kind == Kind::ShortAnswer).then_some(Origin::Hybrid),
        ..Wording::default()
    };
    let span =
        |part: &str| READING.find(part).map(|start| Span::new(start, start + part.len())).unwrap();
    Question {
        id: 7,
        question: ASKED.into(),
        answer: KEY.into(),
        accepted: vec!["$7 million".into()],
        sentence: SENTENCE.into(),
        source: Some(Source { answer: span(KEY), sentence: span(SENTENCE) }),
        origin: Some(Origin::Parse),
        other_wordings: vec![
            wording(Kind::ShortAnswer, "What did the canal cost Albany?", KEY),
            wording(Kind::FillIn, GAPPED, KEY),
            wording(Kind::TrueFalse, "The finished canal cost Albany about $9 million.", FALSE),
            wording(Kind::TrueFalse, SENTENCE, TRUE),
            wording(Kind::TrueFalse, "The finished canal cost Utica about $7 million.", FALSE),
        ],
        other_distractors: [9, 5, 3, 11, 13, 15]
            .map(|millions| format!("about ${millions} million"))
            .into(),
        ..Question::new(Kind::ShortAnswer)
    }
}

fn drafted_as(kind: Kind) -> Question {
    let mut question = drafted();
    question.change_kind(kind);
    question
}

fn quiz_of(question: Question) -> Quiz {
    let mut quiz = Quiz::new(READING.into());
    quiz.questions.push(question);
    quiz
}

fn shown(question: &Question) -> (&str, &str) {
    (&question.question, &question.answer)
}

fn offered(question: &Question) -> Vec<String> {
    question.offered_wordings().into_iter().map(|wording| wording.question).collect()
}

/// Returns what a field holds after each key, when `from` is deleted from its end and `to` is
/// typed.
fn keystrokes(from: &str, to: &str) -> Vec<String> {
    let starts = |text: &str| {
        Vec::from_iter((0..=text.chars().count()).map(|count| text.chars().take(count).collect()))
    };
    starts(from).into_iter().rev().chain(starts(to)).collect()
}

fn type_answer(question: &mut Question, answer: &str) {
    keystrokes(&question.answer, answer).into_iter().for_each(|text| question.set_answer(text));
}
