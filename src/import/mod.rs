//! This module makes a reading of a file's bytes, with a submodule for each family of formats.
//! `docs/imports.md` has the rules.

mod flow;
mod html;
mod office;
mod package;
mod pdf;
mod subtitles;

use anydoc::Format;

use crate::{
    clean::{self, Block, Role, plain},
    corpus::decode,
    error::{Error, Result},
    job::opening::{Chapter, Contents, MAX_DOCUMENT_BYTES, OpenOptions, Opened},
    text::{MAX_READING_CHARS, ranges, words::is_word},
};

/// This limit is for text, Markdown, HTML and subtitles.
const MAX_TEXT_BYTES: usize = 20_000_000;
/// A text of more bytes is a book, of which a quiz will want a part.
const BOOK_BYTES: usize = 120_000;
const PICTURE_SIGNATURES: [&[u8]; 5] = [b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*"];
const PICTURE_EXTENSIONS: [&str; 10] =
    ["png", "jpg", "jpeg", "gif", "webp", "heic", "avif", "bmp", "tiff", "svg"];
const GETTING_TEXT: &str = "To get the text, upload the file to Google Drive and open it with Google Docs, or use Adobe Acrobat's “Scan & OCR”";

/// A `Found` is what a reader found of the chosen part.
#[derive(Default)]
struct Found {
    contents: Contents,
    /// The blocks have been through [`clean::settle`]. There are none if a part must be chosen
    /// first.
    blocks: Option<Vec<Block>>,
    notices: Vec<String>,
}

/// Reads a document of any format. A parser may panic or take very long, so callers run this where
/// they can give it up.
pub fn read(file: &str, bytes: &[u8], open_options: &OpenOptions) -> Result<Opened> {
    if bytes.len() > MAX_DOCUMENT_BYTES {
        return Err(Error::too_large(file, MAX_DOCUMENT_BYTES));
    }
    let Found { contents, blocks, notices } =
        if !package::begins(bytes) && Format::from_bytes(bytes) == Some(Format::Pdf) {
            pdf::read(file, bytes, open_options)?
        } else {
            chosen_chapters(file, clean::settle(flowing_blocks(file, bytes)?), open_options)?
        };
    let reading = blocks.map(|blocks| clean::assemble(&blocks));
    match &reading {
        Some(reading) if reading.text.chars().nth(MAX_READING_CHARS).is_some() => {
            Err(Error::TooLong { limit: MAX_READING_CHARS })
        }
        Some(reading) if !is_word(&reading.text) => Err(Error::NoText),
        _ => Ok(Opened { contents, reading, notices }),
    }
}

/// Returns the blocks of any format that has no pages.
fn flowing_blocks(file: &str, bytes: &[u8]) -> Result<Vec<Block>> {
    let extension =
        file.rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_lowercase());
    if package::begins(bytes) || office::begins(bytes) {
        return office::blocks(file, bytes, Format::from_extension(&extension));
    } else if PICTURE_SIGNATURES.iter().any(|it| bytes.starts_with(it))
        || PICTURE_EXTENSIONS.contains(&&*extension)
    {
        return Err(Error::file(
            file,
            format!("this is a picture, and Askwright reads only text. {GETTING_TEXT}"),
        ));
    } else if matches!(&*extension, "pdf" | "docx" | "pptx" | "odt" | "epub") {
        return Err(damaged(file, format!("it does not start as a .{extension} file does")));
    } else if matches!(&*extension, "gdoc" | "gslides") {
        return Err(Error::file(
            file,
            "this is only a link. In Google Docs or Slides, choose File, then Download",
        ));
    } else if bytes.len() > MAX_TEXT_BYTES {
        return Err(Error::too_large(file, MAX_TEXT_BYTES));
    }
    let text = decode(file, bytes)?;
    let opening = text.trim_start().chars().take(100).collect::<String>().to_lowercase();
    match &*extension {
        _ if opening.is_empty() => Err(Error::NoText),
        "md" | "markdown" => html::markdown_blocks(file, &text),
        "html" | "htm" | "xhtml" => html::page_blocks(file, &text),
        _ if opening.starts_with("<!doctype html") || opening.starts_with("<html") => {
            html::page_blocks(file, &text)
        }
        _ if matches!(&*extension, "srt" | "vtt") || subtitles::begins(&opening) => {
            subtitles::blocks(file, &text)
        }
        _ => Ok(plain::blocks(&text)),
    }
}

fn damaged(file: &str, cause: impl std::fmt::Display) -> Error {
    Error::file(
        file,
        format!("the file is damaged ({cause}). Download or save it again, or paste its text"),
    )
}

/// Returns the highest level at which headings have several titles.
fn chapter_level(headings: impl Iterator<Item = (usize, String)>) -> Option<usize> {
    let mut headings: Vec<_> =
        headings.map(|(level, title)| (level, title.to_lowercase())).collect();
    headings.sort_unstable();
    headings.dedup();
    headings.windows(2).find(|pair| pair[0].0 == pair[1].0).map(|pair| pair[0].0)
}

fn chosen_chapters(file: &str, blocks: Vec<Block>, open_options: &OpenOptions) -> Result<Found> {
    let level = |block: &Block| {
        if let Role::Heading(level) = block.role { Some(usize::from(level)) } else { None }
    };
    let top = chapter_level(blocks.iter().filter_map(|block| Some((level(block)?, block.text()))));
    let starts_chapter = |block: &Block| top.is_some() && level(block) == top;
    let chapters = blocks
        .iter()
        .filter(|block| starts_chapter(block))
        .map(|block| Chapter { title: block.text(), pages: None });
    let contents = Contents { pages: None, chapters: chapters.collect() };
    if open_options.pages.is_some() {
        return Err(Error::file(
            file,
            "only a PDF has pages to choose from. Choose chapters instead",
        ));
    }
    let size: usize =
        blocks.iter().flat_map(|block| &block.lines).map(|line| line.text.len()).sum();
    let blocks = match chapter_numbers(file, &contents, open_options)? {
        None if open_options.asks_first && top.is_some() && size > BOOK_BYTES => None,
        None => Some(blocks),
        Some(chosen) => {
            let mut chapter = 0;
            let is_chosen = |block: &Block| {
                chapter += u32::from(starts_chapter(block));
                chosen.binary_search(&chapter).is_ok()
            };
            Some(blocks.into_iter().filter(is_chosen).collect())
        }
    };
    Ok(Found { contents, blocks, notices: Vec::new() })
}

fn chapter_numbers(
    file: &str,
    contents: &Contents,
    open_options: &OpenOptions,
) -> Result<Option<Vec<u32>>> {
    let numbers = open_options.chapters.as_ref().map(|list| match contents.chapters.len() {
        0 => Err("it has no headings or bookmarks that mark chapters".into()),
        count => ranges::parse(list, count as u32, "chapter"),
    });
    numbers.transpose().map_err(|fault| Error::file(file, fault))
}
