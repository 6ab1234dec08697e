//! This module reads SRT and WebVTT. The cues run on as prose.

use fasrt::{
    srt::{self, text::PlainText},
    vtt::{
        self,
        cue::{CueParser, CueToken},
    },
};

use super::damaged;
use crate::{
    clean::{Block, Line, Role, shapes::is_stopped},
    error::Result,
};

/// A paragraph ends with the first sentence that ends after this many lines.
const LINES_PER_PARAGRAPH: usize = 12;

/// Returns whether `opening`, which is in lower case, starts subtitles.
pub fn begins(opening: &str) -> bool {
    let mut lines = opening.split(['\n', '\r']).filter(|line| !line.is_empty());
    let is_numbered = lines.next().is_some_and(|line| line.trim().parse::<u32>().is_ok());
    opening.starts_with("webvtt")
        || (is_numbered && lines.next().is_some_and(|line| line.contains(" --> ")))
}

pub fn blocks(file: &str, text: &str) -> Result<Vec<Block>> {
    let text = text.trim_start().replace("\r\n", "\n").replace('\r', "\n");
    let cues: Vec<String> = if text.starts_with("WEBVTT") {
        let cue = |block| {
            if let Ok(vtt::Block::Cue(cue)) = block { Some(spoken(cue.body())) } else { None }
        };
        vtt::Parser::new(&text).filter_map(cue).collect()
    } else {
        srt::Parser::lossy(&text)
            .flatten()
            .map(|entry| PlainText::new(entry.body()).normalize().into())
            .collect()
    };
    if cues.is_empty() {
        return Err(damaged(file, "it has no cue with a time that can be read"));
    }
    let is_sound =
        |line: &str| (line.starts_with('[') && line.ends_with(']')) || line.starts_with('♪');
    let lines = cues
        .iter()
        .flat_map(|cue| cue.lines())
        .map(|line| line.trim().trim_start_matches(">> ").trim_start_matches("- "));
    let mut lines: Vec<&str> = lines.filter(|line| !line.is_empty() && !is_sound(line)).collect();
    // Captions that roll up show each line twice.
    lines.dedup();
    let mut blocks: Vec<Block> = Vec::new();
    for line in lines {
        match blocks.last_mut() {
            Some(Block { lines, .. })
                if lines.len() < LINES_PER_PARAGRAPH
                    || !is_stopped(&lines[lines.len() - 1].text) =>
            {
                lines.push(Line { text: line.into(), page: None });
            }
            _ => blocks.push(Block::new(Role::Paragraph, line, None)),
        }
    }
    Ok(blocks)
}

fn spoken(cue: &str) -> String {
    let text = |token| {
        if let CueToken::Text(text) = token { Some(text.normalize().to_string()) } else { None }
    };
    CueParser::new(cue).filter_map(text).collect()
}
