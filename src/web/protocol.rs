//! This module defines messages between the page and its workers, sent as JSON.

use serde::Serialize;
use wasm_bindgen::JsValue;

#[cfg(any(feature = "page", feature = "file-worker"))]
pub use super::file_messages::{FileReply, FileRequest};
#[cfg(any(feature = "page", feature = "model-worker"))]
pub use crate::job::messages::{GeneratorChoice, ModelStatus, Reply, Request};

#[cfg(any(feature = "model-worker", feature = "file-worker"))]
pub fn scope() -> web_sys::DedicatedWorkerGlobalScope {
    wasm_bindgen::JsCast::unchecked_into(js_sys::global())
}

/// Posts a message from a worker to the page.
#[cfg(any(feature = "model-worker", feature = "file-worker"))]
pub fn post(reply: &impl Serialize) {
    scope().post_message(&encode(reply)).expect("a string can be posted");
}

pub fn encode(message: &impl Serialize) -> JsValue {
    serde_json::to_string(message).expect("plain data").into()
}

/// Reads a message. The error says what is wrong with a message that cannot be read.
#[cfg(any(feature = "page", feature = "model-worker"))]
pub fn decode<T: serde::de::DeserializeOwned>(
    message: &web_sys::MessageEvent,
) -> Result<T, String> {
    let json = message.data().as_string().unwrap_or_default();
    serde_json::from_str(&json).map_err(|fault| format!("a message could not be read ({fault})"))
}
