//! The file worker: reads one file, so that no file can freeze the page and the page carries no readers.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;

use super::protocol::{FileReply, post, scope};
use crate::corpus::examples;

pub fn run_file_worker() {
    console_error_panic_hook::set_once();
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(|message: MessageEvent| {
        let file: Array = message.data().unchecked_into();
        let (name, bytes) = (file.get(0).as_string().unwrap_or_default(), Uint8Array::new(&file.get(1)).to_vec());
        post(&match examples::read(&name, &bytes) {
            Ok(harvest) => FileReply::Examples(harvest),
            Err(refusal) => FileReply::Refused(refusal.to_string()),
        });
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    post(&FileReply::Listening);
}
