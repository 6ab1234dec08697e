//! Burn tells of a lost device or a refused shader only by logging or panicking. The page hears of
//! both, and replaces this worker, unless the fault was only logged, by a GPU that has no part in
//! the work.

use std::{
    cell::Cell,
    sync::atomic::{AtomicBool, Ordering},
};

use super::post;
use crate::{
    error::{Error, Result},
    web::protocol::Reply,
};

static HAS_GPU: AtomicBool = AtomicBool::new(false);
static RELIES_ON_GPU: AtomicBool = AtomicBool::new(false);

thread_local! {
    static LOGGED: Cell<Option<String>> = const { Cell::new(None) };
}

/// Installs the panic hook and the logger.
pub fn report_to_page() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        let fault = summary(panic.payload_as_str().unwrap_or("the model stopped"));
        post(&if HAS_GPU.load(Ordering::Relaxed) {
            Reply::GpuFailed(fault)
        } else {
            Reply::Failed(fault)
        });
    }));
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(log::LevelFilter::Error);
    }
}

/// Has any later panic taken for the GPU's.
pub fn blame_gpu() {
    HAS_GPU.store(true, Ordering::Relaxed);
}

/// Has any later logged fault end the worker. It refuses if one has been logged already.
pub fn rely_on_gpu() -> Result<()> {
    let fault = LOGGED.take();
    RELIES_ON_GPU.store(fault.is_none(), Ordering::Relaxed);
    fault.map_or(Ok(()), |fault| Err(Error::Gpu(fault)))
}

fn summary(fault: &str) -> String {
    fault.lines().next().unwrap_or_default().into()
}

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        let fault = record.args().to_string();
        web_sys::console::warn_1(&fault.as_str().into());
        match RELIES_ON_GPU.load(Ordering::Relaxed) {
            true => post(&Reply::GpuFailed(summary(&fault))),
            false => LOGGED.set(Some(summary(&fault))),
        }
    }

    fn flush(&self) {}
}
