//! Joins the [`Runner`] to the model worker and to the page's signals. It decides nothing itself.

use std::collections::VecDeque;

use leptos::prelude::*;

use super::{
    browser::{after_render, element, reveal},
    my_model::{InUse, MyModel},
    questions::card_id,
    state::Workbench,
    workers::{MODEL_WORKER, Worker, chosen_device},
};
use crate::{
    job::runner::{Command, Input, ModelChoice, RunRequest, Runner},
    quiz::{Question, explanation::Explanation},
    teaching::adapter::Adapter,
    web::protocol::{GeneratorChoice, Reply, Request},
};

#[derive(Clone, Copy)]
pub struct Connection {
    bench: Workbench,
    mine: MyModel,
    runner: StoredValue<Runner, LocalStorage>,
    worker: StoredValue<Option<Worker>, LocalStorage>,
    /// Those who wait for an explanation, in order.
    explanation_callbacks: StoredValue<VecDeque<Callback<Option<Explanation>>>>,
    pub has_checker: RwSignal<bool>,
}

impl Connection {
    pub fn open(bench: Workbench, mine: MyModel) -> Self {
        let connection = Self {
            bench,
            mine,
            runner: StoredValue::new_local(Runner::new(chosen_device())),
            worker: StoredValue::new_local(None),
            explanation_callbacks: StoredValue::default(),
            has_checker: RwSignal::default(),
        };
        let model_choice = Memo::new(move |_| chosen_models(bench, mine));
        connection.feed(Input::Chose(model_choice.get_untracked()));
        Effect::new(move || connection.feed(Input::Chose(model_choice.get())));
        Effect::new(move || {
            bench.quiz.track();
            bench.stop.track();
            connection.feed(Input::QuizChanged);
        });
        connection
    }

    /// Starts a run now, or when the models are ready.
    pub fn ask(self, request: RunRequest) {
        self.feed(Input::Asked(request));
    }

    /// `show` gets the explanation when the worker is free to make it, or nothing if the worker
    /// fails.
    pub fn explain(self, question: Question, show: Callback<Option<Explanation>>) {
        self.explanation_callbacks.write_value().push_back(show);
        self.feed(Input::Explain(Box::new(question)));
    }

    fn hear(self, reply: Reply) {
        self.feed(Input::Heard(Box::new(reply)));
    }

    fn feed(self, input: Input) {
        untrack(|| {
            // A stop always gets ahead of a result.
            let stop = self.bench.stop.write_untracked().take();
            for input in stop.map(Input::Stopped).into_iter().chain([input]) {
                let commands = self.runner.write_value().step(input, &self.bench.quiz.read());
                commands.into_iter().for_each(|command| self.carry_out(command));
            }
            let runner = self.runner.read_value();
            show(self.bench.models, runner.models());
            show(self.bench.progress, runner.progress());
            show(self.has_checker, runner.has_checker());
        });
    }

    fn carry_out(self, command: Command) {
        let bench = self.bench;
        match command {
            Command::StartWorker => self.start_worker(),
            Command::StopWorker => self.worker.set_value(None),
            Command::Send(request) => self.send(&request),
            Command::SendAdapter => {
                self.send(&Request::Adapt(self.mine.in_use().adapter().cloned().map(Box::new)))
            }
            Command::DropAdapter => self.mine.choose(None),
            Command::BeginRun => bench.begin_run(),
            Command::Change(change) => bench.change_in_run(&change),
            Command::PointAt(id) => {
                bench.pointed_at.set(Some(id));
                after_render(move || element(&card_id(id)).iter().for_each(|card| reveal(card)));
            }
            Command::Tell(notice) => bench.tell(notice),
            Command::ShowError(error) => bench.error.set(Some(error)),
            Command::ShowGpuFault(fault) => bench.gpu_fault.set(Some(fault)),
            Command::NoteBase(base) => bench.base.set(Some(base)),
            Command::Explained(explanation) => {
                let callback = self.explanation_callbacks.write_value().pop_front();
                // Its card may be gone.
                callback.and_then(|show| show.try_run(explanation));
            }
        }
    }

    fn start_worker(self) {
        self.worker.set_value(None);
        match Worker::start(MODEL_WORKER, Reply::Failed, move |reply| self.hear(reply)) {
            Ok(worker) => self.worker.set_value(Some(worker)),
            Err(fault) => after_render(move || self.hear(Reply::Failed(fault.into()))),
        }
    }

    fn send(self, request: &Request) {
        if let Some(worker) = &*self.worker.read_value() {
            worker.send(request);
        }
    }
}

/// Wakes the signal's readers only if the value is new.
fn show<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if *signal.read_untracked() != value {
        signal.set(value);
    }
}

/// What the teacher has taught comes first, and only the standard writer takes it.
fn chosen_models(bench: Workbench, mine: MyModel) -> ModelChoice {
    let in_use = mine.in_use();
    let is_better = bench.preferences.read().better_questions && in_use == InUse::Standard;
    ModelChoice {
        generator: if is_better { GeneratorChoice::Better } else { GeneratorChoice::Standard },
        adapter: in_use.adapter().map(Adapter::id),
        is_known: in_use != InUse::NotKnownYet,
    }
}
