//! This module defines what can go wrong, in words that a user can act on.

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
    /// The weights do not fit the model. The caller knows which file they came from.
    #[error("{0}")]
    Weights(String),
    /// A flag or a setting has a value that is not allowed.
    #[error("{0}")]
    Setting(String),
    /// The examples are too few, too many, or of no use for training.
    #[error("{0}")]
    TrainingData(String),
    /// A worker was given a job before it had loaded its models.
    #[cfg(feature = "model-worker")]
    #[error("the models are not ready")]
    NotReady,
    /// A question cannot be explained, since the model could not be shown its answer.
    #[error("the answer is not in its sentence")]
    AnswerNotInSentence,
    /// A reading gave no question, or a quiz has none that a format can hold. The text says why.
    #[error("{0}")]
    NoQuestion(String),
    #[error("A quiz can have at most {limit} questions.")]
    TooManyQuestions { limit: usize },
    #[error("The file could not be made: {0}")]
    Export(String),
    /// Fine-tuning gave an adapter that is no better than the model in use.
    #[cfg(feature = "cli")]
    #[error(
        "The model did not improve, so {file} was not written. More examples, worded more alike, would help."
    )]
    NoImprovement { file: String },
    /// The operating system lacks something that a command needs.
    #[cfg(feature = "cli")]
    #[error("{0}")]
    System(String),
    /// Another error is followed by what to do about it on the command line.
    #[cfg(feature = "cli")]
    #[error("{}. {advice}", cause.to_string().trim_end_matches('.'))]
    Advised { cause: Box<Error>, advice: String },
    #[error("the GPU cannot be used: {0}")]
    Gpu(String),
    /// A GPU did not compute a training step as the CPU does. The run has written nothing yet.
    #[cfg(feature = "cli")]
    #[error("{0}")]
    FailedTrial(Box<Error>),
    #[error("the loss or its gradient is not finite at step {step}")]
    NotFinite { step: usize },
}

impl Error {
    pub fn file(file: impl Display, fault: impl Display) -> Self {
        Self::File { file: file.to_string(), fault: fault.to_string() }
    }

    #[cfg(feature = "cli")]
    pub fn with_advice(self, advice: impl Into<String>) -> Self {
        Self::Advised { cause: Box::new(self), advice: advice.into() }
    }

    pub fn too_large(file: impl Display, most_bytes: usize) -> Self {
        Self::file(
            file,
            format!("the file is too large. The limit is {} MB", most_bytes / 1_000_000),
        )
    }
}
