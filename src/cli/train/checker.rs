//! `askwright train checker`

use std::{path::Path, process::ExitCode};

use fastrand::Rng;

use super::{plan, setup::Setup};
use crate::{
    checksum::sha256,
    cli::{dataset, files},
    corpus::{
        passage::Passage,
        verdicts::{self, JudgedText},
    },
    error::Result,
    train::{
        checking::{CheckerData, CheckingTask, examples::ExampleMaker},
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

    let (mut design, mut state) = setup.go_on(&plan).transpose().unwrap_or_else(|| {
        let pretrained = setup.pretrained(&mut plan.model.encoder, &mut plan.training)?;
        let size = plan.model.encoder.pieces;
        let texts = passages.iter().map(|passage| &passage.text);
        setup.fresh_with_bert(plan, pretrained, size, texts)
    })?;
    if !design.config.span_heads && texts.iter().any(|text| !text.sentences.is_empty()) {
        design.config.span_heads = true;
        for (name, fresh) in design.initialise(state.seed, &setup.device)? {
            state.weights.entry(name).or_insert(fresh);
        }
    }
    let data = |passages: &[Passage], texts: &[JudgedText], seed| {
        let mut maker = ExampleMaker { design: &design, random: Rng::with_seed(seed) };
        CheckerData {
            asked: passages.iter().flat_map(|passage| maker.of_questions(passage)).collect(),
            judged: texts.iter().flat_map(|text| maker.of_verdicts(text)).collect(),
        }
    };
    let train = data(&passages, &texts, state.seed);
    let mut dev = data(&dev_passages, &dev_texts, 0);
    dev.asked = sample(dev.asked, state.recipe.dev_rows);
    setup.finish(CheckingTask::new(design, train, dev), state, None)
}
