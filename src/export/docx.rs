//! This module writes Word files: worksheets with their keys, and the plain layout that Microsoft
//! Forms imports.

use std::io::Cursor;

use docx_rs::{
    BreakType, Docx, LineSpacing, PageMargin, Paragraph, Run, RunFonts, SpecialIndentType, Style,
    StyleType, Tab, TabLeaderType, TabValueType,
};

use super::{FileResult, one_line};
use crate::quiz::{
    Kind, Question, Quiz,
    handout::{Layout, Paper, Version},
    versions::letter,
};

// Lengths are in twentieths of a point, and type sizes in half points.
const MARGIN: i32 = 1134;
const INDENT: i32 = 480;
/// A gap is wide enough to write in, and the same for every answer.
const GAP: &str = "____________________";

pub fn worksheets(quiz: &Quiz, layout: Layout) -> FileResult {
    let (width, height) = match layout.paper {
        Paper::A4 => (11906, 16838),
        Paper::Letter => (12240, 15840),
    };
    let size = if layout.large_print { 36 } else { 23 };
    let heading = Style::new("Heading1", StyleType::Paragraph)
        .name("Heading 1")
        .size(size * 3 / 2)
        .bold()
        .outline_lvl(0);
    let document = Docx::new()
        .page_size(width, height)
        .page_margin(PageMargin::new().top(MARGIN).bottom(MARGIN).left(MARGIN).right(MARGIN))
        .default_fonts(RunFonts::new().ascii("Arial").hi_ansi("Arial").cs("Arial"))
        .default_size(size)
        .add_style(heading);
    let versions = Version::all(quiz, layout);
    let line_end = width as usize - 2 * MARGIN as usize;
    let keys = versions.iter().filter(|_| layout.keys).map(key);
    let sheets =
        versions.iter().map(|version| worksheet(version, line_end)).chain(keys).enumerate();
    let paragraphs = sheets.flat_map(|(index, mut sheet)| {
        sheet[0] = sheet[0].clone().page_break_before(index > 0);
        sheet
    });
    pack(document, paragraphs)
}

pub fn for_microsoft_forms(quiz: &Quiz) -> FileResult {
    let mut lines = vec![quiz.heading().to_string()];
    for (number, question) in (1..).zip(&quiz.questions) {
        lines.extend([String::new(), format!("{number}. {}", one_line(&question.question))]);
        lines.extend(
            question
                .options(0)
                .iter()
                .enumerate()
                .map(|(place, it)| format!("{}. {}", letter(place), it.text)),
        );
        if let Some(right) = question.right_place() {
            lines.extend([
                format!("ANSWER: {}", letter(right)),
                format!("POINT: {}", question.points),
            ]);
        }
    }
    pack(Docx::new(), lines.iter().map(|line| Paragraph::new().add_run(run(line))))
}

fn pack(document: Docx, paragraphs: impl Iterator<Item = Paragraph>) -> FileResult {
    let mut file = Cursor::new(Vec::new());
    paragraphs.fold(document, Docx::add_paragraph).pack(&mut file)?;
    Ok(file.into_inner())
}

fn worksheet(version: &Version, line_end: usize) -> Vec<Paragraph> {
    let rule_to =
        |end: usize| Tab::new().val(TabValueType::Left).leader(TabLeaderType::Underscore).pos(end);
    let student = run("Name ")
        .add_tab()
        .add_text("  Date ")
        .add_tab()
        .add_text(format!("  / {}", version.quiz.points()));
    let mut sheet = vec![
        spaced(0)
            .add_tab(rule_to(line_end / 2))
            .add_tab(rule_to(line_end * 17 / 20))
            .add_run(student),
        heading(version, version.quiz.heading()),
    ];
    let texts = [&*version.quiz.instructions]
        .into_iter()
        .chain(version.reading().unwrap_or_default().split("\n\n"));
    sheet.extend(texts.filter(|text| !text.is_empty()).map(|text| spaced(160).add_run(run(text))));
    let bank = version.word_bank().map(|words| run(&words.join("  ·  ")));
    sheet.extend(bank.map(|words| spaced(240).add_run(run("Word bank: ").bold()).add_run(words)));
    for (number, question) in (1..).zip(&version.questions) {
        let stem = with_points(version, question, question.between_gaps().join(GAP));
        let mut parts = vec![labelled(&format!("{number}."), 1, 280).add_run(run(&stem))];
        parts.extend(question.options(version.number).iter().enumerate().map(|(place, option)| {
            let label = if question.kind == Kind::TrueFalse {
                "○".into()
            } else {
                format!("{}.", letter(place))
            };
            labelled(&label, 2, 80).add_run(run(option.text))
        }));
        let rule = || indented(280).add_tab(rule_to(line_end)).add_run(Run::new().add_tab());
        parts.extend((0..question.answer_lines()).map(|_| rule()));
        // No page ends inside a question.
        let last = parts.len() - 1;
        sheet.extend(
            parts
                .into_iter()
                .enumerate()
                .map(|(index, part)| part.keep_lines(true).keep_next(index < last)),
        );
    }
    sheet
}

fn key(version: &Version) -> Vec<Paragraph> {
    let mut sheet = vec![heading(version, &format!("Answer key: {}", version.quiz.heading()))];
    for (number, question) in (1..).zip(&version.questions) {
        let variants = Some(question.variants().join("; "))
            .filter(|it| !it.is_empty())
            .map(|it| format!(" (also: {it})"));
        let answer = labelled(&format!("{number}."), 1, 160)
            .add_run(run(&question.key(version.number)).bold());
        sheet.push(
            answer
                .add_run(run(&with_points(version, question, variants.unwrap_or_default())))
                .keep_next(true),
        );
        let notes = [question.reminder(), question.feedback.clone()]
            .into_iter()
            .filter(|note| !note.is_empty());
        sheet.extend(notes.map(|note| indented(20).add_run(run(&note).color("555555"))));
    }
    sheet
}

fn with_points(version: &Version, question: &Question, text: String) -> String {
    text + &version
        .points_label(question)
        .map(|points_label| format!(" {points_label}"))
        .unwrap_or_default()
}

fn heading(version: &Version, title: &str) -> Paragraph {
    let letter = version.letter().map(|letter| format!(" (Version {letter})")).unwrap_or_default();
    spaced(320).style("Heading1").add_run(run(&format!("{title}{letter}")))
}

fn spaced(before: u32) -> Paragraph {
    Paragraph::new().line_spacing(LineSpacing::new().before(before))
}

fn indented(before: u32) -> Paragraph {
    spaced(before).indent(Some(INDENT), None, None, None)
}

/// The label is typed, not counted by Word, so that it stays true to the key.
fn labelled(label: &str, depth: i32, before: u32) -> Paragraph {
    let hanging = Some(SpecialIndentType::Hanging(INDENT));
    spaced(before).indent(Some(depth * INDENT), hanging, None, None).add_run(run(label).add_tab())
}

fn run(text: &str) -> Run {
    let mut lines = text.split('\n');
    let first = Run::new().add_text(lines.next().unwrap_or_default());
    lines.fold(first, |run, line| run.add_break(BreakType::TextWrapping).add_text(line))
}
