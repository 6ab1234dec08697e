//! This module formats scores as a table, and as JSON.

use std::collections::BTreeMap;

use serde_json::json;

use crate::metrics::{bootstrap::Estimate, round};

const JSON_VERSION: u32 = 1;
const LABELS: [(&str, &str); 10] = [
    ("bleu1", "BLEU-1"),
    ("bleu2", "BLEU-2"),
    ("bleu3", "BLEU-3"),
    ("bleu4", "BLEU-4"),
    ("rouge_l", "ROUGE-L"),
    ("meteor_exact_stem", "METEOR (exact+stem)"),
    ("sqwr", "SQWR"),
    ("oov_precision", "OOV precision"),
    ("oov_recall", "OOV recall"),
    ("length_ratio", "Length ratio"),
];

pub struct ScoreReport {
    pub scores: BTreeMap<String, Estimate>,
    /// `compared` holds the scores of `--compare`, on the same resamples.
    pub compared: Option<BTreeMap<String, Estimate>>,
    pub rows: usize,
    pub signature: String,
}

impl ScoreReport {
    pub fn json(&self) -> String {
        let mut report =
            json!({"version": JSON_VERSION, "rows": self.rows, "signature": self.signature});
        for (name, score) in &self.scores {
            report[name] = round(score.value).into();
            report["intervals"][name] = json!(score.interval().map(round));
            if let Some(compared) = &self.compared {
                let difference = score.minus(&compared[name]);
                report["comparison"][name] = json!({
                    "other": round(compared[name].value),
                    "difference": round(difference.value),
                    "interval": difference.interval().map(round),
                    "p": (1e5 * difference.p_value()).round() / 1e5,
                });
            }
        }
        format!("{report}\n")
    }

    pub fn table(&self) -> String {
        let with_interval = |estimate: &Estimate| {
            let [low, high] = estimate.interval().map(round);
            format!("{:>12.2}{:>19}", round(estimate.value), format!("{low:.2} to {high:.2}"))
        };
        let mut table = format!("{:19}{:>12}{:>19}", "", "Score", "95% interval");
        if self.compared.is_some() {
            table += &format!("{:>9}{:>12}{:>19}{:>9}", "Other", "Difference", "95% interval", "p");
        }
        for (name, label) in LABELS {
            let Some(score) = self.scores.get(name) else { continue };
            table += &format!("\n{label:19}{}", with_interval(score));
            if let Some(compared) = &self.compared {
                let other = round(compared[name].value);
                let difference = score.minus(&compared[name]);
                table += &format!(
                    "{other:>9.2}{}{:>9.5}",
                    with_interval(&difference),
                    difference.p_value()
                );
            }
        }
        format!("{table}\n\nRows: {}\nSignature: {}\n", self.rows, self.signature)
    }
}
