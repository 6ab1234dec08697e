//! What the author considers before it selects: the data that its scores are fitted to.

use std::{ops::Range, path::Path};

use pollster::block_on;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    ask::ModelSet,
    author::{
        draft::Draft,
        drafting::{Chooser, Drafter},
        facts::interest,
        scoring::{Features, Score},
        wording::{self, Unchecked, examine},
    },
    cli::files,
    corpus::squad,
    error::{Error, Result},
    job::Order,
    models::checker::Checker,
    quiz::Kind,
    text::{Reading, words::folded_words},
};

/// Unless the wordings and options are named, so many of a fact's best are shown.
const WORDINGS: usize = 5;
const OPTIONS: usize = 10;
/// Named options are looked for among so many.
const ALL_OPTIONS: usize = 60;

#[derive(Deserialize)]
struct Input {
    text: String,
    #[serde(default)]
    facts: Vec<Wanted>,
}

/// A fact that is to be developed.
#[derive(Deserialize)]
struct Wanted {
    /// Its start and end count code points.
    key: [usize; 2],
    /// Only these wordings are kept, and the options are checked beside the first of them.
    questions: Option<Vec<String>>,
    /// Only these options are kept.
    options: Option<Vec<String>>,
}

fn read_list<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    serde_json::from_str(&files::read_data(path)?).map_err(|it| Error::file(files::name(path), it))
}

fn code_points(reading: &Reading, tokens: Range<usize>) -> [usize; 2] {
    let span = reading.span(tokens);
    [span.start, span.end].map(|byte| reading.text()[..byte].chars().count())
}

/// For each text, all its facts with their features. Those that it names get wordings and options.
pub fn candidates(mut models: ModelSet, path: &Path) -> Result<Value> {
    let of_input = |Input { text, facts }| {
        let reading = Reading::new(text);
        let (mut drafter, _) = Drafter::new(&mut models, &reading, &Order::default());
        block_on(of_reading(&mut drafter, &facts))
    };
    read_list(path)?.into_iter().map(of_input).collect()
}

async fn of_reading(drafter: &mut Drafter<'_>, wanted: &[Wanted]) -> Result<Value> {
    let reading = drafter.reading;
    let key = |draft: &Draft| code_points(reading, draft.fact.tokens());
    let named = |draft: &Draft| wanted.iter().find(|wanted| wanted.key == key(draft));
    let statements = drafter.facts.statements.clone();
    let all = drafter.propose(&statements).await?;
    let (mut developed, bare): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|it| named(it).is_some());
    drafter.write_wordings(&mut developed, Chooser::Teacher).await?;
    for draft in &mut developed {
        narrow(drafter, named(draft).expect("a named fact"), draft).await?;
    }
    drafter.check_options(developed.iter_mut().collect()).await?;
    let row = |draft: &Draft| {
        let wordings = draft.wordings.iter().flatten().map(|it| {
            json!({
                "text": it.text, "origin": it.origin, "usable": it.usable,
                "features": it.features, "sparse": it.sparse_features,
            })
        });
        let options = draft.options.iter().flatten().map(|it| {
            json!({"text": it.text, "usable": it.usable, "features": it.features, "sparse": it.sparse_features})
        });
        let statements = draft.wordings.iter().flat_map(|_| drafter.statements(draft));
        json!({
            "key": key(draft), "value": draft.value(Kind::ShortAnswer),
            "features": draft.features, "sparse": interest::features(&draft.fact),
            "wordings": Value::from_iter(wordings), "options": Value::from_iter(options),
            "statements": Vec::from_iter(statements),
        })
    };
    Ok(developed.iter().chain(&bare).map(row).collect())
}

/// Leaves a draft the wordings and options that are `wanted`, and has the checker read the wordings.
async fn narrow(drafter: &mut Drafter<'_>, wanted: &Wanted, draft: &mut Draft) -> Result<()> {
    let limit = if wanted.options.is_some() { ALL_OPTIONS } else { OPTIONS };
    let mut options = drafter.options(draft, limit).await?;
    options.retain(|option| wanted.options.as_ref().is_none_or(|it| it.contains(&option.text)));
    draft.options = Some(options);

    let key = draft.fact.tokens();
    let wordings = draft.wordings.get_or_insert_default();
    wordings.retain(|wording| !wording.is_barred);
    match &wanted.questions {
        Some(texts) => {
            let find = |text: &String| wordings.iter().find(|it| it.text == *text).cloned();
            *wordings = texts.iter().filter_map(find).collect();
        }
        None => wordings.truncate(WORDINGS),
    }
    if let Some(checker) = drafter.models.checker() {
        let waiting = wordings.iter_mut().map(|wording| Unchecked { key: key.clone(), wording });
        wording::check(checker, drafter.reading, waiting.collect(), false).await?;
        if wanted.questions.is_none() {
            wording::rank_checked(wordings);
        }
    }
    Ok(())
}

/// For groups of questions on one answer, the probability that each is usable, by the checker
/// alone. A group whose answer is not in its text has none.
pub fn findings(checker: &Checker, path: &Path) -> Result<Value> {
    #[derive(Deserialize)]
    struct Group {
        text: String,
        answer: String,
        questions: Vec<String>,
    }
    let of_group = |Group { text, answer, questions }| {
        let reading = Reading::new(text);
        let span = squad::locate(reading.text(), &answer, 0).ok();
        let Some(key) = span.and_then(|span| reading.tokens_in(span)) else {
            return Ok(Value::Null);
        };
        let words = Vec::from_iter(questions.iter().map(|question| folded_words(question)));
        let asked = Vec::from_iter(words.iter().map(|words| (key.clone(), &words[..])));
        let opinions =
            block_on(examine(checker, &reading, &asked, Reading::window_with_neighbours))?;
        let features = opinions.iter().map(|opinion| Features::default().with(opinion.features()));
        Ok(features.map(|features| Score::Usable.probability(&features)).collect())
    };
    read_list(path)?.into_iter().map(of_group).collect()
}
