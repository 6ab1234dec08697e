//! What the page and a file worker say to one another.

use serde::{Deserialize, Serialize};

use crate::{
    export::Format,
    job::opening::{OpenOptions, Opened},
    quiz::{Quiz, handout::Layout},
    teaching::ExampleSet,
};

/// A `FileRequest` is the file worker's one request. It comes in an array, before the `ArrayBuffer`
/// of the file that it names.
#[derive(Serialize, Deserialize)]
pub enum FileRequest {
    Examples { name: String },
    Open { name: String, open_options: OpenOptions },
    Export { quiz: Box<Quiz>, format: Format, layout: Layout },
}

#[derive(Serialize, Deserialize)]
pub enum FileReply {
    Listening,
    Examples(ExampleSet),
    Opened(Opened),
    /// `Exported` is the file, in hexadecimal.
    Exported(String),
    Locked(String),
    Refused(String),
    Failed(String),
}
