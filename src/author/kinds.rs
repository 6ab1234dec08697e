//! The wordings that quote a fact's sentence: a fill-in, and a true or false claim.

use super::{facts::Fact, grounds::claims::Change};
use crate::{
    quiz::{FALSE, GAP, Kind, Source, TRUE, Wording},
    text::{
        Reading, Span,
        words::{capitalised, is_capitalised},
    },
};

/// A question keeps at most this many false claims to choose from.
const FALSE_CLAIMS: usize = 2;

fn wording(kind: Kind, question: &str, answer: &str) -> Wording {
    let question = question.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    Wording { kind, question, answer: answer.into(), ..Wording::default() }
}

/// Words the sentence with a gap wherever it has the answer.
pub fn fill_in(reading: &Reading, source: Source) -> Wording {
    let text = reading.text();
    let Source { answer, sentence } = source;
    let answer_start = answer.start.clamp(sentence.start, sentence.end);
    let before = &text[sentence.start..answer_start];
    let after = &text[answer.end.min(sentence.end)..sentence.end];
    let hidden = |part: &str| hide(part, answer.of(text));
    wording(Kind::FillIn, &format!("{}{GAP}{}", hidden(before), hidden(after)), answer.of(text))
}

/// Words the sentence of `fact` as a true claim, and as a false one for each of the first
/// `changes`.
pub fn claims(
    reading: &Reading,
    fact: &Fact,
    changes: &[Change],
    is_false_first: bool,
) -> Vec<Wording> {
    let text = reading.text();
    let sentence = reading.span(fact.tree.tokens(fact.tree.places()));
    let falsified = |change: &Change| {
        let changed = reading.span(fact.tree.tokens(change.places.clone()));
        let claim = join(&text[sentence.start..changed.start], &change.text)
            + &text[changed.end..sentence.end];
        wording(Kind::TrueFalse, &claim, FALSE)
    };
    let mut claims = Vec::from_iter(changes.iter().take(FALSE_CLAIMS).map(falsified));
    claims.insert(
        usize::from(is_false_first).min(claims.len()),
        wording(Kind::TrueFalse, sentence.of(text), TRUE),
    );
    claims
}

/// Puts a gap wherever `text` has `phrase`.
fn hide(text: &str, phrase: &str) -> String {
    let mut text = text.to_string();
    while let Some(Span { start, end }) = Reading::new(text.clone()).find(phrase) {
        text.replace_range(start..end, GAP);
    }
    text
}

/// Joins a sentence's start to `option`, with the capital or the "a" or "an" that it needs.
pub fn join(before: &str, option: &str) -> String {
    let last_word = before.split_whitespace().next_back();
    match last_word {
        None => capitalised(option),
        Some(article @ ("a" | "an" | "A" | "An")) => {
            let opening = &before[..before.trim_end().len() - article.len()];
            let starts = |starts: &[&str]| {
                starts.iter().any(|start| option.to_lowercase().starts_with(start))
            };
            let opens_with_vowel =
                starts(&["a", "e", "i", "o", "u", "hour", "honor", "honest", "heir"])
                    && !starts(&["uni", "use", "ura", "ure", "uri", "ute", "eu", "one "]);
            let ending = if opens_with_vowel { "n" } else { "" };
            format!("{opening}{}{ending} {option}", if is_capitalised(article) { 'A' } else { 'a' })
        }
        Some(_) => format!("{before}{option}"),
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::author::syntax::testing::tree;

    #[test]
    fn a_fill_in_hides_every_occurrence() {
        let reading = Reading::new("Ferrite is a ceramic,\nand ferrite is not ferritic.".into());
        let source = Source {
            answer: reading.find("Ferrite").unwrap(),
            sentence: Span::new(0, reading.text().len()),
        };
        assert_eq!(
            fill_in(&reading, source).question,
            "_____ is a ceramic, and _____ is not ferritic."
        );
    }

    #[test]
    fn a_false_claim_reads_as_well_as_the_true_one() {
        let reading = Reading::new("Ferrite is a ceramic.".into());
        let rows = "Ferrite NN 4 nsubj _; is VBZ 4 cop _; a DT 4 det _; ceramic NN 0 root _; \
            . . 4 punct _";
        let fact = Fact { tree: Rc::new(tree(0, rows)), places: 0..1, is_term: false };
        let claimed = |places, text: &str| {
            let claims = claims(&reading, &fact, &[Change { places, text: text.into() }], true);
            Vec::from_iter(
                claims.iter().map(|claim| format!("{}: {}", claim.answer, claim.question)),
            )
        };
        assert_eq!(
            claimed(3..4, "alloy"),
            ["False: Ferrite is an alloy.", "True: Ferrite is a ceramic."]
        );
        assert_eq!(claimed(3..4, "unit")[0], "False: Ferrite is a unit.");
        assert_eq!(claimed(0..1, "clay")[0], "False: Clay is a ceramic.");
    }
}
