//! The decoder: from an encoder's states to a distribution over the next word.
//!
//! An LSTM carries the question so far, and attends to the source. From its state and context, the
//! vocabulary mode, the copy mode and the question-word mode each propose words, and a switch mixes
//! them. V is the written vocabulary, E a word vector's width, and H the hidden size.

use burn::tensor::{Device, Tensor};

use super::{
    HybridConfig, Start, Variant,
    input::{MAX_DISTANCE, SourceIds},
    lexicon::QUESTION_WORDS,
    memory::Memory,
    modes::Modes,
};
use crate::{
    error::{Error, Result},
    models::vocabulary::WORD_SPREAD,
    nn::{
        attention::{Attended, Attention},
        beam::UNKNOWN,
        dropout::Dropout,
        linear::{Linear, tanh},
        lookup::{Lookup, Table},
        lstm::Lstm,
        mixture::{Favoured, Mixture, Pointers},
        recurrence::Recurrence,
        tensors::{Lengths, embed, join, padded, states_at},
        weights::{self, Init},
    },
};

/// This table has the vectors of the words that can be generated.
pub const WRITTEN_WORDS: &str = "words.written";
/// This table has the vectors of the words that are only read. Being apart, it can stay frozen,
/// which saves most of the optimiser's work.
pub const READ_WORDS: &str = "words.read";
/// Word vectors are long for an output layer: unscaled, the first logits would be far from even.
const TIED_SCALE: f32 = 0.25;

pub struct Decoder {
    config: HybridConfig,
    /// The tables hold the written words' vectors, then those of any that are only read.
    pub word_tables: Vec<Table>,
    /// The bridge makes the LSTM's first state from the encoder's.
    bridge: Linear,
    pub lstm: Lstm,
    /// This attention's context feeds the next step and the switch.
    feeding: SourceAttention,
    /// The `hybrid` variant has a second attention, which nothing in the loop needs.
    beside: Option<SourceAttention>,
    vocabulary_mode: Readout,
    question_mode: Option<Readout>,
    switch: Linear,
}

/// An attention over the source: plain (equation 5), or aware of distances to the answer (equation
/// 12).
struct SourceAttention {
    layer: Attention,
    /// The position-aware attention has a vector for each distance.
    distances: Option<Table>,
}

/// The g of equations 6, 9 and 14: two layers with a maxout between them.
struct Readout {
    hidden: Linear,
    output: Linear,
    scale: f32,
}

impl Decoder {
    pub fn new(
        config: &HybridConfig,
        vocabulary_size: usize,
        source: &mut dyn weights::WeightSource,
    ) -> Result<Self> {
        if vocabulary_size < QUESTION_WORDS.end {
            return Err(Error::Weights("the vocabulary lacks the question words".into()));
        }
        let &HybridConfig { variant, word_size, hidden_size: hidden, .. } = config;
        let written = config.written(vocabulary_size);
        let spread = Init::Spread(WORD_SPREAD);
        let written_words = source.table(WRITTEN_WORDS, [written, word_size], spread)?;
        let only_read = vocabulary_size - written;
        let read_words = (only_read > 0)
            .then(|| source.table(READ_WORDS, [only_read, word_size], spread))
            .transpose()?;

        let (mut feeding, beside) = match variant {
            Variant::Hybrid if config.feed_position_context => (
                SourceAttention::position_aware(config, source)?,
                Some(SourceAttention::plain(config, source)?),
            ),
            Variant::Hybrid => (
                SourceAttention::plain(config, source)?,
                Some(SourceAttention::position_aware(config, source)?),
            ),
            Variant::PositionAware => (SourceAttention::position_aware(config, source)?, None),
            _ => (SourceAttention::plain(config, source)?, None),
        };
        if config.coverage_attention {
            feeding.layer = feeding.layer.with_coverage(source, "feeding_attention")?;
        }
        let vocabulary_mode = if config.tied_output {
            let weight = source.weight(WRITTEN_WORDS, [written, word_size], spread)?;
            let bias = source.matrix("vocabulary_mode.output.bias", [1, written], Init::Zeros)?;
            Readout {
                hidden: Linear::new(source, "vocabulary_mode.hidden", 2 * hidden, 2 * word_size)?,
                output: Linear { weight, bias },
                scale: TIED_SCALE,
            }
        } else {
            Readout::new(source, "vocabulary_mode", [2 * hidden, hidden / 2, written])?
        };
        let question_sizes = [3 * hidden, config.question_readout_size, QUESTION_WORDS.len()];
        let question_mode = variant
            .has_question_mode()
            .then(|| Readout::new(source, "question_mode", question_sizes))
            .transpose()?;
        Ok(Self {
            bridge: Linear::new(source, "bridge", hidden, hidden)?,
            lstm: Lstm::new(source, "decoder", word_size, 2 * hidden, hidden)?,
            switch: Linear::new(
                source,
                "switch",
                2 * hidden + word_size,
                2 + usize::from(question_mode.is_some()),
            )?,
            config: config.clone(),
            word_tables: std::iter::once(written_words).chain(read_words).collect(),
            feeding,
            beside,
            vocabulary_mode,
            question_mode,
        })
    }

    pub fn device(&self) -> Device {
        self.word_tables[0].device()
    }

    /// Counts the words that can be generated.
    pub fn written(&self) -> usize {
        self.word_tables[0].dims()[0]
    }

    /// Gathers the vectors of these input ids, and of the unknown word.
    pub fn look_up(&self, ids: impl Iterator<Item = usize>) -> Lookup {
        Lookup::new(&self.word_tables, ids.chain([UNKNOWN]))
    }

    /// Takes lists of input ids to their vectors [B, longest, E], with word dropout.
    pub fn embed_words<'a>(
        &self,
        lists: impl Iterator<Item = &'a Vec<usize>>,
        vectors: &Lookup,
        dropout: &mut Dropout,
    ) -> Tensor<3> {
        let mut drop_word =
            |&id: &usize| if dropout.drops(self.config.word_dropout) { UNKNOWN } else { id };
        vectors.get(lists.map(|ids| ids.iter().map(&mut drop_word).collect::<Vec<_>>()))
    }

    /// Makes what every step attends to from an encoder's `states` [B, S, H]. It also returns the
    /// LSTM's first state [B, 1, H].
    pub fn build_memory(
        &self,
        sources: &[&SourceIds],
        states: Tensor<3>,
        dropout: &mut Dropout,
    ) -> (Memory, Tensor<3>) {
        let device = self.device();
        let states = dropout.apply(states, self.config.encoder_dropout);
        let column = |feature: fn(&SourceIds) -> Vec<usize>| {
            padded(sources.iter().map(|source| feature(source)), &device)
        };
        let lengths =
            Lengths::new(sources.iter().map(|source| source.words.len()).collect(), &device);
        let answer = states_at(states.clone(), sources.iter().map(|source| [source.answer.start]));
        let summary = match self.config.start {
            Start::Answer => answer.clone(),
            Start::FinalStates => {
                let half = self.config.hidden_size / 2;
                let last = states_at(
                    states.clone(),
                    sources.iter().map(|source| [source.words.len() - 1]),
                );
                Tensor::cat(
                    vec![
                        last.narrow(2, 0, half),
                        states.clone().narrow(1, 0, 1).narrow(2, half, half),
                    ],
                    2,
                )
            }
        };
        let keys = |attention: &SourceAttention| {
            let distances = attention
                .distances
                .as_ref()
                .map(|table| embed(table, column(SourceIds::distances)));
            attention
                .layer
                .key
                .forward(join(std::iter::once(states.clone()).chain(distances).collect()))
        };
        let feeding_keys = keys(&self.feeding);
        let beside_keys = self.beside.as_ref().map(keys);
        let copies = column(|source| source.copies.clone());
        (
            Memory { lengths, copies, states, answer, feeding_keys, beside_keys },
            tanh(self.bridge.forward(summary)),
        )
    }

    /// Gives the loop of equations 2 to 5.
    pub fn recurrence<'a>(&'a self, memory: &'a Memory) -> Recurrence<'a> {
        Recurrence {
            recurrent: &self.lstm.recurrent,
            attention: &self.feeding.layer,
            key_values: memory.key_values(&memory.feeding_keys),
        }
    }

    /// Computes equations 9, 10 and 14, from the decoder's input `words` [B, T, E], its `states`
    /// [B, T, H] and what they attended to.
    pub fn modes(
        &self,
        memory: &Memory,
        words: Tensor<3>,
        states: Tensor<3>,
        fed: Attended,
        dropout: &mut Dropout,
    ) -> Modes {
        let beside = self.beside.as_ref().zip(memory.beside_keys.as_ref());
        let beside = beside.map_or_else(
            || fed.clone(),
            |(attention, keys)| {
                attention.layer.forward(states.clone(), memory.key_values(keys), None)
            },
        );
        let switch = self.switch.of_joined(vec![fed.context.clone(), states.clone(), words]);
        // With one attention, both names stand for it.
        let (position_aware, plain) =
            if self.feeding.distances.is_some() { (fed, beside) } else { (beside, fed) };

        let favoured = self.question_mode.as_ref().map(|readout| Favoured {
            first: QUESTION_WORDS.start,
            logits: readout.forward(
                vec![memory.answer.clone(), states.clone(), plain.context],
                dropout,
                0.0,
            ),
        });
        let logits = self.vocabulary_mode.forward(
            vec![states, position_aware.context],
            dropout,
            self.config.decoder_dropout,
        );
        let copied = Pointers { ids: memory.copies.clone(), probabilities: position_aware.weights };
        Modes { mixture: Mixture { switch, logits, copied, favoured }, plain: plain.weights }
    }

    /// Computes the modes at every step at once, when each step's `previous` word is given.
    pub fn teacher_force(
        &self,
        memory: &Memory,
        start: Tensor<3>,
        previous: &[Vec<usize>],
        vectors: &Lookup,
        dropout: &mut Dropout,
    ) -> Modes {
        let words = self.embed_words(previous.iter(), vectors, dropout);
        let words = dropout.apply(words, self.config.decoder_dropout);
        let (states, fed) =
            self.recurrence(memory).unroll(self.lstm.input.forward(words.clone()), start);
        self.modes(memory, words, states, fed, dropout)
    }
}

impl SourceAttention {
    fn plain(config: &HybridConfig, source: &mut dyn weights::WeightSource) -> Result<Self> {
        let layer = Attention::new(
            source,
            "plain_attention",
            config.hidden_size,
            config.hidden_size,
            config.attention_size,
        )?;
        Ok(Self { layer, distances: None })
    }

    fn position_aware(
        config: &HybridConfig,
        source: &mut dyn weights::WeightSource,
    ) -> Result<Self> {
        let &HybridConfig { hidden_size, position_size, attention_size, .. } = config;
        Ok(Self {
            layer: Attention::new(
                source,
                "position_attention",
                hidden_size + position_size,
                hidden_size,
                attention_size,
            )?,
            distances: Some(source.table(
                "distances",
                [MAX_DISTANCE + 1, position_size],
                Init::Spread(1.0),
            )?),
        })
    }
}

impl Readout {
    fn new(
        source: &mut dyn weights::WeightSource,
        name: &str,
        [inputs, hidden, outputs]: [usize; 3],
    ) -> Result<Self> {
        Ok(Self {
            hidden: Linear::new(source, &format!("{name}.hidden"), inputs, 2 * hidden)?,
            output: Linear::new(source, &format!("{name}.output"), hidden, outputs)?,
            scale: 1.0,
        })
    }

    fn forward(&self, inputs: Vec<Tensor<3>>, dropout: &mut Dropout, rate: f32) -> Tensor<3> {
        self.output.of_maxout(self.hidden.of_joined(inputs), self.scale, dropout, rate)
    }
}
