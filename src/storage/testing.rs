//! This module defines tabs and a browser's storage, for tests.

use std::{collections::VecDeque, sync::Arc};

use super::{
    Edits, Fault, Texts,
    models::{self, ModelStore},
    quizzes::{
        self, Entries, QuizStore,
        record::{Entry, Record, Revision},
    },
};
use crate::{
    quiz::{Quiz, testing},
    teaching::{
        Example, Habits,
        adapter::{Adapter, Changes},
        tuning::Evaluation,
    },
    text::Span,
};

pub fn quiz(title: &str) -> Quiz {
    let mut quiz = testing::quiz();
    quiz.title = title.into();
    quiz
}

/// Returns quizzes with these titles, under the keys `0`, `1` and so on.
pub fn entries(titles: &[&str]) -> Entries {
    let entry =
        |title: &str| Record::new(quiz(title), Revision { editor: title.into(), count: 1 }, 0.0);
    titles
        .iter()
        .enumerate()
        .map(|(at, title)| (at.to_string(), Entry::Readable(entry(title).into())))
        .collect()
}

/// Returns the titles of the quizzes that are not deleted, in alphabetical order.
pub fn titles(entries: &Entries) -> Vec<String> {
    let mut titles =
        Vec::from_iter(entries.values().filter_map(Entry::live).map(|it| it.quiz.title.clone()));
    titles.sort();
    titles
}

pub fn examples(count: usize) -> Vec<Example> {
    let example = |at| Example {
        sentence: "Ada ran.".into(),
        answer: Span::new(0, 3),
        question: format!("Who {at}?"),
    };
    (0..count).map(example).collect()
}

pub fn evaluation() -> Evaluation {
    let comparisons = Vec::new();
    Evaluation {
        held_out: 3,
        loss_before: 2.0,
        loss_after: 1.0,
        bleu_before: 5.0,
        bleu_after: 9.0,
        comparisons,
    }
}

pub fn adapter(name: &str) -> Arc<Adapter> {
    let changes = Changes::new(vec![name.into()], String::new());
    Adapter::new(name.into(), "base".into(), Habits::default(), evaluation(), examples(1), changes)
        .into()
}

/// A `Disk` is one database.
#[derive(Default)]
pub struct Disk {
    pub texts: Texts,
    /// A full disk still deletes.
    pub is_full: bool,
}

impl Disk {
    pub fn apply(&mut self, edits: Edits) -> Result<(), Fault> {
        if self.is_full && edits.values().any(Option::is_some) {
            return Err(Fault::Full);
        }
        for (key, text) in edits {
            match text {
                Some(text) => self.texts.insert(key, text),
                None => self.texts.remove(&key),
            };
        }
        Ok(())
    }

    pub fn entries(&self) -> Entries {
        self.texts.iter().map(|(key, text)| (key.clone(), Entry::parse(text.clone()))).collect()
    }

    /// Returns a tab that has just listed the quizzes.
    pub fn quiz_tab(&mut self, name: &str, now: f64) -> QuizStore {
        let mut tab = QuizStore::new(name.into());
        self.run_quizzes(&mut tab, quizzes::Event::Listed { entries: self.entries(), now });
        tab
    }

    /// Returns a tab that has just read the models.
    pub fn model_tab(&mut self, now: f64) -> ModelStore {
        let mut tab = ModelStore::default();
        self.run_models(&mut tab, models::Event::Read { texts: Some(self.texts.clone()), now });
        tab
    }

    /// Carries out every write that follows from `event`, and returns what the teacher sees or
    /// hears.
    pub fn run_quizzes(
        &mut self,
        tab: &mut QuizStore,
        event: quizzes::Event,
    ) -> Vec<quizzes::Command> {
        let commands = tab.step(event);
        self.finish_quizzes(tab, commands)
    }

    pub fn finish_quizzes(
        &mut self,
        tab: &mut QuizStore,
        commands: Vec<quizzes::Command>,
    ) -> Vec<quizzes::Command> {
        let mut commands = VecDeque::from(commands);
        let mut others = Vec::new();
        while let Some(command) = commands.pop_front() {
            match command {
                quizzes::Command::Write(write) => {
                    let (edits, key) = write.plan(&self.texts);
                    commands
                        .extend(tab.step(quizzes::Event::Written(self.apply(edits).map(|()| key))));
                }
                quizzes::Command::Announce { .. } | quizzes::Command::NoteChange => {}
                other => others.push(other),
            }
        }
        others
    }

    /// Does for the models what [`Self::run_quizzes`] does for the quizzes.
    pub fn run_models(
        &mut self,
        tab: &mut ModelStore,
        event: models::Event,
    ) -> Vec<models::Command> {
        let mut commands = VecDeque::from(tab.step(event));
        let mut others = Vec::new();
        while let Some(command) = commands.pop_front() {
            match command {
                models::Command::Write(edits) => {
                    commands.extend(tab.step(models::Event::Written(self.apply(edits))))
                }
                models::Command::Announce | models::Command::NoteChange => {}
                other => others.push(other),
            }
        }
        others
    }
}
