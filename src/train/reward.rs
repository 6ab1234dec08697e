//! This module computes the rewards and advantages of self-critical training.
//!
//! A sampled question's reward is its BLEU against the reference, or the paraphrase classifier's
//! probability. A baseline from the same example is subtracted, which leaves the gradient's mean as
//! it is and lowers its variance.

use crate::{
    metrics::rounded,
    models::{
        Scores,
        hybrid::{Target, WH_WORD_IDS},
    },
    nn::beam::UNKNOWN,
};

#[derive(Clone, Copy)]
pub struct SelfCritic {
    pub question_word_reward: f32,
    /// With `first_is_greedy`, the greedy question's reward is the baseline. Otherwise the mean of
    /// the other samples' rewards is (Luo 2020).
    pub first_is_greedy: bool,
}

/// `Samples` are what the model wrote for one example.
pub struct Samples<'a> {
    pub questions: Vec<Target>,
    pub reference: &'a Target,
    /// These are the paraphrase classifier's probabilities for each question. With none, BLEU is
    /// the reward.
    pub classifier_rewards: Option<&'a [f32]>,
}

/// A `RewardLog` sums over each example's first question. If its reward rises while its BLEU falls
/// or its length drifts, the model is fooling the classifier.
#[derive(Default)]
pub struct RewardLog {
    examples: usize,
    reward: f32,
    bleu: f32,
    length_ratio: f32,
}

impl RewardLog {
    pub fn means(self) -> Scores {
        if self.examples == 0 {
            return Scores::new();
        }
        let percent = |sum: f32| 100.0 * f64::from(sum) / self.examples as f64;
        rounded(Scores::from([
            ("reward".into(), percent(self.reward)),
            ("sentence_bleu".into(), percent(self.bleu)),
            ("length_percent".into(), percent(self.length_ratio)),
        ]))
    }
}

impl SelfCritic {
    /// Returns the samples, and how far each one's reward beats its baseline (equation 5 of Liu et
    /// al.).
    pub fn advantages(
        self,
        Samples { questions, reference, classifier_rewards }: Samples,
        reward_log: &mut RewardLog,
    ) -> Vec<(Target, f32)> {
        let question_word =
            |target: &Target| target.next.iter().copied().find(|id| WH_WORD_IDS.contains(id));
        let bleu = |at: usize| sentence_bleu(&questions[at].next, &reference.next);
        let reward = |at: usize| {
            classifier_rewards.map_or_else(|| bleu(at), |classifier_rewards| classifier_rewards[at])
                + self.question_word_reward
                    * f32::from(question_word(&questions[at]) == question_word(reference))
        };
        let rewards: Vec<f32> = (0..questions.len()).map(reward).collect();
        reward_log.reward += rewards[0];
        reward_log.bleu += bleu(0);
        reward_log.length_ratio += questions[0].next.len() as f32 / reference.next.len() as f32;
        reward_log.examples += 1;

        let total = rewards.iter().sum::<f32>();
        let others = (rewards.len() - 1) as f32;
        let baseline =
            |reward: f32| if self.first_is_greedy { rewards[0] } else { (total - reward) / others };
        let advantages = rewards.iter().map(|&reward| reward - baseline(reward));
        questions.into_iter().zip(advantages).skip(self.first_is_greedy.into()).collect()
    }
}

/// Returns BLEU-4 from 0 to 1, with one added to the counts of longer n-grams so that it is seldom
/// zero (Lin and Och 2004).
fn sentence_bleu(words: &[usize], reference: &[usize]) -> f32 {
    let precision = |order: usize| {
        let mut unmatched: Vec<&[usize]> =
            reference.windows(order).filter(|gram| !gram.contains(&UNKNOWN)).collect();
        let matched = words.windows(order).filter_map(|gram| {
            let at = unmatched.iter().position(|other| *other == gram)?;
            Some(unmatched.swap_remove(at))
        });
        let smoothing = usize::from(order > 1);
        (matched.count() + smoothing) as f32 / (words.windows(order).len() + smoothing) as f32
    };
    let brevity = (1.0 - reference.len() as f32 / words.len() as f32).exp().min(1.0);
    brevity * (1..=4).map(precision).product::<f32>().powf(0.25)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::testing::assert_close;

    #[test]
    fn a_sample_is_measured_against_the_others_or_the_greedy_one() {
        let target =
            |next: &[usize]| Target { previous: Vec::new(), next: next.into(), copied: Vec::new() };
        let what = WH_WORD_IDS.start;
        let who = WH_WORD_IDS.start + 1;
        let samples =
            || vec![target(&[what, 50, 51, 52]), target(&[who, 60]), target(&[what, 50, 50, 50])];
        // The last has the precisions 2/4, 2/4, 1/3 and 1/2.
        let [best, worst, middling] = [1.5, 0.0, 0.5 + (1.0_f32 / 24.0).powf(0.25)];
        let expected =
            [best - (worst + middling) / 2.0, -(best + middling) / 2.0, middling - best / 2.0];
        let reference = samples().remove(0);
        let mut reward_log = RewardLog::default();
        let mut advantages = |question_word_reward, first_is_greedy, classifier_rewards| {
            let sampled =
                Samples { questions: samples(), reference: &reference, classifier_rewards };
            let found = SelfCritic { question_word_reward, first_is_greedy }
                .advantages(sampled, &mut reward_log);
            Vec::from_iter(found.into_iter().map(|(_, advantage)| advantage))
        };
        assert_close(&advantages(0.5, false, None), &expected, 1e-6);
        assert_close(&advantages(0.0, true, Some(&[0.5, 0.25, 1.0])), &[-0.25, 0.5], 1e-6);
        assert_eq!(reward_log.means()["reward"], 100.0);
        assert_eq!(sentence_bleu(&[UNKNOWN], &[UNKNOWN]), 0.0);
    }
}
