//! This module reads pairs of questions that do or do not ask the same, as Quora's are: CSV or TSV,
//! with a row on each line.

use csv::{ReaderBuilder, StringRecord};

use super::sheet::SEPARATORS;
use crate::error::{Error, Result};

const MAX_TITLE_LINES: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    pub questions: [String; 2],
    pub is_duplicate: bool,
    /// `source` is the optional column that says where the pair was gathered.
    pub source: String,
}

/// A `Header` holds the file's separator, and the index of each column that is read.
struct Header {
    separator: u8,
    first: usize,
    second: usize,
    label: usize,
    source: Option<usize>,
}

/// Returns the pairs, and the numbers of the lines that hold none.
pub fn parse(file: &str, text: &str) -> Result<(Vec<Pair>, Vec<usize>)> {
    let text = text.replace("\r\n", "\n");
    let mut lines = (1..).zip(text.split(['\r', '\n']));
    let header = lines.by_ref().take(MAX_TITLE_LINES).find_map(|(_, line)| {
        SEPARATORS.into_iter().find_map(|separator| {
            let names: Vec<String> = cells(line, separator).iter().map(plain_name).collect();
            let column = |name: &str| names.iter().position(|other| other == name);
            Some(Header {
                separator,
                first: column("question1")?,
                second: column("question2")?,
                label: column("isduplicate")?,
                source: column("source"),
            })
        })
    });
    let no_header =
        || Error::file(file, "no header row names `question1`, `question2` and `is_duplicate`");
    let Header { separator, first, second, label, source } = header.ok_or_else(no_header)?;
    let pair = |row: &StringRecord| {
        let question = |column| row.get(column).filter(|cell| !cell.is_empty()).map(String::from);
        let is_duplicate = match row.get(label)?.to_lowercase().as_str() {
            "true" | "yes" => true,
            "false" | "no" => false,
            number => {
                number.parse().ok().filter(|number: &f32| [0.0, 1.0].contains(number))? == 1.0
            }
        };
        let source = source.and_then(|column| row.get(column)).unwrap_or_default().to_lowercase();
        Some(Pair { questions: [question(first)?, question(second)?], is_duplicate, source })
    };
    let mut pairs = Vec::new();
    let mut skipped = Vec::new();
    for (number, row) in lines.map(|(number, line)| (number, cells(line, separator))) {
        match pair(&row) {
            Some(pair) => pairs.push(pair),
            None if row.iter().all(str::is_empty) => {}
            None => skipped.push(number),
        }
    }
    Ok((pairs, skipped))
}

/// Splits one line. Lines are parsed alone, since copies of Quora's file have quotes that are never
/// closed.
fn cells(line: &str, separator: u8) -> StringRecord {
    let mut reader =
        ReaderBuilder::new().delimiter(separator).has_headers(false).from_reader(line.as_bytes());
    let mut row = reader.records().flatten().next().unwrap_or_default();
    row.trim();
    row
}

fn plain_name(name: &str) -> String {
    name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sheet_as_people_save_it_reads_as_a_clean_one() {
        let clean = parse(
            "file",
            "id\tquestion1\tquestion2\tis_duplicate\n7\tWho; why?\tWho is \"he\"?\t1\n",
        )
        .unwrap();
        let saved = "Pairs\r\n\r\nIs duplicate;Question 2;QUESTION 1\r\n;;\rTRUE;\"Who is \"\"he\"\"?\";\"Who; why?\"";
        assert_eq!(parse("file", saved).unwrap(), clean);
        assert_eq!(clean.0[0].questions, ["Who; why?", "Who is \"he\"?"]);
    }

    #[test]
    fn a_flawed_line_costs_only_itself_and_a_missing_column_is_named() {
        let (pairs, skipped) =
            parse("file", "question1,question2,is_duplicate\n\"a,b,1\na,,0\na,b,2\na,b,0").unwrap();
        assert_eq!((pairs.len(), skipped), (1, vec![2, 3, 4]));
        assert!(
            parse("file", "question1,question2\na,b")
                .unwrap_err()
                .to_string()
                .contains("`is_duplicate`")
        );
    }
}
