//! This module reads CoNLL-U, with Penn tags in XPOS and entities as `NER=B-DATE` in MISC. Any
//! label may be `_`.

use crate::{
    error::{Error, Result},
    text::{
        tags::{Dependency, EntityTag, Pos, Relation},
        tokens::tokenize,
    },
};

/// The parser's time is cubic in a sentence's length, and its memory square.
const MAX_WORDS: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: String,
    pub space_after: bool,
    pub pos: Option<Pos>,
    pub entity: Option<EntityTag>,
    pub dependency: Option<Dependency>,
}

pub type Sentence = Vec<Word>;

pub fn parse(file: &str, text: &str) -> Result<Vec<Sentence>> {
    let mut sentences = Vec::new();
    let mut sentence = Sentence::new();
    for (line, row) in (1..).zip(text.lines().chain([""])) {
        let fault = |fault: String| Error::file(file, format!("line {line}: {fault}"));
        if !row.trim().is_empty() {
            sentence.extend(parse_row(row, sentence.len()).map_err(fault)?);
        } else if sentence.len() > MAX_WORDS {
            return Err(fault(format!(
                "the sentence that ends here has more than {MAX_WORDS} words"
            )));
        } else if sentence
            .iter()
            .filter_map(|word| word.dependency)
            .any(|dependency| dependency.head >= sentence.len())
        {
            return Err(fault("the sentence that ends here has a HEAD past its last word".into()));
        } else if !sentence.is_empty() {
            sentences.push(std::mem::take(&mut sentence));
        }
    }
    let is_labelled =
        |word: &Word| word.pos.is_some() || word.entity.is_some() || word.dependency.is_some();
    if sentences.iter().flatten().any(is_labelled) {
        Ok(sentences)
    } else {
        Err(Error::file(
            file,
            "the file has no labelled sentences. CoNLL-U has one word on each line, and lines that end in LF or CRLF",
        ))
    }
}

/// Returns `None` for a comment, a multi-word token or an empty node.
fn parse_row(row: &str, place: usize) -> Result<Option<Word>, String> {
    if row.starts_with('#') {
        return Ok(None);
    }
    let columns: Vec<&str> = row.trim_end().split('\t').map(str::trim).collect();
    let &[id, text, _, _, pos, _, head, relation, _, misc] = &columns[..] else {
        return Err(format!(
            "CoNLL-U has 10 columns with tabs between them, but this line has {}",
            columns.len()
        ));
    };
    if id.contains(['-', '.']) {
        return Ok(None);
    }
    if id.parse() != Ok(place + 1) {
        return Err(format!("the ID is `{id}`, but word {} comes next", place + 1));
    }
    let known = |label| Some(label).filter(|&label| label != "_");
    let pos =
        known(pos).map(|pos| Pos::named(pos).ok_or(format!("`{pos}` is not a Penn Treebank tag")));
    let entity = misc.split('|').find_map(|note| note.strip_prefix("NER="));
    let entity = entity.map(|tag| {
        EntityTag::named(tag).ok_or(format!("`{tag}` is not an OntoNotes tag such as B-DATE"))
    });
    let dependency = known(head).map(|head| {
        let head: usize = head.parse().map_err(|_| format!("the HEAD `{head}` is not a number"))?;
        let universal = || Relation::named(relation.split(':').next()?);
        let relation = Relation::named(relation)
            .or_else(universal)
            .ok_or(format!("`{relation}` is not a Universal Dependencies relation"))?;
        Ok::<_, String>(Dependency { head: head.checked_sub(1).unwrap_or(place), relation })
    });
    Ok(Some(Word {
        text: text.into(),
        space_after: !misc.contains("SpaceAfter=No"),
        pos: pos.transpose()?,
        entity: entity.transpose()?,
        dependency: dependency.transpose()?,
    }))
}

/// Joins the words that our tokenizer keeps whole ("15", "-", "year"), so that the tagger meets
/// them in training.
pub fn retokenize(sentence: &Sentence) -> Sentence {
    let mut text = String::new();
    let mut starts = Vec::new();
    for word in sentence {
        starts.push(text.len());
        text.extend([word.text.as_str(), if word.space_after { " " } else { "" }]);
    }
    let tokens = tokenize(&text);
    let mut groups: Vec<std::ops::Range<usize>> = Vec::new();
    let mut group_of = Vec::new();
    for (place, &start) in starts.iter().enumerate() {
        let is_inside_token = tokens
            .get(tokens.partition_point(|token| token.end <= start))
            .is_some_and(|token| token.start < start);
        match groups.last_mut() {
            Some(group) if is_inside_token => group.end += 1,
            _ => groups.push(place..place + 1),
        }
        group_of.push(groups.len() - 1);
    }
    let join = |group: &std::ops::Range<usize>| {
        let parts = &sentence[group.clone()];
        let leads = |&place: &usize| {
            sentence[place]
                .dependency
                .is_some_and(|link| link.head == place || !group.contains(&link.head))
        };
        let last_word =
            || group.clone().rfind(|&place| crate::text::words::is_word(&sentence[place].text));
        let main = &sentence[group.clone().find(leads).or_else(last_word).unwrap_or(group.start)];
        Word {
            text: parts.iter().map(|part| part.text.as_str()).collect(),
            space_after: parts[parts.len() - 1].space_after,
            pos: main.pos,
            entity: parts
                .iter()
                .filter_map(|part| part.entity)
                .find(|tag| tag.entity().is_some())
                .or(main.entity),
            dependency: main
                .dependency
                .map(|link| Dependency { head: group_of[link.head], ..link }),
        }
    };
    groups.iter().map(join).collect()
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// Returns CoNLL-U from rows of "FORM XPOS HEAD DEPREL MISC", with semicolons between them.
    pub fn table(rows: &str) -> String {
        let row = |(id, row): (usize, &str)| {
            let [form, pos, head, relation, misc] = row.split(' ').collect::<Vec<_>>()[..] else {
                panic!("{row}")
            };
            format!("{id}\t{form}\t_\t_\t{pos}\t_\t{head}\t{relation}\t_\t{misc}\n")
        };
        (1..).zip(rows.split("; ")).map(row).collect()
    }

    #[test]
    fn joins_hyphenated_words_and_mends_the_tree() {
        let split = table(
            "A DT 5 det _; 15 CD 4 nummod SpaceAfter=No; - HYPH 2 punct SpaceAfter=No; year NN 5 compound _; term NN 0 root _",
        );
        let whole = table("A DT 3 det _; 15-year NN 3 compound _; term NN 0 root _");
        assert_eq!(
            retokenize(&parse("file", &split).unwrap()[0]),
            parse("file", &whole).unwrap()[0]
        );
    }

    #[test]
    fn faults_name_their_line() {
        for (text, fault) in [
            ("# text\n1\tonly three\tcolumns".into(), "file: line 2: CoNLL-U has 10 columns"),
            (table("A DT 0 root _; b NOUN 1 dep _"), "file: line 2: `NOUN` is not a Penn"),
            (table("A DT 9 det _"), "file: line 2: the sentence that ends here has a HEAD past"),
            (table("A DT _ _ NER=B-PER"), "file: line 1: `B-PER` is not an OntoNotes"),
            (String::new(), "file: the file has no labelled sentences"),
        ] {
            let error = parse("file", &text).unwrap_err().to_string();
            assert!(error.starts_with(fault), "{error}");
        }
    }
}
