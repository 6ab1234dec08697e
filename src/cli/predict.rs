use std::path::PathBuf;

use clap::Args;
use pollster::block_on;
use serde::Serialize;

use super::{
    bundles::BuiltIn,
    dataset, extensions,
    models::{Models, moved_to_cpu, with_asker},
    outputs,
    progress::counter,
};
use crate::{
    ask::ModelSet,
    corpus::passage::{self, Passage},
    error::Result,
    text::Reading,
};

/// Enough rows to fill every core with batches of like lengths.
const PASSAGES_AT_ONCE: usize = 200;

#[derive(Serialize)]
struct Line<'a> {
    id: &'a serde_json::Value,
    question: String,
}

#[derive(Args)]
pub struct Predict {
    /// SQuAD JSON, MS MARCO, JSON lines, CSV or TSV; plain or gzipped
    #[arg(long, value_name = "FILE")]
    pub data: PathBuf,
    /// Write the {"id", "question"} lines here, not to standard output
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub models: Models,
}

pub fn run(arguments: &Predict, built_in: BuiltIn) -> Result<()> {
    extensions::check_is_plain(arguments.output.as_deref());
    outputs::check_output(
        arguments.output.as_deref(),
        &arguments.models.inputs().files([&arguments.data]),
    )?;
    let passages = dataset::for_predicting(&arguments.data)?;
    let lines = with_asker(&arguments.models, built_in, None, |asker| {
        let mut lines = Vec::new();
        let bar = counter("Writing", passages.iter().map(|passage| passage.rows.len()).sum());
        for passages in passages.chunks(PASSAGES_AT_ONCE) {
            lines.extend(block_on(predict(asker, passages))?);
            asker.take_gpu_fault().inspect(|fault| bar.suspend(|| moved_to_cpu(fault)));
            bar.set_position(lines.len() as u64);
        }
        Ok(lines)
    })?;
    let output: String =
        lines.iter().map(|line| serde_json::to_string(line).expect("plain data") + "\n").collect();
    outputs::write_result(arguments.output.as_deref(), &output)
}

async fn predict<'a>(asker: &mut ModelSet, passages: &'a [Passage]) -> Result<Vec<Line<'a>>> {
    let readings: Vec<Reading> =
        passages.iter().map(|passage| Reading::new(passage.text.clone())).collect();
    let prompts = asker.prompts(&passage::answers(passages, &readings)).await?;
    let written = asker.write(&prompts.iter().collect::<Vec<_>>(), false).await?;
    let mut written = prompts.iter().zip(written);
    let mut lines = Vec::new();
    for (passage, reading) in passages.iter().zip(&readings) {
        let speller = asker.speller(reading);
        for row in &passage.rows {
            let question = row.answer_tokens(reading).and_then(|answer| {
                let (prompt, wordings) = written.next()?;
                Some(speller.spell(&wordings.first()?.words, prompt, &answer))
            });
            lines.push(Line { id: &row.id, question: question.unwrap_or_default() });
        }
    }
    Ok(lines)
}
