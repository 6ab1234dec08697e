//! This module is the page's side of fine-tuning, as a step function from an event to commands.
//!
//! The worker's last snapshot is stored, so a pause, a reload and a lost GPU are all met by
//! starting another worker from there. One tab trains at a time. The others watch it, and can pause
//! or cancel it.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Example,
    adapter::Adapter,
    check_count,
    tuning::{Curve, Evaluation, Outcome, TuningJob, TuningProgress},
};

/// `MAX_SILENCE` says how many of a watching tab's questions may go unanswered before the training
/// tab counts as gone.
const MAX_SILENCE: u32 = 5;

/// A `Session` is one tab's view of fine-tuning, whether this tab trains or another does.
#[derive(Debug, Default)]
pub struct Session {
    pub phase: Phase,
    /// `job` is what the worker was given, with its latest snapshot.
    job: TuningJob,
    /// The curve is as this tab's worker has reported it.
    pub curve: Option<Curve>,
    /// `began` says when the worker first reported, and after which step.
    began: Option<(f64, usize)>,
    pub seconds_left: Option<f64>,
    pub on_gpu: bool,
    pub gpu_fault: Option<String>,
    pub error: Option<String>,
    /// `conclusion` says how the last run ended.
    pub conclusion: Option<Conclusion>,
    is_timer_set: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Phase {
    /// No tab trains. A run that is stored is paused.
    #[default]
    Idle,
    /// The other tabs have been asked whether they train.
    Asking,
    Here(Claim),
    Elsewhere {
        steps: Option<Steps>,
        silence: u32,
    },
    /// The run has ended, and storage does not have its result yet.
    Saving {
        conclusion: Conclusion,
        adapter_id: Option<String>,
    },
}

/// Of two tabs that train, the one with the later claim goes on.
#[derive(Clone, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Claim {
    /// `at` is in milliseconds since 1970.
    pub at: f64,
    pub tab: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Steps {
    pub done: usize,
    pub most: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Conclusion {
    /// `name` is the new adapter's, if there is one.
    pub name: Option<String>,
    pub evaluation: Evaluation,
}

/// A `Message` is what tabs say to one another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    WhoTrains,
    Training { claim: Claim, steps: Option<Steps> },
    Stopped,
    Pause,
    Cancel,
}

#[derive(Debug)]
pub enum Event {
    PageOpened,
    /// The page is closing or reloading.
    PageLeft,
    Begin {
        name: String,
        examples: Vec<Example>,
        claim: Claim,
    },
    Resume {
        job: Arc<TuningJob>,
        claim: Claim,
    },
    Pause,
    Cancel,
    Worker(WorkerReport),
    /// Storage has what [`Command::EndRun`] gave it.
    Stored,
    /// The teacher has deleted the new model before storage had it.
    Discarded,
    Heard(Message),
    TimerRang,
}

/// A `WorkerReport` is what the worker says.
#[derive(Debug)]
pub enum WorkerReport {
    Ready { on_gpu: bool },
    Progress { progress: TuningProgress, now: f64 },
    Ended(Outcome),
    MovedToCpu(String),
    GpuFailed(String),
    Failed(String),
}

#[derive(Debug, PartialEq)]
pub enum Command {
    /// `StartWorker` takes the place of any worker that there is.
    StartWorker {
        avoids_gpu: bool,
    },
    StopWorker,
    Tune(Arc<TuningJob>),
    /// `SetRun` stores or drops the unfinished run.
    SetRun(Option<Arc<TuningJob>>),
    /// `EndRun` stores the new model, if any, and drops the run, both or neither.
    EndRun(Option<Arc<Adapter>>),
    /// The model with this id is to word new questions.
    Choose(String),
    Tell(&'static str),
    Post(Message),
    SetTimer,
    /// `GoOnAfterReload` says whether this tab is to go on training after a reload.
    GoOnAfterReload(bool),
}

impl Session {
    pub fn step(&mut self, event: Event) -> Vec<Command> {
        let is_free = matches!(self.phase, Phase::Idle | Phase::Asking);
        let is_here = matches!(self.phase, Phase::Here(_));
        let is_elsewhere = matches!(self.phase, Phase::Elsewhere { .. });
        let mut commands = match event {
            Event::PageOpened => {
                self.phase = Phase::Asking;
                vec![Command::Post(Message::WhoTrains)]
            }
            Event::PageLeft if is_here => vec![Command::Post(Message::Stopped)],
            Event::Begin { name, examples, claim } if is_free => self.begin(name, examples, claim),
            Event::Resume { job, claim } if is_free => {
                self.resume(Arc::unwrap_or_clone(job), claim)
            }
            Event::Pause if is_here => self.stop(),
            Event::Pause if is_elsewhere => vec![Command::Post(Message::Pause)],
            Event::Cancel if !matches!(self.phase, Phase::Saving { .. }) => {
                let mut commands = vec![Command::Post(Message::Cancel)];
                commands.extend(self.cancel());
                commands
            }
            Event::Worker(report) if is_here => self.hear_worker(report),
            Event::Stored => self.conclude(true),
            Event::Discarded => self.conclude(false),
            Event::Heard(message) => self.hear_tab(message),
            Event::TimerRang => self.count_silence(),
            _ => Vec::new(),
        };
        if matches!(self.phase, Phase::Asking | Phase::Elsewhere { .. }) && !self.is_timer_set {
            self.is_timer_set = true;
            commands.push(Command::SetTimer);
        }
        commands
    }

    fn begin(&mut self, name: String, examples: Vec<Example>, claim: Claim) -> Vec<Command> {
        if let Err(refusal) = check_count(examples.len()) {
            self.error = Some(refusal.to_string());
            return Vec::new();
        }
        let mut commands = self.resume(TuningJob { name, examples, ..TuningJob::default() }, claim);
        commands.insert(0, Command::SetRun(Some(self.job.clone().into())));
        commands
    }

    fn resume(&mut self, job: TuningJob, claim: Claim) -> Vec<Command> {
        self.job = job;
        self.error = None;
        self.conclusion = None;
        self.phase = Phase::Here(claim);
        let mut commands = vec![Command::GoOnAfterReload(true), self.start_worker()];
        commands.extend(self.announcement());
        commands
    }

    fn start_worker(&mut self) -> Command {
        self.began = None;
        self.seconds_left = None;
        self.curve = self.job.snapshot.as_ref().map(|snapshot| snapshot.curve.clone());
        Command::StartWorker { avoids_gpu: self.gpu_fault.is_some() }
    }

    fn stop(&mut self) -> Vec<Command> {
        self.phase = Phase::Idle;
        vec![Command::StopWorker, Command::GoOnAfterReload(false), Command::Post(Message::Stopped)]
    }

    fn cancel(&mut self) -> Vec<Command> {
        self.curve = None;
        self.error = None;
        let mut commands = self.stop();
        commands.push(Command::SetRun(None));
        commands
    }

    fn announcement(&self) -> Option<Command> {
        let Phase::Here(claim) = &self.phase else { return None };
        Some(Command::Post(Message::Training {
            claim: claim.clone(),
            steps: self.curve.as_ref().map(Steps::of),
        }))
    }

    fn hear_worker(&mut self, report: WorkerReport) -> Vec<Command> {
        match report {
            WorkerReport::Ready { on_gpu } => {
                self.on_gpu = on_gpu;
                vec![Command::Tune(self.job.clone().into())]
            }
            WorkerReport::Progress { progress: TuningProgress::Stepped(curve), now } => {
                self.show(curve, now);
                Vec::new()
            }
            WorkerReport::Progress { progress: TuningProgress::Checked(snapshot), now } => {
                self.show(snapshot.curve.clone(), now);
                self.job.snapshot = Some(snapshot);
                vec![Command::SetRun(Some(self.job.clone().into()))]
            }
            WorkerReport::Ended(outcome) => {
                let (evaluation, adapter) = match outcome {
                    Outcome::Better(adapter) => {
                        (adapter.evaluation.clone(), Some(Arc::<Adapter>::from(adapter)))
                    }
                    Outcome::NoBetter(evaluation) => (evaluation, None),
                };
                let conclusion = Conclusion {
                    name: adapter.as_ref().map(|adapter| adapter.name.clone()),
                    evaluation,
                };
                self.phase =
                    Phase::Saving { conclusion, adapter_id: adapter.as_deref().map(Adapter::id) };
                vec![Command::StopWorker, Command::EndRun(adapter)]
            }
            WorkerReport::MovedToCpu(fault) => {
                self.gpu_fault = Some(fault);
                Vec::new()
            }
            WorkerReport::GpuFailed(fault) => {
                self.gpu_fault = Some(fault);
                vec![self.start_worker()]
            }
            WorkerReport::Failed(fault) => {
                self.error =
                    Some(format!("Training stopped. {fault}. Press “Resume” to try again."));
                self.stop()
            }
        }
    }

    fn show(&mut self, curve: Curve, now: f64) {
        let Steps { done, most } = Steps::of(&curve);
        let (then, first) = *self.began.get_or_insert((now, done));
        let seconds_per_step =
            (done > first).then(|| (now - then) / 1000.0 / (done - first) as f64);
        self.seconds_left =
            seconds_per_step.map(|seconds| seconds * most.saturating_sub(done) as f64);
        self.curve = Some(curve);
    }

    fn conclude(&mut self, is_stored: bool) -> Vec<Command> {
        let Phase::Saving { conclusion, adapter_id } = self.phase.clone() else {
            return Vec::new();
        };
        let mut commands = self.stop();
        if !is_stored {
            self.curve = None;
            return commands;
        }
        self.conclusion = Some(conclusion);
        commands.extend(match adapter_id {
            Some(id) => {
                vec![
                    Command::Choose(id),
                    Command::Tell("Training is done. New questions will use your wording."),
                ]
            }
            None => vec![Command::Tell("Training is done, but the model did not improve.")],
        });
        commands
    }

    fn hear_tab(&mut self, message: Message) -> Vec<Command> {
        match (message, &self.phase) {
            (Message::WhoTrains, _) => Vec::from_iter(self.announcement()),
            (_, Phase::Saving { .. }) => Vec::new(),
            (Message::Training { claim, .. }, Phase::Here(ours)) if claim < *ours => {
                Vec::from_iter(self.announcement())
            }
            (Message::Training { steps, .. }, phase) => {
                let was_here = matches!(phase, Phase::Here(_));
                self.phase = Phase::Elsewhere { steps, silence: 0 };
                self.curve = None;
                self.error = None;
                self.conclusion = None;
                if was_here {
                    vec![Command::StopWorker, Command::GoOnAfterReload(false)]
                } else {
                    Vec::new()
                }
            }
            (Message::Pause, Phase::Here(_)) => self.stop(),
            // This tab drops the run too, since its last snapshot may be written after the other
            // tab's deletion.
            (Message::Cancel, Phase::Here(_)) => self.cancel(),
            (Message::Cancel, _) => {
                self.curve = None;
                self.error = None;
                Vec::new()
            }
            (Message::Stopped, Phase::Elsewhere { .. }) => {
                self.phase = Phase::Idle;
                Vec::new()
            }
            _ => Vec::new(),
        }
    }

    fn count_silence(&mut self) -> Vec<Command> {
        self.is_timer_set = false;
        match &mut self.phase {
            Phase::Elsewhere { silence, .. } if *silence < MAX_SILENCE => {
                *silence += 1;
                return vec![Command::Post(Message::WhoTrains)];
            }
            Phase::Asking | Phase::Elsewhere { .. } => self.phase = Phase::Idle,
            _ => {}
        }
        Vec::new()
    }
}

impl Steps {
    pub fn of(curve: &Curve) -> Self {
        Self { done: curve.training.len(), most: curve.most_steps }
    }
}
