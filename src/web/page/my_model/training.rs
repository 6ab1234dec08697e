//! This module carries out the [`Session`]'s commands.
//!
//! Training has a model worker of its own: questions can be made meanwhile, and its memory goes
//! when it does.

use std::{sync::Arc, time::Duration};

use js_sys::Date;
use leptos::{ev, prelude::*};
use wasm_bindgen::prelude::*;
use web_sys::{BroadcastChannel, MessageEvent};

use super::{InUse, MyModel};
use crate::{
    job::{self, DeviceChoice},
    storage::models::{
        self,
        record::{RUN, Record},
    },
    teaching::{
        Example,
        session::{Claim, Command, Event, Phase, Session, WorkerReport},
        tuning::TuningJob,
    },
    web::{
        page::{
            browser::new_id,
            workers::{MODEL_WORKER, Worker, chosen_device},
        },
        protocol::{self, GeneratorChoice, ModelStatus, Reply, Request},
    },
};

/// This key is in `sessionStorage` while this tab trains, so that it goes on after a reload and no
/// other tab does.
const TRAINING_KEY: &str = "askwright-training";
/// `ASKING_INTERVAL` says how often a tab asks the one that trains how far it is.
const ASKING_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Training {
    pub(super) my_model: MyModel,
    pub(super) session: RwSignal<Session>,
    worker: StoredValue<Option<Worker>, LocalStorage>,
    tabs: StoredValue<Option<BroadcastChannel>, LocalStorage>,
}

impl Training {
    pub fn open(my_model: MyModel) -> Self {
        let tabs = StoredValue::new_local(BroadcastChannel::new(TRAINING_KEY).ok());
        let training = Self {
            my_model,
            session: RwSignal::default(),
            worker: StoredValue::new_local(None),
            tabs,
        };
        let hear = move |message: MessageEvent| {
            protocol::decode(&message)
                .into_iter()
                .for_each(|message| training.step(Event::Heard(message)));
        };
        if let Some(tabs) = &*tabs.read_value() {
            tabs.set_onmessage(Some(
                Closure::<dyn Fn(MessageEvent)>::new(hear).into_js_value().unchecked_ref(),
            ));
        }
        let end = move |is_stored| {
            training.step(if is_stored { Event::Stored } else { Event::Discarded })
        };
        my_model.on_end_of_run.set_value(Some(Callback::new(end)));
        window_event_listener(ev::pagehide, move |_| training.step(Event::PageLeft));
        training.step(Event::PageOpened);
        Effect::new(move |was_read: Option<bool>| {
            let is_read = my_model.store.read().is_read();
            if is_read
                && was_read != Some(true)
                && session_storage().and_then(|it| it.get_item(TRAINING_KEY).ok()?).is_some()
            {
                go_on_after_reload(false);
                training.resume();
            }
            is_read
        });
        training
    }

    /// Returns the run that has not ended, be it running or paused.
    pub(super) fn stored_run(self) -> Option<Arc<TuningJob>> {
        if let Some(Record::Run(job)) = self.my_model.store.read().record(RUN) {
            Some(job.clone())
        } else {
            None
        }
    }

    /// Returns whether a run stands in the way of another.
    pub(super) fn is_unfinished(self) -> bool {
        !matches!(self.session.read().phase, Phase::Idle | Phase::Asking)
            || self.stored_run().is_some()
    }

    pub(super) fn begin(self, name: String, examples: Vec<Example>) {
        self.step(Event::Begin { name, examples, claim: claim() });
    }

    pub(super) fn resume(self) {
        if let Some(job) = untrack(|| self.stored_run()) {
            self.step(Event::Resume { job, claim: claim() });
        }
    }

    pub(super) fn step(self, event: Event) {
        let commands = self.session.write().step(event);
        for command in commands {
            match command {
                Command::StartWorker { avoids_gpu } => self.start_worker(avoids_gpu),
                Command::StopWorker => self.worker.set_value(None),
                Command::Tune(job) => {
                    if let InUse::Adapter(in_use) = untrack(|| self.my_model.in_use()) {
                        self.send(&Request::Adapt(Some(Box::new((*in_use).clone()))));
                    }
                    self.send(&Request::Tune(Arc::unwrap_or_clone(job)));
                }
                Command::SetRun(job) => self.my_model.step(models::Event::SetRun(job)),
                Command::EndRun(adapter) => self.my_model.step(models::Event::EndRun(adapter)),
                Command::Choose(id) => self.my_model.choose_id(Some(id)),
                Command::Tell(notice) => self.my_model.workbench.tell(notice),
                Command::Post(message) => {
                    self.tabs
                        .read_value()
                        .as_ref()
                        .map(|tabs| tabs.post_message(&protocol::encode(&message)));
                }
                Command::SetTimer => {
                    set_timeout(move || self.step(Event::TimerRang), ASKING_INTERVAL)
                }
                Command::GoOnAfterReload(goes_on) => go_on_after_reload(goes_on),
            }
        }
    }

    fn start_worker(self, avoids_gpu: bool) {
        let has_failed = avoids_gpu || self.my_model.workbench.gpu_fault.read_untracked().is_some();
        let device = if has_failed { DeviceChoice::Cpu } else { chosen_device() };
        self.worker.set_value(None);
        match Worker::start(MODEL_WORKER, Reply::Failed, move |reply| self.hear(reply, device)) {
            Ok(worker) => self.worker.set_value(Some(worker)),
            Err(fault) => self.step(Event::Worker(WorkerReport::Failed(fault.into()))),
        }
    }

    fn send(self, request: &Request) {
        self.worker.read_value().iter().for_each(|worker| worker.send(request));
    }

    fn hear(self, reply: Reply, device: DeviceChoice) {
        let report = match reply {
            Reply::Listening => {
                let generator = GeneratorChoice::Standard;
                return self.send(&Request::Start {
                    device,
                    bypass_cache: false,
                    generator,
                    makes_quizzes: false,
                });
            }
            Reply::Base(base) => return self.my_model.workbench.base.set(Some(base)),
            Reply::Models(ModelStatus::Ready { on_gpu }) => WorkerReport::Ready { on_gpu },
            Reply::Tuning(progress) => WorkerReport::Progress { progress, now: Date::now() },
            Reply::Tuned(outcome) => WorkerReport::Ended(outcome),
            Reply::Event(job::Event::MovedToCpu(fault)) => WorkerReport::MovedToCpu(fault),
            Reply::GpuFailed(fault) => WorkerReport::GpuFailed(fault),
            Reply::Failed(fault) => WorkerReport::Failed(fault),
            _ => return,
        };
        self.step(Event::Worker(report));
    }
}

fn claim() -> Claim {
    Claim { at: Date::now(), tab: new_id() }
}

fn go_on_after_reload(goes_on: bool) {
    session_storage().map(|storage| {
        if goes_on {
            storage.set_item(TRAINING_KEY, "1")
        } else {
            storage.remove_item(TRAINING_KEY)
        }
    });
}

fn session_storage() -> Option<web_sys::Storage> {
    window().session_storage().ok()?
}
