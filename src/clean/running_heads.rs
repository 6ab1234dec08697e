//! Page numbers and running heads in text that was copied from pages.
//!
//! A running head lands in the middle of a sentence, but a heading such as "Summary" recurs too. So
//! a short line is removed only if its repeats are a page apart, and at least two of them stand by
//! a page number or at the top of a page.

use std::collections::HashMap;

use super::{
    Line,
    shapes::{MAX_HEADING_WORDS, is_bare_number, is_page_label, is_stopped, marker},
};

/// A page has at least this many lines.
const MIN_SPACING: usize = 8;

/// Returns the part of a running head that stays the same from page to page.
pub fn without_page_number(line: &str) -> &str {
    line.trim_matches(|letter: char| {
        letter.is_ascii_digit() || matches!(letter, ' ' | '|' | '·' | '•')
    })
}

pub fn remove(lines: &mut Vec<Line>) {
    let filled: Vec<usize> =
        (0..lines.len()).filter(|&index| !lines[index].text.is_empty()).collect();
    // From here on, places count only the lines that are filled.
    let text = |place: usize| filled.get(place).map_or("", |&index| lines[index].text.as_str());
    let neighbours = |place: usize| [text(place.wrapping_sub(1)), text(place + 1)];
    let is_page_number = |place: usize| {
        let is_alone = filled.len() > 1 && !neighbours(place).into_iter().any(is_bare_number);
        let [before, after] = neighbours(place);
        let ends_sentence = super::shapes::hangs(before) && !after.starts_with(char::is_lowercase);
        is_page_label(text(place)) || (is_bare_number(text(place)) && is_alone && !ends_sentence)
    };
    let mut repeats: HashMap<&str, Vec<usize>> = HashMap::new();
    for place in 0..filled.len() {
        let line = text(place);
        let head = without_page_number(text(place));
        let is_short = line.split(' ').nth(MAX_HEADING_WORDS).is_none() && !is_stopped(line);
        let is_listed = marker(line).is_some() && !line.ends_with(char::is_numeric);
        if is_short
            && !is_listed
            && head.contains(char::is_alphabetic)
            && !head.starts_with(char::is_lowercase)
        {
            repeats.entry(head).or_default().push(place);
        }
    }
    let is_running = |(head, places): &(&str, Vec<usize>)| {
        let is_numbered = |&place: &usize| {
            text(place).split(' ').any(is_bare_number) && text(place) != *head && head.contains(' ')
        };
        let is_by_number =
            |&place: &usize| is_page_number(place.wrapping_sub(1)) || is_page_number(place + 1);
        let starts_page = |&place: &usize| {
            place > 0 && lines[filled[place - 1]].page != lines[filled[place]].page
        };
        let signs = places
            .iter()
            .filter(|it| is_numbered(it) || is_by_number(it) || starts_page(it))
            .count();
        signs >= 2 && places.windows(2).all(|pair| pair[1] - pair[0] >= MIN_SPACING)
    };
    let mut is_kept = vec![true; lines.len()];
    let heads = repeats.into_iter().filter(is_running).flat_map(|(_, places)| places);
    heads
        .chain((0..filled.len()).filter(|&place| is_page_number(place)))
        .for_each(|place| is_kept[filled[place]] = false);
    let mut verdicts = is_kept.into_iter();
    lines.retain(|_| verdicts.next() == Some(true));
}
