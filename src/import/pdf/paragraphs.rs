//! This module joins a PDF's lines into paragraphs and headings.
//!
//! A PDF stores only lines, so each line break is judged: it is a wrap if the two lines are set
//! alike, are close, and the first fills its column or stops in mid-sentence. The lines between two
//! true breaks are one block, whose role follows from its size, weight and words.

use super::{
    furniture::{LARGE, SMALL},
    lines::{PlacedLine, weighted_median},
};
use crate::clean::{
    Block, Line, Role,
    shapes::{MAX_HEADING_WORDS, bullet, hangs, is_caption, is_stopped, marker},
};

/// A distance between lines of more than this times the usual one parts paragraphs.
const MAX_LEADING: f32 = 1.3;
/// So many lines on either side show where a column ends.
const NEIGHBOURS: usize = 5;
/// Small type of at most so many words, and no sentence, labels a figure.
const MAX_LABEL_WORDS: usize = 6;
/// Headings of levels 1 to 3 are larger than the body's type by more than these factors.
const HEADING_SCALES: [f32; 3] = [1.8, 1.4, LARGE];

pub fn blocks(lines: &[PlacedLine], body_size: f32) -> Vec<Block> {
    let steps = lines.windows(2).filter(|pair| {
        pair[0].page == pair[1].page && pair[0].y > pair[1].y && !is_stopped(&pair[0].text)
    });
    let steps = steps.map(|pair| ((pair[0].y - pair[1].y) / pair[0].size, pair[0].text.len()));
    let leading = weighted_median(steps.collect()).unwrap_or(1.2);
    let mut blocks = Vec::new();
    let mut start = 0;
    for end in 1..=lines.len() {
        if end == lines.len() || !is_wrap(lines, end, leading) {
            blocks.extend(block(&lines[start..end], body_size));
            start = end;
        }
    }
    blocks
}

/// Returns whether the line at `index` goes on with the one before it. `leading` is in ems.
fn is_wrap(lines: &[PlacedLine], index: usize, leading: f32) -> bool {
    let last = &lines[index - 1];
    let next = &lines[index];
    let is_set_alike = (last.size / next.size - 1.0).abs() < 0.08 && !last.is_row && !next.is_row;
    let is_below = last.page == next.page && next.y < last.y && next.shares_column(last);
    let is_floated_caption = !is_below && is_caption(&next.text) && !hangs(&last.text);
    let is_after_gap = is_below && last.y - next.y > MAX_LEADING * leading * last.size;
    if !is_set_alike || is_floated_caption || is_after_gap || bullet(&next.text).is_some() {
        return false;
    }

    let is_last_full = fills_its_column(lines, index - 1);
    let is_same_weight = last.is_all_bold == next.is_all_bold;
    let last_is_item = marker(&last.text).is_some();
    let next_is_item = marker(&next.text).is_some();
    let continues_sentence = next.text.starts_with(char::is_lowercase) && !next_is_item;
    if is_stopped(&last.text) {
        // A sentence may end just where its line does, in the middle of a paragraph.
        let is_indented = next.left > last.left + last.size / 2.0 && !last_is_item;
        let looks_the_same = !is_indented && is_same_weight;
        is_below && is_last_full && !next_is_item && (continues_sentence || looks_the_same)
    } else if is_below && (continues_sentence || hangs(&last.text)) {
        true
    } else {
        is_last_full && is_same_weight && !(last_is_item && next_is_item)
    }
}

/// Returns whether the line at `index` left no room for the first word of the line after it.
fn fills_its_column(lines: &[PlacedLine], index: usize) -> bool {
    let line = &lines[index];
    let next = &lines[index + 1];
    let around = &lines[index.saturating_sub(NEIGHBOURS)..lines.len().min(index + 1 + NEIGHBOURS)];
    let column = around.iter().filter(|other| other.page == line.page && other.shares_column(line));
    let room = column.map(|other| other.right).fold(line.right, f32::max) - line.right;
    let first_word = next.text.split(' ').next().unwrap_or_default();
    let word_width = (next.right - next.left) * first_word.len() as f32 / next.text.len() as f32;
    let has_three_words = line.text.split(' ').nth(2).is_some();
    room < word_width + 2.0 * line.size && has_three_words
}

/// Joins `lines` into one block. The scraps of a diagram give none.
fn block(lines: &[PlacedLine], body_size: f32) -> Option<Block> {
    let texts = lines.iter().map(|line| Line { text: line.text.clone(), page: Some(line.page) });
    let mut block = Block {
        role: Role::Paragraph,
        lines: texts.collect(),
        bold: bold_phrases(lines),
        is_aside: false,
    };
    block.role = role(&block.text(), lines, body_size)?;
    if matches!(block.role, Role::Heading(_)) {
        block.lines.iter_mut().for_each(|line| line.text = line.text.replace(" | ", " "));
    }
    Some(block)
}

/// Returns what `text`, which is set in `lines`, is on its page, or `None` for a scrap.
fn role(text: &str, lines: &[PlacedLine], body_size: f32) -> Option<Role> {
    let is_row = lines[0].is_row;
    let scale = lines[0].size / body_size;
    let words = text.split(' ').filter(|word| *word != "|").count();

    let has_word =
        text.split(|letter: char| !letter.is_alphanumeric()).any(|word| word.chars().count() > 2);
    let is_mostly_signs =
        2 * text.chars().filter(|it| it.is_alphabetic()).count() < text.chars().count();
    let is_formula = text.contains(['=', '←', '∑']) && is_mostly_signs;
    let is_stray_mark = !has_word && !is_formula;
    let is_label =
        scale < SMALL && words <= MAX_LABEL_WORDS && !is_stopped(text) && marker(text).is_none();
    if !is_row && (is_stray_mark || is_label) {
        return None;
    }

    let reads_as_title =
        words <= 2 * MAX_HEADING_WORDS && !text.ends_with(['.', ',']) && bullet(text).is_none();
    let is_bold = lines.iter().all(|line| line.is_all_bold);
    // A table's header is bold too, and so is a lead-in that ends in a colon.
    let is_bold_title = is_bold && scale >= SMALL && !is_row && !text.ends_with(':');
    if reads_as_title && (scale > LARGE || is_bold_title) {
        let larger_levels = HEADING_SCALES.iter().filter(|&&least| scale <= least).count();
        return Some(Role::Heading(larger_levels as u8 + 1));
    }

    if is_row {
        let has_content = text.chars().filter(|it| it.is_alphanumeric()).count() >= 3;
        return has_content.then_some(Role::Display);
    }
    Some(if is_formula { Role::Display } else { Role::Paragraph })
}

/// Returns the bold phrases. One that runs over a line's end stays whole.
fn bold_phrases(lines: &[PlacedLine]) -> Vec<String> {
    let mut phrases = Vec::<String>::new();
    let mut is_open = false;
    for line in lines {
        for (index, run) in line.bold.iter().enumerate() {
            match phrases.last_mut().filter(|_| is_open && index == 0 && line.text.starts_with(run))
            {
                Some(last) => {
                    *last = last.strip_suffix('-').map_or(format!("{last} "), String::from) + run
                }
                None => phrases.push(run.clone()),
            }
        }
        is_open = line.bold.last().is_some_and(|run| line.text.ends_with(run));
    }
    phrases
}

#[cfg(test)]
mod tests {
    use super::*;

    const BODY_SIZE: f32 = 10.0;

    /// Returns a line of the body's type in row `row` of a column that starts at 0.
    fn line(row: u8, width: f32, text: &str) -> PlacedLine {
        PlacedLine {
            page: 1,
            y: 700.0 - 12.0 * f32::from(row),
            left: 0.0,
            right: width,
            size: BODY_SIZE,
            text: text.into(),
            bold: Vec::new(),
            is_all_bold: false,
            is_row: false,
        }
    }

    #[test]
    fn a_full_stop_ends_a_paragraph_only_on_a_short_line_or_before_a_gap() {
        let lines = [
            line(0, 200.0, "The guild was founded when the"),
            line(1, 200.0, "river still carried the salt."),
            line(2, 60.0, "It soon grew."),
            line(3, 200.0, "A mill opened by the weir."),
            line(6, 200.0, "Barges took the flour away."),
        ];
        let lengths = Vec::from_iter(blocks(&lines, BODY_SIZE).iter().map(|it| it.lines.len()));
        assert_eq!(lengths, [3, 1, 1]);
    }

    #[test]
    fn size_weight_and_words_decide_a_role() {
        let plain = |text| line(0, 100.0, text);
        let bold = |text| PlacedLine { is_all_bold: true, ..plain(text) };
        for (line, expected) in [
            (plain("Loam holds water."), Some(Role::Paragraph)),
            (PlacedLine { size: 20.0, ..plain("Soils") }, Some(Role::Heading(1))),
            (bold("Kinds of soil"), Some(Role::Heading(4))),
            (bold("There are three kinds:"), Some(Role::Paragraph)),
            (PlacedLine { is_row: true, ..bold("Soil | Share") }, Some(Role::Display)),
            (plain("a = 2 + 3"), Some(Role::Display)),
            (PlacedLine { size: 7.0, ..plain("river bank") }, None),
            (plain("x y"), None),
        ] {
            assert_eq!(role(&line.text.clone(), &[line], BODY_SIZE), expected);
        }
    }
}
