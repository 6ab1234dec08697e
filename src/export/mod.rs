//! This module writes a quiz as a file, with a submodule for each format. `docs/exports.md` has
//! their rules.

#[cfg(feature = "page")]
mod destinations;
mod fit;
mod html;
mod marking;
mod text;

#[cfg(feature = "files")]
mod cards;
#[cfg(feature = "files")]
mod docx;
#[cfg(feature = "files")]
mod gift;
#[cfg(feature = "files")]
mod google_forms;
#[cfg(feature = "files")]
mod moodle_xml;
#[cfg(feature = "files")]
mod qti;
#[cfg(feature = "files")]
mod sheets;
#[cfg(feature = "files")]
mod wording;

use serde::{Deserialize, Serialize};

#[cfg(feature = "page")]
pub use self::{
    destinations::{DESTINATIONS, Destination},
    html::write as student_page,
};
#[cfg(any(feature = "page", test))]
pub use self::{html::student_json, text::write as plain_text};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// Numbered questions with their answers
    Text,
    /// The quiz file, which the page opens too
    Json,
    /// One page on which students take the quiz. It holds the key
    Html,
    /// Word: worksheets and their keys
    Docx,
    /// Moodle's XML, which holds everything
    MoodleXml,
    /// Moodle's text format
    Gift,
    /// QTI 1.2, for Canvas
    Qti,
    /// An Apps Script that builds a Google Form
    GoogleForms,
    /// Word, in the plain layout that Microsoft Forms imports
    MicrosoftForms,
    /// Kahoot's workbook
    Kahoot,
    /// Wayground's (Quizizz's) workbook
    Wayground,
    /// Blooket's CSV
    Blooket,
    /// Notes for Anki
    Anki,
    /// Cards to paste into Quizlet
    Quizlet,
    /// A row for each question, for a spreadsheet
    Csv,
}

pub const KEY_WARNING: &str = "This file holds the key: a student who looks inside it can read the answers. Use it for practice, not for a test.";

impl Format {
    /// Writes `quiz` in this format. What the format cannot hold is left out: show [`Self::fit`]'s
    /// notices first. Only `Docx` has a `layout`.
    #[cfg(feature = "files")]
    pub fn write(
        self,
        quiz: &crate::quiz::Quiz,
        layout: crate::quiz::handout::Layout,
    ) -> crate::error::Result<Vec<u8>> {
        let quiz = &self.fit(quiz)?.quiz;
        let written: FileResult = match self {
            Self::Text => Ok(text::write(quiz).into()),
            Self::Json => Ok(quiz.to_json().into()),
            Self::Html => Ok(html::write(quiz).into()),
            Self::Docx => docx::worksheets(quiz, layout),
            Self::MoodleXml => Ok(moodle_xml::write(quiz).into()),
            Self::Gift => Ok(gift::write(quiz).into()),
            Self::Qti => qti::write(quiz),
            Self::GoogleForms => Ok(google_forms::write(quiz).into()),
            Self::MicrosoftForms => docx::for_microsoft_forms(quiz),
            Self::Kahoot => sheets::kahoot(quiz),
            Self::Wayground => sheets::wayground(quiz),
            Self::Blooket => sheets::blooket(quiz),
            Self::Anki => Ok(cards::anki(quiz).into()),
            Self::Quizlet => Ok(cards::quizlet(quiz).into()),
            Self::Csv => sheets::csv(quiz),
        };
        written.map_err(|fault| crate::error::Error::Export(fault.to_string()))
    }

    /// Returns whether it holds only questions that have options to choose from.
    #[cfg(feature = "page")]
    pub fn needs_options(self) -> bool {
        self == Self::Kahoot
    }

    pub fn is_binary(self) -> bool {
        matches!(
            self,
            Self::Docx | Self::Qti | Self::MicrosoftForms | Self::Kahoot | Self::Wayground
        )
    }
}

#[cfg(feature = "files")]
type FileResult = Result<Vec<u8>, Box<dyn std::error::Error>>;

fn one_line(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}
