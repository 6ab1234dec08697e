//! The tokenizer that training and inference share.
//!
//! Clitics are split off as in the Penn Treebank, whose tags the tagger gives. Numbers,
//! abbreviations and hyphenated words stay whole, so that a generator copies each in one step. A
//! token is a span and never a copy, so an answer can always be traced back to the reading.

use unicode_normalization::char::is_combining_mark;

use super::{Span, abbreviations, words::fold};

const CLITICS: [&str; 7] = ["n't", "'s", "'re", "'ve", "'ll", "'d", "'m"];

pub fn tokenize(text: &str) -> Vec<Span> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(gap) = text[at..].find(|letter| !is_blank(letter)) {
        let start = at + gap;
        let rest = &text[start..];
        at = start
            + if rest.starts_with(char::is_alphanumeric) {
                word_length(&text[..start], rest)
            } else {
                symbol_length(rest)
            };
        match clitic_length(&text[start..at]) {
            Some(length) => {
                tokens.extend([Span::new(start, at - length), Span::new(at - length, at)])
            }
            None => tokens.push(Span::new(start, at)),
        }
    }
    tokens
}

pub fn is_clitic(folded: &str) -> bool {
    CLITICS.contains(&folded)
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace()
        || letter.is_control()
        || matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

fn symbol_length(text: &str) -> usize {
    if let Some(run) = ["...", "--"].iter().find(|run| text.starts_with(**run)) {
        return run.len();
    }
    text.char_indices()
        .skip(1)
        .find(|&(_, letter)| !is_combining_mark(letter))
        .map_or(text.len(), |(at, _)| at)
}

/// Measures the word at the start of `text`, with a full stop that belongs to it.
fn word_length(preceding: &str, text: &str) -> usize {
    if let Some(length) = dotted_length(text) {
        return length;
    }
    let mut letters = text.char_indices().peekable();
    let mut previous = ' ';
    let mut length = text.len();
    while let Some((at, letter)) = letters.next() {
        let next = letters.peek().map_or(' ', |&(_, next)| next);
        let continues = match letter {
            '-' | '\u{2010}' | '\u{2011}' | '\u{ad}' | '/' | '&' | '_' | '\'' | '’' => {
                next.is_alphanumeric()
            }
            // The sign of a power or of a charge belongs to its word.
            '⁻' | '⁺' => true,
            '.' | ',' | ':' => previous.is_ascii_digit() && next.is_ascii_digit(),
            _ => letter.is_alphanumeric() || is_combining_mark(letter),
        };
        if !continues {
            length = at;
            break;
        }
        previous = letter;
    }
    let (word, rest) = text.split_at(length);
    length
        + usize::from(
            rest.strip_prefix('.')
                .is_some_and(|following| abbreviations::keeps_stop(preceding, word, following)),
        )
}

/// Measures a "U.S.", "e.g." or "Ph.D." at the start of `text`.
fn dotted_length(text: &str) -> Option<usize> {
    if text.starts_with("Ph.D.") {
        return Some("Ph.D.".len());
    }
    let pairs = text
        .as_bytes()
        .chunks_exact(2)
        .take_while(|pair| pair[0].is_ascii_alphabetic() && pair[1] == b'.');
    Some(2 * pairs.count()).filter(|&length| length >= 4)
}

/// Measures the clitic that ends `word`, if there is one.
fn clitic_length(word: &str) -> Option<usize> {
    let apostrophe = word.rfind(['\'', '’'])?;
    let with_n = word[..apostrophe].strip_suffix(['n', 'N']).map(str::len);
    let start = with_n
        .into_iter()
        .chain([apostrophe])
        .find(|&start| start > 0 && is_clitic(&fold(&word[start..])))?;
    Some(word.len() - start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_clitics_and_keeps_numbers_and_names_whole() {
        let cases = [
            (
                "The co-op didn't pay $1,250.50 for the miller's cart.",
                "The co-op did n't pay $ 1,250.50 for the miller 's cart .",
            ),
            (
                "🌱 Zoë’s “Aqualift™” moves 40\u{a0}litres",
                "🌱 Zoë ’s “ Aqualift ™ ” moves 40 litres",
            ),
            (
                "Dr. R. A. Amsel, e.g. at 3.5 kg in the U.S.",
                "Dr. R. A. Amsel , e.g. at 3.5 kg in the U.S.",
            ),
            ("O'Brien took vitamin C. It helped...", "O'Brien took vitamin C . It helped ..."),
            ("No. 5 said no. It rose 9 ft. Ada left", "No. 5 said no . It rose 9 ft . Ada left"),
            ("Na⁺ is 10⁻⁹ m wide", "Na⁺ is 10⁻⁹ m wide"),
            ("Type <unk> or </s>", "Type < unk > or < / s >"),
            (
                "Mer\u{ad}row has 10² m of CO₂, cafe\u{301}s",
                "Mer\u{ad}row has 10² m of CO₂ , cafe\u{301}s",
            ),
        ];
        for (text, expected) in cases {
            let tokens: Vec<_> = tokenize(text).into_iter().map(|token| token.of(text)).collect();
            assert_eq!(tokens.join(" "), expected);
        }
    }

    #[test]
    fn tokens_are_ordered_and_hold_every_visible_character() {
        let alphabet: Vec<char> =
            "aN tsU.S'’-,:19$é\u{301}\u{ad}\u{200b}\n🌱中“?".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text: String =
                (0..random.usize(..16)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            let mut end = 0;
            for token in tokenize(&text) {
                assert!(end <= token.start && token.start < token.end, "{text:?}");
                assert!(text[end..token.start].chars().all(is_blank), "{text:?}");
                end = token.end;
            }
            assert!(text[end..].chars().all(is_blank), "{text:?}");
        }
    }
}
