//! The checker: BERT reads a question and a few sentences. One layer finds the answer, and another
//! judges the question.

use std::{collections::HashSet, ops::Range};

use burn::tensor::{Tensor, activation::sigmoid};
use serde::{Deserialize, Serialize};

use super::{Architecture, Design, Model, vocabulary::Vocabulary};
use crate::{
    error::Result,
    nn::{
        bert::{Bert, BertConfig, Sequence, SpecialToken},
        device::map_by_length,
        dropout::Dropout,
        linear::Linear,
        softmax::softmax,
        tensors::{MASKED_LOGIT, embed, floats, padded, padding_mask, read},
        weights::{Init, WeightSource},
    },
    text::words::{fold, is_content_word, is_word, rough_stem},
};

const MAX_QUESTION_PIECES: usize = 48;
const MAX_PIECES: usize = 192;
const MAX_WORD_PIECES: usize = 6;
const MAX_ANSWER_WORDS: usize = 30;
const BATCH_SIZE: usize = 8;

pub type Checker = Model<CheckerConfig>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckerConfig {
    pub encoder: BertConfig,
}

pub struct Network {
    bert: Bert,
    /// [3, W], by [`CheckerInput::echoes`].
    echo_marks: Tensor<2>,
    edges: Linear,
    verdicts: Linear,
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
            echo_marks: source.matrix("echo_marks", [3, width], Init::Zeros)?,
            edges: Linear::new(source, "edges", width, 2)?,
            verdicts: Linear::new(source, "verdicts", width, 2)?,
        })
    }
}

/// A question and its text, as ids.
pub struct CheckerInput {
    sequence: Sequence,
    /// For each piece: 1 if the other of the two has its word, and 2 if it has it after the same
    /// word.
    echoes: Vec<usize>,
    /// Where each of the text's words begins, and where the last one ends. Words that did not fit
    /// have none.
    offsets: Vec<usize>,
}

impl CheckerInput {
    pub fn len(&self) -> usize {
        self.sequence.ids.len()
    }

    /// The first and last piece of some of the text's `words`, if they fit.
    pub fn edges(&self, words: &Range<usize>) -> Option<[usize; 2]> {
        Some([*self.offsets.get(words.start)?, self.offsets.get(words.end)? - 1])
    }
}

impl Design<CheckerConfig> {
    pub fn input(&self, question: &[impl AsRef<str>], text: &[impl AsRef<str>]) -> CheckerInput {
        let question = Vec::from_iter(question.iter().map(|word| fold(word.as_ref())));
        let text = Vec::from_iter(text.iter().map(|word| fold(word.as_ref())));
        let asked = self.pieces(&question, &text);
        let told = self.pieces(&text, &question);
        let asked: Vec<_> = asked.concat().into_iter().take(MAX_QUESTION_PIECES).collect();
        let mut offsets = vec![asked.len() + 2];
        let limit = MAX_PIECES.min(self.config.encoder.positions);
        let ends = told.iter().scan(offsets[0], |end, word| {
            *end += word.len();
            Some(*end)
        });
        offsets.extend(ends.take_while(|&end| end < limit).collect::<Vec<_>>());
        let (first, first_echoes): (Vec<_>, Vec<_>) = asked.into_iter().unzip();
        let (second, second_echoes): (Vec<_>, Vec<_>) =
            told[..offsets.len() - 1].concat().into_iter().unzip();
        CheckerInput {
            sequence: Sequence::new(&self.vocabulary.pieces, &first, &second),
            echoes: [&[0], &first_echoes[..], &[0], &second_echoes, &[0]].concat(),
            offsets,
        }
    }

    /// The pieces of each of `words`, at least one, and their echoes in `other`.
    fn pieces(&self, words: &[String], other: &[String]) -> Vec<Vec<(usize, usize)>> {
        let pieces = &self.vocabulary.pieces;
        let stems: HashSet<&str> = other
            .iter()
            .filter(|word| is_content_word(word))
            .map(|word| rough_stem(word))
            .collect();
        let of_word = |(at, word): (usize, &String)| {
            let follows_same = at > 0 && other.windows(2).any(|pair| *pair == words[at - 1..=at]);
            let echo = if follows_same { 2 } else { usize::from(stems.contains(rough_stem(word))) };
            let mut ids = pieces.tokenize(word, self.config.encoder.cased);
            ids.resize(ids.len().clamp(1, MAX_WORD_PIECES), pieces.special(SpecialToken::Unk));
            ids.into_iter().map(|id| (id, echo)).collect()
        };
        words.iter().enumerate().map(of_word).collect()
    }
}

pub struct Logits {
    /// [B, 2, S]: for the answer's first piece, and its last. The first place stands for no answer.
    pub edges: Tensor<3>,
    /// [B, 2]: for [`Prediction::sound`] and [`Prediction::useful`].
    pub verdicts: Tensor<2>,
}

/// What the checker makes of an [`CheckerInput`]. All are probabilities.
pub struct Prediction {
    /// That the answer begins at each of the text's words, and that it ends there.
    starts: Vec<f32>,
    ends: Vec<f32>,
    /// That the question is well formed and true to the text.
    pub sound: f32,
    /// That, if it is, it is also clear by itself and more than an echo.
    pub useful: f32,
}

impl Prediction {
    fn answers(&self) -> impl Iterator<Item = (Range<usize>, f32)> {
        (0..self.starts.len()).flat_map(move |first| {
            let lasts = first..self.ends.len().min(first + MAX_ANSWER_WORDS);
            lasts.map(move |last| (first..last + 1, self.starts[first] * self.ends[last]))
        })
    }

    /// The likeliest answer.
    pub fn answer(&self) -> Option<(Range<usize>, f32)> {
        self.answers().max_by(|left, right| left.1.total_cmp(&right.1))
    }

    /// The F1 with the words `key` of `text` that an answer can be expected to have.
    pub fn agreement(&self, text: &[impl AsRef<str>], key: &Range<usize>) -> f32 {
        let text = Vec::from_iter(text.iter().map(|word| fold(word.as_ref())));
        let likely = self.answers().filter(|(_, probability)| *probability > 1e-4);
        likely
            .map(|(words, probability)| probability * overlap(&text[words], &text[key.clone()]))
            .sum()
    }
}

/// SQuAD's F1 of two answers' folded words.
pub fn overlap(found: &[String], key: &[String]) -> f32 {
    let counts = |word: &&String| is_word(word) && !matches!(word.as_str(), "a" | "an" | "the");
    let [mut found, key] = [found, key].map(|words| Vec::from_iter(words.iter().filter(counts)));
    let total = found.len() + key.len();
    let shared = key
        .iter()
        .filter_map(|word| Some(found.swap_remove(found.iter().position(|it| it == word)?)))
        .count();
    2.0 * shared as f32 / total.max(1) as f32
}

impl Checker {
    pub fn logits(&self, exams: &[&CheckerInput], dropout: &mut Dropout) -> Logits {
        let network = &self.network;
        let device = self.network.bert.device();
        let marks =
            embed(&network.echo_marks, padded(exams.iter().map(|input| &input.echoes), &device));
        let states = network.bert.forward(
            &Vec::from_iter(exams.iter().map(|it| &it.sequence)),
            Some(marks),
            dropout,
        );
        let [rows, width, _] = states.dims();

        let outside_text = exams.iter().flat_map(|input| {
            (0..width).map(|at| {
                MASKED_LOGIT
                    * f32::from(at > 0 && !(input.sequence.second..input.len() - 1).contains(&at))
            })
        });
        let penalty = floats(outside_text.collect(), [rows, 1, width], &device);
        let asked = padding_mask(
            &Vec::from_iter(exams.iter().map(|input| input.sequence.second)),
            width,
            &device,
        );
        let shares = (asked.clone() / asked.sum_dim(1)).unsqueeze_dim(2);
        Logits {
            edges: network.edges.forward(states.clone()).swap_dims(1, 2) + penalty,
            verdicts: (network.verdicts.forward(states) * shares).sum_dim(1).squeeze_dim(1),
        }
    }

    pub async fn examine(&self, exams: &[CheckerInput]) -> Result<Vec<Prediction>> {
        let examine = async |batch: &[&CheckerInput]| {
            let Logits { edges, verdicts } = self.logits(batch, &mut Dropout::off());
            let width = edges.dims()[2];
            let edges = read(softmax(edges)).await?;
            let verdicts = read(sigmoid(verdicts)).await?;
            let finding =
                |((input, edges), verdicts): ((&&CheckerInput, &[f32]), &[f32])| Prediction {
                    starts: input.offsets.windows(2).map(|word| edges[word[0]]).collect(),
                    ends: input.offsets.windows(2).map(|word| edges[width + word[1] - 1]).collect(),
                    sound: verdicts[0],
                    useful: verdicts[1],
                };
            Ok(batch
                .iter()
                .zip(edges.chunks(2 * width))
                .zip(verdicts.chunks(2))
                .map(finding)
                .collect())
        };
        map_by_length(&self.network.bert.device(), exams, BATCH_SIZE, CheckerInput::len, examine)
            .await
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        models::testing::{design, words},
        nn::{device::cpu, testing::assert_close},
    };

    #[test]
    fn an_exam_marks_shared_words_and_leaves_out_what_does_not_fit() {
        let design = design(CheckerConfig { encoder: BertConfig::TINY });
        let input =
            design.input(&words("Who founded the guild ?"), &words("Ilsa founded the guild ."));
        assert_eq!(input.echoes, [0, 0, 1, 2, 2, 0, 0, 0, 1, 2, 2, 0, 0]);
        assert_eq!(input.edges(&(2..4)), Some([9, 10]));
        let long = design.input(&["guild"; 100], &["guild"; 100]);
        assert_eq!((long.len(), long.edges(&(90..91))), (BertConfig::TINY.positions, None));
    }

    #[test]
    fn a_finding_does_not_depend_on_its_batch() {
        let design = design(CheckerConfig { encoder: BertConfig::TINY });
        let checker = design.build(&design.initialise(1, &cpu()).unwrap()).unwrap();
        let exams = ["Ilsa left .", "Ilsa Varn founded the guild in 1604 ."]
            .map(|text| design.input(&words("Who founded the guild ?"), &words(text)));
        let [alone, padded] = [&[&exams[0]][..], &[&exams[0], &exams[1]]].map(|batch| {
            let Logits { edges, verdicts } = checker.logits(batch, &mut Dropout::off());
            let edges = softmax(edges).narrow(2, 0, exams[0].len()).flatten::<2>(1, 2);
            crate::nn::testing::values(Tensor::cat(vec![edges, verdicts], 1).narrow(0, 0, 1))
        });
        assert_close(&alone, &padded, 1e-5);
    }

    #[test]
    fn agreement_is_the_expected_f1_with_the_key() {
        let finding = Prediction {
            starts: vec![0.0, 0.5, 0.5],
            ends: vec![0.0, 0.0, 1.0],
            sound: 1.0,
            useful: 1.0,
        };
        assert_close(
            &[finding.agreement(&["the", "Mill", "Board"], &(0..3))],
            &[0.5 + 0.5 * 2.0 / 3.0],
            1e-6,
        );
    }
}
