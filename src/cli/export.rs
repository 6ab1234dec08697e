use std::path::Path;

use super::{args::Export, files, progress::notice};
use crate::{error::Result, export::Format, quiz::Quiz};

pub fn run(arguments: &Export) -> Result<()> {
    let Export { quiz: path, format, output } = arguments;
    files::check_output(output.as_deref(), path)?;
    write(&files::read_quiz(path)?, *format, output.as_deref())
}

pub fn write(quiz: &Quiz, format: Format, output: Option<&Path>) -> Result<()> {
    for (number, question) in (1..).zip(&quiz.questions) {
        question.flaw().into_iter().for_each(|flaw| notice(format_args!("Question {number}: {flaw}.")));
    }
    format.warning().into_iter().for_each(notice);
    files::write_result(output, &format.write(quiz))
}
