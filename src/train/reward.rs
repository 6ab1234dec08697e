//! What self-critical training rewards: a question's likeness to its reference.

use crate::{
    models::hybrid::{Target, WH_WORD_IDS},
    nn::beam::UNKNOWN,
};

/// How far each sample's reward beats the mean of the others', which stands in for a greedy question's (Luo 2020).
pub fn advantages(samples: &[Target], reference: &Target, question_word_reward: f32) -> Vec<f32> {
    let asks_with = |target: &Target| target.next.iter().copied().find(|id| WH_WORD_IDS.contains(id));
    let reward = |sample: &Target| {
        sentence_bleu(&sample.next, &reference.next)
            + question_word_reward * f32::from(asks_with(sample) == asks_with(reference))
    };
    let rewards: Vec<f32> = samples.iter().map(reward).collect();
    let (total, others) = (rewards.iter().sum::<f32>(), (rewards.len() - 1) as f32);
    rewards.iter().map(|reward| reward - (total - reward) / others).collect()
}

/// BLEU-4 from 0 to 1, with one added to the counts of longer n-grams so that it is seldom zero (Lin and Och 2004).
fn sentence_bleu(words: &[usize], reference: &[usize]) -> f32 {
    let precision = |order: usize| {
        let mut unmatched: Vec<&[usize]> = reference.windows(order).filter(|gram| !gram.contains(&UNKNOWN)).collect();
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
    fn a_sample_is_measured_against_the_others() {
        let target = |next: &[usize]| Target { previous: Vec::new(), next: next.into(), copied: Vec::new() };
        let (what, who) = (WH_WORD_IDS.start, WH_WORD_IDS.start + 1);
        let samples = [target(&[what, 50, 51, 52]), target(&[who, 60]), target(&[what, 50, 50, 50])];
        // The last has the precisions 2/4, 2/4, 1/3 and 1/2.
        let [best, worst, middling] = [1.5, 0.0, 0.5 + (1.0_f32 / 24.0).powf(0.25)];
        let expected = [best - (worst + middling) / 2.0, -(best + middling) / 2.0, middling - best / 2.0];
        assert_close(&advantages(&samples, &samples[0], 0.5), &expected, 1e-6);
        assert_eq!(sentence_bleu(&[UNKNOWN], &[UNKNOWN]), 0.0);
    }
}
