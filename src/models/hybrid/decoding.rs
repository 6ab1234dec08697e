//! Decoding: the pointer network writes a question one word at a time, by beam search or by
//! sampling.

use burn::tensor::{Device, Int, Tensor};
use fastrand::Rng;

use super::{Decoder, PointerEncoder, SourceIds, Target, memory::Memory, pointer_encoder::Encoded};
use crate::{
    error::Result,
    models::{Model, generator::Prompt},
    nn::{
        beam::{BeamSearch, Hypothesis, StepModel, count_quoted},
        device::{is_cpu, map_by_length},
        dropout::Dropout,
        gpu,
        linear::{project, project_onto},
        lookup::Lookup,
        recurrence::{Carry, Stepped},
        sampling::sample,
        tensors::{embed, join, padded},
    },
    teaching::Habits,
};

const BATCH_SIZE: usize = 32;
/// A step gives a GPU at most so many probabilities. WebGPU's largest buffer holds twice as many.
const MAX_GPU_PROBABILITIES: usize = 1 << 24;

/// A question as folded words.
#[derive(Clone, Debug)]
pub struct Decoded {
    pub words: Vec<String>,
    /// The score is a word's mean log-probability, less any quoting bonus that the question missed
    /// beside the one that quotes most.
    pub score: f32,
}

impl<A: PointerEncoder> Model<A> {
    /// Returns the search that suits this model.
    pub fn search(&self) -> BeamSearch {
        let settings = self.design.config.settings();
        BeamSearch {
            width: settings.beams,
            length_power: settings.length_power,
            ..BeamSearch::default()
        }
    }

    /// Returns the search for a model that has learned `habits`.
    pub fn search_for(&self, habits: &Habits) -> BeamSearch {
        let mut search = self.search();
        // A question may use its lead-in's words again.
        search.bans.exempt_prefix = habits.lead_in_words().len();
        if habits.quoting_bonus > 0.0 {
            search.quoting_bonus = habits.quoting_bonus;
            // The bonus pays for length, as dividing by it otherwise does.
            search.length_power = 0.0;
        }
        search
    }

    /// Writes each prompt's best questions, best first. With `hide_answer`, none holds its answer.
    pub async fn write(
        &self,
        prompts: &[&Prompt],
        search: BeamSearch,
        hide_answer: bool,
    ) -> Result<Vec<Vec<Decoded>>> {
        let write_batch = async |prompts: &[&&Prompt]| {
            let inputs =
                Vec::from_iter(prompts.iter().map(|prompt| A::input(&self.design, prompt)));
            let sources: Vec<&SourceIds> = inputs.iter().map(A::source).collect();
            let hidden = |source: &&SourceIds| {
                if hide_answer { source.copies[source.answer.clone()].to_vec() } else { Vec::new() }
            };
            let forbidden: Vec<_> = sources.iter().map(hidden).collect();
            let results =
                search.run(&mut Decoding::new(self, &Vec::from_iter(&inputs)), &forbidden).await?;
            let rows = results.iter().enumerate();
            Ok(rows
                .map(|(row, found)| self.decoded(found, search, prompts[row], sources[row]))
                .collect())
        };
        let batch_size = match is_cpu(&self.device()) {
            true => BATCH_SIZE,
            false => (MAX_GPU_PROBABILITIES / (search.width * self.decoder().written()))
                .clamp(1, A::GPU_BATCH_SIZE),
        };
        map_by_length(&self.device(), prompts, batch_size, |prompt| prompt.words.len(), write_batch)
            .await
    }

    /// Turns one prompt's `hypotheses` into words. Their scores become a word's mean
    /// log-probability, whatever length penalty and bonus the `search` ranked them by.
    fn decoded(
        &self,
        hypotheses: &[Hypothesis],
        search: BeamSearch,
        prompt: &Prompt,
        source: &SourceIds,
    ) -> Vec<Decoded> {
        let quotable = quotable(source);
        let most_quoted =
            hypotheses.iter().map(|found| count_quoted(&found.tokens, &quotable)).max();
        let fullest_bonus = search.quoting_bonus * most_quoted.unwrap_or(0) as f32;
        let decode = |Hypothesis { tokens, score }: &Hypothesis| {
            let length = (tokens.len() + 1) as f32;
            Decoded {
                words: tokens.iter().map(|&id| self.design.output_word(id, prompt)).collect(),
                score: score * length.powf(search.length_power - 1.0) - fullest_bonus / length,
            }
        };
        hypotheses.iter().map(decode).collect()
    }

    /// Writes `count` questions for each input. The first `greedy` take the likeliest word at each
    /// step, and the rest are sampled with the input's seed.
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
                sample(&mut decoding, &mut randoms, count, greedy, self.search().max_tokens)
                    .await?;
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

/// Returns the output ids of the sentence's words, but for the answer's.
fn quotable(SourceIds { copies, answer, .. }: &SourceIds) -> Vec<usize> {
    copies.iter().copied().filter(|word| !copies[answer.clone()].contains(word)).collect()
}

/// The decoder's state for a batch, between two steps of a search.
pub struct Decoding<'a> {
    decoder: &'a Decoder,
    /// Only the unfinished rows' sources are here.
    sources: Vec<&'a SourceIds>,
    memory: Memory,
    carry: Carry,
    /// Each beam goes on from this place in `carry`.
    parents: Vec<usize>,
}

impl<'a> Decoding<'a> {
    pub fn new<A: PointerEncoder>(model: &'a Model<A>, inputs: &[&'a A::Input]) -> Self {
        let Encoded { memory, start, .. } =
            model.encode(inputs, std::iter::empty(), &mut Dropout::off());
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

    /// Returns the next word's probabilities [B, T, V], from the last `words` [B, T, E], the `gates`
    /// [B, T, 4H], and each beam's place [B, T] in the carry.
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
        let Stepped { state, attended: fed, carry } =
            decoder.recurrence(memory).step(gates, cell, covered);
        let modes = decoder.modes(memory, words, state, fed, &mut Dropout::off());
        self.carry = carry;
        self.parents = (0..parents.shape().num_elements()).collect();
        modes.mixture.distribution()
    }
}

impl StepModel for Decoding<'_> {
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

    fn copied_tokens(&self) -> Option<Tensor<2, Int>> {
        Some(padded(self.sources.iter().map(|source| &source.words), &self.device()))
    }

    fn reorder(&mut self, rows: &[usize], parents: Vec<usize>) {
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
