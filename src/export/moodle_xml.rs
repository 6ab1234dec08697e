//! Moodle's XML.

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
    let options = question.options(0).into_iter();
    let (kind, settings, answers): (_, String, Vec<String>) = match question.kind {
        Kind::MultipleChoice => (
            "multichoice",
            "<single>true</single><shuffleanswers>true</shuffleanswers><answernumbering>ABCD</answernumbering>".into(),
            options.map(|option| answer(option.is_right, "html", &as_html_in_xml(option.text))).collect(),
        ),
        Kind::TrueFalse => (
            "truefalse",
            "<penalty>1</penalty>".into(),
            options.map(|option| answer(option.is_right, "plain_text", &option.text.to_lowercase())).collect(),
        ),
        Kind::ShortAnswer | Kind::FillIn => {
            let typed = question.typed_answers().into_iter();
            let answers = typed.map(|text| answer(true, "plain_text", &partial_escape(without_wildcards(&text))));
            ("shortanswer", "<usecase>0</usecase>".into(), answers.collect())
        }
        Kind::Open => (
            "essay",
            format!("<responseformat>editor</responseformat>{}", html("graderinfo", &question.answer)),
            Vec::new(),
        ),
    };
    let head = [
        format!("<name><text>{name}</text></name>"),
        html("questiontext", &question.question),
        html("generalfeedback", &question.afterword()),
        format!("<defaultgrade>{}</defaultgrade>", question.points),
        settings,
    ];
    let lines: String =
        head.into_iter().chain(answers).map(|line| format!("    {line}\n")).collect();
    format!("  <question type=\"{kind}\">\n{lines}  </question>\n")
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
