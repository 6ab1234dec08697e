//! This module is "Try it": it shows the quiz as a student takes it, by the same script as in the
//! exported page.

use leptos::{html, prelude::*};
use wasm_bindgen::prelude::*;

use super::{
    controls::{NoQuestions, Unfinished},
    route::{Route, VIEW_HEADING},
    state::Workbench,
};
use crate::export::student_json;

#[wasm_bindgen(module = "/www/student.js")]
extern "C" {
    #[wasm_bindgen(js_name = takeQuiz)]
    fn take_quiz(root: &web_sys::Element, json: &str, heading_level: u8) -> String;
}

#[component]
pub fn TryView(workbench: Workbench) -> impl IntoView {
    let root = NodeRef::<html::Div>::new();
    let json = workbench.part(student_json);
    let has_questions = workbench.part(|quiz| !quiz.questions.is_empty());
    Effect::new(move || {
        if let Some(root) = root.get().filter(|_| has_questions.get()) {
            take_quiz(&root, &json.read(), 3);
        }
    });
    view! {
        <section class="pane view">
            <div class="toolbar">
                <h2 id=VIEW_HEADING tabindex="-1">"Try it as a student"</h2>
                <a class="button" href=Route::Review.link()>"Back to the quiz"</a>
            </div>
            <Unfinished workbench />
            <div class="scroller">
                <Show when=move || has_questions.get() fallback=NoQuestions>
                    <div class="student" node_ref=root />
                </Show>
            </div>
        </section>
    }
}
