//! This module shows what frames every view: the masthead, and the line that says what has just
//! been done.

use std::time::Duration;

use leptos::prelude::*;

use super::{
    browser::focus_soon,
    library::Library,
    reading::READING_BOX,
    route::Route,
    speed::{SPEED_PANEL, SpeedPanel},
    state::Workbench,
};
use crate::{quiz::Quiz, web::protocol::ModelStatus};

const NOTICE_TIME: Duration = Duration::from_secs(6);

#[component]
pub fn Header(workbench: Workbench, library: Library) -> impl IntoView {
    let status = move || match workbench.models.get() {
        ModelStatus::Starting => {
            view! { <span>"Getting ready…"</span> <progress aria-label="Download" /> }.into_any()
        }
        ModelStatus::Downloading { done, total } => {
            let label = format!(
                "Downloading the question writer: {} of {} MB",
                done / 1_000_000,
                total.div_ceil(1_000_000)
            );
            view! { <span>{label}</span> <progress aria-label="Download" value=done max=total /> }
                .into_any()
        }
        ModelStatus::CheckingGpu => view! { <span>"Checking the graphics card…"</span> }.into_any(),
        ModelStatus::Ready { on_gpu } => {
            let label = if on_gpu { "Running on: GPU" } else { "Running on: CPU" };
            view! { <button class="plain ready" popovertarget=SPEED_PANEL>{label}</button> }
                .into_any()
        }
        ModelStatus::Failed => view! { <span>"Not ready"</span> }.into_any(),
    };
    let name = workbench.part(|quiz| (!quiz.is_blank()).then(|| quiz.name()));
    Effect::new(move || {
        document()
            .set_title(&name.get().map_or("Askwright".into(), |name| format!("{name} – Askwright")))
    });
    let begin = move |_| {
        library.begin(Quiz::default());
        Route::Review.go(workbench);
        focus_soon(READING_BOX);
    };
    let link = move |route: Route, name: &'static str| {
        view! { <a class="button plain" href=route.link() aria-current=move || (workbench.route.get() == route).then_some("page")>{name}</a> }
    };
    view! {
        <header class="masthead">
            <h1>"Askwright"</h1>
            <p class="promise">
                {move || match name.read().is_some() {
                    true => library.saving_state(),
                    false => "Questions from any text. Nothing leaves this device.",
                }}
            </p>
            <nav aria-label="Quizzes">
                <button class="plain" on:click=begin>"New quiz"</button>
                {link(Route::Library, "My quizzes")}
                {link(Route::MyModel, "My model")}
            </nav>
            // `www/start-page.js` fills it in.
            <p id="offline" class="offline" aria-live="polite"></p>
            <div class="status">{status}</div>
            <SpeedPanel />
        </header>
    }
}

#[component]
pub fn Toast(workbench: Workbench) -> impl IntoView {
    Effect::new(move |last: Option<Option<TimeoutHandle>>| {
        last.flatten().inspect(|timer| timer.clear());
        workbench.notice.read().as_ref().and_then(|_| {
            set_timeout_with_handle(move || workbench.notice.set(None), NOTICE_TIME).ok()
        })
    });
    // Screen readers pass over a text that has not changed, so every other one ends in a space.
    let turn = StoredValue::new(false);
    let notice = move || {
        turn.update_value(|turn| *turn = !*turn);
        workbench
            .notice
            .get()
            .map(|notice| view! { <p>{notice + if turn.get_value() { "\u{a0}" } else { "" }}</p> })
    };
    let offers_undo =
        move || workbench.notice_names_undo.get() && workbench.notice.read().is_some();
    view! {
        <div class="toast">
            <div role="status">{notice}</div>
            <Show when=offers_undo>
                // The button is gone once it is pressed, so a tap leaves the focus where the
                // teacher is working.
                <button on:mousedown=|event| event.prevent_default() on:click=move |_| workbench.undo()>"Undo"</button>
            </Show>
        </div>
    }
}
