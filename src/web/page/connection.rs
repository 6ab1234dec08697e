//! This module joins the [`Runner`] to the model worker and to the page's signals. It decides
//! nothing itself.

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
    workbench: Workbench,
    my_model: MyModel,
    runner: StoredValue<Runner, LocalStorage>,
    worker: StoredValue<Option<Worker>, LocalStorage>,
    /// These callbacks wait for an explanation, in order.
    explanation_callbacks: StoredValue<VecDeque<Callback<Option<Explanation>>>>,
    pub has_checker: RwSignal<bool>,
}

impl Connection {
    pub fn open(workbench: Workbench, my_model: MyModel) -> Self {
        let connection = Self {
            workbench,
            my_model,
            runner: StoredValue::new_local(Runner::new(chosen_device())),
            worker: StoredValue::new_local(None),
            explanation_callbacks: StoredValue::default(),
            has_checker: RwSignal::default(),
        };
        let model_choice = Memo::new(move |_| chosen_models(workbench, my_model));
        connection.feed(Input::Chose(model_choice.get_untracked()));
        Effect::new(move || connection.feed(Input::Chose(model_choice.get())));
        Effect::new(move || {
            workbench.quiz.track();
            workbench.stop.track();
            connection.feed(Input::QuizChanged);
        });
        connection
    }

    /// Starts a run now, or when the models are ready.
    pub fn ask(self, request: RunRequest) {
        self.feed(Input::Asked(request));
    }

    /// Asks for an explanation. `show` gets the explanation when the worker is free to make it, or
    /// nothing if the worker fails.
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
            let stop = self.workbench.stop.write_untracked().take();
            for input in stop.map(Input::Stopped).into_iter().chain([input]) {
                let commands = self.runner.write_value().step(input, &self.workbench.quiz.read());
                commands.into_iter().for_each(|command| self.carry_out(command));
            }
            let runner = self.runner.read_value();
            show(self.workbench.models, runner.models());
            show(self.workbench.progress, runner.progress());
            show(self.has_checker, runner.has_checker());
        });
    }

    fn carry_out(self, command: Command) {
        let workbench = self.workbench;
        match command {
            Command::StartWorker => self.start_worker(),
            Command::StopWorker => self.worker.set_value(None),
            Command::Send(request) => self.send(&request),
            Command::SendAdapter => {
                self.send(&Request::Adapt(self.my_model.in_use().adapter().cloned().map(Box::new)))
            }
            Command::DropAdapter => self.my_model.choose(None),
            Command::BeginRun => workbench.begin_run(),
            Command::Change(change) => workbench.change_in_run(&change),
            Command::PointAt(id) => {
                workbench.pointed_at.set(Some(id));
                after_render(move || element(&card_id(id)).iter().for_each(|card| reveal(card)));
            }
            Command::Tell(notice) => workbench.tell(notice),
            Command::ShowError(error) => workbench.error.set(Some(error)),
            Command::ShowGpuFault(fault) => workbench.gpu_fault.set(Some(fault)),
            Command::NoteBase(base) => workbench.base.set(Some(base)),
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

/// Returns the models that the teacher's choices call for. An adapter comes first, and only the
/// standard generator takes it.
fn chosen_models(workbench: Workbench, my_model: MyModel) -> ModelChoice {
    let in_use = my_model.in_use();
    let is_better = workbench.preferences.read().better_questions && in_use == InUse::Standard;
    ModelChoice {
        generator: if is_better { GeneratorChoice::Better } else { GeneratorChoice::Standard },
        adapter: in_use.adapter().map(Adapter::id),
        is_known: in_use != InUse::NotKnownYet,
    }
}
