//! The apparatus around a textbook's prose: what is not to be asked about, and the key terms.
//!
//! Objectives, exercises and references state nothing that a quiz should test. Their headings are
//! not enough to find them, since "Problems" may head a chapter's prose. So most headings count
//! only if the blocks under them set the reader tasks.

use std::collections::HashSet;

use super::{Block, Role, letters, shapes::without_marker};
use crate::text::{
    Span,
    tasks::{EXERCISE_TITLES, TASK_VERBS},
    words::{fold, is_content_word},
};

const MAX_KEY_TERMS: usize = 200;
const MAX_TERM_WORDS: usize = 4;
/// A longer paragraph is not a section's title.
const MAX_TITLE_WORDS: usize = 20;

const OBJECTIVES: [&str; 8] = [
    "objectives",
    "outcomes",
    "learning goals",
    "learning targets",
    "learning intentions",
    "what you will learn",
    "what you'll learn",
    "in this chapter",
];
/// These titles may head prose as well, so the tasks under them decide.
const AMBIGUOUS_TITLES: [&str; 6] =
    ["problems", "review", "practice", "activities", "assessment", "critical thinking"];
const SOURCES: [&str; 13] = [
    "references",
    "bibliography",
    "works cited",
    "further reading",
    "suggested reading",
    "see also",
    "external links",
    "citations",
    "footnotes",
    "contents",
    "table of contents",
    "index",
    "answer key",
];
const TERM_LISTS: [&str; 5] =
    ["key terms", "key words", "keywords", "vocabulary", "key vocabulary"];
/// These verbs open a learning objective or a thought experiment.
const THINKING_VERBS: [&str; 4] = ["consider", "recognize", "suppose", "understand"];

/// Tells of each block whether it is to be skipped.
pub fn asides(blocks: &[Block]) -> Vec<bool> {
    let mut asides: Vec<bool> = blocks
        .iter()
        .map(|it| {
            it.is_aside
                || it.role == Role::Display
                || inline_terms(it).is_some()
                || is_reference(it)
        })
        .collect();
    let mut index = 0;
    while index < blocks.len() {
        let count =
            aside_length(&blocks[index], &blocks[index + 1..]).map_or(0, |length| length + 1);
        asides[index..index + count].fill(true);
        index += count.max(1);
    }
    asides
}

/// Marks the `chosen` blocks that only the `whole`, which has the pages before them too, shows to
/// be asides. Returns whether there are any.
pub fn mark_continued_asides(chosen: &mut [Block], whole: &[Block]) -> bool {
    let skipped = whole.iter().zip(asides(whole)).filter(|(_, is_aside)| *is_aside);
    let lines: HashSet<_> =
        skipped.flat_map(|(block, _)| &block.lines).map(|line| (line.page, &line.text)).collect();
    let known = asides(chosen);
    for (block, is_known) in chosen.iter_mut().zip(known) {
        block.is_aside =
            !is_known && block.lines.iter().all(|line| lines.contains(&(line.page, &line.text)));
    }
    chosen.iter().any(|block| block.is_aside)
}

/// Counts the blocks after `opening` that belong to the objectives, exercises or sources that it
/// opens.
fn aside_length(opening: &Block, after: &[Block]) -> Option<usize> {
    let title = title(opening)?;
    let names = |titles: &[&str]| {
        title.split(' ').nth(4).is_none()
            && titles.iter().any(|it| title == *it || title.ends_with(&format!(" {it}")))
    };
    let level = if let Role::Heading(level) = opening.role { level } else { u8::MAX };
    let section = || {
        let is_end = |block: &Block| {
            matches!(block.role, Role::Heading(other) if other <= level) && !is_task(block)
        };
        &after[..after.iter().position(is_end).unwrap_or(after.len())]
    };
    if promises(&title) || names(&OBJECTIVES) {
        let is_goal = |block: &&Block| {
            block.role == Role::Item
                || is_task(block)
                || self::title(block).is_some_and(|it| promises(&it))
        };
        let goals = &after[..after.iter().take_while(is_goal).count()];
        // A war has objectives too, but they are not set for the reader.
        (title.contains("learn") || promises(&title) || goals.iter().any(is_task))
            .then_some(goals.len())
    } else if names(&EXERCISE_TITLES) || names(&AMBIGUOUS_TITLES) {
        // The same goes for problems. Prose after the last task is the text again, under no
        // heading.
        let section = section();
        let tasks = &section
            [..=section.iter().rposition(|block| is_task(block) || block.role == Role::Item)?];
        let is_certain = title.ends_with("exercises") || title.ends_with("questions");
        (is_certain || 2 * tasks.iter().filter(|block| is_task(block)).count() >= tasks.len())
            .then_some(tasks.len())
    } else {
        (opening.role != Role::Paragraph && SOURCES.contains(&&*title)).then(|| section().len())
    }
}

fn is_reference(block: &Block) -> bool {
    block.role == Role::Item
        && block
            .lines
            .iter()
            .any(|line| ["ISBN", "doi:", "doi.org"].iter().any(|it| line.text.contains(it)))
}

/// Returns the text of a heading or a short lead-in, in lower case and without its number.
fn title(block: &Block) -> Option<String> {
    let text = (block.words() <= MAX_TITLE_WORDS).then(|| block.text())?;
    let is_title = matches!(block.role, Role::Heading(_))
        || (block.role == Role::Paragraph && text.ends_with([':', '…']));
    let words = text.trim_matches(|letter: char| !letter.is_alphabetic()).split(' ').map(fold);
    is_title.then(|| words.collect::<Vec<_>>().join(" "))
}

fn promises(title: &str) -> bool {
    ["you will be able", "you should be able", "you'll be able", "students will", "you will learn"]
        .iter()
        .any(|it| title.contains(it))
}

/// Tells whether `block` asks the reader something, or tells the reader to do something.
fn is_task(block: &Block) -> bool {
    let text = block.text();
    let is_command = |sentence: &str| {
        let first =
            fold(sentence.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or(""));
        TASK_VERBS.contains(&&*first) || THINKING_VERBS.contains(&&*first)
    };
    let commands =
        is_command(without_marker(&text)) || text.rsplit(". ").next().is_some_and(is_command);
    let asks = if block.role == Role::Item { text.contains('?') } else { text.ends_with('?') };
    let is_sentence = block.is_prose() || text.split(' ').nth(3).is_some();
    (block.is_prose() && asks) || text.contains("___") || (is_sentence && commands)
}

/// Returns what follows "Key words:" in a paragraph.
fn inline_terms(block: &Block) -> Option<String> {
    let (label, _) = block.lines[0].text.split_once(": ")?;
    TERM_LISTS.contains(&&*label.to_lowercase()).then(|| block.text()[label.len() + 1..].into())
}

/// Finds where the prose first has each term that the document lists as key or sets in bold.
/// `spans` are the blocks' own.
pub fn key_terms(text: &str, blocks: &[Block], spans: &[Span], asides: &[bool]) -> Vec<Span> {
    // Each term comes with the offset from which it is looked for.
    let mut terms = Vec::<(String, usize)>::new();
    let mut is_listing = false;
    for (index, block) in blocks.iter().enumerate() {
        let words = spans[index].of(text);
        is_listing = match title(block) {
            Some(title) if TERM_LISTS.contains(&&*title) => true,
            _ if is_listing && (block.role == Role::Item || block.words() <= MAX_TERM_WORDS) => {
                terms.extend(
                    without_marker(words)
                        .split([':', '–', '—'])
                        .next()
                        .map(|term| (term.into(), 0)),
                );
                true
            }
            _ => false,
        };
        terms.extend(
            inline_terms(block)
                .iter()
                .flat_map(|list| list.split([',', ';']))
                .map(|term| (term.into(), 0)),
        );
        // A paragraph's bold lead-in, such as "Note:", is not a term. In a list, it is.
        let is_lead_in = |bold: &str| {
            [".", ":"].iter().any(|stop| words.starts_with(&format!("{}{stop}", bare(bold))))
        };
        let bold =
            block.bold.iter().map(|bold| letters::mended(bold)).filter(|bold| !is_lead_in(bold));
        terms.extend(
            bold.filter(|_| block.is_prose() && !asides[index])
                .map(|bold| (bold, spans[index].start)),
        );
    }
    let lower = text.to_ascii_lowercase();
    let mut seen = HashSet::new();
    let is_in_prose = |span: Span| {
        let index = spans.partition_point(|block| block.end < span.end);
        blocks[index].is_prose() && !asides[index] && blocks[index].words() > MAX_TERM_WORDS + 1
    };
    let terms = terms.iter().map(|(term, from)| (bare(term).to_ascii_lowercase(), *from)).filter(
        |(term, _)| {
            let is_wordy = term.split(' ').any(|word| {
                is_content_word(word) && word.chars().filter(|it| it.is_alphabetic()).count() > 2
            });
            is_wordy
                && !term.contains(['(', ')'])
                && term.split(' ').nth(MAX_TERM_WORDS).is_none()
                && seen.insert(term.clone())
        },
    );
    let place = |(term, from): (String, usize)| {
        let places = lower[from..]
            .match_indices(&term)
            .map(|(at, _)| Span::new(from + at, from + at + term.len()));
        let is_whole = |span: &Span| {
            !text[..span.start].ends_with(char::is_alphanumeric)
                && !text[span.end..].starts_with(char::is_alphanumeric)
        };
        places.filter(is_whole).find(|span| is_in_prose(*span))
    };
    let mut found: Vec<Span> = terms.take(MAX_KEY_TERMS).filter_map(place).collect();
    found.sort();
    found
}

/// Strips the punctuation around a term, and an aside in brackets.
fn bare(term: &str) -> &str {
    term.split(" (").next().unwrap_or(term).trim_matches(|letter: char| !letter.is_alphanumeric())
}
