//! What a line's own words say about its part on the page.

use crate::text::words::{fold, is_function_word};

const BULLETS: [char; 14] = ['•', '◦', '▪', '▫', '■', '□', '●', '○', '‣', '⁃', '·', '►', '➢', '✓'];
const CAPTION_WORDS: [&str; 11] = [
    "figure",
    "fig.",
    "fig",
    "table",
    "photo",
    "plate",
    "exhibit",
    "map",
    "chart",
    "diagram",
    "illustration",
];
pub const MAX_HEADING_WORDS: usize = 12;
/// A heading without a style is below any level that a document's own styles are likely to use.
const TYPED_HEADING_LEVEL: u8 = 7;

/// Measures the bullet with which `line` starts, in bytes.
pub fn bullet(line: &str) -> Option<usize> {
    let first = line.chars().next()?;
    let is_typed = matches!(first, '-' | '*' | '–') && line[first.len_utf8()..].starts_with(' ');
    (BULLETS.contains(&first) || is_typed).then_some(first.len_utf8())
}

/// Measures a line's bullet, or a label such as "3.", "b)" or "(iv)", in bytes. "J." is an initial.
pub fn marker(line: &str) -> Option<usize> {
    let label = || {
        let (label, _) = line.split_once(' ')?;
        let name = label.trim_start_matches('(').strip_suffix(['.', ')'])?;
        let is_number = name.len() <= 2 && name.parse::<u8>().is_ok();
        let is_letter = name.len() == 1
            && name.starts_with(|it: char| {
                it.is_lowercase() || (it.is_uppercase() && label.ends_with(')'))
            });
        let is_roman =
            (2..=4).contains(&name.len()) && name.chars().all(|letter| "ivx".contains(letter));
        (is_number || is_letter || is_roman).then_some(label.len())
    };
    bullet(line).or_else(label)
}

pub fn without_marker(line: &str) -> &str {
    line[marker(line).unwrap_or(0)..].trim_start()
}

/// Tells whether `line` ends as a sentence or a lead-in does.
pub fn is_stopped(line: &str) -> bool {
    line.trim_end_matches(['"', '\'', '”', '’', ')', ']'])
        .ends_with(['.', '!', '?', ':', '…', '。'])
}

/// Tells whether the last word of `line` needs another.
pub fn hangs(line: &str) -> bool {
    const LEADING_WORDS: [&str; 14] =
        ["the", "a", "an", "of", "and", "or", "in", "to", "by", "for", "from", "with", "at", "as"];
    line.ends_with([',', '-', super::letters::SOFT_HYPHEN])
        || line.rsplit(' ').next().is_some_and(|word| LEADING_WORDS.contains(&word))
}

/// Recognises "Figure 3" and "Table 2.1: Soils", but not "Figure 3 shows".
pub fn is_caption(line: &str) -> bool {
    let mut words = line.split([' ', '\u{a0}']);
    let is_named = line.starts_with(char::is_uppercase)
        && words.next().is_some_and(|it| CAPTION_WORDS.contains(&&*fold(it)));
    let number = words.next().filter(|word| {
        is_named && word.len() <= 9 && word.starts_with(|it: char| it.is_ascii_digit())
    });
    number.is_some_and(|number| {
        number.ends_with(['.', ':'])
            || (!number.ends_with(',')
                && words.next().is_none_or(|word| {
                    !word.starts_with(|it: char| it.is_lowercase() || it == '(')
                }))
    })
}

/// Recognises "Page 71", "Page 3 of 9" and "- 4 -".
pub fn is_page_label(line: &str) -> bool {
    let is_number = |word: &str| word.parse::<u16>().is_ok();
    match line.split(' ').take(5).collect::<Vec<_>>()[..] {
        [page, number] | [page, number, "of" | "/", _] => {
            page.eq_ignore_ascii_case("page") && is_number(number)
        }
        ["-" | "–" | "—", number, "-" | "–" | "—"] => is_number(number),
        _ => false,
    }
}

pub fn is_bare_number(line: &str) -> bool {
    (1..=3).contains(&line.len()) && line.bytes().all(|byte| byte.is_ascii_digit())
}

/// Returns the level of a one-line paragraph that looks like a heading. A section number gives its
/// depth.
pub fn heading_level(line: &str) -> Option<u8> {
    let is_short = line.split(' ').nth(MAX_HEADING_WORDS).is_none();
    let is_complete = !is_stopped(line) && !line.ends_with([',', ';']);
    let ends_well = line.rsplit(' ').next().is_some_and(|word| !is_function_word(word));
    let first = line.split(' ').next()?;
    let is_numbered =
        first.contains('.') && first.chars().all(|letter| letter.is_ascii_digit() || letter == '.');
    let level = match &*fold(first) {
        "chapter" | "unit" | "part" | "lesson" => 1,
        _ if is_numbered => {
            first.split('.').filter(|part| !part.is_empty()).take(6).count().max(1) as u8
        }
        _ => TYPED_HEADING_LEVEL,
    };
    (is_short
        && is_complete
        && ends_well
        && line.starts_with(|it: char| it.is_uppercase() || it.is_ascii_digit()))
    .then_some(level)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_about_a_figure_is_no_caption_and_an_initial_no_marker() {
        for line in
            ["Figure 3", "FIGURE 7-26. Self-locking nuts.", "Table 2.1: Soils", "Fig. 4 A clay pit"]
        {
            assert!(is_caption(line), "{line}");
        }
        for line in
            ["Figure 3 shows a pit.", "Figure 3, above, is a pit.", "Table salt is white.", "Map"]
        {
            assert!(!is_caption(line), "{line}");
        }
        assert_eq!(
            ["• a", "12. Why", "(iv) b", "J. Varn", "1604. The", "-40 is"].map(marker),
            [Some(3), Some(3), Some(4), None, None, None]
        );
    }
}
