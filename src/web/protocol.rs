//! Messages between the page and its workers, sent as JSON. A worker has one job at a time.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use crate::{
    export::Format,
    job::{
        DeviceChoice, Event, Order,
        opening::{Choice, Opened},
        speed::Speeds,
    },
    quiz::{Question, Quiz, explanation::Explanation, handout::Layout},
    teaching::{
        Harvest,
        adapter::Adapter,
        lesson::{Lesson, News, Outcome},
    },
};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// With `bypass_cache`, the models are fetched anew, in case a damaged copy was kept.
    Start {
        device: DeviceChoice,
        bypass_cache: bool,
        writer: Writer,
        /// Whether it is to make quizzes. It then fetches the checker and tries the GPU after it is ready, and says
        /// again that it is ready when it has chosen between the devices.
        makes_quizzes: bool,
    },
    Write(Job),
    Explain(Question),
    Cancel,
    /// For all later jobs. It has no reply, unless it is refused.
    Adapt(Option<Box<Adapter>>),
    Tune(Lesson),
    /// For a worker that was started on the CPU.
    Bench(DeviceChoice),
}

/// Which generators a worker loads. The better one has the standard one beside it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Writer {
    Standard,
    Better,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub text: String,
    pub order: Order,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// Messages sent before this one would be lost.
    Listening,
    Models(Models),
    /// The standard generator's id, which adapters must name.
    Base(String),
    /// The checker has come, and checks all later jobs; or why it has not.
    Checker(Result<(), String>),
    Event(Event),
    Finished,
    Explained(Explanation),
    /// The worker goes on without an adapter.
    AdapterRefused(String),
    Tuning(News),
    Tuned(Outcome),
    Benched(Speeds),
    /// The worker is of no more use. `www/start-worker.js` sends this one too.
    Failed(String),
    /// As `Failed`, but a worker on the CPU will do.
    GpuFailed(String),
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Models {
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

/// The file worker's one request. It comes in an array, before the `ArrayBuffer` of the file that it names.
#[derive(Serialize, Deserialize)]
pub enum FileRequest {
    Examples { name: String },
    Open { name: String, choice: Choice },
    Export { quiz: Box<Quiz>, format: Format, layout: Layout },
}

#[derive(Serialize, Deserialize)]
pub enum FileReply {
    Listening,
    Examples(Harvest),
    Opened(Opened),
    /// The file, in hexadecimal.
    Exported(String),
    Locked(String),
    Refused(String),
    Failed(String),
}

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// From a worker to the page.
pub fn post(reply: &impl Serialize) {
    scope().post_message(&encode(reply)).expect("a string can be posted");
}

pub fn encode(message: &impl Serialize) -> JsValue {
    serde_json::to_string(message).expect("plain data").into()
}

pub fn decode<T: DeserializeOwned>(message: &MessageEvent) -> Option<T> {
    serde_json::from_str(&message.data().as_string()?).ok()
}
