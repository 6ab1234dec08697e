//! This module reads web pages and Markdown.

use std::{mem::take, sync::LazyLock};

use dom_query::{Document, NodeRef};
use dom_smoothie::{Config, Readability};
use pulldown_cmark::{Options, Parser, html::push_html};
use regex::Regex;

use super::flow::{Words, as_item, preformatted, table_row};
use crate::{
    clean::{Block, Role, letters::shifted},
    error::{Error, Result},
};

const MAX_DEPTH: usize = 256;
const MAX_TAGS: usize = 500_000;
const NOT_THE_TEXT: &str = "script, style, noscript, template, svg, nav, aside, button, select, dialog, figcaption, caption, \
    del, s, strike, rt, annotation, [hidden], [role=navigation], [role=note], [role=doc-noteref], sup:has(a), \
    .footnote-definition, .footnotes, .references, .mw-editsection, body > footer";
const PHRASING: [&str; 27] = [
    "a", "abbr", "b", "bdi", "big", "cite", "code", "data", "dfn", "em", "font", "i", "img", "ins",
    "kbd", "label", "mark", "q", "ruby", "samp", "small", "span", "strong", "time", "tt", "u",
    "var",
];
/// `LEFT_OPEN` holds tags that need no end tag.
const LEFT_OPEN: [&str; 23] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr", "p", "li", "dd", "dt", "tr", "td", "th", "option", "param", "path",
];

/// Returns the blocks of a page's article, or of the whole page if it has none.
pub fn page_blocks(file: &str, html: &str) -> Result<Vec<Block>> {
    let config = Config { disable_json_ld: true, ..Config::default() };
    let page = parsed(file, html)?;
    let title = page.select("h1").first().text();
    let whole = blocks_of(&page.root());
    // Without menus to find, looking for the article could only lose a part of it.
    let has_menus = page.select("a[href]").length() > whole.len() / 4;
    let article = has_menus
        .then(|| Readability::with_document(page, None, Some(config)).ok()?.parse().ok())
        .flatten();
    let Some(article) = article else { return Ok(whole) };
    let mut blocks = blocks_of(&Document::from(article.content).root());
    if blocks.first().is_none_or(|first| first.text().trim() != title.trim()) {
        blocks.insert(0, Block::new(Role::Heading(1), &title, None));
    }
    Ok(blocks)
}

pub fn markdown_blocks(file: &str, markdown: &str) -> Result<Vec<Block>> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let markdown = markdown.replace("\r\n", "\n").replace('\r', "\n");
    let mut html = String::new();
    push_html(&mut html, Parser::new_ext(&markdown, options));
    Ok(blocks_of(&parsed(file, &html)?.root()))
}

fn parsed(file: &str, html: &str) -> Result<Document> {
    let refusal = || {
        Error::file(
            file,
            format!(
                "the page is too involved. The limits are {MAX_TAGS} tags, nested {MAX_DEPTH} deep"
            ),
        )
    };
    let page = is_within_limits(html).then(|| Document::from(html)).ok_or_else(refusal)?;
    // Tags that the first check passed over can nest too.
    if page.root().descendants_it().any(|node| node.ancestors_it(None).nth(MAX_DEPTH).is_some()) {
        return Err(refusal());
    }
    page.select(NOT_THE_TEXT).remove();
    Ok(page)
}

/// Returns whether the tags are few and shallow enough. The parser's time grows with the square of
/// the depth, so this is asked first.
fn is_within_limits(html: &str) -> bool {
    static TAGS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?is-u)<!--(?u:.)*?-->|<script(?u:.)*?</script|<(/?)([a-z][a-z0-9-]*)")
            .expect("a valid pattern")
    });
    let mut open = Vec::new();
    TAGS.captures_iter(html).filter(|tag| tag.get(2).is_some()).enumerate().all(|(count, tag)| {
        let name = tag[2].to_lowercase();
        if !tag[1].is_empty() {
            open.truncate(open.iter().rposition(|other| *other == name).unwrap_or(open.len()));
        } else if !LEFT_OPEN.contains(&&*name) {
            open.push(name);
        }
        count < MAX_TAGS && open.len() <= MAX_DEPTH
    })
}

fn blocks_of(node: &NodeRef) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut words = Words::default();
    gather(node, false, &mut words, &mut blocks);
    blocks.extend(words.paragraphs());
    blocks
}

/// Adds the children of `parent` to `blocks`. `words` is the paragraph that has not ended yet.
fn gather(parent: &NodeRef, is_bold: bool, words: &mut Words, blocks: &mut Vec<Block>) {
    for node in parent.children_it(false) {
        match node.node_name().as_deref() {
            None if node.is_text() => words.push(&node.text(), is_bold),
            None | Some("head" | "wbr") => {}
            Some("br") => words.text.push('\n'),
            Some("math") => words.push(&node.text(), false),
            Some(name @ ("sup" | "sub")) => {
                words.push(&shifted(&node.text(), name == "sup"), is_bold)
            }
            Some(name) if PHRASING.contains(&name) => {
                gather(&node, is_bold || matches!(name, "b" | "strong" | "dfn"), words, blocks)
            }
            Some(name) => blocks
                .extend(take(words).paragraphs().into_iter().chain(element_blocks(&node, name))),
        }
    }
}

fn element_blocks(node: &NodeRef, name: &str) -> Vec<Block> {
    let children = || node.element_children().into_iter().map(|child| blocks_of(&child));
    match name {
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
            let text: Vec<String> = blocks_of(node).iter().map(Block::text).collect();
            vec![Block::new(Role::Heading(name.as_bytes()[1] - b'0'), &text.join(" "), None)]
        }
        "ul" => children().flat_map(|item| as_item("•", item)).collect(),
        "ol" => {
            let first = node.attr("start").and_then(|start| start.parse::<u32>().ok()).unwrap_or(1);
            (u64::from(first)..)
                .zip(children())
                .flat_map(|(number, item)| as_item(&format!("{number}."), item))
                .collect()
        }
        "tr" => table_row(children().collect()),
        "pre" => preformatted(&node.text()),
        _ => blocks_of(node),
    }
}
