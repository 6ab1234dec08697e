//! This module reads and writes SQuAD's JSON.

use std::io::{self, Write};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    json::text_of,
    passage::{Passage, Row, RowFlaw, id_text, is_blank},
};
use crate::text::Span;

#[derive(Deserialize)]
pub struct Article {
    #[serde(default)]
    title: Value,
    paragraphs: Vec<Paragraph>,
}

#[derive(Deserialize)]
struct Paragraph {
    context: Value,
    qas: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    #[serde(default)]
    id: Value,
    #[serde(default)]
    question: Value,
    answers: Option<Vec<Answer>>,
}

#[derive(Deserialize)]
struct Answer {
    text: Value,
    #[serde(default)]
    answer_start: Value,
}

pub fn passages(articles: Vec<Article>) -> impl Iterator<Item = Passage> {
    (1_usize..).zip(articles).flat_map(|(number, Article { title, paragraphs })| {
        let title = Some(text_of(&title))
            .filter(|title| !title.is_empty())
            .unwrap_or_else(|| number.to_string());
        paragraphs.into_iter().map(move |Paragraph { context, qas }| {
            let text = text_of(&context);
            Passage {
                article: Some(title.clone()),
                rows: qas.into_iter().map(|entry| row(entry, &text)).collect(),
                text,
            }
        })
    })
}

fn row(Entry { id, question, answers }: Entry, context: &str) -> Row {
    let located = |answer: &Answer| {
        locate(context, &text_of(&answer.text), offset(&answer.answer_start).unwrap_or(0))
    };
    let mut answers = answers.iter().flatten().map(located);
    let answer = answers.next().unwrap_or(Err(RowFlaw::NoAnswer));
    Row { id, question: text_of(&question), answer, other_answers: answers.flatten().collect() }
}

/// Reads an answer's offset. Tables that went through a spreadsheet or pandas have 12 as "12" or
/// 12.0.
pub fn offset(start: &Value) -> Option<usize> {
    let number = start.as_f64().or_else(|| start.as_str()?.trim().parse().ok())?;
    (number >= 0.0).then_some(number as usize)
}

/// Finds `answer` in `context`. `offset` counts code points. Other tools often count bytes or
/// UTF-16 units, so the nearest occurrence is taken.
pub fn locate(context: &str, answer: &str, offset: usize) -> Result<Span, RowFlaw> {
    let answer = answer.trim();
    if is_blank(context) {
        return Err(RowFlaw::NoText);
    } else if is_blank(answer) {
        return Err(RowFlaw::NoAnswer);
    }
    let stated = context.char_indices().nth(offset).map_or(context.len(), |(at, _)| at);
    let nearest =
        || context.match_indices(answer).map(|(at, _)| at).min_by_key(|at| at.abs_diff(stated));
    let start = context[stated..]
        .starts_with(answer)
        .then_some(stated)
        .or_else(nearest)
        .ok_or(RowFlaw::AnswerNotInText)?;
    Ok(Span::new(start, start + answer.len()))
}

/// Writes SQuAD's JSON, with one paragraph on each line.
pub fn write(passages: &[Passage], out: &mut impl Write) -> io::Result<()> {
    let comma = |index| if index == 0 { "" } else { "," };
    write!(out, r#"{{"version":"1.1","data":["#)?;
    for (index, article) in passages.chunk_by(|one, next| one.article == next.article).enumerate() {
        let title = json!(article[0].article.as_deref().unwrap_or_default());
        write!(out, "{}\n{{\"title\":{title},\"paragraphs\":[", comma(index))?;
        for (index, passage) in article.iter().enumerate() {
            write!(out, "{}\n{}", comma(index), paragraph(passage))?;
        }
        write!(out, "]}}")?;
    }
    writeln!(out, "]}}")
}

fn paragraph(Passage { text, rows, .. }: &Passage) -> Value {
    let answer = |span: &Span| json!({"text": span.of(text), "answer_start": text[..span.start].chars().count()});
    let entry = |row: &Row| {
        let answers: Vec<Value> = row.answer.iter().chain(&row.other_answers).map(answer).collect();
        json!({"id": id_text(&row.id), "question": row.question, "answers": answers})
    };
    json!({"context": text, "qas": rows.iter().map(entry).collect::<Vec<_>>()})
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::rows::tests::parse;

    const SALT: &str = r#"{"data": [{"paragraphs": [{"context": "🌱🌱🌱🌱🌱 salt salt", "qas": [
        {"id": "a", "question": "?", "answers": [{"text": "salt", "answer_start": 11}, {"text": "salt"}]},
        {"id": 7, "question": "?", "answers": [{"text": "salt", "answer_start": 999}]},
        {"question": "?", "answers": [{"text": "wool", "answer_start": 0}]},
        {"id": "d", "question": "?", "answers": []}]}]}]}"#;

    #[test]
    fn offsets_count_code_points_and_unusable_answers_are_marked() {
        let rows = &parse(SALT).unwrap()[0].rows;
        let second = Ok(Span::new(26, 30));
        let answers: Vec<_> = rows.iter().map(|row| row.answer).collect();
        assert_eq!(
            answers,
            [second, second, Err(RowFlaw::AnswerNotInText), Err(RowFlaw::NoAnswer)]
        );
        assert_eq!(
            rows.iter().map(|row| row.id.to_string()).collect::<Vec<_>>(),
            ["\"a\"", "7", "3", "\"d\""]
        );
    }

    #[test]
    fn an_offset_may_be_text_a_float_or_null() {
        for (offset, start) in
            [("\" 11\"", 26), ("11.0", 26), ("\"11.0\"", 26), ("null", 21), ("-1", 21)]
        {
            let rows = &parse(&SALT.replace("11", offset)).unwrap()[0].rows;
            assert_eq!(rows[0].answer, Ok(Span::new(start, start + 4)), "{offset}");
        }
    }

    #[test]
    fn what_is_written_reads_back() {
        let mut passages = parse(SALT).unwrap();
        passages[0].rows.truncate(1);
        let other = Passage { article: Some("A \"title\"".into()), ..passages[0].clone() };
        passages.extend([other.clone(), other]);
        let mut written = Vec::new();
        write(&passages, &mut written).unwrap();
        assert_eq!(parse(str::from_utf8(&written).unwrap()).unwrap(), passages);
    }
}
