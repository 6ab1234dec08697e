//! This module is the task that teaches the classifier which questions ask the same.
//!
//! The classifier's probability becomes a generator's reward, and a generator will exploit any
//! shortcut in it. So training adds perturbed questions that share a question's words but not its
//! meaning, and the dev scores report what each kind would earn.

use std::collections::HashSet;

use burn::tensor::Tensor;
use fastrand::Rng;

use super::Task;
use crate::{
    corpus::pairs::Pair,
    error::{Error, Result},
    models::{
        Design, Scores,
        paraphrase::{Classifier, ParaphraseConfig},
    },
    nn::{bert::Sequence, dropout::Dropout, softmax::log_probability, tensors::padded},
    text::words::{folded_words, is_content_word},
};

/// Duplicates make this share of an epoch, about as in all of Quora's pairs.
const DUPLICATE_SHARE: f32 = 0.4;
/// For each so many pairs of different questions, one [`Perturbation`] is added.
const PAIRS_PER_PERTURBATION: usize = 4;
const MAX_DEV_PERTURBATIONS: usize = 300;
/// Any of these in another's place asks for something else.
const UNLIKE_WH_WORDS: [&str; 5] = ["what", "who", "when", "where", "why"];

/// A `Perturbation` makes a question from another one. But for the copy, each only shares its
/// words, and must earn no reward.
#[derive(Clone, Copy, PartialEq)]
enum Perturbation {
    Copy,
    Shuffled,
    Keywords,
    OtherWhWord,
}

impl Perturbation {
    const ALL: [(Self, &str); 4] = [
        (Self::Copy, "reward_of_copy"),
        (Self::Shuffled, "reward_of_shuffled"),
        (Self::Keywords, "reward_of_keywords"),
        (Self::OtherWhWord, "reward_of_other_wh_word"),
    ];

    fn of(self, question: &[String], random: &mut Rng) -> Option<Vec<String>> {
        let mut made = question.to_vec();
        match self {
            Self::Copy => return Some(made),
            // The final mark stays, or it would give the shuffle away.
            Self::Shuffled => random.shuffle(made.split_last_mut()?.1),
            Self::Keywords => made.retain(|word| is_content_word(word) || word == "?"),
            Self::OtherWhWord => {
                let word = made.iter_mut().find(|word| UNLIKE_WH_WORDS.contains(&word.as_str()))?;
                *word = random
                    .choice(Vec::from_iter(
                        UNLIKE_WH_WORDS.into_iter().filter(|other| other != word),
                    ))?
                    .into();
            }
        }
        (made != question).then_some(made)
    }
}

/// Returns the sources that have pairs of both kinds. In any other, the source's style gives the
/// label away.
fn mixed_sources(pairs: &[Pair]) -> HashSet<&str> {
    let [same, different] = [true, false].map(|label| {
        HashSet::<&str>::from_iter(
            pairs.iter().filter(|it| it.is_duplicate == label).map(|it| it.source.as_str()),
        )
    });
    &same & &different
}

/// Returns the pairs that can test a classifier.
pub fn of_mixed_sources(pairs: &[Pair]) -> Result<Vec<Pair>> {
    let mixed = mixed_sources(pairs);
    let kept: Vec<Pair> =
        pairs.iter().filter(|pair| mixed.contains(pair.source.as_str())).cloned().collect();
    let fault = "the training pairs and the dev pairs each need a source with both labels, duplicate and not";
    Some(kept).filter(|kept| !kept.is_empty()).ok_or(Error::TrainingData(fault.into()))
}

pub struct ParaphraseTask {
    design: Design<ParaphraseConfig>,
    examples: Vec<(Sequence, bool)>,
    /// Every epoch has the `constant` examples. The `spare` duplicates take turns.
    constant: Vec<usize>,
    spare: Vec<usize>,
    dev: Vec<Pair>,
}

impl ParaphraseTask {
    pub fn new(design: Design<ParaphraseConfig>, pairs: &[Pair], dev: Vec<Pair>) -> Self {
        let mut examples = Vec::new();
        let mut constant = Vec::new();
        let mut spare = Vec::new();
        let mixed = mixed_sources(pairs);
        let mut random = Rng::with_seed(0);
        let mut different = pairs.iter().filter(|pair| !pair.is_duplicate).count();
        let mut room = duplicates_for(different);
        for pair in pairs {
            let [first, second] = pair.questions.each_ref().map(|question| folded_words(question));
            let is_constant =
                !pair.is_duplicate || (mixed.contains(pair.source.as_str()) && room > 0);
            room -= usize::from(is_constant && pair.is_duplicate);
            let group = if is_constant { &mut constant } else { &mut spare };
            group.push(examples.len());
            examples.push((design.pair([&first, &second]), pair.is_duplicate));
            different -= usize::from(!pair.is_duplicate);
            if !pair.is_duplicate && different.is_multiple_of(PAIRS_PER_PERTURBATION) {
                let (perturbation, _) =
                    Perturbation::ALL[different / PAIRS_PER_PERTURBATION % Perturbation::ALL.len()];
                if let Some(made) = perturbation.of(&first, &mut random) {
                    constant.push(examples.len());
                    examples
                        .push((design.pair([&made, &first]), perturbation == Perturbation::Copy));
                }
            }
        }
        random.shuffle(&mut spare);
        Self { design, examples, constant, spare, dev }
    }
}

fn duplicates_for(different: usize) -> usize {
    (different as f32 * DUPLICATE_SHARE / (1.0 - DUPLICATE_SHARE)).round() as usize
}

impl Task for ParaphraseTask {
    type Architecture = ParaphraseConfig;
    const TYPICAL_WORDS: f32 = 1.0;

    fn design(&self) -> &Design<ParaphraseConfig> {
        &self.design
    }

    fn epoch(&self, number: usize) -> Vec<usize> {
        let duplicates = self.constant.iter().filter(|&&index| self.examples[index].1).count();
        let wanted = duplicates_for(self.constant.len() - duplicates)
            .saturating_sub(duplicates)
            .min(self.spare.len());
        self.constant
            .iter()
            .chain(self.spare.iter().cycle().skip(number * wanted).take(wanted))
            .copied()
            .collect()
    }

    fn size(&self, example: usize) -> [usize; 2] {
        [self.examples[example].0.ids.len(), 0]
    }

    fn loss(
        &self,
        model: &Classifier,
        examples: &[usize],
        dropout: &mut Dropout,
    ) -> (Tensor<1>, usize) {
        let logits = model.logits(
            &Vec::from_iter(examples.iter().map(|&index| &self.examples[index].0)),
            dropout,
        );
        let labels = padded(
            examples.iter().map(|&index| [usize::from(self.examples[index].1)]),
            &logits.device(),
        );
        (log_probability(logits, labels).sum().neg(), examples.len())
    }

    async fn score(&self, model: &Classifier) -> Result<(f64, Scores)> {
        let percent = |values: Vec<f32>| {
            100.0 * f64::from(values.iter().sum::<f32>()) / values.len().max(1) as f64
        };
        let words = Vec::from_iter(
            self.dev.iter().map(|pair| pair.questions.each_ref().map(|it| folded_words(it))),
        );
        let pairs =
            Vec::from_iter(words.iter().map(|[first, second]| self.design.pair([first, second])));
        let judged = model.sameness(&pairs).await?.into_iter().zip(&self.dev);
        let accuracy = percent(
            judged
                .map(|(sameness, pair)| f32::from((sameness > 0.5) == pair.is_duplicate))
                .collect(),
        );
        let mut scores = Scores::from([("accuracy".into(), accuracy)]);
        let mut random = Rng::with_seed(0);
        for (perturbation, name) in Perturbation::ALL {
            let made = words.iter().filter_map(|[asked, _]| {
                Some(self.design.pair([&perturbation.of(asked, &mut random)?, asked]))
            });
            scores.insert(
                name.into(),
                percent(model.sameness(&Vec::from_iter(made.take(MAX_DEV_PERTURBATIONS))).await?),
            );
        }
        Ok((accuracy, scores))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{models::testing::design, nn::bert::BertConfig};

    #[test]
    fn an_epoch_has_the_usual_share_of_duplicates_and_the_spare_ones_take_turns() {
        let pair = |number: usize| Pair {
            questions: ["Who founded the guild in 1604?".into(), format!("Who left in {number}?")],
            is_duplicate: number >= 100,
            source: if number < 120 { "both" } else { "duplicates" }.into(),
        };
        let pairs: Vec<Pair> = (0..500).map(pair).collect();
        assert_eq!(of_mixed_sources(&pairs).unwrap(), pairs[..120]);
        assert!(of_mixed_sources(&pairs[100..]).is_err());

        let task = ParaphraseTask::new(
            design(ParaphraseConfig { encoder: BertConfig::TINY }),
            &pairs,
            Vec::new(),
        );
        let [first, second] = [0, 1].map(|number| task.epoch(number));
        let duplicates = first.iter().filter(|&&index| task.examples[index].1).count();
        assert!((duplicates as f32 / first.len() as f32 - DUPLICATE_SHARE).abs() < 0.01);
        assert_eq!(
            first.iter().filter(|index| second.contains(index)).count(),
            120 + 100 / PAIRS_PER_PERTURBATION
        );
    }

    #[test]
    fn a_perturbation_keeps_the_words_and_changes_the_question() {
        let made = |perturbation: Perturbation, text| {
            perturbation
                .of(&folded_words(text), &mut Rng::with_seed(1))
                .map(|words| words.join(" "))
        };
        let question = "Who founded the guild in 1604?";
        assert_eq!(made(Perturbation::Keywords, question).unwrap(), "founded guild 1604 ?");
        let other = made(Perturbation::OtherWhWord, question).unwrap();
        assert!(
            !other.starts_with("who ") && other.ends_with(" founded the guild in 1604 ?"),
            "{other}"
        );
        assert_eq!(
            [made(Perturbation::OtherWhWord, "Is it?"), made(Perturbation::Shuffled, "Why?")],
            [None, None]
        );
    }
}
