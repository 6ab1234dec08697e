//! The blocks of text that has only line breaks to show them: a text file, or what was pasted.
//!
//! A line break may end a paragraph or only wrap it. The width at which the text was wrapped is
//! estimated from the lines that clearly break a sentence. A line that fills that width runs on,
//! and a shorter one ends its block.

use super::{
    Block, Line, Role, letters, running_heads,
    shapes::{bullet, hangs, is_caption, is_page_label, is_stopped, marker},
};

/// Text whose lines have more characters than this was not wrapped: each line is a paragraph.
const MAX_WRAPPED_WIDTH: usize = 140;
/// A longer line without a stop is part of a sentence.
const MAX_HEADING_WIDTH: usize = 55;
const MAX_TERM_WORDS: usize = 4;

/// Splits `text` into blocks. Form feeds number its pages.
pub fn blocks(text: &str) -> Vec<Block> {
    let text = text.replace("\r\n", "\n");
    let has_pages = text.contains('\u{c}');
    let lines = (1..).zip(text.split('\u{c}')).flat_map(|(number, page)| {
        let page = page.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']);
        page.map(move |text| Line { text: with_cells(text), page: has_pages.then_some(number) })
    });
    of_lines(lines.collect())
}

pub fn of_lines(mut lines: Vec<Line>) -> Vec<Block> {
    lines.iter_mut().for_each(|line| line.text = letters::mended(&line.text));
    running_heads::remove(&mut lines);
    let width = wrapped_width(&lines);
    let mut blocks = Vec::<Block>::new();
    let mut is_open = false;
    for line in lines {
        let is_row = line.text.contains(" | ") && !is_stopped(&line.text);
        match blocks.last_mut() {
            _ if line.text.is_empty() => is_open = false,
            Some(block) if is_open && !is_row && is_wrap(block, &line.text, width) => {
                block.lines.push(line)
            }
            _ => {
                blocks.push(Block::new(
                    if is_row { Role::Display } else { Role::Paragraph },
                    &line.text,
                    line.page,
                ));
                is_open = !is_row;
            }
        }
    }
    blocks
}

/// Puts bars between the cells of a table's row, which has tabs when it is copied from a document.
fn with_cells(line: &str) -> String {
    let cells: Vec<&str> =
        line.split('\t').map(str::trim).filter(|cell| !cell.is_empty()).collect();
    let is_row =
        cells.len() > 1 && !is_stopped(line.trim_end()) && marker(&cells.join(" ")).is_none();
    if is_row { cells.join(" | ") } else { line.into() }
}

/// Returns the median width of the lines that end in the middle of a sentence, if there are any.
fn wrapped_width(lines: &[Line]) -> Option<usize> {
    let is_cut =
        |pair: &&[Line]| !is_stopped(&pair[0].text) && pair[1].text.starts_with(char::is_lowercase);
    let mut widths: Vec<usize> =
        lines.windows(2).filter(is_cut).map(|pair| pair[0].text.chars().count()).collect();
    widths.retain(|&width| width > 0);
    widths.sort_unstable();
    widths.get(widths.len() / 2).copied().filter(|&width| width <= MAX_WRAPPED_WIDTH)
}

/// Tells whether the line `next` goes on with `block`.
fn is_wrap(block: &Block, next: &str, width: Option<usize>) -> bool {
    let first = &block.lines[0].text;
    let last = letters::without_citations(&block.lines[block.lines.len() - 1].text);
    let length = last.chars().count();
    let next_word = next.split(' ').next().map_or(0, |word| word.chars().count());
    let is_full =
        width.is_some_and(|width| 10 * (length + next_word) >= 9 * width && length <= 2 * width);
    let is_unfinished = !is_stopped(&last) && (is_full || hangs(&last));
    if bullet(next).is_some() || is_page_label(next) || (is_gloss(first) && is_gloss(next)) {
        false
    } else if marker(next).is_some() {
        is_unfinished && marker(first).is_none()
    } else if is_caption(next) {
        hangs(&last)
    } else if next.starts_with(char::is_lowercase) || is_unfinished {
        true
    } else if is_stopped(&last) {
        is_full
            && !is_caption(first)
            && super::shapes::heading_level(next).is_none_or(|_| is_wide(next, width))
    } else {
        marker(first).is_none()
            && !is_caption(first)
            && (block.lines.len() > 1 || length > MAX_HEADING_WIDTH)
    }
}

/// Tells whether a line opens as an entry of a glossary does: "Loam: a rich soil".
fn is_gloss(line: &str) -> bool {
    line.split_once(": ").is_some_and(|(term, _)| {
        term.starts_with(char::is_uppercase) && term.split(' ').count() <= MAX_TERM_WORDS
    })
}

fn is_wide(line: &str, width: Option<usize>) -> bool {
    width.is_some_and(|width| 4 * line.chars().count() >= 3 * width)
}
