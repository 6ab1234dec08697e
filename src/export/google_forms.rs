//! This module writes an Apps Script that builds a graded form. Google Forms imports no files.

use serde_json::{Value, json};

use super::html::options_json;
use crate::quiz::{Kind, Question, Quiz};

const SCRIPT: &str = include_str!("../../www/google-forms.js");
/// The teacher copies each spelling into the answer key by hand, so only the likeliest are given.
const PLAIN_SPELLINGS: usize = 4;

pub fn write(quiz: &Quiz) -> String {
    let questions: Value = quiz.questions.iter().map(as_asked).collect();
    let data =
        json!({"title": quiz.heading(), "instructions": quiz.instructions, "questions": questions});
    format!("{SCRIPT}\nconst QUIZ = {data:#};\n")
}

fn as_asked(question: &Question) -> Value {
    let mut answers = question.typed_answers();
    answers.truncate(question.given_answers().len() + PLAIN_SPELLINGS);
    let key = question.kind.is_typed().then(|| format!("Answer: {}\n", answers.join("; ")));
    json!({
        "question": question.question, "options": options_json(question), "isLong": question.kind == Kind::Open,
        "points": question.points.ceil() as u32, "feedback": (key.unwrap_or_default() + &question.afterword()).trim(),
    })
}
