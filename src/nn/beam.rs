//! Beam search over a batch, for any model that can take a step.

use burn::tensor::Tensor;

use super::{
    cpu::{math, simd::vectorised},
    tensors::read,
};
use crate::error::{Error, Result};

/// The ids that every output vocabulary begins with. Only `END` is ever chosen.
pub const PAD: usize = 0;
pub const UNKNOWN: usize = 1;
pub const START: usize = 2;
pub const END: usize = 3;

/// A row stops when even this many more words at no cost, all quoted, would not beat its best result.
const LOOKAHEAD: usize = 3;
/// Words whose probabilities are compared at once with those of the best so far.
const GLANCE: usize = 64;

pub trait Decoder {
    /// The next word's probabilities [B, T, V] for T beams that last wrote `previous`, in B × T order.
    fn step(&mut self, previous: &[usize]) -> Tensor<3>;

    /// Goes on with `rows` of the batch. `parents` names each new beam's old one, both in B × T order.
    fn follow(&mut self, rows: &[usize], parents: Vec<usize>);

    /// The words that the unfinished `row` could quote from its source, each as often as it may.
    fn quotable(&self, row: usize) -> Vec<usize>;
}

#[derive(Clone, Copy, Debug)]
pub struct Search {
    pub width: usize,
    /// A hypothesis that has not ended after this many words is dropped.
    pub max_words: usize,
    /// A result scores its log-probability over its length to this power.
    pub length_power: f32,
    /// The pairs among a hypothesis's first so many words may come again.
    pub opening: usize,
    /// Added to the log-probability of each word that is quoted from the source.
    pub quoting_bonus: f32,
}

impl Default for Search {
    fn default() -> Self {
        Self { width: 5, max_words: 30, length_power: 1.0, opening: 0, quoting_bonus: 0.0 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hypothesis {
    /// Without `END`.
    pub words: Vec<usize>,
    pub score: f32,
}

impl Search {
    /// Each row's best results, best first. No result repeats a word at once or a pair of words anywhere,
    /// or holds its row's `forbidden` phrase (which may be empty).
    pub async fn run(self, decoder: &mut impl Decoder, forbidden: &[Vec<usize>]) -> Result<Vec<Vec<Hypothesis>>> {
        let mut results = vec![Vec::new(); forbidden.len()];
        let empty = Hypothesis { words: Vec::new(), score: 0.0 };
        // The unfinished rows and their beams, whose scores are log-probabilities and bonuses.
        let mut open: Vec<(usize, Vec<Hypothesis>)> =
            (0..forbidden.len()).map(|row| (row, vec![empty.clone()])).collect();
        while !open.is_empty() {
            let width = open[0].1.len();
            let previous =
                open.iter().flat_map(|(_, beams)| beams).map(|beam| beam.words.last().copied().unwrap_or(START));
            let (mut probabilities, outputs) = next_words(decoder, &previous.collect::<Vec<_>>()).await?;

            let (mut still_open, mut kept, mut parents) = (Vec::new(), Vec::new(), Vec::new());
            let rows = open.iter().zip(probabilities.chunks_exact_mut(width * outputs));
            for (place, ((row, beams), probabilities)) in rows.enumerate() {
                if self.quoting_bonus != 0.0 {
                    self.favour(&decoder.quotable(place), beams, probabilities);
                }
                let next = self.advance(beams, probabilities, &forbidden[*row], &mut results[*row]);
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
        for (beam, probabilities) in beams.iter().zip(probabilities.chunks_exact_mut(probabilities.len() / beams.len()))
        {
            for (at, &word) in quotable.iter().enumerate() {
                if uses(&quotable[..at], word) == uses(&beam.words, word) {
                    probabilities[word] *= self.quoting_bonus.exp();
                }
            }
        }
    }

    /// Records the beams that end here, and returns the next `width` beams with their parents, or none.
    fn advance(
        self,
        beams: &[Hypothesis],
        probabilities: &mut [f32],
        forbidden: &[usize],
        results: &mut Vec<Hypothesis>,
    ) -> Vec<(usize, Hypothesis)> {
        let (length, outputs) = (beams[0].words.len() + 1, probabilities.len() / beams.len());
        let normalised = |score: f32, length: usize| score / (length as f32).powf(self.length_power);
        // (log-probability, parent, word), best first.
        let mut best: Vec<(f32, usize, usize)> = Vec::with_capacity(self.width + 1);
        for (parent, (beam, probabilities)) in beams.iter().zip(probabilities.chunks_exact_mut(outputs)).enumerate() {
            let ended = normalised(beam.score + probabilities[END].ln(), length);
            if length > 1 && ended.is_finite() {
                results.push(Hypothesis { words: beam.words.clone(), score: ended });
            }
            for word in (PAD..=END).chain(banned_after(&beam.words, self.opening, forbidden)) {
                probabilities[word] = 0.0;
            }
            // Comparing probabilities spares a logarithm for every word.
            let to_beat =
                |best: &[(f32, usize, usize)]| best.get(self.width - 1).map_or(0.0, |last| (last.0 - beam.score).exp());
            let mut threshold = to_beat(&best);
            vectorised!(for (first, glance) in (0..).step_by(GLANCE).zip(probabilities.chunks(GLANCE)) {
                if math::largest(glance) <= threshold {
                    continue;
                }
                for (word, &probability) in (first..).zip(glance) {
                    if probability > threshold {
                        let score = beam.score + probability.ln();
                        best.insert(best.partition_point(|other| other.0 >= score), (score, parent, word));
                        best.truncate(self.width);
                        threshold = to_beat(&best);
                    }
                }
            });
        }
        results.sort_by(|left, right| right.score.total_cmp(&left.score));
        results.truncate(self.width);

        let to_beat = results.first().map_or(f32::NEG_INFINITY, |result| result.score);
        let hope = self.quoting_bonus * LOOKAHEAD as f32;
        match best.first() {
            Some(&(score, parent, word))
                if length <= self.max_words && normalised(score + hope, length + LOOKAHEAD) > to_beat =>
            {
                // Dead beams keep the batch rectangular.
                best.resize(self.width, (f32::NEG_INFINITY, parent, word));
                let extend = |(score, parent, word): (f32, usize, usize)| {
                    (parent, Hypothesis { words: [&beams[parent].words[..], &[word]].concat(), score })
                };
                best.into_iter().map(extend).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn uses(words: &[usize], word: usize) -> usize {
    words.iter().filter(|&&other| other == word).count()
}

/// How many of `words` earned the quoting bonus.
pub fn quoted(words: &[usize], quotable: &[usize]) -> usize {
    (0..words.len()).filter(|&at| uses(&words[..at], words[at]) < uses(quotable, words[at])).count()
}

/// The words that would stutter, repeat a pair, or complete the forbidden phrase.
fn banned_after(words: &[usize], opening: usize, forbidden: &[usize]) -> Vec<usize> {
    let last = words.last().copied();
    let repeats = words.windows(2).skip(opening).filter(|pair| Some(pair[0]) == last).map(|pair| pair[1]);
    let completion = forbidden.split_last().filter(|(_, start)| words.ends_with(start)).map(|(&word, _)| word);
    repeats.chain(last).chain(completion).collect()
}

/// Takes a step, and returns every beam's probabilities and how many each has.
pub async fn next_words(decoder: &mut impl Decoder, previous: &[usize]) -> Result<(Vec<f32>, usize)> {
    let probabilities = decoder.step(previous);
    let outputs = probabilities.dims()[2];
    let probabilities = read(probabilities).await?;
    // A failing GPU can return stale or empty buffers without a word.
    if probabilities.chunks_exact(outputs).all(|row| (vectorised!(math::sum(row)) - 1.0).abs() < 0.01) {
        Ok((probabilities, outputs))
    } else {
        Err(Error::Weights("the model's output is not a probability distribution".into()))
    }
}

#[cfg(test)]
pub mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::nn::{device::cpu, tensors::floats};

    const OUTPUTS: usize = 7;
    const QUOTABLE: [usize; 3] = [4, 6, 4];

    /// A random language whose next word depends on the whole prefix, so that a wrong parent shows.
    fn language(seed: u64, prefix: &[usize]) -> Vec<f32> {
        let mut random = Rng::with_seed(prefix.iter().fold(seed, |hash, &word| hash * 31 + word as u64));
        let odds: Vec<f32> = (0..OUTPUTS).map(|_| random.f32().powi(3) + 0.001).collect();
        odds.iter().map(|odd| odd / odds.iter().sum::<f32>()).collect()
    }

    pub struct Toy<F> {
        rows: usize,
        /// Each beam's seed and prefix.
        beams: Vec<(u64, Vec<usize>)>,
        language: F,
    }

    impl<F> Toy<F> {
        pub fn new(seeds: impl IntoIterator<Item = u64>, language: F) -> Self {
            let beams: Vec<_> = seeds.into_iter().map(|seed| (seed, Vec::new())).collect();
            Self { rows: beams.len(), beams, language }
        }
    }

    impl<F: Fn(u64, &[usize]) -> Vec<f32>> Decoder for Toy<F> {
        fn step(&mut self, previous: &[usize]) -> Tensor<3> {
            let mut probabilities = Vec::new();
            for ((seed, prefix), &word) in self.beams.iter_mut().zip(previous) {
                prefix.extend(Some(word).filter(|&word| word != START));
                probabilities.extend((self.language)(*seed, prefix));
            }
            floats(probabilities, [self.rows, previous.len() / self.rows, OUTPUTS], &cpu())
        }

        fn follow(&mut self, rows: &[usize], parents: Vec<usize>) {
            (self.rows, self.beams) = (rows.len(), parents.iter().map(|&parent| self.beams[parent].clone()).collect());
        }

        fn quotable(&self, _: usize) -> Vec<usize> {
            QUOTABLE.into()
        }
    }

    fn search(
        search: Search,
        forbidden: &[Vec<usize>],
        language: impl Fn(u64, &[usize]) -> Vec<f32>,
    ) -> Result<Vec<Vec<Hypothesis>>> {
        pollster::block_on(search.run(&mut Toy::new(1..=forbidden.len() as u64, language), forbidden))
    }

    fn exhaustive(search: Search, seed: u64, forbidden: &[usize]) -> Hypothesis {
        let mut all: Vec<Vec<usize>> = vec![vec![]];
        for length in 0..search.max_words {
            let longest: Vec<_> = all.iter().filter(|words| words.len() == length).cloned().collect();
            all.extend(
                longest.iter().flat_map(|words| (END + 1..OUTPUTS).map(move |word| [&words[..], &[word]].concat())),
            );
        }
        let allowed = |words: &Vec<usize>| {
            let pairs: Vec<_> = words.windows(2).collect();
            !words.is_empty()
                && pairs.iter().enumerate().all(|(at, pair)| pair[0] != pair[1] && !pairs[..at].contains(pair))
                && (forbidden.is_empty() || words.windows(forbidden.len()).all(|phrase| phrase != forbidden))
        };
        let scored = all.into_iter().filter(allowed).map(|words| {
            let steps =
                words.iter().chain(&[END]).enumerate().map(|(at, &word)| language(seed, &words[..at])[word].ln());
            let total = steps.sum::<f32>() + search.quoting_bonus * quoted(&words, &QUOTABLE) as f32;
            Hypothesis { score: total / ((words.len() + 1) as f32).powf(search.length_power), words }
        });
        scored.max_by(|left, right| left.score.total_cmp(&right.score)).unwrap()
    }

    #[test]
    fn a_wide_beam_equals_exhaustive_search() {
        let forbidden: Vec<_> = [vec![], vec![4], vec![5, 6]].into_iter().cycle().take(30).collect();
        for (max_words, length_power, quoting_bonus) in [(5, 0.0, 0.0), (3, 1.0, 0.0), (4, 0.0, 1.5)] {
            let settings = Search { width: 60, max_words, length_power, quoting_bonus, opening: 0 };
            for (row, results) in search(settings, &forbidden, language).unwrap().iter().enumerate() {
                let expected = exhaustive(settings, row as u64 + 1, &forbidden[row]);
                assert_eq!(results[0].words, expected.words, "row {row}");
                assert!((results[0].score - expected.score).abs() < 1e-5);
            }
        }
    }

    #[test]
    fn a_model_that_wants_to_loop_or_write_unknown_words_cannot() {
        let looping = |_, prefix: &[usize]| {
            let mut probabilities = vec![0.0, 0.5, 0.0, 0.01, 0.0, 0.0, 0.0];
            probabilities[4 + prefix.len() % 2] = 0.49;
            probabilities
        };
        let results = search(Search::default(), &[vec![]], looping).unwrap();
        assert_eq!(results[0][0].words, [4, 5, 4]);
    }

    #[test]
    fn a_hypothesis_that_reaches_the_cap_is_dropped() {
        let endless = |_, _: &[usize]| vec![0.0, 0.0, 0.0, 0.0, 0.3, 0.3, 0.4];
        assert_eq!(search(Search { max_words: 4, ..Search::default() }, &[vec![]], endless).unwrap(), [[]]);
    }

    #[test]
    fn output_that_is_no_distribution_is_an_error() {
        for garbage in [0.0, f32::NAN] {
            assert!(search(Search::default(), &[vec![]], |_, _| vec![garbage; OUTPUTS]).is_err());
        }
    }
}
