//! This module defines a page and a worker made of plain data, with the messages between them
//! delivered one at a time.

mod cases;
mod property;

use std::collections::VecDeque;

use super::*;
use crate::{
    job::{Answer, messages::Job},
    quiz::{
        Kind, Source,
        review::history::{Direction, History, MAKING, Step},
    },
    text::{Reading, Span},
};

const GUILD: &str = "Ilsa Varn founded the guild in 1604. Belmor opened a mill in 1822. Tarn exports salt. \
    The ferry crosses at Orvale. Bram Holt mapped the coast. Otters nest under the weir. The bell was cast in bronze. \
    Clara Bell won a prize for weaving. Barges carry wool to Dunmere.";
const METALS: &str =
    "Ferrite is a hard ceramic. Copper conducts heat. Tin melts at 232 degrees. Zinc resists rust.";

/// The stand-in asks for the last word of each sentence, and finishes a job whether or not it is
/// cancelled.
#[derive(Default)]
struct StandIn {
    replies: VecDeque<Reply>,
    has_checker: bool,
    is_busy: bool,
}

impl StandIn {
    fn take(&mut self, request: Request) {
        match request {
            Request::Start { .. } => {
                self.replies.push_back(Reply::Models(ModelStatus::Ready { on_gpu: false }))
            }
            Request::Write(job) => {
                let reports =
                    self.write(&job).into_iter().map(|event| Report::Event(Box::new(event)));
                self.answer(job.id, reports.chain([Report::Finished]).collect());
            }
            Request::Explain(id, _) => self.answer(id, vec![Report::Explained(None)]),
            _ => {}
        }
    }

    fn answer(&mut self, id: JobId, reports: Vec<Report>) {
        assert!(!std::mem::replace(&mut self.is_busy, true), "a worker has one job at a time");
        self.replies.extend(reports.into_iter().map(|report| Reply::Job(id, report)));
    }

    fn next_reply(&mut self) -> Option<Reply> {
        let reply = self.replies.pop_front()?;
        self.is_busy &= !matches!(reply, Reply::Job(_, Report::Finished | Report::Explained(_)));
        Some(reply)
    }

    fn write(&self, Job { text, order, .. }: &Job) -> Vec<Event> {
        let reading = Reading::new(text.clone());
        let sources = Vec::from_iter(
            reading.sentences().iter().filter(|tokens| tokens.len() > 2).map(|tokens| Source {
                answer: reading.span(tokens.end - 2..tokens.end - 1),
                sentence: reading.span(tokens.clone()),
            }),
        );
        let given = order.answers.iter().filter_map(|answer| {
            let Answer::Selected(answer) = *answer else { return None };
            Some(Source {
                answer,
                ..*sources.iter().find(|source| source.sentence.contains(answer))?
            })
        });
        let free = sources.iter().copied().filter(|source| {
            !order.taken.contains(&source.answer)
                && !order.skipped.iter().any(|it| it.overlaps(source.sentence))
        });
        let questions =
            given.chain(free).take(order.total() + order.spares).enumerate().map(|(at, source)| {
                let mut question = Question::new(order.kinds[at % order.kinds.len()]);
                question.question = if self.has_checker { "Checked?" } else { "Unchecked?" }.into();
                question.answer =
                    if question.kind == Kind::TrueFalse { "True" } else { source.answer.of(text) }
                        .into();
                question.sentence = source.sentence.of(text).into();
                question.source = Some(source);
                question.unchecked = !self.has_checker;
                if at < order.total() { Event::Question(question) } else { Event::Spare(question) }
            });
        questions.collect()
    }
}

#[derive(Default)]
struct Page {
    runner: Runner,
    quiz: Quiz,
    history: History<Quiz>,
    worker: Option<StandIn>,
    /// `said` holds all that the teacher was told, errors included.
    said: Vec<String>,
    pointed_at: Option<u32>,
    explanations: usize,
}

impl Page {
    /// Returns a first visit, whose worker has not been heard from yet.
    fn open(quiz: Quiz) -> Self {
        let mut page = Self { quiz, runner: Runner::new(DeviceChoice::Auto), ..Self::default() };
        page.step(Input::Chose(ModelChoice { is_known: true, ..ModelChoice::default() }));
        page
    }

    fn ready(reading: &str) -> Self {
        let mut page = Self::open(Quiz::new(reading.into()));
        page.settle();
        page
    }

    fn reloaded(&self) -> Self {
        Self::open(Quiz::parse("quiz", &self.quiz.to_json()).unwrap())
    }

    fn step(&mut self, input: Input) {
        for command in self.runner.step(input, &self.quiz) {
            match command {
                Command::StartWorker => {
                    self.worker =
                        Some(StandIn { replies: [Reply::Listening].into(), ..StandIn::default() });
                }
                Command::StopWorker => self.worker = None,
                Command::Send(request) => self.worker.as_mut().unwrap().take(*request),
                Command::SendAdapter | Command::DropAdapter => {}
                Command::BeginRun => self.history.begin_run(),
                Command::Change(change) => {
                    self.history
                        .change_in_run(change.is_step(), &mut self.quiz, |quiz| change.apply(quiz));
                }
                Command::PointAt(id) => self.pointed_at = Some(id),
                Command::Tell(text)
                | Command::ShowError(text)
                | Command::ShowGpuFault(text)
                | Command::NoteBase(text) => {
                    self.said.push(text);
                }
                Command::Explained(_explanation) => self.explanations += 1,
            }
        }
    }

    fn hear(&mut self, reply: Reply) {
        self.step(Input::Heard(Box::new(reply)));
    }

    /// Returns whether there was a message to deliver.
    fn deliver(&mut self) -> bool {
        let reply = self.worker.as_mut().and_then(StandIn::next_reply);
        reply.map(|reply| self.hear(reply)).is_some()
    }

    fn settle(&mut self) {
        assert!((0..1000).any(|_| !self.deliver()), "the worker is never left in peace");
        assert_eq!(self.runner.progress(), None);
    }

    fn bring_checker(&mut self) {
        if let Some(worker) = &mut self.worker {
            worker.has_checker = true;
            worker.replies.push_back(Reply::Checker(Ok(())));
        }
    }

    fn ask(&mut self, run_kind: RunKind, count: usize, kind: Kind) {
        self.history.close_step();
        self.step(Input::Asked(RunRequest { run_kind, count, kinds: vec![kind] }));
    }

    fn make(&mut self, count: usize) {
        self.ask(RunKind::Fresh, count, Kind::ShortAnswer);
    }

    fn change(&mut self, change: impl FnOnce(&mut Quiz)) {
        self.history.record(Step { name: "the change", subject: None }, &self.quiz);
        change(&mut self.quiz);
        self.step(Input::QuizChanged);
    }

    fn stop(&mut self, cause: Stop) {
        self.step(Input::Stopped(cause));
        self.step(Input::QuizChanged);
    }

    fn hand_out(&mut self) {
        self.quiz.hand_out();
        self.stop(Stop::HandedOut);
    }

    fn show(&mut self, quiz: Quiz) {
        self.quiz = quiz;
        self.history = History::default();
        self.stop(Stop::OtherQuiz);
    }

    fn go(&mut self, direction: Direction) {
        match self.history.go(direction, &mut self.quiz) == Some(MAKING.name) {
            true => self.stop(Stop::Undone),
            false => self.step(Input::QuizChanged),
        }
    }

    fn span(&self, words: &str) -> Span {
        let start = self.quiz.reading.find(words).unwrap();
        Span::new(start, start + words.len())
    }

    fn skip(&mut self, words: &str) {
        let passage = self.span(words);
        self.change(|quiz| quiz.set_skipped(passage, true));
    }

    fn reword(&mut self, place: usize) {
        self.change(|quiz| {
            quiz.edit(quiz.questions[place].id, |question| question.question = "Mine?".into())
        });
    }

    /// Returns the words of the reading that the questions point at.
    fn answers(&self) -> Vec<&str> {
        self.quiz
            .questions
            .iter()
            .map(|it| it.answer_span().map_or("", |span| span.of(&self.quiz.reading)))
            .collect()
    }

    fn wordings(&self) -> Vec<&str> {
        self.quiz.questions.iter().map(|question| question.question.as_str()).collect()
    }
}
