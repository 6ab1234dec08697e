//! This module defines what a front end asks for and what it hears back, as plain data.

#[cfg(any(feature = "web", test))]
pub mod messages;
pub mod opening;
#[cfg(any(feature = "model-worker", test))]
pub mod queue;
#[cfg(any(feature = "page", test))]
pub mod runner;
pub mod speed;

use serde::{Deserialize, Serialize};

use crate::{
    quiz::{Kind, Question},
    text::Span,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum DeviceChoice {
    /// `Auto` takes a GPU if there is a real one, and otherwise the CPU.
    #[default]
    Auto,
    /// `Gpu` takes any GPU, even one made of software.
    Gpu,
    /// `Card` takes one of the machine's graphics cards, counted from 0.
    Card(u16),
    Cpu,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Typed(String),
    Selected(Span),
}

/// An `Order` says which questions are wanted of a reading.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Order {
    /// Each of these that is in the reading gets a question.
    pub answers: Vec<Answer>,
    /// Further answers are chosen until there are this many questions.
    pub count: usize,
    /// The kinds take turns.
    pub kinds: Vec<Kind>,
    /// At most so many questions are wanted in reserve.
    pub spares: usize,
    /// `taken` holds answers that are not to be chosen again.
    pub taken: Vec<Span>,
    /// `skipped` holds passages from which nothing is to be chosen.
    pub skipped: Vec<Span>,
    /// `key_terms` holds answers that are preferred.
    pub key_terms: Vec<Span>,
}

/// More spares than this are not looked at.
const MAX_SPARES: usize = 12;

impl Order {
    /// Returns an order for questions that are to be reviewed, which come with spares.
    pub fn for_review(count: usize, kinds: Vec<Kind>) -> Self {
        Self { count, kinds, spares: count.min(MAX_SPARES), ..Self::default() }
    }

    /// Returns the most questions that it can give.
    pub fn total(&self) -> usize {
        self.count.max(self.answers.len())
    }
}

/// An `Event` is what a front end hears while its order is carried out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    Progress {
        done: usize,
        total: usize,
    },
    Question(Question),
    Spare(Question),
    Notice(String),
    /// The GPU failed, for the given reason. The work goes on.
    MovedToCpu(String),
}
