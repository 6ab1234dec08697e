//! Writing questions, one word at a time.

use burn::tensor::{Device, Int, Tensor};

use super::{Hybrid, Prompt, Source, memory::Memory, network::Network};
use crate::{
    error::Result,
    nn::{
        beam::{Decoder, Search},
        device::map_by_length,
        dropout::Dropout,
        recurrence::Carry,
        tensors::embed,
    },
};

const BATCH_SIZE: usize = 32;

/// A question as folded words.
#[derive(Clone, Debug)]
pub struct Wording {
    pub words: Vec<String>,
    /// The mean log-probability of a word.
    pub score: f32,
}

impl Hybrid {
    /// Each prompt's best wordings, best first. With `hide_answer`, none holds its answer.
    pub async fn write(&self, prompts: &[&Prompt], search: Search, hide_answer: bool) -> Result<Vec<Vec<Wording>>> {
        let write_batch = async |prompts: &[&&Prompt]| {
            let sources: Vec<Source> = prompts.iter().map(|prompt| self.design.source(prompt)).collect();
            let hidden =
                |source: &Source| if hide_answer { source.copies[source.answer.clone()].to_vec() } else { Vec::new() };
            let forbidden: Vec<_> = sources.iter().map(hidden).collect();
            let mut decoding = Decoding::new(&self.network, &sources.iter().collect::<Vec<_>>());
            let results = search.run(&mut decoding, &forbidden).await?;
            let wordings = results.into_iter().zip(prompts).map(|(hypotheses, prompt)| {
                let word = |id| self.design.output_word(id, prompt);
                hypotheses
                    .into_iter()
                    .map(|found| Wording { words: found.words.into_iter().map(word).collect(), score: found.score })
                    .collect()
            });
            Ok(wordings.collect())
        };
        map_by_length(&self.network.device(), prompts, BATCH_SIZE, |prompt| prompt.words.len(), write_batch).await
    }
}

pub struct Decoding<'a> {
    network: &'a Network,
    memory: Memory,
    carry: Carry,
}

impl<'a> Decoding<'a> {
    pub fn new(network: &'a Network, sources: &[&Source]) -> Self {
        let (memory, start) = network.encode(sources, &mut Dropout::off());
        Self { network, memory, carry: Carry::starting_at(start) }
    }

    /// Output ids [B, T] to input ids: a copied word is read back as the source's word.
    fn read_back(&self, outputs: Tensor<2, Int>) -> Tensor<2, Int> {
        let written = self.network.written() as i32;
        let copied = self.memory.words.clone().gather(1, (outputs.clone() - written).clamp_min(0));
        copied.mask_where(outputs.clone().lower_elem(written), outputs)
    }
}

impl Decoder for Decoding<'_> {
    fn device(&self) -> Device {
        self.network.device()
    }

    fn step(&mut self, previous: Tensor<2, Int>) -> Tensor<3> {
        let Self { network, memory, .. } = &*self;
        let words = network.embed_words(self.read_back(previous));
        let (carry, fed) =
            network.recurrence(memory).step(network.decoder.input.forward(words.clone()), self.carry.clone());
        let distribution =
            network.modes(memory, words, carry.state.clone(), fed, &mut Dropout::off()).distribution(memory);
        self.carry = carry;
        distribution
    }

    fn follow(&mut self, rows: &[usize], parents: Tensor<2, Int>) {
        if rows.len() < self.memory.lengths.len() {
            self.memory.keep(rows);
        }
        for part in [&mut self.carry.state, &mut self.carry.cell, &mut self.carry.context] {
            *part = embed(&part.clone().flatten(0, 1), parents.clone());
        }
    }
}
