//! From the teacher's wish for questions to a job for the worker, and from its results to the quiz.

use leptos::prelude::*;

use super::{
    browser::{after_render, element, reveal},
    connection::Connection,
    controls::counted,
    library::Library,
    my_model::MyModel,
    questions::card_id,
    state::{MAKING, Workbench},
};
use crate::{
    job::{Answer, Event, Order},
    quiz::{Kind, MAX_QUESTIONS, Question, Quiz},
    text::{Span, check_reading},
    web::protocol::Job,
};

/// How many questions "Ask for more" adds.
const MORE: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    /// A full set, in the place of the questions that the teacher has not touched.
    Fresh,
    More,
    About(Span),
    /// One for each key term that has none.
    KeyTerms,
    /// As many as are unchecked and untouched, in their place.
    Checked,
}

#[derive(Clone, Copy)]
pub struct Maker {
    pub bench: Workbench,
    pub library: Library,
    pub connection: Connection,
    pub mine: MyModel,
}

impl Maker {
    pub fn make(self, wish: Wish) {
        let bench = self.bench;
        if bench.progress.read_untracked().is_some() {
            return;
        }
        if let Err(refusal) = check_reading(&bench.quiz.read_untracked().reading) {
            return bench.error.set(Some(refusal.to_string()));
        }
        if let Some(quiz) = (wish != Wish::More).then(|| bench.split_off_new_reading()).flatten() {
            self.library.begin(quiz);
            bench.tell("A new reading starts a new quiz. The last one is in “My quizzes”.");
        }
        let task = Task::new(bench, wish);
        bench.error.set(task.as_ref().err().cloned());
        if let Ok(task) = task {
            bench.close_step();
            bench.amend(|quiz| quiz.notices.clear());
            self.connection.submit(task);
        }
    }
}

pub struct Task {
    pub job: Job,
    /// See [`Workbench::era`].
    pub era: usize,
    wish: Wish,
    /// The ids of the questions that it has given.
    made: Vec<u32>,
    /// New questions stand here or later.
    first_place: usize,
}

impl Wish {
    fn replaces(self, question: &Question) -> bool {
        !question.kept && (self == Self::Fresh || self == Self::Checked && question.unchecked)
    }
}

impl Task {
    /// If there is any question that the checker may replace.
    pub fn again_with_checker(bench: Workbench) -> Option<Self> {
        let task = Self::new(bench, Wish::Checked).ok()?;
        bench.close_step();
        bench.amend(|quiz| quiz.notices.clear());
        Some(task)
    }

    fn new(bench: Workbench, wish: Wish) -> Result<Self, String> {
        let (quiz, preferences) = (bench.quiz.read_untracked(), bench.preferences.get_untracked());
        let staying: Vec<&Question> = quiz.questions.iter().filter(|it| !wish.replaces(it)).collect();
        let mut order = match wish {
            Wish::Fresh => Order::for_review(preferences.count.saturating_sub(staying.len()), preferences.kinds),
            Wish::Checked => Order::for_review(quiz.questions.len() - staying.len(), preferences.kinds),
            Wish::More => Order::for_review(MORE, preferences.kinds),
            Wish::About(span) => {
                let kinds = if preferences.kinds.len() == 1 { preferences.kinds } else { vec![Kind::ShortAnswer] };
                Order { answers: vec![Answer::Selected(span)], kinds, ..Order::default() }
            }
            Wish::KeyTerms => {
                let answers = quiz.unasked_terms().map(Answer::Selected).collect();
                Order { answers, kinds: preferences.kinds, ..Order::default() }
            }
        };
        if order.total() == 0 {
            let yours = counted(staying.len(), "question");
            return Err(format!(
                "The {yours} that you chose or changed will stay. Choose a higher number, or “Ask for more”."
            ));
        } else if staying.len() + order.total() > MAX_QUESTIONS {
            return Err(format!("A quiz can have at most {MAX_QUESTIONS} questions."));
        }
        order.taken = staying.iter().filter_map(|it| it.answer_span()).chain(quiz.dropped.iter().copied()).collect();
        (order.skipped, order.key_terms) = (quiz.skipped.clone(), quiz.key_terms.clone());
        let (job, era) = (Job { text: quiz.reading.clone(), order }, bench.era.get_untracked());
        let first_place = if wish == Wish::More { quiz.questions.len() } else { 0 };
        Ok(Self { job, era, wish, made: Vec::new(), first_place })
    }

    pub fn receive(&mut self, bench: Workbench, event: Event) {
        match event {
            Event::Notice(notice) => bench.amend(|quiz| quiz.notices.push(notice)),
            Event::Spare(spare) => bench.amend(|quiz| quiz.offer_spare(self.anchor(spare, quiz))),
            Event::Question(question) => {
                let is_requested = matches!(self.wish, Wish::About(_) | Wish::KeyTerms);
                let is_whole_set = matches!(self.wish, Wish::Fresh | Wish::Checked);
                let id = bench.take_step(MAKING, |quiz| {
                    // The old questions stay until there is a new one, so that a failure or a cancel loses nothing.
                    if is_whole_set && self.made.is_empty() {
                        quiz.make_way(|question| self.wish.replaces(question));
                    }
                    quiz.offer(Question { kept: is_requested, ..self.anchor(question, quiz) }, self.first_place)
                });
                if !is_whole_set && self.made.is_empty() {
                    bench.pointed_at.set(Some(id));
                    after_render(move || element(&card_id(id)).iter().for_each(|card| reveal(card)));
                }
                self.made.push(id);
            }
            Event::Progress { .. } | Event::MovedToCpu(_) => {}
        }
    }

    /// The reading may have been corrected while the question was written.
    fn anchor(&self, question: Question, quiz: &Quiz) -> Question {
        if quiz.reading == self.job.text {
            return quiz.with_page(question);
        }
        let mut written = Quiz::new(self.job.text.clone());
        written.questions.push(question);
        written.set_reading(quiz.reading.clone());
        quiz.with_page(written.questions.remove(0))
    }

    /// Takes back what a failing GPU wrote, except what the teacher has made their own.
    pub fn start_over(&mut self, bench: Workbench) {
        let made = std::mem::take(&mut self.made);
        bench.amend(|quiz| {
            quiz.questions.retain(|question| question.kept || !made.contains(&question.id));
            quiz.notices.clear();
        });
    }

    pub fn finish(&self, bench: Workbench) {
        if !self.made.is_empty() {
            let noun = if self.wish == Wish::Checked { "checked question" } else { "question" };
            bench.tell(format!("Made {}.", counted(self.made.len(), noun)));
        }
    }
}
