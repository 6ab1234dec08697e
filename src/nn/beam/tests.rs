use fastrand::Rng;

use super::*;
use crate::nn::{
    device::cpu,
    tensors::floats,
    testing::{devices, gpu},
};

const OUTPUTS: usize = 7;
const QUOTABLE: [usize; 3] = [4, 6, 4];

/// A random language whose next token depends on the whole prefix, so that a wrong parent shows.
fn language(seed: u64, prefix: &[usize]) -> Vec<f32> {
    let mut random =
        Rng::with_seed(prefix.iter().fold(seed, |hash, &token| hash * 31 + token as u64));
    let odds: Vec<f32> = (0..OUTPUTS).map(|_| random.f32().powi(3) + 0.001).collect();
    odds.iter().map(|odd| odd / odds.iter().sum::<f32>()).collect()
}

pub struct Toy<F> {
    rows: usize,
    /// Each beam's seed and prefix.
    beams: Vec<(u64, Vec<usize>)>,
    language: F,
    start_id: usize,
    device: Device,
}

impl<F> Toy<F> {
    pub fn new(seeds: impl IntoIterator<Item = u64>, language: F) -> Self {
        let beams: Vec<_> = seeds.into_iter().map(|seed| (seed, Vec::new())).collect();
        Self { rows: beams.len(), beams, language, start_id: START, device: cpu() }
    }
}

impl<F: Fn(u64, &[usize]) -> Vec<f32>> StepModel for Toy<F> {
    fn device(&self) -> Device {
        self.device.clone()
    }

    fn step(&mut self, previous: &[usize]) -> Tensor<3> {
        let mut probabilities = Vec::new();
        for ((seed, prefix), &token) in self.beams.iter_mut().zip(previous) {
            prefix.extend(Some(token).filter(|&token| token != self.start_id));
            probabilities.extend((self.language)(*seed, prefix));
        }
        floats(probabilities, [self.rows, previous.len() / self.rows, OUTPUTS], &self.device)
    }

    fn reorder(&mut self, rows: &[usize], parents: Vec<usize>) {
        self.rows = rows.len();
        self.beams = parents.iter().map(|&parent| self.beams[parent].clone()).collect();
    }

    fn step_on_gpu(&mut self, tokens: Tensor<2, Int>, parents: Tensor<2, Int>) -> Tensor<3> {
        let [tokens, parents] = [tokens, parents]
            .map(|ids| Vec::from_iter(ids.into_data().iter::<i32>().map(|id| id as usize)));
        self.reorder(&Vec::from_iter(0..self.rows), parents);
        self.step(&tokens)
    }

    fn quotable(&self, _: usize) -> Vec<usize> {
        QUOTABLE.into()
    }
}

fn search(
    search: BeamSearch,
    forbidden: &[Vec<usize>],
    language: impl Fn(u64, &[usize]) -> Vec<f32>,
) -> Result<Vec<Vec<Hypothesis>>> {
    search_on(cpu(), search, forbidden, language)
}

fn search_on(
    device: Device,
    search: BeamSearch,
    forbidden: &[Vec<usize>],
    language: impl Fn(u64, &[usize]) -> Vec<f32>,
) -> Result<Vec<Vec<Hypothesis>>> {
    let mut toy =
        Toy { device, start_id: search.start_id, ..Toy::new(1..=forbidden.len() as u64, language) };
    pollster::block_on(search.run(&mut toy, forbidden))
}

/// Returns settings with T5's special ids, which allow any repeat.
fn for_subwords() -> BeamSearch {
    let bans =
        Bans { ids: &[0, 2], immediate_repeats: false, repeated_bigrams: false, exempt_prefix: 0 };
    BeamSearch { start_id: 0, end_id: 1, bans, ..BeamSearch::default() }
}

fn exhaustive(search: BeamSearch, seed: u64, forbidden: &[usize]) -> Hypothesis {
    let mut all: Vec<Vec<usize>> = vec![vec![]];
    for length in 0..search.max_tokens {
        let longest: Vec<_> = all.iter().filter(|tokens| tokens.len() == length).cloned().collect();
        all.extend(longest.iter().flat_map(|tokens| {
            (END + 1..OUTPUTS).map(move |token| [&tokens[..], &[token]].concat())
        }));
    }
    let allowed = |tokens: &Vec<usize>| {
        let pairs: Vec<_> = tokens.windows(2).collect();
        !tokens.is_empty()
            && pairs
                .iter()
                .enumerate()
                .all(|(at, pair)| pair[0] != pair[1] && !pairs[..at].contains(pair))
            && (forbidden.is_empty()
                || tokens.windows(forbidden.len()).all(|phrase| phrase != forbidden))
    };
    let scored = all.into_iter().filter(allowed).map(|tokens| {
        let steps = tokens
            .iter()
            .chain(&[END])
            .enumerate()
            .map(|(at, &token)| language(seed, &tokens[..at])[token].ln());
        let total =
            steps.sum::<f32>() + search.quoting_bonus * count_quoted(&tokens, &QUOTABLE) as f32;
        Hypothesis { score: total / ((tokens.len() + 1) as f32).powf(search.length_power), tokens }
    });
    scored.max_by(|left, right| left.score.total_cmp(&right.score)).unwrap()
}

#[test]
fn a_wide_beam_equals_exhaustive_search() {
    let forbidden: Vec<_> = [vec![], vec![4], vec![5, 6]].into_iter().cycle().take(30).collect();
    for (max_tokens, length_power, quoting_bonus) in [(5, 0.0, 0.0), (3, 1.0, 0.0), (4, 0.0, 1.5)] {
        let settings = BeamSearch {
            width: 60,
            max_tokens,
            length_power,
            quoting_bonus,
            ..BeamSearch::default()
        };
        let rows = search(settings, &forbidden, language).unwrap();
        assert_eq!(rows.len(), forbidden.len());
        for (row, results) in rows.iter().enumerate() {
            let expected = exhaustive(settings, row as u64 + 1, &forbidden[row]);
            assert_eq!(results[0].tokens, expected.tokens, "row {row}");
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
    let results = search(BeamSearch::default(), &[vec![]], looping).unwrap();
    assert_eq!(results[0][0].tokens, [4, 5, 4]);
}

#[test]
fn special_ids_and_each_ban_are_settings_on_every_device() {
    // It likes the banned id 2 best, and then wants to write 3, which is `END` by default, thrice.
    let repetitive = |_, prefix: &[usize]| match prefix.len() {
        0..3 => vec![0.0, 0.0, 0.5, 0.4, 0.07, 0.02, 0.01],
        _ => vec![0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    };
    for device in devices() {
        let best = |immediate_repeats, repeated_bigrams| {
            let bans = Bans { immediate_repeats, repeated_bigrams, ..for_subwords().bans };
            let settings = BeamSearch { bans, ..for_subwords() };
            search_on(device.clone(), settings, &[vec![]], repetitive).unwrap()[0][0].tokens.clone()
        };
        assert_eq!(best(false, false), [3, 3, 3]);
        assert_eq!(best(true, false), [3, 4, 3]);
        // Its three orders tie.
        let mut with_one_pair = best(false, true);
        with_one_pair.sort();
        assert_eq!(with_one_pair, [3, 3, 4]);
    }
}

#[test]
fn a_hypothesis_that_reaches_the_cap_is_dropped() {
    let endless = |_, _: &[usize]| vec![0.0, 0.0, 0.0, 0.0, 0.3, 0.3, 0.4];
    assert_eq!(
        search(BeamSearch { max_tokens: 4, ..BeamSearch::default() }, &[vec![]], endless).unwrap(),
        [[]]
    );
}

#[test]
fn output_that_is_no_distribution_is_an_error() {
    for (garbage, device) in
        [0.0, f32::NAN].into_iter().flat_map(|it| devices().map(move |device| (it, device)))
    {
        let mut toy = Toy { device, ..Toy::new([1], |_, _: &[usize]| vec![garbage; OUTPUTS]) };
        assert!(pollster::block_on(BeamSearch::default().run(&mut toy, &[vec![]])).is_err());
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
    let exempting = |exempt_prefix| BeamSearch {
        bans: Bans { exempt_prefix, ..BeamSearch::default().bans },
        ..BeamSearch::default()
    };
    for settings in [
        BeamSearch::default(),
        BeamSearch { max_tokens: 6, read_back_after: &[2, 4], ..for_subwords() },
        BeamSearch { width: 1, max_tokens: 4, ..BeamSearch::default() },
        BeamSearch { width: 60, max_tokens: 5, length_power: 0.0, ..BeamSearch::default() },
        BeamSearch { quoting_bonus: 1.5, length_power: 0.0, ..exempting(2) },
        BeamSearch { length_power: 2.0, ..exempting(16) },
        BeamSearch { length_power: 2.0, ..exempting(30) },
    ] {
        let found = search_on(gpu.clone(), settings, &forbidden, wordy).unwrap();
        assert_eq!(found.len(), forbidden.len());
        assert!(found.iter().any(|results| !results.is_empty()), "{settings:?}");
        for (found, expected) in found.iter().zip(search(settings, &forbidden, wordy).unwrap()) {
            assert_eq!(found.len(), expected.len(), "{settings:?}");
            for (found, expected) in found.iter().zip(expected) {
                assert_eq!(found.tokens, expected.tokens, "{settings:?}");
                assert!((found.score - expected.score).abs() < 1e-3);
            }
        }
    }
}
