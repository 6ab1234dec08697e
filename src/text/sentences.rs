//! Where sentences end.
//!
//! Readings have headings and list items without stops, and lines that were wrapped in the middle
//! of a sentence. So a stop ends a sentence only before a space and no small letter, and a single
//! line break only beside a bullet or after a line that is short enough to be a heading.

use std::ops::Range;

use super::{
    Span, abbreviations,
    words::{fold, is_capitalised, is_function_word, is_word},
};

/// A longer line without a full stop is wrapped prose, not a heading or a list item.
const MAX_HEADING_BYTES: usize = 55;

const LINE_ENDS: [char; 5] = ['\n', '\r', '\u{c}', '\u{2028}', '\u{2029}'];

/// Splits `text` into sentences, as ranges of `tokens`.
pub fn split(text: &str, tokens: &[Span]) -> Vec<Range<usize>> {
    let mut sentences = Vec::new();
    let mut start = 0;
    // This is set while the tokens so far end in a stop and, perhaps, closing marks.
    let mut stopped = false;
    for (index, pair) in tokens.windows(2).enumerate() {
        let token = pair[0].of(text);
        let next = pair[1].of(text);
        let gap = &text[pair[0].end..pair[1].start];
        stopped = matches!(token, "." | "?" | "!" | "..." | "…")
            || (stopped && trails_stop(text, tokens, index));
        let after_stop =
            stopped && !gap.is_empty() && !next.starts_with(char::is_lowercase) && next != ".";
        let line_breaks = gap.matches(LINE_ENDS).count() - gap.matches("\r\n").count();
        let after_heading = line_breaks == 1
            && pair[0].end - tokens[start].start <= MAX_HEADING_BYTES
            && starts_line(text, tokens[start])
            && is_capitalised(next)
            && token != ","
            && !token.ends_with('.')
            && !is_function_word(&fold(token));
        let before_bullet = line_breaks == 1 && matches!(next, "•" | "◦" | "▪" | "*" | "-");
        let after_bullet = token == "•" && starts_line(text, pair[0]);
        if after_stop
            || after_bullet
            || after_heading
            || before_bullet
            || line_breaks > 1
            || (is_word(token) && abbreviations::ends_sentence(token, next))
        {
            sentences.push(start..index + 1);
            (start, stopped) = (index + 1, false);
        }
    }
    if start < tokens.len() {
        sentences.push(start..tokens.len());
    }
    sentences
}

/// Tells whether a token stays with the sentence that it follows, as closing quotes, brackets and
/// citation marks such as `[12]` do.
fn trails_stop(text: &str, tokens: &[Span], index: usize) -> bool {
    matches!(tokens[index].of(text), "\"" | "'" | "”" | "’" | ")" | "]" | "[")
        || tokens[index - 1].of(text) == "["
}

fn starts_line(text: &str, token: Span) -> bool {
    let before = text[..token.start].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with(LINE_ENDS)
}

#[cfg(test)]
mod tests {
    use crate::text::Reading;

    #[test]
    fn ends_sentences_where_a_reader_would() {
        let cases: [&[&str]; 9] = [
            &["Old Mac\r\r", "new windows\r\nwrap here\r\n\r\n", "end"],
            &["Ice melts at 0\u{a0}°C. ", "Limes hold vitamin C. ", "Sailors ate them."],
            &[
                "Dr. R. Amsel weighed grains, e.g. rye, at 3.5 kg in St. Ode. ",
                "She left the U.S. in 1902.",
            ],
            &["He moved to the U.S. ", "The U.S. Navy hired him."],
            &["\"Is it deep?\" she asked. ", "\"It is.\" ", "(Nobody knew.) ", "42 boats sank!"],
            &["Loam holds water.[12] ", "Clay cracks."],
            &[
                "Soils and Water\n",
                "Water leaves through the\nSalt Pans of\nMerrow.\n\n",
                "no stop here\n\n",
                "end",
            ],
            &["Key terms\n", "• ", "loam\n", "• ", "silt"],
            &["J. A. Varn studied E. coli and vitamin C. ", "It took years."],
        ];
        for expected in cases {
            let reading = Reading::new(expected.concat());
            let found: Vec<_> =
                reading.sentences().iter().map(|tokens| reading.phrase(tokens.clone())).collect();
            assert_eq!(found, expected.iter().map(|sentence| sentence.trim()).collect::<Vec<_>>());
        }
    }
}
