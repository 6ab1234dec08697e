//! This module lays out the printed sheets: every version's worksheet, and then every version's
//! key.

use leptos::prelude::*;

use crate::quiz::{
    Kind, Question, Quiz,
    handout::{Layout, Version},
    versions::letter,
};

pub fn all(quiz: &Quiz, layout: Layout) -> Vec<AnyView> {
    let versions = Version::all(quiz, layout);
    let keys = versions.iter().filter(|_| layout.keys).map(key);
    versions.iter().map(worksheet).chain(keys).collect()
}

fn heading(version: &Version, title: String) -> impl IntoView + use<> {
    view! { <div class="paper-heading"><h3>{title}</h3> {version.letter().map(|letter| view! { <b>{format!("Version {letter}")}</b> })}</div> }
}

fn points_label(version: &Version, question: &Question) -> Option<impl IntoView + use<>> {
    version.points_label(question).map(|points_label| view! { " " <small>{points_label}</small> })
}

fn worksheet(version: &Version) -> AnyView {
    let quiz = version.quiz;
    let instructions = Some(quiz.instructions.trim().to_string()).filter(|text| !text.is_empty());
    let bank = version.word_bank().map(|words| {
        words.into_iter().map(|word| view! { <span>{word.to_string()}</span> }).collect_view()
    });
    view! {
        <article class="paper worksheet" data-version=version.letter().map(String::from)>
            <div class="student-lines"><span>"Name"</span> <span>"Date"</span> <b>{format!("/ {}", quiz.points())}</b></div>
            {heading(version, quiz.heading().into())}
            {instructions.map(|text| view! { <p class="as-typed">{text}</p> })}
            {version.reading().map(|text| view! { <div class="printed-reading as-typed">{text.to_string()}</div> })}
            {bank.map(|words| view! { <div class="word-bank"><b>"Word bank"</b> {words}</div> })}
            <ol>{version.questions.iter().map(|question| asked(version, question)).collect_view()}</ol>
        </article>
    }
    .into_any()
}

fn asked(version: &Version, question: &Question) -> impl IntoView + use<> {
    let options = question.options(version.number).into_iter().enumerate().map(|(place, option)| {
        let label = (question.kind == Kind::MultipleChoice).then(|| letter(place).to_string());
        view! { <p><span class="bubble">{label}</span> <span>{option.text.to_string()}</span></p> }
    });
    // A fill-in's gaps are wide enough to write in, and all alike, so that they give nothing away.
    let pieces = question.between_gaps().into_iter().enumerate().map(|(index, text)| {
        (
            (index > 0).then(|| view! { <span class="gap" role="img" aria-label="gap" /> }),
            text.to_string(),
        )
    });
    view! {
        <li>
            <p class="asked">{pieces.collect_view()} {points_label(version, question)}</p>
            <div class="printed-options" class:verdicts={question.kind == Kind::TrueFalse}>{options.collect_view()}</div>
            {(0..question.answer_lines()).map(|_| view! { <div class="rule" /> }).collect_view()}
        </li>
    }
}

fn key(version: &Version) -> AnyView {
    let entry = |question: &&Question| {
        let variants = Some(question.variants().join("; ")).filter(|variants| !variants.is_empty());
        view! {
            <li>
                <p>
                    <b class="as-typed">{question.key(version.number)}</b>
                    {variants.map(|variants| format!(" (also: {variants})"))}
                    {points_label(version, question)}
                </p>
                <p class="reminder">{question.reminder()}</p>
            </li>
        }
    };
    view! {
        <article class="paper key" data-version=version.letter().map(String::from)>
            {heading(version, format!("Answer key: {}", version.quiz.heading()))}
            <ol>{version.questions.iter().map(entry).collect_view()}</ol>
        </article>
    }
    .into_any()
}
