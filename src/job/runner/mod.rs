//! This module is the page's side of making questions, as plain data: [`Runner::step`] takes what
//! has happened, and says what to do.
//!
//! It starts the model worker, gives it one job at a time, and replaces it when it fails. A result
//! counts only if it bears the id of the job that the present run is waiting for.

mod anchoring;
mod change;
mod run;
#[cfg(test)]
mod tests;

use std::{borrow::Cow, collections::VecDeque};

use self::run::Run;
pub use self::{
    anchoring::is_same_reading,
    change::Change,
    run::{RunKind, RunProgress, RunRequest},
};
use super::{
    DeviceChoice, Event,
    messages::{GeneratorChoice, JobId, ModelStatus, Reply, Report, Request},
};
use crate::quiz::{Question, Quiz, explanation::Explanation};

pub enum Input {
    /// The first of these starts the worker.
    Chose(ModelChoice),
    Asked(RunRequest),
    Stopped(Stop),
    QuizChanged,
    /// Each of these gets one [`Command::Explained`], in order.
    Explain(Box<Question>),
    Heard(Box<Reply>),
}

/// A `ModelChoice` holds the models that the teacher has chosen.
#[derive(Clone, Default, PartialEq)]
pub struct ModelChoice {
    pub generator: GeneratorChoice,
    /// `adapter` is the adapter's id.
    pub adapter: Option<String>,
    /// `is_known` is false until storage has said whether there is an adapter.
    pub is_known: bool,
}

/// A `Stop` says why a run is no longer wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    Cancelled,
    HandedOut,
    Undone,
    OtherQuiz,
    OtherReading,
}

pub enum Command {
    /// Any former worker ends, and nothing more of it is heard.
    StartWorker,
    StopWorker,
    Send(Box<Request>),
    /// The worker is to be sent the adapter that is chosen, or be told that there is none.
    SendAdapter,
    DropAdapter,
    /// The changes from here on are a new step for Undo.
    BeginRun,
    Change(Change),
    PointAt(u32),
    Tell(String),
    ShowError(String),
    ShowGpuFault(String),
    NoteBase(String),
    Explained(Option<Explanation>),
}

/// An `Outbox` holds the commands of one step, and the quiz as they will leave it.
struct Outbox<'a> {
    quiz: Cow<'a, Quiz>,
    commands: Vec<Command>,
}

impl Outbox<'_> {
    fn quiz(&self) -> &Quiz {
        &self.quiz
    }

    fn push(&mut self, command: Command) {
        self.commands.push(command);
    }

    fn send(&mut self, request: Request) {
        self.push(Command::Send(Box::new(request)));
    }

    fn change(&mut self, change: Change) {
        change.apply(self.quiz.to_mut());
        self.push(Command::Change(change));
    }
}

#[derive(Default)]
pub struct Runner {
    model_choice: ModelChoice,
    device: DeviceChoice,
    worker: Option<WorkerState>,
    models: ModelStatus,
    /// `has_failed` says whether any worker has failed. The next is then started only when it is
    /// needed.
    has_failed: bool,
    last_id: JobId,
    run: Option<Run>,
    /// Each question stays until its explanation has come, so that a new worker can be asked again.
    unexplained: VecDeque<Question>,
}

#[derive(Default)]
struct WorkerState {
    generator: GeneratorChoice,
    /// `adapter` is the id of the adapter that it has been given.
    adapter: Option<String>,
    has_checker: bool,
    /// The job in hand may be a cancelled one.
    job: Option<JobId>,
}

impl Runner {
    pub fn new(device: DeviceChoice) -> Self {
        Self { device, ..Self::default() }
    }

    pub fn models(&self) -> ModelStatus {
        self.models
    }

    /// Returns how many questions are made and how many are wanted, while there is a run.
    pub fn progress(&self) -> Option<RunProgress> {
        self.run.as_ref().map(|run| run.progress)
    }

    pub fn has_checker(&self) -> bool {
        self.worker.as_ref().is_some_and(|worker| worker.has_checker)
    }

    /// Returns the commands that follow from `input`, given the open `quiz`. They are to be carried
    /// out in order, before the next step.
    pub fn step(&mut self, input: Input, quiz: &Quiz) -> Vec<Command> {
        let mut out = Outbox { quiz: Cow::Borrowed(quiz), commands: Vec::new() };
        let is_stop = matches!(input, Input::Stopped(_));
        if !is_stop && self.run.as_ref().is_some_and(|run| !run.belongs_to(quiz)) {
            self.stop(Stop::OtherReading, &mut out);
        }
        match input {
            Input::Chose(model_choice) => self.model_choice = model_choice,
            Input::Asked(request) => self.begin(request, &mut out),
            Input::Stopped(cause) => self.stop(cause, &mut out),
            Input::QuizChanged => {}
            Input::Explain(question) => self.unexplained.push_back(*question),
            Input::Heard(reply) => self.hear(*reply, &mut out),
        }
        // A stop may be followed at once by the teacher's next request, which no remake must get
        // ahead of.
        if !is_stop {
            self.advance(&mut out);
        }
        out.commands
    }

    fn begin(&mut self, request: RunRequest, out: &mut Outbox) {
        if self.run.is_some() {
            return;
        }
        match Run::asked(request, out.quiz()) {
            Ok(run) => {
                self.run = Some(run);
                out.push(Command::BeginRun);
                if !out.quiz().notices.is_empty() {
                    out.change(Change::Notices(Vec::new()));
                }
            }
            Err(refusal) => out.push(Command::ShowError(refusal)),
        }
    }

    fn stop(&mut self, cause: Stop, out: &mut Outbox) {
        let Some(run) = self.run.take() else { return };
        if let Some(id) = run.job_id() {
            out.send(Request::Cancel(id));
        }
        let RunProgress { made, wanted } = run.progress;
        let notice = match cause {
            Stop::Cancelled => return out.change(Change::KeepUnchecked),
            _ if run.is_remake() || made >= wanted => return,
            Stop::Undone | Stop::OtherQuiz => return,
            Stop::HandedOut => {
                "Stopped making questions, so that the quiz stays as you hand it out."
            }
            Stop::OtherReading => "Stopped making questions, because the reading was replaced.",
        };
        out.push(Command::Tell(notice.into()));
    }

    fn hear(&mut self, reply: Reply, out: &mut Outbox) {
        let Some(worker) = &mut self.worker else { return };
        match reply {
            Reply::Listening => out.send(Request::Start {
                device: self.device,
                bypass_cache: self.has_failed,
                generator: worker.generator,
                makes_quizzes: true,
            }),
            Reply::Models(models) => self.models = models,
            Reply::DeviceChosen { on_gpu } => self.models = ModelStatus::Ready { on_gpu },
            Reply::Base(base) => out.push(Command::NoteBase(base)),
            Reply::Checker(Ok(())) => worker.has_checker = true,
            Reply::Checker(Err(fault)) => {
                out.push(Command::ShowError(format!(
                    "Questions cannot be checked. {fault}. Reload the page to try again."
                )));
            }
            Reply::AdapterRefused(fault) => {
                out.push(Command::DropAdapter);
                let error = format!(
                    "Your model cannot be used, so the standard one is. The cause: {fault}."
                );
                out.push(Command::ShowError(error));
            }
            Reply::Event(Event::MovedToCpu(fault)) => self.move_to_cpu(fault, out),
            Reply::Job(id, report) => self.hear_of_job(id, report, out),
            Reply::Event(_) | Reply::Tuning(_) | Reply::Tuned(_) | Reply::Benched(_) => {}
            Reply::Failed(fault) => self.fail(&fault, out),
            Reply::GpuFailed(fault) if self.device == DeviceChoice::Cpu => self.fail(&fault, out),
            // A lost device never recovers, and a panic leaves the worker's memory in no state to
            // go on.
            Reply::GpuFailed(fault) => {
                out.push(Command::ShowGpuFault(fault));
                self.device = DeviceChoice::Cpu;
                if let Some(run) = &mut self.run {
                    run.start_over(out);
                }
                self.start_worker(out);
            }
        }
    }

    fn hear_of_job(&mut self, id: JobId, report: Report, out: &mut Outbox) {
        let Some(worker) = self.worker.as_mut().filter(|worker| worker.job == Some(id)) else {
            return;
        };
        let is_wanted = |run: &&mut Run| run.job_id() == Some(id);
        match report {
            Report::Event(event) => match (*event, self.run.as_mut().filter(is_wanted)) {
                (Event::MovedToCpu(fault), _) => self.move_to_cpu(fault, out),
                (event, Some(run)) => run.receive(event, out),
                (_, None) => {}
            },
            Report::Finished => {
                worker.job = None;
                if let Some(run) = self.run.take_if(|run| is_wanted(&run)) {
                    self.run = run.end_job(out);
                }
            }
            Report::Explained(explanation) => {
                worker.job = None;
                self.unexplained.pop_front();
                out.push(Command::Explained(explanation));
            }
        }
    }

    fn move_to_cpu(&mut self, fault: String, out: &mut Outbox) {
        out.push(Command::ShowGpuFault(fault));
        if matches!(self.models, ModelStatus::Ready { .. }) {
            self.models = ModelStatus::Ready { on_gpu: false };
        }
    }

    fn start_worker(&mut self, out: &mut Outbox) {
        self.worker =
            Some(WorkerState { generator: self.model_choice.generator, ..WorkerState::default() });
        self.models = ModelStatus::Starting;
        out.push(Command::StartWorker);
    }

    fn fail(&mut self, fault: &str, out: &mut Outbox) {
        let was_better =
            self.worker.take().is_some_and(|worker| worker.generator == GeneratorChoice::Better);
        self.run = None;
        self.has_failed = true;
        self.models = ModelStatus::Failed;
        out.push(Command::StopWorker);
        out.commands.extend(self.unexplained.drain(..).map(|_| Command::Explained(None)));
        let way_out = if was_better { ", or first turn “Better questions” off" } else { "" };
        let error = format!(
            "The question writer could not run. {fault}. Press “Make questions” to try again{way_out}."
        );
        out.push(Command::ShowError(error));
    }

    /// Gives an idle worker its next job, having made sure that it is the right worker.
    fn advance(&mut self, out: &mut Outbox) {
        let Some(worker) = &mut self.worker else {
            if !self.has_failed || self.run.is_some() || !self.unexplained.is_empty() {
                self.start_worker(out);
            }
            return;
        };
        if worker.job.is_some() {
            return;
        }
        if worker.generator != self.model_choice.generator {
            return self.start_worker(out);
        }
        if !matches!(self.models, ModelStatus::Ready { .. }) || !self.model_choice.is_known {
            return;
        }
        if worker.adapter != self.model_choice.adapter {
            worker.adapter.clone_from(&self.model_choice.adapter);
            out.push(Command::SendAdapter);
        }
        if worker.has_checker && self.run.is_none() {
            self.run = Run::remake(out.quiz()).inspect(|_| out.push(Command::BeginRun));
        }
        let id = JobId(self.last_id.0 + 1);
        let job = self.run.as_mut().and_then(|run| run.begin_job(id, out.quiz()));
        if let Some(run) = self.run.take_if(|_| job.is_none()) {
            run.finish(Vec::new(), out);
        }
        let explain =
            || self.unexplained.front().map(|question| Request::Explain(id, question.clone()));
        if let Some(request) = job.map(Request::Write).or_else(explain) {
            self.last_id = id;
            worker.job = Some(id);
            out.send(request);
        }
    }
}
