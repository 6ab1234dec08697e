//! This module shows what opens under "Running on": the benchmark, in a model worker of its own.

use leptos::prelude::*;

use super::workers::{MODEL_WORKER, Worker, chosen_device};
use crate::{
    job::{DeviceChoice, speed::Speeds},
    web::protocol::{GeneratorChoice, ModelStatus, Reply, Request},
};

pub const SPEED_PANEL: &str = "speed-panel";

#[component]
pub fn SpeedPanel() -> impl IntoView {
    let worker = RwSignal::new_local(None::<Worker>);
    let rows = RwSignal::new(Vec::new());
    let verdict = RwSignal::new(String::new());
    let end = move |found: Vec<[String; 3]>, said: String| {
        worker.set(None);
        rows.set(found);
        verdict.set(said);
    };
    let send =
        move |request| worker.read_untracked().iter().for_each(|worker| worker.send(&request));
    let fail = move |fault: &str| {
        end(Vec::new(), format!("The test could not finish. The cause: {fault}."))
    };
    let hear = move |reply| match reply {
        Reply::Listening => send(Request::Start {
            device: DeviceChoice::Cpu,
            bypass_cache: false,
            generator: GeneratorChoice::Standard,
            makes_quizzes: false,
        }),
        Reply::Models(ModelStatus::Ready { .. }) => send(Request::Bench(chosen_device())),
        Reply::Benched(speeds) => end(speeds.rows(), speeds.verdict),
        Reply::Failed(fault) | Reply::GpuFailed(fault) => fail(&fault),
        _ => {}
    };
    let toggle = move |_| match worker.with_untracked(Option::is_some) {
        true => end(Vec::new(), String::new()),
        false => {
            end(Vec::new(), "Measuring. This takes about half a minute.".into());
            Worker::start(MODEL_WORKER, Reply::Failed, hear)
                .map_or_else(fail, |it| worker.set(Some(it)));
        }
    };
    let table = move || {
        let cells =
            |row: [String; 3]| view! { <tr>{row.map(|cell| view! { <td>{cell}</td> })}</tr> };
        let rows = rows.get();
        let headings = Speeds::HEADINGS.map(|heading| view! { <th>{heading}</th> });
        (!rows.is_empty())
            .then(|| view! { <table><tr>{headings}</tr> {rows.into_iter().map(cells).collect_view()}</table> })
    };
    view! {
        <section id=SPEED_PANEL class="speed" popover="auto" aria-label="Speed">
            <p>"Askwright uses this device’s graphics card (GPU) where that is faster than its processor (CPU)."</p>
            <button on:click=toggle>{move || if worker.with(Option::is_some) { "Stop the test" } else { "Test the speed" }}</button>
            <div aria-live="polite">{table} <p>{verdict}</p></div>
        </section>
    }
}
