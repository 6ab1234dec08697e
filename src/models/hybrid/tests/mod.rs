mod oracle;

use burn::tensor::Tensor;
use pollster::block_on;

use self::oracle::Oracle;
use super::{decoding::Decoding, *};
use crate::{
    models::{
        Design,
        generator::Prompt,
        testing::{design, words},
    },
    nn::{
        beam::{BeamSearch, START, StepModel},
        device::cpu,
        dropout::Dropout,
        testing::{assert_close, random, values},
        weights::Weights,
    },
    quiz::explanation::Mode,
    text::tags::{EntityTag, Pos, Tag},
};

/// Every variant in the paper's form and in the shipped one, small, and with no weight left at
/// zero.
fn models() -> impl Iterator<Item = (Design<HybridConfig>, Weights)> {
    use Variant::*;
    let forms = [HybridConfig::PAPER, HybridConfig { written_words: 27, ..HybridConfig::SHIPPED }];
    let variants = [PointerGenerator, FeatureEnriched, AnswerFocused, PositionAware, Hybrid];
    forms.into_iter().flat_map(move |form| {
        variants.map(|variant| {
            let start = if variant == PointerGenerator { Start::FinalStates } else { form.start };
            let sizes = HybridConfig {
                word_size: 6,
                feature_size: 2,
                position_size: 2,
                hidden_size: 8,
                attention_size: 4,
                question_readout_size: 4,
                ..form.clone()
            };
            let design = design(HybridConfig { variant, start, ..sizes });
            let shapes = design.initialise(0, &cpu()).unwrap().into_iter().zip(1..);
            (
                design,
                shapes.map(|((name, weight), seed)| (name, random(weight.dims(), seed))).collect(),
            )
        })
    })
}

/// The questions have words that one, two and all three modes can write, one that is only read, and
/// one that no mode can write.
fn examples() -> Vec<(Prompt, Vec<String>)> {
    let long = format!("{}Quorvex rose", "the guild ".repeat(43));
    let rows = [
        (
            "Ilsa Varn , who founded Quorvex , left Quorvex in 1604 .",
            8..9,
            "who left quorvex in 1604 ?",
        ),
        ("the guild", 0..2, "what founded the xyzzy guild in the guild of varn ?"),
        (long.as_str(), 86..88, "when"),
    ];
    let example = |(text, answer, question)| {
        let tag = |at: usize| Tag {
            pos: Pos::from_index(at * 7 % Pos::COUNT),
            entity: EntityTag::from_index(at * 5 % EntityTag::COUNT),
        };
        (
            Prompt {
                tags: (0..words(text).len()).map(tag).collect(),
                words: words(text),
                answer,
                heads: Vec::new(),
            },
            words(question),
        )
    };
    rows.map(example).into()
}

fn log_likelihood(model: &super::Hybrid, examples: &[(Prompt, Vec<String>)]) -> Tensor<2> {
    let encode = |(prompt, question): &(Prompt, Vec<String>)| {
        (model.design.source(prompt), model.design.target(prompt, question))
    };
    let (sources, targets): (Vec<_>, Vec<_>) = examples.iter().map(encode).unzip();
    model
        .losses(
            &sources.iter().collect::<Vec<_>>(),
            &targets.iter().collect::<Vec<_>>(),
            0.0,
            &mut Dropout::off(),
        )
        .log_likelihood
}

fn narrowed(values: Vec<f64>) -> Vec<f32> {
    values.into_iter().map(|value| value as f32).collect()
}

#[test]
fn every_variant_computes_the_papers_equations_in_a_padded_batch() {
    for (design, weights) in models() {
        let found = log_likelihood(&design.build(&weights).unwrap(), &examples());
        let steps = found.dims()[1];
        let found = values(found);
        for ((prompt, question), found) in examples().iter().zip(found.chunks(steps)) {
            let mut expected = Oracle::new(&design, &weights).log_likelihood(prompt, question);
            expected.resize(steps, 0.0);
            assert_close(found, &narrowed(expected), 1e-4);
        }
    }
}

#[test]
fn decoding_gives_distributions_that_agree_with_the_equations() {
    for (design, weights) in models() {
        let model = design.build(&weights).unwrap();
        let (prompt, question) = &examples()[0];
        let source = design.source(prompt);
        let mut decoding = Decoding::new(&model, &[&source]);
        let mut previous = START;
        let mut found = Vec::new();
        for word in design.target(prompt, question).next {
            let distribution = values(decoding.step(&[previous]));
            assert!(distribution.iter().all(|&probability| probability >= 0.0));
            assert_close(&[distribution.iter().sum()], &[1.0], 1e-5);
            found.push(distribution[word].ln());
            previous = word;
        }
        assert_close(
            &found,
            &narrowed(Oracle::new(&design, &weights).log_likelihood(prompt, question)),
            1e-4,
        );
    }
}

#[test]
fn gradients_equal_finite_differences() {
    const NUDGE: f64 = 1e-6;
    let examples = &examples()[..2];
    for (design, weights) in models() {
        let leaves: Weights = weights
            .iter()
            .map(|(name, weight)| (name.clone(), weight.clone().autodiff().require_grad()))
            .collect();
        let gradients = log_likelihood(&design.build(&leaves).unwrap(), examples).sum().backward();
        for (name, leaf) in &leaves {
            // One difference along a random direction tests all of a matrix's numbers at once.
            let direction = random(leaf.dims(), 99);
            let nudged = |sign: f64| {
                let mut oracle = Oracle::new(&design, &weights);
                for (weight, step) in oracle
                    .matrices
                    .get_mut(name)
                    .unwrap()
                    .iter_mut()
                    .flatten()
                    .zip(values(direction.clone()))
                {
                    *weight += sign * NUDGE * f64::from(step);
                }
                examples
                    .iter()
                    .flat_map(|(prompt, question)| oracle.log_likelihood(prompt, question))
                    .sum::<f64>()
            };
            let expected = (nudged(1.0) - nudged(-1.0)) / (2.0 * NUDGE);
            let found = values((leaf.grad(&gradients).expect(name) * direction.clone()).sum())[0];
            assert!(
                (f64::from(found) - expected).abs() < 1e-3 * expected.abs().max(0.05),
                "{name}: {found} ≠ {expected}"
            );
        }
    }
}

#[test]
fn batch_mates_change_no_question() {
    let examples = examples();
    let search = BeamSearch { max_tokens: 6, ..BeamSearch::default() };
    let prompts: Vec<&Prompt> = examples.iter().map(|(prompt, _)| prompt).collect();
    for (design, weights) in models() {
        let model = design.build(&weights).unwrap();
        for (prompt, together) in
            prompts.iter().zip(block_on(model.write(&prompts, search, true)).unwrap())
        {
            let alone = block_on(model.write(&[prompt], search, true)).unwrap().remove(0);
            assert_eq!(alone[0].words, together[0].words);
            assert_close(&[alone[0].score], &[together[0].score], 1e-5);
        }
    }
}

#[test]
fn only_the_pointer_generator_is_blind_to_the_answer() {
    for (design, weights) in models() {
        let model = design.build(&weights).unwrap();
        let mut examples = examples();
        let before = values(log_likelihood(&model, &examples[..1]));
        examples[0].0.answer = 0..2;
        let is_blind = before == values(log_likelihood(&model, &examples[..1]));
        assert_eq!(is_blind, design.config.variant == Variant::PointerGenerator);
    }
}

#[test]
fn an_explanation_has_the_equations_probabilities_and_only_the_variants_own_parts() {
    for (design, weights) in models() {
        let (prompt, question) = &examples()[0];
        let variant = design.config.variant;
        let steps =
            block_on(design.build(&weights).unwrap().explain(prompt, question)).unwrap().steps;
        let expected = narrowed(Oracle::new(&design, &weights).log_likelihood(prompt, question));
        assert_close(
            &steps.iter().map(|step| step.probability.ln()).collect::<Vec<_>>(),
            &expected[..6],
            1e-4,
        );
        // "quorvex" is in no vocabulary.
        assert_eq!(steps[2].main_mode(), (Mode::Copy, 1.0));
        assert_eq!(steps[0].modes.contains_key(&Mode::QuestionWord), variant.has_question_mode());
        assert_eq!(steps[0].attentions().count(), if variant == Variant::Hybrid { 2 } else { 1 });
    }
}

#[test]
fn several_targets_of_a_source_score_as_they_do_alone() {
    let (design, weights) = models().last().unwrap();
    let examples = examples();
    let model = design.build(&weights).unwrap();
    let [first, second] = [0, 1].map(|row| design.source(&examples[row].0));
    let drawn = block_on(model.sample(&[(&first, 1), (&second, 2)], 2, 0)).unwrap();
    let targets: Vec<&Target> = drawn.iter().flatten().collect();
    let score = |sources: &[&SourceIds]| {
        values(model.losses(sources, &targets, 0.0, &mut Dropout::off()).log_likelihood)
    };
    assert_close(&score(&[&first, &second]), &score(&[&first, &first, &second, &second]), 1e-5);
}

#[test]
fn supervised_copying_and_label_smoothing_change_only_what_they_should() {
    let (design, weights) = models().last().unwrap();
    let (prompt, question) = &examples()[1];
    let source = design.source(prompt);
    let target = design.target(prompt, question);
    let losses = |config| {
        let model = Design { config, ..design.clone() }.build(&weights).unwrap();
        let losses = model.losses(&[&source], &[&target], 0.0, &mut Dropout::off());
        (values(losses.log_likelihood), values(losses.penalty))
    };
    let plain = HybridConfig {
        label_smoothing: 0.0,
        supervised_copying: false,
        coverage_weight: 0.0,
        ..design.config
    };
    let (likelihood, no_penalty) = losses(plain.clone());
    assert!(no_penalty.iter().all(|&penalty| penalty == 0.0));

    let model = design.build(&weights).unwrap();
    let steps = block_on(model.explain(prompt, question)).unwrap().steps;
    let (supervised, _) = losses(HybridConfig { supervised_copying: true, ..plain.clone() });
    assert!(steps.iter().any(|step| step.word == "guild"));
    for (at, step) in steps.iter().enumerate() {
        let counted = if step.word == "guild" { step.modes[&Mode::Copy] } else { 1.0 };
        assert_close(&[supervised[at]], &[likelihood[at] + counted.ln()], 1e-4);
    }

    let modes = model.teacher_force(&[&source], &[&target], 0.0, &mut Dropout::off());
    let generated = burn::tensor::activation::softmax(modes.mixture.logits.clone(), 2)
        * modes.mixture.vocabulary_share();
    let expected = likelihood
        .iter()
        .zip(values(generated.log().mean_dim(2)))
        .map(|(own, even)| 0.1 * (own - even));
    assert_close(
        &losses(HybridConfig { label_smoothing: 0.1, ..plain }).1,
        &expected.collect::<Vec<_>>(),
        1e-4,
    );
}
