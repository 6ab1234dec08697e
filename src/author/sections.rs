//! Spreading questions over the whole text.

use std::ops::Range;

use super::{draft::Draft, facts::Facts};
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

/// A section has at least this many statements, so that each question is the best of several.
const MIN_STATEMENTS: usize = 12;
/// A section may give up one in so many of its questions, rounded up, unless it has more than so
/// many statements.
const YIELDED_EVERY: usize = 4;
const MAX_UNASKED: usize = 32;

/// A run of statements, with its share of the questions.
pub struct Section {
    tokens: Range<usize>,
    /// These statements are in order of their promise.
    pub unread: Vec<Range<usize>>,
    /// These are bare drafts from the statements that have been read.
    pub untried: Vec<Draft>,
    /// So many questions of its share are still to come.
    pub owed: usize,
    /// So many of its share may go to other sections, if those have better questions.
    pub may_yield: usize,
}

impl Section {
    pub fn holds(&self, draft: &Draft) -> bool {
        self.tokens.contains(&draft.fact.tokens().start)
    }

    /// Takes up to `count` of the unread statements, and returns them in the reading's order.
    pub fn read_on(&mut self, count: usize) -> Vec<Range<usize>> {
        let mut next = Vec::from_iter(self.unread.drain(..count.min(self.unread.len())));
        next.sort_by_key(|tokens| tokens.start);
        next
    }
}

/// Cuts the statements into runs of like length, which share `questions` evenly. Statements that
/// hold one of the `taken` answers are left out if there are enough others, and else read last.
pub fn divide(reading: &Reading, facts: &Facts, taken: &[Span], questions: usize) -> Vec<Section> {
    let Facts { statements, centrality, .. } = facts;
    let is_used = |tokens: &Range<usize>| {
        taken.iter().any(|answer| answer.overlaps(reading.span(tokens.clone())))
    };
    let unused = Vec::from_iter(statements.iter().filter(|tokens| !is_used(tokens)).cloned());
    let statements = if unused.len() >= questions { &unused } else { statements };
    let count = (statements.len() / MIN_STATEMENTS).max(1).min(questions).min(statements.len());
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
        let owed = (index + 1) * questions / count - index * questions / count;
        let may_yield = if unread.len() > MAX_UNASKED { 0 } else { owed.div_ceil(YIELDED_EVERY) };
        Section { tokens, unread, untried: Vec::new(), owed, may_yield }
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

/// Guesses which sentences to read first in a section that is too long for the checker to rate.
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

    fn divided(
        reading: &Reading,
        skipped: &[Span],
        taken: &[Span],
        questions: usize,
    ) -> Vec<Section> {
        let centrality = Centrality::new(reading, &[], &Vocabulary::new(Vec::new()));
        let facts = Facts::new(reading, statements(reading, skipped), centrality);
        divide(reading, &facts, taken, questions)
    }

    #[test]
    fn sections_share_the_statements_and_the_questions_evenly() {
        let reading = Reading::new("Ada rowed home. ".repeat(40));
        let shares = |questions| {
            let sections = divided(&reading, &[], &[], questions);
            Vec::from_iter(sections.iter().map(|section| (section.unread.len(), section.owed)))
        };
        assert_eq!(shares(10), [(13, 3), (13, 3), (14, 4)]);
        assert_eq!(shares(2), [(20, 1), (20, 1)]);
        assert_eq!(shares(0), []);
    }

    #[test]
    fn self_contained_statements_are_read_first_and_used_ones_last() {
        let text = "It sank there. Ada rowed home. Why did she row? How the Boats Were Lost\n\n\
                    The oar broke. It was old.";
        let reading = Reading::new(text.into());
        let [sank, ada] = ["sank", "Ada"].map(|word| reading.find(word).unwrap());
        let unread = |skipped: &[Span], taken: &[Span], questions| {
            let section = divided(&reading, skipped, taken, questions).remove(0);
            Vec::from_iter(section.unread.into_iter().map(|tokens| reading.phrase(tokens)))
        };
        assert_eq!(unread(&[], &[], 2)[2..], ["It sank there.", "It was old."]);
        assert_eq!(unread(&[sank], &[ada], 1), ["The oar broke.", "It was old."]);
        assert_eq!(
            unread(&[sank], &[ada], 3),
            ["The oar broke.", "It was old.", "Ada rowed home."]
        );
    }
}
