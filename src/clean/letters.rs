//! Mending a line's characters, and taking out its citation marks.

use unicode_normalization::UnicodeNormalization;

pub const SOFT_HYPHEN: char = '\u{ad}';
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋";
const MAX_CITATION_BYTES: usize = 48;
/// After these words, a raised digit is a power.
const UNITS: [&str; 9] =
    ["metre", "meter", "mile", "inch", "inche", "feet", "foot", "yard", "second"];

/// Mends a line's ligatures, spaces and invisible characters. A full normalisation would turn 10²
/// into 102. A soft hyphen stays only at the end.
pub fn mended(line: &str) -> String {
    let mut text = String::with_capacity(line.len());
    let mut letters = line.nfc().peekable();
    while let Some(letter) = letters.next() {
        // A no-break space belongs only beside a number. Elsewhere a web page left it.
        let is_by_number = text.ends_with(char::is_numeric)
            || letters.peek().is_some_and(|next| next.is_numeric());
        let letter = if letter == '\u{a0}' && !is_by_number { ' ' } else { letter };
        match letter {
            '\u{fb00}'..='\u{fb06}' => text.extend(letter.nfkc()),
            // Word's bullets, in the private codes of its symbol fonts.
            '\u{f0b7}' | '\u{f0a7}' => text.push('•'),
            '\u{2010}' | '\u{2011}' => text.push('-'),
            SOFT_HYPHEN | '\u{200b}' | '\u{2060}' | '\u{feff}' => {}
            _ if letter.is_ascii_whitespace() || letter == '\u{b}' => {
                text.extend((!text.ends_with(' ')).then_some(' '))
            }
            _ if letter.is_control() => {}
            _ => text.push(letter),
        }
    }
    let mut text = text.trim().to_string();
    text.extend(
        (!text.is_empty() && line.trim_end().ends_with(SOFT_HYPHEN)).then_some(SOFT_HYPHEN),
    );
    text
}

/// Writes text that is set above or below the line in characters that keep it apart: 10², CO₂ and
/// 2^n, but 19th.
#[cfg(feature = "files")]
pub fn shifted(text: &str, is_raised: bool) -> String {
    let forms = if is_raised { RAISED } else { LOWERED };
    let shift = |letter: char| match letter {
        ' ' | ',' => Some(letter),
        '−' | '–' => forms.chars().last(),
        _ => forms.chars().nth("0123456789+-".find(letter)?),
    };
    let is_power = is_raised
        && text.starts_with(char::is_lowercase)
        && !matches!(text.trim(), "st" | "nd" | "rd" | "th");
    let as_it_is = || if is_power { format!("^{text}") } else { text.into() };
    text.chars().map(shift).collect::<Option<String>>().unwrap_or_else(as_it_is)
}

pub fn without_citations(line: &str) -> String {
    let mut text = String::with_capacity(line.len());
    let mut rest = line;
    while let Some(letter) = rest.chars().next() {
        match citation_length(&text, rest) {
            Some(length) => {
                rest = &rest[length..];
                if !rest.starts_with(char::is_alphanumeric) {
                    text.truncate(text.trim_end().len());
                }
            }
            None => {
                text.push(letter);
                rest = &rest[letter.len_utf8()..];
            }
        }
    }
    text.trim_start().into()
}

/// Measures the citation mark with which `rest` starts, if it does.
fn citation_length(before: &str, rest: &str) -> Option<usize> {
    let is_raised_digit = |letter: char| letter.is_numeric() && RAISED.contains(letter);
    let last_word =
        || before.rsplit(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
    let follows_stop = || before.ends_with(['.', ',', ';', ':', '!', '?', '”', '"']);
    let inside = |closing: char| {
        let end = rest
            .char_indices()
            .take_while(|(at, _)| *at <= MAX_CITATION_BYTES)
            .find(|(_, it)| *it == closing)?;
        Some(&rest[1..end.0])
    };
    match rest.chars().next()? {
        '[' => inside(']').filter(|inside| {
            let is_numbers = inside
                .split([',', '-', '–'])
                .all(|it| it.trim().parse::<u16>().is_ok_and(|it| (1..1000).contains(&it)));
            // The bracket in x[1] is an index.
            let is_index =
                last_word().chars().count() == 1 && last_word().starts_with(char::is_lowercase);
            let is_note =
                inside.len() == 1 && inside.starts_with(char::is_lowercase) && follows_stop();
            let is_remark = inside.ends_with(" needed")
                || inside.starts_with("note ")
                || matches!(*inside, "edit" | "edit source");
            (is_numbers && !is_index) || is_note || is_remark
        }),
        '(' => inside(')').filter(|it| {
            it.contains(" et al") && it.ends_with(|letter: char| letter.is_ascii_digit())
        }),
        letter if is_raised_digit(letter) => {
            let word = last_word();
            let is_unit = UNITS.iter().any(|unit| word.trim_end_matches('s').ends_with(unit));
            let follows_word = word.chars().count() > 3
                && word.chars().skip(1).all(char::is_lowercase)
                && !is_unit;
            let length = rest.find(|letter| !is_raised_digit(letter)).unwrap_or(rest.len());
            return (follows_stop() || follows_word).then_some(length);
        }
        _ => None,
    }
    .map(|inside| inside.len() + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn citation_marks_go_and_powers_stay() {
        for (line, expected) in [
            (
                "Loam holds water.[12][a] Clay[3, 4] cracks [5–7].[citation needed]",
                "Loam holds water. Clay cracks.",
            ),
            ("Soils [edit]", "Soils"),
            ("It sank (Varn et al., 2019), as rumour⁴ had it.¹²", "It sank, as rumour had it."),
        ] {
            assert_eq!(without_citations(line), expected);
        }
        for line in [
            "10² m, 4 km², 3 metres², CO₂ and ¹⁴C",
            "x[1] lies in [0, 1] [sic] in [1604] (Paris, 1889)",
        ] {
            assert_eq!(without_citations(&mended(line)), line);
        }
    }
}
