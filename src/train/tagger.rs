//! This module is the task that trains the tagger, from sentences that each have some of its
//! labels.

use burn::tensor::{Device, Int, Tensor};

use super::Task;
use crate::{
    corpus::conllu::{Sentence, Word, retokenize},
    error::Result,
    metrics::{Scores, TaggingCounts},
    models::{
        Design,
        tagger::{Features, Tagger, TaggerConfig},
    },
    nn::{dropout::Dropout, softmax::log_probability, tensors::padded},
};

pub struct TaggerTask {
    design: Design<TaggerConfig>,
    /// The sentences that have a tree come first.
    sentences: Vec<Sentence>,
    parsed: usize,
    dev: Vec<Sentence>,
}

fn has_tree(sentence: &Sentence) -> bool {
    sentence.iter().any(|word| word.dependency.is_some())
}

/// Returns sentences as our tokenizer would cut them. A treebank's own cut is kept too, since its
/// test set is scored on that.
pub fn in_our_tokens(sentences: Vec<Sentence>) -> Vec<Sentence> {
    let both_cuts = |sentence: Sentence| {
        let joined = retokenize(&sentence);
        let original =
            Some(sentence).filter(|sentence| has_tree(sentence) && sentence.len() != joined.len());
        original.into_iter().chain([joined])
    };
    sentences.into_iter().flat_map(both_cuts).collect()
}

/// Scores a tagger on the sentences' own tokens.
pub async fn score(tagger: &Tagger, sentences: &[Sentence]) -> Result<Scores> {
    let words: Vec<Vec<&str>> = sentences
        .iter()
        .map(|sentence| sentence.iter().map(|word| word.text.as_str()).collect())
        .collect();
    let mut counts = TaggingCounts::default();
    for (sentence, (tags, tree)) in sentences.iter().zip(tagger.parse(&words).await?) {
        counts.add(sentence, &tags, &tree);
    }
    Ok(counts.scores())
}

impl TaggerTask {
    pub fn new(
        design: Design<TaggerConfig>,
        mut sentences: Vec<Sentence>,
        dev: Vec<Sentence>,
    ) -> Self {
        // A fixed shuffle, so that each epoch's slice of unparsed sentences covers every subject.
        fastrand::Rng::with_seed(0).shuffle(&mut sentences);
        sentences.sort_by_key(|sentence| !has_tree(sentence));
        Self { design, parsed: sentences.partition_point(has_tree), sentences, dev }
    }
}

impl Task for TaggerTask {
    type Architecture = TaggerConfig;
    const TYPICAL_WORDS: f32 = 20.0;

    fn design(&self) -> &Design<TaggerConfig> {
        &self.design
    }

    /// Trees are scarce and model-labelled tags plentiful: each epoch takes the next slice of the
    /// unparsed sentences.
    fn epoch(&self, number: usize) -> Vec<usize> {
        let others = self.sentences.len() - self.parsed;
        let wanted = (self.parsed as f32 * self.design.config.unparsed_ratio).ceil() as usize;
        let taken = if self.parsed == 0 { others } else { others.min(wanted) };
        (0..self.parsed)
            .chain((0..taken).map(|index| self.parsed + (number * taken + index) % others))
            .collect()
    }

    fn size(&self, example: usize) -> [usize; 2] {
        [self.sentences[example].len(), 0]
    }

    fn loss(
        &self,
        model: &Tagger,
        examples: &[usize],
        dropout: &mut Dropout,
    ) -> (Tensor<1>, usize) {
        let network = &model.network;
        let config = &self.design.config;
        let mut sentences: Vec<&Sentence> =
            examples.iter().map(|&index| &self.sentences[index]).collect();
        sentences.sort_by_key(|sentence| !has_tree(sentence));
        let mut see = |word: &Word| {
            let features = self.design.features(&word.text);
            if dropout.drops(config.word_dropout) { features.unknown() } else { features }
        };
        let features: Vec<Vec<Features>> =
            sentences.iter().map(|sentence| sentence.iter().map(&mut see).collect()).collect();
        let states = network.encode(&features, dropout);

        let mut loss =
            cross_entropy(network.pos.forward(states.clone()), &sentences, |word| {
                Some(word.pos?.index())
            }) + cross_entropy(network.entity.forward(states.clone()), &sentences, |word| {
                Some(word.entity?.index())
            }) * config.entity_weight;
        let parsed = &sentences[..sentences.partition_point(|sentence| has_tree(sentence))];
        let lengths: Vec<usize> = parsed.iter().map(|sentence| sentence.len()).collect();
        if let Some(&longest) = lengths.iter().max() {
            let states = states.slice([0..parsed.len(), 0..longest]);
            let head = |word: &Word| Some(word.dependency?.head);
            let heads = Vec::from_iter(
                parsed.iter().map(|words| words.iter().map(|it| head(it).unwrap_or(0)).collect()),
            );
            loss =
                loss + cross_entropy(
                    network.head_logits(states.clone(), &lengths, dropout),
                    parsed,
                    head,
                ) + cross_entropy(network.relation_logits(states, &heads), parsed, |word| {
                    Some(word.dependency?.relation.index())
                });
        }
        (loss, features.iter().map(Vec::len).sum())
    }

    async fn score(&self, model: &Tagger) -> Result<(f64, Scores)> {
        let scores = score(model, &self.dev).await?;
        Ok((scores.values().sum::<f64>() / scores.len().max(1) as f64, scores))
    }
}

/// Returns one value for each word, padded to [sentences, words].
fn column(
    sentences: &[&Sentence],
    value: impl Fn(&Word) -> usize,
    device: &Device,
) -> Tensor<2, Int> {
    padded(sentences.iter().map(|words| words.iter().map(&value).collect::<Vec<_>>()), device)
}

/// Returns the cross-entropy of `logits` [sentences, words, labels], summed over the words that
/// have a label, of shape [1].
fn cross_entropy(
    logits: Tensor<3>,
    sentences: &[&Sentence],
    label: fn(&Word) -> Option<usize>,
) -> Tensor<1> {
    let device = logits.device();
    let is_labelled = column(sentences, |word| label(word).is_some().into(), &device).float();
    (log_probability(logits, column(sentences, |word| label(word).unwrap_or(0), &device))
        * is_labelled)
        .sum()
        .neg()
}
