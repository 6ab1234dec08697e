//! The checker: one BERT that chooses what to ask about, and judges questions and wrong options.
//!
//! Every task is a pair of texts with some spans of interest, so one forward pass serves them all.
//! A question's key is never marked in the encoder's input. The answer head must find it unaided,
//! which makes that head a second opinion, and only the span head then looks at the key.

mod input;
mod passages;
mod prediction;
#[cfg(test)]
mod tests;

use std::ops::Range;

use burn::tensor::{Device, Tensor, activation::sigmoid};
use serde::{Deserialize, Serialize};

pub use self::{
    input::CheckerInput,
    passages::{Passage, is_heading, passages},
    prediction::{Aspect, Aspects, Edges, Prediction, overlap},
};
use super::{Architecture, Model, vocabulary::Vocabulary};
use crate::{
    error::Result,
    nn::{
        bert::{Bert, BertConfig},
        device::map_by_length,
        dropout::Dropout,
        linear::{Linear, gelu, matmul},
        softmax::softmax,
        tensors::{MASKED_LOGIT, embed, floats, padded, padding_mask, read},
        weights::{Init, WeightSource},
    },
};

const BATCH_SIZE: usize = 8;
const SPAN_HIDDEN_SIZE: usize = 128;

pub type Checker = Model<CheckerConfig>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckerConfig {
    pub encoder: BertConfig,
    /// Whether it has the heads for sentences, keys and options, which only rated sentences teach.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub span_heads: bool,
}

pub struct Network {
    bert: Bert,
    /// [3, H], by [`input::Match`].
    match_embeddings: Tensor<2>,
    answer_edges: Linear,
    verdicts: Linear,
    span_heads: Option<SpanHeads>,
}

struct SpanHeads {
    /// [4, H], by [`input::Role`].
    role_embeddings: Tensor<2>,
    key_edges: Linear,
    hidden: Linear,
    aspects: Linear,
}

impl Architecture for CheckerConfig {
    const NAME: &str = "checker";
    const WORD_TABLES: &[&str] = &[];
    type Network = Network;

    fn word_size(&mut self) -> Option<&mut usize> {
        None
    }

    fn check(&self) -> Result<()> {
        self.encoder.check()
    }

    fn network(&self, vocabulary: &Vocabulary, source: &mut dyn WeightSource) -> Result<Network> {
        self.encoder.check_pieces(&vocabulary.pieces)?;
        let width = self.encoder.width;
        Ok(Network {
            bert: Bert::new(&self.encoder, source)?,
            match_embeddings: source.matrix("echo_marks", [3, width], Init::Zeros)?,
            answer_edges: Linear::new(source, "edges", width, 2)?,
            verdicts: Linear::new(source, "verdicts", width, 2)?,
            span_heads: self.span_heads.then(|| SpanHeads::new(source, width)).transpose()?,
        })
    }
}

impl SpanHeads {
    fn new(source: &mut dyn WeightSource, width: usize) -> Result<Self> {
        Ok(Self {
            role_embeddings: source.matrix("role_embeddings", [4, width], Init::Zeros)?,
            key_edges: Linear::new(source, "key_edges", width, 2)?,
            hidden: Linear::new(source, "span_hidden", 3 * width, SPAN_HIDDEN_SIZE)?,
            aspects: Linear::new(source, "span_aspects", SPAN_HIDDEN_SIZE, Aspect::COUNT)?,
        })
    }

    /// `states` are [B, S, H].
    fn forward(&self, inputs: &[&CheckerInput], states: Tensor<3>) -> SpanLogits {
        let [_, length, _] = states.dims();
        let device = states.device();
        let count = inputs.iter().map(|input| input.spans.len()).max().unwrap_or(0).max(1);
        let spans = inputs.iter().flat_map(|input| {
            (0..count).map(|index| input.spans.get(index).cloned().unwrap_or_default())
        });
        let anchors = inputs.iter().flat_map(|input| vec![input.anchor.clone(); count]);
        let shape = [inputs.len(), count, length];
        let spans = matmul(mean_pooling(spans, shape, &device), states.clone());
        let anchors = matmul(mean_pooling(anchors, shape, &device), states.clone());
        let features = Tensor::cat(vec![spans.clone() * anchors.clone(), spans, anchors], 2);
        SpanLogits {
            // Few pieces are the edge of a key, and the shift spares the bias a long way down.
            key_edges: self.key_edges.forward(states).swap_dims(1, 2) - 4.0,
            aspects: self.aspects.forward(gelu(self.hidden.forward(features))),
        }
    }
}

/// The weights [B, R, S] that average the states of each of B × R `spans`.
fn mean_pooling(
    spans: impl Iterator<Item = Range<usize>>,
    shape: [usize; 3],
    device: &Device,
) -> Tensor<3> {
    let weights = spans.flat_map(|span| {
        (0..shape[2]).map(move |at| f32::from(span.contains(&at)) / span.len().max(1) as f32)
    });
    floats(weights.collect(), shape, device)
}

pub struct Logits {
    /// [B, 2, S]: of the answer's first piece, and of its last. `[CLS]` stands for no answer.
    pub answer_edges: Tensor<3>,
    /// [B, 2]: of [`Prediction::sound`] and [`Prediction::clear`].
    pub verdicts: Tensor<2>,
    pub spans: Option<SpanLogits>,
}

pub struct SpanLogits {
    /// [B, 2, S]: that a piece is the first of a teacher's key, and that it is the last.
    pub key_edges: Tensor<3>,
    /// [B, R, A]: each span's [`Aspect`]s.
    pub aspects: Tensor<3>,
}

impl Checker {
    pub fn has_span_heads(&self) -> bool {
        self.network.span_heads.is_some()
    }

    pub fn logits(&self, inputs: &[&CheckerInput], dropout: &mut Dropout) -> Logits {
        let network = &self.network;
        let device = network.bert.device();
        let matches = padded(inputs.iter().map(|input| &input.matches), &device);
        let mut added = embed(&network.match_embeddings, matches);
        if let Some(heads) = &network.span_heads {
            let roles = padded(inputs.iter().map(|input| &input.roles), &device);
            added = added + embed(&heads.role_embeddings, roles);
        }
        let sequences = Vec::from_iter(inputs.iter().map(|input| &input.sequence));
        let states = network.bert.forward(&sequences, Some(added), dropout);
        let [rows, length, _] = states.dims();

        let outside_text = inputs.iter().flat_map(|input| {
            let text = input.sequence.second..input.len() - 1;
            (0..length).map(move |at| MASKED_LOGIT * f32::from(at > 0 && !text.contains(&at)))
        });
        let bias = floats(outside_text.collect(), [rows, 1, length], &device);
        let first_lengths = Vec::from_iter(inputs.iter().map(|input| input.sequence.second));
        let in_first = padding_mask(&first_lengths, length, &device);
        let pooling = (in_first.clone() / in_first.sum_dim(1)).unsqueeze_dim(2);
        let verdicts = network.verdicts.forward(states.clone()) * pooling;
        Logits {
            answer_edges: network.answer_edges.forward(states.clone()).swap_dims(1, 2) + bias,
            verdicts: verdicts.sum_dim(1).squeeze_dim(1),
            spans: network.span_heads.as_ref().map(|heads| heads.forward(inputs, states)),
        }
    }

    pub async fn predict(&self, inputs: &[CheckerInput]) -> Result<Vec<Prediction>> {
        let predict = async |batch: &[&CheckerInput]| self.predict_batch(batch).await;
        map_by_length(&self.network.bert.device(), inputs, BATCH_SIZE, CheckerInput::len, predict)
            .await
    }

    async fn predict_batch(&self, batch: &[&CheckerInput]) -> Result<Vec<Prediction>> {
        let logits = self.logits(batch, &mut Dropout::off());
        let answer_edges = read(softmax(logits.answer_edges)).await?;
        let verdicts = read(sigmoid(logits.verdicts)).await?;
        let (key_edges, aspects) = match logits.spans {
            Some(it) => (read(sigmoid(it.key_edges)).await?, read(sigmoid(it.aspects)).await?),
            None => Default::default(),
        };
        let prediction = |(index, input): (usize, &&CheckerInput)| {
            let row = |all: &[f32]| {
                all[index * all.len() / batch.len()..][..all.len() / batch.len()].to_vec()
            };
            let aspects = row(&aspects);
            let of_spans = input.spans.iter().zip(aspects.as_chunks().0);
            Prediction {
                answer: Edges::of_words(input, &row(&answer_edges)),
                keys: Edges::of_words(input, &row(&key_edges)),
                sound: verdicts[2 * index],
                clear: verdicts[2 * index + 1],
                spans: of_spans
                    .map(|(span, it)| (!span.is_empty()).then_some(Aspects(*it)))
                    .collect(),
            }
        };
        Ok(batch.iter().enumerate().map(prediction).collect())
    }
}
