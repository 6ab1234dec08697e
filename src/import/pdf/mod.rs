//! This module reads PDF. The library gives each page's lines in reading order; what they are on
//! the page is decided here.

mod furniture;
mod lines;
mod opening;
mod paragraphs;

use std::collections::{BTreeSet, HashSet};

use pdf_inspector::{PositionOptions, types::ItemType};

use super::{Found, GETTING_TEXT, chapter_numbers, damaged};
use crate::{
    clean::{self, Block, Line, plain},
    error::{Error, Result},
    job::opening::{Contents, OpenOptions},
    text::ranges::{self, listed},
};

const MAX_CHOSEN_PAGES: usize = 1000;
/// A file of more pages is a book, of which a quiz will want a part.
const BOOK_PAGES: u32 = 40;
/// So many pages after a chosen one are read too, to recognise its running heads.
const NEIGHBOURS: u32 = 2;
/// So many pages before a chosen one are searched for the heading of its exercises.
const LOOKBACK: u32 = 8;

pub fn read(file: &str, bytes: &[u8], open_options: &OpenOptions) -> Result<Found> {
    let (contents, unlocked) = opening::open(file, bytes, open_options.password.as_deref())?;
    let bytes = unlocked.as_deref().unwrap_or(bytes);
    let count = contents.pages.unwrap_or(0);
    let chosen = match chosen_pages(file, &contents, open_options)? {
        None if open_options.asks_first && count > BOOK_PAGES => {
            return Ok(Found { contents, ..Found::default() });
        }
        chosen => chosen.unwrap_or_else(|| (1..=count).collect()),
    };
    if chosen.len() > MAX_CHOSEN_PAGES {
        return Err(Error::file(
            file,
            format!(
                "at most {MAX_CHOSEN_PAGES} pages are read at once. Choose some of its {count}"
            ),
        ));
    }
    let near: HashSet<u32> =
        chosen.iter().flat_map(|page| page.saturating_sub(LOOKBACK)..=page + NEIGHBOURS).collect();
    let items = pdf_inspector::extract_text_with_positions_mem_with_options(
        bytes,
        Some(&near),
        PositionOptions::new().bold_from_weight(true),
    );
    let items = items.map_err(|fault| damaged(file, fault))?;
    let pictured: HashSet<u32> = items
        .iter()
        .filter(|it| matches!(it.item_type, ItemType::Image))
        .map(|it| it.page)
        .collect();
    let mut pages = lines::by_page(items);
    let body_size = lines::usual_size(&pages.concat());
    furniture::remove(&mut pages, body_size);
    let mut lines = pages.concat();
    let starts_late = chosen.iter().any(|&page| page > 1 && !chosen.contains(&(page - 1)));
    let with_earlier = starts_late.then(|| clean::settle(paragraphs::blocks(&lines, body_size)));
    lines.retain(|line| chosen.contains(&line.page));

    let mut unread = &chosen - &lines.iter().map(|line| line.page).collect();
    let mut blocks = paragraphs::blocks(&lines, body_size);
    blocks.extend(recognised_text(bytes, &mut unread));
    blocks.sort_by_key(|block| block.lines[0].page);
    let (scans, empty): (Vec<u32>, Vec<u32>) =
        unread.into_iter().partition(|page| pictured.contains(page));
    let notices = [
        (scans, "a scan or a picture, with no text to read"),
        (empty, "blank, or has text that is only drawn"),
    ];
    let notices: Vec<String> = notices
        .iter()
        .filter(|(pages, _)| !pages.is_empty())
        .map(|(pages, what)| match pages[..] {
            [page] => format!("Page {page} is {what}."),
            _ => format!("Each of pages {} is {what}.", listed(pages)),
        })
        .collect();
    let notice = (!notices.is_empty()).then(|| format!("{} {GETTING_TEXT}.", notices.join(" ")));
    match notice {
        Some(notice) if blocks.is_empty() => Err(Error::file(file, notice)),
        notice => {
            let mut blocks = clean::settle(blocks);
            let mut notices = Vec::from_iter(notice);
            if with_earlier
                .is_some_and(|whole| clean::textbook::mark_continued_asides(&mut blocks, &whole))
            {
                notices.push(
                    "These pages go on with exercises or references from an earlier page, which are skipped.".into(),
                );
            }
            Ok(Found { contents, blocks: Some(blocks), notices })
        }
    }
}

fn chosen_pages(
    file: &str,
    contents: &Contents,
    open_options: &OpenOptions,
) -> Result<Option<BTreeSet<u32>>> {
    if let Some(list) = &open_options.pages {
        let pages = ranges::parse(list, contents.pages.unwrap_or(0), "page")
            .map_err(|fault| Error::file(file, fault))?;
        return Ok(Some(pages.into_iter().collect()));
    }
    let pages = |number: u32| {
        contents.chapters[number as usize - 1]
            .pages
            .into_iter()
            .flat_map(|(first, last)| first..=last)
    };
    Ok(chapter_numbers(file, contents, open_options)?
        .map(|numbers| numbers.into_iter().flat_map(pages).collect()))
}

/// Returns the unseen text that OCR lays over a scan. The pages that have it are taken out of
/// `unread`.
fn recognised_text(bytes: &[u8], unread: &mut BTreeSet<u32>) -> Vec<Block> {
    const WHOLE_PAGE: [f32; 4] = [0.0, 0.0, 1e5, 1e5];
    let regions: Vec<_> = unread.iter().map(|page| (page - 1, vec![WHOLE_PAGE])).collect();
    let pages = if regions.is_empty() {
        None
    } else {
        pdf_inspector::extract_text_in_regions_mem(bytes, &regions).ok()
    };
    let mut lines = Vec::new();
    for page in pages.into_iter().flatten() {
        let texts = page
            .regions
            .iter()
            .filter(|region| !region.needs_ocr)
            .flat_map(|region| region.text.lines());
        let texts: Vec<&str> = texts.filter(|text| !text.contains("[Image")).collect();
        // A stamp or a running head is not the page's text.
        if texts.iter().flat_map(|text| text.split_whitespace()).count()
            > clean::shapes::MAX_HEADING_WORDS
        {
            unread.remove(&(page.page + 1));
            lines.extend(
                texts.into_iter().map(|text| Line { text: text.into(), page: Some(page.page + 1) }),
            );
        }
    }
    plain::of_lines(lines)
}
