//! This module makes blocks of paragraphs, lists and tables, which documents and web pages both
//! have.

use crate::clean::{Block, Line, Role, plain, shapes::is_stopped};

const MIN_SENTENCE_WORDS: usize = 5;

/// A row with a sentence in it gives its cells' own blocks. Any other gives one line.
pub fn table_row(cells: Vec<Vec<Block>>) -> Vec<Block> {
    let is_sentence = |text: String| {
        is_stopped(text.trim()) && text.split_whitespace().count() >= MIN_SENTENCE_WORDS
    };
    if cells.len() == 1 || cells.iter().flatten().any(|block| is_sentence(block.text())) {
        return cells.concat();
    }
    let texts = cells.iter().map(|cell| cell.iter().map(Block::text).collect::<Vec<_>>().join(" "));
    let texts: Vec<String> = texts.filter(|text| !text.trim().is_empty()).collect();
    vec![Block::new(Role::Display, &texts.join(" | "), None)]
}

pub fn as_item(label: &str, mut blocks: Vec<Block>) -> Vec<Block> {
    if let Some(first) = blocks.first_mut().filter(|first| first.role == Role::Paragraph) {
        first.role = Role::Item;
        first.lines[0].text.insert_str(0, &format!("{label} "));
    }
    blocks
}

/// Makes blocks of preformatted text, which is often prose that was wrapped by hand, and otherwise
/// code.
pub fn preformatted(text: &str) -> Vec<Block> {
    let signs = text.chars().filter(|letter| "{}=<>;_\\|()[]".contains(*letter)).count();
    let is_prose = 50 * signs < text.len() && text.contains(". ");
    if is_prose {
        plain::blocks(text)
    } else {
        text.lines().map(|line| Block::new(Role::Display, line, None)).collect()
    }
}

/// `Words` are a paragraph's text, with "\n" for a line break.
#[derive(Default)]
pub struct Words {
    pub text: String,
    /// `bold` holds byte ranges of `text`.
    bold: Vec<(usize, usize)>,
}

impl Words {
    pub fn push(&mut self, text: &str, is_bold: bool) {
        let start = self.text.len();
        self.text += &text.replace(['\n', '\r', '\t'], " ");
        match self.bold.last_mut() {
            Some(last) if is_bold && self.text[last.1..start].trim().is_empty() => {
                last.1 = self.text.len()
            }
            _ if is_bold => self.bold.push((start, self.text.len())),
            _ => {}
        }
    }

    /// Makes blocks of the text. A line break may wrap a sentence, or part a heading from its text.
    pub fn paragraphs(self) -> Vec<Block> {
        let mut blocks = match self.text.trim() {
            "" => Vec::new(),
            text if text.contains('\n') => plain::of_lines(
                text.lines().map(|it| Line { text: it.into(), page: None }).collect(),
            ),
            text => vec![Block::new(Role::Paragraph, text, None)],
        };
        if let Some(first) = blocks.first_mut() {
            first.bold =
                self.bold.iter().map(|&(start, end)| self.text[start..end].into()).collect();
        }
        blocks
    }
}
