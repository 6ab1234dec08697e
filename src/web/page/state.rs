//! This module defines what the page shows, apart from how it is shown.

use leptos::{prelude::*, task::spawn_local};

use super::{browser, preferences::Preferences, route::Route, undoing::keep_focus};
use crate::{
    export::plain_text,
    job::runner::{Change, RunProgress, Stop},
    quiz::{
        Quiz,
        review::{
            history::{Direction, History, MAKING, Step},
            pasting::Tidying,
        },
    },
    web::protocol::ModelStatus,
};

/// The `Workbench` holds the open quiz, its history, and the status that all views share. Every
/// field is a signal, so it is copied freely.
#[derive(Clone, Copy)]
pub struct Workbench {
    pub quiz: ReadSignal<Quiz>,
    set_quiz: WriteSignal<Quiz>,
    history: RwSignal<History<Quiz>>,
    /// `is_changed` says whether the quiz has changed since the library last took it.
    pub is_changed: RwSignal<bool>,
    /// `quiz_serial` goes up whenever another quiz is shown.
    pub quiz_serial: RwSignal<usize>,
    /// `stop` says why any run must end, until the connection has heard of it.
    pub stop: RwSignal<Option<Stop>>,
    /// `pointed_at` is the question that stands out, in the list and in the reading.
    pub pointed_at: RwSignal<Option<u32>>,
    /// `progress` counts the questions made and wanted, while some are being written.
    pub progress: RwSignal<Option<RunProgress>>,
    pub error: RwSignal<Option<String>>,
    /// `notice` is what has just been done.
    pub notice: RwSignal<Option<String>>,
    /// `notice_names_undo` says whether the notice points to Undo, and Undo would still take back
    /// what it speaks of.
    pub notice_names_undo: RwSignal<bool>,
    pub models: RwSignal<ModelStatus>,
    /// `base` is the generator's id, once a worker has loaded it.
    pub base: RwSignal<Option<String>>,
    /// `gpu_fault` says why the GPU is not used, if it was tried.
    pub gpu_fault: RwSignal<Option<String>>,
    pub preferences: RwSignal<Preferences>,
    pub route: RwSignal<Route>,
}

impl Workbench {
    pub fn new() -> Self {
        let (quiz, set_quiz) = signal(Quiz::default());
        Self {
            quiz,
            set_quiz,
            history: RwSignal::default(),
            is_changed: RwSignal::default(),
            quiz_serial: RwSignal::default(),
            stop: RwSignal::default(),
            pointed_at: RwSignal::default(),
            progress: RwSignal::default(),
            error: RwSignal::default(),
            notice: RwSignal::default(),
            notice_names_undo: RwSignal::default(),
            models: RwSignal::default(),
            base: RwSignal::default(),
            gpu_fault: RwSignal::default(),
            preferences: RwSignal::new(Preferences::load().unwrap_or_default()),
            route: RwSignal::default(),
        }
    }

    pub fn is_busy(self) -> bool {
        self.progress.read().is_some()
    }

    /// Returns a part of the quiz, whose readers hear only of changes to that part.
    pub fn part<T: PartialEq + Send + Sync + 'static>(
        self,
        pick: impl Fn(&Quiz) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| pick(&self.quiz.read()))
    }

    pub fn show(self, mut quiz: Quiz) {
        quiz.use_plain_line_breaks();
        self.set_quiz.set(quiz);
        self.history.set(History::default());
        self.is_changed.set(false);
        self.error.set(None);
        self.notice_names_undo.set(false);
        self.stop.set(Some(Stop::OtherQuiz));
        *self.quiz_serial.write() += 1;
    }

    /// Makes a change that can be undone. `name` follows the word "Undo".
    pub fn change<T>(self, name: &'static str, change: impl FnOnce(&mut Quiz) -> T) -> T {
        self.take_step(Step { name, subject: None }, change)
    }

    pub fn take_step<T>(self, step: Step, change: impl FnOnce(&mut Quiz) -> T) -> T {
        self.history.write().record(step, &self.quiz.read_untracked());
        self.notice_names_undo.set(false);
        self.amend(change)
    }

    /// Makes a change that is no step of its own.
    pub fn amend<T>(self, change: impl FnOnce(&mut Quiz) -> T) -> T {
        self.is_changed.set(true);
        change(&mut self.set_quiz.write())
    }

    pub fn begin_run(self) {
        self.history.write().begin_run();
        self.notice_names_undo.set(false);
    }

    pub fn change_in_run(self, change: &Change) {
        self.amend(|quiz| {
            self.history.write().change_in_run(change.is_step(), quiz, |quiz| change.apply(quiz))
        });
    }

    /// Notes that the quiz has left the page, on paper, in a file or for students, and ends any
    /// run.
    pub fn hand_out(self) {
        if self.quiz.read_untracked().questions.is_empty() {
            return;
        }
        self.stop.set(Some(Stop::HandedOut));
        if !self.quiz.read_untracked().handed_out {
            self.amend(Quiz::hand_out);
        }
    }

    pub fn close_step(self) {
        self.history.write_untracked().close_step();
    }

    pub fn set_reading(self, text: String) {
        let is_paste = text.len().abs_diff(self.quiz.read_untracked().reading.len()) > 4;
        let step = Step { name: "the change to the reading", subject: (!is_paste).then_some(0) };
        let tidying = Tidying::of(&self.quiz.read_untracked().reading, &text);
        self.take_step(step, |quiz| quiz.change_reading(text));
        if let Some(tidying) = tidying {
            self.change("tidying the pasted text", |quiz| tidying.apply(quiz));
            self.tell("Tidied the pasted text. Undo brings it back as it was.");
        }
    }

    /// If the reading is not the one that the questions came from, gives them theirs back and
    /// returns a quiz for it.
    pub fn split_off_new_reading(self) -> Option<Quiz> {
        let is_replaced = self.quiz.read_untracked().has_lost_its_reading();
        is_replaced.then(|| self.amend(Quiz::split_off_reading))
    }

    /// Returns the names of what can be undone and redone.
    pub fn offers(self) -> [Option<&'static str>; 2] {
        self.history.read().offers()
    }

    pub fn undo(self) {
        self.travel("Undid", Direction::Undo);
    }

    pub fn redo(self) {
        self.travel("Redid", Direction::Redo);
    }

    fn travel(self, verb: &str, direction: Direction) {
        let step = self.history.write().go(direction, &mut self.set_quiz.write());
        if let Some(name) = step {
            self.is_changed.set(true);
            self.tell(format!("{verb} {name}."));
            if name == MAKING.name {
                self.stop.set(Some(Stop::Undone));
            }
            keep_focus();
        }
    }

    pub fn tell(self, notice: impl Into<String>) {
        let notice = notice.into();
        self.notice_names_undo
            .set(notice.contains("Undo") && self.route.get_untracked() == Route::Review);
        self.notice.set(Some(notice));
    }

    pub fn copy(self, quiz: &Quiz) {
        let text = plain_text(quiz);
        spawn_local(async move {
            // Not before, since `quiz` may be borrowed from the open one.
            self.hand_out();
            self.tell(match browser::copy(&text).await {
                true => "Copied, with the answers.",
                false => "The browser refused to copy. Save the quiz as a text file instead.",
            });
        });
    }

    /// Starts from the stored choices, which another tab may have changed.
    pub fn prefer(self, change: impl FnOnce(&mut Preferences) + Clone) {
        let mut stored = Preferences::load().unwrap_or_else(|| self.preferences.get_untracked());
        change.clone()(&mut stored);
        stored.store();
        self.preferences.update(change);
    }
}
