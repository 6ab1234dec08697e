//! The answer-focused, position-aware question generator of Sun et al. (2018),
//! <https://aclanthology.org/D18-1427/>. Equation numbers are the paper's.

mod adapting;
mod config;
mod decoder;
mod decoding;
mod encoder;
mod explaining;
mod generator;
mod input;
mod lexicon;
mod loss;
mod memory;
mod modes;
mod pointer_encoder;
#[cfg(test)]
mod tests;

pub use adapting::{Adaptable, Trainable};
pub use config::{HybridConfig, Start, Variant};
pub use decoder::Decoder;
pub use decoding::Decoded;
pub use encoder::Encoder;
pub use generator::PointerGenerator;
pub use input::{SourceIds, Target};
pub use lexicon::{WH_WORD_IDS, learn_vocabulary};
pub use pointer_encoder::PointerEncoder;

pub type Hybrid = super::Model<HybridConfig>;
