//! This module computes all the scores of written questions. Each row gives counts, whose sum gives
//! the scores.

use std::{collections::HashSet, iter::Sum};

use super::{Scores, bleu, meteor, rouge::rouge_l};
use crate::{
    models::vocabulary::Vocabulary,
    text::words::{WH_WORDS, fold},
};

#[derive(Default)]
pub struct Counts {
    rows: f64,
    bleu: bleu::Counts,
    meteor: meteor::Counts,
    /// This and the next three are sums of the rows' own scores.
    rouge_l: f64,
    /// SQWR is the same-question-word rate: how often the question word is the reference's.
    sqwr: f64,
    oov_precision: f64,
    oov_recall: f64,
    has_vocabulary: bool,
}

impl Counts {
    /// Counts one row. The first reference is the row's own, by which the question word and the OOV
    /// words are judged.
    pub fn of_row(
        hypothesis: &[String],
        references: &[Vec<String>],
        vocabulary: Option<&Vocabulary>,
    ) -> Self {
        let own = references.first().map_or(&[][..], Vec::as_slice);
        let sqwr = if question_word(hypothesis) == question_word(own) { 100.0 } else { 0.0 };
        let [oov_precision, oov_recall] =
            vocabulary.map_or([0.0; 2], |vocabulary| oov(hypothesis, own, vocabulary));
        Self {
            rows: 1.0,
            bleu: bleu::Counts::of_row(hypothesis, references),
            meteor: meteor::Counts::of_row(hypothesis, references),
            rouge_l: rouge_l(hypothesis, references),
            sqwr,
            oov_precision,
            oov_recall,
            has_vocabulary: vocabulary.is_some(),
        }
    }

    pub fn scores(&self) -> Scores {
        let [bleu1, bleu2, bleu3, bleu4] = self.bleu.scores();
        let mut scores = vec![
            ("bleu1", bleu1),
            ("bleu2", bleu2),
            ("bleu3", bleu3),
            ("bleu4", bleu4),
            ("rouge_l", self.rouge_l / self.rows),
            ("meteor_exact_stem", self.meteor.score()),
            ("sqwr", self.sqwr / self.rows),
            ("length_ratio", self.bleu.length_ratio()),
        ];
        if self.has_vocabulary {
            scores.push(("oov_precision", self.oov_precision / self.rows));
            scores.push(("oov_recall", self.oov_recall / self.rows));
        }
        scores.into_iter().map(|(name, score)| (name.into(), score)).collect()
    }
}

impl<'a> Sum<&'a Self> for Counts {
    fn sum<I: Iterator<Item = &'a Self>>(rows: I) -> Self {
        let mut total = Self::default();
        for row in rows {
            total.rows += row.rows;
            total.bleu += row.bleu;
            total.meteor += row.meteor;
            total.rouge_l += row.rouge_l;
            total.sqwr += row.sqwr;
            total.oov_precision += row.oov_precision;
            total.oov_recall += row.oov_recall;
            total.has_vocabulary = row.has_vocabulary;
        }
        total
    }
}

fn question_word(question: &[String]) -> Option<&'static str> {
    question
        .iter()
        .find_map(|word| WH_WORDS.into_iter().find(|known| known.eq_ignore_ascii_case(word)))
}

/// Returns precision and recall of the distinct words outside `vocabulary`. With none to divide by,
/// either is 0.
fn oov(hypothesis: &[String], reference: &[String], vocabulary: &Vocabulary) -> [f64; 2] {
    let unknown = [hypothesis, reference].map(|words| {
        words
            .iter()
            .map(|word| fold(word))
            .filter(|word| vocabulary.get(word).is_none())
            .collect::<HashSet<_>>()
    });
    let shared = unknown[0].intersection(&unknown[1]).count();
    unknown.map(|words| 100.0 * shared as f64 / words.len().max(1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::testing::words;

    #[test]
    fn question_words_and_oov_words_are_means_over_all_rows() {
        let vocabulary = Vocabulary::new(words("who when left"));
        let rows = [
            ("Who left tarn when", "who left tarn orvale"),
            ("left", "left"),
            ("when", "who"),
            ("tarn", "who"),
        ]
        .map(|(hypothesis, reference)| {
            Counts::of_row(&words(hypothesis), &[words(reference)], Some(&vocabulary))
        });
        let scores = rows.iter().sum::<Counts>().scores();
        assert_eq!(
            [scores["sqwr"], scores["oov_precision"], scores["oov_recall"]],
            [50.0, 25.0, 12.5]
        );
        assert!(!Counts::of_row(&[], &[words("who")], None).scores().contains_key("oov_recall"));
    }
}
