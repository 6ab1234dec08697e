//! This module writes flashcards, for Anki and Quizlet.

use std::iter::once;

use super::{one_line, wording::as_html};
use crate::quiz::{Kind, Question, Quiz, versions::letter};

pub fn anki(quiz: &Quiz) -> String {
    let notes = quiz.questions.iter().map(|question| {
        let pieces: Vec<String> = question.between_gaps().into_iter().map(for_anki).collect();
        let (kind, front, key) = match pieces.len() {
            1 => ("Basic", for_anki(&front(question)), Some(back(question))),
            _ => (
                "Cloze",
                pieces.join(&format!("{{{{c1::{}}}}}", for_anki(&question.answer))),
                variants(question),
            ),
        };
        let back: Vec<String> = key.into_iter().chain(question.feedback_and_source()).collect();
        format!("{kind}\t\"{front}\"\t\"{}\"\n", for_anki(&back.join("\n")))
    });
    format!(
        "#separator:Tab\n#html:true\n#notetype column:1\n#deck:{}\n{}",
        quiz.heading(),
        notes.collect::<String>()
    )
}

pub fn quizlet(quiz: &Quiz) -> String {
    quiz.questions
        .iter()
        .map(|it| format!("{}\t{}\n", one_line(&front(it)), one_line(&back(it))))
        .collect()
}

fn front(question: &Question) -> String {
    match question.kind {
        Kind::TrueFalse => format!("True or false? {}", question.question),
        _ => {
            let options = question.options(0).into_iter().enumerate();
            let options =
                options.map(|(place, option)| format!("\n{}. {}", letter(place), option.text));
            once(question.question.clone()).chain(options).collect()
        }
    }
}

fn back(question: &Question) -> String {
    question.key(0) + &variants(question).map(|text| format!(" {text}")).unwrap_or_default()
}

fn variants(question: &Question) -> Option<String> {
    Some(question.variants())
        .filter(|it| !it.is_empty())
        .map(|it| format!("(also: {})", it.join("; ")))
}

/// Returns HTML in which nothing ends the quoted field, or is taken for a cloze, a sound or a
/// formula.
fn for_anki(text: &str) -> String {
    let mut html = String::new();
    for letter in as_html(text).chars() {
        match letter {
            '"' | '{' | '}' | ':' | '[' | '\\' => html += &format!("&#{};", u32::from(letter)),
            _ => html.push(letter),
        }
    }
    html
}
