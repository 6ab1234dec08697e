use fastrand::Rng;

use super::*;
use crate::nn::{
    device::cpu,
    tensors::{floats, padded},
    testing::{devices, gpu},
};

const OUTPUTS: usize = 7;
const QUOTABLE: [usize; 3] = [4, 6, 4];

/// A random language whose next word depends on the whole prefix, so that a wrong parent shows.
fn language(seed: u64, prefix: &[usize]) -> Vec<f32> {
    let mut random =
        Rng::with_seed(prefix.iter().fold(seed, |hash, &word| hash * 31 + word as u64));
    let odds: Vec<f32> = (0..OUTPUTS).map(|_| random.f32().powi(3) + 0.001).collect();
    odds.iter().map(|odd| odd / odds.iter().sum::<f32>()).collect()
}

pub struct Toy<F> {
    rows: usize,
    /// Each beam's seed and prefix.
    beams: Vec<(u64, Vec<usize>)>,
    language: F,
    device: Device,
}

impl<F> Toy<F> {
    pub fn new(seeds: impl IntoIterator<Item = u64>, language: F) -> Self {
        let beams: Vec<_> = seeds.into_iter().map(|seed| (seed, Vec::new())).collect();
        Self { rows: beams.len(), beams, language, device: cpu() }
    }
}

impl<F: Fn(u64, &[usize]) -> Vec<f32>> Decoder for Toy<F> {
    fn device(&self) -> Device {
        self.device.clone()
    }

    fn step(&mut self, previous: &[usize]) -> Tensor<3> {
        let mut probabilities = Vec::new();
        for ((seed, prefix), &word) in self.beams.iter_mut().zip(previous) {
            prefix.extend(Some(word).filter(|&word| word != START));
            probabilities.extend((self.language)(*seed, prefix));
        }
        floats(probabilities, [self.rows, previous.len() / self.rows, OUTPUTS], &self.device)
    }

    fn follow(&mut self, rows: &[usize], parents: Vec<usize>) {
        (self.rows, self.beams) =
            (rows.len(), parents.iter().map(|&parent| self.beams[parent].clone()).collect());
    }

    fn step_on_gpu(&mut self, words: Tensor<2, Int>, parents: Tensor<2, Int>) -> Tensor<3> {
        let [words, parents] = [words, parents]
            .map(|ids| Vec::from_iter(ids.into_data().iter::<i32>().map(|id| id as usize)));
        self.follow(&Vec::from_iter(0..self.rows), parents);
        self.step(&words)
    }

    fn copied_words(&self) -> Tensor<2, Int> {
        padded(vec![[OUTPUTS - 1]; self.rows], &self.device)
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
            longest.iter().flat_map(|words| {
                (END + 1..OUTPUTS).map(move |word| [&words[..], &[word]].concat())
            }),
        );
    }
    let allowed = |words: &Vec<usize>| {
        let pairs: Vec<_> = words.windows(2).collect();
        !words.is_empty()
            && pairs
                .iter()
                .enumerate()
                .all(|(at, pair)| pair[0] != pair[1] && !pairs[..at].contains(pair))
            && (forbidden.is_empty()
                || words.windows(forbidden.len()).all(|phrase| phrase != forbidden))
    };
    let scored = all.into_iter().filter(allowed).map(|words| {
        let steps = words
            .iter()
            .chain(&[END])
            .enumerate()
            .map(|(at, &word)| language(seed, &words[..at])[word].ln());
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
    assert_eq!(
        search(Search { max_words: 4, ..Search::default() }, &[vec![]], endless).unwrap(),
        [[]]
    );
}

#[test]
fn output_that_is_no_distribution_is_an_error() {
    for (garbage, device) in
        [0.0, f32::NAN].into_iter().flat_map(|it| devices().map(move |device| (it, device)))
    {
        let mut toy = Toy { device, ..Toy::new([1], |_, _: &[usize]| vec![garbage; OUTPUTS]) };
        assert!(pollster::block_on(Search::default().run(&mut toy, &[vec![]])).is_err());
    }
}

#[test]
fn the_gpu_finds_what_the_cpu_finds() {
    let Some(gpu) = gpu() else { return };
    let forbidden: Vec<_> =
        [vec![], vec![4], vec![5, 6], vec![6, 4, 5]].into_iter().cycle().take(24).collect();
    // It seldom ends early, so that rows run past each read-back.
    let wordy = |seed, prefix: &[usize]| {
        let mut odds = language(seed, &prefix[prefix.len().saturating_sub(8)..]);
        odds[END] *= 0.01;
        Vec::from_iter(odds.iter().map(|odd| odd / odds.iter().sum::<f32>()))
    };
    for settings in [
        Search::default(),
        Search { width: 1, max_words: 4, ..Search::default() },
        Search { width: 60, max_words: 5, length_power: 0.0, ..Search::default() },
        Search { quoting_bonus: 1.5, length_power: 0.0, opening: 2, ..Search::default() },
        Search { opening: 16, length_power: 2.0, ..Search::default() },
        Search { opening: 30, length_power: 2.0, ..Search::default() },
    ] {
        let mut toy = Toy { device: gpu.clone(), ..Toy::new(1..=forbidden.len() as u64, wordy) };
        let found = pollster::block_on(settings.run(&mut toy, &forbidden)).unwrap();
        for (found, expected) in found.iter().zip(search(settings, &forbidden, wordy).unwrap()) {
            assert_eq!(found.len(), expected.len(), "{settings:?}");
            for (found, expected) in found.iter().zip(expected) {
                assert_eq!(found.words, expected.words, "{settings:?}");
                assert!((found.score - expected.score).abs() < 1e-3);
            }
        }
    }
}
