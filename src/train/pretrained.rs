//! Starting word tables from pretrained vectors.

use crate::{
    corpus::vectors::Vectors,
    error::Result,
    models::vocabulary::WORD_SPREAD,
    nn::{
        tensors::{floats, read},
        weights::Weights,
    },
};

/// Overwrites the rows of `tables`, which hold the vocabulary in order, with the leading columns of
/// `vectors`. Each row is scaled to the length of a random one, which a word without a vector keeps.
pub async fn fill_tables(weights: &mut Weights, tables: &[&str], vectors: &Vectors) -> Result<()> {
    let mut first_id = 0;
    for name in tables {
        let Some(table) = weights.get_mut(*name) else { continue };
        let shape @ [words, width] = table.dims();
        let mut values = read(table.clone()).await?;
        for (id, row) in (first_id..).zip(values.chunks_exact_mut(width)) {
            if let Some(vector) = vectors.rows.get(&id) {
                let spread = (vector[..width].iter().map(|value| value * value).sum::<f32>() / width as f32).sqrt();
                row.iter_mut().zip(vector).for_each(|(cell, value)| *cell = value * WORD_SPREAD / spread.max(1e-6));
            }
        }
        *table = floats(values, shape, &table.device());
        first_id += words;
    }
    Ok(())
}
