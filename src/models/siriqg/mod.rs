//! SiriQG, the question generator of Liu et al. (2020): BERT and the sentence's tree, before the
//! hybrid's decoder. Equation numbers are the paper's.

mod config;
mod fusion;
mod input;
mod network;
#[cfg(test)]
mod tests;

pub use config::SiriConfig;

pub type SiriQg = super::Model<SiriConfig>;
