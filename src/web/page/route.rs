//! Which view is shown. It is the address's fragment, so the browser's Back button works.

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

    pub fn go(self, bench: Workbench) {
        if bench.route.get_untracked() != self {
            self.show(bench);
            window().location().set_hash(self.link()).ok();
        }
    }

    fn show(self, bench: Workbench) {
        bench.route.set(self);
        focus_soon(if self == Self::Review { QUESTIONS_HEADING } else { VIEW_HEADING });
    }
}

pub fn follow_address(bench: Workbench) {
    bench.route.set(Route::of_address());
    window_event_listener(ev::hashchange, move |_| {
        if Route::of_address() != bench.route.get_untracked() {
            Route::of_address().show(bench);
        }
    });
    let has_questions = bench.part(|quiz| !quiz.questions.is_empty());
    // What these views show may be on paper, or in front of a class, at any moment.
    Effect::new(move || {
        bench.quiz_serial.track();
        if matches!(bench.route.get(), Route::Print | Route::Try) && has_questions.get() {
            bench.hand_out();
        }
    });
    // The browser's own Print gives the sheets too, and not a picture of the page.
    window_event_listener(ev::beforeprint, move |_| {
        if !bench.quiz.read_untracked().questions.is_empty() {
            bench.hand_out();
            Route::Print.go(bench);
        }
    });
}
