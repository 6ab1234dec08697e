//! The search where probabilities cost nothing to read, and a finished row leaves the batch at
//! once.

use super::{Bans, BeamSearch, Candidate, Hypothesis, StepModel, count, next_distributions};
use crate::{
    error::Result,
    nn::cpu::{math, simd::vectorised},
};

/// A chunk of so many probabilities is skipped whole if its largest cannot make a new candidate.
const CHUNK_SIZE: usize = 64;

impl BeamSearch {
    pub(super) async fn run_on_cpu(
        self,
        model: &mut impl StepModel,
        forbidden: &[Vec<usize>],
    ) -> Result<Vec<Vec<Hypothesis>>> {
        let mut results = vec![Vec::new(); forbidden.len()];
        // The unfinished rows and their beams, whose scores are log-probabilities and bonuses.
        let mut open: Vec<(usize, Vec<Hypothesis>)> =
            (0..forbidden.len()).map(|row| (row, vec![Hypothesis::default()])).collect();
        while !open.is_empty() {
            let width = open[0].1.len();
            let previous = open
                .iter()
                .flat_map(|(_, beams)| beams)
                .map(|beam| beam.tokens.last().copied().unwrap_or(self.start_id));
            let (mut probabilities, outputs) =
                next_distributions(model, &previous.collect::<Vec<_>>()).await?;

            let mut still_open = Vec::new();
            let mut kept = Vec::new();
            let mut parents = Vec::new();
            let rows = open.iter().zip(probabilities.chunks_exact_mut(width * outputs));
            for (place, ((row, beams), probabilities)) in rows.enumerate() {
                if self.quoting_bonus != 0.0 {
                    self.add_quoting_bonus(&model.quotable(place), beams, probabilities);
                }
                let endings = Vec::from_iter(
                    probabilities.chunks_exact(outputs).map(|beam| beam[self.end_id]),
                );
                let best = self.best_candidates(beams, probabilities, &forbidden[*row]);
                let next = self.advance(beams, &endings, best, &mut results[*row]);
                if !next.is_empty() {
                    kept.push(place);
                    parents.extend(next.iter().map(|(parent, _)| place * width + parent));
                    still_open.push((*row, next.into_iter().map(|(_, beam)| beam).collect()));
                }
            }
            open = still_open;
            if !open.is_empty() {
                model.reorder(&kept, parents);
            }
        }
        Ok(results)
    }

    /// Gives the bonus to what each beam has not yet used of `quotable`.
    fn add_quoting_bonus(
        self,
        quotable: &[usize],
        beams: &[Hypothesis],
        probabilities: &mut [f32],
    ) {
        for (beam, probabilities) in
            beams.iter().zip(probabilities.chunks_exact_mut(probabilities.len() / beams.len()))
        {
            for (at, &token) in quotable.iter().enumerate() {
                if count(&quotable[..at], token) == count(&beam.tokens, token) {
                    probabilities[token] *= self.quoting_bonus.exp();
                }
            }
        }
    }

    /// Returns at most `width` candidates, best first. It zeroes the banned `probabilities`.
    fn best_candidates(
        self,
        beams: &[Hypothesis],
        probabilities: &mut [f32],
        forbidden: &[usize],
    ) -> Vec<Candidate> {
        let mut best = Vec::<Candidate>::with_capacity(self.width + 1);
        let outputs = probabilities.len() / beams.len();
        for (parent, (beam, probabilities)) in
            beams.iter().zip(probabilities.chunks_exact_mut(outputs)).enumerate()
        {
            for token in self.banned_ids().chain(banned_after(&beam.tokens, self.bans, forbidden)) {
                probabilities[token] = 0.0;
            }
            // Comparing probabilities spares a logarithm for every token.
            let to_beat = |best: &[Candidate]| {
                best.get(self.width - 1).map_or(0.0, |last| (last.score - beam.score).exp())
            };
            let mut threshold = to_beat(&best);
            vectorised!(for (first, chunk) in
                (0..).step_by(CHUNK_SIZE).zip(probabilities.chunks(CHUNK_SIZE))
            {
                if math::largest(chunk) <= threshold {
                    continue;
                }
                for (token, &probability) in (first..).zip(chunk) {
                    if probability > threshold {
                        let score = beam.score + probability.ln();
                        best.insert(
                            best.partition_point(|other| other.score >= score),
                            Candidate { score, parent, token },
                        );
                        best.truncate(self.width);
                        threshold = to_beat(&best);
                    }
                }
            });
        }
        best
    }
}

/// Returns the tokens that would make a banned repeat, or complete the `forbidden` phrase.
fn banned_after(tokens: &[usize], bans: Bans, forbidden: &[usize]) -> Vec<usize> {
    let last = tokens.last().copied();
    let mut banned = Vec::from_iter(last.filter(|_| bans.immediate_repeats));
    if bans.repeated_bigrams {
        let bigrams = tokens.windows(2).skip(bans.exempt_prefix);
        banned.extend(bigrams.filter(|pair| Some(pair[0]) == last).map(|pair| pair[1]));
    }
    let completion = forbidden.split_last().filter(|(_, start)| tokens.ends_with(start));
    banned.extend(completion.map(|(&token, _)| token));
    banned
}
