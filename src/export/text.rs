//! This module writes numbered questions with their answers, in the order of version A.

use super::one_line;
use crate::quiz::{Kind, Question, Quiz, explanation::Explanation, versions::letter};

pub fn write(quiz: &Quiz) -> String {
    let headings = [&quiz.title, &quiz.instructions]
        .map(|text| text.trim())
        .into_iter()
        .filter(|text| !text.is_empty());
    let questions = (1..).zip(&quiz.questions).map(|(number, question)| {
        let label = format!("{number}. ");
        format!("{label}{}\n", lines(question).join(&format!("\n{}", " ".repeat(label.len()))))
    });
    headings.map(|text| format!("{text}\n")).chain(questions).collect::<Vec<_>>().join("\n")
}

fn lines(question: &Question) -> Vec<String> {
    let opening = if question.kind == Kind::TrueFalse { "True or false? " } else { "" };
    let points = if question.points == 1.0 {
        String::new()
    } else {
        format!(" ({} points)", question.points)
    };
    let warning =
        question.warning().map(|it| format!("  ({})", it.to_lowercase())).unwrap_or_default();
    let mut lines = vec![format!("{opening}{}{points}{warning}", one_line(&question.question))];
    if question.kind == Kind::MultipleChoice {
        let options = question.options(0).into_iter().enumerate();
        lines.extend(
            options.map(|(place, option)| format!("{}. {}", letter(place), one_line(option.text))),
        );
    }
    let notes = [
        (if question.kind == Kind::Open { "Model answer" } else { "Answer" }, question.key(0)),
        ("Also accepted", question.variants().join("; ")),
        ("Feedback", question.feedback.clone()),
    ];
    let notes = notes.into_iter().filter(|(_, text)| !text.trim().is_empty());
    lines.extend(notes.map(|(label, text)| format!("{label}: {}", one_line(&text))));
    let table = question.explanation.as_ref().map(Explanation::to_string).unwrap_or_default();
    lines.extend(table.lines().map(|line| format!("  {line}")));
    lines
}
