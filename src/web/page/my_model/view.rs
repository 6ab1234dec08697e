//! This module lays out "My model" around its one button.

use leptos::{ev, prelude::*, task::spawn_local};

use super::{
    ANY_FILE, MyModel, Training, adapters::Adapters, curve::CurveView, evaluation::EvaluationView,
    examples::ExamplesPane, gathering::Offered,
};
use crate::{
    storage::models::Listed,
    teaching::{
        check_count,
        session::{Conclusion, Event, Phase, Steps},
        tuning::Curve,
    },
    web::page::{
        browser::focus_soon,
        controls::{FilePicker, counted},
        library::{Library, one_press},
        route::{Route, VIEW_HEADING},
    },
};

const PAUSE_BUTTON: &str = "pause";

#[component]
pub fn MyModelView(training: Training, library: Library) -> impl IntoView {
    let my_model = training.my_model;
    library.list_while_shown();
    let with_untouched =
        Memo::new(move |_| my_model.workbench.preferences.read().learns_from_untouched);
    let offered = Memo::new(move |_| {
        let mut offered = Offered::default();
        library.for_each_quiz(|quiz| offered.add(quiz, with_untouched.get()));
        offered
    });
    on_cleanup(move || my_model.last_deleted.set(None));
    let examples = Memo::new(move |_| my_model.store.read().examples(&offered.read().listed));
    let refusal = RwSignal::new(None);
    let open = Callback::new(move |file| {
        spawn_local(async move {
            _ = refusal.try_set(my_model.open_adapter(file).await.err().map(|it| it.to_string()))
        })
    });
    let session = training.session;
    let error = Memo::new(move |_| refusal.get().or(session.read().error.clone()));
    let gpu_fault = Memo::new(move |_| session.read().gpu_fault.clone());
    let conclusion = Memo::new(move |_| session.read().conclusion.clone());
    let is_unfinished = Memo::new(move |_| training.is_unfinished());
    Effect::watch(move || is_unfinished.get(), move |_, _, _| refusal.set(None), false);
    // A run from an earlier visit, or from another tab, has only its snapshot's.
    let curve = Memo::new(move |_| {
        session
            .read()
            .curve
            .clone()
            .or_else(|| Some(training.stored_run()?.snapshot.as_ref()?.curve.clone()))
    });
    view! {
        <div class="workbench my-model" node_ref=one_press()>
            <ExamplesPane my_model offered examples />
            <section class="pane" aria-labelledby=VIEW_HEADING>
                <div class="toolbar">
                    <h2 id=VIEW_HEADING tabindex="-1">"My model"</h2>
                    <FilePicker label="Open a model file" accept=ANY_FILE take=open />
                    <a class="button" href=Route::Review.link()>"Back to the quiz"</a>
                </div>
                {move || error.get().map(|error| view! { <p class="notice error" role="alert">{error}</p> })}
                <div class="scroller">
                    <div class="training">
                        {move || match is_unfinished.get() {
                            true => view! { <Progress training curve /> }.into_any(),
                            false => view! { <Beginning training examples /> }.into_any(),
                        }}
                        {move || curve.get().map(|curve| view! { <CurveView curve /> })}
                        {move || gpu_fault.get().map(|fault| view! {
                            <p class="quiet" title=fault>"The graphics card could not be used, so training is done on the CPU."</p>
                        })}
                        {move || conclusion.get().map(conclusion_view)}
                    </div>
                    <Adapters training />
                </div>
            </section>
        </div>
    }
}

#[component]
fn Beginning(training: Training, examples: Memo<Vec<Listed>>) -> impl IntoView {
    let typed = RwSignal::new(String::new());
    let usual_name = Memo::new(move |_| {
        let taken = training.my_model.adapters();
        let numbered = (2..).map(|number| format!("My wording {number}"));
        let mut names = std::iter::once("My wording".to_string()).chain(numbered);
        names.find(|name| taken.iter().all(|adapter| adapter.name != *name)).unwrap_or_default()
    });
    let begin = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let name = Some(typed.get_untracked().trim().to_string()).filter(|name| !name.is_empty());
        let examples = examples.get_untracked().into_iter().map(|listed| listed.example).collect();
        training.begin(name.unwrap_or(usual_name.get_untracked()), examples);
        focus_soon(PAUSE_BUTTON);
    };
    let refusal =
        Memo::new(move |_| check_count(examples.read().len()).err().map(|error| error.to_string()));
    let advice = move || {
        refusal.get().unwrap_or_else(|| {
            let count = counted(examples.read().len(), "example");
            format!(
                "The model learns to ask as you do from your {count}, on this device. It is used only if it improves."
            )
        })
    };
    view! {
        <p id="training-advice" class="quiet">{advice}</p>
        <form on:submit=begin>
            <input type="text" aria-label="Name of the new model" maxlength="80" placeholder=usual_name on:input=move |event| typed.set(event_target_value(&event)) />
            <button class="primary" aria-describedby="training-advice" disabled=move || refusal.read().is_some()>"Train my model"</button>
        </form>
    }
}

#[component]
fn Progress(training: Training, curve: Memo<Option<Curve>>) -> impl IntoView {
    let phase = Memo::new(move |_| training.session.read().phase.clone());
    let steps = Memo::new(move |_| match phase.get() {
        Phase::Elsewhere { steps: Some(steps), .. } => steps,
        _ => curve.read().as_ref().map_or(Steps { done: 0, most: 1 }, Steps::of),
    });
    let activity = move || {
        let session = training.session.read();
        match (&session.phase, session.seconds_left) {
            (Phase::Idle, _) => "Training is paused.".into(),
            (Phase::Asking, _) => "Looking for the training…".into(),
            (Phase::Elsewhere { .. }, _) => "Training is running in another tab.".into(),
            (Phase::Saving { .. }, _) if training.my_model.fault().is_some() => {
                "The result could not be stored. It is here only until you close this tab.".into()
            }
            (Phase::Saving { .. }, _) => "Storing the result…".into(),
            (Phase::Here(_), None) => "Getting ready to train…".into(),
            (Phase::Here(_), Some(seconds)) => {
                let left = match seconds.ceil() as usize {
                    seconds @ ..=90 => counted(seconds.max(1).next_multiple_of(5), "second"),
                    seconds => counted(seconds.div_ceil(60), "minute"),
                };
                format!(
                    "Training on the {}: about {left} left",
                    if session.on_gpu { "GPU" } else { "CPU" }
                )
            }
        }
    };
    let is_running = move || matches!(*phase.read(), Phase::Here(_) | Phase::Elsewhere { .. });
    let toggle =
        move |_| if is_running() { training.step(Event::Pause) } else { training.resume() };
    let cancel = move |_| {
        training.step(Event::Cancel);
        focus_soon(VIEW_HEADING);
    };
    view! {
        <p class="quiet">{activity}</p>
        <div class="controls" hidden=move || matches!(*phase.read(), Phase::Saving { .. })>
            <progress aria-label="Training" value=move || steps.get().done max=move || steps.get().most />
            <button id=PAUSE_BUTTON on:click=toggle>{move || if is_running() { "Pause" } else { "Resume" }}</button>
            <button on:click=cancel>"Cancel"</button>
        </div>
    }
}

fn conclusion_view(Conclusion { name, evaluation }: Conclusion) -> impl IntoView {
    let is_better = name.is_some();
    let conclusion = match name {
        Some(name) => format!("“{name}” asks more as you do, and has been chosen for new questions."),
        None => {
            "The model did not improve, so the one in use stays. More examples, worded more alike, would help.".into()
        }
    };
    view! { <p class="notice" class:warning=!is_better>{conclusion}</p> <EvaluationView evaluation /> }
}

/// `ModelNotice` tells, beside the questions, whose wording they will have.
#[component]
pub fn ModelNotice(my_model: MyModel) -> impl IntoView {
    let chosen = Memo::new(move |_| {
        my_model.chosen().map(|adapter| (adapter.name.clone(), my_model.is_outdated(&adapter)))
    });
    move || {
        chosen.get().map(|(name, is_outdated)| {
            let (notice, link) = match is_outdated {
                true => (format!("The question writer has been updated, so “{name}” is not in use. "), "Train it again"),
                false => (format!("New questions are worded by “{name}”. "), "Change"),
            };
            view! { <p class="notice model-notice" class:warning=is_outdated>{notice} <a href=Route::MyModel.link()>{link}</a></p> }
        })
    }
}
