//! Writing questions, one word at a time.

use burn::tensor::{Device, Int, Tensor};
use fastrand::Rng;

use super::{Decoder, Generator, Prompt, SourceIds, Target, memory::Memory};
use crate::{
    error::Result,
    models::Model,
    nn::{
        beam::{self, Search, quoted},
        device::{is_cpu, map_by_length},
        dropout::Dropout,
        gpu,
        linear::{project, project_onto},
        lookup::Lookup,
        recurrence::Carry,
        sampling::sample,
        tensors::{embed, join, padded},
    },
    teaching::Habits,
};

const BATCH_SIZE: usize = 32;
/// The most probabilities that a step may give a GPU. WebGPU's largest buffer holds twice as many.
const MOST_ON_GPU: usize = 1 << 24;

/// A question as folded words.
#[derive(Clone, Debug)]
pub struct Wording {
    pub words: Vec<String>,
    /// The mean log-probability of a word, less any quoting bonus that it missed beside the fullest
    /// wording.
    pub score: f32,
}

impl<A: Generator> Model<A> {
    /// The search that suits this model.
    pub fn search(&self) -> Search {
        let settings = self.design.config.settings();
        Search { width: settings.beams, length_power: settings.length_power, ..Search::default() }
    }

    /// The search for a model that has learned `habits`. A question may use its lead-in's words
    /// again.
    pub fn search_for(&self, habits: &Habits) -> Search {
        let usual = Search { opening: habits.lead_in_words().len(), ..self.search() };
        match habits.quoting_bonus {
            // The bonus pays for length, as dividing by it otherwise does.
            quoting_bonus if quoting_bonus > 0.0 => {
                Search { quoting_bonus, length_power: 0.0, ..usual }
            }
            _ => usual,
        }
    }

    /// Each prompt's best wordings, best first. With `hide_answer`, none holds its answer.
    pub async fn write(
        &self,
        prompts: &[&Prompt],
        search: Search,
        hide_answer: bool,
    ) -> Result<Vec<Vec<Wording>>> {
        let write_batch = async |prompts: &[&&Prompt]| {
            let inputs: Vec<_> =
                prompts.iter().map(|prompt| A::input(&self.design, prompt)).collect();
            let sources: Vec<&SourceIds> = inputs.iter().map(A::source).collect();
            let hidden = |source: &&SourceIds| {
                if hide_answer { source.copies[source.answer.clone()].to_vec() } else { Vec::new() }
            };
            let forbidden: Vec<_> = sources.iter().map(hidden).collect();
            let results =
                search.run(&mut Decoding::new(self, &Vec::from_iter(&inputs)), &forbidden).await?;
            let wordings = results.into_iter().zip(prompts).zip(&sources).map(
                |((hypotheses, prompt), source)| {
                    let earned = hypotheses
                        .iter()
                        .map(|found| quoted(&found.words, &quotable(source)))
                        .max();
                    let fullest = search.quoting_bonus * earned.unwrap_or(0) as f32;
                    let word = |&id: &usize| self.design.output_word(id, prompt);
                    let wordings = hypotheses.into_iter().map(|found| {
                        let length = (found.words.len() + 1) as f32;
                        let score =
                            found.score * length.powf(search.length_power - 1.0) - fullest / length;
                        Wording { words: found.words.iter().map(word).collect(), score }
                    });
                    wordings.collect()
                },
            );
            Ok(wordings.collect())
        };
        let batch_size = match is_cpu(&self.device()) {
            true => BATCH_SIZE,
            false => (MOST_ON_GPU / (search.width * self.decoder().written()))
                .clamp(1, A::GPU_BATCH_SIZE),
        };
        map_by_length(&self.device(), prompts, batch_size, |prompt| prompt.words.len(), write_batch)
            .await
    }

    /// Writes `count` questions for each input: the first `greedy` word by likeliest word, and the
    /// rest at random, by its seed.
    pub async fn sample(
        &self,
        inputs: &[(&A::Input, u64)],
        count: usize,
        greedy: usize,
    ) -> Result<Vec<Vec<Target>>> {
        let sample_batch = async |batch: &[&(&A::Input, u64)]| {
            let (inputs, mut randoms): (Vec<_>, Vec<_>) =
                batch.iter().map(|&&(input, seed)| (input, Rng::with_seed(seed))).unzip();
            let mut decoding = Decoding::new(self, &inputs);
            let outputs =
                sample(&mut decoding, &mut randoms, count, greedy, self.search().max_words).await?;
            let targets = outputs.into_iter().zip(inputs).map(|(outputs, input)| {
                outputs
                    .into_iter()
                    .map(|next| {
                        Target::of_outputs(next, A::source(input), self.decoder().written())
                    })
                    .collect()
            });
            Ok(targets.collect())
        };
        map_by_length(
            &self.device(),
            inputs,
            BATCH_SIZE,
            |(input, _)| A::length(input),
            sample_batch,
        )
        .await
    }
}

/// The sentence's outputs, but for the answer's.
fn quotable(SourceIds { copies, answer, .. }: &SourceIds) -> Vec<usize> {
    copies.iter().copied().filter(|word| !copies[answer.clone()].contains(word)).collect()
}

pub struct Decoding<'a> {
    decoder: &'a Decoder,
    /// Those that are unfinished.
    sources: Vec<&'a SourceIds>,
    memory: Memory,
    carry: Carry,
    /// Each beam's place in `carry`.
    parents: Vec<usize>,
}

impl<'a> Decoding<'a> {
    pub fn new<A: Generator>(model: &'a Model<A>, inputs: &[&'a A::Input]) -> Self {
        let (memory, start, _) = model.encode(inputs, std::iter::empty(), &mut Dropout::off());
        let sources = inputs.iter().map(|input| A::source(input)).collect();
        let parents = (0..inputs.len()).collect();
        Self {
            decoder: model.decoder(),
            sources,
            memory,
            carry: Carry::starting_at(start),
            parents,
        }
    }

    /// From the last `words` [B, T, E], the `gates` [B, T, 4H], and each beam's place in the carry.
    fn finish_step(
        &mut self,
        words: Tensor<3>,
        gates: Tensor<3>,
        parents: Tensor<2, Int>,
    ) -> Tensor<3> {
        let Self { decoder, memory, carry, .. } = &*self;
        let inherited = |all: Tensor<3>| embed(&all.flatten(0, 1), parents.clone());
        let cell = inherited(carry.cell.clone());
        let covered = carry.covered.clone().map(inherited);
        let (state, fed, carry) = decoder.recurrence(memory).step(gates, cell, covered);
        let modes = decoder.modes(memory, words, state, fed, &mut Dropout::off());
        (self.carry, self.parents) = (carry, (0..parents.shape().num_elements()).collect());
        modes.mixture.distribution()
    }
}

impl beam::Decoder for Decoding<'_> {
    fn device(&self) -> Device {
        self.decoder.device()
    }

    fn step(&mut self, previous: &[usize]) -> Tensor<3> {
        let Self { decoder, sources, carry, parents, .. } = &*self;
        let beams = previous.len() / sources.len();
        let read_back = |(at, &output): (usize, &usize)| {
            sources[at / beams].read_back(output, decoder.written())
        };
        let words: Vec<usize> = previous.iter().enumerate().map(read_back).collect();

        // Many beams share their last word or their parent, and so a part of their gates.
        let vectors = decoder.look_up(words.iter().copied());
        let word_gates = vectors.clone().map(|vectors| decoder.lstm.input.forward(vectors));
        let carried = Lookup::new(
            &[join(carry.carried.clone().into()).flatten(0, 1)],
            parents.iter().copied(),
        );
        let carried_gates = carried.map(|carried| project(carried, &decoder.lstm.recurrent));
        let gates = word_gates.get(words.chunks(beams)) + carried_gates.get(parents.chunks(beams));
        self.finish_step(
            vectors.get(words.chunks(beams)),
            gates,
            padded(parents.chunks(beams), &decoder.device()),
        )
    }

    fn step_on_gpu(&mut self, words: Tensor<2, Int>, parents: Tensor<2, Int>) -> Tensor<3> {
        let lstm = &self.decoder.lstm;
        let words = gpu::look_up(&self.decoder.word_tables, words);
        let carried = gpu::join(self.carry.carried.clone(), Some(parents.clone()));
        self.finish_step(
            words.clone(),
            project_onto(lstm.input.forward(words), carried, &lstm.recurrent),
            parents,
        )
    }

    fn copied_words(&self) -> Tensor<2, Int> {
        padded(self.sources.iter().map(|source| &source.words), &self.device())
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
