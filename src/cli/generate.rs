use std::ops::ControlFlow;

use super::{
    args::Generate,
    bundles::BuiltIn,
    export, files,
    models::{moved_to_cpu, with_asker},
    progress::{counter, notice},
};
use crate::{
    ask::Asker,
    author::write_quiz,
    error::{Error, Result},
    job::{Answer, Event, Order},
    quiz::{Kind, Quiz},
    text::check_reading,
};

const DEFAULT_COUNT: usize = 10;

pub fn run(arguments: &Generate, built_in: BuiltIn) -> Result<()> {
    files::check_output(arguments.output.as_deref(), &arguments.file)?;
    let text = files::read_reading(&arguments.file)?;
    check_reading(&text)?;
    let order = Order {
        answers: arguments.answers.iter().cloned().map(Answer::Typed).collect(),
        count: arguments.count.map_or(if arguments.answers.is_empty() { DEFAULT_COUNT } else { 0 }, usize::from),
        kinds: arguments.kinds.clone(),
        ..Order::default()
    };
    let mut quiz = with_asker(&arguments.models, built_in, |asker| {
        let mut quiz = make_quiz(asker, &text, &order)?;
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
    export::write(&quiz, arguments.format, arguments.output.as_deref())
}

fn make_quiz(asker: &mut Asker, text: &str, order: &Order) -> Result<Quiz> {
    let (mut quiz, bar) = (Quiz::new(text.into()), counter("Writing", order.count));
    pollster::block_on(write_quiz(asker, text, order, async |event| {
        match event {
            Event::Progress { done, total } => bar.update(|state| {
                state.set_len(total as u64);
                state.set_pos(done as u64);
            }),
            Event::Question(question) => quiz.questions.push(quiz.with_id(question)),
            Event::Spare(spare) => quiz.spares.push(quiz.with_id(spare)),
            Event::Notice(text) => quiz.notices.push(text),
            Event::MovedToCpu(fault) => bar.suspend(|| moved_to_cpu(&fault)),
        }
        ControlFlow::Continue(())
    }))?;
    Ok(quiz)
}
