//! This module reads rows of text, answer and question, in whichever format a file's contents show
//! it to have.

use std::io::{BufRead, Read};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{
    json,
    passage::Passage,
    record::{NEEDED_NAMES, Record},
    sheet,
    squad::{self, Article},
};
use crate::error::{Error, Result};

/// `HEAD_BYTES` says how much of a file shows its format.
pub const HEAD_BYTES: u64 = 1 << 16;
const FORMATS: &str = "SQuAD JSON, MS MARCO, JSON lines, CSV or TSV";

/// An `Object` is a whole SQuAD file, or one row.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Object {
    data: Option<Vec<Article>>,
    #[serde(flatten)]
    values: Map<String, Value>,
}

/// Gives `take` the passages in order, as they are read. `text` must be valid UTF-8.
pub fn read(file: &str, mut text: impl BufRead, mut take: impl FnMut(Passage)) -> Result<()> {
    let unreadable = |fault| Error::file(file, fault);
    let mut head_bytes = Vec::new();
    text.by_ref().take(HEAD_BYTES).read_to_end(&mut head_bytes).map_err(unreadable)?;
    let head = head_bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let mut text = head_bytes.as_slice().chain(text);

    let mut count = 0;
    let mut take = |mut passage: Passage| {
        for row in &mut passage.rows {
            count += 1;
            if row.id.is_null() || row.id == "" {
                row.id = count.into();
            }
        }
        take(passage);
    };
    // A row that lacks a key is only a flawed row, unless no row has it.
    let mut has_names = None;
    let mut passage_of = |record: Record| {
        has_names = has_names.max(Some(record.is_complete()));
        record.passage()
    };
    if begins_columns(head) {
        // They wait in temporary files, which a browser lacks.
        #[cfg(not(feature = "cli"))]
        return Err(Error::file(
            file,
            "the page does not read JSON that is laid out by columns. Save it as CSV",
        ));
        #[cfg(feature = "cli")]
        super::columns::read(file, text, |record| take(passage_of(record)))?;
    } else if begins_json(head) {
        let take_object = |Object { data, values }| match data {
            Some(articles) => squad::passages(articles).for_each(&mut take),
            None => take(passage_of(values.into_iter().collect())),
        };
        json::each_object(text, take_object)
            .map_err(|fault| json::error(file, "SQuAD JSON or JSON lines", fault))?;
    } else if let Some(header) = sheet::find_header(head) {
        let mut whole = String::new();
        text.read_to_string(&mut whole).map_err(unreadable)?;
        sheet::read(file, &whole, &header, |_, passage| take(passage))?;
    } else {
        let fault = match head.lines().find(|line| !line.trim().is_empty()) {
            Some(line) => format!(
                "it begins with `{line:.60}`, and has no header row that names {NEEDED_NAMES}"
            ),
            None => "it is empty".into(),
        };
        return Err(Error::file(file, format!("this is not {FORMATS}: {fault}")));
    }
    if has_names == Some(false) {
        Err(Error::file(
            file,
            format!("the JSON has neither SQuAD's key `data`, nor the keys {NEEDED_NAMES}"),
        ))
    } else if count == 0 {
        Err(Error::file(file, "the file has no questions"))
    } else {
        Ok(())
    }
}

/// Returns whether the first value of the object that `head` begins is an object of numbered rows.
fn begins_columns(head: &str) -> bool {
    let parts: Vec<String> =
        head.split('"').take(4).map(|part| part.split_whitespace().collect()).collect();
    matches!(&parts[..], [open, _, between, row] if open == "{" && between == ":{" && row.parse::<u64>().is_ok())
}

/// Returns whether `head` opens an object or an array of them. A bracket is not enough, since a
/// sheet's title may begin with one.
pub fn begins_json(head: &str) -> bool {
    head.trim_start().trim_start_matches('[').trim_start().starts_with(['{', ']'])
}

#[cfg(test)]
pub mod tests {
    use serde_json::json;

    use super::*;
    use crate::corpus::passage::{RowFlaw, id_text};

    pub fn parse(text: &str) -> Result<Vec<Passage>> {
        let mut passages = Vec::new();
        read("file", text.as_bytes(), |passage| passages.push(passage))?;
        Ok(passages)
    }

    /// Returns each row as "id text [answer] question", or as its flaw.
    fn shown(text: &str) -> Vec<Result<String, RowFlaw>> {
        let show = |Passage { text, rows, .. }: Passage| {
            rows[0].answer.map(|span| {
                format!("{} {text} [{}] {}", id_text(&rows[0].id), span.of(&text), rows[0].question)
            })
        };
        parse(text).unwrap().into_iter().map(show).collect()
    }

    #[test]
    fn ones_own_rows_read_the_same_however_they_are_saved() {
        let first =
            json!({"text": "Zoë sold salt, \"dry\".", "answer": "Salt", "question": "What?"});
        let second = json!({"Context": "It fell in 1604.", "ANSWER": 1604, "Question ": "When?", "note": null});
        for text in [
            "text,answer,question\n\"Zoë sold salt, \"\"dry\"\".\",Salt,What?\nIt fell in 1604.,1604,When?",
            "text, answer, question\n\"Zoë sold salt, \"\"dry\"\".\", \"Salt\", \"What?\"\nIt fell in 1604., 1604, When?\n",
            "[Draft] Quiz;;\r\n;;\r\n;Question;Passage;Answer;\r\n;What?;Zoë sold salt, \"dry\".; Salt ;\r\n;;\r\n;When?;It fell in 1604.;1604;\r\n",
            "TEXT\tANSWER\tQUESTION\rZoë sold salt, \"dry\".\tSalt\tWhat?\r\rTEXT\tANSWER\tQUESTION\rIt fell in 1604.\t1604\tWhen?\r",
            &format!("{first}\r\n \r\n{second}\n"),
            &format!("{:#}", json!([first, second])),
            r#"{"text": {"0": "Zoë sold salt, \"dry\".", "1": "It fell in 1604."}, "other": 5,
                "answer": {"0": "Salt", "1": "1604"}, "question": {"0": "What?", "1": "When?"}}"#,
        ] {
            let expected =
                ["1 Zoë sold salt, \"dry\". [salt] What?", "2 It fell in 1604. [1604] When?"];
            assert_eq!(shown(text), expected.map(|row| Ok(row.into())), "{text}");
        }
    }

    #[test]
    fn an_offset_chooses_among_occurrences() {
        for text in [
            "text,answer,answer_start\nsalt and salt,salt,9.0",
            r#"{"context": "salt and salt", "answers": {"text": ["salt"], "answer_start": [9]}}"#,
            r#"{"context": "salt and salt", "answers": [{"text": "salt", "answer_start": 9}]}"#,
        ] {
            assert_eq!(parse(text).unwrap()[0].rows[0].answer.unwrap().start, 9, "{text}");
        }
    }

    #[test]
    fn a_sheets_flawed_rows_say_why() {
        let rows = shown("text,answer,question\n,a,Q\nmiller,,Q\nmiller,mill,Q\nsalt, salt,salt,Q");
        assert_eq!(
            rows,
            [RowFlaw::NoText, RowFlaw::NoAnswer, RowFlaw::AnswerNotInText, RowFlaw::ExtraCells]
                .map(Err)
        );
    }

    #[test]
    fn both_layouts_of_ms_marco_give_spans_of_selected_passages() {
        let query = |id: usize, answers: &[&str], selected: usize| {
            let results = [
                (0, "Tarn has salt."),
                (selected, "It has no wool."),
                (selected, "Salt is mined."),
            ]
            .map(|(mark, text)| json!({"is_selected": mark, "url": "", "passage_text": text}));
            json!({"query_id": id, "query": "q", "answers": answers, "passages": results, "wellFormedAnswers": "[]"})
        };
        let queries = [
            query(50, &["rock", "salt."], 1),
            query(51, &["No Answer Present."], 0),
            query(52, &["salt"], 0),
            query(53, &["No"], 1),
            query(54, &["Tarn"], 1),
        ];
        let mut columns = json!({});
        for (row, query) in queries.iter().enumerate() {
            query
                .as_object()
                .unwrap()
                .iter()
                .for_each(|(name, cell)| columns[name][row.to_string()] = cell.clone());
        }
        let mut expected = vec![Ok("50 Salt is mined. [Salt] q".into())];
        expected.extend(
            [
                RowFlaw::NoAnswer,
                RowFlaw::NoSelectedPassage,
                RowFlaw::YesOrNo,
                RowFlaw::AnswerNotInText,
            ]
            .map(Err),
        );
        assert_eq!(shown(&queries.map(|query| format!("{query}\n")).concat()), expected);
        assert_eq!(shown(&columns.to_string()), expected);
    }

    #[test]
    fn faults_name_their_cause() {
        for (text, fault) in [
            ("story,reply\na,b", "begins with `story,reply`, and has no header row"),
            ("text,answer,Answer\na,a,a", "two columns are named `Answer`"),
            ("Title\r\ntext,answer\r\na,a\r\n\r\n\"b,b\r\nc,c\r\n", "line 5: a quote is opened"),
            ("text,answer,question\n", "no questions"),
            ("{\"story\": \"a\"}", "nor the keys `text`"),
            ("{\"text\": \"a\", \"answer\": \"a\"}\n{\"text\": oops}", "line 2"),
            ("{\"text\": \"a\", \"answer\": \"a\"}\n7", "expected an object at line 2"),
            (
                r#"{"text": {"0": "a", "1": "b"}, "answer": {"0": "a"}}"#,
                "same rows, from row \"1\"",
            ),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(fault), "{error}");
        }
    }
}
