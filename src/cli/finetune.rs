//! `askwright finetune` makes an adapter of a teacher's examples.

use std::{cell::RefCell, collections::HashSet, path::PathBuf};

use clap::Args;

use super::{
    bundles::BuiltIn,
    extensions, files,
    models::{Models, with_models},
    outputs,
    progress::{bar, notice},
};
use crate::{
    error::{Error, Result},
    teaching::{
        Example, check_count,
        tuning::{Comparison, Evaluation, Outcome, TuningJob, TuningProgress},
    },
    train::tuning::tune,
};

#[derive(Args)]
pub struct Finetune {
    /// CSV, TSV or XLSX with text, answer and question columns, SQuAD JSON, a quiz file, or an
    /// adapter to train again. May be given many times
    #[arg(long, value_name = "FILE", required = true)]
    pub examples: Vec<PathBuf>,
    /// The adapter, which is written only if the model improves; - for standard output
    #[arg(long, value_name = "ADAPTER")]
    pub output: PathBuf,
    /// What the page calls it [default: the output's name]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub name: Option<String>,
    #[command(flatten)]
    pub models: Models,
}

pub fn run(arguments: &Finetune, built_in: BuiltIn) -> Result<()> {
    let output = &arguments.output;
    extensions::check_is_plain(Some(output));
    outputs::check_output(Some(output), &arguments.models.inputs().files(&arguments.examples))?;
    let name = arguments
        .name
        .clone()
        .unwrap_or(output.file_stem().unwrap_or_default().to_string_lossy().into());
    // If a GPU fails, the CPU goes on from the last snapshot.
    let job = TuningJob {
        name,
        examples: examples(arguments)?,
        seed: arguments.models.runtime.seed,
        snapshot: None,
    };
    let snapshot = RefCell::new(None);
    let outcome = with_models(&arguments.models, built_in, &[], |models| {
        let job = TuningJob { snapshot: snapshot.borrow().clone(), ..job.clone() };
        let bar = bar(0, "Training [{bar:30}] {pos}/{len}, at most {eta} left");
        pollster::block_on(tune(models, &job, async |progress| match progress {
            TuningProgress::Stepped(curve) => bar.set_position(curve.training.len() as u64),
            TuningProgress::Checked(checked) => {
                let (step, loss) = checked.curve.held_out[checked.curve.held_out.len() - 1];
                bar.set_length(checked.curve.most_steps as u64);
                bar.set_position(step as u64);
                bar.suspend(|| notice(format_args!("Step {step}: held-out loss {loss:.3}")));
                snapshot.replace(Some(checked));
            }
        }))
    })?;
    match outcome {
        Outcome::Better(adapter) => {
            outputs::write_result(Some(output), adapter.to_json())?;
            if output == "-" {
                notice(describe(&adapter.evaluation));
                return Ok(());
            }
            outputs::write_result(None, describe(&adapter.evaluation))?;
            notice(format_args!("Use it with --adapter {}", files::name(output)));
            Ok(())
        }
        Outcome::NoBetter(evaluation) => {
            notice(describe(&evaluation));
            Err(Error::NoImprovement { file: files::name(output) })
        }
    }
}

fn examples(arguments: &Finetune) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    let mut seen = HashSet::new();
    for path in &arguments.examples {
        let example_set = files::read_examples(path)?;
        let file = files::name(path);
        example_set.skipped.iter().for_each(|skipped| notice(format_args!("{file}: {skipped}")));
        notice(format_args!(
            "{file}: {} examples, {} skipped",
            example_set.examples.len(),
            example_set.skipped.len()
        ));
        examples.extend(
            example_set.examples.into_iter().filter(|example| seen.insert(example.clone())),
        );
    }
    check_count(examples.len())?;
    Ok(examples)
}

fn describe(evaluation: &Evaluation) -> String {
    let Evaluation { held_out, loss_before, loss_after, bleu_before, bleu_after, comparisons } =
        evaluation;
    let compared = comparisons.iter().map(|Comparison { example, before, after }| {
        format!(
            "Answer: {}\nYours:  {}\nBefore: {before}\nAfter:  {after}\n\n",
            example.parts()[1],
            example.question
        )
    });
    let summary = format!(
        "On {held_out} held-out examples: loss {loss_before:.3} before, {loss_after:.3} after; \
         BLEU-4 {bleu_before:.1} before, {bleu_after:.1} after\n"
    );
    compared.chain([summary]).collect()
}
