//! This module shows errors, notices and the progress of the questions being written.

use leptos::prelude::*;

use crate::{
    job::runner::{RunProgress, Stop},
    quiz::Quiz,
    web::{
        page::{
            browser::focus_soon,
            controls::{Icon, IconButton, counted},
            making::Maker,
            my_model::ModelNotice,
            route::QUESTIONS_HEADING,
        },
        protocol::ModelStatus,
    },
};

#[component]
pub fn Messages(maker: Maker) -> impl IntoView {
    let workbench = maker.workbench;
    let progress = move || workbench.progress.get().unwrap_or_default();
    let activity = move || match (workbench.models.get(), progress()) {
        (ModelStatus::Ready { .. }, RunProgress { made, wanted }) if made >= wanted => {
            "Preparing spares…".into()
        }
        (ModelStatus::Ready { .. }, RunProgress { made, wanted }) => {
            format!("Writing question {} of {wanted}…", made + 1)
        }
        _ => "Starting as soon as the question writer is ready…".into(),
    };
    let gpu_notice = |fault| view! { <p class="notice" title=fault>"The graphics card could not be used, so the work is done on the CPU."</p> };
    let notices = workbench.part(|quiz| quiz.notices.join(" "));
    let dismiss = move || {
        workbench.amend(|quiz| quiz.notices.clear());
        focus_soon(QUESTIONS_HEADING);
    };
    let cancel = move |_| {
        workbench.stop.set(Some(Stop::Cancelled));
        focus_soon(QUESTIONS_HEADING);
    };
    view! {
        <div class="messages">
            {move || workbench.error.get().map(|error| view! { <p class="notice error" role="alert">{error}</p> })}
            <ModelNotice my_model=maker.my_model />
            <div role="status">
                {move || workbench.gpu_fault.get().map(gpu_notice)}
                <Show when=move || !notices.read().is_empty()>
                    <div class="notice"><p>{notices}</p> <IconButton icon=Icon::Cross label="Dismiss" press=dismiss /></div>
                </Show>
            </div>
            <OfferChecker maker />
            <Show when=move || workbench.is_busy()>
                <div class="notice working">
                    <span>{activity}</span>
                    <progress aria-label="Writing" value=move || progress().made max=move || progress().wanted />
                    <button on:click=cancel>"Cancel"</button>
                </div>
            </Show>
        </div>
    }
}

/// `OfferChecker` offers to replace the unchecked questions that are not made again unasked, as
/// after a Cancel.
#[component]
fn OfferChecker(maker: Maker) -> impl IntoView {
    let workbench = maker.workbench;
    let count = workbench.part(|quiz| quiz.remakeable().count());
    let remake = move |_| {
        workbench.close_step();
        workbench.amend(Quiz::ask_for_checker);
        focus_soon(QUESTIONS_HEADING);
    };
    let is_offered =
        move || count.get() > 0 && maker.connection.has_checker.get() && !workbench.is_busy();
    view! {
        <Show when=is_offered>
            <div class="notice">
                <p>{move || format!("The checker has not seen {}.", counted(count.get(), "question"))}</p>
                <button on:click=remake>"Replace with checked ones"</button>
            </div>
        </Show>
    }
}
