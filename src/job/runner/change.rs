//! This module defines what a run does to a quiz. Each change can also be made to the states that
//! Undo keeps.

use super::anchoring::Generated;
use crate::quiz::{Kind, Quiz};

pub enum Change {
    /// `MakeWay` removes these questions, and all spares.
    MakeWay(Vec<u32>),
    Question {
        generated: Box<Generated>,
        first_place: usize,
    },
    Spare(Box<Generated>),
    /// The teacher has asked for a question that was there already.
    Keep(u32),
    Notices(Vec<String>),
    AwaitChecker {
        id: u32,
        kinds: Vec<Kind>,
    },
    StopAwaitingChecker(Vec<u32>),
    KeepUnchecked,
}

impl Change {
    /// Returns whether it is worth an Undo.
    pub fn is_step(&self) -> bool {
        matches!(self, Self::MakeWay(_) | Self::Question { .. })
    }

    pub fn apply(&self, quiz: &mut Quiz) {
        match self {
            Self::MakeWay(ids) => {
                quiz.make_way(|question| ids.contains(&question.id));
                quiz.stop_awaiting_checker(ids);
            }
            Self::Question { generated, first_place } => {
                if let Some(question) = generated.placed_in(quiz) {
                    quiz.offer(question, *first_place);
                }
            }
            Self::Spare(generated) => {
                if let Some(spare) = generated.placed_in(quiz) {
                    quiz.offer_spare(spare);
                }
            }
            Self::Keep(id) => {
                quiz.questions.iter_mut().filter(|it| it.id == *id).for_each(|it| it.kept = true)
            }
            Self::Notices(notices) => quiz.notices.clone_from(notices),
            Self::AwaitChecker { id, kinds } => quiz.await_checker(*id, kinds),
            Self::StopAwaitingChecker(ids) => quiz.stop_awaiting_checker(ids),
            Self::KeepUnchecked => quiz.keep_unchecked(),
        }
    }
}
