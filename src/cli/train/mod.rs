//! `askwright train` gathers the data and the starting point, then hands over to
//! [`run::TrainingRun`].

pub mod args;
mod checker;
mod curves;
pub mod encoder;
mod log;
mod paraphrase;
mod plan;
mod run;
mod setup;
mod siriqg;

use std::{path::Path, process::ExitCode};

use burn::tensor::Device;
use pollster::block_on;

use self::{
    args::{Train, Trainable},
    run::CHECKPOINT,
    setup::Setup,
};
use super::{bundles::BuiltIn, files, inputs::Inputs, models::moved_to_cpu, progress::notice};
use crate::{
    checksum::sha256,
    corpus::conllu,
    error::{Error, Result},
    job::DeviceChoice,
    models::{
        bundle::MANIFEST,
        vocabulary::{Vocabulary, WordCounts},
    },
    nn::device,
    text::words::fold,
    train::{
        examples::{sample, vocabulary},
        generator::GeneratorTask,
        tagger::{TaggerTask, in_our_tokens},
    },
};

pub fn run(arguments: &Train, built_in: BuiltIn) -> Result<ExitCode> {
    plan::check_flags(arguments);
    let out = &arguments.out;
    if arguments.resume && !out.join(CHECKPOINT).exists() {
        return Err(Error::file(
            files::name(&out.join(CHECKPOINT)),
            "there is no checkpoint to resume",
        ));
    } else if !arguments.resume && [CHECKPOINT, MANIFEST].iter().any(|file| out.join(file).exists())
    {
        return Err(Error::file(
            files::name(out),
            "this folder already holds a run. Add --resume, or choose another --out",
        ));
    }
    check_inputs(arguments)?;
    let (device, name) = block_on(device::open(arguments.runtime.device))?;
    notice(format_args!("Device: {name}."));
    with_cpu_fallback(arguments.runtime.device, device, |device| {
        train(Setup { arguments, built_in, device, hashes: String::new() })
    })
}

/// Runs `train` on `device`, and again on the CPU if `--device auto` took a GPU that failed its
/// trial. A fault later in the run ends it, since files have been written by then.
fn with_cpu_fallback<T>(
    choice: DeviceChoice,
    device: Device,
    mut train: impl FnMut(Device) -> Result<T>,
) -> Result<T> {
    match train(device) {
        Err(Error::FailedTrial(fault)) if choice == DeviceChoice::Auto => {
            moved_to_cpu(&fault.to_string());
            train(device::cpu())
        }
        outcome => outcome,
    }
}

/// Refuses a run that would write over a file that it reads.
fn check_inputs(arguments: &Train) -> Result<()> {
    let Train { train, dev, verdicts, vectors, config, resume, out, .. } = arguments;
    // A run that goes on may be given its own settings again.
    let config = config.iter().filter(|_| !resume);
    let inputs = Inputs::default()
        .files(train.iter().chain(dev).chain(verdicts).chain(vectors).chain(config));
    [plan::SETTINGS, log::METRICS, log::CURVES]
        .iter()
        .try_for_each(|file| inputs.protect_from(&out.join(file)))
}

fn train(setup: Setup) -> Result<ExitCode> {
    match setup.arguments.model {
        Trainable::Hybrid => hybrid(setup),
        Trainable::Siriqg => siriqg::train(setup),
        Trainable::Tagger => tagger(setup),
        Trainable::Checker => checker::train(setup),
        Trainable::Paraphrase => paraphrase::train(setup),
    }
}

fn hybrid(mut setup: Setup) -> Result<ExitCode> {
    let plan = plan::hybrid(setup.arguments)?;
    let tagger = setup.tagger()?;
    let (examples, dev) = setup.read_examples(&tagger, false)?;
    let (design, state) = setup.begin(plan, |config| vocabulary(config, &examples))?;
    let task = GeneratorTask::new(design, examples, sample(dev, state.recipe.dev_rows), None);
    setup.finish(task, state, Some(&tagger))
}

fn tagger(mut setup: Setup) -> Result<ExitCode> {
    let plan = plan::tagger(setup.arguments)?;
    let read = |path: &Path| {
        let text = files::read_data(path)?;
        Ok((sha256(text.as_bytes()), in_our_tokens(conllu::parse(&files::name(path), &text)?)))
    };
    // Neighbours share their subject, so they are held out together.
    let (sentences, dev) = setup.read_sets(read, |index, _| index / 10)?;

    let (design, state) = setup.begin(plan, |config| {
        let mut counts = WordCounts::default();
        sentences.iter().flatten().for_each(|word| counts.add_word(fold(&word.text)));
        Vocabulary::ranked(counts.ranking(), config.words, &counts)
    })?;
    let task = TaggerTask::new(design, sentences, sample(dev, state.recipe.dev_rows));
    setup.finish(task, state, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the outcome of a run whose attempts end in `faults` and then succeed, and the number
    /// of attempts.
    fn outcome(choice: DeviceChoice, faults: Vec<Error>) -> (Result<(), String>, usize) {
        let mut faults = faults.into_iter();
        let mut attempts = 0;
        let outcome = with_cpu_fallback(choice, device::cpu(), |_| {
            attempts += 1;
            faults.next().map_or(Ok(()), Err)
        });
        (outcome.map_err(|error| error.to_string()), attempts)
    }

    #[test]
    fn only_auto_starts_over_and_only_after_a_failed_trial() {
        let gpu_fault = || Error::Gpu("its loss differs".into());
        let failed_trial = || Error::FailedTrial(Box::new(gpu_fault()));
        let refusal = Err("the GPU cannot be used: its loss differs".to_string());
        assert_eq!(outcome(DeviceChoice::Auto, vec![]), (Ok(()), 1));
        assert_eq!(outcome(DeviceChoice::Auto, vec![failed_trial()]), (Ok(()), 2));
        assert_eq!(outcome(DeviceChoice::Auto, vec![gpu_fault()]), (refusal.clone(), 1));
        assert_eq!(
            outcome(DeviceChoice::Auto, vec![failed_trial(), failed_trial()]),
            (refusal.clone(), 2)
        );
        for choice in [DeviceChoice::Gpu, DeviceChoice::Card(0)] {
            assert_eq!(outcome(choice, vec![failed_trial()]), (refusal.clone(), 1));
        }
    }
}
