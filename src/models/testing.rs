//! Small untrained models for tests.

use std::sync::Arc;

use super::{
    Architecture, Design,
    bundle::{Bundle, Training},
    hybrid::{HybridConfig, learn_vocabulary},
    tagger::TaggerConfig,
};
use crate::{
    nn::{bert::WordPieces, device::cpu},
    text::words::fold,
};

pub fn words(text: &str) -> Vec<String> {
    text.split(' ').map(String::from).collect()
}

pub fn design<A>(config: A) -> Design<A> {
    let source = words("Ilsa Varn founded the guild in 1604 .");
    let question = words("Who founded the guild ?");
    let vocabulary =
        learn_vocabulary(&HybridConfig::TINY, [(&source[..], &question[..])].into_iter());
    let pieces = WordPieces::of_words(vocabulary.spellings().iter().map(|word| fold(word)), 200);
    Design { config, vocabulary: Arc::new(vocabulary.with_pieces(pieces)) }
}

fn bundle<A: Architecture>(config: A, seed: u64) -> Bundle {
    let design = design(config);
    pollster::block_on(Bundle::pack(
        &design,
        &design.initialise(seed, &cpu()).unwrap(),
        Training::default(),
    ))
    .unwrap()
}

pub fn tiny_hybrid(seed: u64) -> Bundle {
    bundle(HybridConfig::TINY, seed)
}

pub fn tiny_tagger() -> Bundle {
    bundle(TaggerConfig::TINY, 1)
}
