//! This module writes one page that holds a quiz, and the script with which a student takes it.

use serde_json::{Value, json};

use crate::quiz::{Question, Quiz};

const SCRIPT: &str = include_str!("../../www/student.js");
const STYLES: [&str; 2] =
    [include_str!("../../www/styles/base.css"), include_str!("../../www/styles/student.css")];

pub fn write(quiz: &Quiz) -> String {
    // With no "<" in it, the data cannot end its element.
    let data = student_json(quiz).replace('<', "\\u003c");
    let styles = STYLES.concat();
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Quiz</title>
<style>
{styles}</style>
</head>
<body>
<main class="student"><noscript>This quiz needs JavaScript.</noscript></main>
<script type="application/json" id="quiz">{data}</script>
<script type="module">
{SCRIPT}
document.title = takeQuiz(document.querySelector("main"), document.getElementById("quiz").textContent, 1);
</script>
</body>
</html>
"#
    )
}

/// Returns what `student.js` needs, and no more: neither the reading nor the spares.
pub fn student_json(quiz: &Quiz) -> String {
    let questions: Value = quiz.questions.iter().map(as_asked).collect();
    json!({"title": quiz.heading(), "instructions": quiz.instructions.trim(), "questions": questions}).to_string()
}

/// Returns version A's options, as the students' page and the Google Forms script read them.
pub(super) fn options_json(question: &Question) -> Value {
    let options = question.options(0).into_iter();
    options.map(|option| json!({"text": option.text, "isRight": option.is_right})).collect()
}

fn as_asked(question: &Question) -> Value {
    json!({
        "kind": question.kind, "question": question.question, "answer": question.answer, "options": options_json(question),
        "accepted": question.other_answers(), "points": question.points, "feedback": question.feedback,
        "sentence": question.quotation(), "page": question.page,
    })
}
