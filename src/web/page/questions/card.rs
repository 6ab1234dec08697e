//! This module shows one question, as the teacher reviews it.

use leptos::prelude::*;

use super::{
    answers::Answers,
    keys,
    panels::{Marking, OtherWordings, Panel, WhyThis},
};
use crate::{
    quiz::{Kind, Question, Quiz, review::editing::Flaw},
    web::page::{
        browser::{after_render, focus_soon, reveal_in_pane},
        controls::{Field, Icon, IconButton, Select, counted, ignore_double_click},
        making::Maker,
        reading::mark_id,
        route::QUESTIONS_HEADING,
        state::Workbench,
        undoing::keep_focus,
    },
};

const KINDS: [Kind; 5] =
    [Kind::ShortAnswer, Kind::MultipleChoice, Kind::FillIn, Kind::TrueFalse, Kind::Open];

pub fn card_id(question: u32) -> String {
    format!("card-{question}")
}

pub fn question_field(question: u32) -> String {
    format!("question-{question}")
}

/// A `Card` is a question of the open quiz, and what can be done to it.
#[derive(Clone, Copy)]
pub struct Card {
    pub workbench: Workbench,
    pub id: u32,
    pub question: Memo<Question>,
}

impl Card {
    pub fn part<T: PartialEq + Send + Sync + 'static>(
        self,
        pick: impl Fn(&Question) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| pick(&self.question.read()))
    }

    pub fn change(self, name: &'static str, change: impl FnOnce(&mut Question)) {
        self.workbench.change(name, |quiz| quiz.edit(self.id, change));
    }

    /// Turns a change of this question into a [`Field`]'s change of the quiz.
    pub fn setter(
        self,
        write: impl Fn(&mut Question, String) + Send + 'static,
    ) -> impl Fn(&mut Quiz, String) + Send {
        move |quiz, text| quiz.edit(self.id, |question| write(question, text))
    }

    /// Returns the id of the question `steps` places on.
    pub fn neighbour(self, steps: isize) -> Option<u32> {
        let quiz = self.workbench.quiz.read();
        Some(quiz.questions.get(quiz.place_of(self.id)?.checked_add_signed(steps)?)?.id)
    }

    pub fn shift(self, steps: isize) {
        if untrack(|| self.neighbour(steps)).is_none() {
            return;
        }
        let place = self.workbench.change("moving a question", |quiz| {
            quiz.shift(self.id, steps);
            quiz.place_of(self.id).unwrap_or_default()
        });
        self.workbench.tell(format!("It is now question {}.", place + 1));
        // An element that is moved loses the focus.
        keep_focus();
        after_render(move || reveal_in_pane(&card_id(self.id)));
    }

    pub fn remove(self) {
        let next = untrack(|| self.neighbour(1).or(self.neighbour(-1)));
        self.workbench.change("removing a question", |quiz| quiz.remove(self.id));
        self.workbench.tell("Question removed. “Undo” brings it back.");
        ignore_double_click();
        focus_soon(next.map_or(QUESTIONS_HEADING.into(), card_id));
    }

    fn copy(self) {
        let mut alone = Quiz::default();
        alone.questions.push(self.question.get_untracked());
        self.workbench.copy(&alone);
    }
}

#[component]
pub fn QuestionCard(maker: Maker, id: u32) -> impl IntoView {
    let workbench = maker.workbench;
    let question = workbench.part(move |quiz| {
        quiz.place_of(id).map(|place| quiz.questions[place].clone()).unwrap_or_default()
    });
    let card = Card { workbench, id, question };
    let panel = RwSignal::new(None::<Panel>);
    let is_pointed_at = Memo::new(move |_| workbench.pointed_at.get() == Some(id));
    let point = move || {
        if !is_pointed_at.get_untracked() {
            workbench.pointed_at.set(Some(id));
        }
    };
    let reword = card.setter(Question::set_wording);
    let source = card.part(Quoted::of);
    view! {
        <li
            id=card_id(id)
            tabindex="-1"
            class:pointed=is_pointed_at
            on:pointermove=move |_| point()
            on:focusin=move |_| {
                point();
                reveal_in_pane(&mark_id(id));
            }
            on:keydown=move |event| keys::on_card(card, &event)
        >
            <Field workbench id=question_field(id) label="Question" class="question" hint="Type your question" value=card.part(|it| it.question.clone()) write=reword />
            <Answers card />
            {move || source.get().map(Quoted::view)}
            <Warning card />
            <Actions card panel />
            {move || panel.get().map(|panel| match panel {
                Panel::Wordings => view! { <OtherWordings card /> }.into_any(),
                Panel::Marking => view! { <Marking card /> }.into_any(),
                Panel::Why => view! { <WhyThis card connection=maker.connection /> }.into_any(),
            })}
        </li>
    }
    .into_any()
}

/// A `Warning` shows what the teacher should look at before handing the question out.
#[component]
fn Warning(card: Card) -> impl IntoView {
    let warning =
        card.part(|it| it.flaw().or(it.warning()).or(it.unchecked.then_some("Unchecked")));
    let can_be_confirmed =
        card.part(|question| question.first_flaw().is_some_and(Flaw::can_be_confirmed));
    let confirm = move |_| {
        card.change("confirming a question", Question::confirm);
        ignore_double_click();
        focus_soon(card_id(card.id));
    };
    move || {
        warning.get().map(|warning| {
            view! {
                <div class="check">
                    <p class="doubt">{warning}</p>
                    {move || can_be_confirmed.get().then(|| view! { <button class="plain" on:click=confirm>"It is right as it is"</button> })}
                </div>
            }
        })
    }
}

#[component]
fn Actions(card: Card, panel: RwSignal<Option<Panel>>) -> impl IntoView {
    let kind = card
        .part(|question| KINDS.iter().position(|&kind| kind == question.kind).unwrap_or_default());
    let opener = move |which: Panel, name: Signal<String>| {
        let is_offered = card.part(move |question| which.suits(question));
        Effect::new(move || {
            if !is_offered.get() && panel.get_untracked() == Some(which) {
                panel.set(None);
            }
        });
        let is_open = move || panel.get() == Some(which);
        view! {
            <button class="plain" hidden=move || !is_offered.get() aria-expanded=move || is_open().to_string() on:click=move |_| panel.set((!is_open()).then_some(which))>
                {name}
            </button>
        }
    };
    let points = card.part(|question| match question.points {
        1.0 => "Marking".into(),
        points => format!("Marking: {}", counted(points, "point")),
    });
    let change_kind = move |at: usize| {
        card.change("changing the kind", |question| question.change_kind(KINDS[at]));
        // The teacher's words stay even where they do not suit the kind, so wordings that do are
        // shown.
        let question = card.question.read_untracked();
        let is_misworded = matches!(
            question.first_flaw(),
            Some(Flaw::NoGap | Flaw::NoStatement | Flaw::UnconfirmedClaim | Flaw::ClaimForQuestion)
        );
        if is_misworded && panel.get_untracked().is_none() && Panel::Wordings.suits(&question) {
            panel.set(Some(Panel::Wordings));
        }
    };
    let is_at_end = move |steps| Memo::new(move |_| card.neighbour(steps).is_none());
    view! {
        <div class="actions">
            <Select label="Kind" options=KINDS.map(|kind| kind.name().into()).into() chosen=kind choose=change_kind />
            {opener(Panel::Wordings, "Other wordings".into())}
            {opener(Panel::Marking, points.into())}
            {opener(Panel::Why, "Why this?".into())}
            <div class="icons">
                <IconButton icon=Icon::Up label="Move up" off=is_at_end(-1) press=move || card.shift(-1) />
                <IconButton icon=Icon::Down label="Move down" off=is_at_end(1) press=move || card.shift(1) />
                <IconButton icon=Icon::Copy label="Copy" press=move || card.copy() />
                <IconButton icon=Icon::Cross label="Remove" press=move || card.remove() />
            </div>
        </div>
    }
}

/// A `Quoted` is a source sentence, cut around its answer.
#[derive(Clone, PartialEq)]
struct Quoted {
    parts: [String; 3],
    note: Option<String>,
    /// `former` holds the words that it had before a correction, each with whether it has gone.
    former: Option<Vec<(String, bool)>>,
}

impl Quoted {
    fn of(question: &Question) -> Option<Self> {
        let sentence = Some(&question.sentence).filter(|sentence| !sentence.is_empty())?;
        let (start, end) =
            question.answer_in_sentence().map_or((0, 0), |span| (span.start, span.end));
        let parts = [&sentence[..start], &sentence[start..end], &sentence[end..]].map(String::from);
        let page = question.page.map(|page| format!("p. {page}"));
        let departure = question
            .departs_from_sentence()
            .then(|| "Not shown to students, since it lacks your answer".to_owned());
        let note = match question.source {
            Some(_) => page
                .into_iter()
                .chain(departure)
                .reduce(|page, departure| format!("{page}. {departure}")),
            None => Some("Not in the text as it is now".into()),
        };
        let has_gone = |word: &str| sentence.split_whitespace().all(|other| other != word);
        let former = question.former_sentence.as_ref().filter(|former| *former != sentence);
        let former = former.map(|former| {
            former.split_whitespace().map(|word| (word.into(), has_gone(word))).collect()
        });
        Some(Self { parts, note, former })
    }

    fn view(self) -> impl IntoView {
        let [before, answer, after] = self.parts;
        let word = |(word, has_gone): (String, bool)| match has_gone {
            true => view! { " " <del>{word}</del> }.into_any(),
            false => format!(" {word}").into_any(),
        };
        view! {
            <blockquote>{before} <b>{answer}</b> {after}</blockquote>
            {self.note.map(|note| view! { <p class="source-note">{note}</p> })}
            {self.former.map(|words| view! { <p class="source-note">"It said:" {words.into_iter().map(word).collect_view()}</p> })}
        }
    }
}
