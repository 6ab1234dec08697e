//! The controls, the messages and the list of questions.

use leptos::{html, prelude::*, task::spawn_local};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};

use super::{
    connection::Connection,
    explanation::ExplanationView,
    reading::mark_id,
    state::{Card, Workbench},
};
use crate::{
    job::Order,
    quiz::{Question, Quiz, explanation::Explanation},
    web::protocol::Models,
};

const COUNTS: [usize; 6] = [3, 5, 10, 15, 20, 30];
const DEFAULT_COUNT: usize = 10;

#[component]
pub fn QuestionsPane(bench: Workbench, connection: Connection) -> impl IntoView {
    let count = RwSignal::new(DEFAULT_COUNT);
    let has_cards = Memo::new(move |_| !bench.cards.read().is_empty());
    view! {
        <section class="pane quiz">
            <div class="toolbar">
                <h2 id="questions-title">"Questions"</h2>
                <label class="quiet" for="count">"How many"</label>
                <select id="count" on:change=move |event| count.set(event_target_value(&event).parse().unwrap_or(DEFAULT_COUNT))>
                    {COUNTS.map(|option| view! { <option selected={option == DEFAULT_COUNT}>{option}</option> })}
                </select>
                <button
                    class="primary"
                    disabled=move || bench.is_busy()
                    on:click=move |_| connection.submit(Order { answers: Vec::new(), count: count.get() })
                >
                    "Make questions"
                </button>
            </div>
            <Messages bench connection />
            <div class="scroller">
                <ol aria-labelledby="questions-title" aria-busy=move || bench.is_busy().to_string()>
                    <For each=move || bench.cards.get() key=|card| card.id let:card>
                        <QuestionCard bench connection card />
                    </For>
                </ol>
                <Show when=move || !has_cards.get() && !bench.is_busy()>
                    <div class="empty">
                        <p class="lead">"Your questions will appear here."</p>
                        <p>"Each comes with its answer and the sentence that it is from. Askwright writes short recall questions in English, and makes mistakes: read each one before you hand it out."</p>
                    </div>
                </Show>
            </div>
            <div class="footnote">
                <Show when=move || bench.removed.read().is_some()>
                    <span>"Question removed."</span>
                    <button on:click=move |_| bench.bring_back()>"Undo"</button>
                </Show>
                <Show when=move || has_cards.get()>
                    <button class="last" on:click=move |_| copy_all(bench)>"Copy all"</button>
                </Show>
            </div>
        </section>
    }
}

#[component]
fn Messages(bench: Workbench, connection: Connection) -> impl IntoView {
    let progress = move || bench.progress.get().unwrap_or_default();
    let activity = move || match (bench.models.get(), progress()) {
        (Models::Ready { .. }, (done, total)) => format!("Writing question {} of {total}…", total.min(done + 1)),
        _ => "Starting as soon as the question writer is ready…".into(),
    };
    let gpu_notice = |fault| view! { <p class="notice" title=fault>"The graphics card could not be used, so the work is done on the CPU."</p> };
    view! {
        <div class="messages">
            {move || bench.error.get().map(|error| view! { <p class="notice error" role="alert">{error}</p> })}
            <div role="status">
                {move || bench.gpu_fault.get().map(gpu_notice)}
                {move || bench.notices.get().into_iter().map(|notice| view! { <p class="notice">{notice}</p> }).collect_view()}
            </div>
            <Show when=move || bench.is_busy()>
                <div class="working">
                    <span>{activity}</span>
                    <progress aria-label="Writing" value=move || progress().0 max=move || progress().1 />
                    <button on:click=move |_| connection.cancel()>"Cancel"</button>
                </div>
            </Show>
        </div>
    }
}

#[component]
fn QuestionCard(bench: Workbench, connection: Connection, card: Card) -> impl IntoView {
    let (is_explained, explanation) = (RwSignal::new(false), RwSignal::new(None::<Explanation>));
    let show = Callback::new(move |found: Option<Explanation>| match found {
        Some(_) => explanation.set(found),
        None => is_explained.set(false),
    });
    let (asked, inside) = (card.question.clone(), card.question.answer_in_sentence());
    let toggle_explanation = move |_| {
        is_explained.set(!is_explained.get());
        if is_explained.get() && explanation.read().is_none() {
            connection.explain(asked.clone(), show);
        }
    };
    let Card { id, is_requested, question: Question { question, answer, sentence, doubtful, .. }, .. } = card;
    let (before, after) = (sentence[..inside.start].to_string(), sentence[inside.end..].to_string());
    let item = NodeRef::<html::Li>::new();
    Effect::new(move || {
        if let Some(item) = item.get().filter(|_| is_requested) {
            reveal(&item);
        }
    });
    let point = move || bench.pointed_at.set(Some(id));
    let show_source = move |_| document().get_element_by_id(&mark_id(id)).iter().for_each(reveal);
    view! {
        <li node_ref=item class:pointed=move || bench.pointed_at.get() == Some(id) on:pointerenter=move |_| point() on:focusin=move |_| point()>
            <p class="question">{question}</p>
            <p class="answer"><span class="quiet">"Answer: "</span> <strong>{answer.clone()}</strong></p>
            <blockquote>{before} <b>{answer}</b> {after}</blockquote>
            <div class="actions">
                {doubtful.then(|| view! { <span class="doubt">"Check the wording"</span> })}
                <button class="plain" aria-expanded=move || is_explained.get().to_string() on:click=toggle_explanation>"Why this?"</button>
                <button class="plain" on:click=show_source>"Show in text"</button>
                <button class="plain" on:click=move |_| bench.remove(id)>"Remove"</button>
            </div>
            <Show when=move || is_explained.get()>
                <div class="explanation">
                    {move || match explanation.get() {
                        Some(explanation) => view! { <ExplanationView explanation /> }.into_any(),
                        None => view! { <p class="quiet">"Working it out…"</p> }.into_any(),
                    }}
                </div>
            </Show>
        </li>
    }
}

fn reveal(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

fn copy_all(bench: Workbench) {
    let quiz = Quiz::new(String::new(), bench.cards.get().into_iter().map(|card| card.question).collect());
    spawn_local(async move {
        // Browsers offer a clipboard only to pages on HTTPS or localhost.
        let clipboard = window().navigator().clipboard();
        let is_copied = clipboard.is_object() && JsFuture::from(clipboard.write_text(&quiz.to_string())).await.is_ok();
        let notice = if is_copied {
            "Copied, with the answers."
        } else {
            "The browser refused to copy. Select the questions and copy them yourself."
        };
        bench.notices.set(vec![notice.into()]);
    });
}
