//! This module shows the list of examples, and the ways to add to it.

use js_sys::{Array, Date};
use leptos::{prelude::*, task::spawn_local};
use web_sys::{Blob, File};

use super::{
    ANY_FILE, MyModel,
    deleted::{Deletions, undo_button},
    gathering::{Offered, read_examples},
};
use crate::{
    storage::models::{Event, Listed, record::DeletedKind},
    teaching::Skipped,
    web::page::{
        browser::{download, focus_soon},
        controls::{FilePicker, Icon, IconButton, counted},
        library::{RecentlyDeleted, UndoNotice},
    },
};

const SAMPLE: &str = include_str!("../../../../www/samples/examples.csv");
const TEMPLATE: &str = include_str!("../../../../www/samples/examples-template.csv");
const HEADING: &str = "examples-heading";
/// So many rows are shown at first, and added by "Show more".
const PAGE: usize = 100;

/// An `Import` is what became of the last file.
#[derive(Clone)]
enum Import {
    Reading,
    Refused(String),
    Read { skipped: Vec<Skipped> },
}

#[component]
pub fn ExamplesPane(
    my_model: MyModel,
    offered: Memo<Offered>,
    examples: Memo<Vec<Listed>>,
) -> impl IntoView {
    let import = RwSignal::new(None);
    let shown = RwSignal::new(PAGE);
    let Deletions { items, bring_back, erase } =
        Deletions::of(my_model, DeletedKind::Examples, HEADING);
    let take = move |source: String, file: Blob| {
        import.set(Some(Import::Reading));
        my_model.last_import.set(None);
        spawn_local(async move {
            let result =
                read_examples(&source, &file).await.map_or_else(Import::Refused, |example_set| {
                    my_model.step(Event::Import {
                        source,
                        examples: example_set.examples,
                        now: Date::now(),
                    });
                    Import::Read { skipped: example_set.skipped }
                });
            import.try_set(Some(result));
        });
    };
    let take_sample = move |_| {
        take(
            "the sample set".into(),
            Blob::new_with_str_sequence(&Array::of1(&SAMPLE.into()))
                .expect("a blob can hold a string"),
        );
        focus_soon(HEADING);
    };
    let remove = Callback::new(move |examples: Vec<Listed>| {
        my_model.step(Event::RemoveExamples { examples, now: Date::now() });
        focus_soon(HEADING);
    });
    let report = move || {
        import.get().map(|import| match import {
            Import::Reading => view! { <p class="notice">"Reading the file…"</p> }.into_any(),
            Import::Refused(refusal) => {
                view! { <p class="notice error" role="alert">{refusal}</p> }.into_any()
            }
            Import::Read { skipped } => {
                let summary = move || {
                    my_model
                        .last_import
                        .get()
                        .map(|summary| view! { <p class="notice">{summary}</p> })
                };
                view! { {summary} {skipped_view(skipped, "row", true)} }.into_any()
            }
        })
    };
    let is_empty = move || examples.read().is_empty();
    let include_untouched = move |event| {
        let is_ticked = event_target_checked(&event);
        my_model.workbench.prefer(|preferences| preferences.learns_from_untouched = is_ticked);
    };
    view! {
        <section class="pane examples" aria-labelledby=HEADING>
            <div class="toolbar">
                <h2 id=HEADING tabindex="-1">"Examples " <span class="quiet">{move || examples.read().len()}</span></h2>
                <button class="plain" on:click=move |_| download("askwright examples", "csv", TEMPLATE)>"Get the template"</button>
                <FilePicker label="Add from a file" accept=ANY_FILE take=Callback::new(move |file: File| take(file.name(), file.into())) />
            </div>
            <div class="scroller">
                <div role="status">{report}</div>
                <UndoNotice items last=my_model.last_deleted button=undo_button(DeletedKind::Examples) bring_back />
                <RecentlyDeleted items bring_back erase />
                {move || skipped_view(offered.read().skipped.clone(), "quiz question", false)}
                <ul aria-label="Examples">
                    <For each={move || Vec::from_iter(examples.read().iter().take(shown.get()).cloned())} key=|listed| (listed.example.clone(), listed.source.clone()) let:listed>
                        <ExampleRow listed remove />
                    </For>
                </ul>
                <p class="more" hidden={move || examples.read().len() <= shown.get()}>
                    <button on:click=move |_| *shown.write() += PAGE>"Show more"</button>
                </p>
                <div class="empty" hidden=move || !is_empty()>
                    <p class="lead">"Show it how you ask."</p>
                    <p>"Questions that you choose, reword or write in your quizzes come here by themselves. Or add a spreadsheet with the columns text, answer and question."</p>
                    <p class="more"><button on:click=take_sample>"Try the sample set"</button></p>
                </div>
            </div>
            <div class="footnote">
                <label class="summary">
                    <input type="checkbox" prop:checked=move || my_model.workbench.preferences.read().learns_from_untouched on:change=include_untouched />
                    "Also questions I left as they were"
                </label>
                <button class="plain" hidden=is_empty on:click=move |_| remove.run(examples.get_untracked())>"Remove all"</button>
            </div>
        </section>
    }
    .into_any()
}

fn skipped_view(skipped: Vec<Skipped>, noun: &str, is_open: bool) -> Option<impl IntoView + use<>> {
    let summary = format!("{} cannot be used", counted(skipped.len(), noun));
    let more = skipped
        .len()
        .checked_sub(PAGE)
        .filter(|&more| more > 0)
        .map(|more| format!("And {more} more."));
    let lines = skipped
        .iter()
        .take(PAGE)
        .map(Skipped::to_string)
        .chain(more)
        .map(|line| view! { <p>{line}</p> })
        .collect_view();
    (!skipped.is_empty())
        .then(|| view! { <details class="notice warning" open=is_open><summary>{summary}</summary> {lines}</details> })
}

#[component]
fn ExampleRow(listed: Listed, remove: Callback<Vec<Listed>>) -> impl IntoView {
    let [before, answer, after] = listed.example.parts().map(String::from);
    let question = listed.example.question.clone();
    let source = format!("From {}", listed.source);
    view! {
        <li>
            <div class="about">
                <p class="asked">{question}</p>
                <blockquote>{before}<b>{answer}</b>{after}</blockquote>
                <small class="quiet">{source}</small>
            </div>
            <IconButton icon=Icon::Cross label="Remove this example" press=move || remove.run(vec![listed.clone()]) />
        </li>
    }
    .into_any()
}
