//! Messages between the page and the model worker, sent as JSON. The worker has one job at a time.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use wasm_bindgen::JsValue;
use web_sys::MessageEvent;

use crate::{
    job::{DeviceChoice, Event, Order},
    quiz::{Question, explanation::Explanation},
};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// With `bypass_cache`, the models are fetched anew, in case a damaged copy was kept.
    Start {
        device: DeviceChoice,
        bypass_cache: bool,
    },
    Write(Job),
    Explain(Question),
    Cancel,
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
    Event(Event),
    Finished,
    Explained(Explanation),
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

pub fn encode(message: &impl Serialize) -> JsValue {
    serde_json::to_string(message).expect("plain data").into()
}

pub fn decode<T: DeserializeOwned>(message: &MessageEvent) -> Option<T> {
    serde_json::from_str(&message.data().as_string()?).ok()
}
