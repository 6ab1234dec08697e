//! This module writes tables: the games' import sheets, and a spreadsheet for people.

use std::iter::{once, repeat};

use csv::{QuoteStyle, Terminator, WriterBuilder};
use rust_xlsxwriter::Workbook;

use super::{FileResult, fit::FORMULA_STARTS};
use crate::quiz::{Kind, Question, Quiz};

/// `SECONDS` is a time that all three games offer.
const SECONDS: usize = 30;
/// `OPEN_SECONDS` is Wayground's time for an answer of several sentences.
const OPEN_SECONDS: usize = 180;
/// Rows count from 0. Kahoot's template has its advice above.
const KAHOOT_HEADER_ROW: u32 = 7;

enum Cell {
    Text(String),
    Number(usize),
}

fn texts<const N: usize>(texts: [&str; N]) -> Vec<Cell> {
    texts.map(|text| Cell::Text(text.into())).into()
}

/// Returns the options, or the typed answers that count, in exactly `count` cells. The last may be
/// empty.
fn options(question: &Question, count: usize) -> impl Iterator<Item = Cell> {
    let texts = match question.kind.is_typed() {
        true => question.typed_answers(),
        false => question.options(0).iter().map(|option| option.text.into()).collect(),
    };
    texts.into_iter().chain(repeat(String::new())).take(count).map(Cell::Text)
}

/// Returns the right option's number, or an empty cell where there are no options.
fn right_number(question: &Question) -> Cell {
    question.right_place().map_or(Cell::Text(String::new()), |place| Cell::Number(place + 1))
}

/// Returns the columns that Kahoot and Blooket share.
fn numbered_rows(quiz: &Quiz) -> impl Iterator<Item = Vec<Cell>> {
    (1..).zip(&quiz.questions).map(|(number, question)| {
        let opening = [Cell::Number(number), Cell::Text(question.question.clone())];
        opening
            .into_iter()
            .chain(options(question, 4))
            .chain([Cell::Number(SECONDS), right_number(question)])
            .collect()
    })
}

pub fn kahoot(quiz: &Quiz) -> FileResult {
    let header = texts([
        "",
        "Question - max 120 characters",
        "Answer 1 - max 75 characters",
        "Answer 2 - max 75 characters",
        "Answer 3 - max 75 characters",
        "Answer 4 - max 75 characters",
        "Time limit (sec) - 5, 10, 20, 30, 60, 90, 120, or 240 secs",
        "Correct answer(s) - choose at least one",
    ]);
    workbook(KAHOOT_HEADER_ROW, once(header).chain(numbered_rows(quiz)))
}

pub fn wayground(quiz: &Quiz) -> FileResult {
    let header = texts([
        "Question Text",
        "Question Type",
        "Option 1",
        "Option 2",
        "Option 3",
        "Option 4",
        "Option 5",
        "Correct Answer",
        "Time in seconds",
        "Image Link",
        "Answer explanation",
    ]);
    // The template's second row describes the columns, and its questions start in the third.
    let descriptions = texts([
        "Text of the question\n\n(required)",
        "Multiple Choice, Fill-in-the-Blank or Open-Ended",
        "An option, or an accepted answer",
        "Another",
        "Another",
        "Another",
        "Another",
        "The right option's number, for Multiple Choice",
        "The time to answer",
        "A picture's address",
        "What is shown after the answer",
    ]);
    let rows = quiz.questions.iter().map(|question| {
        let kind = match question.kind {
            Kind::MultipleChoice | Kind::TrueFalse => "Multiple Choice",
            Kind::ShortAnswer | Kind::FillIn => "Fill-in-the-Blank",
            Kind::Open => "Open-Ended",
        };
        let seconds = if question.kind == Kind::Open { OPEN_SECONDS } else { SECONDS };
        let opening = texts([&question.question, kind]).into_iter().chain(options(question, 5));
        opening
            .chain([right_number(question), Cell::Number(seconds)])
            .chain(texts(["", &question.afterword()]))
            .collect()
    });
    workbook(0, [header, descriptions].into_iter().chain(rows))
}

pub fn blooket(quiz: &Quiz) -> FileResult {
    let title = texts(["Blooket\nImport Template", "", "", "", "", "", "", ""]);
    let header = texts([
        "Question #",
        "Question Text",
        "Answer 1",
        "Answer 2",
        "Answer 3\n(Optional)",
        "Answer 4\n(Optional)",
        "Time Limit (sec)\n(Max: 300 seconds)",
        "Correct Answer(s)\n(Only include Answer #)",
    ]);
    let mut rows: Vec<Vec<Cell>> = [title, header].into_iter().chain(numbered_rows(quiz)).collect();
    // The tenth column, which has no heading, marks a typed answer.
    if quiz.questions.iter().any(|question| question.kind.is_typed()) {
        let marks = quiz
            .questions
            .iter()
            .map(|question| if question.kind.is_typed() { "typing" } else { "" });
        for (row, mark) in rows.iter_mut().zip(["", ""].into_iter().chain(marks)) {
            row.extend(texts(["", mark]));
        }
    }
    comma_separated("", QuoteStyle::Necessary, rows.into_iter())
}

pub fn csv(quiz: &Quiz) -> FileResult {
    let wrong = |question: &Question| -> Vec<String> {
        let options = question
            .options(0)
            .into_iter()
            .filter(|it| !it.is_right && question.kind == Kind::MultipleChoice);
        options.map(|option| option.text.into()).collect()
    };
    let columns = quiz.questions.iter().map(|question| wrong(question).len()).max().unwrap_or(0);
    let mut header = texts(["number", "kind", "question", "answer"]);
    header.extend((1..=columns).map(|number| Cell::Text(format!("wrong option {number}"))));
    header.extend(texts(["also accepted", "points", "feedback", "sentence", "page"]));
    let rows = (1..).zip(&quiz.questions).map(|(number, it)| {
        let opening = [it.kind.name().into(), it.question.clone(), it.answer.clone()];
        let wrong = wrong(it).into_iter().chain(repeat(String::new())).take(columns);
        let page = it.page.map(|page| page.to_string()).unwrap_or_default();
        let closing = [
            it.variants().join("\n"),
            it.points.to_string(),
            it.feedback.clone(),
            it.sentence.clone(),
            page,
        ];
        let guarded = |text: String| {
            Cell::Text(if text.starts_with(FORMULA_STARTS) { format!("'{text}") } else { text })
        };
        once(Cell::Number(number))
            .chain(opening.into_iter().chain(wrong).chain(closing).map(guarded))
            .collect()
    });
    // Without the byte-order mark, Excel does not read UTF-8.
    comma_separated("\u{feff}", QuoteStyle::Always, once(header).chain(rows))
}

fn workbook(first_row: u32, rows: impl Iterator<Item = Vec<Cell>>) -> FileResult {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    for (row, cells) in (first_row..).zip(rows) {
        for (column, cell) in (0..).zip(cells) {
            match cell {
                Cell::Text(text) => sheet.write_string(row, column, text)?,
                Cell::Number(number) => sheet.write_number(row, column, number as f64)?,
            };
        }
    }
    sheet.set_autofit_max_width(400).autofit();
    Ok(workbook.save_to_buffer()?)
}

fn comma_separated(
    opening: &str,
    quoting: QuoteStyle,
    rows: impl Iterator<Item = Vec<Cell>>,
) -> FileResult {
    let mut writer = WriterBuilder::new()
        .quote_style(quoting)
        .terminator(Terminator::CRLF)
        .from_writer(Vec::from(opening));
    for cells in rows {
        writer.write_record(cells.into_iter().map(|cell| match cell {
            Cell::Text(text) => text,
            Cell::Number(number) => number.to_string(),
        }))?;
    }
    Ok(writer.into_inner()?)
}
