//! The browser's two programs, and the messages between them.

#[cfg(feature = "page")]
pub mod page;
mod protocol;
#[cfg(feature = "model-worker")]
pub mod worker;
