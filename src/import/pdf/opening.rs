//! This module deals with what comes before a PDF's text: its password, its limits and its
//! bookmarks.

use std::collections::HashSet;

use lopdf::{DecompressError, Document, LoadOptions, Object};
use pdf_inspector::PdfError;

use crate::{
    clean,
    error::{Error, Result},
    import::{chapter_level, damaged},
    job::opening::{Chapter, Contents},
};

const MAX_PAGES: u32 = 10_000;
/// These limit the unpacked size of one page, font or the like, and of them all. Pictures are never
/// unpacked.
const MAX_STREAM_BYTES: usize = 40_000_000;
const MAX_UNPACKED_BYTES: usize = 1_000_000_000;

/// Returns the contents, and an unlocked copy of a file that needed its password, since the text's
/// extraction takes none.
pub fn open(
    file: &str,
    bytes: &[u8],
    password: Option<&str>,
) -> Result<(Contents, Option<Vec<u8>>)> {
    let load = |password: Option<&str>| {
        let options = LoadOptions {
            password: password.map(String::from),
            ..LoadOptions::with_max_decompressed_size(MAX_STREAM_BYTES)
        };
        match Document::load_mem_with_options(bytes, options) {
            Ok(document) if document.is_encrypted() => Err(PdfError::Encrypted),
            other => other.map_err(PdfError::from),
        }
    };
    let (document, unlocked) = match load(None) {
        Err(PdfError::Encrypted) => {
            let locked = || Error::Locked { file: file.into(), was_tried: password.is_some() };
            let mut document = password.and_then(|_| load(password).ok()).ok_or_else(locked)?;
            let mut copy = Vec::new();
            document.save_to(&mut copy).map_err(|fault| damaged(file, fault))?;
            (Some(document), Some(copy))
        }
        other => (other.ok(), None),
    };
    if document.as_ref().is_some_and(|document| !is_within_limits(document)) {
        let [part, all] = [MAX_STREAM_BYTES, MAX_UNPACKED_BYTES].map(|bytes| bytes / 1_000_000);
        return Err(Error::file(
            file,
            format!(
                "unpacked, it is too large. The limit is {all} MB, and {part} MB for a page or a font"
            ),
        ));
    }
    let count = match document.as_ref().map(|document| document.page_iter().count() as u32) {
        Some(count) if count > 0 => count,
        // The library mends some files that are not quite whole.
        _ => {
            pdf_inspector::classify_pdf_mem(bytes).map_err(|fault| damaged(file, fault))?.page_count
        }
    };
    if count == 0 {
        return Err(damaged(file, "it has no pages"));
    } else if count > MAX_PAGES {
        return Err(Error::file(file, format!("it has {count} pages. The limit is {MAX_PAGES}")));
    }
    Ok((
        Contents {
            pages: Some(count),
            chapters: document.map_or(Vec::new(), |it| bookmarks(&it, count)),
        },
        unlocked,
    ))
}

/// Returns whether the streams unpack within the limits. The library would unpack a font of any
/// size.
fn is_within_limits(document: &Document) -> bool {
    let streams = document.objects.values().filter_map(|object| object.as_stream().ok());
    let mut streams = streams.filter(|stream| {
        stream.dict.get(b"Subtype").and_then(Object::as_name).ok() != Some(b"Image")
    });
    let room = streams.try_fold(MAX_UNPACKED_BYTES, |room, stream| {
        match stream.decompressed_content_with_limit(MAX_STREAM_BYTES) {
            Err(lopdf::Error::Decompress(DecompressError::MemoryLimitExceeded { .. })) => None,
            other => room.checked_sub(other.map_or(0, |bytes| bytes.len())),
        }
    });
    room.is_some()
}

fn bookmarks(document: &Document, page_count: u32) -> Vec<Chapter> {
    let mut marks = are_bookmarks_a_tree(document)
        .then(|| document.get_toc().ok())
        .flatten()
        .map_or(Vec::new(), |contents| contents.toc);
    let level = chapter_level(marks.iter().map(|mark| (mark.level, mark.title.clone())));
    marks
        .retain(|mark| Some(mark.level) == level && (1..=page_count as usize).contains(&mark.page));
    marks.sort_by_key(|mark| mark.page);
    let chapters = marks.iter().enumerate().map(|(index, mark)| {
        let first = mark.page as u32;
        let next = marks.get(index + 1).map_or(page_count + 1, |next| next.page as u32);
        Chapter {
            title: clean::letters::mended(&mark.title),
            pages: Some((first, first.max(next - 1))),
        }
    });
    chapters.collect()
}

/// Returns whether the bookmarks have no cycle, which the library would follow for ever.
fn are_bookmarks_a_tree(document: &Document) -> bool {
    let root = document.catalog().and_then(|catalog| catalog.get(b"Outlines"));
    let mut links = Vec::from_iter(root);
    let mut seen = HashSet::new();
    while let Some(link) = links.pop() {
        let Ok((id, Object::Dictionary(mark))) = document.dereference(link) else { continue };
        if id.is_some_and(|id| !seen.insert(id)) {
            return false;
        }
        links.extend(mark.get(b"First").into_iter().chain(mark.get(b"Next")));
    }
    true
}
