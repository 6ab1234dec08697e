use std::{
    io::{self, IsTerminal},
    path::Path,
};

use super::{
    args::{Export, Writing},
    files,
    progress::notice,
};
use crate::{
    error::{Error, Result},
    export::{Format, KEY_WARNING},
    quiz::{Quiz, handout::Layout},
};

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
    files::check_output(writing.output.as_deref(), input)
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
    files::write_result(output.as_deref(), format.write(quiz, layout)?)
}
