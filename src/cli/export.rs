//! `askwright export` writes a quiz in another format. `generate` shares its flags and its checks.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use clap::{Args, value_parser};

use super::{extensions, files, inputs::Inputs, outputs, progress::notice};
use crate::{
    error::{Error, Result},
    export::{Format, KEY_WARNING},
    quiz::{
        Quiz,
        handout::{Layout, MAX_VERSIONS, Paper},
    },
};

#[derive(Args)]
pub struct Export {
    /// A quiz file from the page or from `generate --format json`, or - for standard input
    pub quiz: PathBuf,
    #[command(flatten)]
    pub writing: Writing,
}

#[derive(Args)]
pub struct Writing {
    /// What to write [default: what the extension of --output stands for, or else text]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// For docx: how many versions, each in another order [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_VERSIONS as i64))]
    pub versions: Option<u8>,
    /// For docx [default: a4]
    #[arg(long, ignore_case = true)]
    pub paper: Option<Paper>,
    /// Write here, not to standard output
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl Writing {
    pub fn format(&self) -> Format {
        self.format.unwrap_or_else(|| extensions::format_for(self.output.as_deref()))
    }

    pub fn is_to_standard_output(&self) -> bool {
        self.output.as_ref().is_none_or(|path| path == "-")
    }
}

pub fn run(arguments: &Export) -> Result<()> {
    check(&arguments.writing, &Inputs::default().files([&arguments.quiz]))?;
    let quiz = files::read_quiz(&arguments.quiz)?;
    if quiz.questions.is_empty() {
        return Err(Error::file(
            files::input_name(&arguments.quiz),
            "there is no question to export",
        ));
    }
    write(&quiz, &arguments.writing)
}

/// Refuses, before any long work, a format or an output that cannot be written.
pub fn check(writing: &Writing, inputs: &Inputs) -> Result<()> {
    let format = writing.format();
    if format.is_binary() && writing.is_to_standard_output() && io::stdout().is_terminal() {
        return Err(Error::Setting(
            "This format is not text. Name a file for it with --output.".into(),
        ));
    } else if format != Format::Docx && (writing.versions.is_some() || writing.paper.is_some()) {
        return Err(Error::Setting("--versions and --paper apply only to --format docx.".into()));
    }
    outputs::check_output(writing.output.as_deref(), inputs)
}

pub fn write(quiz: &Quiz, writing: &Writing) -> Result<()> {
    let Writing { output, versions, paper, .. } = writing;
    let format = writing.format();
    let usual = Layout::default();
    for (number, question) in (1..).zip(&quiz.questions) {
        question
            .flaw()
            .into_iter()
            .for_each(|flaw| notice(format_args!("Question {number}: {flaw}.")));
    }
    format.fit(quiz)?.notices.iter().for_each(notice);
    if format == Format::Html {
        notice(KEY_WARNING);
    }
    let layout = Layout {
        versions: versions.map_or(usual.versions, usize::from),
        paper: paper.unwrap_or(usual.paper),
        ..usual
    };
    outputs::write_result(output.as_deref(), format.write(quiz, layout)?)
}
