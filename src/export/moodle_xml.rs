//! This module writes Moodle's XML.

use quick_xml::escape::partial_escape;

use super::wording::{as_html_in_xml, without_wildcards};
use crate::quiz::{Kind, Question, Quiz};

pub fn write(quiz: &Quiz) -> String {
    let questions = (1..)
        .zip(&quiz.questions)
        .map(|(number, it)| element(it, &it.name(number, quiz.questions.len())));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<quiz>\n{}</quiz>\n",
        questions.collect::<String>()
    )
}

fn element(question: &Question, name: &str) -> String {
    let moodle_type = match question.kind {
        Kind::MultipleChoice => "multichoice",
        Kind::TrueFalse => "truefalse",
        Kind::ShortAnswer | Kind::FillIn => "shortanswer",
        Kind::Open => "essay",
    };
    let head = [
        format!("<name><text>{name}</text></name>"),
        html("questiontext", &question.question),
        html("generalfeedback", &question.afterword()),
        format!("<defaultgrade>{}</defaultgrade>", question.points),
        settings(question),
    ];
    let lines: String =
        head.into_iter().chain(answers(question)).map(|line| format!("    {line}\n")).collect();
    format!("  <question type=\"{moodle_type}\">\n{lines}  </question>\n")
}

fn settings(question: &Question) -> String {
    match question.kind {
        Kind::MultipleChoice => "<single>true</single><shuffleanswers>true</shuffleanswers>\
            <answernumbering>ABCD</answernumbering>"
            .into(),
        Kind::TrueFalse => "<penalty>1</penalty>".into(),
        Kind::ShortAnswer | Kind::FillIn => "<usecase>0</usecase>".into(),
        Kind::Open => format!(
            "<responseformat>editor</responseformat>{}",
            html("graderinfo", &question.answer)
        ),
    }
}

fn answers(question: &Question) -> Vec<String> {
    let options = question.options(0).into_iter();
    match question.kind {
        Kind::MultipleChoice => options
            .map(|option| answer(option.is_right, "html", &as_html_in_xml(option.text)))
            .collect(),
        Kind::TrueFalse => options
            .map(|option| answer(option.is_right, "plain_text", &option.text.to_lowercase()))
            .collect(),
        Kind::ShortAnswer | Kind::FillIn => {
            let typed = question.typed_answers().into_iter();
            typed
                .map(|text| answer(true, "plain_text", &partial_escape(without_wildcards(&text))))
                .collect()
        }
        Kind::Open => Vec::new(),
    }
}

fn html(element: &str, text: &str) -> String {
    format!("<{element} format=\"html\"><text>{}</text></{element}>", as_html_in_xml(text))
}

fn answer(is_right: bool, format: &str, escaped: &str) -> String {
    let fraction = if is_right { 100 } else { 0 };
    format!(
        "<answer fraction=\"{fraction}\" format=\"{format}\"><text>{escaped}</text>{}</answer>",
        html("feedback", "")
    )
}
