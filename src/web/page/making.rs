//! This module turns a press of a button into a run, in the quiz that its reading belongs to.

use leptos::prelude::*;

use super::{connection::Connection, library::Library, my_model::MyModel, state::Workbench};
pub use crate::job::runner::RunKind;
use crate::{job::runner::RunRequest, quiz::Quiz, text::check_reading};

/// A `Maker` holds all that a view needs to start a run.
#[derive(Clone, Copy)]
pub struct Maker {
    pub workbench: Workbench,
    pub library: Library,
    pub connection: Connection,
    pub my_model: MyModel,
}

impl Maker {
    pub fn make(self, mut run_kind: RunKind) {
        let workbench = self.workbench;
        if workbench.progress.read_untracked().is_some() {
            return;
        }
        if let Err(refusal) = check_reading(&workbench.quiz.read_untracked().reading) {
            return workbench.error.set(Some(refusal.to_string()));
        }
        if let Some(quiz) = workbench.split_off_new_reading() {
            self.begin_quiz(quiz);
            if run_kind == RunKind::More {
                run_kind = RunKind::Fresh;
            }
        }
        let preferences = workbench.preferences.get_untracked();
        workbench.error.set(None);
        workbench.close_step();
        self.connection.ask(RunRequest {
            run_kind,
            count: preferences.count,
            kinds: preferences.kinds,
        });
    }

    /// Puts the open quiz away for one with another reading, and says so.
    pub fn begin_quiz(self, quiz: Quiz) {
        self.library.begin(quiz);
        self.workbench.tell("A new reading starts a new quiz. The last one is in “My quizzes”.");
    }
}
