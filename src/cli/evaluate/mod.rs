//! `askwright evaluate` scores predicted questions.

pub mod args;
mod report;
mod test_set;

use std::{path::Path, sync::Arc};

use self::{
    args::{Evaluate, Protocol},
    report::ScoreReport,
    test_set::TestSet,
};
use super::{bundles::BuiltIn, outputs, progress::notice};
use crate::{
    checksum::sha256,
    error::Result,
    metrics::{bootstrap, questions::Counts},
    models::{any::load_generator, vocabulary::Vocabulary},
    nn::device::cpu,
};

pub fn run(arguments: &Evaluate, built_in: BuiltIn) -> Result<()> {
    let test_set = TestSet::read(arguments)?;
    let vocabulary = vocabulary(arguments.model.as_deref(), built_in)?;
    let estimate = |path: &Path| -> Result<_> {
        let predictions = test_set.read_predictions(path)?;
        let counts = (test_set.groups.iter()).map(|group| {
            Counts::of_row(&predictions[group.first_row], &group.references, vocabulary.as_deref())
        });
        Ok(bootstrap::estimate(&counts.collect::<Vec<_>>(), arguments.resamples, arguments.seed))
    };
    let report = ScoreReport {
        scores: estimate(&arguments.predictions)?,
        compared: arguments.compare.as_deref().map(estimate).transpose()?,
        rows: test_set.groups.len(),
        signature: signature(arguments, &test_set, vocabulary.as_deref()),
    };
    outputs::write_result(None, &if arguments.json { report.json() } else { report.table() })
}

fn vocabulary(model: Option<&Path>, built_in: BuiltIn) -> Result<Option<Arc<Vocabulary>>> {
    match built_in.open(model.unwrap_or(Path::new("hybrid"))) {
        Err(_) if model.is_none() => {
            notice(
                "This build has no built-in model, so OOV words are not scored. Name one with --model.",
            );
            Ok(None)
        }
        bundle => Ok(load_generator(&bundle?, None, &cpu())?.vocabulary()),
    }
}

/// Returns all that the figures depend on, besides the predictions.
fn signature(arguments: &Evaluate, test_set: &TestSet, vocabulary: Option<&Vocabulary>) -> String {
    let short_hash = |text: String| sha256(text.as_bytes())[..8].to_string();
    let references = serde_json::to_string(
        &test_set.groups.iter().map(|group| &group.references).collect::<Vec<_>>(),
    );
    format!(
        "protocol:{}|refs:{}|{}|smooth:none|meteor:exact+stem|vocab:{}|bs:{}|seed:{}|version:{}",
        if arguments.protocol == Protocol::Grouped { "grouped" } else { "single" },
        short_hash(references.expect("plain data")),
        if arguments.data.is_some() { "tok:ptb|case:lc" } else { "tok:none|case:mixed" },
        vocabulary
            .map_or("none".into(), |vocabulary| short_hash(vocabulary.spellings().join("\n"))),
        arguments.resamples,
        arguments.seed,
        env!("CARGO_PKG_VERSION"),
    )
}
