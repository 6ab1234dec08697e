//! `askwright predict`: writes one question for each row of a data file, unchecked.

use std::path::PathBuf;

use clap::Args;
use pollster::block_on;
use serde::Serialize;

use super::{
    bundles::BuiltIn,
    dataset, extensions,
    models::{Models, moved_to_cpu, with_models},
    outputs,
    progress::counter,
};
use crate::{
    ask::ModelSet,
    corpus::passage::{self, Passage},
    error::Result,
    models::generator::Request,
    text::Reading,
};

/// So many passages have enough rows to fill every core with batches of like lengths.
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
    let lines = with_models(&arguments.models, built_in, &[], |models| {
        let mut lines = Vec::new();
        let bar = counter("Writing", passages.iter().map(|passage| passage.rows.len()).sum());
        for passages in passages.chunks(PASSAGES_AT_ONCE) {
            lines.extend(block_on(predict(models, passages))?);
            models.take_gpu_fault().inspect(|fault| bar.suspend(|| moved_to_cpu(fault)));
            bar.set_position(lines.len() as u64);
        }
        Ok(lines)
    })?;
    let output: String =
        lines.iter().map(|line| serde_json::to_string(line).expect("plain data") + "\n").collect();
    outputs::write_result(arguments.output.as_deref(), &output)
}

/// A row whose answer is not in its passage gets an empty question.
async fn predict<'a>(models: &ModelSet, passages: &'a [Passage]) -> Result<Vec<Line<'a>>> {
    let readings =
        Vec::from_iter(passages.iter().map(|passage| Reading::new(passage.text.clone())));
    let spellers = Vec::from_iter(readings.iter().map(|reading| models.speller(reading)));
    let mut prompts = models.prompts(&passage::answers(passages, &readings)).await?.into_iter();
    let mut lines = Vec::new();
    let mut requests = Vec::new();
    let mut asked_lines = Vec::new();
    for (passage, speller) in passages.iter().zip(&spellers) {
        for row in &passage.rows {
            if let Some(answer) = row.answer_tokens(speller.reading) {
                let prompt = prompts.next().expect("each answer has a prompt");
                requests.push(Request::of_window(prompt, &answer, speller));
                asked_lines.push(lines.len());
            }
            lines.push(Line { id: &row.id, question: String::new() });
        }
    }
    let output = models.generate(&mut requests, false).await?.remove(0);
    for (line, questions) in asked_lines.into_iter().zip(output.questions) {
        lines[line].question =
            questions.into_iter().next().map(|best| best.text).unwrap_or_default();
    }
    Ok(lines)
}
