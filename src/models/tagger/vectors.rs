//! How near words are in meaning, by the tagger's pretrained vectors, which are all of one length.

use super::Tagger;
use crate::{
    error::Result,
    nn::{
        cpu::math::dot,
        tensors::{embed, padded, read},
    },
};

const NEAREST: usize = 30;
/// A rarer word's vector is pieced together, and is near words that are only spelled alike.
const WELL_KNOWN: usize = 10_000;
/// Vectors are made floats in chunks of this many, which stay in the cache.
const CHUNK: usize = 256;

impl Tagger {
    /// Gives the cosine of `word` with each of `others`, where both are known. All are folded.
    pub async fn cosines(&self, word: &str, others: &[&str]) -> Result<Vec<Option<f32>>> {
        let vocabulary = &self.design.vocabulary;
        let Some(id) = vocabulary.get(word) else { return Ok(vec![None; others.len()]) };
        let ids = Vec::from_iter(others.iter().map(|other| vocabulary.id(other)));
        let cosines = others.iter().zip(self.cosines_of_ids(id, &ids).await?);
        Ok(cosines.map(|(other, cosine)| vocabulary.get(other).map(|_| cosine)).collect())
    }

    /// Finds the words nearest to a folded `word`, in their usual spelling, with their cosines.
    pub async fn nearest(&self, word: &str) -> Result<Vec<(&str, f32)>> {
        let vocabulary = &self.design.vocabulary;
        let Some(id) = vocabulary.get(word).filter(|&id| id < WELL_KNOWN) else {
            return Ok(Vec::new());
        };
        let ids = Vec::from_iter(0..vocabulary.len().min(WELL_KNOWN));
        let spellings = vocabulary.spellings().iter().map(String::as_str);
        let mut all = Vec::from_iter(spellings.zip(self.cosines_of_ids(id, &ids).await?));
        all.sort_by(|left, right| right.1.total_cmp(&left.1));
        // The nearest of all is the word itself.
        Ok(all.into_iter().skip(1).take(NEAREST).collect())
    }

    async fn cosines_of_ids(&self, id: usize, others: &[usize]) -> Result<Vec<f32>> {
        let table = &self.network.words;
        let vectors = |ids: &[usize]| read(embed(table, padded([ids], &table.device())));
        let own = vectors(&[id]).await?;
        let squared_length = dot(&own, &own);
        let mut cosines = Vec::with_capacity(others.len());
        for ids in others.chunks(CHUNK) {
            let vectors = vectors(ids).await?;
            let products = vectors.chunks_exact(own.len()).map(|other| dot(&own, other));
            cosines.extend(products.map(|product| product / squared_length));
        }
        Ok(cosines)
    }
}
