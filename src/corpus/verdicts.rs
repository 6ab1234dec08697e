//! Texts with labels on their sentences, on generated questions and on wrong options, as JSON lines.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Usable,
    /// The question is ungrammatical, or untrue to its text.
    Flawed,
    /// The question is sound, but unclear without its sentence, or a mere echo of it.
    Weak,
    /// The question is sound, but not answered by its key.
    WrongKey,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OptionVerdict {
    Plausible,
    Implausible,
    Right,
}

/// How much a teacher wants a question, or one about a sentence. Files have it as 0, 1 or 2.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "u8")]
pub enum Worth {
    Trivia,
    Fair,
    Wanted,
}

impl TryFrom<u8> for Worth {
    type Error = &'static str;

    fn try_from(digit: u8) -> Result<Self, Self::Error> {
        let all = [Self::Trivia, Self::Fair, Self::Wanted];
        all.get(usize::from(digit)).copied().ok_or("a worth is 0, 1 or 2")
    }
}

/// One line of the file: a text, or a question about the last text.
#[derive(Deserialize)]
#[serde(untagged)]
enum Line {
    Question(Judged),
    Text(JudgedText),
}

#[derive(Clone, Debug, Deserialize)]
pub struct JudgedText {
    pub text: String,
    #[serde(default)]
    pub sentences: Vec<RatedSentence>,
    #[serde(skip)]
    pub questions: Vec<Judged>,
}

/// A sentence with its labels. Each pair is a start and an end in the text, in code points.
#[derive(Clone, Debug, Deserialize)]
pub struct RatedSentence {
    pub span: [usize; 2],
    pub worth: Worth,
    pub stands_alone: Option<bool>,
    /// What a teacher would ask for.
    #[serde(default)]
    pub keys: Vec<[usize; 2]>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Judged {
    /// A line that is only about its options has none.
    pub verdict: Option<Verdict>,
    pub worth: Option<Worth>,
    pub question: String,
    pub answer: String,
    /// It counts code points.
    pub answer_start: usize,
    #[serde(default)]
    pub options: BTreeMap<String, OptionVerdict>,
}

impl JudgedText {
    /// Whether the sentences follow one another in the text, each with its keys inside it.
    fn has_sound_spans(&self) -> bool {
        let edges = self.sentences.iter().flat_map(|sentence| sentence.span);
        let holds_keys = |it: &RatedSentence| {
            it.keys.iter().all(|&[start, end]| [it.span[0], start, end, it.span[1]].is_sorted())
        };
        edges.chain([self.text.chars().count()]).is_sorted()
            && self.sentences.iter().all(holds_keys)
    }
}

/// The texts that have any labels.
pub fn parse(file: &str, contents: &str) -> Result<Vec<JudgedText>> {
    let mut texts: Vec<JudgedText> = Vec::new();
    for (number, line) in (1..).zip(contents.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let fault = |fault: &str| Error::file(file, format!("line {number} {fault}"));
        match serde_json::from_str(line) {
            Ok(Line::Text(text)) if text.has_sound_spans() => texts.push(text),
            Ok(Line::Text(_)) => {
                return Err(fault(
                    "has sentences that are out of order or outside its text, or a key outside its \
                     sentence",
                ));
            }
            Ok(Line::Question(judged))
                if judged.verdict.is_some() || !judged.options.is_empty() =>
            {
                let text = texts.last_mut().filter(|it| it.text.contains(judged.answer.trim()));
                let text = text.ok_or(fault("has an answer that is in no `text` line above it"))?;
                text.questions.push(judged);
            }
            _ => {
                return Err(fault(
                    "has neither a `text` with any `sentences` (each a `span` and a `worth` of 0, 1 \
                     or 2), nor a `question`, `answer`, `answer_start` and `verdict` (usable, flawed, \
                     weak or wrong-key) with any `options` (plausible, implausible or right)",
                ));
            }
        }
    }
    texts.retain(|text| !text.questions.is_empty() || !text.sentences.is_empty());
    if texts.is_empty() { Err(Error::file(file, "the file has no verdicts")) } else { Ok(texts) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUESTION: &str = r#"{"verdict": "wrong-key", "question": "Who rowed?", "answer": "rowed", "answer_start": 4}"#;

    #[test]
    fn a_question_belongs_to_the_text_above_it_and_a_faulty_line_is_named() {
        let text = r#"{"text": "Ada rowed."}"#;
        let texts =
            parse("file", &format!("{text}\r\n\r\n{QUESTION}\n{QUESTION}\n{text}")).unwrap();
        assert_eq!((texts.len(), texts[0].questions.len()), (1, 2));
        assert_eq!(texts[0].questions[0].verdict, Some(Verdict::WrongKey));
        for (contents, cause) in [
            (QUESTION.into(), "line 1 has an answer that is in no `text`"),
            (format!("{text}\n{}", QUESTION.replace("wrong-key", "good")), "line 2 has neither"),
            (format!("{text}\n{}", QUESTION.replace("verdict", "label")), "line 2 has neither"),
            (text.into(), "no verdicts"),
        ] {
            let error = parse("file", &contents).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_rated_sentence_must_lie_in_its_text() {
        let line = |sentence| format!(r#"{{"text": "Åda rowed.", "sentences": [{sentence}]}}"#);
        let texts = parse("file", &line(r#"{"span": [0, 10], "worth": 2, "keys": [[0, 3]]}"#));
        assert_eq!(texts.unwrap()[0].sentences[0].worth, Worth::Wanted);
        for (sentence, cause) in [
            (r#"{"span": [0, 11], "worth": 2}"#, "outside its text"),
            (r#"{"span": [4, 10], "worth": 2, "keys": [[0, 3]]}"#, "outside its text"),
            (r#"{"span": [0, 10], "worth": 3}"#, "has neither"),
        ] {
            let error = parse("file", &line(sentence)).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
