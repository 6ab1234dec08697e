//! Whether two questions ask the same: BERT reads both, and one layer judges its `[CLS]` state.

use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use super::{Architecture, Design, Model, vocabulary::Vocabulary};
use crate::{
    error::Result,
    nn::{
        bert::{Bert, BertConfig, Sequence},
        device::map_by_length,
        dropout::Dropout,
        linear::Linear,
        softmax::softmax,
        tensors::read,
        weights::WeightSource,
    },
    text::words::fold,
};

const MAX_QUESTION_PIECES: usize = 60;
const BATCH_SIZE: usize = 32;

pub type Classifier = Model<ParaphraseConfig>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ParaphraseConfig {
    pub encoder: BertConfig,
}

pub struct Network {
    bert: Bert,
    head: Linear,
}

impl Architecture for ParaphraseConfig {
    const NAME: &str = "paraphrase";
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
        let head = Linear::new(source, "judge", self.encoder.width, 2)?;
        Ok(Network { bert: Bert::new(&self.encoder, source)?, head })
    }
}

impl Design<ParaphraseConfig> {
    /// Makes BERT's input from two questions' words. They are folded, as a generator's are.
    pub fn pair(&self, questions: [&[String]; 2]) -> Sequence {
        let pieces = &self.vocabulary.pieces;
        let [first, second] = questions.map(|words| {
            let ids = words
                .iter()
                .flat_map(|word| pieces.tokenize(&fold(word), self.config.encoder.cased));
            Vec::from_iter(ids.take(MAX_QUESTION_PIECES))
        });
        Sequence::new(pieces, &first, &second)
    }
}

impl Classifier {
    /// Gives the logits [B, 1, 2] that a pair asks different things, and that it asks the same.
    pub fn logits(&self, pairs: &[&Sequence], dropout: &mut Dropout) -> Tensor<3> {
        self.network.head.forward(self.network.bert.forward(pairs, None, dropout).narrow(1, 0, 1))
    }

    /// Gives the probability that each pair asks the same.
    pub async fn sameness(&self, pairs: &[Sequence]) -> Result<Vec<f32>> {
        let classify = async |batch: &[&Sequence]| {
            read(softmax(self.logits(batch, &mut Dropout::off())).narrow(2, 1, 1)).await
        };
        map_by_length(
            &self.network.bert.device(),
            pairs,
            BATCH_SIZE,
            |pair| pair.ids.len(),
            classify,
        )
        .await
    }
}
