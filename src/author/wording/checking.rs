//! The checker's opinion of a wording.

use std::ops::Range;

use super::{Candidate, rank};
use crate::{
    ask::Placed,
    author::scoring::{Feature, Score, log_agreement, logit},
    error::Result,
    models::checker::{Aspect, Checker, Prediction},
    text::{Reading, words::fold},
};

/// A wording that the checker had no time for keeps this much of its probability, since a checked
/// one is the safer choice.
const UNREAD_SHARE: f32 = 0.15;

/// A wording that waits for the checker.
pub struct Unchecked<'a> {
    /// These are tokens of the reading.
    pub key: Range<usize>,
    pub wording: &'a mut Candidate,
}

/// What the checker makes of a question and its key.
pub struct Opinion {
    pub prediction: Prediction,
    /// The F1 that the checker's own answer is expected to have with the key.
    pub agreement: f32,
}

impl Opinion {
    pub fn features(&self) -> Vec<(Feature, f32)> {
        let mut features = vec![
            (Feature::Sound, logit(self.prediction.sound)),
            (Feature::Clear, logit(self.prediction.clear)),
            (Feature::AnswerAgreement, log_agreement(self.agreement)),
        ];
        if let Some(aspects) = self.prediction.span(0) {
            features.extend([
                (Feature::KeyFits, logit(aspects[Aspect::KeyFits])),
                (Feature::QuestionFair, logit(aspects[Aspect::Fair])),
                (Feature::QuestionWanted, logit(aspects[Aspect::Wanted])),
            ]);
        }
        features
    }

    fn doubts_key(&self) -> bool {
        let fits = self.prediction.span(0).map_or(self.agreement, |it| it[Aspect::KeyFits]);
        fits < self.prediction.sound.min(self.prediction.clear)
    }
}

/// Scores each wording anew. With `is_taught` its style is the teacher's, so it is only answered.
pub async fn check(
    checker: &Placed<Checker>,
    reading: &Reading,
    waiting: Vec<Unchecked<'_>>,
    is_taught: bool,
) -> Result<()> {
    let asked = Vec::from_iter(waiting.iter().map(|it| (it.key.clone(), &it.wording.asked[..])));
    let opinions = checker
        .run(async |it| examine(it, reading, &asked, Reading::window_with_neighbours).await)
        .await?;
    for (Unchecked { wording, .. }, opinion) in waiting.into_iter().zip(opinions) {
        wording.is_checked = true;
        wording.doubts_key = opinion.doubts_key();
        wording.features = wording.features.with(opinion.features());
        if is_taught || wording.is_barred {
            wording.usable *= opinion.agreement.sqrt();
        } else {
            wording.usable = Score::Usable.probability(&wording.features);
            wording.wanted = (opinion.prediction.span(0))
                .map(|_| Score::WantedQuestion.probability(&wording.features));
        }
    }
    Ok(())
}

/// Puts the best first, once the checker has read all that it will.
pub fn rank_checked(candidates: &mut [Candidate]) {
    candidates.iter_mut().filter(|it| !it.is_checked).for_each(|it| it.usable *= UNREAD_SHARE);
    rank(candidates);
}

/// The checker's opinion of each key and its folded question, on the `window` around that key.
pub async fn examine(
    checker: &Checker,
    reading: &Reading,
    questions: &[(Range<usize>, &[String])],
    window: fn(&Reading, &Range<usize>) -> Range<usize>,
) -> Result<Vec<Opinion>> {
    let mut texts = Vec::new();
    let mut inputs = Vec::new();
    for (key, question) in questions {
        let window = window(reading, key);
        let words = Vec::from_iter(reading.words(window.clone()).into_iter().map(fold));
        let key = key.start - window.start..key.end.min(window.end) - window.start;
        inputs.push(checker.design.question_input(question, &words, Some(&key)));
        texts.push((words, key));
    }
    let opinions =
        checker.predict(&inputs).await?.into_iter().zip(texts).map(|(prediction, (words, key))| {
            Opinion { agreement: prediction.answer.agreement(&words, &key), prediction }
        });
    Ok(opinions.collect())
}
