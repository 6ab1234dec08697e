//! The file worker reads or writes one file, so that no file can freeze the page and the page
//! carries no parsers.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;

use super::protocol::{FileReply, FileRequest, post, scope};
use crate::{corpus::examples, error::Error, import};

pub fn run_file_worker() {
    console_error_panic_hook::set_once();
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(|message: MessageEvent| {
        let parts: Array = message.data().unchecked_into();
        let request = serde_json::from_str(&parts.get(0).as_string().unwrap_or_default())
            .expect("the page's own JSON");
        post(&answer(request, &Uint8Array::new(&parts.get(1)).to_vec()));
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    post(&FileReply::Listening);
}

fn answer(request: FileRequest, bytes: &[u8]) -> FileReply {
    let reply = match request {
        FileRequest::Examples { name } => examples::read(&name, bytes).map(FileReply::Examples),
        FileRequest::Open { name, open_options } => {
            import::read(&name, bytes, &open_options).map(FileReply::Opened)
        }
        FileRequest::Export { quiz, format, layout } => {
            format.write(&quiz, layout).map(|file| FileReply::Exported(hex::encode(file)))
        }
    };
    reply.unwrap_or_else(|refusal| match refusal {
        Error::Locked { .. } => FileReply::Locked(refusal.to_string()),
        _ => FileReply::Refused(refusal.to_string()),
    })
}
