//! Askwright turns a reading into a quiz, on the user's own device.
//!
//! The `askwright` command and the web page are built from this library. For programs of your own,
//! it has `Writer`, which needs only the `engine` feature.

// Each binary uses only a part of the shared modules, so the command line, which uses the most,
// checks them for dead code. The modules that only a browser uses turn the lints on again.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod checksum;
mod clean;
mod error;
mod export;
mod job;
mod quiz;
#[cfg(any(feature = "page", test))]
#[warn(dead_code, unused_imports)]
mod storage;
mod teaching;
mod text;
mod versioned;

#[cfg(feature = "engine")]
mod ask;
#[cfg(feature = "engine")]
mod author;
#[cfg(feature = "engine")]
mod metrics;
#[cfg(feature = "engine")]
mod models;
#[cfg(feature = "engine")]
mod nn;
#[cfg(feature = "engine")]
mod speed;
#[cfg(feature = "engine")]
mod train;

#[cfg(feature = "files")]
mod corpus;
#[cfg(feature = "files")]
mod import;

#[cfg(all(feature = "engine", not(target_arch = "wasm32")))]
mod api;
#[cfg(all(feature = "engine", not(target_arch = "wasm32")))]
mod generate;

#[cfg(feature = "cli")]
mod cli;
#[cfg(all(test, feature = "cli"))]
mod mangling;
#[cfg(feature = "cli")]
mod probe;

#[cfg(all(feature = "web", target_arch = "wasm32"))]
#[warn(dead_code, unused_imports)]
mod web;

#[cfg(all(feature = "engine", not(target_arch = "wasm32")))]
pub use api::{Error, Question, Writer};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_cli;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use probe::run_probe;
#[cfg(all(feature = "file-worker", target_arch = "wasm32"))]
#[doc(hidden)]
pub use web::file_worker::run_file_worker;
#[cfg(all(feature = "page", target_arch = "wasm32"))]
#[doc(hidden)]
pub use web::page::run_page;
#[cfg(all(feature = "model-worker", target_arch = "wasm32"))]
#[doc(hidden)]
pub use web::worker::run_model_worker;
