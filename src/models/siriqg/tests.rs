use pollster::block_on;

use super::{input::Input, *};
use crate::{
    models::{
        Design,
        generator::Prompt,
        hybrid::{HybridConfig, Variant},
        testing::{design, words},
    },
    nn::{
        beam::BeamSearch,
        device::cpu,
        dropout::Dropout,
        testing::{assert_close, random, values},
        weights::Weights,
    },
    text::tags::{EntityTag, Pos, Tag},
    train::pretrained::inherit,
};

fn prompt(text: &str, answer: std::ops::Range<usize>, heads: &[usize]) -> Prompt {
    let tags = vec![Tag { pos: Pos::from_index(0), entity: EntityTag::Outside }; heads.len()];
    Prompt { words: words(text), tags, answer, heads: heads.into() }
}

fn prompts() -> [Prompt; 2] {
    [
        prompt("Ilsa Varn founded the Orm guild in 1604 .", 4..6, &[1, 2, 2, 5, 5, 2, 7, 2, 2]),
        prompt("Bo left", 0..1, &[1, 1]),
    ]
}

/// Makes small models in the paper's form and in the shipped one, with no weight left at zero.
fn models() -> impl Iterator<Item = (Design<SiriConfig>, Weights)> {
    [SiriConfig::PAPER, SiriConfig::SHIPPED].into_iter().map(|form| {
        let decoder = HybridConfig {
            word_size: 6,
            hidden_size: 8,
            attention_size: 4,
            written_words: 27,
            ..form.decoder
        };
        let design = design(SiriConfig { decoder, ..form });
        let shapes = design.initialise(0, &cpu()).unwrap().into_iter().zip(1..);
        (design, shapes.map(|((name, weight), seed)| (name, random(weight.dims(), seed))).collect())
    })
}

/// Gives the log-likelihood of each word of `question`, and of its end, for each of `prompts`.
fn log_likelihood(model: &SiriQg, prompts: &[Prompt], question: &[String]) -> Vec<f32> {
    let encode =
        |prompt| (Input::new(&model.design, prompt), model.design.target(prompt, question));
    let (inputs, targets): (Vec<_>, Vec<_>) = prompts.iter().map(encode).unzip();
    values(
        model
            .losses(&Vec::from_iter(&inputs), &Vec::from_iter(&targets), 0.0, &mut Dropout::off())
            .log_likelihood,
    )
}

#[test]
fn a_piece_sees_its_word_and_that_words_ancestors() {
    //      founded        in
    //      /     \
    //    Bo      guild    (a second sentence has a root of its own)
    //            /
    //          the
    let input = Input::new(
        &design(SiriConfig::TINY),
        &prompt("Bo founded the guild in", 0..1, &[1, 1, 3, 1, 4]),
    );
    let drawn = [
        "x..........", // [CLS]
        ".xxx.......", // b
        ".xxx.......", // ##o
        "...x.......", // founded
        "...xxx.....", // the
        "...x.x.....", // guild
        "......x....", // in
        ".......x...", // [SEP]
        "........xx.", // b
        "........xx.", // ##o
        "..........x", // [SEP]
    ];
    assert_eq!(input.syntax_mask(), Vec::from_iter(drawn.concat().chars().map(|cell| cell == 'x')));
    assert_eq!(input.answer_marks(), [0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0]);
    assert_eq!((input.offsets, input.sequence.second), (vec![1, 3, 4, 5, 6, 7], 8));
}

#[test]
fn a_window_of_long_and_invisible_words_fits_the_encoder_with_a_piece_for_each() {
    let design = design(SiriConfig::TINY);
    let input =
        Input::new(&design, &prompt(&("xylophonist ".repeat(99) + "\u{200b}"), 0..100, &[0; 100]));
    assert_eq!(input.sequence.ids.len(), design.config.encoder.positions);
    assert!(input.offsets.is_sorted_by(|one, next| one < next));
}

#[test]
fn the_tree_matters_and_padding_does_not() {
    for (design, weights) in models() {
        let model = design.build(&weights).unwrap();
        let [long, short] = prompts();
        let question = words("who left ?");
        let alone =
            |prompt: &Prompt| log_likelihood(&model, std::slice::from_ref(prompt), &question);
        assert_close(
            &log_likelihood(&model, &prompts(), &question),
            &[alone(&long), alone(&short)].concat(),
            1e-4,
        );
        let other_tree = alone(&Prompt { heads: vec![0; 9], ..long.clone() });
        assert!(other_tree.iter().zip(alone(&long)).any(|(one, other)| (one - other).abs() > 1e-4));
    }
}

#[test]
fn each_beam_keeps_its_own_coverage_and_scores_as_training_would() {
    for (design, mut weights) in models() {
        weights.entry("feeding_attention.coverage".into()).and_modify(|w| *w = w.clone() * 8.0);
        let model = design.build(&weights).unwrap();
        let prompts = prompts();
        let search = BeamSearch { max_tokens: 4, length_power: 3.0, ..model.search() };
        let written = block_on(model.write(&prompts.each_ref(), search, false)).unwrap();
        assert!(written.iter().flatten().any(|wording| wording.words.len() > 2));
        for (prompt, wordings) in prompts.iter().zip(written) {
            for wording in wordings {
                let steps = log_likelihood(&model, std::slice::from_ref(prompt), &wording.words);
                assert_close(
                    &[wording.score],
                    &[steps.iter().sum::<f32>() / steps.len() as f32],
                    1e-4,
                );
            }
        }
    }
}

#[test]
fn a_model_that_inherits_a_hybrid_begins_by_writing_as_it_does() {
    let hybrid = design(HybridConfig { variant: Variant::PositionAware, ..HybridConfig::TINY });
    let old = hybrid.initialise(1, &cpu()).unwrap();
    let siri = design(SiriConfig::TINY);
    let mut weights = siri.initialise(2, &cpu()).unwrap();
    assert_eq!(inherit(&mut weights, &old).matrices, old.len());
    let [prompt, _] = prompts();
    let question = words("who founded orm ?");
    let source = hybrid.source(&prompt);
    let target = hybrid.target(&prompt, &question);
    let expected = hybrid
        .build(&old)
        .unwrap()
        .losses(&[&source], &[&target], 0.0, &mut Dropout::off())
        .log_likelihood;
    assert_close(
        &log_likelihood(&siri.build(&weights).unwrap(), &[prompt], &question),
        &values(expected),
        1e-5,
    );
}
