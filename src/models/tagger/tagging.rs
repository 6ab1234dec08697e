//! From the network's logits to tags and trees.

use burn::tensor::Tensor;

use super::{Tagger, tree::best_tree};
use crate::{
    error::Result,
    nn::{device::map_by_length, dropout::Dropout, tensors::read},
    text::tags::{Dependency, EntityTag, Pos, Relation, Tag},
};

const BATCH_SIZE: usize = 48;

impl Tagger {
    /// Tags each word. No sentence may be empty.
    pub async fn tag(&self, sentences: &[Vec<&str>]) -> Result<Vec<Vec<Tag>>> {
        let tag_batch = async |batch: &[&Vec<&str>]| {
            let (states, lengths) = self.encode(batch);
            self.tags(states, &lengths).await
        };
        map_by_length(&self.network.device(), sentences, BATCH_SIZE, Vec::len, tag_batch).await
    }

    /// Gives each sentence its tags and a projective tree. The time is cubic in a sentence's
    /// length.
    pub async fn parse(&self, sentences: &[Vec<&str>]) -> Result<Vec<(Vec<Tag>, Vec<Dependency>)>> {
        let parse_batch = async |batch: &[&Vec<&str>]| {
            let (states, lengths) = self.encode(batch);
            let tags = self.tags(states.clone(), &lengths).await?;
            Ok(tags.into_iter().zip(self.trees(states, &lengths).await?).collect())
        };
        map_by_length(&self.network.device(), sentences, BATCH_SIZE, Vec::len, parse_batch).await
    }

    fn encode(&self, batch: &[&Vec<&str>]) -> (Tensor<3>, Vec<usize>) {
        let features: Vec<Vec<_>> = batch
            .iter()
            .map(|words| words.iter().map(|word| self.design.features(word)).collect())
            .collect();
        (
            self.network.encode(&features, &mut Dropout::off()),
            features.iter().map(Vec::len).collect(),
        )
    }

    async fn tags(&self, states: Tensor<3>, lengths: &[usize]) -> Result<Vec<Vec<Tag>>> {
        let pos = decode(self.network.pos.forward(states.clone()), lengths, best_labels).await?;
        let entities =
            decode(self.network.entity.forward(states), lengths, best_entity_tags).await?;
        let tag = |(pos, entity)| Tag { pos: Pos::from_index(pos), entity };
        Ok(pos
            .into_iter()
            .zip(entities)
            .map(|(pos, entities)| pos.into_iter().zip(entities).map(tag).collect())
            .collect())
    }

    async fn trees(&self, states: Tensor<3>, lengths: &[usize]) -> Result<Vec<Vec<Dependency>>> {
        let logits = self.network.head_logits(states.clone(), lengths, &mut Dropout::off());
        let heads =
            decode(logits, lengths, |words| best_tree(words.len(), |word, head| words[word][head]))
                .await?;
        let relations = self.network.relation_logits(states, &heads);
        let dependency =
            |(head, relation)| Dependency { head, relation: Relation::from_index(relation) };
        let sentences = heads.into_iter().zip(decode(relations, lengths, best_labels).await?);
        Ok(sentences
            .map(|(heads, relations)| heads.into_iter().zip(relations).map(dependency).collect())
            .collect())
    }
}

/// Hands each sentence's rows of `logits` [B, S, labels] to `choose`.
async fn decode<T>(
    logits: Tensor<3>,
    lengths: &[usize],
    choose: impl Fn(&[&[f32]]) -> T,
) -> Result<Vec<T>> {
    let [_, width, labels] = logits.dims();
    let logits = read(logits).await?;
    let sentences = logits.chunks(width * labels).zip(lengths);
    Ok(sentences
        .map(|(rows, &length)| choose(&rows.chunks(labels).take(length).collect::<Vec<_>>()))
        .collect())
}

fn argmax(scores: &[f32]) -> usize {
    (0..scores.len()).max_by(|&left, &right| scores[left].total_cmp(&scores[right])).unwrap_or(0)
}

fn best_labels(words: &[&[f32]]) -> Vec<usize> {
    words.iter().map(|logits| argmax(logits)).collect()
}

/// Finds the best run of tags in which every `Inside` continues an entity of its own type, by
/// Viterbi's algorithm. Only an `Inside` is constrained, so every other tag follows the best tag so
/// far.
fn best_entity_tags(words: &[&[f32]]) -> Vec<EntityTag> {
    let mut totals = [f32::NEG_INFINITY; EntityTag::COUNT];
    totals[EntityTag::Outside.index()] = 0.0;
    let mut steps = Vec::new();
    for logits in words {
        let best = argmax(&totals);
        let previous: [usize; EntityTag::COUNT] =
            std::array::from_fn(|tag| match EntityTag::from_index(tag) {
                EntityTag::Inside(entity) => Some(EntityTag::Begin(entity).index())
                    .filter(|&begin| totals[begin] >= totals[tag])
                    .unwrap_or(tag),
                _ => best,
            });
        totals = std::array::from_fn(|tag| totals[previous[tag]] + logits[tag]);
        steps.push(previous);
    }
    let mut tags = Vec::new();
    let mut tag = argmax(&totals);
    for previous in steps.iter().rev() {
        tags.push(EntityTag::from_index(tag));
        tag = previous[tag];
    }
    tags.reverse();
    tags
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entity_keeps_one_type_and_has_a_beginning() {
        let tag = |name| EntityTag::named(name).unwrap();
        let logits = [
            [("I-ORG", 9.0), ("O", 1.0)],
            [("B-GPE", 3.0), ("B-ORG", 2.0)],
            [("I-ORG", 4.0), ("I-GPE", 1.0)],
        ]
        .map(|scores| {
            let mut logits = [-20.0; EntityTag::COUNT];
            scores.into_iter().for_each(|(name, score)| logits[tag(name).index()] = score);
            logits
        });
        assert_eq!(
            best_entity_tags(&logits.each_ref().map(|row| &row[..])),
            ["O", "B-ORG", "I-ORG"].map(tag)
        );
    }
}
