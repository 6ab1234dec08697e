//! This module shows the choices for printing, beside the sheets as they will come out.

mod sheets;

use leptos::prelude::*;

use super::{
    controls::{NoQuestions, Select, Unfinished},
    route::{Route, VIEW_HEADING},
    state::Workbench,
};
use crate::quiz::{
    handout::{Layout, MAX_VERSIONS, Paper},
    versions::letter,
};

const PAPERS: [Paper; 2] = [Paper::A4, Paper::Letter];
type Switch = fn(&mut Layout) -> &mut bool;
const SWITCHES: [(&str, Switch); 4] = [
    ("Answer keys", |layout| &mut layout.keys),
    ("The text to read", |layout| &mut layout.reading),
    ("Word bank", |layout| &mut layout.word_bank),
    ("Large print", |layout| &mut layout.large_print),
];

#[component]
pub fn PrintView(workbench: Workbench) -> impl IntoView {
    let layout = Memo::new(move |_| workbench.preferences.read().layout);
    let has_questions = workbench.part(|quiz| !quiz.questions.is_empty());
    view! {
        <section class="pane view printing">
            <div class="toolbar">
                <h2 id=VIEW_HEADING tabindex="-1">"Print"</h2>
                <a class="button" href=Route::Review.link()>"Back to the quiz"</a>
                <button class="primary" disabled=move || !has_questions.get() on:click=|_| drop(window().print())>"Print or save as PDF"</button>
            </div>
            <div class="toolbar choices">
                <LayoutChoices workbench />
            </div>
            <Unfinished workbench />
            <style>{move || page_rules(layout.get())}</style>
            <div class="scroller" tabindex="0" role="region" aria-label="Preview">
                <Show when=move || has_questions.get() fallback=NoQuestions>
                    <div class="papers" class:large=move || layout.get().large_print data-paper=move || layout.get().paper.name()>
                        {move || sheets::all(&workbench.quiz.read(), layout.get())}
                    </div>
                </Show>
            </div>
        </section>
    }
}

/// `LayoutChoices` serve both printing and Word.
#[component]
pub fn LayoutChoices(workbench: Workbench) -> impl IntoView {
    let layout = Memo::new(move |_| workbench.preferences.read().layout);
    let paper = Signal::derive(move || {
        PAPERS.iter().position(|&paper| paper == layout.get().paper).unwrap_or(0)
    });
    let versions = (0..MAX_VERSIONS).map(|last| match last {
        0 => "One version".into(),
        1 => "Versions A and B".into(),
        _ => format!("Versions A to {}", letter(last)),
    });
    let versions: Vec<String> = versions.collect();
    let switch = move |(name, part): (&'static str, Switch)| {
        let set = move |is_on| workbench.prefer(move |it| *part(&mut it.layout) = is_on);
        view! {
            <label>
                <input type="checkbox" prop:checked=move || *part(&mut layout.get()) on:change=move |event| set(event_target_checked(&event)) />
                {name}
            </label>
        }
    };
    view! {
        <Select label="Paper" options=PAPERS.map(|paper| paper.name().into()).into() chosen=paper choose=move |at: usize| workbench.prefer(|it| it.layout.paper = PAPERS[at]) />
        <Select label="Versions" options=versions chosen=Signal::derive(move || layout.get().versions - 1) choose=move |at: usize| workbench.prefer(|it| it.layout.versions = at + 1) />
        {SWITCHES.map(switch)}
    }
}

/// Returns the paper's size, and a footer by which a loose page finds its version.
fn page_rules(layout: Layout) -> String {
    let footer = |version: char| {
        format!(
            "[data-version={version}] {{ page: version-{version} }} \
             @page version-{version} {{ @bottom-right {{ content: 'Version {version}'; font: 9pt sans-serif }} }}"
        )
    };
    format!(
        "@page {{ size: {} }} {}",
        layout.paper.name(),
        (0..layout.versions).map(letter).map(footer).collect::<String>()
    )
}
