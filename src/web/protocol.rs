//! This module defines messages between the page and its workers, sent as JSON.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

pub use crate::job::messages::{GeneratorChoice, Job, JobId, ModelStatus, Reply, Report, Request};
use crate::{
    export::Format,
    job::opening::{OpenOptions, Opened},
    quiz::{Quiz, handout::Layout},
    teaching::ExampleSet,
};

/// A `FileRequest` is the file worker's one request. It comes in an array, before the `ArrayBuffer`
/// of the file that it names.
#[derive(Serialize, Deserialize)]
pub enum FileRequest {
    Examples { name: String },
    Open { name: String, open_options: OpenOptions },
    Export { quiz: Box<Quiz>, format: Format, layout: Layout },
}

#[derive(Serialize, Deserialize)]
pub enum FileReply {
    Listening,
    Examples(ExampleSet),
    Opened(Opened),
    /// `Exported` is the file, in hexadecimal.
    Exported(String),
    Locked(String),
    Refused(String),
    Failed(String),
}

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Posts a message from a worker to the page.
pub fn post(reply: &impl Serialize) {
    scope().post_message(&encode(reply)).expect("a string can be posted");
}

pub fn encode(message: &impl Serialize) -> JsValue {
    serde_json::to_string(message).expect("plain data").into()
}

/// Reads a message. The error says what is wrong with a message that cannot be read.
pub fn decode<T: DeserializeOwned>(message: &MessageEvent) -> Result<T, String> {
    let json = message.data().as_string().unwrap_or_default();
    serde_json::from_str(&json).map_err(|fault| format!("a message could not be read ({fault})"))
}
