//! This module chooses the search's bonus for quoting the sentence, by BLEU against the teacher's
//! questions.
//!
//! Some teachers repeat most of a sentence, and a few examples hardly move the length that beam
//! search prefers. A bonus for each quoted word does.

use super::task::TuningExample;
use crate::{
    error::Result, metrics::bleu, models::hybrid::Hybrid, teaching::Habits, text::words::fold,
};

/// A higher bonus crowds out the question word.
const QUOTING_BONUSES: [f32; 2] = [1.0, 1.5];
/// A bonus must raise BLEU-4 by this factor. Less is within its noise.
const MARGIN: f32 = 1.08;
const MAX_EXAMPLES_TRIED: usize = 100;

/// Returns `model`'s first choice for each of `pairs`, as folded words.
pub async fn first_choices(
    model: &Hybrid,
    habits: &Habits,
    pairs: &[TuningExample],
) -> Result<Vec<Vec<String>>> {
    let prompts: Vec<_> = pairs.iter().map(|(prompt, _)| prompt).collect();
    let written = model.write(&prompts, model.search_for(habits), true).await?;
    Ok(written
        .into_iter()
        .map(|wordings| wordings.into_iter().next().map(|it| it.words).unwrap_or_default())
        .collect())
}

/// Returns BLEU-4 of `written` against the teacher's questions, over the words for which
/// `is_counted` holds.
pub fn corpus_bleu(
    written: &[Vec<String>],
    pairs: &[TuningExample],
    is_counted: impl Fn(&String) -> bool,
) -> f32 {
    let counted = |words: &[String]| {
        words.iter().map(|word| fold(word)).filter(&is_counted).collect::<Vec<_>>()
    };
    let mut total = bleu::Counts::default();
    for (written, (_, reference)) in written.iter().zip(pairs) {
        total += bleu::Counts::of_row(&counted(written), &[counted(reference)]);
    }
    let [.., bleu4] = total.scores();
    bleu4 as f32
}

/// Returns the bonus with which `base` comes nearest to `training`, or none. An adapted model would
/// know them by heart.
pub async fn quoting_bonus(
    base: &Hybrid,
    habits: &Habits,
    training: &[TuningExample],
) -> Result<f32> {
    let tried = &training[..training.len().min(MAX_EXAMPLES_TRIED)];
    let bleu_with = async |quoting_bonus| {
        let written =
            first_choices(base, &Habits { quoting_bonus, ..Habits::default() }, tried).await?;
        // The base has yet to learn the teacher's own words, and must not make up for them by
        // quoting.
        Result::Ok(corpus_bleu(&written, tried, |word| !habits.words.contains(word)))
    };
    let mut best = 0.0;
    let mut to_beat = MARGIN * bleu_with(0.0).await?;
    for bonus in QUOTING_BONUSES {
        let score = bleu_with(bonus).await?;
        if score > to_beat {
            best = bonus;
            to_beat = score;
        }
    }
    Ok(best)
}
