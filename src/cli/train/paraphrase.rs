//! `askwright train paraphrase` trains the classifier that rewards SiriQG's second stage.

use std::{path::Path, process::ExitCode};

use super::{plan, setup::Setup};
use crate::{
    checksum::sha256,
    cli::{files, progress::notice},
    corpus::pairs::{self, Pair},
    error::{Error, Result},
    train::{
        examples::{passage_key, sample},
        paraphrase::{ParaphraseTask, of_mixed_sources},
    },
};

pub fn train(mut setup: Setup) -> Result<ExitCode> {
    let mut plan = plan::paraphrase(setup.arguments)?;
    // A pair that comes twice, in either order, is held out whole.
    let group = |_, pair: &Pair| {
        pair.questions.iter().map(|question| passage_key(question) as u16 as usize).sum()
    };
    let (pairs, dev) = setup.read_sets(read, group)?;
    let dev = of_mixed_sources(&pairs).and(of_mixed_sources(&dev))?;
    let (design, state) = setup.go_on(&plan).transpose().unwrap_or_else(|| {
        let pretrained = setup.pretrained(&mut plan.model.encoder, &mut plan.training)?;
        let size = plan.model.encoder.pieces;
        let texts = pairs.iter().flat_map(|pair| &pair.questions);
        setup.fresh_with_bert(plan, pretrained, size, texts)
    })?;
    let dev = sample(dev, state.recipe.dev_rows);
    notice(format_args!(
        "Accuracy is measured on {} pairs, from the sources that have both labels.",
        dev.len()
    ));
    setup.finish(ParaphraseTask::new(design, &pairs, dev), state, None)
}

fn read(path: &Path) -> Result<(String, Vec<Pair>)> {
    let file = files::name(path);
    let text = files::read_data(path)?;
    let (pairs, skipped) = pairs::parse(&file, &text)?;
    if pairs.is_empty() {
        return Err(Error::file(file, "no line has two questions and a label of 0 or 1"));
    } else if let Some(first) = skipped.first() {
        let count = skipped.len();
        notice(format_args!(
            "{file}: lines without two questions and a label of 0 or 1: {count}. The first is line {first}."
        ));
    }
    Ok((sha256(text.as_bytes()), pairs))
}
