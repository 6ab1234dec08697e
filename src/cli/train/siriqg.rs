//! `askwright train siriqg` trains either of SiriQG's two stages.

use std::process::ExitCode;

use pollster::block_on;

use super::{plan, setup::Setup};
use crate::{
    ask::parse,
    cli::progress::{counter, notice},
    error::Result,
    models::{
        Architecture, Design, bundle::Bundle, hybrid::HybridConfig, paraphrase::Classifier,
        siriqg::SiriConfig, tagger::Tagger, vocabulary::Vocabulary,
    },
    nn::{bert::WordPieces, device::cpu},
    text::words::fold,
    train::{
        examples::{TaggedExample, sample, vocabulary},
        generator::GeneratorTask,
        pretrained::{Inherited, inherit},
        recipe::Plan,
        trainer::State,
    },
};

const EXAMPLES_AT_ONCE: usize = 4000;

pub fn train(mut setup: Setup) -> Result<ExitCode> {
    let arguments = setup.arguments;
    let from = arguments
        .from
        .as_ref()
        .filter(|_| !arguments.resume)
        .map(|from| setup.built_in.open(from))
        .transpose()?;
    let (hybrid, earlier) = match from {
        Some(bundle) if bundle.manifest.model == HybridConfig::NAME => (Some(bundle), None),
        other => (None, other.map(|bundle| bundle.unpack::<SiriConfig>(&cpu())).transpose()?),
    };
    let plan = plan::siriqg(arguments, earlier.map(|(design, _)| design.config))?;
    let tagger = setup.tagger()?;
    let classifier =
        arguments.reward.as_ref().map(|folder| setup.built_in.open(folder)).transpose()?;
    setup.hashes += &format!("{} {:?}", plan.model.neighbours, classifier.as_ref().map(Bundle::id));
    let classifier =
        classifier.map(|bundle| Classifier::load(&bundle, &setup.device)).transpose()?;

    let (mut examples, dev) = setup.read_examples(&tagger, plan.model.neighbours)?;
    let is_fresh = hybrid.is_some() || (arguments.from.is_none() && !arguments.resume);
    let (design, state) = match is_fresh {
        true => fresh(&setup, plan, hybrid.as_ref(), &examples)?,
        false => setup.go_on(&plan)?.expect("a checkpoint or a bundle"),
    };
    let mut dev = sample(dev, state.recipe.dev_rows);
    let parser = Tagger::load(&tagger, &cpu())?;
    let bar = counter("Parsing", examples.len() + dev.len());
    for part in examples.chunks_mut(EXAMPLES_AT_ONCE).chain(dev.chunks_mut(EXAMPLES_AT_ONCE)) {
        block_on(parse(&parser, part.iter_mut().map(|example| &mut example.prompt).collect()))?;
        bar.inc(part.len() as u64);
    }
    drop(bar);
    setup.finish(GeneratorTask::new(design, examples, dev, classifier), state, Some(&tagger))
}

/// Returns a new model that has the pretrained encoder, and all that fits of `hybrid`.
fn fresh(
    setup: &Setup,
    mut plan: Plan<SiriConfig>,
    hybrid: Option<&Bundle>,
    examples: &[TaggedExample],
) -> Result<(Design<SiriConfig>, State)> {
    let pretrained = setup.pretrained(&mut plan.model.encoder, &mut plan.training)?;
    let hybrid = hybrid.map(|bundle| bundle.unpack::<HybridConfig>(&setup.device)).transpose()?;
    let words = match &hybrid {
        Some((design, _)) => Vocabulary::new(
            design
                .vocabulary
                .spellings()
                .iter()
                .take(plan.model.decoder.read_words)
                .cloned()
                .collect(),
        ),
        None => vocabulary(&plan.model.decoder, examples),
    };
    let pieces = match &pretrained {
        Some(pretrained) => pretrained.pieces.clone(),
        None => WordPieces::of_words(
            words.spellings().iter().map(|word| fold(word)),
            plan.model.encoder.pieces,
        ),
    };
    let freezes_vectors = plan.training.freeze_vectors;
    let (design, mut state) = setup.fresh(plan, words.with_pieces(pieces))?;
    if let Some(pretrained) = pretrained {
        pretrained.fill(&mut state.weights)?;
    }
    if let Some((_, weights)) = hybrid {
        let Inherited { matrices, has_vectors } = inherit(&mut state.weights, &weights);
        state.recipe.freeze_vectors = freezes_vectors && has_vectors;
        notice(format_args!(
            "{matrices} of {} matrices start from the hybrid's.",
            state.weights.len()
        ));
    }
    Ok((design, state))
}
