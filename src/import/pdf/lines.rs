//! This module gives a PDF's lines, with where they stand and how they are set. Lengths are in
//! points, and `y` grows upwards.

use std::{collections::BTreeMap, sync::LazyLock};

use pdf_inspector::{
    TextItem,
    extractor::{TextLine, group_into_lines_preserving_all_text},
    types::ItemType,
};
use regex::{Captures, Regex};

use crate::clean::letters::{mended, shifted};

/// A gap of more ems than this parts two cells of a table.
const MAX_WORD_GAP: f32 = 2.0;

#[derive(Clone)]
pub struct PlacedLine {
    pub page: u32,
    pub y: f32,
    pub left: f32,
    pub right: f32,
    /// `size` is the font size of most of its letters.
    pub size: f32,
    pub text: String,
    pub bold: Vec<String>,
    pub is_all_bold: bool,
    pub is_row: bool,
}

/// Groups the text into lines, page by page. A page whose font gives no letters, only codes, counts
/// as having none.
pub fn by_page(items: Vec<TextItem>) -> Vec<Vec<PlacedLine>> {
    let mut pages: BTreeMap<u32, Vec<TextItem>> = BTreeMap::new();
    let is_text =
        |item: &TextItem| matches!(item.item_type, ItemType::Text) && item.is_horizontal();
    items
        .into_iter()
        .filter(is_text)
        .for_each(|item| pages.entry(item.page).or_default().push(item));
    let is_legible = |items: &Vec<TextItem>| {
        let letters = || items.iter().flat_map(|item| item.text.chars());
        4 * letters()
            .filter(|letter| matches!(letter, '\u{fffd}' | '\u{e000}'..='\u{f8ff}'))
            .count()
            < letters().count()
    };
    let lines = |items| {
        group_into_lines_preserving_all_text(items)
            .into_iter()
            .filter_map(PlacedLine::new)
            .collect()
    };
    pages.into_values().filter(is_legible).map(lines).collect()
}

pub fn usual_size(lines: &[PlacedLine]) -> f32 {
    weighted_median(lines.iter().map(|line| (line.size, line.text.len())).collect()).unwrap_or(10.0)
}

pub fn weighted_median(mut values: Vec<(f32, usize)>) -> Option<f32> {
    values.sort_by(|left, right| left.0.total_cmp(&right.0));
    let total = values.iter().map(|(_, weight)| weight).sum::<usize>();
    let mut sum = 0;
    let is_middle = |(_, weight): &(f32, usize)| {
        sum += weight;
        2 * sum >= total
    };
    values.into_iter().find(is_middle).map(|(value, _)| value)
}

impl PlacedLine {
    /// Returns whether the two lines would overlap if they stood at one height.
    pub fn shares_column(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right
    }
    fn new(line: TextLine) -> Option<Self> {
        let inked: Vec<&TextItem> =
            line.items.iter().filter(|item| !item.text.trim().is_empty()).collect();
        let size =
            weighted_median(inked.iter().map(|item| (item.font_size, item.text.len())).collect())?;
        let text_of = |items: &[TextItem]| {
            with_shifts(&TextLine { items: items.into(), ..line.clone() }.text())
        };
        let cells = line
            .items
            .chunk_by(|left, right| right.x - (left.x + left.width) <= MAX_WORD_GAP * size);
        let cells: Vec<String> = cells.map(text_of).filter(|cell| !cell.is_empty()).collect();
        // A list's marker may stand as far from its text.
        let is_listed = cells.len() == 2
            && crate::clean::shapes::marker(&cells.join(" ")) == Some(cells[0].len());
        let is_row = cells.len() > 1 && !is_listed;
        let runs = line
            .items
            .chunk_by(|left, right| left.is_bold == right.is_bold)
            .filter(|run| run[0].is_bold);
        Some(Self {
            page: line.page,
            y: line.y,
            left: inked.iter().map(|item| item.x).fold(f32::MAX, f32::min),
            right: inked.iter().map(|item| item.x + item.width).fold(f32::MIN, f32::max),
            size,
            text: cells.join(if is_row { " | " } else { " " }),
            bold: runs.map(text_of).collect(),
            is_all_bold: inked.iter().all(|item| item.is_bold),
            is_row,
        })
        .filter(|line| !line.text.is_empty())
    }
}

fn with_shifts(tagged: &str) -> String {
    static TAGS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("<(su[pb])>([^<]*)</su[pb]>").expect("a valid pattern"));
    mended(&TAGS.replace_all(tagged, |tag: &Captures| shifted(&tag[2], &tag[1] == "sup")))
}
