//! `askwright generate`: makes a quiz from a document.

use std::path::PathBuf;

use clap::{Args, value_parser};

use super::{
    bundles::BuiltIn,
    export::{self, Writing},
    models::{Models, moved_to_cpu, with_models},
    progress::{counter, notice},
    read::{self, Part},
};
use crate::{
    ask::ModelSet,
    error::{Error, Result},
    export::Format,
    generate::{make_quiz, order_for},
    job::{Answer, Event, Order},
    models::index::{Entry, Role},
    quiz::{Kind, Quiz},
    text::Reading,
};

const DEFAULT_COUNT: usize = 10;

#[derive(Args)]
pub struct Generate {
    /// PDF, Word, PowerPoint, OpenDocument, EPUB, HTML, Markdown, subtitles or text; - for standard
    /// input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    #[command(flatten)]
    pub part: Part,
    /// How many questions in all [default: 10, or one for each --answer]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    pub count: Option<u16>,
    /// A phrase of the reading to ask about; may be given many times
    #[arg(long = "answer", value_name = "TEXT", allow_hyphen_values = true)]
    pub answers: Vec<String>,
    /// The kinds of question, with commas between them. They take turns
    #[arg(long, value_delimiter = ',', default_value = "short-answer", ignore_case = true)]
    pub kinds: Vec<Kind>,
    /// The quiz's title
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub title: Option<String>,
    /// Show which of the model's modes wrote each word, and where its attention lay
    #[arg(long)]
    pub explain: bool,
    /// A phrase to ask about before others, if it makes a good question; may be given many times
    #[arg(long = "key-term", value_name = "TEXT", allow_hyphen_values = true)]
    pub key_terms: Vec<String>,
    /// `checker`, which is built in, a bundle's folder, or `none` for faster and unchecked
    /// questions
    #[arg(long, value_name = "NAME|DIR", default_value = "checker")]
    pub checker: PathBuf,
    /// A second generator, whose wordings compete with --model's [default: `hybrid` beside
    /// `siriqg`]
    #[arg(long, value_name = "NAME|DIR")]
    pub rival: Option<PathBuf>,
    #[command(flatten)]
    pub writing: Writing,
    #[command(flatten)]
    pub models: Models,
}

pub fn run(arguments: &Generate, built_in: BuiltIn) -> Result<()> {
    limit_threads();
    let inputs = arguments.models.inputs().files([&arguments.file]);
    export::check(
        &arguments.writing,
        &inputs.bundles([&arguments.checker]).bundles(&arguments.rival),
    )?;
    let (reading, notices) = read::reading(&arguments.file, &arguments.part)?;
    let mut blank = Quiz::from(reading);
    blank.notices = notices;
    let order = order(arguments, &mut blank);
    let others = other_models(arguments, built_in);
    let mut quiz = with_models(&arguments.models, built_in, &others, |models| {
        let mut quiz = make_quiz_with_progress(models, &blank, &order)?;
        if arguments.explain {
            explain(models, &mut quiz)?;
        }
        Ok(quiz)
    })?;
    if quiz.questions.is_empty() && !order.answers.is_empty() {
        return Err(Error::NoQuestion(quiz.notices.join(" ")));
    }
    quiz.notices.iter().for_each(notice);
    quiz.title = arguments.title.clone().unwrap_or_default();
    if quiz.questions.is_empty() {
        return fail_without_questions(&quiz, &arguments.writing);
    }
    export::write(&quiz, &arguments.writing)
}

/// Draws up the order. `blank` gets a notice for each key term that its reading lacks.
fn order(arguments: &Generate, blank: &mut Quiz) -> Order {
    let default_count = if arguments.answers.is_empty() { DEFAULT_COUNT } else { 0 };
    let mut order = Order {
        answers: arguments.answers.iter().cloned().map(Answer::Typed).collect(),
        count: arguments.count.map_or(default_count, usize::from),
        kinds: arguments.kinds.clone(),
        ..order_for(blank)
    };
    let reading = Reading::new(blank.reading.clone());
    for term in &arguments.key_terms {
        let places = reading.find_all(term);
        if places.is_empty() {
            blank.notices.push(format!("The key term “{term}” is not in the reading."));
        }
        order.key_terms.extend(places);
    }
    order
}

/// Lists the second generator and the checker, if there are to be such.
fn other_models(arguments: &Generate, built_in: BuiltIn) -> Vec<Entry> {
    let beside_siriqg = (arguments.models.model == *"siriqg").then(|| "hybrid".into());
    let second = arguments.rival.clone().or(beside_siriqg);
    let mut others = Vec::from_iter(second.map(|folder| Entry::new(Role::Generator, folder)));
    // A build without models has only those that are named.
    let is_missing = arguments.checker == *"checker" && !built_in.has("checker");
    if arguments.checker != *"none" && !is_missing {
        others.push(Entry::new(Role::Checker, &arguments.checker));
    }
    others
}

/// Fails without touching a file. A program that reads JSON from standard output still gets the
/// notices that say why.
fn fail_without_questions(quiz: &Quiz, writing: &Writing) -> Result<()> {
    if writing.format() == Format::Json && writing.is_to_standard_output() {
        export::write(quiz, writing)?;
    }
    Err(Error::NoQuestion("No question could be made.".into()))
}

fn make_quiz_with_progress(models: &mut ModelSet, blank: &Quiz, order: &Order) -> Result<Quiz> {
    let bar = counter("Writing", order.count);
    make_quiz(models, blank, order, |event| match event {
        Event::Progress { done, total } => bar.update(|state| {
            state.set_len(*total as u64);
            state.set_pos(*done as u64);
        }),
        Event::MovedToCpu(fault) => bar.suspend(|| moved_to_cpu(fault)),
        Event::Question(_) | Event::Spare(_) | Event::Notice(_) => {}
    })
}

fn explain(models: &mut ModelSet, quiz: &mut Quiz) -> Result<()> {
    // A generator writes neither fill-ins nor claims.
    for question in quiz.questions.iter_mut().filter(|it| it.kind.worded_as() == Kind::ShortAnswer)
    {
        question.explanation = pollster::block_on(models.explain(question))?;
    }
    if let Some(fault) = models.take_gpu_fault() {
        moved_to_cpu(&fault);
    }
    Ok(())
}

/// The batches of a quiz have about six rows, so more threads would gain little, at 8 MB each.
fn limit_threads() {
    const MAX_THREADS: usize = 4;
    if std::env::var_os("RAYON_NUM_THREADS").is_none() {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        rayon::ThreadPoolBuilder::new().num_threads(cores.min(MAX_THREADS)).build_global().ok();
    }
}
