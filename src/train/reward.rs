//! What self-critical training rewards: a question's likeness to its reference.

use crate::{
    metrics::rounded,
    models::{
        Scores,
        hybrid::{Target, WH_WORD_IDS},
    },
    nn::beam::UNKNOWN,
};

#[derive(Clone, Copy)]
pub struct Critic {
    pub question_word_reward: f32,
    /// Otherwise the mean of the other samples' rewards stands in for a greedy question's (Luo
    /// 2020).
    pub first_is_greedy: bool,
}

/// What the model wrote for one example.
pub struct Drawn<'a> {
    pub questions: Vec<Target>,
    pub reference: &'a Target,
    /// The paraphrase classifier's probability for each. With none, BLEU is the reward.
    pub judged: Option<&'a [f32]>,
}

/// Sums over each example's first question. If its reward rises while its BLEU falls or its length
/// drifts, the model is fooling the classifier.
#[derive(Default)]
pub struct Tally {
    examples: usize,
    sums: [f32; 3],
}

impl Tally {
    pub fn means(self) -> Scores {
        let named = ["reward", "sentence_bleu", "length_percent"]
            .into_iter()
            .zip(self.sums)
            .filter(|_| self.examples > 0);
        rounded(
            named
                .map(|(name, sum)| (name.into(), 100.0 * f64::from(sum) / self.examples as f64))
                .collect(),
        )
    }
}

impl Critic {
    /// The samples, and how far each one's reward beats its baseline (equation 5 of Liu et al.).
    pub fn advantages(
        self,
        Drawn { questions, reference, judged }: Drawn,
        tally: &mut Tally,
    ) -> Vec<(Target, f32)> {
        let asks_with =
            |target: &Target| target.next.iter().copied().find(|id| WH_WORD_IDS.contains(id));
        let bleu = |at: usize| sentence_bleu(&questions[at].next, &reference.next);
        let reward = |at: usize| {
            judged.map_or_else(|| bleu(at), |judged| judged[at])
                + self.question_word_reward
                    * f32::from(asks_with(&questions[at]) == asks_with(reference))
        };
        let rewards: Vec<f32> = (0..questions.len()).map(reward).collect();
        let measures =
            [rewards[0], bleu(0), questions[0].next.len() as f32 / reference.next.len() as f32];
        tally.sums.iter_mut().zip(measures).for_each(|(sum, measure)| *sum += measure);
        tally.examples += 1;

        let total = rewards.iter().sum::<f32>();
        let others = (rewards.len() - 1) as f32;
        let baseline =
            |reward: f32| if self.first_is_greedy { rewards[0] } else { (total - reward) / others };
        let advantages = rewards.iter().map(|&reward| reward - baseline(reward));
        questions.into_iter().zip(advantages).skip(self.first_is_greedy.into()).collect()
    }
}

/// BLEU-4 from 0 to 1, with one added to the counts of longer n-grams so that it is seldom zero
/// (Lin and Och 2004).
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
        let mut tally = Tally::default();
        let mut advantages = |question_word_reward, first_is_greedy, judged| {
            let drawn = Drawn { questions: samples(), reference: &reference, judged };
            let found =
                Critic { question_word_reward, first_is_greedy }.advantages(drawn, &mut tally);
            Vec::from_iter(found.into_iter().map(|(_, advantage)| advantage))
        };
        assert_close(&advantages(0.5, false, None), &expected, 1e-6);
        assert_close(&advantages(0.0, true, Some(&[0.5, 0.25, 1.0])), &[-0.25, 0.5], 1e-6);
        assert_eq!(tally.means()["reward"], 100.0);
        assert_eq!(sentence_bleu(&[UNKNOWN], &[UNKNOWN]), 0.0);
    }
}
