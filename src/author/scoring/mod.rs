//! The third stage: calibrated probabilities for facts, wordings and wrong options.
//!
//! Each [`Score`] is a logistic regression over a few dozen [`Feature`]s, among them the checker's
//! outputs and the logits of the sparse [`Table`]s. The weights are fitted on readings that neither
//! of those has seen, since both are too sure of their own training data. A score has two sets of
//! weights, because a first visit does not wait for the checker.

mod table;

use std::{collections::HashMap, sync::LazyLock};

use serde::{Deserialize, Serialize, de::IntoDeserializer};

pub use self::table::Table;

/// A probability that the author needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Score {
    /// The generators will write a usable question for a fact.
    Askable,
    /// A fact is no trivia.
    Fair,
    /// A teacher wants a question on a fact.
    Wanted,
    /// A fact's sentence is usable with a gap.
    FillIn,
    /// A fact's sentence is usable as a claim.
    Claim,
    /// A wording needs no editing.
    Usable,
    /// A teacher wants the question that a wording asks.
    WantedQuestion,
    /// An option is plausible, and wrong.
    Distractor,
}

/// A number that a score weighs. Probabilities are given as logits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    Intercept,

    // A fact has these.
    Interest,
    KeyCentrality,
    SentenceCentrality,
    KeyLength,
    SentenceLength,
    IsTerm,
    IsName,
    IsNumber,
    IsClause,
    IsStory,
    LeansBack,
    HasSpeech,

    // The checker gives it these.
    SentenceFair,
    SentenceWanted,
    StandsAlone,
    KeysInSentence,
    TeacherKeyAgreement,
    IsCheckersKey,

    // A wording has this one, and the checker gives it the others.
    WordingPrior,
    Sound,
    Clear,
    KeyFits,
    AnswerAgreement,
    QuestionFair,
    QuestionWanted,

    // An option has this one, and the checker gives it the others.
    OptionPrior,
    Plausible,
    AlsoRight,
}

/// A feature that is missing counts as 0.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Features(Vec<(Feature, f32)>);

impl Features {
    pub fn with(&self, more: impl IntoIterator<Item = (Feature, f32)>) -> Self {
        Self(self.0.iter().copied().chain(more).collect())
    }

    pub fn get(&self, feature: Feature) -> Option<f32> {
        self.0.iter().find(|(it, _)| *it == feature).map(|(_, value)| *value)
    }
}

/// The weights of one feature in one score.
#[derive(Clone, Copy)]
struct Weight {
    unchecked: f32,
    checked: f32,
}

/// Each line has a score, a feature and its two weights.
static WEIGHTS: LazyLock<HashMap<(Score, Feature), Weight>> = LazyLock::new(|| {
    fn named<'a, T: Deserialize<'a>>(name: &'a str) -> T {
        let parsed: Result<T, serde::de::value::Error> = T::deserialize(name.into_deserializer());
        parsed.expect("a known name")
    }
    let row = |line: &'static str| {
        let cells = Vec::from_iter(line.split('\t'));
        let [unchecked, checked] = [2, 3].map(|at| cells[at].parse().expect("a number"));
        ((named(cells[0]), named(cells[1])), Weight { unchecked, checked })
    };
    include_str!("weights.tsv").lines().skip(1).map(row).collect()
});

impl Score {
    pub fn probability(self, features: &Features) -> f32 {
        let from_checker = match self {
            Self::Usable => Feature::Sound,
            Self::WantedQuestion => Feature::QuestionWanted,
            Self::Distractor => Feature::Plausible,
            _ => Feature::SentenceWanted,
        };
        let is_checked = features.get(from_checker).is_some();
        let terms =
            features.0.iter().chain(&[(Feature::Intercept, 1.0)]).map(|&(feature, value)| {
                let weight = WEIGHTS.get(&(self, feature));
                value * weight.map_or(0.0, |it| if is_checked { it.checked } else { it.unchecked })
            });
        sigmoid(terms.sum())
    }
}

pub fn sigmoid(logit: f32) -> f32 {
    (1.0 + (-logit).exp()).recip()
}

pub fn logit(probability: f32) -> f32 {
    let probability = probability.clamp(1e-3, 1.0 - 1e-3);
    (probability / (1.0 - probability)).ln()
}

/// The logarithm of an expected F1, which is often all but 0.
pub fn log_agreement(agreement: f32) -> f32 {
    agreement.max(0.02).ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_score_follows_its_own_evidence_with_the_checker_and_without() {
        use {Feature::*, Score::*};
        for (score, feature) in [
            (Askable, StandsAlone),
            (Fair, SentenceFair),
            (Wanted, Interest),
            (Wanted, SentenceWanted),
            (FillIn, StandsAlone),
            (Claim, StandsAlone),
            (Usable, WordingPrior),
            (Usable, Sound),
            (WantedQuestion, QuestionWanted),
            (Distractor, OptionPrior),
            (Distractor, Plausible),
        ] {
            let is_checkers = matches!(feature, StandsAlone | SentenceFair);
            let given = Features::default().with(is_checkers.then_some((SentenceWanted, 0.0)));
            let [low, high] = [-2.0, 2.0].map(|it| score.probability(&given.with([(feature, it)])));
            assert!(low < high, "{score:?} by {feature:?}");
        }
    }
}
