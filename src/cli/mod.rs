//! This module is the `askwright` command. Results go to standard output, progress and notices to
//! standard error.

mod add_model;
mod args;
mod bench;
pub mod bundles;
mod data;
pub mod dataset;
mod evaluate;
mod evaluate_tagger;
mod examples_file;
mod export;
mod extensions;
pub mod files;
mod finetune;
mod generate;
mod inputs;
mod models;
pub mod outputs;
mod predict;
pub mod prepared;
mod progress;
mod read;
mod text_stream;
mod train;

pub use train::encoder::Pretrained;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::{
    args::{Arguments, Command},
    bundles::BuiltIn,
};
use crate::error::Result;

/// Runs the command that the arguments name. `built_in` gives the files of `www/models` that the
/// binary holds.
pub fn run_cli(built_in: fn(&str) -> Option<&'static [u8]>) -> ExitCode {
    // Without a desktop, Mesa's adapter-sorting layer prints errors that mean nothing. wgpu sorts
    // adapters itself.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: `main` calls this first, when there is no other thread.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    let command = Arguments::parse().command;
    run(command, BuiltIn(built_in)).unwrap_or_else(|error| {
        progress::notice(format_args!("error: {error}"));
        ExitCode::FAILURE
    })
}

fn run(command: Command, built_in: BuiltIn) -> Result<ExitCode> {
    match command {
        Command::Generate(arguments) => generate::run(&arguments, built_in)?,
        Command::Read(arguments) => read::run(&arguments)?,
        Command::Export(arguments) => export::run(&arguments)?,
        Command::Predict(arguments) => predict::run(&arguments, built_in)?,
        Command::Finetune(arguments) => finetune::run(&arguments, built_in)?,
        Command::Evaluate(arguments) => evaluate::run(&arguments, built_in)?,
        Command::EvaluateTagger(arguments) => evaluate_tagger::run(&arguments, built_in)?,
        Command::Data(command) => data::run(&command, built_in)?,
        Command::AddModel(arguments) => add_model::run(&arguments, built_in)?,
        Command::Bench(arguments) => bench::run(&arguments, built_in)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "askwright", &mut script);
            outputs::write_result(None, script)?;
        }
        Command::Train(arguments) => return train::run(&arguments, built_in),
    }
    Ok(ExitCode::SUCCESS)
}
