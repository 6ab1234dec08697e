//! SQuAD's JSON.

use std::ops::Range;

use serde::Deserialize;

use crate::{
    error::{Error, Result},
    text::{Reading, Span},
};

pub struct Passage {
    pub text: String,
    pub rows: Vec<Row>,
}

pub struct Row {
    /// As the file has it: a string or a number. Rows without one are numbered.
    pub id: serde_json::Value,
    pub question: String,
    /// The first answer, unless there is none or it is not in the passage.
    answer: Option<Span>,
}

impl Row {
    /// `reading` is the row's passage.
    pub fn answer_tokens(&self, reading: &Reading) -> Option<Range<usize>> {
        reading.tokens_in(self.answer?)
    }
}

/// The answers of all rows that have one, in order. `readings` are those of `passages`.
pub fn answers<'a>(passages: &[Passage], readings: &'a [Reading]) -> Vec<(&'a Reading, Range<usize>)> {
    let rows =
        passages.iter().zip(readings).flat_map(|(passage, reading)| passage.rows.iter().map(move |row| (row, reading)));
    rows.filter_map(|(row, reading)| Some((reading, row.answer_tokens(reading)?))).collect()
}

#[derive(Deserialize)]
struct File {
    data: Vec<Article>,
}

#[derive(Deserialize)]
struct Article {
    paragraphs: Vec<Paragraph>,
}

#[derive(Deserialize)]
struct Paragraph {
    context: String,
    qas: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    id: Option<serde_json::Value>,
    #[serde(default)]
    question: String,
    #[serde(default)]
    answers: Vec<Answer>,
}

#[derive(Deserialize)]
struct Answer {
    text: String,
    /// In code points.
    #[serde(default)]
    answer_start: i64,
}

pub fn parse(file: &str, json: &str) -> Result<Vec<Passage>> {
    let File { data } =
        serde_json::from_str(json).map_err(|fault| Error::file(file, format!("not valid SQuAD JSON: {fault}")))?;
    let mut count = 0;
    let passages = data.into_iter().flat_map(|article| article.paragraphs).map(|Paragraph { context, qas }| {
        let rows = qas.into_iter().map(|entry| {
            count += 1;
            let answer = entry.answers.first().and_then(|answer| locate(answer, &context));
            Row { id: entry.id.unwrap_or_else(|| count.into()), question: entry.question, answer }
        });
        Passage { rows: rows.collect(), text: context }
    });
    let passages = passages.collect();
    if count == 0 { Err(Error::file(file, "the file has no questions")) } else { Ok(passages) }
}

/// Files made by other tools often count bytes or UTF-16 units, so the nearest occurrence is taken.
fn locate(answer: &Answer, context: &str) -> Option<Span> {
    let text = Some(answer.text.trim()).filter(|text| !text.is_empty())?;
    let offset = usize::try_from(answer.answer_start).unwrap_or(0);
    let stated = context.char_indices().nth(offset).map_or(context.len(), |(at, _)| at);
    let occurrences = context.match_indices(text).map(|(at, _)| at);
    let start =
        if context[stated..].starts_with(text) { stated } else { occurrences.min_by_key(|at| at.abs_diff(stated))? };
    Some(Span::new(start, start + text.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_count_code_points_and_unusable_answers_are_marked() {
        let json = r#"{"data": [{"paragraphs": [{"context": "🌱🌱🌱🌱🌱 salt salt", "qas": [
            {"id": "a", "question": "?", "answers": [{"text": "salt", "answer_start": 11}]},
            {"id": 7, "question": "?", "answers": [{"text": "salt", "answer_start": 999}]},
            {"question": "?", "answers": [{"text": "wool", "answer_start": 0}]},
            {"id": "d", "question": "?", "answers": []}]}]}]}"#;
        let rows = &parse("file", json).unwrap()[0].rows;
        let second = Some(Span::new(26, 30));
        assert_eq!(rows.iter().map(|row| row.answer).collect::<Vec<_>>(), [second, second, None, None]);
        assert_eq!(rows.iter().map(|row| row.id.to_string()).collect::<Vec<_>>(), ["\"a\"", "7", "3", "\"d\""]);
    }
}
