//! This module holds fine-tuning's plain data: examples, jobs and adapters. It needs no Burn, so
//! the page links it. `train::tuning` does the training.

pub mod adapter;
mod example;
mod habits;
#[cfg(any(feature = "page", test))]
pub mod session;
pub mod tuning;

#[cfg(feature = "page")]
pub use example::Skipped;
pub use example::{Example, ExampleSet, MAX_EXAMPLES, check_count};
pub use habits::Habits;

/// A file of examples, or an adapter, has at most so many bytes.
pub const MAX_FILE_BYTES: usize = 20_000_000;
