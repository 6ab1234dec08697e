use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use clap::{Args, value_parser};

use super::{files, outputs, progress::notice};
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
    #[arg(long, default_value = "text", ignore_case = true)]
    pub format: Format,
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

pub fn run(arguments: &Export) -> Result<()> {
    check(&arguments.writing, &arguments.quiz)?;
    write(&files::read_quiz(&arguments.quiz)?, &arguments.writing)
}

/// Before any long work.
pub fn check(writing: &Writing, input: &Path) -> Result<()> {
    if writing.format.is_binary() && writing.output.is_none() && io::stdout().is_terminal() {
        return Err(Error::Setting("This format is not text. Name a file for it with --output.".into()));
    } else if writing.format != Format::Docx && (writing.versions.is_some() || writing.paper.is_some()) {
        return Err(Error::Setting("--versions and --paper apply only to --format docx.".into()));
    }
    outputs::check_output(writing.output.as_deref(), input)
}

pub fn write(quiz: &Quiz, writing: &Writing) -> Result<()> {
    let (Writing { format, output, versions, paper }, usual) = (writing, Layout::default());
    for (number, question) in (1..).zip(&quiz.questions) {
        question.flaw().into_iter().for_each(|flaw| notice(format_args!("Question {number}: {flaw}.")));
    }
    format.fit(quiz)?.notices.iter().for_each(notice);
    if *format == Format::Html {
        notice(KEY_WARNING);
    }
    let layout =
        Layout { versions: versions.map_or(usual.versions, usize::from), paper: paper.unwrap_or(usual.paper), ..usual };
    outputs::write_result(output.as_deref(), format.write(quiz, layout)?)
}
