//! Many wordings for an answer, and the probability that a teacher can use each.

mod checking;
mod flaws;
mod prior;
mod requests;

use std::rc::Rc;

pub use self::{
    checking::{Unchecked, check, examine, rank_checked},
    flaws::wh_word,
    requests::prompt,
};
use self::{flaws::Context, prior::Written};
use super::{
    facts::Fact,
    grounds::{animacy, fidelity},
    scoring::{Feature, Features, Score, sigmoid},
    syntax::Tree,
};
use crate::{
    ask::ModelSet,
    error::Result,
    models::generator::{Generated, Request, Speller},
    quiz::Origin,
    text::words::{WH_WORDS, stems},
};

/// A transformation is credited with this mean log-probability, less a cost for each word.
const TRANSFORMED_SCORE: f32 = -0.3;
const TRANSFORMED_WORD_COST: f32 = 0.015;
/// No verdicts know a teacher's own style. A wording in it is as likely usable as not at this mean
/// log-probability, and its logit grows at this rate.
const EVEN_TAUGHT_SCORE: f32 = -0.7;
const TAUGHT_SCORE_WEIGHT: f32 = 3.0;
/// A barred wording keeps this much of its probability, so that it is shown only as a last resort.
const BARRED_SHARE: f32 = 0.01;

/// A fact to be asked about.
pub struct Subject<'a> {
    pub fact: &'a Fact,
    pub features: &'a Features,
    /// These are the sentences before it, nearest first.
    pub earlier: Vec<Rc<Tree>>,
}

/// One wording of a question.
#[derive(Clone)]
pub struct Candidate {
    pub text: String,
    /// These are folded, and lack the teacher's habitual words.
    pub words: Vec<String>,
    pub stems: Vec<String>,
    /// The checker reads these, which are all its words but for a lead-in.
    pub asked: Vec<String>,
    pub origin: Origin,
    /// The probability that it needs no editing.
    pub usable: f32,
    /// The probability that a teacher wants it, if the checker has said.
    pub wanted: Option<f32>,
    /// Whether the checker doubts its key more than its words.
    pub doubts_key: bool,
    pub is_checked: bool,
    /// Whether it invents a name or a number, leans on a bare pronoun, or asks about no fact.
    pub is_barred: bool,
    pub features: Features,
    /// Its prior comes from these.
    pub sparse_features: Vec<String>,
}

impl Candidate {
    pub fn bar(&mut self) {
        if !std::mem::replace(&mut self.is_barred, true) {
            self.usable *= BARRED_SHARE;
        }
    }

    #[cfg(test)]
    pub fn of(text: &str, usable: f32) -> Self {
        let words = crate::models::testing::words(text);
        Self {
            text: text.into(),
            stems: stems(&words),
            asked: words.clone(),
            words,
            origin: Origin::Hybrid,
            usable,
            wanted: None,
            doubts_key: false,
            is_checked: true,
            is_barred: false,
            features: Features::default(),
            sparse_features: Vec::new(),
        }
    }
}

/// A question as it came from a generator or from the parse.
struct Raw<'a> {
    request: &'a Request<'a>,
    is_restated: bool,
    origin: Origin,
    question: Generated,
}

/// Each subject's wordings, likeliest first. None holds its answer or is untrue to its sentence.
pub async fn write(
    models: &ModelSet,
    speller: &Speller<'_>,
    subjects: &[Subject<'_>],
) -> Result<Vec<Vec<Candidate>>> {
    let mut requests = Vec::new();
    let mut views = Vec::new();
    for (index, subject) in subjects.iter().enumerate() {
        for (request, view) in requests::of_fact(speller, subject, &models.tagger.design.vocabulary)
        {
            requests.push(request);
            views.push((index, view));
        }
    }
    let mut raw = Vec::from_iter(subjects.iter().map(|_| Vec::new()));
    for output in models.generate(&mut requests, true).await? {
        for ((request, (index, view)), questions) in
            requests.iter().zip(&views).zip(output.questions)
        {
            let is_restated = view.is_restated;
            let origin = output.origin;
            raw[*index].extend(questions.into_iter().map(|question| Raw {
                request,
                is_restated,
                origin,
                question,
            }));
        }
    }
    // The transformations know nothing of a teacher's own style.
    let is_taught = models.adapter().is_some();
    for (request, (index, view)) in requests.iter().zip(views).filter(|_| !is_taught) {
        raw[index].extend(view.transformed.into_iter().map(|words| {
            let score = TRANSFORMED_SCORE - TRANSFORMED_WORD_COST * words.len() as f32;
            let question = Generated { text: request.spell(&words), words, score };
            Raw { request, is_restated: view.is_restated, origin: Origin::Parse, question }
        }));
    }
    let of_subject = |(subject, raw)| candidates(subject, raw, speller, is_taught);
    Ok(subjects.iter().zip(raw).map(of_subject).collect())
}

fn candidates(
    subject: &Subject,
    mut raw: Vec<Raw>,
    speller: &Speller,
    is_taught: bool,
) -> Vec<Candidate> {
    let fact = subject.fact;
    if animacy::is_thing(fact, &speller.vocabulary) {
        raw.iter_mut().for_each(ask_what_for_who);
    }
    let lead_in = speller.habits.lead_in_words();
    let mut candidates: Vec<Candidate> = Vec::new();
    for &Raw { request, is_restated, origin, question: Generated { ref text, ref words, .. } } in
        &raw
    {
        let context = Context::new(&request.prompt, speller);
        let asked = words.strip_prefix(&lead_in[..]).unwrap_or(words);
        if words.is_empty()
            || candidates.iter().any(|other| other.text == *text)
            || context.is_leaked_by(words)
            || !fidelity::is_faithful(fact, asked)
        {
            continue;
        }
        let twins = Vec::from_iter(raw.iter().filter(|other| other.question.words == *words));
        let own_scores = twins.iter().filter(|it| it.origin == origin).map(|it| it.question.score);
        let written = Written {
            fact,
            prompt: &request.prompt,
            words,
            origin,
            score: own_scores.fold(f32::MIN, f32::max),
            flaws: context.flaws(words),
            times: twins.len(),
            is_shared: twins.iter().any(|twin| twin.origin != origin),
            is_restated,
        };
        let sparse_features = written.features();
        let features =
            subject.features.with([(Feature::WordingPrior, prior::logit(&sparse_features))]);
        let particular = context.particular(words);
        let mut candidate = Candidate {
            text: text.clone(),
            stems: stems(&particular),
            words: particular,
            asked: asked.to_vec(),
            origin,
            usable: if is_taught {
                sigmoid(TAUGHT_SCORE_WEIGHT * (written.score - written.flaws - EVEN_TAUGHT_SCORE))
            } else {
                Score::Usable.probability(&features)
            },
            wanted: None,
            doubts_key: false,
            is_checked: false,
            is_barred: false,
            features,
            sparse_features,
        };
        if context.bars(words) {
            candidate.bar();
        }
        candidates.push(candidate);
    }
    rank(&mut candidates);
    candidates
}

/// The tagger takes many a thing with a capital for a person.
fn ask_what_for_who(raw: &mut Raw) {
    let Generated { text, words, .. } = &mut raw.question;
    let wh_word = words.iter_mut().find(|word| WH_WORDS.contains(&word.as_str()));
    if let Some(who) = wh_word.filter(|word| matches!(word.as_str(), "who" | "whom")) {
        *who = "what".into();
        *text = raw.request.spell(words);
    }
}

fn rank(candidates: &mut [Candidate]) {
    candidates.sort_by(|left, right| right.usable.total_cmp(&left.usable));
}
