//! This module derives the typed answers that count from a question's key and accepted answers,
//! whenever it leaves the page.
//!
//! `www/student.js` overlooks differences of spelling as it marks. Other platforms overlook only
//! capitals, so they are given a list. `tests/fixtures/marking.json` holds both to the same cases.

mod articles;
mod spellings;

use self::{articles::without_article, spellings::plain_spellings};
use crate::quiz::Question;

impl Question {
    /// Returns the key and the accepted answers, as the teacher sees them.
    pub(super) fn given_answers(&self) -> Vec<&str> {
        [self.answer.as_str()].into_iter().chain(self.variants()).collect()
    }

    /// Returns what `student.js` needs beside the key. It takes a capital "A" for a letter, so an
    /// answer in which that is an article is listed without it too.
    pub(super) fn other_answers(&self) -> Vec<&str> {
        let with_capital = self
            .given_answers()
            .into_iter()
            .filter(|it| self.kind.is_typed() && it.starts_with('A'));
        let bare = with_capital.filter_map(|answer| without_article(answer, &self.sentence));
        self.variants().into_iter().chain(bare).collect()
    }

    /// Returns every spelling to accept. A platform with little room takes the first few, so the
    /// given answers lead, and then each gives its likeliest spelling in turn.
    pub(super) fn typed_answers(&self) -> Vec<String> {
        let mut ranked: Vec<(usize, String)> = Vec::new();
        for answer in self.given_answers() {
            let mut spellings = vec![answer.to_string()];
            let bare = without_article(answer, &self.sentence);
            spellings.extend(bare.map(String::from));
            spellings.extend(bare.into_iter().chain([answer]).flat_map(plain_spellings));
            ranked.extend(distinct(spellings).into_iter().enumerate());
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        distinct(ranked.into_iter().map(|(_, spelling)| spelling))
    }
}

fn distinct(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut kept = Vec::new();
    for text in texts {
        if !text.is_empty() && !kept.contains(&text) {
            kept.push(text);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use crate::quiz::{Kind, Question};

    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Case {
        key: String,
        sentence: String,
        /// `told` is what the students' page is told beside the key.
        told: Vec<String>,
        /// `listed` holds all that the exports list beside the key.
        listed: Vec<String>,
        wrong: Vec<String>,
    }

    fn asking(answer: &str) -> Question {
        Question { answer: answer.into(), ..Question::new(Kind::ShortAnswer) }
    }

    #[test]
    fn each_key_of_the_table_has_its_spellings_and_no_wrong_one() {
        let cases: Vec<Case> =
            serde_json::from_str(include_str!("../../../tests/fixtures/marking.json")).unwrap();
        assert!(cases.len() > 50);
        let mut faults = Vec::new();
        for mut case in cases {
            let question = Question { sentence: case.sentence, ..asking(&case.key) };
            assert_eq!(question.other_answers(), case.told, "{}", case.key);
            let mut listed = question.typed_answers();
            assert_eq!(listed.remove(0), case.key);
            let is_wrong = |it: &String| {
                case.wrong.iter().any(|wrong| wrong.to_lowercase() == it.to_lowercase())
            };
            listed.sort();
            case.listed.sort();
            if listed != case.listed || listed.iter().any(is_wrong) {
                faults.push(format!("{}: {listed:?}", case.key));
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    #[test]
    fn the_given_answers_come_first_and_then_the_plainest_of_each() {
        let question =
            Question { accepted: vec!["St. Ode’s".into(), " ".into()], ..asking("6,650 m³") };
        assert_eq!(
            question.typed_answers()[..4],
            ["6,650 m³", "St. Ode’s", "6,650 m3", "St. Ode's"]
        );
        assert_eq!(question.typed_answers()[4..6], ["6650 m3", "St Odes"]);
    }

    #[test]
    fn spellings_follow_a_corrected_key_and_stay_few() {
        let mut question = asking("6,650 km");
        question.answer = "6,695 km".into();
        assert_eq!(question.typed_answers(), ["6,695 km", "6695 km"]);
        question.answer = "The “São Brás” co-operative’s 1,000 m², 5% & 3 °C, etc.".into();
        assert!((10..=70).contains(&question.typed_answers().len()));
    }
}
