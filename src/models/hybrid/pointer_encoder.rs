//! The encoders that can stand before the hybrid's [`Decoder`]. The models that they make share
//! one search, one set of losses and one training task.

use burn::tensor::{Device, Tensor};

use super::{Decoder, HybridConfig, SourceIds, Target, memory::Memory, modes::Modes};
use crate::{
    models::{Architecture, Design, Model, generator::Prompt},
    nn::{
        dropout::Dropout,
        lookup::Lookup,
        tensors::{indices, select_rows},
    },
};

/// An architecture whose encoder gives a state for each source word, which the decoder attends to
/// and copies from.
pub trait PointerEncoder: Architecture<Network: Sync> {
    /// The encoder takes a prompt as these ids.
    type Input: Sync;
    /// Inputs within so much of each other's [`Self::length`] share a batch. It is less where
    /// padding costs more.
    const LENGTH_BAND: usize;
    /// A step costs a GPU much the same for few rows as for many, but the encoder must fit WebGPU's
    /// largest buffer.
    const GPU_BATCH_SIZE: usize;

    /// Returns the decoder's settings.
    fn settings(&self) -> &HybridConfig;

    /// Turns a prompt into ids.
    fn input(design: &Design<Self>, prompt: &Prompt) -> Self::Input;

    /// Returns the part of an input that the decoder reads.
    fn source(input: &Self::Input) -> &SourceIds;

    /// Returns an input's length in the encoder's own tokens.
    fn length(input: &Self::Input) -> usize;

    fn decoder(network: &Self::Network) -> &Decoder;

    /// Encodes a state [B, S, H] for each word. `vectors` has the words' embeddings.
    fn states(
        network: &Self::Network,
        inputs: &[&Self::Input],
        vectors: &Lookup,
        dropout: &mut Dropout,
    ) -> Tensor<3>;
}

/// What the decoder needs of the encoder.
pub(super) struct Encoded {
    pub memory: Memory,
    /// The decoder's first state is [B, 1, H].
    pub start: Tensor<3>,
    pub vectors: Lookup,
}

impl<A: PointerEncoder> Model<A> {
    pub fn decoder(&self) -> &Decoder {
        A::decoder(&self.network)
    }

    pub fn device(&self) -> Device {
        self.decoder().device()
    }

    /// Runs the encoder, and looks up the embeddings of the inputs' words and of `more_words`.
    pub(super) fn encode(
        &self,
        inputs: &[&A::Input],
        more_words: impl Iterator<Item = usize>,
        dropout: &mut Dropout,
    ) -> Encoded {
        let sources: Vec<&SourceIds> = inputs.iter().map(|input| A::source(input)).collect();
        let vectors = self
            .decoder()
            .look_up(sources.iter().flat_map(|source| &source.words).copied().chain(more_words));
        let states = A::states(&self.network, inputs, &vectors, dropout);
        let (memory, start) = self.decoder().build_memory(&sources, states, dropout);
        Encoded { memory, start, vectors }
    }

    /// Returns the modes at every step of known questions. Each of `inputs` has the same number of
    /// `targets`, which follow one another. The decoder is given its own guess in place of
    /// `guessed_share` of their words.
    pub(super) fn teacher_force(
        &self,
        inputs: &[&A::Input],
        targets: &[&Target],
        guessed_share: f32,
        dropout: &mut Dropout,
    ) -> Modes {
        let decoder = self.decoder();
        let row_of = |target: usize| target * inputs.len() / targets.len();
        let mut previous: Vec<Vec<usize>> =
            targets.iter().map(|target| target.previous.clone()).collect();
        let Encoded { mut memory, mut start, mut vectors } =
            self.encode(inputs, previous.iter().flatten().copied(), dropout);
        if targets.len() > inputs.len() {
            let rows: Vec<usize> = (0..targets.len()).map(row_of).collect();
            memory.keep(&rows);
            start = select_rows(start, indices(rows, &self.device()));
        }
        if guessed_share > 0.0 {
            // Scheduled sampling in two passes (Duckworth et al. 2019), so that each pass is one
            // fused loop.
            let guesses = decoder
                .teacher_force(&memory, start.clone(), &previous, &vectors, &mut Dropout::off())
                .likeliest();
            for (target, (words, guesses)) in previous.iter_mut().zip(guesses).enumerate() {
                for (word, guess) in
                    words[1..].iter_mut().zip(guesses).filter(|_| dropout.drops(guessed_share))
                {
                    *word = A::source(inputs[row_of(target)]).read_back(guess, decoder.written());
                }
            }
            vectors = decoder.look_up(previous.iter().flatten().copied());
        }
        decoder.teacher_force(&memory, start, &previous, &vectors, dropout)
    }
}
