use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use clap::{Args, value_parser};

use super::{
    bundles::BuiltIn,
    export::{self, Writing},
    models::{Models, moved_to_cpu, with_asker},
    progress::{counter, notice},
    read::{self, Part},
};
use crate::{
    ask::ModelSet,
    author::write_quiz,
    error::{Error, Result},
    export::Format,
    job::{Answer, Event, Order},
    models::checker::Checker,
    nn::device::cpu,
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
    let inputs = arguments.models.inputs().files([&arguments.file]);
    export::check(
        &arguments.writing,
        &inputs.bundles([&arguments.checker]).bundles(&arguments.rival),
    )?;
    let (reading, notices) = read::reading(&arguments.file, &arguments.part)?;
    let mut blank = Quiz::from(reading);
    blank.notices = notices;
    let reading = Reading::new(blank.reading.clone());
    let mut key_terms = blank.key_terms.clone();
    for term in &arguments.key_terms {
        let places = reading.find_all(term);
        blank.notices.extend(
            places.is_empty().then(|| format!("The key term “{term}” is not in the reading.")),
        );
        key_terms.extend(places);
    }
    let order = Order {
        key_terms,
        answers: arguments.answers.iter().cloned().map(Answer::Typed).collect(),
        count: arguments
            .count
            .map_or(if arguments.answers.is_empty() { DEFAULT_COUNT } else { 0 }, usize::from),
        kinds: arguments.kinds.clone(),
        skipped: blank.skipped.clone(),
        ..Order::default()
    };
    // A build without models has only those that are named.
    let has_checker = arguments.checker != *"none"
        && (arguments.checker != *"checker" || built_in.has("checker"));
    let checker = has_checker.then(|| built_in.open(&arguments.checker)).transpose()?;
    let rival = arguments
        .rival
        .as_deref()
        .or((arguments.models.model == *"siriqg").then_some(Path::new("hybrid")));
    let mut quiz = with_asker(&arguments.models, built_in, rival, |asker| {
        asker.checker = checker.as_ref().map(|bundle| Checker::load(bundle, &cpu())).transpose()?;
        let mut quiz = make_quiz(asker, &blank, &order)?;
        // The model writes neither fill-ins nor claims.
        let written = quiz
            .questions
            .iter_mut()
            .filter(|question| question.kind.worded_as() == Kind::ShortAnswer);
        for question in written.filter(|_| arguments.explain) {
            question.explanation = Some(pollster::block_on(asker.explain(question))?);
        }
        Ok(quiz)
    })?;
    if quiz.questions.is_empty() && !order.answers.is_empty() {
        return Err(Error::NoQuestion(quiz.notices.join(" ")));
    }
    // Questions for given answers keep the order in which they were given.
    if order.count > order.answers.len() {
        quiz.questions.sort_by_key(|question| question.source.map(|source| source.answer));
    }
    quiz.notices.iter().for_each(notice);
    quiz.title = arguments.title.clone().unwrap_or_default();
    if quiz.questions.is_empty() {
        return fail_without_questions(&quiz, &arguments.writing);
    }
    export::write(&quiz, &arguments.writing)
}

/// No file is touched. A program that reads JSON from standard output still gets the notices that
/// say why.
fn fail_without_questions(quiz: &Quiz, writing: &Writing) -> Result<()> {
    if writing.format() == Format::Json && writing.is_to_standard_output() {
        export::write(quiz, writing)?;
    }
    Err(Error::NoQuestion("No question could be made.".into()))
}

fn make_quiz(asker: &mut ModelSet, blank: &Quiz, order: &Order) -> Result<Quiz> {
    let mut quiz = blank.clone();
    let bar = counter("Writing", order.count);
    pollster::block_on(write_quiz(asker, &blank.reading, order, async |event| {
        match event {
            Event::Progress { done, total } => bar.update(|state| {
                state.set_len(total as u64);
                state.set_pos(done as u64);
            }),
            Event::Question(question) => {
                quiz.questions.push(quiz.with_id(quiz.with_page(question)))
            }
            Event::Spare(spare) => quiz.spares.push(quiz.with_id(quiz.with_page(spare))),
            Event::Notice(text) => quiz.notices.push(text),
            Event::MovedToCpu(fault) => bar.suspend(|| moved_to_cpu(&fault)),
        }
        ControlFlow::Continue(())
    }))?;
    Ok(quiz)
}
