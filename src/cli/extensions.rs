//! This module infers a format from an output's name, and refuses a name that would mislead.

use std::path::Path;

use clap::{CommandFactory, ValueEnum, error::ErrorKind};

use super::{args::Arguments, files::name};
use crate::export::Format;

/// The programs that open files of these kinds refuse plain text.
const NOT_TEXT: [&str; 17] = [
    "apkg", "doc", "docm", "docx", "epub", "imscc", "odp", "ods", "odt", "pages", "pdf", "ppt",
    "pptx", "rtf", "xls", "xlsx", "zip",
];

fn extension(output: Option<&Path>) -> String {
    output.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Returns the format of a quiz that is written to `output` without `--format`, or why the name
/// does not settle it.
fn implied_format(output: Option<&Path>) -> Result<Format, String> {
    match extension(output).as_str() {
        "htm" => Ok(Format::Html),
        "xml" => Ok(Format::MoodleXml),
        "zip" => Ok(Format::Qti),
        "gs" => Ok(Format::GoogleForms),
        "xlsx" => {
            Err("two formats are workbooks. Add --format kahoot or --format wayground".into())
        }
        other => match Format::from_str(other, true) {
            Ok(format) => Ok(format),
            Err(_) if NOT_TEXT.contains(&other) => Err(format!(
                "no format makes a .{other} file. Name one such as quiz.docx, quiz.html or quiz.txt"
            )),
            Err(_) => Ok(Format::Text),
        },
    }
}

/// Ends the program, as clap would, if the name of `output` does not settle a quiz's format.
pub fn format_for(output: Option<&Path>) -> Format {
    implied_format(output).unwrap_or_else(|fault| refuse(output, &fault))
}

/// Ends the program, as clap would, if `output` is named as a document, for a command that writes
/// none.
pub fn check_is_plain(output: Option<&Path>) {
    let extension = extension(output);
    if NOT_TEXT.contains(&extension.as_str()) {
        refuse(
            output,
            &format!("this command cannot make a .{extension} file. Choose another name"),
        );
    }
}

fn refuse(output: Option<&Path>, fault: &str) -> ! {
    let message = format!("--output {}: {fault}", output.map(name).unwrap_or_default());
    Arguments::command().error(ErrorKind::ValueValidation, message).exit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_format_or_is_refused() {
        let implied = |name: &str| implied_format(Some(Path::new(name)));
        for (name, format) in [
            ("quiz.DOCX", Format::Docx),
            ("week.2/quiz.json", Format::Json),
            ("quiz.html", Format::Html),
            ("quiz.htm", Format::Html),
            ("quiz.xml", Format::MoodleXml),
            ("quiz.gift", Format::Gift),
            ("quiz.zip", Format::Qti),
            ("quiz.csv", Format::Csv),
            ("quiz.gs", Format::GoogleForms),
            ("quiz.txt", Format::Text),
            ("chapter 4.2", Format::Text),
            ("quiz", Format::Text),
            ("-", Format::Text),
        ] {
            assert_eq!(implied(name), Ok(format), "{name}");
        }
        assert_eq!(implied_format(None), Ok(Format::Text));
        assert!(implied("quiz.xlsx").unwrap_err().contains("kahoot"));
        assert!(implied("quiz.pdf").unwrap_err().contains(".pdf"));
    }
}
