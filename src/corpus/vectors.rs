//! This module reads word vectors in GloVe's text format: a word and its numbers on each line.

use std::{collections::HashMap, io::BufRead};

use crate::{
    error::{Error, Result},
    models::vocabulary::Vocabulary,
    text::words::fold,
};

pub struct Vectors {
    pub width: usize,
    /// The vectors are keyed by the words' ids.
    pub rows: HashMap<usize, Vec<f32>>,
}

/// Returns the vectors of the vocabulary's words. Where a word comes in several letter cases, the
/// first counts.
pub fn parse(file: &str, text: impl BufRead, vocabulary: &Vocabulary) -> Result<Vectors> {
    let mut width = None;
    let mut rows = HashMap::new();
    for (line, row) in (1_usize..).zip(text.lines()) {
        let row = row.map_err(|fault| Error::file(file, fault))?;
        // The files of word2vec and fastText begin with the two sizes of their table.
        let are_sizes = || {
            row.split_ascii_whitespace().map(|size| size.parse::<usize>().is_ok()).eq([true, true])
        };
        if row.trim().is_empty() || (width.is_none() && are_sizes()) {
            continue;
        }
        let width = *width.get_or_insert_with(|| row.split_ascii_whitespace().count() - 1);
        let mut fields = row.split_ascii_whitespace();
        let Some(id) = fields
            .next()
            .and_then(|word| vocabulary.get(&fold(word)))
            .filter(|id| !rows.contains_key(id))
        else {
            continue;
        };
        let numbers: Option<Vec<f32>> = fields
            .map(|number| number.parse().ok().filter(|number: &f32| number.is_finite()))
            .collect();
        let fault = || {
            Error::file(
                file,
                format!(
                    "line {line}: expected a word and {width} numbers, with spaces between them, and then LF or CRLF"
                ),
            )
        };
        rows.insert(id, numbers.filter(|numbers| numbers.len() == width).ok_or_else(fault)?);
    }
    let width = width.unwrap_or(0);
    if rows.is_empty() || width < 2 {
        return Err(Error::file(
            file,
            "no line has a word of the training data, followed by its vector's numbers",
        ));
    }
    Ok(Vectors { width, rows })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_known_words_and_names_a_bad_line() {
        let vocabulary = Vocabulary::new(vec!["salt".into(), "Tarn".into()]);
        let vectors = parse(
            "file",
            "3 2\r\n\r\nwool 5 6\r\ntarn 1 -2.5\r\nTARN 9 9\r\n".as_bytes(),
            &vocabulary,
        )
        .unwrap();
        assert_eq!((vectors.width, vectors.rows), (2, HashMap::from([(1, vec![1.0, -2.5])])));
        let error = parse("file", "tarn 1 2\nsalt 1 NaN".as_bytes(), &vocabulary).err().unwrap();
        assert!(error.to_string().starts_with("file: line 2: expected a word and 2 numbers"));
    }
}
