//! This module describes how the model came to each word of a question.

use std::{collections::BTreeMap, fmt, ops::Range};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// `sentence` holds the words that the model read.
    pub sentence: Vec<String>,
    /// `answer` is the range of those words that is the answer.
    pub answer: Range<usize>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub word: String,
    /// The probability is conditional on the question's earlier words.
    pub probability: f32,
    /// `modes` holds each mode's share of that probability.
    pub modes: BTreeMap<Mode, f32>,
    /// `plain_attention` is a weight for each word of the sentence, if the model has such an
    /// attention.
    pub plain_attention: Option<Vec<f32>>,
    pub position_attention: Option<Vec<f32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    Vocabulary,
    Copy,
    QuestionWord,
}

impl Mode {
    /// The modes are in the order of the model's switch.
    pub const ALL: [Self; 3] = [Self::Vocabulary, Self::Copy, Self::QuestionWord];

    pub fn name(self) -> &'static str {
        match self {
            Self::Vocabulary => "vocabulary",
            Self::Copy => "copy",
            Self::QuestionWord => "question word",
        }
    }
}

impl Step {
    /// Returns the mode with the largest share, and that share.
    pub fn main_mode(&self) -> (Mode, f32) {
        let largest = self.modes.iter().max_by(|left, right| left.1.total_cmp(right.1));
        largest.map_or((Mode::Vocabulary, 0.0), |(&mode, &share)| (mode, share))
    }

    /// Returns the attentions that the model has, by name.
    pub fn attentions(&self) -> impl Iterator<Item = (&'static str, &[f32])> {
        let both = [("plain", &self.plain_attention), ("position-aware", &self.position_attention)];
        both.into_iter().filter_map(|(name, weights)| Some((name, weights.as_deref()?)))
    }
}

impl Explanation {
    /// Returns the two words that `weights` favour most, such as `guild 62%, founded 20%`.
    pub fn favourites(&self, weights: &[f32]) -> String {
        let mut ranked: Vec<(&String, f32)> =
            self.sentence.iter().zip(weights.iter().copied()).collect();
        ranked.sort_by(|left, right| right.1.total_cmp(&left.1));
        let shown = ranked
            .iter()
            .take(2)
            .enumerate()
            .filter(|(rank, (_, weight))| *rank == 0 || *weight >= 0.1);
        shown
            .map(|(_, (word, weight))| format!("{word} {:.0}%", 100.0 * weight))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// The display is a table with a row for each word.
impl fmt::Display for Explanation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let names = self
            .steps
            .iter()
            .take(1)
            .flat_map(Step::attentions)
            .map(|(name, _)| format!("{name} attention"));
        let mut rows: Vec<Vec<String>> =
            vec![["word".into(), "mode".into()].into_iter().chain(names).collect()];
        rows.extend(self.steps.iter().map(|step| {
            let (mode, share) = step.main_mode();
            let looked_at = step.attentions().map(|(_, weights)| self.favourites(weights));
            [step.word.clone(), format!("{} {:.0}%", mode.name(), 100.0 * share)]
                .into_iter()
                .chain(looked_at)
                .collect()
        }));
        let width = |column: usize| {
            rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0) + 2
        };
        for row in &rows {
            let line: String = row
                .iter()
                .enumerate()
                .map(|(column, cell)| format!("{cell:0$}", width(column)))
                .collect();
            writeln!(formatter, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
