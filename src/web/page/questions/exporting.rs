//! This module offers the ways in which a quiz leaves the page.

mod delivery;
mod modal;

use leptos::{prelude::*, task::spawn_local};

use self::{
    delivery::{DeliveryMethod, ExportInput},
    modal::Modal,
};
use crate::{
    export::{DESTINATIONS, Destination, Format, KEY_WARNING, plain_text, student_page},
    quiz::{Kind, Question, Quiz},
    web::page::{
        browser::download,
        controls::{Select, Unfinished, counted},
        print::LayoutChoices,
        route::Route,
        state::Workbench,
    },
};

const DIALOG: &str = "export";

pub fn save(quiz: &Quiz) {
    download(&quiz.name(), "json", quiz.to_json());
}

#[component]
pub fn ExportMenu(workbench: Workbench) -> impl IntoView {
    let way = move |action: &'static str, take: fn(Workbench, &Quiz)| {
        let press = move |_| {
            modal::close(DIALOG);
            workbench.hand_out();
            take(workbench, &workbench.quiz.read_untracked());
        };
        view! { <button on:click=press>{action}</button> }
    };
    // The browser's Back can hide the dialog with its screen, and it would then block the next one
    // unseen.
    Effect::new(move || {
        if workbench.route.get() != Route::Review {
            modal::close(DIALOG);
        }
    });
    let chosen = RwSignal::new(0_usize);
    let names = ["Choose…"]
        .into_iter()
        .chain(DESTINATIONS.iter().map(|it| it.name))
        .map(String::from)
        .collect();
    view! {
        <button aria-haspopup="dialog" on:click=|_| modal::open(DIALOG)>"Export"</button>
        <Modal id=DIALOG title="Export">
            <Unfinished workbench />
            <div class="destination">
                <label>
                    <b>"Where is the quiz going?"</b>
                    <Select label="Where is the quiz going?" options=names chosen choose=move |at: usize| chosen.set(at) />
                </label>
                {move || chosen.get().checked_sub(1).map(|at| view! { <DestinationPanel workbench destination=&DESTINATIONS[at] /> })}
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
        </Modal>
    }
}

struct Delivered {
    input: ExportInput,
    outcome: Result<&'static str, String>,
}

/// A `DestinationPanel` shows what will not get there, the file, and the steps that follow.
#[component]
fn DestinationPanel(workbench: Workbench, destination: &'static Destination) -> impl IntoView {
    let format = destination.format;
    let fit = workbench.part(move |quiz| {
        format
            .fit(quiz)
            .map(|it| (it.quiz.questions.len(), it.notices))
            .map_err(|it| it.to_string())
    });
    let notices = move || fit.get().map_or_else(|refusal| vec![refusal], |(_, notices)| notices);
    let delivered = RwSignal::new(None::<Delivered>);
    // What was said of a file holds only while the quiz and its layout are what the file has.
    let outcome = Memo::new(move |_| {
        let delivered = delivered.read();
        delivered.as_ref().filter(|it| it.input.is_current(workbench)).map(|it| it.outcome.clone())
    });
    let is_busy = RwSignal::new(false);
    let is_off = move || is_busy.get() || fit.read().is_err();
    let deliver = move |way: DeliveryMethod| {
        if untrack(is_off) {
            return;
        }
        is_busy.set(true);
        delivered.set(None);
        workbench.hand_out();
        let input = ExportInput::of(workbench, destination);
        let delivery = input.clone().deliver(way);
        spawn_local(async move {
            // The teacher may have chosen another place meanwhile.
            delivered.try_set(Some(Delivered { input, outcome: delivery.await }));
            is_busy.try_set(false);
        });
    };
    let button = move |name: &'static str, way: DeliveryMethod| {
        let is_primary = (way == DeliveryMethod::Copy) == destination.is_pasted;
        view! { <button class:primary=is_primary aria-disabled=move || is_off().then_some("true") on:click=move |_| deliver(way)>{name}</button> }
    };
    view! {
        {(format == Format::Docx).then(|| view! { <div class="choices"><LayoutChoices workbench /></div> })}
        <div role="status">{move || notices().into_iter().map(|notice| view! { <p class="caution">{notice}</p> }).collect_view()}</div>
        {format.needs_options().then(|| view! { <OfferOptions workbench /> })}
        <div class="delivery">
            {destination.is_pasted.then(|| button("Copy", DeliveryMethod::Copy))}
            {button("Download", DeliveryMethod::Download)}
            <span class="quiet" role="status">
                {move || match outcome.get() {
                    Some(Ok(notice)) => Some(notice.into()),
                    _ => fit.get().ok().map(|(count, _)| counted(count, "question")),
                }}
            </span>
        </div>
        {move || outcome.get()?.err().map(|error| view! { <p class="notice error" role="alert">{error}</p> })}
        <ol aria-label="Steps">{destination.steps.iter().map(|step| view! { <li>{*step}</li> }).collect_view()}</ol>
    }
}

/// `OfferOptions` offers to make questions multiple choice, for a game that takes no typed answers.
#[component]
fn OfferOptions(workbench: Workbench) -> impl IntoView {
    let can_have_options = |question: &Question| {
        question.kind.is_typed() && question.next_spare_distractor().is_some()
    };
    let ids = workbench.part(move |quiz| {
        Vec::from_iter(quiz.questions.iter().filter(|it| can_have_options(it)).map(|it| it.id))
    });
    let change = move |_| {
        modal::close(DIALOG);
        let ids = ids.get_untracked();
        workbench.change("changing the kinds", |quiz| {
            ids.iter().for_each(|&id| quiz.edit(id, |it| it.change_kind(Kind::MultipleChoice)))
        });
        workbench.tell("Read the new wrong options, then export.");
    };
    view! {
        <button hidden=move || ids.read().is_empty() on:click=change>
            {move || format!("Make {} multiple choice", counted(ids.read().len(), "question"))}
        </button>
    }
}
