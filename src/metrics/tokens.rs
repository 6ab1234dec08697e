//! This module cuts the tokens that questions are scored on: lower case, in the Penn Treebank's
//! style.
//!
//! They are apart from the models' tokenizer, so that improving that one moves no score.

use unicode_normalization::UnicodeNormalization;

const CLITICS: [&str; 7] = ["n't", "'s", "'re", "'ve", "'ll", "'d", "'m"];

pub fn tokens(question: &str) -> Vec<String> {
    let plain = question
        .nfc()
        .collect::<String>()
        .to_lowercase()
        .replace(['‘', '’'], "'")
        .replace(['“', '”'], "\"");
    let mut tokens = Vec::new();
    for chunk in plain.split_whitespace() {
        let letters: Vec<char> = chunk.chars().collect();
        let mut rest = &letters[..];
        while !rest.is_empty() {
            let length = negated(rest)
                .or_else(|| clitic(rest))
                .or_else(|| initials(rest))
                .unwrap_or_else(|| word(rest));
            let token = rest.split_off(..length.max(1));
            tokens.extend(token.map(String::from_iter));
        }
    }
    tokens
}

fn is_letter(letter: &char) -> bool {
    letter.is_alphanumeric() || *letter == '_'
}

fn run(text: &[char]) -> usize {
    text.iter().take_while(|letter| is_letter(letter)).count()
}

/// Returns the length of the "did" of "didn't".
fn negated(text: &[char]) -> Option<usize> {
    run(text).checked_sub(1).filter(|&stem| stem > 0 && clitic(&text[stem..]).is_some())
}

fn clitic(text: &[char]) -> Option<usize> {
    let begins = |clitic: &&str| text.iter().copied().take(clitic.len()).eq(clitic.chars());
    CLITICS
        .into_iter()
        .filter(begins)
        .map(str::len)
        .find(|&length| !text.get(length).is_some_and(is_letter))
}

/// Returns the length of initials such as "u.s.".
fn initials(text: &[char]) -> Option<usize> {
    let pairs = text.chunks(2).take_while(
        |pair| matches!(pair, [letter, '.'] if is_letter(letter) && !letter.is_numeric()),
    );
    Some(2 * pairs.count()).filter(|&length| length >= 4)
}

/// Returns the length of the first word. "co-op" and "1,250.50" are whole. A symbol has length 0.
fn word(text: &[char]) -> usize {
    let mut length = run(text);
    while let Some(&[before, joiner, after, ..]) = length.checked_sub(1).map(|last| &text[last..]) {
        let in_number = before.is_ascii_digit() && after.is_ascii_digit() && ".,:".contains(joiner);
        if !(in_number || ("-/&".contains(joiner) && is_letter(&after))) {
            break;
        }
        length += 1 + run(&text[length + 1..]);
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_clitics_and_keeps_numbers_and_initials_whole() {
        for (question, expected) in [
            ("Why didn’t Zoë's co-op pay $1,250.50?", "why did n't zoë 's co-op pay $ 1,250.50 ?"),
            (
                "Did “Dr. O'Dell” of AT&T leave the U.S.?",
                "did \" dr . o ' dell \" of at&t leave the u.s. ?",
            ),
            ("In 1604, a.b - c-?", "in 1604 , a . b - c - ?"),
            ("Zoe\u{308}?", "zoë ?"),
        ] {
            assert_eq!(tokens(question).join(" "), expected);
        }
    }
}
