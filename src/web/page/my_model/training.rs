//! Training, in a model worker of its own: questions can be made meanwhile, and its memory goes when it does.
//!
//! The worker's last snapshot is kept, so a pause, a reload and a lost GPU are all met by starting another from there.

use std::sync::Arc;

use js_sys::Date;
use leptos::prelude::*;

use super::{
    InUse, MyModel,
    record::{RUN, Record},
};
use crate::{
    job::{DeviceChoice, Event},
    teaching::{
        Example, check_count,
        lesson::{Curve, Lesson, News, Outcome, Proof},
    },
    web::{
        page::workers::{MODEL_WORKER, Worker, chosen_device},
        protocol::{Models, Reply, Request, Writer},
    },
};

/// In `sessionStorage` while this tab trains, so that it goes on after a reload and no other tab does.
const TRAINING_KEY: &str = "askwright-training";

#[derive(Clone, Copy)]
pub struct Training {
    pub(super) mine: MyModel,
    worker: StoredValue<Option<Worker>, LocalStorage>,
    /// What the worker was given, with its latest snapshot.
    lesson: StoredValue<Lesson>,
    pub(super) is_running: RwSignal<bool>,
    /// As this tab has heard it.
    pub(super) curve: RwSignal<Option<Curve>>,
    /// When the worker first reported, and after which step.
    began: StoredValue<Option<(f64, usize)>>,
    pub(super) seconds_left: RwSignal<Option<f64>>,
    pub(super) on_gpu: RwSignal<bool>,
    pub(super) gpu_fault: RwSignal<Option<String>>,
    pub(super) error: RwSignal<Option<String>>,
    /// How the last run ended.
    pub(super) verdict: RwSignal<Option<Verdict>>,
}

#[derive(Clone, PartialEq)]
pub struct Verdict {
    /// Of the new adapter, if there is one.
    pub name: Option<String>,
    pub proof: Proof,
}

impl Training {
    pub fn open(mine: MyModel) -> Self {
        let (lesson, is_running, curve, began, seconds_left, on_gpu, gpu_fault, error, verdict) = Default::default();
        let worker = StoredValue::new_local(None);
        let training =
            Self { mine, worker, lesson, is_running, curve, began, seconds_left, on_gpu, gpu_fault, error, verdict };
        Effect::new(move |was_read: Option<bool>| {
            let is_read = mine.stored.read().is_some();
            if is_read && was_read != Some(true) && session().and_then(|it| it.get_item(TRAINING_KEY).ok()?).is_some() {
                untrack(|| training.resume());
            }
            is_read
        });
        training
    }

    /// The run that has not ended, be it running or paused.
    pub(super) fn unfinished(self) -> Option<Arc<Lesson>> {
        if let Some(Record::Run(lesson)) = self.mine.record(RUN) { Some(lesson) } else { None }
    }

    pub(super) fn begin(self, name: String, examples: Vec<Example>) {
        if let Err(refusal) = check_count(examples.len()) {
            return self.error.set(Some(refusal.to_string()));
        }
        let lesson = Lesson { name, examples, ..Lesson::default() };
        self.mine.change([(RUN.into(), Some(Record::Run(lesson.into())))]);
        self.resume();
    }

    pub(super) fn resume(self) {
        let Some(lesson) = untrack(|| self.unfinished()) else { return self.pause() };
        self.lesson.set_value(Lesson::clone(&lesson));
        self.error.set(None);
        self.verdict.set(None);
        session().map(|storage| storage.set_item(TRAINING_KEY, "1"));
        let has_failed =
            self.gpu_fault.read_untracked().is_some() || self.mine.bench.gpu_fault.read_untracked().is_some();
        self.start_worker(if has_failed { DeviceChoice::Cpu } else { chosen_device() });
    }

    pub(super) fn pause(self) {
        self.worker.set_value(None);
        self.is_running.set(false);
        session().map(|storage| storage.remove_item(TRAINING_KEY));
    }

    pub(super) fn cancel(self) {
        self.end();
        self.curve.set(None);
        self.error.set(None);
    }

    fn end(self) {
        self.pause();
        self.mine.change([(RUN.into(), None)]);
    }

    fn start_worker(self, device: DeviceChoice) {
        self.worker.set_value(None);
        self.is_running.set(true);
        self.began.set_value(None);
        self.seconds_left.set(None);
        self.curve.set(self.lesson.read_value().snapshot.as_ref().map(|snapshot| snapshot.curve.clone()));
        match Worker::start(MODEL_WORKER, Reply::Failed, move |reply| self.hear(reply, device)) {
            Ok(worker) => self.worker.set_value(Some(worker)),
            Err(fault) => self.fail(fault),
        }
    }

    fn send(self, request: &Request) {
        self.worker.read_value().iter().for_each(|worker| worker.send(request));
    }

    fn hear(self, reply: Reply, device: DeviceChoice) {
        match reply {
            Reply::Listening => self.send(&Request::Start {
                device,
                bypass_cache: false,
                writer: Writer::Standard,
                makes_quizzes: false,
            }),
            Reply::Base(base) => self.mine.bench.base.set(Some(base)),
            Reply::Models(Models::Ready { on_gpu }) => {
                self.on_gpu.set(on_gpu);
                if let InUse::Adapter(rival) = untrack(|| self.mine.in_use()) {
                    self.send(&Request::Adapt(Some(Box::new((*rival).clone()))));
                }
                self.send(&Request::Tune(self.lesson.get_value()));
            }
            Reply::Tuning(News::Stepped(curve)) => self.show(curve),
            Reply::Tuning(News::Checked(snapshot)) => {
                self.show(snapshot.curve.clone());
                self.lesson.write_value().snapshot = Some(snapshot);
                self.mine.change([(RUN.into(), Some(Record::Run(self.lesson.get_value().into())))]);
            }
            Reply::Tuned(outcome) => self.conclude(outcome),
            Reply::Event(Event::MovedToCpu(fault)) => self.gpu_fault.set(Some(fault)),
            Reply::GpuFailed(fault) => {
                self.gpu_fault.set(Some(fault));
                self.start_worker(DeviceChoice::Cpu);
            }
            Reply::Failed(fault) => self.fail(&fault),
            _ => {}
        }
    }

    fn show(self, curve: Curve) {
        let (now, step) = (Date::now(), curve.training.len());
        let (then, first) = *self.began.write_value().get_or_insert((now, step));
        let seconds_per_step = (step > first).then(|| (now - then) / 1000.0 / (step - first) as f64);
        self.seconds_left.set(seconds_per_step.map(|seconds| seconds * curve.most_steps.saturating_sub(step) as f64));
        self.curve.set(Some(curve));
    }

    fn conclude(self, outcome: Outcome) {
        let verdict = match outcome {
            Outcome::Better(adapter) => {
                let verdict = Verdict { name: Some(adapter.name.clone()), proof: adapter.proof.clone() };
                self.mine.choose(Some(&adapter));
                self.mine.keep(adapter.into());
                self.mine.bench.tell("Training is done. New questions will use your wording.");
                verdict
            }
            Outcome::NoBetter(proof) => {
                self.mine.bench.tell("Training is done, but the model did not improve.");
                Verdict { name: None, proof }
            }
        };
        self.verdict.set(Some(verdict));
        self.end();
    }

    fn fail(self, fault: &str) {
        self.pause();
        self.error.set(Some(format!("Training stopped. {fault}. Press “Resume” to try again.")));
    }
}

fn session() -> Option<web_sys::Storage> {
    window().session_storage().ok()?
}
