//! A pretrained BERT by itself, for comparing with the transformers library.

use std::{hint::black_box, path::Path, time::Instant};

use pollster::block_on;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::{
    cli::Pretrained,
    error::Result,
    nn::{
        bert::{Bert, PIECE_TABLE, Sequence},
        device::{cpu, workers},
        dropout::Dropout,
        tensors::read,
        weights::{Initialiser, Weights},
    },
    train::examples::TaggedExample,
};

const BATCH_SIZE: usize = 64;
const SHOWN_ROWS: usize = 8;

/// Returns the examples' texts and ids in the order of their lengths, some rows' states, and the
/// seconds that a forward and backward pass over all takes.
pub fn measure(name: &Path, examples: &[TaggedExample]) -> Result<Value> {
    let pretrained = Pretrained::open(name, None, 0.1)?;
    let mut blank = Initialiser::new(0, &cpu());
    let Pretrained { config, pieces, .. } = &pretrained;
    Bert::new(config, &mut blank)?;
    pretrained.fill(&mut blank.weights)?;
    let row = |TaggedExample { prompt, .. }: &TaggedExample| {
        let texts =
            [&prompt.words[..], &prompt.words[prompt.answer.clone()]].map(|words| words.join(" "));
        let [first, second] = texts.each_ref().map(|text| pieces.tokenize(text, config.cased));
        (texts, Sequence::new(pieces, &first, &second))
    };
    let mut rows: Vec<_> = examples.iter().map(row).collect();
    rows.sort_by_key(|(_, sequence)| sequence.ids.len());
    let (texts, sequences): (Vec<_>, Vec<_>) =
        rows.iter().map(|(texts, sequence)| (texts, sequence)).unzip();

    let pass = |batch: &[&Sequence]| {
        // The weights are shifted, so that each batch meets them unpacked, as in training.
        let weights = Weights::from_iter(blank.weights.iter().map(|(name, weight)| {
            (name.clone(), if name == PIECE_TABLE { weight.clone() } else { weight.clone() + 1e-9 })
        }));
        let began = Instant::now();
        batch.par_chunks(batch.len().div_ceil(workers(&cpu()))).try_for_each(|share| {
            let leaves = weights.iter().map(|(name, it)| {
                (name.clone(), it.clone().autodiff().set_require_grad(name != PIECE_TABLE))
            });
            let states = Bert::new(config, &mut &leaves.collect::<Weights>())?.forward(
                share,
                None,
                &mut Dropout::seeded(0),
            );
            black_box(states.square().sum().backward());
            Result::Ok(())
        })?;
        Result::Ok(began.elapsed().as_secs_f64())
    };
    pass(&sequences[..sequences.len().min(BATCH_SIZE)])?;
    let seconds: f64 = sequences.chunks(BATCH_SIZE).map(pass).sum::<Result<_>>()?;

    let shown =
        Vec::from_iter(sequences.iter().copied().step_by(sequences.len().div_ceil(SHOWN_ROWS)));
    let states = Bert::new(config, &mut &blank.weights)?.forward(&shown, None, &mut Dropout::off());
    let ids = Vec::from_iter(sequences.iter().map(|sequence| &sequence.ids));
    Ok(
        json!({"texts": texts, "ids": ids, "shown": shown.len(), "states": block_on(read(states))?, "seconds": seconds}),
    )
}
