//! This module turns the teacher's request into orders for the worker, and their results into
//! changes of the quiz.
//!
//! An order is drawn up only when the worker can take it, from the quiz as it is then. If the
//! teacher skips or corrects a sentence after that, its results are dropped, and a further job
//! makes up the number.

use std::sync::Arc;

use super::{
    Change, Command, Outbox,
    anchoring::{Generated, relocate},
    is_same_reading,
};
use crate::{
    job::{
        Answer, Event, Order,
        messages::{Job, JobId},
    },
    quiz::{Kind, MAX_QUESTIONS, Question, Quiz},
    text::Span,
};

/// `MORE` says how many questions "Ask for more" adds.
const MORE: usize = 5;
/// A run ends after so many jobs, however many results were dropped.
const MAX_JOBS: usize = 5;

/// A `RunKind` says which questions the teacher has asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum RunKind {
    /// `Fresh` is a full set, in the place of the questions that the teacher has not touched.
    Fresh,
    More,
    About(Span),
    /// `KeyTerms` is one question for each key term that has none.
    KeyTerms,
}

/// A `RunRequest` is a kind of run, with the choices that stood in the toolbar when it was asked
/// for.
pub struct RunRequest {
    pub run_kind: RunKind,
    pub count: usize,
    pub kinds: Vec<Kind>,
}

/// A `Goal` is what a run is for: a [`RunKind`] with its details, or a remake that nobody asked
/// for.
enum Goal {
    Fresh {
        count: usize,
    },
    More,
    /// A phrase that `was_skipped` when it was selected is asked about all the same.
    About {
        phrase: Span,
        was_skipped: bool,
    },
    KeyTerms,
    /// Checked questions are to replace these. They come in all at once, so that a stop leaves the
    /// quiz whole.
    Remake {
        ids: Vec<u32>,
    },
}

/// A `Run` is one request for questions, from its start to its last result. It may take several
/// jobs.
pub struct Run {
    goal: Goal,
    kinds: Vec<Kind>,
    /// `reading` is the reading that it belongs to.
    reading: Arc<str>,
    /// New questions stand here or later.
    first_place: usize,
    /// `made` holds the ids of the questions that it has added.
    made: Vec<u32>,
    /// `has_repeated` says whether a phrase that was asked about had its question already.
    has_repeated: bool,
    held_questions: Vec<Generated>,
    held_spares: Vec<Generated>,
    job: Option<SentJob>,
    jobs_ended: usize,
    pub progress: RunProgress,
}

/// A `RunProgress` counts a run's questions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RunProgress {
    pub made: usize,
    pub wanted: usize,
}

struct SentJob {
    id: JobId,
    text: Arc<str>,
    made_before: usize,
    has_lost_a_result: bool,
    notices: Vec<String>,
}

impl Run {
    /// Starts the run that the teacher asked for. The error says why there is nothing to make.
    pub fn asked(
        RunRequest { run_kind, count, kinds }: RunRequest,
        quiz: &Quiz,
    ) -> Result<Self, String> {
        let run = match run_kind {
            RunKind::Fresh => Self::new(Goal::Fresh { count }, kinds, quiz),
            RunKind::More => {
                Self { first_place: quiz.questions.len(), ..Self::new(Goal::More, kinds, quiz) }
            }
            RunKind::About(phrase) => {
                let kinds = if kinds.len() == 1 { kinds } else { vec![Kind::ShortAnswer] };
                let was_skipped = quiz.skips(phrase);
                Self::new(Goal::About { phrase, was_skipped }, kinds, quiz)
            }
            RunKind::KeyTerms => Self::new(Goal::KeyTerms, kinds, quiz),
        };
        let staying = run.staying(quiz).count();
        match run.progress.wanted {
            0 if run_kind == RunKind::Fresh => Err(format!(
                "The {} that you chose or changed will stay. Choose a higher number, or “Ask for more”.",
                counted(staying, "question")
            )),
            0 => Err("There is nothing left to ask about here.".into()),
            wanted if staying + wanted > MAX_QUESTIONS => {
                Err(format!("A quiz can have at most {MAX_QUESTIONS} questions."))
            }
            _ => Ok(run),
        }
    }

    /// Returns the run that replaces unchecked questions, if any are waiting for it.
    pub fn remake(quiz: &Quiz) -> Option<Self> {
        let set = quiz.due_for_checker()?;
        Some(Self::new(Goal::Remake { ids: set.ids.clone() }, set.kinds.clone(), quiz))
    }

    fn new(goal: Goal, kinds: Vec<Kind>, quiz: &Quiz) -> Self {
        let mut run = Self {
            goal,
            kinds,
            reading: quiz.reading.as_str().into(),
            first_place: 0,
            made: Vec::new(),
            has_repeated: false,
            held_questions: Vec::new(),
            held_spares: Vec::new(),
            job: None,
            jobs_ended: 0,
            progress: RunProgress::default(),
        };
        run.progress.wanted = run.order(quiz).total();
        run
    }

    pub fn is_remake(&self) -> bool {
        matches!(self.goal, Goal::Remake { .. })
    }

    /// Returns whether the teacher chose its answers.
    fn is_about_phrases(&self) -> bool {
        matches!(self.goal, Goal::About { .. } | Goal::KeyTerms)
    }

    pub fn belongs_to(&self, quiz: &Quiz) -> bool {
        is_same_reading(&self.reading, &quiz.reading)
    }

    pub fn job_id(&self) -> Option<JobId> {
        self.job.as_ref().map(|job| job.id)
    }

    fn replaces(&self, question: &Question) -> bool {
        match &self.goal {
            // The old questions stay until there is a new one, so that a failure or a cancel loses
            // nothing.
            Goal::Fresh { .. } => self.made.is_empty() && !question.kept,
            Goal::Remake { ids } => ids.contains(&question.id) && question.may_be_remade(),
            Goal::More | Goal::About { .. } | Goal::KeyTerms => false,
        }
    }

    fn staying<'a>(&self, quiz: &'a Quiz) -> impl Iterator<Item = &'a Question> {
        quiz.questions.iter().filter(|question| !self.replaces(question))
    }

    fn replaced(&self, quiz: &Quiz) -> Vec<u32> {
        quiz.questions
            .iter()
            .filter(|question| self.replaces(question))
            .map(|question| question.id)
            .collect()
    }

    /// Returns what is still wanted.
    fn order(&self, quiz: &Quiz) -> Order {
        let review = |wanted: usize, had: usize| {
            Order::for_review(wanted.saturating_sub(had), self.kinds.clone())
        };
        let about =
            |answers: Vec<Answer>| Order { answers, kinds: self.kinds.clone(), ..Order::default() };
        let mut order = match self.goal {
            Goal::Fresh { count } => review(count, self.staying(quiz).count()),
            Goal::More => review(MORE, self.made.len()),
            Goal::Remake { .. } => review(self.replaced(quiz).len(), self.held_questions.len()),
            Goal::KeyTerms => about(quiz.unasked_terms().map(Answer::Selected).collect()),
            Goal::About { phrase, .. } => {
                let phrase = relocate(phrase, &self.reading, &quiz.reading);
                let is_wanted =
                    |phrase: &Span| self.made.is_empty() && !self.is_skipped(*phrase, quiz);
                about(phrase.filter(is_wanted).map(Answer::Selected).into_iter().collect())
            }
        };
        let held = self
            .held_questions
            .iter()
            .filter_map(|generated| generated.placed_in(quiz)?.answer_span());
        order.taken = self.staying(quiz).filter_map(Question::answer_span).chain(held).collect();
        order.taken.extend(&quiz.dropped);
        order.skipped = quiz.skipped.clone();
        order.key_terms = quiz.key_terms.clone();
        order
    }

    /// Returns its next job, or none if nothing is wanted any more.
    pub fn begin_job(&mut self, id: JobId, quiz: &Quiz) -> Option<Job> {
        let order = Some(self.order(quiz)).filter(|order| order.total() > 0)?;
        let made_before = self.made.len() + self.held_questions.len();
        self.progress = RunProgress { made: made_before, wanted: made_before + order.total() };
        let text = quiz.reading.as_str().into();
        self.job =
            Some(SentJob { id, text, made_before, has_lost_a_result: false, notices: Vec::new() });
        Some(Job { id, text: quiz.reading.clone(), order })
    }

    fn is_skipped(&self, span: Span, quiz: &Quiz) -> bool {
        quiz.skips(span) && !matches!(self.goal, Goal::About { was_skipped: true, .. })
    }

    /// Returns where a result's answer stands in the quiz's reading, unless the result is to be
    /// dropped.
    fn answer_of(&self, generated: &Generated, quiz: &Quiz) -> Option<Span> {
        let source = generated.placed_in(quiz)?.source?;
        let is_barred = match self.is_about_phrases() {
            true => self.is_skipped(source.answer, quiz),
            false => {
                self.is_skipped(source.sentence, quiz) || quiz.dropped.contains(&source.answer)
            }
        };
        (!is_barred).then_some(source.answer)
    }

    /// Returns the question that stays in the quiz and has this answer.
    fn twin(&self, answer: Span, quiz: &Quiz) -> Option<u32> {
        self.staying(quiz)
            .find(|question| question.answer_span() == Some(answer))
            .map(|question| question.id)
    }

    /// Takes an event of its job.
    pub fn receive(&mut self, event: Event, out: &mut Outbox) {
        let Some(job) = &mut self.job else { return };
        match event {
            Event::Progress { done, total } => {
                self.progress =
                    RunProgress { made: job.made_before + done, wanted: job.made_before + total }
            }
            Event::Notice(notice) => job.notices.push(notice),
            Event::Question(question) => {
                let generated = Generated { question, text: job.text.clone() };
                self.receive_question(generated, out);
            }
            Event::Spare(question) => {
                let generated = Generated { question, text: job.text.clone() };
                match self.is_remake() {
                    true => self.held_spares.push(generated),
                    false => self.add_spare(generated, out),
                }
            }
            Event::MovedToCpu(_) => {}
        }
    }

    fn receive_question(&mut self, mut generated: Generated, out: &mut Outbox) {
        if self.is_remake() {
            return self.held_questions.push(generated);
        }
        let Some(answer) = self.answer_of(&generated, out.quiz()) else {
            return self.lose_result();
        };
        let is_first = self.made.is_empty() && !self.has_repeated;
        let is_fresh = matches!(self.goal, Goal::Fresh { .. });
        let id = match self.twin(answer, out.quiz()) {
            Some(_) if !self.is_about_phrases() => return self.lose_result(),
            Some(twin) => {
                self.has_repeated = true;
                out.change(Change::Keep(twin));
                Some(twin)
            }
            None => {
                if is_fresh && is_first {
                    out.change(Change::MakeWay(self.replaced(out.quiz())));
                }
                generated.question.kept = self.is_about_phrases();
                self.add(generated, answer, out)
            }
        };
        if let Some(id) = id.filter(|_| is_first && !is_fresh) {
            out.push(Command::PointAt(id));
        }
    }

    fn lose_result(&mut self) {
        if let Some(job) = &mut self.job {
            job.has_lost_a_result = true;
        }
    }

    /// Returns the id that the quiz gives the question.
    fn add(&mut self, generated: Generated, answer: Span, out: &mut Outbox) -> Option<u32> {
        out.change(Change::Question {
            generated: Box::new(generated),
            first_place: self.first_place,
        });
        let added =
            out.quiz().questions.iter().find(|question| question.answer_span() == Some(answer))?;
        let id = added.id;
        if added.may_be_remade() && !self.is_remake() {
            out.change(Change::AwaitChecker { id, kinds: self.kinds.clone() });
        }
        self.made.push(id);
        Some(id)
    }

    fn add_spare(&self, generated: Generated, out: &mut Outbox) {
        if self.answer_of(&generated, out.quiz()).is_some() {
            out.change(Change::Spare(Box::new(generated)));
        }
    }

    /// Takes back what a failing GPU wrote, except what the teacher has made their own.
    pub fn start_over(&mut self, out: &mut Outbox) {
        self.job = None;
        self.held_questions.clear();
        self.held_spares.clear();
        let is_kept = |id: &u32| {
            out.quiz().questions.iter().any(|question| question.id == *id && question.kept)
        };
        let spoiled = Vec::from_iter(self.made.extract_if(.., |id| !is_kept(id)));
        if !spoiled.is_empty() {
            out.change(Change::MakeWay(spoiled));
        }
    }

    /// Notes that its job has ended. Returns the run if it needs another.
    pub fn end_job(mut self, out: &mut Outbox) -> Option<Self> {
        let quiz = out.quiz();
        // A question that the teacher has moved meanwhile is not replaced.
        if let Goal::Remake { ids } = &mut self.goal {
            ids.retain(|&id| quiz.awaits_checker(id));
        }
        let mut held = std::mem::take(&mut self.held_questions);
        let count = held.len();
        held.retain(|generated| {
            self.answer_of(generated, quiz).is_some_and(|answer| self.twin(answer, quiz).is_none())
        });
        if held.len() < count {
            self.lose_result();
        }
        self.held_questions = held;
        self.jobs_ended += 1;
        let job = self.job.take()?;
        if job.has_lost_a_result && self.jobs_ended < MAX_JOBS && self.order(quiz).total() > 0 {
            return Some(self);
        }
        self.finish(job.notices, out);
        None
    }

    pub fn finish(mut self, notices: Vec<String>, out: &mut Outbox) {
        if let Goal::Remake { ids } = &self.goal {
            out.change(Change::StopAwaitingChecker(ids.clone()));
            self.swap_in_held(out);
            // The notices that the quiz has are of the questions that stay.
            if self.made.is_empty() {
                return;
            }
        }
        let is_unanswered = self.made.is_empty() && notices.is_empty();
        if out.quiz().notices != notices {
            out.change(Change::Notices(notices));
        }
        let noun = if self.is_remake() { "checked question" } else { "question" };
        let notice = match self.made.len() {
            0 if self.has_repeated => "That phrase has a question already.".into(),
            0 if is_unanswered && self.is_about_phrases() => {
                "The phrase was changed or skipped, so it has no question.".into()
            }
            0 => return,
            count => format!("Made {}.", counted(count, noun)),
        };
        out.push(Command::Tell(notice));
    }

    fn swap_in_held(&mut self, out: &mut Outbox) {
        let replaced = self.replaced(out.quiz());
        let mut held = std::mem::take(&mut self.held_questions);
        held.truncate(replaced.len());
        if held.is_empty() {
            return;
        }
        self.first_place = out.quiz().place_of(replaced[0]).unwrap_or_default();
        out.change(Change::MakeWay(replaced));
        for generated in held {
            if let Some(answer) = self.answer_of(&generated, out.quiz()) {
                self.add(generated, answer, out);
            }
        }
        for generated in std::mem::take(&mut self.held_spares) {
            self.add_spare(generated, out);
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
