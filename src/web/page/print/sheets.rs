//! The printed sheets: every version's worksheet, and then every version's key.

use leptos::prelude::*;

use crate::{
    quiz::{
        Kind, Question, Quiz,
        versions::{letter, orders},
    },
    web::page::{controls::counted, preferences::Layout},
};

const OPEN_ANSWER_LINES: usize = 5;
/// About what a hand fits on a line.
const LETTERS_PER_LINE: usize = 50;

struct Version<'a> {
    quiz: &'a Quiz,
    layout: Layout,
    number: usize,
    questions: Vec<&'a Question>,
}

pub fn all(quiz: &Quiz, layout: Layout) -> Vec<AnyView> {
    let versions = orders(&quiz.questions, layout.versions).into_iter().enumerate().map(|(number, order)| Version {
        quiz,
        layout,
        number,
        questions: order.into_iter().map(|index| &quiz.questions[index]).collect(),
    });
    let versions: Vec<Version> = versions.collect();
    let keys = versions.iter().filter(|_| layout.keys).map(Version::key);
    versions.iter().map(Version::worksheet).chain(keys).collect()
}

impl Version<'_> {
    fn letter(&self) -> Option<String> {
        (self.layout.versions > 1).then(|| letter(self.number).into())
    }

    fn heading(&self, title: String) -> impl IntoView + use<> {
        view! { <div class="paper-heading"><h3>{title}</h3> {self.letter().map(|letter| view! { <b>{format!("Version {letter}")}</b> })}</div> }
    }

    /// Shown only where questions differ in worth.
    fn worth(&self, question: &Question) -> Option<impl IntoView + use<>> {
        let is_shown = self.questions.iter().any(|other| other.points != 1.0);
        is_shown.then(|| view! { " " <small>{format!("({})", counted(question.points, "point"))}</small> })
    }

    fn worksheet(&self) -> AnyView {
        let Self { quiz, layout, .. } = self;
        let filled = |text: &str| Some(text.trim().to_string()).filter(|text| !text.is_empty());
        let has_title = |(first_line, _): &(&str, &str)| first_line.trim() == quiz.heading();
        let body = quiz.reading.trim().split_once('\n').filter(has_title).map_or(&*quiz.reading, |(_, body)| body);
        let reading = filled(body).filter(|_| layout.reading);
        let bank = Some(word_bank(quiz)).filter(|words| layout.word_bank && !words.is_empty());
        let bank = bank.map(|words| words.into_iter().map(|word| view! { <span>{word}</span> }).collect_view());
        view! {
            <article class="paper worksheet" data-version=self.letter()>
                <div class="student-lines"><span>"Name"</span> <span>"Date"</span> <b>{format!("/ {}", quiz.points())}</b></div>
                {self.heading(quiz.heading().into())}
                {filled(&quiz.instructions).map(|text| view! { <p class="as-typed">{text}</p> })}
                {reading.map(|text| view! { <div class="printed-reading as-typed">{text}</div> })}
                {bank.map(|words| view! { <div class="word-bank"><b>"Word bank"</b> {words}</div> })}
                <ol>{self.questions.iter().map(|question| self.asked(question)).collect_view()}</ol>
            </article>
        }
        .into_any()
    }

    fn asked(&self, question: &Question) -> impl IntoView + use<> {
        let options = question.options(self.number).into_iter().enumerate().map(|(place, option)| {
            let label = (question.kind == Kind::MultipleChoice).then(|| letter(place).to_string());
            view! { <p><span class="bubble">{label}</span> <span>{option.text.to_string()}</span></p> }
        });
        let lines = match question.kind {
            Kind::ShortAnswer => question.answer.chars().count().div_ceil(LETTERS_PER_LINE).clamp(1, OPEN_ANSWER_LINES),
            Kind::Open => OPEN_ANSWER_LINES,
            _ => 0,
        };
        view! {
            <li>
                <p class="asked">{with_gaps(question)} {self.worth(question)}</p>
                <div class="printed-options" class:verdicts={question.kind == Kind::TrueFalse}>{options.collect_view()}</div>
                {(0..lines).map(|_| view! { <div class="rule" /> }).collect_view()}
            </li>
        }
    }

    fn key(&self) -> AnyView {
        let entry = |question: &&Question| {
            let variants = Some(question.variants().join("; ")).filter(|variants| !variants.is_empty());
            let page = question.page.map(|page| format!(" (p. {page})")).unwrap_or_default();
            view! {
                <li>
                    <p>
                        <b class="as-typed">{question.key(self.number)}</b>
                        {variants.map(|variants| format!(" (also: {variants})"))}
                        {self.worth(question)}
                    </p>
                    <p class="reminder">{format!("{}{page}", question.question)}</p>
                </li>
            }
        };
        view! {
            <article class="paper key" data-version=self.letter()>
                {self.heading(format!("Answer key: {}", self.quiz.heading()))}
                <ol>{self.questions.iter().map(entry).collect_view()}</ol>
            </article>
        }
        .into_any()
    }
}

/// A fill-in's gaps are wide enough to write in, and all alike, so that they give nothing away.
fn with_gaps(question: &Question) -> Vec<AnyView> {
    let (mut rest, mut pieces) = (question.question.as_str(), Vec::new());
    while let Some((before, after)) = rest.split_once("__").filter(|_| question.kind == Kind::FillIn) {
        pieces.extend([
            before.to_string().into_any(),
            view! { <span class="gap" role="img" aria-label="gap" /> }.into_any(),
        ]);
        rest = after.trim_start_matches('_');
    }
    pieces.push(rest.to_string().into_any());
    pieces
}

/// The answers that are written by hand, in an order that tells nothing.
fn word_bank(quiz: &Quiz) -> Vec<String> {
    let written = quiz.questions.iter().filter(|question| matches!(question.kind, Kind::ShortAnswer | Kind::FillIn));
    let mut words: Vec<String> =
        written.map(|it| it.answer.trim().into()).filter(|word: &String| !word.is_empty()).collect();
    words.sort_by_key(|word| word.to_lowercase());
    words.dedup_by_key(|word| word.to_lowercase());
    words
}
