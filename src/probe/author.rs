//! What the author considers before it chooses: the data that its small models learn from, and are
//! measured on.

use std::path::Path;

use pollster::block_on;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    ask::ModelSet,
    author::{
        drafting::Drafter,
        facts::interest::features,
        wording::{checked_chance, examine},
    },
    cli::{dataset, files},
    corpus::squad,
    error::{Error, Result},
    job::Order,
    models::checker::{Checker, overlap},
    text::{Reading, words::folded_words},
    train::examples::sample,
};

/// A phrase with this F1 is the answer that someone chose.
const SAME_ANSWER: f32 = 0.8;

/// The features of every phrase in the sentences that people asked about, and whether they chose
/// it.
pub fn phrases(mut models: ModelSet, data: &Path, most: usize) -> Result<Value> {
    let mut rows = Vec::new();
    for passage in sample(dataset::usable(data)?.passages, most) {
        let reading = Reading::new(passage.text);
        let (mut drafter, _) = Drafter::new(&mut models, &reading, &Order::default());
        let answers =
            Vec::from_iter(passage.rows.iter().filter_map(|row| row.answer_tokens(&reading)));
        let mut asked = drafter.facts.statements.clone();
        asked.retain(|tokens| answers.iter().any(|answer| tokens.contains(&answer.start)));
        let words = |tokens| folded_words(reading.span(tokens).of(reading.text()));
        for fact in block_on(drafter.facts.of(&drafter.models.tagger, &asked))? {
            let mut near = answers
                .iter()
                .filter(|it| it.start < fact.tokens().end && fact.tokens().start < it.end);
            let is_chosen = near.any(|answer| {
                overlap(&words(answer.clone()), &words(fact.tokens())) >= SAME_ANSWER
            });
            rows.push(json!([is_chosen, features(&fact.tree, &fact.places)]));
        }
    }
    Ok(rows.into())
}

/// For each reading, the unchecked wordings of each sentence's `most` best facts, likeliest first,
/// and their wrong options.
pub fn wordings(mut models: ModelSet, readings: &[impl AsRef<Path>], most: usize) -> Result<Value> {
    let mut of_reading = |path: &Path| {
        let reading = Reading::new(files::read_data(path)?);
        let (mut drafter, _) = Drafter::new(&mut models, &reading, &Order::default());
        let statements = drafter.facts.statements.clone();
        let facts = block_on(drafter.facts.of(&drafter.models.tagger, &statements))?;
        let of_sentences =
            facts.chunk_by(|one, next| one.tree.words[0].token == next.tree.words[0].token);
        let facts = Vec::from_iter(of_sentences.flat_map(|facts| facts.iter().take(most).cloned()));
        let rows = facts.iter().zip(block_on(drafter.word(&facts))?).map(|(fact, wordings)| {
            let answer = reading.span(fact.tokens());
            let text = reading.text();
            let wordings = wordings.iter().filter(|it| !it.is_barred);
            let options = block_on(drafter.options(fact))?.into_iter();
            Ok(json!({
                "options": Value::from_iter(options.map(|it| json!({"text": it.text, "features": it.features}))),
                "sentence": reading.span(reading.window(&fact.tokens())).of(text), "merit": fact.merit,
                "answer": answer.of(text), "answer_start": text[..answer.start].chars().count(),
                "wordings": Value::from_iter(wordings.map(|it| json!({"question": it.text, "origin": it.origin, "chance": it.chance, "features": it.features}))),
            }))
        });
        rows.collect::<Result<Value>>()
    };
    readings.iter().map(|path| of_reading(path.as_ref())).collect()
}

/// For a JSON list of questions with their texts and answers, the checker's findings. An answer
/// that is not in its text has none.
pub fn findings(checker: &Checker, path: &Path) -> Result<Value> {
    #[derive(Deserialize)]
    struct Group {
        text: String,
        answer: String,
        /// In code points. Without it, the first place is taken.
        answer_start: Option<usize>,
        questions: Vec<String>,
    }
    let groups: Vec<Group> = serde_json::from_str(&files::read_data(path)?)
        .map_err(|fault| Error::file(files::name(path), fault))?;
    let of_group = |Group { text, answer, answer_start, questions }| {
        let reading = Reading::new(text);
        let span = squad::locate(reading.text(), &answer, answer_start.unwrap_or(0)).ok();
        let Some(key) = span.and_then(|span| reading.tokens_in(span)) else {
            return Ok(Value::Null);
        };
        let words = Vec::from_iter(questions.iter().map(|question| folded_words(question)));
        let asked = Vec::from_iter(words.iter().map(|words| (key.clone(), &words[..])));
        let found = block_on(examine(checker, &reading, &asked, Reading::window_with_neighbours))?;
        Ok(found.into_iter().map(|(it, agreement)| json!({"sound": it.sound, "useful": it.clear, "agreement": agreement, "chance": checked_chance(0.5, &it, agreement)})).collect())
    };
    groups.into_iter().map(of_group).collect()
}
