//! From a quiz to a file, with a module for each format.

mod html;
mod text;

use crate::quiz::Quiz;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// Numbered questions with their answers
    Text,
    /// The quiz file, which the page opens too
    Json,
    /// One page on which students take the quiz. It holds the key
    Html,
}

impl Format {
    pub fn write(self, quiz: &Quiz) -> String {
        match self {
            Self::Text => text::write(quiz),
            Self::Json => quiz.to_json(),
            Self::Html => html::write(quiz),
        }
    }

    #[cfg(feature = "page")]
    pub fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Json => "json",
            Self::Html => "html",
        }
    }

    /// What to know before the file is passed on.
    pub fn warning(self) -> Option<&'static str> {
        (self == Self::Html).then_some(
            "This file holds the key: a student who looks inside it can read the answers. Use it for practice, not for a test.",
        )
    }
}

#[cfg(feature = "page")]
pub use html::student_json;
