//! What a front end asks for and what it hears back, as plain data.

use serde::{Deserialize, Serialize};

use crate::{quiz::Question, text::Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum DeviceChoice {
    /// A GPU if there is a real one, and otherwise the CPU.
    #[default]
    Auto,
    /// Any GPU, even one made of software.
    Gpu,
    /// One of the machine's graphics cards, counted from 0.
    Card(u16),
    Cpu,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Typed(String),
    Selected(Span),
}

/// The questions that are wanted of a reading.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Order {
    /// Each of these that is in the reading gets a question.
    pub answers: Vec<Answer>,
    /// Further answers are chosen until there are this many questions.
    pub count: usize,
}

impl Order {
    /// The most questions that it can give.
    pub fn total(&self) -> usize {
        self.count.max(self.answers.len())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    Progress {
        done: usize,
        total: usize,
    },
    Question(Question),
    Notice(String),
    /// The GPU failed, for the given reason. The work goes on.
    MovedToCpu(String),
}
