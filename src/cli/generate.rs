use std::{ops::ControlFlow, path::Path};

use super::{
    args::Generate,
    bundles::BuiltIn,
    export,
    models::{moved_to_cpu, with_asker},
    progress::{counter, notice},
    read,
};
use crate::{
    ask::Asker,
    author::write_quiz,
    error::{Error, Result},
    job::{Answer, Event, Order},
    models::checker::Checker,
    nn::device::cpu,
    quiz::{Kind, Quiz},
    text::Reading,
};

const DEFAULT_COUNT: usize = 10;

pub fn run(arguments: &Generate, built_in: BuiltIn) -> Result<()> {
    export::check(&arguments.writing, &arguments.file)?;
    let (reading, notices) = read::reading(&arguments.file, &arguments.part)?;
    let mut blank = Quiz::from(reading);
    blank.notices = notices;
    let reading = Reading::new(blank.reading.clone());
    let mut key_terms = blank.key_terms.clone();
    for term in &arguments.key_terms {
        let places = reading.find_all(term);
        blank.notices.extend(places.is_empty().then(|| format!("The key term “{term}” is not in the reading.")));
        key_terms.extend(places);
    }
    let order = Order {
        key_terms,
        answers: arguments.answers.iter().cloned().map(Answer::Typed).collect(),
        count: arguments.count.map_or(if arguments.answers.is_empty() { DEFAULT_COUNT } else { 0 }, usize::from),
        kinds: arguments.kinds.clone(),
        skipped: blank.skipped.clone(),
        ..Order::default()
    };
    // A build without models has only those that are named.
    let has_checker = arguments.checker != *"none" && (arguments.checker != *"checker" || built_in.has("checker"));
    let checker = has_checker.then(|| built_in.open(&arguments.checker)).transpose()?;
    let rival = arguments.rival.as_deref().or((arguments.models.model == *"siriqg").then_some(Path::new("hybrid")));
    let mut quiz = with_asker(&arguments.models, built_in, rival, |asker| {
        asker.checker = checker.as_ref().map(|bundle| Checker::load(bundle, &cpu())).transpose()?;
        let mut quiz = make_quiz(asker, &blank, &order)?;
        // The model writes neither fill-ins nor claims.
        let written = quiz.questions.iter_mut().filter(|question| question.kind.worded_as() == Kind::ShortAnswer);
        for question in written.filter(|_| arguments.explain) {
            question.explanation = Some(pollster::block_on(asker.explain(question))?);
        }
        Ok(quiz)
    })?;
    if quiz.questions.is_empty() && !order.answers.is_empty() {
        return Err(Error::Setting(quiz.notices.join(" ")));
    }
    // Questions for given answers keep the order in which they were given.
    if order.count > order.answers.len() {
        quiz.questions.sort_by_key(|question| question.source.map(|source| source.answer));
    }
    quiz.notices.iter().for_each(notice);
    quiz.title = arguments.title.clone().unwrap_or_default();
    export::write(&quiz, &arguments.writing)
}

fn make_quiz(asker: &mut Asker, blank: &Quiz, order: &Order) -> Result<Quiz> {
    let (mut quiz, bar) = (blank.clone(), counter("Writing", order.count));
    pollster::block_on(write_quiz(asker, &blank.reading, order, async |event| {
        match event {
            Event::Progress { done, total } => bar.update(|state| {
                state.set_len(total as u64);
                state.set_pos(done as u64);
            }),
            Event::Question(question) => quiz.questions.push(quiz.with_id(quiz.with_page(question))),
            Event::Spare(spare) => quiz.spares.push(quiz.with_id(quiz.with_page(spare))),
            Event::Notice(text) => quiz.notices.push(text),
            Event::MovedToCpu(fault) => bar.suspend(|| moved_to_cpu(&fault)),
        }
        ControlFlow::Continue(())
    }))?;
    Ok(quiz)
}
