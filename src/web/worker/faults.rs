//! Burn tells of a lost device or a refused shader only by logging or panicking. The page hears of both,
//! and replaces this worker.

use std::sync::atomic::{AtomicBool, Ordering};

use super::post;
use crate::web::protocol::Reply;

static USES_GPU: AtomicBool = AtomicBool::new(false);

pub fn report_to_page() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        report(panic.payload_as_str().unwrap_or("the model stopped"));
    }));
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(log::LevelFilter::Error);
    }
}

/// From now on, any fault is taken for the GPU's.
pub fn blame_gpu() {
    USES_GPU.store(true, Ordering::Relaxed);
}

fn report(fault: &str) {
    let summary = fault.lines().next().unwrap_or_default().into();
    post(&if USES_GPU.load(Ordering::Relaxed) { Reply::GpuFailed(summary) } else { Reply::Failed(summary) });
}

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        let fault = record.args().to_string();
        web_sys::console::warn_1(&fault.as_str().into());
        report(&fault);
    }

    fn flush(&self) {}
}
