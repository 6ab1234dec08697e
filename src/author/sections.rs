//! Spreading questions over the whole text.

use std::ops::Range;

use super::facts::{Fact, Facts};
use crate::clean::shapes::heading_level;
use crate::text::{
    Reading, Span, WINDOW,
    words::{PRONOUNS, fold, is_capitalised, is_function_word, is_word},
};

/// The token ranges of the sentences that state something, outside the `skipped` passages.
pub fn statements(reading: &Reading, skipped: &[Span]) -> Vec<Range<usize>> {
    let pieces = |sentence: &Range<usize>| {
        let end = sentence.end;
        sentence.clone().step_by(WINDOW).map(move |start| start..end.min(start + WINDOW))
    };
    let mut statements: Vec<_> = reading.sentences().iter().flat_map(pieces).collect();
    statements.retain(|tokens| is_statement(&reading.words(tokens.clone())));
    // Where there is nothing else, a short line without a stop is a sentence that was typed without
    // one.
    let is_heading = |tokens: &Range<usize>| {
        looks_like_title(&reading.words(tokens.clone())) || heads_prose(reading, tokens)
    };
    if !statements.iter().all(is_heading) {
        statements.retain(|tokens| !is_heading(tokens));
    }
    statements.retain(|tokens| {
        !skipped.iter().any(|passage| passage.overlaps(reading.span(tokens.clone())))
    });
    statements
}

/// A run of statements, which is to give one question.
pub struct Section {
    pub tokens: Range<usize>,
    /// The most promising first.
    pub unread: Vec<Range<usize>>,
    /// Of the statements that have been read, each after its worth.
    pub untried: Vec<(f32, Fact)>,
    pub is_served: bool,
}

/// Cuts the statements into at most `count` runs of like length. Those that hold one of the `taken`
/// answers are left out if there are enough others, and else read last.
pub fn divide(reading: &Reading, facts: &Facts, taken: &[Span], count: usize) -> Vec<Section> {
    let Facts { statements, centrality, .. } = facts;
    let is_used = |tokens: &Range<usize>| {
        taken.iter().any(|answer| answer.overlaps(reading.span(tokens.clone())))
    };
    let unused = Vec::from_iter(statements.iter().filter(|tokens| !is_used(tokens)).cloned());
    let statements = if unused.len() >= count { &unused } else { statements };
    let count = count.min(statements.len());
    let section = |index: usize| {
        let mut unread = statements
            [index * statements.len() / count..(index + 1) * statements.len() / count]
            .to_vec();
        let tokens = unread[0].start..unread[unread.len() - 1].end;
        unread.sort_by_cached_key(|tokens| {
            let has_key_term = centrality.key_terms_in(tokens).next().is_some();
            let promise = 10 * promise(&reading.words(tokens.clone()))
                + (40.0 * centrality.of(tokens.clone())) as i32;
            (is_used(tokens), !has_key_term, -promise)
        });
        Section { tokens, unread, untried: Vec::new(), is_served: false }
    };
    (0..count).map(section).collect()
}

fn is_statement(words: &[&str]) -> bool {
    words.iter().filter(|word| is_word(word)).count() >= 3 && !words.contains(&"?")
}

/// Whether it is a short paragraph without a stop, above one that has a sentence or a list.
fn heads_prose(reading: &Reading, tokens: &Range<usize>) -> bool {
    let text = reading.text();
    let span = reading.span(tokens.clone());
    let is_paragraph = span.start == 0 || text[..span.start].ends_with("\n\n");
    let next = text[span.end..].strip_prefix("\n\n").and_then(|rest| rest.lines().next());
    is_paragraph
        && heading_level(span.of(text)).is_some()
        && next.is_some_and(|line| heading_level(line).is_none())
}

fn looks_like_title(words: &[&str]) -> bool {
    let has_capital_or_is_minor =
        |word: &&str| !word.starts_with(char::is_lowercase) || is_function_word(word);
    !words.iter().any(|word| word.ends_with(['.', '!']))
        && (words.len() <= 4 || words.iter().all(has_capital_or_is_minor))
}

/// Short sentences that stand on their own and name or explain something give the best questions.
fn promise(words: &[&str]) -> i32 {
    let stands_alone = !PRONOUNS.contains(&fold(words[0]).as_str());
    let names_something = words[1..].iter().any(|word| {
        is_capitalised(word) || word.starts_with(char::is_numeric) || *word == "called"
    });
    let explains = words
        .iter()
        .any(|word| matches!(*word, "is" | "are" | "called" | "known" | "because" | "refers"));
    2 * i32::from(words.contains(&"."))
        + 2 * i32::from(stands_alone)
        + i32::from((7..=32).contains(&words.len()))
        + i32::from(names_something)
        + i32::from(explains)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{author::facts::centrality::Centrality, models::vocabulary::Vocabulary};

    #[test]
    fn a_heading_in_sentence_case_and_a_bullet_are_no_part_of_a_statement() {
        let reading = Reading::new(
            "How the boats were lost at sea\n\n• The storm broke every oar\n\nAda rowed home."
                .into(),
        );
        let found: Vec<_> =
            statements(&reading, &[]).into_iter().map(|tokens| reading.phrase(tokens)).collect();
        assert_eq!(found, ["The storm broke every oar", "Ada rowed home."]);
    }

    #[test]
    fn sections_cover_the_text_and_put_self_contained_statements_first() {
        let reading = Reading::new(
            "It sank there. Ada rowed home. Why did she row? How the Boats Were Lost\n\nThe oar broke. It was old."
                .into(),
        );
        let phrases = |section: Section| {
            section.unread.into_iter().map(|tokens| reading.phrase(tokens)).collect::<Vec<_>>()
        };
        let sections = |skipped: &[Span], taken: &[Span], count| {
            let centrality = Centrality::new(&reading, &[], &Vocabulary::new(Vec::new()));
            divide(
                &reading,
                &Facts::new(&reading, statements(&reading, skipped), centrality),
                taken,
                count,
            )
            .into_iter()
            .map(phrases)
            .collect::<Vec<_>>()
        };
        assert_eq!(
            sections(&[], &[], 2),
            [["Ada rowed home.", "It sank there."], ["The oar broke.", "It was old."]]
        );
        assert_eq!((sections(&[], &[], 50).len(), sections(&[], &[], 0).len()), (4, 0));
        let [sank, ada] = ["sank", "Ada"].map(|word| reading.find(word).unwrap());
        assert_eq!(sections(&[sank], &[ada], 1), [["The oar broke.", "It was old."]]);
        assert_eq!(
            sections(&[sank], &[ada], 3).concat(),
            ["Ada rowed home.", "The oar broke.", "It was old."]
        );
    }
}
