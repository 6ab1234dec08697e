//! The search where reading back is dear. The device picks every row's beams, and is seldom asked
//! how they fare.

use super::{Candidate, Decoder, Hypothesis, START, Search, check_total, uses};
use crate::{
    error::Result,
    nn::{
        gpu::{Beams, Record, Rules},
        tensors::{MASKED_LOGIT, padded},
    },
};

/// The steps after which the history is read, besides the last. Most questions have 8 to 14 words.
const READ_AFTER: [usize; 3] = [14, 18, 23];

impl Search {
    pub(super) async fn run_on_gpu(
        self,
        decoder: &mut impl Decoder,
        forbidden: &[Vec<usize>],
    ) -> Result<Vec<Vec<Hypothesis>>> {
        let rules = forbidden.iter().enumerate().map(|(row, forbidden)| {
            let quotable =
                if self.quoting_bonus == 0.0 { Vec::new() } else { decoder.quotable(row) };
            let with_uses = |(at, &word): (usize, &usize)| [word, uses(&quotable[..at], word)];
            Rules { forbidden, quotable: quotable.iter().enumerate().map(with_uses).collect() }
        });
        let mut beams = Beams::new(self, &Vec::from_iter(rules), decoder.copied_words());
        let rows = 0..forbidden.len();
        let device = decoder.device();
        let mut words = padded(rows.clone().map(|_| [START]), &device);
        let mut parents = padded(rows.map(|row| [row]), &device);
        for step in 1.. {
            [words, parents] = beams.advance(decoder.step_on_gpu(words, parents));
            if READ_AFTER.contains(&step) || step > self.max_words {
                let rows = beams.history().await?.into_iter().map(|history| self.replay(&history));
                if let Some(results) = rows.collect::<Result<_>>()? {
                    return Ok(results);
                }
            }
        }
        unreachable!("every row ends after `max_words`")
    }

    /// A row's results, if it has ended within its `history`.
    fn replay(self, history: &[Record]) -> Result<Option<Vec<Hypothesis>>> {
        let mut beams = vec![Hypothesis::default()];
        let mut results = Vec::new();
        for records in history.chunks(self.width) {
            let old = &records[..beams.len()];
            old.iter().try_for_each(|record| check_total(record.total))?;
            let endings = Vec::from_iter(old.iter().map(|record| record.ending));
            let living = records.iter().filter(|record| record.score > MASKED_LOGIT);
            let best = living
                .map(|&Record { score, parent, word, .. }| Candidate { score, parent, word })
                .collect();
            beams = self
                .advance(&beams, &endings, best, &mut results)
                .into_iter()
                .map(|(_, beam)| beam)
                .collect();
            if beams.is_empty() {
                return Ok(Some(results));
            }
        }
        Ok(None)
    }
}
