//! This module rewrites the zip around a DOCX, PPTX, ODT or EPUB.
//!
//! The parser reads 10² as 102, since it ignores raised and lowered text. So it gets a copy in
//! which such numbers are spelled with their own characters. The copy also leaves out the pictures,
//! which make most of a file's size.

use std::{
    collections::HashMap,
    io::{Cursor, Read, Write},
    sync::LazyLock,
};

use regex::{Captures, Regex};
use zip::{CompressionMethod, ZipArchive, ZipWriter, result::ZipError, write::SimpleFileOptions};

use super::damaged;
use crate::{
    clean::letters::shifted,
    error::{Error, Result},
};

const MAX_UNPACKED_BYTES: usize = 100_000_000;
const MAX_PARTS: usize = 20_000;
const MEDIA: [&str; 20] = [
    "png", "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "webp", "svg", "emf", "wmf", "mp3", "m4a",
    "wav", "mp4", "mov", "ttf", "otf", "woff", "woff2",
];

pub fn begins(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

pub fn prepared(file: &str, bytes: &[u8]) -> Result<Vec<u8>> {
    match copy(bytes) {
        Ok(Some(copy)) => Ok(copy),
        Ok(None) => {
            let megabytes = MAX_UNPACKED_BYTES / 1_000_000;
            Err(Error::file(
                file,
                format!(
                    "unpacked, it is too large. The limit is {megabytes} MB of text in {MAX_PARTS} parts"
                ),
            ))
        }
        Err(fault) => Err(damaged(file, fault)),
    }
}

/// Returns the copy, or `None` if it is past a limit. The sizes that a zip declares may be false.
fn copy(bytes: &[u8]) -> Result<Option<Vec<u8>>, ZipError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    if archive.len() > MAX_PARTS {
        return Ok(None);
    }
    let mut room = MAX_UNPACKED_BYTES as u64;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let name = entry.name().to_string();
        let mut part = Vec::new();
        if name
            .rsplit_once('.')
            .is_some_and(|(_, extension)| MEDIA.contains(&&*extension.to_lowercase()))
        {
            continue;
        } else if entry.size() > room || entry.take(room + 1).read_to_end(&mut part)? as u64 > room
        {
            return Ok(None);
        }
        room -= part.len() as u64;
        copy.start_file(
            name,
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
        )?;
        copy.write_all(
            &String::from_utf8(part)
                .map_or_else(|other| other.into_bytes(), |xml| with_shifts(xml).into()),
        )?;
    }
    Ok(Some(copy.finish()?.into_inner()))
}

fn with_shifts(mut xml: String) -> String {
    // In Word, PowerPoint, XHTML and OpenDocument. Each has what marks a run, then its text.
    static RUNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        [
            r#"(<w:vertAlign w:val="(su\w+)"\s*/>(?:\s*<[^>]*/>)*\s*</w:rPr>\s*<w:t(?: [^>]*)?>)([^<]*)"#,
            r#"(<a:rPr [^>]*baseline="(-?[1-9])[^>]*>(?:\s*</?a:[^rt][^>]*>)*(?:</a:rPr>)?\s*<a:t>)([^<]*)"#,
            r#"(<(su[pb])(?: [^>]*)?>(?:<(?:a|span|i|em|small)(?: [^>]*)?>)*)([^<]*)"#,
            r#"(<text:span text:style-name="([^"]*)">)([^<]*)"#,
        ]
        .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
    });
    static STYLES: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"style:name="([^"]*)"[^>]*>\s*<style:text-properties[^>]*text-position="(su[pb]|-?[1-9])"#;
        Regex::new(pattern).expect("a valid pattern")
    });
    let is_raised = |mark: &str| !mark.starts_with("sub") && !mark.starts_with('-');
    let styles: HashMap<String, bool> =
        STYLES.captures_iter(&xml).map(|it| (it[1].into(), is_raised(&it[2]))).collect();
    for (index, runs) in RUNS.iter().enumerate() {
        let is_by_style = index == RUNS.len() - 1;
        let shift = |run: &Captures| {
            let is_run_raised =
                if is_by_style { styles.get(&run[2]).copied() } else { Some(is_raised(&run[2])) };
            match is_run_raised {
                Some(is_raised) => format!("{}{}", &run[1], shifted(&run[3], is_raised)),
                None => run[0].into(),
            }
        };
        if runs.is_match(&xml) {
            xml = runs.replace_all(&xml, shift).into_owned();
        }
    }
    xml
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raised_and_lowered_numbers_get_their_own_characters() {
        let style = r#"<style:style style:name="T1" style:family="text"><style:text-properties style:text-position="sub 58%"/>"#;
        for (before, text, expected) in [
            (
                r#"<w:vertAlign w:val="superscript"/><w:lang w:val="en"/></w:rPr><w:t>"#.into(),
                "-12",
                "⁻¹²",
            ),
            (r#"<a:rPr lang="en" baseline="-25000" dirty="0"/><a:t>"#.into(), "2", "₂"),
            (r#"<a:rPr lang="en" baseline="0"/><a:t>"#.into(), "2", "2"),
            (r#"<sup class="a">"#.into(), "th", "th"),
            (format!(r#"{style}<text:span text:style-name="T1">"#), "2", "₂"),
            (format!(r#"{style}<text:span text:style-name="T2">"#), "2", "2"),
        ] {
            assert_eq!(with_shifts(format!("{before}{text}<")), format!("{before}{expected}<"));
        }
    }
}
