//! From pieces to a state for each word. W is BERT's width, and H the decoder's.

use burn::tensor::Tensor;

use super::{SiriConfig, fusion::Fusion, input::Input};
use crate::{
    error::Result,
    models::{
        Design,
        generator::Prompt,
        hybrid::{Decoder, Encoder, HybridConfig, PointerEncoder, SourceIds},
    },
    nn::{
        bert::Bert,
        dropout::Dropout,
        linear::Linear,
        lookup::Lookup,
        self_attention::AttentionMask,
        tensors::{embed, padded, states_at},
        weights::{self, Init},
    },
};

pub struct Network {
    bert: Bert,
    /// [2, W]: an embedding for pieces outside the answer, and one for those inside it.
    answer_marks: Option<Tensor<2>>,
    fusion: Fusion,
    syntax_mask: bool,
    /// The modelling layer is the hybrid's BiLSTM, with the layer that adds the fused states to its
    /// word vectors.
    modelling: Option<(Encoder, Linear)>,
    to_decoder: Linear,
    decoder: Decoder,
}

impl Network {
    pub fn new(
        config: &SiriConfig,
        vocabulary_size: usize,
        source: &mut dyn weights::WeightSource,
    ) -> Result<Self> {
        let width = config.encoder.width;
        let &HybridConfig { word_size, hidden_size, .. } = &config.decoder;
        let modelling = match config.modelling_layer {
            true => Some((
                Encoder::new(&config.decoder, source)?,
                Linear::silent(source, "to_modelling", width, word_size)?,
            )),
            false => None,
        };
        // Beside the BiLSTM, BERT's share starts at zero, so that what a trained hybrid knows is
        // not drowned.
        let to_decoder = if config.modelling_layer { Linear::silent } else { Linear::new };
        Ok(Self {
            bert: Bert::new(&config.encoder, source)?,
            answer_marks: config
                .answer_embedding
                .then(|| source.matrix("answer_marks", [2, width], Init::Zeros))
                .transpose()?,
            fusion: Fusion::new(&config.encoder, source)?,
            syntax_mask: config.syntax_mask,
            modelling,
            to_decoder: to_decoder(source, "to_writer", width, hidden_size)?,
            decoder: Decoder::new(&config.decoder, vocabulary_size, source)?,
        })
    }

    /// Computes equations 1 to 4. A word's state [B, S, W] is its first piece's.
    fn fused(&self, inputs: &[&Input], dropout: &mut Dropout) -> Tensor<3> {
        let device = self.bert.device();
        let sequences = Vec::from_iter(inputs.iter().map(|input| &input.sequence));
        let marks =
            |table| embed(table, padded(inputs.iter().map(|input| input.answer_marks()), &device));
        let states = self.bert.forward(&sequences, self.answer_marks.as_ref().map(marks), dropout);
        let syntax = AttentionMask {
            lengths: sequences.iter().map(|sequence| sequence.ids.len()).collect(),
            masks: self
                .syntax_mask
                .then(|| inputs.iter().map(|input| input.syntax_mask()).collect()),
        };
        let firsts = inputs.iter().map(|input| &input.offsets[..input.source.words.len()]);
        states_at(self.fusion.forward(states, &syntax, dropout), firsts)
    }
}

impl PointerEncoder for SiriConfig {
    type Input = Input;
    const LENGTH_BAND: usize = 4;
    const GPU_BATCH_SIZE: usize = 32;

    fn settings(&self) -> &HybridConfig {
        &self.decoder
    }

    fn input(design: &Design<Self>, prompt: &Prompt) -> Input {
        Input::new(design, prompt)
    }

    fn source(input: &Input) -> &SourceIds {
        &input.source
    }

    fn length(input: &Input) -> usize {
        input.sequence.ids.len()
    }

    fn decoder(network: &Network) -> &Decoder {
        &network.decoder
    }

    fn states(
        network: &Network,
        inputs: &[&Input],
        vectors: &Lookup,
        dropout: &mut Dropout,
    ) -> Tensor<3> {
        let fused = network.fused(inputs, dropout);
        let states = network.to_decoder.forward(fused.clone());
        let Some((lstm, to_lstm)) = &network.modelling else { return states };
        let sources: Vec<&SourceIds> = inputs.iter().map(|input| &input.source).collect();
        let words = network.decoder.embed_words(
            sources.iter().map(|source| &source.words),
            vectors,
            dropout,
        );
        states + lstm.forward(&sources, words + to_lstm.forward(fused), dropout)
    }
}
