//! This module defines what the page and a model worker say to one another. A worker has one job at
//! a time.

use serde::{Deserialize, Serialize};

use super::{DeviceChoice, Event, Order, speed::Speeds};
use crate::{
    quiz::{Question, explanation::Explanation},
    teaching::{
        adapter::Adapter,
        tuning::{Outcome, TuningJob, TuningProgress},
    },
};

/// The page numbers its jobs, and never uses a number twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JobId(pub u32);

/// A `Report` is what a worker says of one job. `Finished` and `Explained` end the job.
#[derive(Serialize, Deserialize)]
pub enum Report {
    Event(Box<Event>),
    Finished,
    /// The explanation is `None` if the question cannot be explained.
    Explained(Option<Explanation>),
}

#[allow(clippy::large_enum_variant, reason = "a message lives only until it is posted")]
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// With `bypass_cache`, the models are fetched anew, in case a damaged copy was kept.
    Start {
        device: DeviceChoice,
        bypass_cache: bool,
        generator: GeneratorChoice,
        /// A worker that makes quizzes fetches the checker, and tries the GPU after it is ready.
        makes_quizzes: bool,
    },
    Write(Job),
    Explain(JobId, Question),
    /// The job still ends with its last report.
    Cancel(JobId),
    /// The adapter serves all later jobs. It has no reply, unless it is refused.
    Adapt(Option<Box<Adapter>>),
    Tune(TuningJob),
    /// `Bench` is for a worker that was started on the CPU.
    Bench(DeviceChoice),
}

/// A `GeneratorChoice` says which generators a worker loads. The better one has the standard one
/// beside it.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum GeneratorChoice {
    #[default]
    Standard,
    Better,
}

/// A `Job` is one order for the worker, with the text that its spans point into.
#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub id: JobId,
    pub text: String,
    pub order: Order,
}

#[allow(clippy::large_enum_variant, reason = "a message lives only until it is posted")]
#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// Messages sent before this one would be lost.
    Listening,
    Models(ModelStatus),
    /// `Base` is the standard generator's id, which adapters must name.
    Base(String),
    /// The checker has come, and checks all later jobs. An error says why it has not.
    Checker(Result<(), String>),
    /// The GPU's trial, which went on after the worker was ready, has ended.
    DeviceChosen {
        on_gpu: bool,
    },
    /// This event belongs to no job, as when a GPU fails its trial.
    Event(Event),
    Job(JobId, Report),
    /// The worker goes on without an adapter.
    AdapterRefused(String),
    Tuning(TuningProgress),
    Tuned(Outcome),
    Benched(Speeds),
    /// The worker is of no more use. `www/start-worker.js` sends this one too.
    Failed(String),
    /// The worker is of no more use, but one on the CPU will do.
    GpuFailed(String),
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum ModelStatus {
    #[default]
    Starting,
    Downloading {
        done: usize,
        total: usize,
    },
    CheckingGpu,
    Ready {
        on_gpu: bool,
    },
    Failed,
}
