//! `askwright train checker`

use std::{path::Path, process::ExitCode};

use fastrand::Rng;

use super::{plan, setup::Setup};
use crate::{
    checksum::sha256,
    cli::{dataset, files},
    corpus::{passage::Passage, verdicts},
    error::Result,
    train::{
        checking::{CheckingTask, Drills, drills},
        examples::{hold_out, passage_key, sample},
    },
};

pub fn train(mut setup: Setup) -> Result<ExitCode> {
    let arguments = setup.arguments;
    let mut plan = plan::checker(setup.arguments)?;
    let read = |path: &Path| dataset::usable(path).map(|dataset| (dataset.hash, dataset.passages));
    let (passages, dev_passages) =
        setup.read_sets(read, |_, passage| passage_key(&passage.text) as usize)?;
    let mut texts = Vec::new();
    for path in &arguments.verdicts {
        let contents = files::read_data(path)?;
        setup.hashes += &sha256(contents.as_bytes());
        texts.extend(verdicts::parse(&files::name(path), &contents)?);
    }
    // Each text counts for two, so that a tenth are held out.
    let (texts, dev_texts) = hold_out(texts, |index, _| 2 * index + 1);

    let (design, state) = setup.go_on(&plan).transpose().unwrap_or_else(|| {
        let pretrained = setup.pretrained(&mut plan.model.encoder, &mut plan.training)?;
        let size = plan.model.encoder.pieces;
        let texts = passages.iter().map(|passage| &passage.text);
        setup.fresh_with_bert(plan, pretrained, size, texts)
    })?;
    let drills = |passages: &[Passage], texts: &[(String, Vec<_>)], seed| {
        let random = &mut Rng::with_seed(seed);
        Drills {
            asked: passages
                .iter()
                .flat_map(|passage| drills::of_passage(passage, random))
                .collect(),
            judged: texts
                .iter()
                .flat_map(|(text, judged)| drills::of_verdicts(text, judged, random))
                .collect(),
        }
    };
    let taught = drills(&passages, &texts, state.seed);
    let dev = drills(&dev_passages, &dev_texts, 0);
    let dev = Drills { asked: sample(dev.asked, state.recipe.dev_rows), ..dev };
    setup.finish(CheckingTask::new(design, taught, dev), state, None)
}
