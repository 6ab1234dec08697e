//! This module decides which view is shown. It is the address's fragment, so the browser's Back
//! button works.

use leptos::{ev, prelude::*};

use super::{browser::focus_soon, state::Workbench};

/// Each view gives this id to the heading that takes the focus when it opens.
pub const VIEW_HEADING: &str = "view-heading";
pub const QUESTIONS_HEADING: &str = "questions-heading";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Route {
    #[default]
    Review,
    Library,
    MyModel,
    Print,
    Try,
}

impl Route {
    pub fn link(self) -> &'static str {
        match self {
            Self::Review => "#review",
            Self::Library => "#quizzes",
            Self::MyModel => "#model",
            Self::Print => "#print",
            Self::Try => "#try",
        }
    }

    fn of_address() -> Self {
        let fragment = window().location().hash().unwrap_or_default();
        [Self::Library, Self::MyModel, Self::Print, Self::Try]
            .into_iter()
            .find(|route| route.link() == fragment)
            .unwrap_or_default()
    }

    pub fn go(self, workbench: Workbench) {
        if workbench.route.get_untracked() != self {
            self.show(workbench);
            window().location().set_hash(self.link()).ok();
        }
    }

    fn show(self, workbench: Workbench) {
        workbench.route.set(self);
        focus_soon(if self == Self::Review { QUESTIONS_HEADING } else { VIEW_HEADING });
    }
}

pub fn follow_address(workbench: Workbench) {
    workbench.route.set(Route::of_address());
    window_event_listener(ev::hashchange, move |_| {
        if Route::of_address() != workbench.route.get_untracked() {
            Route::of_address().show(workbench);
        }
    });
    let has_questions = workbench.part(|quiz| !quiz.questions.is_empty());
    // What these views show may be on paper, or in front of a class, at any moment.
    Effect::new(move || {
        workbench.quiz_serial.track();
        if matches!(workbench.route.get(), Route::Print | Route::Try) && has_questions.get() {
            workbench.hand_out();
        }
    });
    // The browser's own Print gives the sheets too, and not a picture of the page.
    window_event_listener(ev::beforeprint, move |_| {
        if !workbench.quiz.read_untracked().questions.is_empty() {
            workbench.hand_out();
            Route::Print.go(workbench);
        }
    });
}
