//! The ways in which a quiz leaves the page.

use js_sys::ArrayBuffer;
use leptos::{prelude::*, task::spawn_local};

use crate::{
    export::{DESTINATIONS, Destination, Format, KEY_WARNING, plain_text, student_page},
    quiz::{Kind, Question, Quiz},
    web::{
        page::{
            browser::{copy, download},
            controls::{Select, Unfinished, counted},
            files,
            print::LayoutChoices,
            state::Workbench,
        },
        protocol::{FileReply, FileRequest},
    },
};

pub fn save(quiz: &Quiz) {
    download(&quiz.name(), "json", quiz.to_json());
}

#[component]
pub fn ExportMenu(bench: Workbench) -> impl IntoView {
    let way = move |action: &'static str, take: fn(Workbench, &Quiz)| {
        view! { <button popovertarget="export" popovertargetaction="hide" on:click=move |_| take(bench, &bench.quiz.read_untracked())>{action}</button> }
    };
    let chosen = RwSignal::new(0_usize);
    let names = ["Choose…"].into_iter().chain(DESTINATIONS.iter().map(|it| it.name)).map(String::from).collect();
    view! {
        <button popovertarget="export">"Export"</button>
        <div id="export" class="dialog" popover="auto" role="dialog" aria-labelledby="export-heading">
            <div class="toolbar">
                <h3 id="export-heading">"Export"</h3>
                <button popovertarget="export" popovertargetaction="hide">"Close"</button>
            </div>
            <Unfinished bench />
            <div class="destination">
                <label>
                    <b>"Where is the quiz going?"</b>
                    <Select label="Where is the quiz going?" options=names chosen choose=move |at: usize| chosen.set(at) />
                </label>
                {move || chosen.get().checked_sub(1).map(|at| view! { <Journey bench destination=&DESTINATIONS[at] /> })}
            </div>
            <div class="ways">
                {way("Copy all", Workbench::copy)}
                <p>"To paste into a document or an email, with the answers."</p>
                {way("Save the quiz file", |_, quiz| save(quiz))}
                <p>"To keep, or to pass to a colleague. “My quizzes” opens it."</p>
                {way("Save a page for students", |_, quiz| download(&quiz.name(), "html", student_page(quiz)))}
                <div><p>"One file in which they take the quiz, without a network."</p> <p class="caution">{KEY_WARNING}</p></div>
                {way("Save as text", |_, quiz| download(&quiz.name(), "txt", plain_text(quiz)))}
                <p>"Numbered questions with their answers."</p>
            </div>
        </div>
    }
}

/// What will not get there, the file, and the steps that follow.
#[component]
fn Journey(bench: Workbench, destination: &'static Destination) -> impl IntoView {
    let format = destination.format;
    let fit = bench.part(move |quiz| {
        format.fit(quiz).map(|it| (it.quiz.questions.len(), it.notices)).map_err(|it| it.to_string())
    });
    let notices = move || fit.get().map_or_else(|refusal| vec![refusal], |(_, notices)| notices);
    let (outcome, is_busy) = (RwSignal::new(None::<Result<&str, String>>), RwSignal::new(false));
    let is_off = move || is_busy.get() || fit.read().is_err();
    let deliver = move |is_copied: bool| {
        if !untrack(is_off) {
            is_busy.set(true);
            spawn_local(async move {
                // The teacher may have chosen another place meanwhile.
                outcome.try_set(Some(deliver(bench, destination, is_copied).await));
                is_busy.try_set(false);
            });
        }
    };
    let button = move |name: &'static str, is_copied: bool| {
        view! { <button class:primary={is_copied == destination.is_pasted} aria-disabled=move || is_off().then_some("true") on:click=move |_| deliver(is_copied)>{name}</button> }
    };
    view! {
        {(format == Format::Docx).then(|| view! { <div class="choices"><LayoutChoices bench /></div> })}
        <div role="status">{move || notices().into_iter().map(|notice| view! { <p class="caution">{notice}</p> }).collect_view()}</div>
        {format.needs_options().then(|| view! { <OfferOptions bench /> })}
        <div class="delivery">
            {destination.is_pasted.then(|| button("Copy", true))}
            {button("Download", false)}
            <span class="quiet" role="status">
                {move || match outcome.get() {
                    Some(Ok(news)) => Some(news.into()),
                    _ => fit.get().ok().map(|(count, _)| counted(count, "question")),
                }}
            </span>
        </div>
        {move || outcome.get()?.err().map(|error| view! { <p class="notice error" role="alert">{error}</p> })}
        <ol aria-label="Steps">{destination.steps.iter().map(|step| view! { <li>{*step}</li> }).collect_view()}</ol>
    }
}

async fn deliver(bench: Workbench, destination: &Destination, is_copied: bool) -> Result<&'static str, String> {
    let (quiz, layout) = (Box::new(bench.quiz.get_untracked()), bench.preferences.read_untracked().layout);
    let (name, format) = (quiz.name(), destination.format);
    let reply = files::ask(&name, &FileRequest::Export { quiz, format, layout }, ArrayBuffer::new(0), drop).await?;
    let FileReply::Exported(file) = reply else { unreachable!("the reply to an export") };
    let file = hex::decode(file).expect("the worker's own digits");
    if !is_copied {
        download(&format!("{name} {}", destination.suffix()), destination.extension, file);
        Ok("Downloaded.")
    } else if copy(&String::from_utf8_lossy(&file)).await {
        Ok("Copied.")
    } else {
        Err("The browser refused to copy. Download the file, and copy its text.".into())
    }
}

/// For a game, which takes no typed answers.
#[component]
fn OfferOptions(bench: Workbench) -> impl IntoView {
    let can_have_options = |question: &Question| question.kind.is_typed() && !question.other_distractors.is_empty();
    let ids =
        bench.part(move |quiz| Vec::from_iter(quiz.questions.iter().filter(|it| can_have_options(it)).map(|it| it.id)));
    let change = move |_| {
        let ids = ids.get_untracked();
        bench.change("changing the kinds", |quiz| {
            ids.iter().for_each(|&id| quiz.edit(id, |it| it.change_kind(Kind::MultipleChoice)))
        });
        bench.tell("Read the new wrong options, then export.");
    };
    view! {
        <button hidden=move || ids.read().is_empty() popovertarget="export" popovertargetaction="hide" on:click=change>
            {move || format!("Make {} multiple choice", counted(ids.read().len(), "question"))}
        </button>
    }
}
