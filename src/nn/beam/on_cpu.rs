//! The search where probabilities cost nothing to read, and a finished row leaves the batch at
//! once.

use super::{Candidate, Decoder, END, Hypothesis, PAD, START, Search, next_words, uses};
use crate::{
    error::Result,
    nn::cpu::{math, simd::vectorised},
};

/// Words whose probabilities are compared at once with those of the best so far.
const GLANCE: usize = 64;

impl Search {
    pub(super) async fn run_on_cpu(
        self,
        decoder: &mut impl Decoder,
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
                .map(|beam| beam.words.last().copied().unwrap_or(START));
            let (mut probabilities, outputs) =
                next_words(decoder, &previous.collect::<Vec<_>>()).await?;

            let mut still_open = Vec::new();
            let mut kept = Vec::new();
            let mut parents = Vec::new();
            let rows = open.iter().zip(probabilities.chunks_exact_mut(width * outputs));
            for (place, ((row, beams), probabilities)) in rows.enumerate() {
                if self.quoting_bonus != 0.0 {
                    self.favour(&decoder.quotable(place), beams, probabilities);
                }
                let endings =
                    Vec::from_iter(probabilities.chunks_exact(outputs).map(|beam| beam[END]));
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
                decoder.follow(&kept, parents);
            }
        }
        Ok(results)
    }

    /// Gives the bonus to what each beam has not yet used of `quotable`.
    fn favour(self, quotable: &[usize], beams: &[Hypothesis], probabilities: &mut [f32]) {
        for (beam, probabilities) in
            beams.iter().zip(probabilities.chunks_exact_mut(probabilities.len() / beams.len()))
        {
            for (at, &word) in quotable.iter().enumerate() {
                if uses(&quotable[..at], word) == uses(&beam.words, word) {
                    probabilities[word] *= self.quoting_bonus.exp();
                }
            }
        }
    }

    /// At most `width`, best first.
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
            for word in (PAD..=END).chain(banned_after(&beam.words, self.opening, forbidden)) {
                probabilities[word] = 0.0;
            }
            // Comparing probabilities spares a logarithm for every word.
            let to_beat = |best: &[Candidate]| {
                best.get(self.width - 1).map_or(0.0, |last| (last.score - beam.score).exp())
            };
            let mut threshold = to_beat(&best);
            vectorised!(for (first, glance) in
                (0..).step_by(GLANCE).zip(probabilities.chunks(GLANCE))
            {
                if math::largest(glance) <= threshold {
                    continue;
                }
                for (word, &probability) in (first..).zip(glance) {
                    if probability > threshold {
                        let score = beam.score + probability.ln();
                        best.insert(
                            best.partition_point(|other| other.score >= score),
                            Candidate { score, parent, word },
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

/// The words that would stutter, repeat a pair, or complete the forbidden phrase.
fn banned_after(words: &[usize], opening: usize, forbidden: &[usize]) -> Vec<usize> {
    let last = words.last().copied();
    let repeats =
        words.windows(2).skip(opening).filter(|pair| Some(pair[0]) == last).map(|pair| pair[1]);
    let completion =
        forbidden.split_last().filter(|(_, start)| words.ends_with(start)).map(|(&word, _)| word);
    repeats.chain(last).chain(completion).collect()
}
