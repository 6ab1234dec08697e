//! This module reads Word, PowerPoint, OpenDocument, RTF and EPUB. Footnotes, deleted text and
//! struck text are left out.

use anydoc::{
    ConvertError, Format,
    model::{Block as Part, CellSlot, Inline, LinkTarget},
};

use super::{
    GETTING_TEXT, damaged,
    flow::{Words, as_item, preformatted, table_row},
    package,
};
use crate::{
    clean::{Block, Role},
    error::{Error, Result},
    text::words::is_word,
};

/// Returns whether `bytes` start an office format that is no zip. A DOCX that has a password is
/// one.
pub fn begins(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xd0\xcf\x11\xe0") || bytes.starts_with(b"{\\rtf")
}

/// Returns a document's blocks. `named` is the format that the file's name claims.
pub fn blocks(file: &str, bytes: &[u8], named: Option<Format>) -> Result<Vec<Block>> {
    let copy = package::begins(bytes).then(|| package::prepared(file, bytes)).transpose()?;
    let bytes = copy.as_deref().unwrap_or(bytes);
    let document = anydoc::to_document(bytes, Format::from_bytes(bytes).or(named)).map_err(
        |fault| match fault {
            ConvertError::Encrypted => Error::file(
                file,
                "the file is locked. Open it, and save a copy without the password",
            ),
            ConvertError::Unsupported(_) => {
                Error::file(file, "this kind of file cannot be read. Save it as PDF or for Word")
            }
            ConvertError::ResourceLimit { detail, .. } => {
                Error::file(file, format!("the file is past a limit: {detail}"))
            }
            other => damaged(file, other),
        },
    )?;
    let blocks = flattened(&document.blocks);
    if !blocks.iter().any(|block| is_word(&block.text())) {
        return Err(Error::file(
            file,
            format!("there is no text in it, though there may be pictures of text. {GETTING_TEXT}"),
        ));
    }
    Ok(blocks)
}

fn flattened(parts: &[Part]) -> Vec<Block> {
    let blocks = parts.iter().flat_map(|part| match part {
        Part::Heading { level, content, .. } => {
            vec![Block::new(Role::Heading(*level), &Words::of(content).text, None)]
        }
        Part::Paragraph(content) => Words::of(content).paragraphs(),
        Part::BlockQuote(parts) => flattened(parts),
        Part::List(list) => {
            let items = (list.start..).zip(&list.items).flat_map(|(number, item)| {
                let label = item
                    .marker_label
                    .clone()
                    .filter(|_| list.ordered())
                    .unwrap_or_else(|| list.marker.label(number));
                as_item(&label, flattened(&item.blocks))
            });
            items.collect()
        }
        Part::Table(table) => {
            let cell = |slot: &CellSlot| {
                if let CellSlot::Origin(cell) = slot { Some(flattened(&cell.blocks)) } else { None }
            };
            table
                .grid
                .iter()
                .flat_map(|slots| table_row(slots.iter().filter_map(cell).collect()))
                .collect()
        }
        Part::CodeBlock { text, .. } | Part::Math(text) => preformatted(text),
        Part::Rule => Vec::new(),
    });
    blocks.filter(|block| block.lines.iter().any(|line| !line.text.trim().is_empty())).collect()
}

impl Words {
    fn of(content: &[Inline]) -> Self {
        let mut words = Self::default();
        words.gather(content);
        words
    }

    fn gather(&mut self, content: &[Inline]) {
        for inline in content {
            match inline {
                Inline::Text { text, style } if !style.strike => self.push(text, style.bold),
                Inline::Link { content, target } => {
                    let label = Self::of(content).text;
                    let is_note_mark = label.chars().all(|letter| {
                        (letter.is_numeric() && !letter.is_ascii()) || "*†‡".contains(letter)
                    });
                    if !(is_note_mark && matches!(target, LinkTarget::Anchor(_))) {
                        self.gather(content);
                    }
                }
                Inline::Math(formula) => self.push(formula, false),
                Inline::LineBreak => self.text.push('\n'),
                _ => {}
            }
        }
    }
}
