//! What can go wrong, in words that a user can act on.

use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("There is no text to ask about. Add a reading first.")]
    NoText,
    #[error("The reading is too long. The limit is {limit} characters: use one chapter at a time.")]
    TooLong { limit: usize },
    #[error("{file}: {fault}")]
    File { file: String, fault: String },
    #[error("{file}: the file is locked{}.", if *was_tried { ", and that is not its password" } else { "" })]
    Locked { file: String, was_tried: bool },
    /// Weights that do not fit the model. The caller knows which file they came from.
    #[error("{0}")]
    Weights(String),
    #[error("{0}")]
    Setting(String),
    #[error("the GPU cannot be used: {0}")]
    Gpu(String),
    #[error("the loss or its gradient is not finite at step {step}")]
    NotFinite { step: usize },
}

impl Error {
    pub fn file(file: impl Display, fault: impl Display) -> Self {
        Self::File { file: file.to_string(), fault: fault.to_string() }
    }

    pub fn too_large(file: impl Display, most_bytes: usize) -> Self {
        Self::file(
            file,
            format!("the file is too large. The limit is {} MB", most_bytes / 1_000_000),
        )
    }
}
