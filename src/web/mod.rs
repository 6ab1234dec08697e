//! This module holds the browser's three programs, and the messages between them.

#[cfg(any(feature = "page", feature = "file-worker"))]
mod file_messages;
#[cfg(feature = "file-worker")]
pub mod file_worker;
#[cfg(feature = "page")]
pub mod page;
mod protocol;
#[cfg(feature = "model-worker")]
pub mod worker;
