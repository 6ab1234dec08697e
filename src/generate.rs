//! A whole quiz in one blocking call. `askwright generate` and the library's `Writer` share it.

use std::ops::ControlFlow;

use pollster::block_on;

use crate::{
    ask::ModelSet,
    author::write_quiz,
    error::Result,
    job::{Event, Order},
    quiz::Quiz,
};

/// Starts an order that keeps to what `blank` skips, and prefers its key terms.
pub fn order_for(blank: &Quiz) -> Order {
    Order { skipped: blank.skipped.clone(), key_terms: blank.key_terms.clone(), ..Order::default() }
}

/// Fills a copy of `blank`, which has the reading, with the questions of `order`. `observe` sees
/// each event as it happens.
pub fn make_quiz(
    models: &mut ModelSet,
    blank: &Quiz,
    order: &Order,
    mut observe: impl FnMut(&Event),
) -> Result<Quiz> {
    let mut quiz = blank.clone();
    block_on(write_quiz(models, &blank.reading, order, async |event| {
        observe(&event);
        match event {
            Event::Question(question) => {
                quiz.questions.push(quiz.with_id(quiz.with_page(question)))
            }
            Event::Spare(spare) => quiz.spares.push(quiz.with_id(quiz.with_page(spare))),
            Event::Notice(text) => quiz.notices.push(text),
            Event::Progress { .. } | Event::MovedToCpu(_) => {}
        }
        ControlFlow::Continue(())
    }))?;
    // Questions for given answers keep the order in which they were given.
    if order.count > order.answers.len() {
        quiz.questions.sort_by_key(|question| question.source.map(|source| source.answer));
    }
    Ok(quiz)
}
