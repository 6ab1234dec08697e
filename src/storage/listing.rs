//! This module finds quizzes in the library, and tells them apart.

use std::collections::{BTreeMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::quizzes::{Entries, record::Entry};
use crate::{quiz::Quiz, text::words::fold};

/// Returns all that a search looks through in a quiz, in the form that [`matches`] takes.
pub fn searchable(quiz: &Quiz) -> String {
    let questions = quiz.questions.iter().flat_map(|it| {
        [&it.question, &it.answer, &it.feedback]
            .into_iter()
            .chain(&it.distractors)
            .chain(&it.accepted)
    });
    let texts = [&quiz.title, &quiz.instructions, &quiz.reading].into_iter().chain(questions);
    texts.map(|text| unaccented(text)).collect::<Vec<_>>().join("\n")
}

/// Returns whether every word of `query` is in a [`searchable`] text.
pub fn matches(searchable: &str, query: &str) -> bool {
    unaccented(query).split_whitespace().all(|word| searchable.contains(word))
}

/// Returns `text` as it is typed in a hurry on an English keyboard.
fn unaccented(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let folded = Vec::from_iter(text.split_whitespace().map(fold)).join(" ");
    let mut plain = String::with_capacity(folded.len());
    for letter in folded.nfkd() {
        match letter {
            '\u{300}'..='\u{36f}' => {}
            'æ' => plain += "ae",
            'œ' => plain += "oe",
            'ß' => plain += "ss",
            'þ' => plain += "th",
            'đ' | 'ð' => plain.push('d'),
            'ı' => plain.push('i'),
            'ł' => plain.push('l'),
            'ø' => plain.push('o'),
            'ς' => plain.push('σ'),
            '–' | '—' | '−' => plain.push('-'),
            other => plain.extend(other.to_lowercase()),
        }
    }
    plain
}

/// Returns the names of the quizzes that are not deleted.
pub fn names(entries: &Entries) -> HashSet<String> {
    entries.values().filter_map(Entry::live).map(|record| record.quiz.name()).collect()
}

/// Returns `name (tag)`, or else the first of `name (tag 2)`, `name (tag 3)` and so on that is not
/// `taken`.
pub fn tagged(name: &str, tag: &str, taken: &HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{name} ({tag} {number})"));
    let mut titles = std::iter::once(format!("{name} ({tag})")).chain(numbered);
    titles.find(|title| !taken.contains(title)).expect("there is no last number")
}

/// Returns the title for a copy of the quiz called `name`, which may itself be a copy.
pub fn copy_title(name: &str, entries: &Entries) -> String {
    let is_tag_end = |rest: &str| {
        rest.strip_suffix(')').is_some_and(|it| it.is_empty() || it.trim().parse::<u32>().is_ok())
    };
    let original = name
        .rsplit_once(" (copy")
        .filter(|(_, rest)| is_tag_end(rest))
        .map_or(name, |(start, _)| start);
    let mut taken = names(entries);
    taken.insert(name.into());
    tagged(original, "copy", &taken)
}

/// Returns what the list calls each quiz that is not deleted, by key. Later namesakes get a number,
/// but keep their titles.
pub fn labels(entries: &Entries) -> BTreeMap<String, String> {
    let mut taken = names(entries);
    let mut seen = HashSet::new();
    let mut labels = BTreeMap::new();
    for (key, record) in entries.iter().filter_map(|(key, entry)| Some((key, entry.live()?))) {
        let mut label = record.quiz.name();
        if !seen.insert(label.clone()) {
            let mut numbered = (2..).map(|number| format!("{label} ({number})"));
            label = numbered.find(|it| taken.insert(it.clone())).expect("there is no last number");
        }
        labels.insert(key.clone(), label);
    }
    labels
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::testing::{entries, quiz};

    #[test]
    fn a_search_covers_all_that_a_teacher_wrote_whatever_its_accents() {
        let mut quiz = quiz("Année scolaire");
        quiz.instructions =
            "Łódź, Straße, cœur, CO₂, 1914–1918, Sa\u{303}o Paulo, İzmir, l’eau, ΟΔΟΣ".into();
        quiz.questions[0].distractors = vec!["Zanzibar".into()];
        quiz.questions[1].feedback = "See the appendix.".into();
        quiz.questions[2].accepted = vec!["Tarnish".into()];
        let text = searchable(&quiz);
        let found = "annee|ANNÉE|Anne\u{301}e|zanzibar|appendix|tarnish|lodz|strasse|coeur|co2|1914-1918|são|sao|izmir|l'eau|οδός| SALT  gùild |";
        for query in found.split('|') {
            assert!(matches(&text, query), "{query}");
        }
        for query in ["annees", "salt pepper", "anneescolaire"] {
            assert!(!matches(&text, query), "{query}");
        }
    }

    #[test]
    fn each_copy_has_a_title_of_its_own() {
        let library = entries(&["Tarn", "Tarn (copy)", "Tarn (copy 2)", "Law (copyright)"]);
        let titles = ["Tarn", "Tarn (copy)", "Tarn (copy 2)", "Law (copyright)"]
            .map(|name| copy_title(name, &library));
        assert_eq!(
            titles,
            ["Tarn (copy 3)", "Tarn (copy 3)", "Tarn (copy 3)", "Law (copyright) (copy)"]
        );
    }

    #[test]
    fn namesakes_are_told_apart_in_the_list() {
        let labels = labels(&entries(&["Tarn", "Tarn", "Tarn (2)", "Belmor", "Tarn"]));
        assert_eq!(
            Vec::from_iter(labels.values()),
            ["Tarn", "Tarn (3)", "Tarn (2)", "Belmor", "Tarn (4)"]
        );
    }
}
