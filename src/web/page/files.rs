//! This module gives work to the file worker. Each request gets a new one, so a parser's panic and
//! its memory end with the request.

use std::{cell::RefCell, rc::Rc};

use js_sys::{Array, ArrayBuffer, Function, Promise};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{Blob, Response, Url};

use super::workers::Worker;
use crate::{
    error::Error,
    job::opening::{PARSER_TIMEOUT, parser_stopped, too_slow},
    web::protocol::{self, FileReply, FileRequest},
};

const NOT_FETCHED: &str = "The part of Askwright that reads and writes files has not arrived. Check the connection, and try again.";

thread_local! {
    /// `SCRIPT` gives the address of the worker's script, which is kept in memory so that files
    /// need no network later.
    static SCRIPT: RefCell<Option<Promise>> = const { RefCell::new(None) };
}

pub fn prefetch() {
    leptos::task::spawn_local(async { drop(script().await) });
}

async fn script() -> Option<String> {
    let promise = SCRIPT.with_borrow_mut(|script| {
        script.get_or_insert_with(|| future_to_promise(fetch_script())).clone()
    });
    JsFuture::from(promise).await.inspect_err(|_| SCRIPT.set(None)).ok()?.as_string()
}

async fn fetch_script() -> Result<JsValue, JsValue> {
    let glue = fetch("file-worker.js").await?;
    let wasm = fetch("file-worker_bg.wasm").await?;
    let wasm = Url::create_object_url_with_blob(&wasm)?;
    let failure = protocol::encode(&FileReply::Failed(String::new()));
    let start = format!(
        "\nwasm_bindgen({{ module_or_path: '{wasm}' }}).catch(() => postMessage('{}'));",
        failure.as_string().unwrap_or_default()
    );
    let options = web_sys::BlobPropertyBag::new();
    options.set_type("text/javascript");
    let script =
        Blob::new_with_blob_sequence_and_options(&Array::of2(&glue, &start.into()), &options)?;
    Ok(Url::create_object_url_with_blob(&script)?.into())
}

async fn fetch(path: &str) -> Result<Blob, JsValue> {
    let response: Response = JsFuture::from(window().fetch_with_str(path)).await?.unchecked_into();
    if response.ok() {
        Ok(JsFuture::from(response.blob()?).await?.unchecked_into())
    } else {
        Err(response.into())
    }
}

/// Returns the bytes of a file that the teacher gave.
pub async fn bytes_of(name: &str, file: &Blob, limit: usize) -> Result<ArrayBuffer, String> {
    if file.size() > limit as f64 {
        return Err(Error::too_large(name, limit).to_string());
    }
    let refusal = |_| {
        Error::file(name, "the browser could not open it. It may be a folder, or have been moved")
            .to_string()
    };
    JsFuture::from(file.array_buffer()).await.map(JsCast::unchecked_into).map_err(refusal)
}

/// Has a new worker answer `request`. `name` is the file's, for messages. `on_start` gets a
/// function that gives the request up.
pub async fn ask(
    name: &str,
    request: &FileRequest,
    bytes: ArrayBuffer,
    on_start: impl FnOnce(Function),
) -> Result<FileReply, String> {
    let script = script().await.ok_or(NOT_FETCHED)?;
    let worker = Rc::new(RefCell::new(None::<Worker>));
    let last_reply = Rc::new(RefCell::new(None));
    let mut wake = None;
    let ended = Promise::new(&mut |resolve, _| wake = Some(resolve));
    let wake = wake.expect("a promise runs its function at once");
    let listening = worker.clone();
    let heard = last_reply.clone();
    let message = Array::of2(&protocol::encode(request), &bytes);
    let timer = window().set_timeout_with_callback_and_timeout_and_arguments_0(
        &wake,
        PARSER_TIMEOUT.as_millis() as i32,
    );
    on_start(wake.clone());
    let hear = move |reply| match reply {
        FileReply::Listening => {
            listening.borrow().iter().for_each(|worker| worker.hand_over(&message, &bytes))
        }
        last => {
            heard.replace(Some(last));
            wake.call0(&JsValue::NULL).ok();
        }
    };
    worker.replace(Some(Worker::start(&script, FileReply::Failed, hear)?));
    JsFuture::from(ended).await.ok();
    timer.into_iter().for_each(|timer| window().clear_timeout_with_handle(timer));
    worker.take();
    match last_reply.take() {
        Some(FileReply::Refused(refusal)) => Err(refusal),
        Some(FileReply::Failed(_)) => Err(parser_stopped(name).to_string()),
        Some(reply) => Ok(reply),
        None => Err(too_slow(name).to_string()),
    }
}
