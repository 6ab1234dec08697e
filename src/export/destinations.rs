//! This module lists where a teacher takes a quiz, and how it is imported there.

use super::Format;

pub struct Destination {
    pub name: &'static str,
    pub format: Format,
    pub extension: &'static str,
    /// `is_pasted` is true if the text goes in by pasting, not as a file.
    pub is_pasted: bool,
    pub steps: &'static [&'static str],
}

impl Destination {
    /// Returns what tells its file from the same quiz's others.
    pub fn suffix(&self) -> &'static str {
        if matches!(self.format, Format::Docx | Format::Csv) { "" } else { self.name }
    }
}

const fn file(
    name: &'static str,
    format: Format,
    extension: &'static str,
    steps: &'static [&'static str],
) -> Destination {
    Destination { name, format, extension, is_pasted: false, steps }
}

const fn pasted(name: &'static str, format: Format, steps: &'static [&'static str]) -> Destination {
    Destination { name, format, extension: "txt", is_pasted: true, steps }
}

const MOODLE_BANK: &str = "In your course, open the question bank and choose Import.";
const MOODLE_QUIZ: &str = "Add a Quiz activity, and add the questions from the question bank.";

pub const DESTINATIONS: [Destination; 12] = [
    file(
        "Word or Google Docs",
        Format::Docx,
        "docx",
        &[
            "Open the file in Word, or upload it to Google Drive.",
            "The keys are on its last pages. Leave those out when you hand it on.",
        ],
    ),
    pasted(
        "Google Forms",
        Format::GoogleForms,
        &[
            "Go to script.google.com, and choose New project.",
            "Paste the copied text over all that is there, and save.",
            "Press Run, and allow it to make a form in your account.",
            "Open the link that appears below, or find the quiz in your Drive.",
            "Check it, and send your students its responder link. If Forms shows Publish, press that first.",
        ],
    ),
    file(
        "Microsoft Forms",
        Format::MicrosoftForms,
        "docx",
        &[
            "In Forms, choose Quick import, and upload the file.",
            "Import it as a quiz.",
            "Forms may not take the answers and points. Check each against the key, which Print gives you.",
        ],
    ),
    file(
        "Canvas",
        Format::Qti,
        "zip",
        &[
            "In your course's Settings, choose Import Course Content.",
            "Choose QTI .zip file, and upload the file without unpacking it.",
            "Find it under Quizzes, and publish it.",
        ],
    ),
    file(
        "Moodle",
        Format::MoodleXml,
        "xml",
        &[MOODLE_BANK, "Choose Moodle XML format, and upload the file.", MOODLE_QUIZ],
    ),
    file(
        "Moodle (GIFT)",
        Format::Gift,
        "txt",
        &[MOODLE_BANK, "Choose GIFT format, and upload the file.", MOODLE_QUIZ],
    ),
    file(
        "Kahoot",
        Format::Kahoot,
        "xlsx",
        &[
            "Create a kahoot, and choose Add question.",
            "Choose Import spreadsheet, and upload the file.",
        ],
    ),
    file(
        "Wayground (Quizizz)",
        Format::Wayground,
        "xlsx",
        &["Create an assessment.", "Choose to import from a spreadsheet, and upload the file."],
    ),
    file(
        "Blooket",
        Format::Blooket,
        "csv",
        &["Create a set, and choose CSV Import.", "Upload the file as it is."],
    ),
    pasted(
        "Quizlet",
        Format::Quizlet,
        &[
            "Create a flashcard set, and choose Import.",
            "Paste, and keep Tab and New line as the separators.",
        ],
    ),
    file(
        "Anki",
        Format::Anki,
        "txt",
        &[
            "In Anki on a computer, choose File, then Import.",
            "Choose the file, check the deck, and press Import.",
        ],
    ),
    file(
        "A spreadsheet",
        Format::Csv,
        "csv",
        &["Open the file in Excel, or import it into Google Sheets."],
    ),
];
