//! The page's side of the model worker: starting it, handing it jobs, and replacing it when it fails.

use std::collections::VecDeque;

use leptos::prelude::*;

use super::{
    making::Task,
    my_model::{InUse, MyModel},
    state::Workbench,
    workers::{MODEL_WORKER, Worker, chosen_device},
};
use crate::{
    job::{DeviceChoice, Event},
    quiz::{Question, explanation::Explanation},
    teaching::adapter::Adapter,
    web::protocol::{Models, Reply, Request, Writer},
};

#[derive(Clone, Copy)]
pub struct Connection(StoredValue<Link, LocalStorage>);

struct Link {
    bench: Workbench,
    mine: MyModel,
    worker: Option<Worker>,
    /// The generator that the worker loads.
    writer: Writer,
    /// The id of the adapter that the worker has been given.
    adapter: Option<String>,
    device: DeviceChoice,
    has_failed: bool,
    /// The era in which questions were made without the checker, and whether that has come since.
    unchecked_era: Option<usize>,
    has_checker: bool,
    /// Whether the worker has a job. It may be a cancelled one, whose events are ignored.
    is_working: bool,
    wanted: Option<Wanted>,
    /// Each stays until its explanation has come, so that a new worker can be asked again.
    unexplained: VecDeque<(Question, Callback<Option<Explanation>>)>,
}

/// The job that the teacher is waiting for.
struct Wanted {
    task: Task,
    is_sent: bool,
}

impl Connection {
    pub fn open(bench: Workbench, mine: MyModel) -> Self {
        let connection = Self(StoredValue::new_local(Link {
            bench,
            mine,
            worker: None,
            writer: Writer::Standard,
            adapter: None,
            device: chosen_device(),
            has_failed: false,
            unchecked_era: None,
            has_checker: false,
            is_working: false,
            wanted: None,
            unexplained: VecDeque::new(),
        }));
        connection.0.write_value().start_worker(connection);
        Effect::new(move || {
            let era = bench.era.get();
            if connection.0.read_value().wanted.as_ref().is_some_and(|wanted| wanted.task.era != era) {
                connection.cancel();
            }
        });
        let chosen = Memo::new(move |_| (mine.in_use(), wanted_writer(bench, mine)));
        Effect::watch(move || chosen.get(), move |_, _, _| connection.0.write_value().send_wanted(connection), false);
        connection
    }

    /// Starts `task` now, or when the models are ready.
    pub fn submit(self, task: Task) {
        let mut link = self.0.write_value();
        link.want(task);
        link.wake(self);
    }

    /// `show` gets the explanation when the worker is free to make it, or nothing if the worker fails.
    pub fn explain(self, question: Question, show: Callback<Option<Explanation>>) {
        let mut link = self.0.write_value();
        link.unexplained.push_back((question, show));
        link.wake(self);
    }

    pub fn cancel(self) {
        let mut link = self.0.write_value();
        link.send(&Request::Cancel);
        link.end_wanted();
    }

    fn hear(self, reply: Reply) {
        let mut link = self.0.write_value();
        let bench = link.bench;
        match reply {
            Reply::Listening => link.send(&Request::Start {
                device: link.device,
                bypass_cache: link.has_failed,
                writer: link.writer,
                makes_quizzes: true,
            }),
            Reply::Models(models) => bench.models.set(models),
            Reply::Base(base) => bench.base.set(Some(base)),
            Reply::Checker(Ok(())) => link.has_checker = true,
            Reply::Checker(Err(fault)) => {
                bench.error.set(Some(format!("Questions cannot be checked. {fault}. Reload the page to try again.")))
            }
            Reply::AdapterRefused(fault) => {
                link.mine.choose(None);
                bench
                    .error
                    .set(Some(format!("Your model cannot be used, so the standard one is. The cause: {fault}.")));
            }
            Reply::Tuning(_) | Reply::Tuned(_) | Reply::Benched(_) => {}
            Reply::Event(event) => link.show(event),
            Reply::Finished => {
                link.is_working = false;
                if let Some(wanted) = link.wanted.as_ref().filter(|wanted| wanted.is_sent) {
                    wanted.task.finish(bench);
                    link.end_wanted();
                }
            }
            Reply::Explained(explanation) => {
                link.is_working = false;
                // Its card may be gone.
                link.unexplained.pop_front().and_then(|(_, show)| show.try_run(Some(explanation)));
            }
            Reply::Failed(fault) => link.fail(&fault),
            // A lost device never recovers, and a panic leaves the worker's memory in no state to go on.
            Reply::GpuFailed(fault) => {
                bench.gpu_fault.set(Some(fault));
                link.device = DeviceChoice::Cpu;
                if let Some(wanted) = &mut link.wanted {
                    wanted.is_sent = false;
                    wanted.task.start_over(bench);
                }
                link.start_worker(self);
            }
        }
        link.send_wanted(self);
    }
}

/// What the teacher has taught comes first, and only the standard writer takes it.
fn wanted_writer(bench: Workbench, mine: MyModel) -> Writer {
    let is_better = bench.preferences.read().better_questions && mine.in_use() == InUse::Standard;
    if is_better { Writer::Better } else { Writer::Standard }
}

impl Link {
    fn want(&mut self, task: Task) {
        self.bench.progress.set(Some((0, task.job.order.total())));
        self.wanted = Some(Wanted { task, is_sent: false });
    }

    fn wake(&mut self, connection: Connection) {
        if self.worker.is_none() {
            self.start_worker(connection);
        }
        self.send_wanted(connection);
    }

    fn start_worker(&mut self, connection: Connection) {
        self.stop_worker();
        self.writer = untrack(|| wanted_writer(self.bench, self.mine));
        self.bench.models.set(Models::Starting);
        match Worker::start(MODEL_WORKER, Reply::Failed, move |reply| connection.hear(reply)) {
            Ok(worker) => self.worker = Some(worker),
            Err(fault) => self.fail(fault),
        }
    }

    fn stop_worker(&mut self) {
        (self.worker, self.adapter, self.is_working, self.has_checker) = (None, None, false, false);
    }

    fn fail(&mut self, fault: &str) {
        self.stop_worker();
        self.end_wanted();
        for (_, show) in self.unexplained.drain(..) {
            show.try_run(None);
        }
        self.has_failed = true;
        self.bench.models.set(Models::Failed);
        let way_out = if self.writer == Writer::Better { ", or first turn “Better questions” off" } else { "" };
        let error =
            format!("The question writer could not run. {fault}. Press “Make questions” to try again{way_out}.");
        self.bench.error.set(Some(error));
    }

    fn send(&self, request: &Request) {
        if let Some(worker) = &self.worker {
            worker.send(request);
        }
    }

    fn send_wanted(&mut self, connection: Connection) {
        let is_idle = self.worker.is_some() && !self.is_working;
        if is_idle && self.writer != untrack(|| wanted_writer(self.bench, self.mine)) {
            return self.start_worker(connection);
        }
        let in_use = untrack(|| self.mine.in_use());
        let is_ready = matches!(self.bench.models.get_untracked(), Models::Ready { .. });
        if self.is_working || !is_ready || in_use == InUse::NotKnownYet {
            return;
        }
        let adapter = in_use.adapter();
        if adapter.map(Adapter::id) != self.adapter {
            self.adapter = adapter.map(Adapter::id);
            self.send(&Request::Adapt(adapter.cloned().map(Box::new)));
        }
        if self.has_checker
            && self.wanted.is_none()
            && self.unchecked_era.take() == Some(self.bench.era.get_untracked())
        {
            Task::again_with_checker(self.bench).into_iter().for_each(|task| self.want(task));
        }
        if let Some(wanted) = self.wanted.as_mut().filter(|wanted| !wanted.is_sent) {
            self.unchecked_era = (!self.has_checker).then_some(wanted.task.era).or(self.unchecked_era);
            (wanted.is_sent, self.is_working) = (true, true);
            let request = Request::Write(wanted.task.job.clone());
            self.send(&request);
        } else if let Some((question, _)) = self.unexplained.front() {
            self.send(&Request::Explain(question.clone()));
            self.is_working = true;
        }
    }

    fn end_wanted(&mut self) {
        self.wanted = None;
        self.bench.progress.set(None);
    }

    fn show(&mut self, event: Event) {
        let bench = self.bench;
        match (event, self.wanted.as_mut().filter(|wanted| wanted.is_sent)) {
            (Event::MovedToCpu(fault), _) => {
                bench.gpu_fault.set(Some(fault));
                bench.models.set(Models::Ready { on_gpu: false });
            }
            (_, None) => {}
            (Event::Progress { done, total }, _) => bench.progress.set(Some((done, total))),
            (event, Some(wanted)) => wanted.task.receive(bench, event),
        }
    }
}
