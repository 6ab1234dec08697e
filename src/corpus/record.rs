//! This module defines one row of named values: a row of a sheet, a line of JSON, or a query of MS
//! MARCO.

use serde_json::Value;

use super::{
    json::text_of,
    passage::{Passage, Row, RowFlaw, is_blank},
    squad,
};
use crate::text::{Reading, Span, words::fold};

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Id,
    Text,
    Answer,
    Start,
    Question,
    /// `Passages` are MS MARCO's search results, of which some are selected.
    Passages,
}

/// Where a file has two names of one field, the earlier here counts.
const NAMES: [(&str, Field); 22] = [
    ("id", Field::Id),
    ("queryid", Field::Id),
    ("context", Field::Text),
    ("passage", Field::Text),
    ("text", Field::Text),
    ("paragraph", Field::Text),
    ("sentence", Field::Text),
    ("reading", Field::Text),
    ("sourcetext", Field::Text),
    ("readingtext", Field::Text),
    ("passagetext", Field::Text),
    ("support", Field::Text),
    ("answer", Field::Answer),
    ("answers", Field::Answer),
    ("correctanswer", Field::Answer),
    ("answertext", Field::Answer),
    ("answerstart", Field::Start),
    ("question", Field::Question),
    ("questions", Field::Question),
    ("query", Field::Question),
    ("questiontext", Field::Question),
    ("passages", Field::Passages),
];

pub const NEEDED_NAMES: &str = "`text` (or `context` or `passage`), `answer` and `question`";
const MARCO_NO_ANSWER: &str = "No Answer Present.";

/// Returns a column's place in [`NAMES`]. Letter case, spaces and punctuation do not count.
fn rank(name: &str) -> Option<usize> {
    let name: String = fold(name).chars().filter(|letter| letter.is_alphanumeric()).collect();
    NAMES.iter().position(|(known, _)| *known == name)
}

pub fn field(name: &str) -> Option<Field> {
    rank(name).map(|rank| NAMES[rank].1)
}

/// Refuses two columns of one name, which leave open which is meant.
pub fn check_names<'a>(names: impl Iterator<Item = &'a str>) -> Result<(), String> {
    let mut seen = [false; NAMES.len()];
    for name in names {
        if rank(name).is_some_and(|rank| std::mem::replace(&mut seen[rank], true)) {
            return Err(format!("two columns are named `{}`. Rename one", name.trim()));
        }
    }
    Ok(())
}

#[derive(Default)]
pub struct Record([Option<Value>; NAMES.len()]);

impl<S: AsRef<str>> FromIterator<(S, Value)> for Record {
    fn from_iter<I: IntoIterator<Item = (S, Value)>>(values: I) -> Self {
        let mut record = Self::default();
        for (name, value) in values {
            if let Some(rank) = rank(name.as_ref()) {
                record.0[rank] = Some(value);
            }
        }
        record
    }
}

impl Record {
    fn get(&self, field: Field) -> Option<&Value> {
        NAMES
            .iter()
            .zip(&self.0)
            .filter(|((_, named), _)| *named == field)
            .find_map(|(_, value)| value.as_ref())
    }

    fn value(&self, field: Field) -> &Value {
        self.get(field).unwrap_or(&Value::Null)
    }

    /// Returns whether it names what a question is written from.
    pub fn is_complete(&self) -> bool {
        self.get(Field::Passages).is_some()
            || self.get(Field::Text).and(self.get(Field::Answer)).is_some()
    }

    /// Returns a passage of one row.
    pub fn passage(&self) -> Passage {
        let (text, answer) = match self.value(Field::Passages) {
            Value::Null => {
                let text = text_of(self.value(Field::Text)).trim().to_string();
                let answer = self.answer_in(&text);
                (text, answer)
            }
            results => match self.answer_in_selected(results) {
                Ok((text, answer)) => (text, Ok(answer)),
                Err(flaw) => (String::new(), Err(flaw)),
            },
        };
        let id = self.value(Field::Id).clone();
        let question = text_of(self.value(Field::Question)).trim().into();
        Passage {
            article: None,
            text,
            rows: vec![Row { id, question, answer, other_answers: Vec::new() }],
        }
    }

    /// Returns each answer's text and offset. Hugging Face's SQuAD has a list of texts beside a
    /// list of offsets.
    fn answers(&self) -> Vec<(String, Option<usize>)> {
        let mut answers = Vec::new();
        for answer in listed(self.value(Field::Answer)) {
            let (texts, starts) = match answer {
                Value::Object(_) => (&answer["text"], &answer["answer_start"]),
                _ => (answer, self.value(Field::Start)),
            };
            let mut starts = listed(starts).iter().map(squad::offset);
            answers
                .extend(listed(texts).iter().map(|text| (text_of(text), starts.next().flatten())));
        }
        answers.retain(|(text, _)| !is_blank(text) && text != MARCO_NO_ANSWER);
        answers
    }

    fn answer_in(&self, text: &str) -> Result<Span, RowFlaw> {
        let answers = self.answers();
        if is_blank(text) {
            return Err(RowFlaw::NoText);
        } else if answers.is_empty() {
            return Err(RowFlaw::NoAnswer);
        }
        let find = |(answer, start): &(String, Option<usize>)| {
            let stated = start.and_then(|start| squad::locate(text, answer, start).ok());
            stated.or_else(|| {
                let reading = Reading::new(text.into());
                reading.find(answer).or_else(|| find_number(&reading, answer))
            })
        };
        answers.iter().find_map(find).ok_or(RowFlaw::AnswerNotInText)
    }

    /// Returns the first selected passage that holds an answer.
    fn answer_in_selected(&self, results: &Value) -> Result<(String, Span), RowFlaw> {
        let mut answers = self.answers();
        let selected: Vec<_> =
            listed(results).iter().filter(|result| is_selected(result)).collect();
        if answers.is_empty() {
            return Err(RowFlaw::NoAnswer);
        } else if selected.is_empty() {
            return Err(RowFlaw::NoSelectedPassage);
        }
        // A passage that happens to hold the word "no" does not hold that answer.
        answers.retain(|(answer, _)| {
            !matches!(fold(answer.trim().trim_end_matches('.')).as_str(), "yes" | "no")
        });
        let find = |result: &Value| {
            let reading = Reading::new(text_of(&result["passage_text"]));
            answers
                .iter()
                .find_map(|(answer, _)| reading.find(answer))
                .map(|span| (reading.text().to_string(), span))
        };
        selected.into_iter().find_map(find).ok_or(if answers.is_empty() {
            RowFlaw::YesOrNo
        } else {
            RowFlaw::AnswerNotInText
        })
    }
}

/// Finds a number by its value. A spreadsheet stores "1,250" as 1250, "2.50" as 2.5 and "71%" as
/// 0.71.
fn find_number(reading: &Reading, answer: &str) -> Option<Span> {
    let wanted = answer.parse::<f64>().ok()?;
    let words = reading.words(0..reading.tokens().len());
    (0..words.len()).find_map(|at| {
        let is_percentage = words.get(at + 1) == Some(&"%");
        let number = words[at].replace(',', "").parse::<f64>().ok()?
            / if is_percentage { 100.0 } else { 1.0 };
        ((number - wanted).abs() < 1e-9)
            .then(|| reading.span(at..at + 1 + usize::from(is_percentage)))
    })
}

pub fn is_selected(result: &Value) -> bool {
    let mark = &result["is_selected"];
    mark.as_bool().unwrap_or_else(|| squad::offset(mark) == Some(1))
}

fn listed(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
