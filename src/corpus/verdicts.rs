//! Generated questions with a reader's verdict on each, as JSON lines.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Usable,
    /// Ungrammatical, or untrue to its text.
    Flawed,
    /// Sound, but unclear without its sentence, or a mere echo of it.
    Weak,
    /// Sound, but not answered by its key.
    WrongKey,
}

/// One line of the file: a text, or a question about the last text.
#[derive(Deserialize)]
#[serde(untagged)]
enum Line {
    Judged(Judged),
    Text { text: String },
}

#[derive(Clone, Debug, Deserialize)]
pub struct Judged {
    pub verdict: Verdict,
    pub question: String,
    pub answer: String,
    /// In code points.
    pub answer_start: usize,
}

/// Each text, and its questions.
pub fn parse(file: &str, contents: &str) -> Result<Vec<(String, Vec<Judged>)>> {
    let mut texts: Vec<(String, Vec<Judged>)> = Vec::new();
    for (number, line) in (1..).zip(contents.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let fault = |fault: &str| Error::file(file, format!("line {number} {fault}"));
        match (serde_json::from_str(line), texts.last_mut()) {
            (Ok(Line::Text { text }), _) => texts.push((text, Vec::new())),
            (Ok(Line::Judged(judged)), Some((text, all)))
                if text.contains(judged.answer.trim()) =>
            {
                all.push(judged)
            }
            (Ok(Line::Judged(_)), _) => {
                return Err(fault("has an answer that is in no `text` line above it"));
            }
            (Err(_), _) => {
                return Err(fault(
                    "has neither a `text`, nor a `question`, `answer`, `answer_start` and `verdict` \
                     (usable, flawed, weak or wrong-key)",
                ));
            }
        }
    }
    texts.retain(|(_, questions)| !questions.is_empty());
    Some(texts)
        .filter(|texts| !texts.is_empty())
        .ok_or(Error::file(file, "the file has no verdicts"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_belongs_to_the_text_above_it_and_a_faulty_line_is_named() {
        let text = r#"{"text": "Ada rowed."}"#;
        let question = r#"{"verdict": "wrong-key", "question": "Who rowed?", "answer": "rowed", "answer_start": 4}"#;
        let texts =
            parse("file", &format!("{text}\r\n\r\n{question}\n{question}\n{text}")).unwrap();
        assert_eq!(
            (texts.len(), texts[0].1.len(), texts[0].1[0].verdict),
            (1, 2, Verdict::WrongKey)
        );
        for (contents, cause) in [
            (question.into(), "line 1 has an answer that is in no `text`"),
            (format!("{text}\n{}", question.replace("wrong-key", "good")), "line 2 has neither"),
            (text.into(), "no verdicts"),
        ] {
            let error = parse("file", &contents).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
