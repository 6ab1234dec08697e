//! What a teacher teaches the model, and what comes of it, as plain data. `train::tuning` does the
//! teaching.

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

/// For a file of examples, and for an adapter.
pub const MAX_FILE_BYTES: usize = 20_000_000;
