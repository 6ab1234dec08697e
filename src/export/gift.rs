//! This module writes Moodle's GIFT.

use super::wording::without_wildcards;
use crate::quiz::{Kind, Question, Quiz, TRUE};

pub fn write(quiz: &Quiz) -> String {
    let entry = |(number, question): (usize, &Question)| {
        let afterword = Some(question.afterword()).filter(|text| !text.is_empty());
        let lines = answers(question)
            .into_iter()
            .chain(afterword.map(|text| format!("####{}", plain(&text))));
        let name = question.name(number, quiz.questions.len());
        let lines = lines.map(|line| format!("\n{line}"));
        format!("::{name}::{}{{{}\n}}\n", plain(&question.question), lines.collect::<String>())
    };
    (1..).zip(&quiz.questions).map(entry).collect::<Vec<_>>().join("\n")
}

fn answers(question: &Question) -> Vec<String> {
    match question.kind {
        Kind::MultipleChoice => {
            let mut options = question.options(0);
            // Some parsers take an opening "=a -> b" for a pair to match. Moodle shuffles the
            // options anyway.
            if options[0].is_right && options[0].text.contains("->") {
                options.swap(0, 1);
            }
            options
                .iter()
                .map(|option| {
                    format!("{}{}", if option.is_right { '=' } else { '~' }, plain(option.text))
                })
                .collect()
        }
        Kind::TrueFalse => vec![if question.answer == TRUE { "TRUE" } else { "FALSE" }.into()],
        Kind::ShortAnswer | Kind::FillIn => {
            // A plain spelling may have an arrow that its answer lacks, which would make this a
            // matching question.
            let answers =
                question.typed_answers().into_iter().filter(|answer| !answer.contains("->"));
            answers.map(|answer| format!("={}", plain(&without_wildcards(&answer)))).collect()
        }
        Kind::Open => Vec::new(),
    }
}

/// Escapes `text`, and marks it as plain. With the marker before it, a text that starts with "%50%"
/// or "[html]" is not taken for syntax.
fn plain(text: &str) -> String {
    let mut escaped = String::from("[plain]");
    for letter in text.chars() {
        match letter {
            '\n' => escaped.push_str("\\n"),
            '\\' | '~' | '=' | '#' | '{' | '}' | ':' => escaped.extend(['\\', letter]),
            _ => escaped.push(letter),
        }
    }
    escaped
}
