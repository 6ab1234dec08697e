//! What the checker makes of a sentence under its heading, among its neighbours.

use std::ops::Range;

use super::{Fact, answers::is_answerable};
use crate::{
    ask::ModelSet,
    author::{
        grounds::bounds::widened,
        scoring::{Feature, log_agreement, logit},
        syntax::Tree,
    },
    error::Result,
    models::checker::{Aspect, Aspects, Checker, Edges, overlap, passages},
    text::Reading,
};

/// The checker's own key is proposed if it is this likely, has at most so many words, and has less
/// than this F1 with each phrase that the parse offers.
const MIN_KEY_PROBABILITY: f32 = 0.15;
const MAX_KEY_WORDS: usize = 12;
const SAME_KEY_F1: f32 = 0.75;

pub struct Rating {
    aspects: Aspects,
    /// A teacher's key would be here, if the sentence has one.
    key: Edges,
    expected_keys: f32,
}

/// Rates each of `sentences`, unless the models have no checker that can.
pub async fn rate(
    models: &ModelSet,
    reading: &Reading,
    sentences: &[Range<usize>],
) -> Result<Vec<Option<Rating>>> {
    let Some(checker) = models.checker().filter(|checker| checker.has_span_heads()) else {
        return Ok(sentences.iter().map(|_| None).collect());
    };
    let passages = passages(reading, sentences);
    let inputs =
        Vec::from_iter(passages.iter().map(|it| checker.design.passage_input(reading, it)));
    let predictions = checker.run(async |it: &Checker| it.predict(&inputs).await).await?;
    let ratings = passages.iter().zip(&predictions).flat_map(|(passage, prediction)| {
        passage.places().enumerate().map(|(index, words)| {
            Some(Rating {
                aspects: prediction.span(index)?,
                key: prediction.keys.within(&words),
                expected_keys: prediction.keys.expected_count(&words),
            })
        })
    });
    Ok(ratings.collect())
}

fn words(tree: &Tree) -> Vec<String> {
    tree.words.iter().map(|word| word.text.clone()).collect()
}

impl Rating {
    pub fn features(&self, fact: &Fact) -> [(Feature, f32); 5] {
        let agreement = self.key.agreement(&words(&fact.tree), &fact.places);
        [
            (Feature::SentenceFair, logit(self.aspects[Aspect::Fair])),
            (Feature::SentenceWanted, logit(self.aspects[Aspect::Wanted])),
            (Feature::StandsAlone, logit(self.aspects[Aspect::StandsAlone])),
            (Feature::KeysInSentence, log_agreement(self.expected_keys)),
            (Feature::TeacherKeyAgreement, log_agreement(agreement)),
        ]
    }

    /// The likeliest key, if it is one phrase of `tree` and unlike all the `offered` facts.
    pub fn new_key(&self, tree: &Tree, offered: &[Fact]) -> Option<Range<usize>> {
        let (places, _) = self.key.likeliest().filter(|it| it.1 >= MIN_KEY_PROBABILITY)?;
        let places = Some(tree.trimmed(places)).filter(|places| !places.is_empty())?;
        let places = widened(&tree.words, places);
        let words = words(tree);
        let is_like = |fact: &Fact| {
            overlap(&words[fact.places.clone()], &words[places.clone()]) >= SAME_KEY_F1
        };
        let head = tree.head_of(&places);
        let is_phrase = places.clone().all(|at| at == head || places.contains(&tree.head(at)));
        // A sentence that the parse offers nothing of is a heading or a fragment.
        let is_new = !offered.is_empty() && !offered.iter().any(is_like);
        (is_new && is_phrase && places.len() <= MAX_KEY_WORDS && is_answerable(tree, &places))
            .then_some(places)
    }
}
