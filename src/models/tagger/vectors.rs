//! How near words are in meaning, by the tagger's pretrained vectors, which are all of one length.

use super::Tagger;
use crate::{
    error::Result,
    nn::{
        linear::project,
        tensors::{embed, padded, read},
    },
};

const NEAREST: usize = 30;
/// A rarer word's vector is pieced together, and is near words that are only spelled alike.
const WELL_KNOWN: usize = 10_000;

impl Tagger {
    /// The cosine of `word` with each of `others`, where it knows both. All are folded.
    pub async fn cosines(&self, word: &str, others: &[&str]) -> Result<Vec<Option<f32>>> {
        let vocabulary = &self.design.vocabulary;
        let table = &self.network.words;
        let Some(id) = vocabulary.get(word) else { return Ok(vec![None; others.len()]) };
        let ids = Vec::from_iter(others.iter().map(|other| vocabulary.id(other)).chain([id]));
        let vectors = embed(table, padded([ids], &table.device()));
        let products = read(project(vectors, &table.clone().narrow(0, id, 1))).await?;
        Ok(others
            .iter()
            .zip(&products)
            .map(|(other, it)| vocabulary.get(other).map(|_| it / products[others.len()]))
            .collect())
    }

    /// The words nearest to a folded `word`, in their usual spelling, with their cosines.
    pub async fn nearest(&self, word: &str) -> Result<Vec<(&str, f32)>> {
        let vocabulary = &self.design.vocabulary;
        let table = &self.network.words;
        let Some(id) = vocabulary.get(word).filter(|&id| id < WELL_KNOWN) else {
            return Ok(Vec::new());
        };
        let products =
            read(project(table.clone().unsqueeze(), &table.clone().narrow(0, id, 1))).await?;
        let mut all = Vec::from_iter(
            vocabulary
                .spellings()
                .iter()
                .zip(&products)
                .map(|(word, it)| (word.as_str(), it / products[id])),
        );
        all.truncate(WELL_KNOWN);
        all.sort_by(|left, right| right.1.total_cmp(&left.1));
        Ok(all.into_iter().skip(1).take(NEAREST).collect())
    }
}
