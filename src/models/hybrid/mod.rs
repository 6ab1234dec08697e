//! The answer-focused, position-aware question generator of Sun et al. (2018),
//! <https://aclanthology.org/D18-1427/>. Equation numbers are the paper's.

mod adapting;
mod config;
mod decoding;
mod explaining;
mod input;
mod lexicon;
mod loss;
mod memory;
mod modes;
mod network;
#[cfg(test)]
mod tests;

pub use adapting::Adaptable;
pub use config::{HybridConfig, Start, Variant};
pub use decoding::Wording;
pub use input::{Prompt, Source, Target};
pub use lexicon::{WH_WORD_IDS, learn_vocabulary};

pub type Hybrid = super::Model<HybridConfig>;
