//! Many wordings for an answer, and the chance that a teacher can use each.

mod flaws;
mod promise;

use std::{ops::Range, rc::Rc};

pub use self::flaws::wh_word;
use self::{flaws::Context, promise::Written};
use super::{
    facts::Fact,
    grounds::{animacy, fidelity},
    scoring::{chance, log_odds},
    syntax::{Tree, Word, aside, clause::Clause, transform},
};
use crate::{
    ask::{ModelSet, Placed},
    error::Result,
    models::{
        checker::{Checker, Prediction},
        generator::{Generated, Prompt, Request, Speller},
    },
    quiz::Origin,
    text::{
        Reading,
        words::{WH_WORDS, fold, is_function_word},
    },
};

/// The mean log-probability that a transformation is credited with, and what each of its words
/// costs.
const TRANSFORMED_SCORE: f32 = -0.3;
const TRANSFORMED_WORD_COST: f32 = 0.015;
/// A wording in a teacher's style has an even chance at this mean log-probability, and gains
/// log-odds at this rate.
const EVEN_QUALITY: f32 = -0.7;
const QUALITY_WEIGHT: f32 = 3.0;
/// Of a checked wording's log-odds: a constant, then the weights of its promise, its verdict and
/// its agreement.
const CHECKED_WEIGHTS: [f32; 4] = [-0.3, 0.26, 0.67, 0.69];
/// What is left of the chance of a wording that is shown only if its answer was asked for.
pub const BARRED_SHARE: f32 = 0.01;

#[derive(Clone)]
pub struct Candidate {
    pub text: String,
    /// Folded, and without the teacher's habitual words.
    pub words: Vec<String>,
    pub origin: Origin,
    /// That it can be used as it is.
    pub chance: f32,
    pub is_checked: bool,
    /// It invents a name or a number, or leans on a bare pronoun.
    pub is_barred: bool,
    /// What the checker reads: all its words but for a lead-in.
    pub asked: Vec<String>,
    /// What its first chance came from.
    pub features: Vec<String>,
}

#[cfg(test)]
impl Candidate {
    pub fn of(text: &str, chance: f32) -> Self {
        let words = crate::models::testing::words(text);
        let origin = Origin::Hybrid;
        Self {
            text: text.into(),
            asked: words.clone(),
            words,
            origin,
            chance,
            is_checked: true,
            is_barred: false,
            features: Vec::new(),
        }
    }
}

/// Makes what a generator reads from `words`, which are a sentence or a clause of it.
fn request<'a>(speller: &'a Speller<'a>, words: &[Word], answer: &Range<usize>) -> Request<'a> {
    let reading = speller.reading;
    let tokens = Vec::from_iter(words.iter().map(|word| word.token));
    // A pronoun's stand-in may repeat the answer's words, and comes before them.
    let start =
        tokens.iter().rposition(|&token| token == answer.start).expect("a view holds its answer");
    let written = |word: &Word| {
        let as_read = reading.tokens().get(word.token).map_or("", |span| span.of(reading.text()));
        // "The", and a word after a glossary's colon, owe their capital to a place that they
        // may have left.
        let before = reading
            .tokens()
            .get(word.token.wrapping_sub(1))
            .map_or("", |span| span.of(reading.text()));
        let opens_gloss = matches!(before, ":" | "-" | "–" | "—" | "=")
            && (is_function_word(&word.text)
                || !word.tag.pos.is_proper_noun() && word.tag.entity.entity().is_none())
            && !as_read.chars().skip(1).any(char::is_uppercase)
            && as_read != "I";
        let is_article =
            as_read == "The" && word.token != tokens[0] && word.tag.entity.entity().is_none();
        let is_kept = fold(as_read) == word.text && !opens_gloss && !is_article;
        if is_kept { as_read.into() } else { word.text.clone() }
    };
    let prompt = Prompt {
        words: words.iter().map(written).collect(),
        tags: words.iter().map(|word| word.tag).collect(),
        answer: start..tokens.len().min(start + answer.len()),
        heads: Vec::new(),
    };
    Request { prompt, tokens, is_whole_sentence: false, speller }
}

/// Where a request came from.
struct View {
    /// The request asks for the fact at this place.
    fact: usize,
    is_restated: bool,
}

pub fn prompt(speller: &Speller, fact: &Fact) -> Prompt {
    request(speller, &fact.tree.words, &fact.tokens()).prompt
}

/// Each fact's wordings, likeliest first, none of which holds its answer or is untrue to its
/// sentence. A fact comes with the sentences before it.
pub async fn write(
    models: &ModelSet,
    speller: &Speller<'_>,
    facts: &[(Fact, Vec<Rc<Tree>>)],
) -> Result<Vec<Vec<Candidate>>> {
    let mut requests = Vec::new();
    let mut views = Vec::new();
    let mut written = Vec::new();
    for (index, (fact, earlier)) in facts.iter().enumerate() {
        let clause = Clause::around(
            &fact.tree,
            &fact.places,
            &Vec::from_iter(earlier.iter().map(Rc::as_ref)),
        );
        let whole = request(speller, &fact.tree.words, &fact.tokens());
        requests.push(Request { is_whole_sentence: true, ..whole });
        views.push(View { fact: index, is_restated: false });
        let aside = aside::restated(&fact.tree, &fact.places);
        let aside =
            aside.as_ref().map(|(tree, answer)| (Clause::around(tree, answer, &[]), answer));
        for (clause, answer) in [(clause, &fact.places)].into_iter().chain(aside) {
            let is_restated = !std::ptr::eq(clause.tree, fact.tree.as_ref());
            let words =
                clause.as_sentence().or_else(|| is_restated.then(|| clause.tree.words.clone()));
            if let Some(words) = words {
                requests.push(request(speller, &words, &fact.tokens()));
                views.push(View { fact: index, is_restated });
            }
            // They know nothing of a teacher's own style.
            let moved = transform::questions(&clause, answer, &models.tagger.design.vocabulary);
            written.extend(moved.into_iter().filter(|_| models.adapter().is_none()).map(|words| {
                let score = TRANSFORMED_SCORE - TRANSFORMED_WORD_COST * words.len() as f32;
                (views.len() - 1, words, score)
            }));
        }
    }
    let mut generated = Vec::new();
    for output in models.generate(&mut requests, true).await? {
        for (view, questions) in output.questions.into_iter().enumerate() {
            generated.extend(questions.into_iter().map(|question| (view, output.origin, question)));
        }
    }
    generated.extend(written.into_iter().map(|(view, words, score)| {
        (view, Origin::Parse, Generated { text: requests[view].spell(&words), words, score })
    }));

    let is_thing =
        Vec::from_iter(facts.iter().map(|(fact, _)| animacy::is_thing(fact, &speller.vocabulary)));
    for (view, _, Generated { text, words, .. }) in &mut generated {
        let asks_who = words
            .iter_mut()
            .find(|word| WH_WORDS.contains(&word.as_str()))
            .filter(|word| word.starts_with("who") && *word != "whose");
        if let Some(who) = asks_who.filter(|_| is_thing[views[*view].fact]) {
            *who = "what".into();
            *text = requests[*view].spell(words);
        }
    }
    let mut all: Vec<Vec<Candidate>> = vec![Vec::new(); facts.len()];
    for (view, origin, Generated { text, words, .. }) in &generated {
        let View { fact: index, is_restated } = &views[*view];
        let prompt = &requests[*view].prompt;
        let context = Context::new(prompt, speller);
        let asked = words.strip_prefix(&speller.habits.lead_in_words()[..]).unwrap_or(words);
        let is_untrue = !fidelity::is_faithful(&facts[*index].0, asked);
        if words.is_empty()
            || context.is_leaked_by(words)
            || is_untrue
            || all[*index].iter().any(|other| other.text == *text)
        {
            continue;
        }
        let twins = Vec::from_iter(
            generated
                .iter()
                .filter(|other| views[other.0].fact == *index && other.2.words == *words),
        );
        let score = twins
            .iter()
            .filter(|twin| twin.1 == *origin)
            .map(|twin| twin.2.score)
            .fold(f32::MIN, f32::max);
        let flaws = context.flaws(words);
        let is_barred = context.bars(words);
        let is_shared = twins.iter().any(|twin| twin.1 != *origin);
        let fact = &facts[*index].0;
        let origin = *origin;
        let is_restated = *is_restated;
        let features = Written {
            fact,
            prompt,
            words,
            origin,
            score,
            flaws,
            times: twins.len(),
            is_shared,
            is_restated,
        }
        .features();
        let log_odds = match models.adapter() {
            Some(_) => QUALITY_WEIGHT * (score - flaws - EVEN_QUALITY),
            None => promise::log_odds(&features),
        };
        all[*index].push(Candidate {
            text: text.clone(),
            words: context.particular(words),
            origin,
            chance: chance(log_odds) * if is_barred { BARRED_SHARE } else { 1.0 },
            is_checked: false,
            is_barred,
            asked: asked.to_vec(),
            features,
        });
    }
    all.iter_mut().for_each(|candidates| rank(candidates));
    Ok(all)
}

pub fn rank(candidates: &mut [Candidate]) {
    candidates.sort_by(|left, right| right.chance.total_cmp(&left.chance));
}

/// Replaces each wording's chance by the checker's. With `is_taught`, its style is the teacher's,
/// so it is only answered.
pub async fn check(
    checker: &Placed<Checker>,
    reading: &Reading,
    mut wordings: Vec<(Range<usize>, &mut Candidate)>,
    is_taught: bool,
) -> Result<()> {
    let asked = Vec::from_iter(
        wordings.iter().map(|(answer, wording)| (answer.clone(), &wording.asked[..])),
    );
    let findings = checker
        .run(async |it| examine(it, reading, &asked, Reading::window_with_neighbours).await)
        .await?;
    for ((_, wording), (finding, agreement)) in wordings.iter_mut().zip(findings) {
        wording.chance = match is_taught || wording.is_barred {
            true => wording.chance * agreement.sqrt(),
            false => checked_chance(wording.chance, &finding, agreement),
        };
        wording.is_checked = true;
    }
    Ok(())
}

/// `promise` is the chance that it had unchecked.
pub fn checked_chance(promise: f32, finding: &Prediction, agreement: f32) -> f32 {
    let measures = [
        1.0,
        log_odds(promise),
        log_odds(
            finding.sound
                * finding.clear
                * finding.span(0).map_or(1.0, |it| it[crate::models::checker::Aspect::KeyFits]),
        ),
        agreement.max(0.01).ln(),
    ];
    chance(measures.iter().zip(CHECKED_WEIGHTS).map(|(measure, weight)| measure * weight).sum())
}

/// The finding for each question on the `window` around its key, and its agreement with that key.
pub async fn examine(
    checker: &Checker,
    reading: &Reading,
    questions: &[(Range<usize>, &[String])],
    window: fn(&Reading, &Range<usize>) -> Range<usize>,
) -> Result<Vec<(Prediction, f32)>> {
    let texts = Vec::from_iter(questions.iter().map(|(key, _)| {
        let window = window(reading, key);
        let words = Vec::from_iter(reading.words(window.clone()).into_iter().map(fold));
        (words, key.start - window.start..key.end.min(window.end) - window.start)
    }));
    let exams = questions.iter().zip(&texts).map(|((_, question), (text, key))| {
        checker.design.question_input(question, text, Some(key))
    });
    let findings = checker.predict(&Vec::from_iter(exams)).await?.into_iter().zip(&texts);
    let with_agreement = |(finding, (text, key)): (Prediction, &(Vec<String>, _))| {
        let agreement = finding.answer.agreement(text, key);
        (finding, agreement)
    };
    Ok(findings.map(with_agreement).collect())
}
