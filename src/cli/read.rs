use std::{path::Path, sync::mpsc::RecvTimeoutError, thread};

use super::{
    args::{Part, Read},
    files,
    progress::notice,
};
use crate::{
    clean::Cleaned,
    error::{Error, Result},
    import,
    job::opening::{Choice, Contents, Opened, PATIENCE, parser_stopped, too_slow},
};

/// Parsers recurse as deep as a file is nested.
const PARSER_STACK_BYTES: usize = 256 << 20;

pub fn run(arguments: &Read) -> Result<()> {
    let Read { file, part, contents, output } = arguments;
    files::check_output(output.as_deref(), file)?;
    if *contents {
        let opened = open(file, Choice { asks_first: true, ..part.choice() })?;
        return files::write_result(output.as_deref(), listing(&opened.contents));
    }
    let (reading, notices) = reading(file, part)?;
    notices.iter().for_each(notice);
    if !reading.key_terms.is_empty() {
        let terms: Vec<&str> = reading.key_terms.iter().map(|term| term.of(&reading.text)).collect();
        notice(format_args!("Key terms: {}", terms.join("; ")));
    }
    files::write_result(output.as_deref(), reading.text + "\n")
}

/// With what is to be said of the pages that could not be read.
pub fn reading(path: &Path, part: &Part) -> Result<(Cleaned, Vec<String>)> {
    let Opened { reading, notices, .. } = open(path, part.choice())?;
    Ok((reading.ok_or(Error::NoText)?, notices))
}

impl Part {
    fn choice(&self) -> Choice {
        let Self { pages, chapters, password } = self;
        Choice { pages: pages.clone(), chapters: chapters.clone(), password: password.clone(), asks_first: false }
    }
}

fn listing(contents: &Contents) -> String {
    let chapters = (1..).zip(&contents.chapters).map(|(number, chapter)| {
        let pages = chapter.pages.map(|(first, last)| format!(" (pages {first}-{last})")).unwrap_or_default();
        format!("{number}\t{}{pages}\n", chapter.title)
    });
    contents.pages.map(|count| format!("Pages: {count}\n")).into_iter().chain(chapters).collect()
}

/// On a thread of its own, so that a parser's panic or endless loop ends in a message.
fn open(path: &Path, choice: Choice) -> Result<Opened> {
    let (name, bytes) = (files::input_name(path), files::read_document(path)?);
    let (file, (sender, receiver)) = (name.clone(), std::sync::mpsc::channel());
    let usual_hook = std::panic::take_hook();
    // The PDF parser has helper threads of its own, so no thread's panic is printed meanwhile.
    std::panic::set_hook(Box::new(|_| {}));
    let parser = thread::Builder::new().stack_size(PARSER_STACK_BYTES);
    let started = parser.spawn(move || drop(sender.send(import::read(&file, &bytes, &choice))));
    let outcome = receiver.recv_timeout(PATIENCE);
    std::panic::set_hook(usual_hook);
    started.map_err(|fault| Error::file(&name, fault))?;
    match outcome {
        Ok(Err(locked @ Error::Locked { .. })) => {
            Err(Error::Setting(format!("{locked} Give its password with --password.")))
        }
        Ok(result) => result,
        Err(RecvTimeoutError::Disconnected) => Err(parser_stopped(&name)),
        Err(RecvTimeoutError::Timeout) => Err(too_slow(&name)),
    }
}
