//! This module removes a page's furniture: running heads, page numbers and footnotes.
//!
//! A PDF does not mark them, and left in they break into sentences. A running head is known by
//! standing apart in a margin, and by recurring at one height on several pages. A footnote is known
//! by its small type, its mark, and its place at the foot of a column.

use std::collections::HashMap;

use super::lines::PlacedLine;
use crate::clean::{
    running_heads::without_page_number,
    shapes::{is_page_label, is_stopped},
};

/// A line in the margin is at least this many ems from the text.
const MARGIN_GAP: f32 = 1.8;
const MAX_MARGIN_LINES: usize = 3;
/// Small and large type are known by these factors of the body's size.
pub const SMALL: f32 = 0.92;
pub const LARGE: f32 = 1.1;

pub fn remove(pages: &mut [Vec<PlacedLine>], body_size: f32) {
    let margins: Vec<Vec<usize>> = pages.iter().map(|lines| in_margins(lines, body_size)).collect();
    let marginal = || {
        margins
            .iter()
            .zip(&*pages)
            .flat_map(|(indices, lines)| indices.iter().map(|&index| &lines[index]))
    };
    let key = |line: &PlacedLine| {
        (
            line.y.round() as i32,
            without_page_number(line.text.split(" of ").next().unwrap_or_default()).to_string(),
        )
    };
    let mut counts: HashMap<(i32, String), usize> = HashMap::new();
    marginal().for_each(|line| *counts.entry(key(line)).or_default() += 1);
    let is_running = |line: &PlacedLine| {
        let is_sentence = is_stopped(&line.text) && line.size > SMALL * body_size;
        is_page_number(&line.text) || (counts[&key(line)] > 1 && !is_sentence)
    };
    // A head that names a short section comes only once, but stands where the others do.
    let mut votes: HashMap<i32, i32> = HashMap::new();
    marginal().for_each(|line| {
        *votes.entry(key(line).0).or_default() += if is_running(line) { 1 } else { -1 }
    });
    let is_furniture = |line: &PlacedLine| is_running(line) || votes[&key(line).0] > 0;
    let unwanted: Vec<Vec<usize>> = margins
        .iter()
        .zip(&*pages)
        .map(|(indices, lines)| {
            indices.iter().copied().filter(|&it| is_furniture(&lines[it])).collect()
        })
        .collect();
    for (lines, unwanted) in pages.iter_mut().zip(unwanted) {
        let mut indices = 0..;
        lines.retain(|_| indices.next().is_some_and(|index| !unwanted.contains(&index)));
        remove_footnotes(lines, body_size);
    }
}

/// Returns the lines at the top and at the bottom that are set apart from the rest, and are no
/// headings.
fn in_margins(lines: &[PlacedLine], body_size: f32) -> Vec<usize> {
    let mut order: Vec<usize> = (0..lines.len()).collect();
    order.sort_by(|&left, &right| lines[left].y.total_cmp(&lines[right].y));
    let is_close =
        |left: &usize, right: &usize| lines[*right].y - lines[*left].y < MARGIN_GAP * body_size;
    let groups: Vec<&[usize]> = order.chunk_by(is_close).collect();
    let edges = match groups[..] {
        [bottom, .., top] => vec![bottom, top],
        [only @ [index]] if is_page_number(&lines[*index].text) => vec![only],
        _ => Vec::new(),
    };
    let is_level =
        |group: &[usize]| lines[group[group.len() - 1]].y - lines[group[0]].y < body_size / 2.0;
    let is_small =
        |group: &[usize]| group.iter().all(|&index| lines[index].size < SMALL * body_size);
    let edges = edges
        .into_iter()
        .filter(|group| group.len() <= MAX_MARGIN_LINES && (is_level(group) || is_small(group)));
    edges
        .flatten()
        .copied()
        .filter(|&index| {
            lines[index].size < LARGE * body_size || is_page_number(&lines[index].text)
        })
        .collect()
}

/// Returns whether `text` is like "87", "7-45" or "xiv".
fn is_page_number(text: &str) -> bool {
    let is_arabic = text.starts_with(char::is_numeric)
        && text.chars().all(|it| it.is_ascii_digit() || "-–/ ".contains(it));
    is_page_label(text)
        || (text.len() <= 7 && (is_arabic || text.chars().all(|letter| "ivx".contains(letter))))
}

/// Removes small type that starts with a note's mark, and has no larger type below it.
fn remove_footnotes(lines: &mut Vec<PlacedLine>, body_size: f32) {
    let is_small = |line: &PlacedLine| line.size < SMALL * body_size;
    let is_marked = |line: &PlacedLine| {
        let number = line.text.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let is_numbered = (1..=2).contains(&(line.text.len() - number.len()))
            && number.trim_start().starts_with(char::is_uppercase);
        is_numbered
            || line.text.starts_with(|letter: char| {
                (letter.is_numeric() && !letter.is_ascii()) || "*∗†‡".contains(letter)
            })
    };
    let large: Vec<PlacedLine> = lines.iter().filter(|it| !is_small(it)).cloned().collect();
    if large.is_empty() {
        return;
    }
    let is_lowest = |line: &PlacedLine| {
        !large.iter().any(|other| other.y < line.y && other.shares_column(line))
    };
    let mut is_note = false;
    lines.retain(|line| {
        let starts_or_continues_note = is_note || is_marked(line);
        is_note = is_small(line) && starts_or_continues_note && is_lowest(line);
        !is_note
    });
}
