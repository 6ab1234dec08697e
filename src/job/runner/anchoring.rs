//! This module finds a job's results in a reading that may have changed since the job began.

use std::{collections::HashSet, sync::Arc};

use crate::{
    quiz::{Question, Quiz, Source},
    text::{Span, editing::Edit},
};

/// A `Generated` is a question, with the text that its spans point into.
#[derive(Clone)]
pub struct Generated {
    pub question: Question,
    pub text: Arc<str>,
}

impl Generated {
    /// Returns the question as it stands in `quiz`, unless its sentence is not there word for word.
    pub fn placed_in(&self, quiz: &Quiz) -> Option<Question> {
        let Source { answer, sentence } = self.question.source?;
        let found = relocate(sentence, &self.text, &quiz.reading)?;
        if !is_whole_sentence(found, &quiz.reading, sentence, &self.text) {
            return None;
        }
        let moved = |at: usize| (at + found.start).checked_sub(sentence.start);
        let answer = Some(Span::new(moved(answer.start)?, moved(answer.end)?))
            .filter(|it| it.is_in(&quiz.reading))?;
        let mut question = self.question.clone();
        question.source = Some(Source { answer, sentence: found });
        Some(quiz.with_page(question))
    }
}

/// Returns where the words of `span` in `old` stand in `new`, if they are unchanged.
pub fn relocate(span: Span, old: &str, new: &str) -> Option<Span> {
    let words = old.get(span.start..span.end)?;
    if old == new {
        return Some(span);
    }
    let edit = Edit::between(old, new);
    let at = |start: usize| Span::new(start, start + words.len());
    if edit.touches(span) {
        let places = new.match_indices(words).map(|(start, _)| at(start));
        places
            .filter(|place| place.overlaps(edit.inserted()))
            .min_by_key(|place| place.start.abs_diff(span.start))
    } else if span.end <= edit.inserted().start {
        Some(span)
    } else {
        Some(at(span.start + new.len() - old.len()))
    }
}

/// Returns whether no words were joined to either end of a sentence, as "It is a myth that" might
/// be.
fn is_whole_sentence(found: Span, new: &str, former: Span, old: &str) -> bool {
    let last_word = |text: &'_ str| {
        text.trim_end_matches(' ').rsplit(' ').next().unwrap_or_default().to_string()
    };
    let first_word = |text: &'_ str| {
        text.trim_start_matches(' ').split(' ').next().unwrap_or_default().to_string()
    };
    let is_closed =
        |text: &str| text.trim_end_matches(['"', '”', '’', ')']).ends_with(['.', '!', '?', '\n']);
    let before = last_word(&new[..found.start]);
    let after = first_word(&new[found.end..]);
    let starts =
        before.is_empty() || is_closed(&before) || before == last_word(&old[..former.start]);
    let ends_line = after.is_empty() || after.starts_with('\n');
    starts && (ends_line || is_closed(found.of(new)) || after == first_word(&old[former.end..]))
}

/// Returns whether `new` is `old` corrected, shortened or added to, and not another text.
pub fn is_same_reading(old: &str, new: &str) -> bool {
    fn word_pairs(text: &str) -> HashSet<(&str, &str)> {
        text.split_whitespace().zip(text.split_whitespace().skip(1)).collect()
    }
    if old == new {
        return true;
    }
    let untouched = new.len() - Edit::between(old, new).inserted().len();
    if 2 * untouched > old.len().max(new.len()) {
        return true;
    }
    let old = word_pairs(old);
    let new = word_pairs(new);
    2 * old.intersection(&new).count() > old.len().min(new.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quiz::testing::{READING, asking};

    #[test]
    fn a_result_is_placed_only_where_its_sentence_is_unchanged() {
        let generated = Generated { question: asking("When?", "1822"), text: READING.into() };
        let place = |reading: &str| {
            Some(generated.placed_in(&Quiz::new(reading.into()))?.source?.answer.start)
        };
        let both_ends = READING.replace("Ilsa", "Old Élsa").replace("salt", "malt");
        for reading in
            [READING, &format!("É! {READING}"), &both_ends, "Belmor opened a mill in 1822."]
        {
            assert_eq!(place(reading), reading.find("1822"), "{reading}");
        }
        for (words, others) in
            [("1822", "1823"), ("opened", "closed"), ("Belmor", "It is a myth that Belmor")]
        {
            assert_eq!(place(&READING.replace(words, others)), None, "{others}");
        }
        assert_eq!(place("A mill stood here in 1822."), None);
    }

    #[test]
    fn a_corrected_reading_is_the_same_and_another_is_not() {
        let corrected = READING.replace("Ilsa", "Elsa").replace("salt", "malt");
        for same in [
            READING,
            &corrected,
            "Belmor opened a mill in 1822.",
            &format!("{} {READING}", "Rain fell. ".repeat(20)),
        ] {
            assert!(is_same_reading(READING, same), "{same}");
        }
        for other in ["", "I", "In 1604 a mill stood by the Tarn, and the guild sold its salt."] {
            assert!(!is_same_reading(READING, other), "{other}");
        }
    }
}
