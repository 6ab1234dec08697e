//! Writing questions, one word at a time.

use burn::tensor::Tensor;
use fastrand::Rng;

use super::{Hybrid, Prompt, Source, Target, memory::Memory, network::Network};
use crate::{
    error::Result,
    nn::{
        beam::{Decoder, Search, quoted},
        device::map_by_length,
        dropout::Dropout,
        lookup::Lookup,
        recurrence::Carry,
        sampling::sample,
        tensors::{embed, padded},
    },
    teaching::Habits,
};

const BATCH_SIZE: usize = 32;

/// A question as folded words.
#[derive(Clone, Debug)]
pub struct Wording {
    pub words: Vec<String>,
    /// The mean log-probability of a word, less any quoting bonus that it missed beside the fullest wording.
    pub score: f32,
}

impl Hybrid {
    /// The search that suits this model.
    pub fn search(&self) -> Search {
        Search { length_power: self.design.config.length_power, ..Search::default() }
    }

    /// The search for a model that has learned `habits`. A question may use its lead-in's words again.
    pub fn search_for(&self, habits: &Habits) -> Search {
        let usual = Search { opening: habits.lead_in_words().len(), ..self.search() };
        match habits.quoting_bonus {
            // The bonus pays for length, as dividing by it otherwise does.
            quoting_bonus if quoting_bonus > 0.0 => Search { quoting_bonus, length_power: 0.0, ..usual },
            _ => usual,
        }
    }

    /// Each prompt's best wordings, best first. With `hide_answer`, none holds its answer.
    pub async fn write(&self, prompts: &[&Prompt], search: Search, hide_answer: bool) -> Result<Vec<Vec<Wording>>> {
        let write_batch = async |prompts: &[&&Prompt]| {
            let sources: Vec<Source> = prompts.iter().map(|prompt| self.design.source(prompt)).collect();
            let hidden =
                |source: &Source| if hide_answer { source.copies[source.answer.clone()].to_vec() } else { Vec::new() };
            let forbidden: Vec<_> = sources.iter().map(hidden).collect();
            let results = search.run(&mut Decoding::new(&self.network, sources.iter().collect()), &forbidden).await?;
            let wordings = results.into_iter().zip(prompts).zip(&sources).map(|((hypotheses, prompt), source)| {
                let earned = hypotheses.iter().map(|found| quoted(&found.words, &quotable(source))).max();
                let fullest = search.quoting_bonus * earned.unwrap_or(0) as f32;
                let word = |&id: &usize| self.design.output_word(id, prompt);
                let wordings = hypotheses.into_iter().map(|found| {
                    let length = (found.words.len() + 1) as f32;
                    let score = found.score * length.powf(search.length_power - 1.0) - fullest / length;
                    Wording { words: found.words.iter().map(word).collect(), score }
                });
                wordings.collect()
            });
            Ok(wordings.collect())
        };
        map_by_length(&self.network.device(), prompts, BATCH_SIZE, |prompt| prompt.words.len(), write_batch).await
    }

    /// Draws `count` questions at random for each source, by its seed.
    pub async fn sample(&self, sources: &[(&Source, u64)], count: usize) -> Result<Vec<Vec<Target>>> {
        let sample_batch = async |batch: &[&(&Source, u64)]| {
            let (sources, mut randoms): (Vec<_>, Vec<_>) =
                batch.iter().map(|&&(source, seed)| (source, Rng::with_seed(seed))).unzip();
            let mut decoding = Decoding::new(&self.network, sources.clone());
            let outputs = sample(&mut decoding, &mut randoms, count, self.search().max_words).await?;
            let targets = outputs.into_iter().zip(sources).map(|(outputs, source)| {
                outputs.into_iter().map(|next| Target::of_outputs(next, source, self.network.written())).collect()
            });
            Ok(targets.collect())
        };
        map_by_length(&self.network.device(), sources, BATCH_SIZE, |(source, _)| source.words.len(), sample_batch).await
    }
}

/// The sentence's outputs, but for the answer's.
fn quotable(Source { copies, answer, .. }: &Source) -> Vec<usize> {
    copies.iter().copied().filter(|word| !copies[answer.clone()].contains(word)).collect()
}

pub struct Decoding<'a> {
    network: &'a Network,
    /// Those that are unfinished.
    sources: Vec<&'a Source>,
    memory: Memory,
    carry: Carry,
    /// Each beam's place in `carry`.
    parents: Vec<usize>,
}

impl<'a> Decoding<'a> {
    pub fn new(network: &'a Network, sources: Vec<&'a Source>) -> Self {
        let vectors = network.look_up(sources.iter().flat_map(|source| &source.words).copied());
        let (memory, start) = network.encode(&sources, &vectors, &mut Dropout::off());
        Self { network, parents: (0..sources.len()).collect(), sources, memory, carry: Carry::starting_at(start) }
    }
}

impl Decoder for Decoding<'_> {
    fn step(&mut self, previous: &[usize]) -> Tensor<3> {
        let Self { network, sources, memory, carry, parents } = &*self;
        let (beams, recurrence) = (previous.len() / sources.len(), network.recurrence(memory));
        let read_back = |(at, &output): (usize, &usize)| sources[at / beams].read_back(output, network.written());
        let words: Vec<usize> = previous.iter().enumerate().map(read_back).collect();

        // Many beams share their last word or their parent, and so a part of their gates.
        let vectors = network.look_up(words.iter().copied());
        let word_gates = vectors.clone().map(|vectors| network.decoder.input.forward(vectors));
        let carried = Lookup::new(&[carry.carried.clone().flatten(0, 1)], parents.iter().copied());
        let carried_gates = carried.map(|carried| recurrence.carried_gates(carried));
        let gates = word_gates.get(words.chunks(beams)) + carried_gates.get(parents.chunks(beams));
        let cell = embed(&carry.cell.clone().flatten(0, 1), padded(parents.chunks(beams), &network.device()));

        let (state, fed, carry) = recurrence.step(gates, cell);
        let modes = network.modes(memory, vectors.get(words.chunks(beams)), state, fed, &mut Dropout::off());
        (self.carry, self.parents) = (carry, (0..previous.len()).collect());
        modes.distribution()
    }

    fn follow(&mut self, rows: &[usize], parents: Vec<usize>) {
        if rows.len() < self.sources.len() {
            self.memory.keep(rows);
            self.sources = rows.iter().map(|&row| self.sources[row]).collect();
        }
        self.parents = parents;
    }

    fn quotable(&self, row: usize) -> Vec<usize> {
        quotable(self.sources[row])
    }
}
