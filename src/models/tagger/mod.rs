//! One small network that tags parts of speech and named entities, and parses dependencies.

mod config;
mod features;
mod network;
mod tagging;
mod tree;
mod vectors;

pub use config::TaggerConfig;
pub use features::Features;

pub type Tagger = super::Model<TaggerConfig>;
