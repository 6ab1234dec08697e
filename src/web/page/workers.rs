//! This module starts the workers, and stops them.

use leptos::prelude::window;
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, UrlSearchParams};

use crate::{job::DeviceChoice, web::protocol};

pub const MODEL_WORKER: &str = "start-worker.js";

/// Dropping a `Worker` ends it, and nothing that it has already posted is heard either.
pub struct Worker(web_sys::Worker);

impl Worker {
    /// Starts a worker. If `script` cannot run, or says what cannot be read, `hear` gets what
    /// `failed` makes of the cause.
    pub fn start<R: DeserializeOwned + 'static>(
        script: &str,
        failed: fn(String) -> R,
        hear: impl Fn(R) + Clone + 'static,
    ) -> Result<Self, &'static str> {
        let worker = web_sys::Worker::new(script).or(Err("this browser cannot start a worker"))?;
        let hear_fault = hear.clone();
        let name = script.to_string();
        let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |message| {
            hear(protocol::decode(&message).unwrap_or_else(failed))
        });
        let on_error = Closure::<dyn Fn()>::new(move || {
            hear_fault(failed(format!("{name}: the worker stopped")))
        });
        worker.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
        worker.set_onerror(Some(on_error.into_js_value().unchecked_ref()));
        Ok(Self(worker))
    }

    pub fn send(&self, message: &impl Serialize) {
        self.0.post_message(&protocol::encode(message)).expect("a string can be posted");
    }

    /// The `bytes` that are in `message` move to the worker, and are not copied.
    pub fn hand_over(&self, message: &JsValue, bytes: &js_sys::ArrayBuffer) {
        self.0
            .post_message_with_transfer(message, &js_sys::Array::of1(bytes))
            .expect("bytes that are still ours");
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.0.set_onmessage(None);
        self.0.set_onerror(None);
        self.0.terminate();
    }
}

/// Returns what the page's address asks for.
pub fn chosen_device() -> DeviceChoice {
    let query =
        window().location().search().and_then(|query| UrlSearchParams::new_with_str(&query));
    match query
        .ok()
        .and_then(|query| query.get("device"))
        .map(|name| name.to_lowercase())
        .as_deref()
    {
        Some("gpu") => DeviceChoice::Gpu,
        Some("cpu") => DeviceChoice::Cpu,
        _ => DeviceChoice::Auto,
    }
}
