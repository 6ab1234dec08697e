//! This module lists the ways in which a student may type one answer. None of them changes what it
//! says.
//!
//! Other platforms compare typed answers letter for letter, so each spelling must be listed. The
//! answer is first put as a keyboard has it. Each rewrite is then applied to all spellings so far,
//! which gives every combination, up to a limit.

use std::iter::once;

use unicode_normalization::UnicodeNormalization;

use super::distinct;
use crate::export::one_line;

/// Each mark that may be left out doubles the count, so a long answer needs a limit.
const MOST_SPELLINGS: usize = 32;
/// Without its apostrophe, a contraction of one of these is another word.
const CONTRACTED: [&str; 9] = ["it", "i", "we", "he", "she", "who", "let", "can", "won"];

type Rewrite = fn(&str) -> String;

/// These rewrites drop what a hurried student leaves out.
const OMISSIONS: [Rewrite; 7] = [
    without_thousands_marks,
    without_carets_after_letters,
    without_accents,
    without_stops,
    without_commas_and_quotes,
    without_apostrophes,
    without_hyphens,
];
/// These rewrites give what some students write another way.
const ALTERNATIVES: [Rewrite; 4] =
    [with_signs_in_words, without_degree_sign, with_thousands_marks, with_curly_apostrophes];

/// Returns the spellings of `answer`, likeliest first: as a keyboard has it, with all omissions,
/// and then with some.
pub fn plain_spellings(answer: &str) -> Vec<String> {
    let keyed = keyboard_form(answer);
    // The last omission is of hyphens, which in a formula are minus signs.
    let omissions = if is_formula(answer) { &OMISSIONS[..OMISSIONS.len() - 1] } else { &OMISSIONS };
    let plainest = omissions.iter().fold(keyed.clone(), |text, omit| one_line(&omit(&text)));
    let mut spellings = distinct([without_carets_after_letters(&keyed), plainest, keyed]);
    for rewrite in omissions.iter().chain(&ALTERNATIVES) {
        let rewritten: Vec<String> =
            spellings.iter().map(|text| one_line(&rewrite(text))).collect();
        spellings = distinct(spellings.into_iter().chain(rewritten));
    }
    spellings.truncate(MOST_SPELLINGS);
    spellings
}

fn is_formula(answer: &str) -> bool {
    answer.contains(['=', '+', '<', '>', '^', '−', '×'])
        || answer.contains(" - ")
        || answer.contains(" – ")
}

/// A `Place` is a character of a text, between the text's other parts.
struct Place<'a> {
    before: &'a str,
    letter: char,
    after: &'a str,
}

/// Returns `text`, with each character for which `replacement` gives something replaced by that.
fn rewritten(text: &str, replacement: impl Fn(Place) -> Option<String>) -> String {
    let piece = |(at, letter): (usize, char)| {
        let place = Place { before: &text[..at], letter, after: &text[at + letter.len_utf8()..] };
        replacement(place).unwrap_or_else(|| letter.into())
    };
    text.char_indices().map(piece).collect()
}

fn without(text: &str, is_left_out: impl Fn(Place) -> bool) -> String {
    rewritten(text, |place| is_left_out(place).then(String::new))
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

fn is_raised(letter: char) -> bool {
    matches!(letter, '⁰' | '¹' | '²' | '³' | '⁴'..='⁹' | '⁺' | '⁻' | 'ⁿ')
}

fn leading(text: &str, is_counted: fn(char) -> bool) -> usize {
    text.chars().take_while(|&letter| is_counted(letter)).count()
}

fn trailing(text: &str, is_counted: fn(char) -> bool) -> usize {
    text.chars().rev().take_while(|&letter| is_counted(letter)).count()
}

/// Returns `answer` in the characters of a keyboard. Raised digits, lowered digits and fractions
/// never join the number before them: 10³ is 10^3, and 1½ is 1 1/2.
fn keyboard_form(answer: &str) -> String {
    let keyed = rewritten(answer, |Place { before, letter, after }| {
        let opening = match letter {
            _ if is_raised(letter) && !before.ends_with(is_raised) => "^",
            '₀'..='₉' if before.ends_with(is_digit) => "_",
            '¼'..='¾' | '⅐'..='⅞' if before.ends_with(is_digit) => " ",
            _ => "",
        };
        let plain = match letter {
            '‘' | '’' | 'ʻ' | '′' => "'".into(),
            '“' | '”' | '″' => "\"".into(),
            '‐'..='―' | '−' | '⁻' => "-".into(),
            '×' => "x".into(),
            'µ' | 'μ' if after.starts_with(|next: char| next.is_ascii_alphabetic()) => "u".into(),
            '\u{ad}' | '\u{200b}' => String::new(),
            _ if letter.is_whitespace() => " ".into(),
            '₀'..='₉' | '¼'..='¾' | '⅐'..='⅞' | 'ﬀ'..='ﬄ' => {
                once(letter).nfkc().collect::<String>().replace('⁄', "/")
            }
            _ if is_raised(letter) => once(letter).nfkc().collect(),
            _ => return None,
        };
        Some(format!("{opening}{plain}"))
    });
    one_line(&keyed)
}

/// Drops the caret as in m2, 14C, Na+ and SO42-. The caret of 10^3 or x^-1 stays.
fn without_carets_after_letters(text: &str) -> String {
    without(text, |Place { before, letter, after }| {
        let starts_word = before.is_empty() || before.ends_with(' ');
        let is_power =
            after.starts_with(is_digit) && (starts_word || before.ends_with(char::is_alphabetic));
        let ending = after.trim_start_matches(is_digit).split(' ').next();
        let follows_symbol = before.trim_end_matches(is_digit).ends_with(char::is_alphabetic);
        letter == '^' && (is_power || (follows_symbol && matches!(ending, Some("+" | "-"))))
    })
}

fn without_thousands_marks(text: &str) -> String {
    let is_of_number = |letter: char| is_digit(letter) || matches!(letter, ',' | '.' | '^');
    let is_grouped = |number: &str| {
        let whole = number.trim_end_matches(',').split('.').next().unwrap_or_default();
        let mut groups = whole.split([',', ' ']);
        let first = groups.next().unwrap_or_default();
        let is_group = |group: &str| group.len() == 3 && group.chars().all(is_digit);
        (1..=3).contains(&leading(first, is_digit))
            && first.chars().all(is_digit)
            && !first.starts_with('0')
            && groups.all(is_group)
    };
    without(text, |Place { before, letter, after }| {
        let start = before.trim_end_matches(is_of_number).len();
        let end = text.len() - after.trim_start_matches(is_of_number).len();
        matches!(letter, ',' | ' ')
            && before.ends_with(is_digit)
            && leading(after, is_digit) == 3
            && is_grouped(&text[start..end])
    })
}

/// Adds commas for a whole number that is too long to be a year.
fn with_thousands_marks(text: &str) -> String {
    rewritten(text, |Place { before, letter, after }| {
        let opening = before.trim_end_matches(is_digit);
        let ahead = 1 + leading(after, is_digit);
        let length = before.len() - opening.len() + ahead;
        let is_whole = !opening
            .ends_with(|last: char| last.is_alphabetic() || matches!(last, '.' | ',' | '^' | '_'));
        let is_amount = is_whole && length > 4 && !text[opening.len()..].starts_with('0');
        let starts_group = is_digit(letter) && ahead < length && ahead.is_multiple_of(3);
        (is_amount && starts_group).then(|| format!(",{letter}"))
    })
}

/// Drops the accents of Latin letters only, since the stroke of ≠ is no accent.
fn without_accents(text: &str) -> String {
    rewritten(&text.nfc().collect::<String>(), |place| match place.letter {
        'ø' => Some("o".into()),
        'Ø' => Some("O".into()),
        'ł' => Some("l".into()),
        'Ł' => Some("L".into()),
        other => once(other).nfd().next().filter(char::is_ascii_alphabetic).map(String::from),
    })
}

fn without_stops(text: &str) -> String {
    without(text, |Place { before, letter, after }| match letter {
        '.' => {
            !after.starts_with(is_digit)
                && (before.ends_with(char::is_alphabetic) || after.is_empty())
        }
        '?' | '!' => {
            trailing(before, char::is_alphabetic) > 2
                && (after.is_empty() || after.starts_with(' '))
        }
        _ => false,
    })
}

fn without_commas_and_quotes(text: &str) -> String {
    // A lone quotation mark stands for inches or seconds.
    let has_quotation = text.matches('"').count() == 2;
    without(text, |Place { before, letter, after }| match letter {
        // Without its comma, "100, 200" could be read as one number.
        ',' | ';' => {
            after.starts_with(' ')
                && !(before.ends_with(is_digit) && leading(&after[1..], is_digit) == 3)
        }
        ':' => after.starts_with(' ') && trailing(before, char::is_alphabetic) > 1,
        '"' => has_quotation,
        _ => false,
    })
}

fn without_apostrophes(text: &str) -> String {
    let has_quotation = text.starts_with('\'') || text.contains(" '") || text.contains("('");
    without(text, |Place { before, letter, after }| {
        let is_contraction =
            !text.contains(' ') && CONTRACTED.contains(&before.to_lowercase().as_str());
        let is_inside =
            before.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic);
        let ends_plural =
            !has_quotation && before.ends_with('s') && trailing(before, char::is_alphabetic) > 1;
        letter == '\'' && !is_contraction && (is_inside || ends_plural)
    })
}

/// A hyphen becomes a space only beside a word, since that of x-1 or 1914-1918 says something.
fn without_hyphens(text: &str) -> String {
    rewritten(text, |Place { before, letter, after }| {
        let joins =
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let has_word =
            trailing(before, char::is_alphabetic).max(leading(after, char::is_alphabetic)) > 2;
        (letter == '-' && joins && has_word).then(|| " ".into())
    })
}

fn with_signs_in_words(text: &str) -> String {
    let degrees = rewritten(text, |Place { before, letter, .. }| {
        (letter == '°' && before.trim_end().ends_with(is_digit)).then(|| " degrees ".into())
    });
    degrees.replace('%', " percent").replace(" & ", " and ")
}

fn without_degree_sign(text: &str) -> String {
    without(text, |Place { letter, after, .. }| {
        letter == '°' && after.starts_with(['C', 'F']) && leading(after, char::is_alphanumeric) == 1
    })
}

/// Curls apostrophes, as an iPad types them.
fn with_curly_apostrophes(text: &str) -> String {
    rewritten(text, |place| {
        (place.letter == '\'' && place.before.ends_with(char::is_alphabetic)).then(|| "’".into())
    })
}
