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
#[cfg(test)]
mod tests;

pub use adapting::Adaptable;
pub use config::{HybridConfig, Start, Variant};
pub use decoder::Decoder;
pub use decoding::Wording;
pub use encoder::Encoder;
pub use generator::Generator;
pub use input::{Prompt, SourceIds, Target};
pub use lexicon::{WH_WORD_IDS, learn_vocabulary};

pub type Hybrid = super::Model<HybridConfig>;
