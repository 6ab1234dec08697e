//! From set lines to blocks, by their spacing, indents and type.

use super::{
    furniture::{LARGE, SMALL},
    lines::{SetLine, weighted_median},
};
use crate::clean::{
    Block, Line, Role,
    shapes::{MAX_HEADING_WORDS, bullet, hangs, is_caption, is_stopped, marker},
};

/// Against the usual distance between lines. A wider one parts paragraphs.
const MAX_LEADING: f32 = 1.3;
/// The lines on either side that show where a column ends.
const NEIGHBOURS: usize = 5;
/// Small type of at most so many words, and no sentence, labels a figure.
const MAX_LABEL_WORDS: usize = 6;

pub fn blocks(lines: &[SetLine], body_size: f32) -> Vec<Block> {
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

/// Whether the line at `index` goes on with the one before it. `leading` is in ems.
fn is_wrap(lines: &[SetLine], index: usize, leading: f32) -> bool {
    let last = &lines[index - 1];
    let next = &lines[index];
    let is_set_alike = (last.size / next.size - 1.0).abs() < 0.08 && !last.is_row && !next.is_row;
    let is_below = last.page == next.page
        && next.y < last.y
        && next.left < last.right
        && last.left < next.right;
    let is_floated = !is_below && is_caption(&next.text) && !hangs(&last.text);
    if !is_set_alike
        || is_floated
        || bullet(&next.text).is_some()
        || (is_below && last.y - next.y > MAX_LEADING * leading * last.size)
    {
        return false;
    }
    let around = &lines[index.saturating_sub(NEIGHBOURS + 1)..lines.len().min(index + NEIGHBOURS)];
    let column = around
        .iter()
        .filter(|it| it.page == last.page && it.left < last.right && last.left < it.right);
    let room = column.map(|line| line.right).fold(last.right, f32::max) - last.right;
    let first_word = next.text.split(' ').next().unwrap_or_default();
    let word_width = (next.right - next.left) * first_word.len() as f32 / next.text.len() as f32;
    let is_full = room < word_width + 2.0 * last.size && last.text.split(' ').nth(2).is_some();
    let goes_on = next.text.starts_with(char::is_lowercase) && marker(&next.text).is_none();
    if is_stopped(&last.text) {
        let is_indented = next.left > last.left + last.size / 2.0 && marker(&last.text).is_none();
        is_below
            && is_full
            && marker(&next.text).is_none()
            && (goes_on || (!is_indented && last.is_all_bold == next.is_all_bold))
    } else if is_below && (goes_on || hangs(&last.text)) {
        true
    } else {
        is_full
            && last.is_all_bold == next.is_all_bold
            && (marker(&next.text).is_none() || marker(&last.text).is_none())
    }
}

/// Nothing for the scraps of a diagram.
fn block(lines: &[SetLine], body_size: f32) -> Option<Block> {
    let set = lines.iter().map(|line| Line { text: line.text.clone(), page: Some(line.page) });
    let mut block = Block {
        role: Role::Paragraph,
        lines: set.collect(),
        bold: bold_phrases(lines),
        is_aside: false,
    };
    let text = block.text();
    let scale = lines[0].size / body_size;
    let words = text.split(' ').filter(|word| *word != "|").count();
    let has_word =
        text.split(|letter: char| !letter.is_alphanumeric()).any(|word| word.chars().count() > 2);
    let is_formula = text.contains(['=', '←', '∑'])
        && 2 * text.chars().filter(|it| it.is_alphabetic()).count() < text.chars().count();
    let is_label =
        scale < SMALL && words <= MAX_LABEL_WORDS && !is_stopped(&text) && marker(&text).is_none();
    let is_title =
        words <= 2 * MAX_HEADING_WORDS && !text.ends_with(['.', ',']) && bullet(&text).is_none();
    let is_bold_title =
        lines.iter().all(|line| line.is_all_bold) && scale >= SMALL && !text.ends_with(':');
    block.role = if !has_word && !is_formula && !lines[0].is_row || is_label && !lines[0].is_row {
        return None;
    } else if is_title && (scale > LARGE || is_bold_title) && (!lines[0].is_row || scale > LARGE) {
        block.lines.iter_mut().for_each(|line| line.text = line.text.replace(" | ", " "));
        Role::Heading([1.8, 1.4, LARGE].iter().filter(|&&least| scale <= least).count() as u8 + 1)
    } else if lines[0].is_row && text.chars().filter(|it| it.is_alphanumeric()).count() < 3 {
        return None;
    } else if lines[0].is_row || is_formula {
        Role::Display
    } else {
        Role::Paragraph
    };
    Some(block)
}

/// A phrase that runs over a line's end is one.
fn bold_phrases(lines: &[SetLine]) -> Vec<String> {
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
