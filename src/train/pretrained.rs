//! This module starts weights from pretrained vectors, or from another model's.

use crate::{
    corpus::vectors::Vectors,
    error::Result,
    models::{Architecture, hybrid::HybridConfig, vocabulary::WORD_SPREAD},
    nn::{
        tensors::{floats, read},
        weights::Weights,
    },
};

/// Overwrites the rows of `tables`, which hold the vocabulary in order, with the leading columns of
/// `vectors`. Each row is scaled to the length of a random one, which a word without a vector
/// keeps.
pub async fn fill_tables(weights: &mut Weights, tables: &[&str], vectors: &Vectors) -> Result<()> {
    let mut first_id = 0;
    for name in tables {
        let Some(table) = weights.get_mut(*name) else { continue };
        let shape @ [words, width] = table.dims();
        let mut values = read(table.clone()).await?;
        for (id, row) in (first_id..).zip(values.chunks_exact_mut(width)) {
            if let Some(vector) = vectors.rows.get(&id) {
                let spread = (vector[..width].iter().map(|value| value * value).sum::<f32>()
                    / width as f32)
                    .sqrt();
                row.iter_mut()
                    .zip(vector)
                    .for_each(|(cell, value)| *cell = value * WORD_SPREAD / spread.max(1e-6));
            }
        }
        *table = floats(values, shape, &table.device());
        first_id += words;
    }
    Ok(())
}

/// Replaces each of `weights` that a `hybrid` has in the same shape.
pub fn inherit(weights: &mut Weights, hybrid: &Weights) -> Inherited {
    let mut inherited = Inherited { matrices: 0, has_vectors: false };
    for (name, weight) in weights {
        let (Some(old), [rows, columns]) = (hybrid.get(name), weight.dims()) else { continue };
        // The rarest words and the question-word mode come last, and can be left behind.
        let is_table = HybridConfig::WORD_TABLES.last() == Some(&name.as_str());
        let old = match name.as_str() {
            "switch.bias" if old.dims()[1] > columns => old.clone().narrow(1, 0, columns),
            _ if (is_table || name == "switch.weight") && old.dims()[0] > rows => {
                old.clone().narrow(0, 0, rows)
            }
            _ => old.clone(),
        };
        if old.dims() == [rows, columns] {
            *weight = old;
            inherited.matrices += 1;
            inherited.has_vectors |= is_table;
        }
    }
    inherited
}

/// `Inherited` says what a new model took from a hybrid.
pub struct Inherited {
    pub matrices: usize,
    /// `has_vectors` is true if the table of word vectors was among them.
    pub has_vectors: bool,
}
