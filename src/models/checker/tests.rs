use pollster::block_on;

use super::*;
use crate::{
    models::{
        Design,
        testing::{design, words},
    },
    nn::{device::cpu, testing::assert_close},
    text::Reading,
};

fn tiny(span_heads: bool) -> Design<CheckerConfig> {
    design(CheckerConfig { encoder: BertConfig::TINY, span_heads })
}

fn untrained(design: &Design<CheckerConfig>) -> Checker {
    design.build(&design.initialise(1, &cpu()).unwrap()).unwrap()
}

#[test]
fn a_question_marks_shared_words_and_leaves_out_what_does_not_fit() {
    let design = tiny(true);
    let question = words("Who founded the guild ?");
    let input = design.question_input(&question, &words("Ilsa founded the guild ."), Some(&(2..4)));
    assert_eq!(input.matches, [0, 0, 1, 2, 2, 0, 0, 0, 1, 2, 2, 0, 0]);
    assert_eq!((input.spans.len(), &input.spans[0]), (1, &(9..11)));
    assert_eq!(input.roles, [0; 13], "the encoder is not told the key");
    let long = design.question_input(&["guild"; 100], &["guild"; 100], Some(&(90..91)));
    assert_eq!((long.len(), long.spans[0].len()), (BertConfig::TINY.positions, 0));
}

#[test]
fn each_option_has_a_span_of_its_own_while_there_is_room() {
    let design = tiny(true);
    let text = words("Ilsa founded the guild .");
    let option = words("the guild");
    let input = design.options_input(&words("Who ?"), &text, &(0..1), &[&option[..]; 40]);
    assert_eq!((&input.anchor, &input.spans[..2]), (&(4..5), &[6..8, 9..11][..]));
    assert_eq!(input.roles[..12], [0, 0, 0, 0, 2, 0, 3, 3, 0, 3, 3, 0]);
    let prediction = block_on(untrained(&design).predict(&[input])).unwrap().remove(0);
    assert!(prediction.span(0).is_some() && prediction.span(39).is_none());
}

#[test]
fn a_prediction_does_not_depend_on_its_batch() {
    let design = tiny(true);
    let checker = untrained(&design);
    let reading =
        Reading::new("Ilsa Varn founded the guild in 1604. Ilsa left. The guild left.".into());
    let short = design.question_input(&words("Who left ?"), &words("Ilsa left ."), Some(&(0..1)));
    let long = design.passage_input(&reading, &passages(&reading, reading.sentences())[0]);
    let [alone, padded] = [&[&short][..], &[&long, &short]].map(|batch| {
        let it = block_on(checker.predict_batch(batch)).unwrap().pop().unwrap();
        let aspects = it.span(0).unwrap().0;
        [&it.answer.starts[..], &it.keys.ends, &[it.sound, it.clear], &aspects].concat()
    });
    assert_eq!(alone.len(), 3 + 3 + 2 + Aspect::COUNT);
    assert_close(&alone, &padded, 1e-5);
}

#[test]
fn a_checker_without_span_heads_says_nothing_of_spans() {
    let design = tiny(false);
    let input = design.question_input(&words("Who left ?"), &words("Ilsa left ."), Some(&(0..1)));
    let prediction = block_on(untrained(&design).predict(&[input])).unwrap().remove(0);
    assert!(prediction.answer.likeliest().is_some());
    assert!(prediction.span(0).is_none() && prediction.keys.likeliest().is_none());
}

#[test]
fn agreement_is_the_expected_f1_with_the_key() {
    let edges = Edges { starts: vec![0.9, 0.0, 0.1, 0.1], ends: vec![0.9, 0.0, 0.0, 0.3] };
    let agreement = edges.within(&(1..4)).agreement(&words("the mill board"), &(0..3));
    assert_close(&[agreement], &[0.5 + 0.5 * 2.0 / 3.0], 1e-6);
}
