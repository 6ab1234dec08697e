//! The search where reading back is dear. The device picks every row's beams, and is seldom asked
//! how they fare.

use super::{BeamSearch, Candidate, Hypothesis, StepModel, check_total, count};
use crate::{
    error::Result,
    nn::{
        gpu::{Beams, Record, Rules},
        tensors::{MASKED_LOGIT, padded},
    },
};

impl BeamSearch {
    pub(super) async fn run_on_gpu(
        self,
        model: &mut impl StepModel,
        forbidden: &[Vec<usize>],
    ) -> Result<Vec<Vec<Hypothesis>>> {
        let rules = forbidden.iter().enumerate().map(|(row, forbidden)| {
            let quotable = if self.quoting_bonus == 0.0 { Vec::new() } else { model.quotable(row) };
            let with_count = |(at, &token): (usize, &usize)| [token, count(&quotable[..at], token)];
            Rules { forbidden, quotable: quotable.iter().enumerate().map(with_count).collect() }
        });
        let device = model.device();
        let mut beams = Beams::new(self, &Vec::from_iter(rules), model.copied_tokens(), &device);
        let rows = 0..forbidden.len();
        let mut tokens = padded(rows.clone().map(|_| [self.start_id]), &device);
        let mut parents = padded(rows.map(|row| [row]), &device);
        for step in 1.. {
            [tokens, parents] = beams.advance(model.step_on_gpu(tokens, parents));
            if self.read_back_after.contains(&step) || step > self.max_tokens {
                let rows = beams.history().await?.into_iter().map(|history| self.replay(&history));
                if let Some(results) = rows.collect::<Result<_>>()? {
                    return Ok(results);
                }
            }
        }
        unreachable!("every row ends after `max_tokens`")
    }

    /// Returns a row's results, if it has ended within its `history`.
    fn replay(self, history: &[Record]) -> Result<Option<Vec<Hypothesis>>> {
        let mut beams = vec![Hypothesis::default()];
        let mut results = Vec::new();
        for records in history.chunks(self.width) {
            let old = &records[..beams.len()];
            old.iter().try_for_each(|record| check_total(record.total))?;
            let endings = Vec::from_iter(old.iter().map(|record| record.ending));
            let living = records.iter().filter(|record| record.score > MASKED_LOGIT);
            let best = living
                .map(|&Record { score, parent, token, .. }| Candidate { score, parent, token })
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
