//! This module reads a teacher's examples, from whichever kind of file its contents show it to be.

use serde::{Deserialize, de::IgnoredAny};

use super::{
    decode,
    passage::{Passage, id_text},
    record::NEEDED_NAMES,
    rows::{self, HEAD_BYTES},
    sheet, workbook,
};
use crate::{
    error::{Error, Result},
    quiz::Quiz,
    teaching::{Example, ExampleSet, MAX_EXAMPLES, MAX_FILE_BYTES, adapter::Adapter},
    text::Reading,
};

pub fn read(file: &str, bytes: &[u8]) -> Result<ExampleSet> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error::too_large(file, MAX_FILE_BYTES));
    }
    let mut example_set = ExampleSet::default();
    if workbook::begins(bytes) {
        read_workbook(file, bytes, &mut example_set)?;
    } else {
        read_text(file, &decode(file, bytes)?, &mut example_set)?;
    }
    match (example_set.examples.len(), example_set.skipped.len()) {
        (0, 0) => Err(Error::file(file, "the file has no questions")),
        (..=MAX_EXAMPLES, _) => Ok(example_set),
        _ => Err(Error::file(
            file,
            format!("the file has too many examples. The limit is {MAX_EXAMPLES}"),
        )),
    }
}

fn read_workbook(file: &str, bytes: &[u8], example_set: &mut ExampleSet) -> Result<()> {
    let sheets = workbook::sheets(file, bytes)?;
    let mut has_header = false;
    for (name, text) in &sheets {
        let of_sheet = if sheets.len() > 1 { format!(" of “{name}”") } else { String::new() };
        has_header |= read_sheet(file, text, &of_sheet, example_set)?;
    }
    has_header
        .then_some(())
        .ok_or(Error::file(file, format!("no sheet has a header row that names {NEEDED_NAMES}")))
}

/// Returns whether `text` is a sheet of examples.
fn read_sheet(
    file: &str,
    text: &str,
    of_sheet: &str,
    example_set: &mut ExampleSet,
) -> Result<bool> {
    let Some(header) = sheet::find_header(&text[..text.floor_char_boundary(HEAD_BYTES as usize)])
    else {
        return Ok(false);
    };
    if !header.names_question() {
        return Err(Error::file(
            file,
            format!("the header row{of_sheet} has no column named `question`"),
        ));
    }
    sheet::read(file, text, &header, |number, passage| {
        add(example_set, passage, |_| format!("Row {number}{of_sheet}"))
    })?;
    Ok(true)
}

fn read_text(file: &str, text: &str, example_set: &mut ExampleSet) -> Result<()> {
    #[derive(Deserialize)]
    struct Keys {
        questions: Option<Vec<serde_json::Map<String, serde_json::Value>>>,
        quizzes: Option<IgnoredAny>,
    }
    if !rows::begins_json(text) && read_sheet(file, text, "", example_set)? {
        return Ok(());
    }
    match serde_json::from_str(text).ok().filter(|_| text.trim_start().starts_with('{')) {
        Some(Keys { quizzes: Some(_), .. }) => {
            return Err(Error::file(
                file,
                "this is a backup. Restore it in “My quizzes”, or save one quiz to a file",
            ));
        }
        Some(Keys { questions: Some(_), .. }) => {
            let quiz = Quiz::parse(file, text)?;
            let reading = Reading::new(quiz.reading);
            for (number, question) in (1..).zip(&quiz.questions) {
                example_set
                    .add(format!("Question {number}"), Example::of_question(question, &reading));
            }
        }
        _ if Adapter::is_claimed_by(text) => {
            example_set.examples = Adapter::parse(file, text)?.examples
        }
        _ => rows::read(file, text.as_bytes(), |passage| {
            add(example_set, passage, |id| format!("Question {id}"))
        })?,
    }
    Ok(())
}

fn add(
    example_set: &mut ExampleSet,
    Passage { article, text, rows }: Passage,
    place: impl Fn(String) -> String,
) {
    // The file will be refused, and should be so quickly.
    if example_set.examples.len() > MAX_EXAMPLES {
        return;
    }
    let reading = Reading::new(text);
    for row in rows {
        let example = row.answer.map_err(|flaw| flaw.reason()).and_then(|span| {
            let answer = span.of(reading.text());
            // Only SQuAD's format always states the place. Elsewhere it may be merely the first
            // that was found.
            match article.is_none() && reading.find(answer) == Some(span) {
                true => Example::searching(&reading, answer, &row.question),
                false => Example::new(&reading, span, &row.question),
            }
        });
        example_set.add(place(id_text(&row.id)), example);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quiz::testing::quiz;

    fn shown(bytes: &[u8]) -> (Vec<String>, Vec<String>) {
        let ExampleSet { examples, skipped, .. } = read("file", bytes).unwrap();
        let example =
            |example: &Example| format!("{} {}", example.parts().join("|"), example.question);
        (examples.iter().map(example).collect(), skipped.iter().map(ToString::to_string).collect())
    }

    #[test]
    fn flawed_rows_are_listed_by_their_numbers_in_the_spreadsheet() {
        let sheet = "Unit 4\n\nQuestion;Source text;Correct answer\nWho?;\"Rain fell.\nAda ran.\";ada\n\n;;\n\
                     Who?;Ada ran.;Bo\n;Ada ran.;Ada\nWho?;Ada ran.;Ada\nWhat?;Ada ran.;ran";
        for ending in ["\n", "\r\n", "\r"] {
            let (examples, skipped) = shown(sheet.replace('\n', ending).as_bytes());
            assert_eq!(examples, ["|Ada| ran. Who?", "Ada |ran|. What?"]);
            let reasons = [
                "an answer that is not in the text",
                "no question",
                "the same question as an earlier one",
            ];
            assert_eq!(
                skipped,
                Vec::from_iter(
                    (7..).zip(reasons).map(|(row, why)| format!("Row {row} has {why}."))
                )
            );
        }
    }

    #[test]
    fn a_workbook_gives_its_merged_cells_and_numbers_as_they_were_typed() {
        let (examples, skipped) = shown(include_bytes!("../../tests/fixtures/examples.xlsx"));
        let expected = [
            "Zoë opened the mill in |1822|. When did the mill open?",
            "It ground |1,250| sacks, or 71% of the crop. How many sacks did it grind?",
            "It ground 1,250 sacks, or |71%| of the crop. What share did it grind?",
        ];
        assert_eq!(examples, expected);
        assert_eq!(skipped, ["Row 8 of “Unit 4” has no answer."]);
    }

    #[test]
    fn quizzes_and_squad_files_give_examples_too() {
        assert_eq!(
            shown(quiz().to_json().as_bytes()).0[2],
            "|Tarn| exports salt. Who exports salt?"
        );
        let squad = r#"{"data": [{"paragraphs": [{"context": "Salt fell. Salt rose.", "qas": [
            {"question": "What rose?", "answers": [{"text": "Salt", "answer_start": 0}]}, {"id": "b", "question": "Why?"}]}]}]}"#;
        assert_eq!(
            shown(squad.as_bytes()),
            (vec!["|Salt| fell. What rose?".into()], vec!["Question b has no answer.".into()])
        );
    }

    #[test]
    fn a_file_that_cannot_be_used_says_why() {
        let many: String =
            (0..=MAX_EXAMPLES).map(|number| format!("Ada ran.,Ada,Who {number}?\n")).collect();
        for (bytes, cause) in [
            (&b"text,answer\nAda ran.,Ada"[..], "no column named `question`"),
            (b"text,answer,question\n", "no questions"),
            (b"story,reply\na,b", "no header row"),
            (b"text,answer,question\ncaf\xe9,a,b", "not UTF-8"),
            (br#"{"version": 1, "quizzes": {}}"#, "a backup"),
            (b"PK\x03\x04 cut short", "XLSX"),
            (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "XLSX"),
            (format!("text,answer,question\n{many}").as_bytes(), "The limit is 5000"),
            (&vec![b' '; MAX_FILE_BYTES + 1], "The limit is 20 MB"),
        ] {
            let error = read("file", bytes).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
