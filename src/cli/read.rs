//! `askwright read` prints a document's cleaned text. `generate` opens documents the same way.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::RecvTimeoutError,
    thread,
};

use clap::Args;

use super::{extensions, files, inputs::Inputs, outputs, progress::notice};
use crate::{
    clean::Cleaned,
    error::{Error, Result},
    import,
    job::opening::{Contents, OpenOptions, Opened, PARSER_TIMEOUT, parser_stopped, too_slow},
};

/// Parsers recurse as deep as a file is nested.
const PARSER_STACK_BYTES: usize = 256 << 20;

#[derive(Args)]
pub struct Read {
    /// PDF, Word, PowerPoint, OpenDocument, EPUB, HTML, Markdown, subtitles or text; - for standard
    /// input
    pub file: PathBuf,
    #[command(flatten)]
    pub part: Part,
    /// List its chapters instead
    #[arg(long, conflicts_with_all = ["pages", "chapters"])]
    pub contents: bool,
    /// Write here, not to standard output
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Part {
    /// Only these pages of a PDF, counted from its first, such as 3-7,12
    #[arg(long, value_name = "LIST")]
    pub pages: Option<String>,
    /// Only these chapters, as `read --contents` numbers them
    #[arg(long, value_name = "LIST", conflicts_with = "pages")]
    pub chapters: Option<String>,
    /// Opens a locked PDF
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub password: Option<String>,
}

pub fn run(arguments: &Read) -> Result<()> {
    let Read { file, part, contents, output } = arguments;
    extensions::check_is_plain(output.as_deref());
    outputs::check_output(output.as_deref(), &Inputs::default().files([file]))?;
    if *contents {
        let opened = open(file, OpenOptions { asks_first: true, ..part.open_options() })?;
        return outputs::write_result(output.as_deref(), listing(&opened.contents));
    }
    let (reading, notices) = reading(file, part)?;
    notices.iter().for_each(notice);
    if !reading.key_terms.is_empty() {
        let terms: Vec<&str> =
            reading.key_terms.iter().map(|term| term.of(&reading.text)).collect();
        notice(format_args!("Key terms: {}", terms.join("; ")));
    }
    outputs::write_result(output.as_deref(), reading.text + "\n")
}

/// Returns a document's reading, and notices about the pages that could not be read.
pub fn reading(path: &Path, part: &Part) -> Result<(Cleaned, Vec<String>)> {
    let Opened { reading, notices, .. } = open(path, part.open_options())?;
    Ok((reading.ok_or(Error::NoText)?, notices))
}

impl Part {
    fn open_options(&self) -> OpenOptions {
        let Self { pages, chapters, password } = self;
        OpenOptions {
            pages: pages.clone(),
            chapters: chapters.clone(),
            password: password.clone(),
            asks_first: false,
        }
    }
}

fn listing(contents: &Contents) -> String {
    let chapters = (1..).zip(&contents.chapters).map(|(number, chapter)| {
        let pages = chapter
            .pages
            .map(|(first, last)| format!(" (pages {first}-{last})"))
            .unwrap_or_default();
        format!("{number}\t{}{pages}\n", chapter.title)
    });
    contents.pages.map(|count| format!("Pages: {count}\n")).into_iter().chain(chapters).collect()
}

/// Parses a document on a thread of its own, so that a parser's panic or endless loop ends in a
/// message.
fn open(path: &Path, open_options: OpenOptions) -> Result<Opened> {
    let name = files::input_name(path);
    let bytes = files::read_document(path)?;
    let file = name.clone();
    let (sender, receiver) = std::sync::mpsc::channel();
    let usual_hook = std::panic::take_hook();
    // The PDF parser has helper threads of its own, so no thread's panic is printed meanwhile.
    std::panic::set_hook(Box::new(|_| {}));
    let parser = thread::Builder::new().stack_size(PARSER_STACK_BYTES);
    let started =
        parser.spawn(move || drop(sender.send(import::read(&file, &bytes, &open_options))));
    let outcome = receiver.recv_timeout(PARSER_TIMEOUT);
    std::panic::set_hook(usual_hook);
    started.map_err(|fault| Error::file(&name, fault))?;
    match outcome {
        Ok(Err(locked @ Error::Locked { .. })) => {
            Err(locked.with_advice("Give its password with --password."))
        }
        Ok(result) => result,
        Err(RecvTimeoutError::Disconnected) => Err(parser_stopped(&name)),
        Err(RecvTimeoutError::Timeout) => Err(too_slow(&name)),
    }
}
