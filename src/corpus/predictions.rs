//! This module reads what `askwright predict` writes: JSON lines of `id` and `question`.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use super::{json, passage::id_text};
use crate::error::{Error, Result};

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Line {
    id: Value,
    /// The question may be null, but not missing.
    #[serde(deserialize_with = "Option::deserialize")]
    question: Option<String>,
}

/// Returns the questions, by the text of their ids.
pub fn parse(file: &str, text: &str) -> Result<HashMap<String, String>> {
    let mut lines = Vec::new();
    json::each_object(text.as_bytes(), |line: Line| lines.push(line))
        .map_err(|fault| json::error(file, "JSON lines of `id` and `question`", fault))?;
    let mut questions = HashMap::new();
    for Line { id, question } in lines {
        let question = question.unwrap_or_default();
        if questions
            .insert(id_text(&id), question.clone())
            .is_some_and(|earlier| earlier != question)
        {
            return Err(Error::file(
                file,
                format!("the id {id} has two different questions. Each row needs its own id"),
            ));
        }
    }
    Ok(questions)
}
