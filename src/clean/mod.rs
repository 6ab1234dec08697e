//! From the blocks of any document, or from pasted text, to a reading. It needs no library, so the
//! page links it too.
//!
//! Every format is first read into blocks, so that one set of rules serves them all. [`settle`]
//! mends and classifies the blocks, and [`assemble`] joins them into one text. Exercises and tables
//! stay in that text and are only marked as skipped, so that the teacher can undo a wrong guess.

mod joining;
pub mod letters;
pub mod plain;
pub mod running_heads;
pub mod shapes;
pub mod textbook;

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use self::joining::Joiner;
use crate::text::Span;

/// A longer caption may have run into the text below it, so it stays, and is only skipped.
const MAX_CAPTION_WORDS: usize = 60;
/// A shorter paragraph without a stop is complete, whatever follows it.
const MIN_BROKEN_WORDS: usize = 5;

/// A role is the part that a block plays on its page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// A heading has a level, from 1.
    Heading(u8),
    Paragraph,
    /// An item of a list starts with its marker.
    Item,
    /// A table's row, code or a formula is shown, but never asked about.
    Display,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub text: String,
    pub page: Option<u32>,
}

/// A block is a paragraph, a heading or another unit of a document.
#[derive(Clone, Debug)]
pub struct Block {
    pub role: Role,
    /// The lines are as the document wrapped them.
    pub lines: Vec<Line>,
    pub bold: Vec<String>,
    /// The block belongs to exercises or sources whose heading is on a page that was not chosen.
    pub is_aside: bool,
}

impl Block {
    pub fn new(role: Role, text: &str, page: Option<u32>) -> Self {
        Self {
            role,
            lines: vec![Line { text: text.into(), page }],
            bold: Vec::new(),
            is_aside: false,
        }
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    fn words(&self) -> usize {
        self.lines.iter().map(|line| line.text.split(' ').count()).sum()
    }

    fn is_prose(&self) -> bool {
        matches!(self.role, Role::Paragraph | Role::Item)
    }
}

/// A cleaned reading is its text, with what is known of it. The fields mean what a quiz's do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cleaned {
    pub text: String,
    pub skipped: Vec<Span>,
    pub pages: Vec<Page>,
    pub key_terms: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// The number is the page's place in the file, from 1.
    pub number: u32,
    pub span: Span,
}

pub fn plain_text(text: &str) -> Cleaned {
    assemble(&settle(plain::blocks(text)))
}

/// Mends the letters, drops captions and page numbers, finds typed lists and headings, and rejoins
/// what they cut.
pub fn settle(blocks: Vec<Block>) -> Vec<Block> {
    let mut settled = Vec::<Block>::new();
    let mut loose_bullets = 0;
    for mut block in blocks {
        for line in &mut block.lines {
            line.text = letters::mended(&line.text);
            if block.role != Role::Display {
                line.text = letters::without_citations(&line.text);
            }
        }
        block.lines.retain(|line| !line.text.is_empty());
        let text = block.text();
        if block.is_prose() && shapes::is_caption(&text) && block.words() > MAX_CAPTION_WORDS {
            block.role = Role::Display;
        } else if text.is_empty() || shapes::is_caption(&text) || shapes::is_page_label(&text) {
            continue;
        } else if shapes::bullet(&text) == Some(text.len()) {
            // Text that is copied from a PDF can have a list's bullets ahead of its items.
            loose_bullets += usize::from(block.role == Role::Paragraph);
            continue;
        } else if block.role == Role::Paragraph && loose_bullets > 0 {
            block.lines[0].text.insert_str(0, "• ");
            (block.role, loose_bullets) = (Role::Item, loose_bullets - 1);
        } else if block.role == Role::Paragraph && shapes::marker(&text).is_some() {
            block.role = Role::Item;
        }
        match settled.last_mut() {
            Some(last) if is_continued(last, &block) => {
                last.lines.append(&mut block.lines);
                last.bold.append(&mut block.bold);
            }
            _ => settled.push(block),
        }
    }
    for block in
        settled.iter_mut().filter(|block| block.role == Role::Paragraph && block.lines.len() == 1)
    {
        block.role = shapes::heading_level(&block.lines[0].text).map_or(block.role, Role::Heading);
    }
    settled
}

/// Tells whether `next` is the rest of a sentence that a page break or a figure cut.
fn is_continued(block: &Block, next: &Block) -> bool {
    let end = &block.lines[block.lines.len() - 1].text;
    let start = &next.lines[0].text;
    let is_long = block.lines.len() > 1 || block.words() >= MIN_BROKEN_WORDS;
    block.is_prose()
        && next.role == Role::Paragraph
        && is_long
        && !shapes::is_stopped(end)
        && (start.starts_with(char::is_lowercase) || (shapes::hangs(end) && !end.ends_with(',')))
}

/// Joins `blocks`, which must have been settled, into one text.
pub fn assemble(blocks: &[Block]) -> Cleaned {
    let joiner = Joiner::new(blocks);
    let asides = textbook::asides(blocks);
    let mut cleaned = Cleaned::default();
    let mut spans = Vec::new();
    let text = &mut cleaned.text;
    let pages = &mut cleaned.pages;
    let bullet_length =
        |block: &Block| shapes::bullet(&block.lines[0].text).filter(|_| block.role == Role::Item);
    for (index, block) in blocks.iter().enumerate() {
        if let Some(last) = blocks[..index].last() {
            let are_bulleted = bullet_length(last).and(bullet_length(block)).is_some();
            let is_close =
                are_bulleted || (last.role == Role::Display && block.role == Role::Display);
            text.push_str(if is_close { "\n" } else { "\n\n" });
        }
        let start = text.len();
        for (number, line) in block.lines.iter().enumerate() {
            let (opening, rest) = match bullet_length(block) {
                _ if number > 0 => (joiner.prepare(text, &line.text), &*line.text),
                Some(length) => ("• ", line.text[length..].trim_start()),
                None => ("", &*line.text),
            };
            if let Some(page) =
                line.page.filter(|&page| pages.last().is_none_or(|last| last.number != page))
            {
                pages.push(Page { number: page, span: Span::new(text.len(), text.len()) });
            }
            text.extend([opening, rest]);
        }
        text.truncate(text.trim_end_matches(letters::SOFT_HYPHEN).len());
        spans.push(Span::new(start, text.len()));
    }
    pages.iter_mut().rev().fold(text.len(), |end, page| {
        page.span = Span::new(page.span.start.min(end), end);
        page.span.start
    });
    let placed: Vec<_> = spans.iter().zip(&asides).collect();
    let runs = placed.chunk_by(|left, right| left.1 == right.1).filter(|run| *run[0].1);
    cleaned.skipped = runs.map(|run| Span::new(run[0].0.start, run[run.len() - 1].0.end)).collect();
    cleaned.key_terms = textbook::key_terms(&cleaned.text, blocks, &spans, &asides);
    cleaned
}
