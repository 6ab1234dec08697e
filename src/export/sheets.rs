//! Tables: the games' import sheets, and a spreadsheet for people.

use std::iter::{once, repeat};

use csv::{QuoteStyle, Terminator, WriterBuilder};
use rust_xlsxwriter::Workbook;

use super::{Written, fit::FORMULA_STARTS};
use crate::quiz::{Kind, Question, Quiz};

/// A time that all three games offer.
const SECONDS: usize = 30;
/// From 0. Kahoot's template has its advice above.
const KAHOOT_HEADER_ROW: u32 = 7;

enum Cell {
    Text(String),
    Number(usize),
}

fn texts<const N: usize>(texts: [&str; N]) -> Vec<Cell> {
    texts.map(|text| Cell::Text(text.into())).into()
}

/// Exactly `count`, of which the last may be empty.
fn options(question: &Question, count: usize) -> impl Iterator<Item = Cell> {
    let options = question.options(0).into_iter().map(|option| option.text);
    options.chain(repeat("")).take(count).map(|text| Cell::Text(text.into()))
}

fn right_number(question: &Question) -> Cell {
    Cell::Number(question.right_place().expect("a game's questions have options") + 1)
}

/// The columns that Kahoot and Blooket share.
fn numbered_rows(quiz: &Quiz) -> impl Iterator<Item = Vec<Cell>> {
    (1..).zip(&quiz.questions).map(|(number, question)| {
        let opening = [Cell::Number(number), Cell::Text(question.question.clone())];
        opening.into_iter().chain(options(question, 4)).chain([Cell::Number(SECONDS), right_number(question)]).collect()
    })
}

pub fn kahoot(quiz: &Quiz) -> Written {
    let header = texts([
        "",
        "Question - max 95 characters",
        "Answer 1 - max 60 characters",
        "Answer 2 - max 60 characters",
        "Answer 3 - max 60 characters",
        "Answer 4 - max 60 characters",
        "Time limit (sec) - 5, 10, 20, 30, 60, 90, 120, or 240 secs",
        "Correct answer(s) - choose at least one",
    ]);
    workbook(KAHOOT_HEADER_ROW, once(header).chain(numbered_rows(quiz)))
}

pub fn wayground(quiz: &Quiz) -> Written {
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
    let rows = quiz.questions.iter().map(|question| {
        let opening = texts([&question.question, "Multiple Choice"]).into_iter().chain(options(question, 5));
        opening
            .chain([right_number(question), Cell::Number(SECONDS)])
            .chain(texts(["", &question.afterword()]))
            .collect()
    });
    workbook(0, once(header).chain(rows))
}

pub fn blooket(quiz: &Quiz) -> Written {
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
    comma_separated("", QuoteStyle::Necessary, [title, header].into_iter().chain(numbered_rows(quiz)))
}

pub fn csv(quiz: &Quiz) -> Written {
    let wrong = |question: &Question| -> Vec<String> {
        let options =
            question.options(0).into_iter().filter(|it| !it.is_right && question.kind == Kind::MultipleChoice);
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
        let closing = [it.variants().join("\n"), it.points.to_string(), it.feedback.clone(), it.sentence.clone(), page];
        let guarded =
            |text: String| Cell::Text(if text.starts_with(FORMULA_STARTS) { format!("'{text}") } else { text });
        once(Cell::Number(number)).chain(opening.into_iter().chain(wrong).chain(closing).map(guarded)).collect()
    });
    // Without the byte-order mark, Excel does not read UTF-8.
    comma_separated("\u{feff}", QuoteStyle::Always, once(header).chain(rows))
}

fn workbook(first_row: u32, rows: impl Iterator<Item = Vec<Cell>>) -> Written {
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

fn comma_separated(opening: &str, quoting: QuoteStyle, rows: impl Iterator<Item = Vec<Cell>>) -> Written {
    let mut writer =
        WriterBuilder::new().quote_style(quoting).terminator(Terminator::CRLF).from_writer(Vec::from(opening));
    for cells in rows {
        writer.write_record(cells.into_iter().map(|cell| match cell {
            Cell::Text(text) => text,
            Cell::Number(number) => number.to_string(),
        }))?;
    }
    Ok(writer.into_inner()?)
}
