//! Readers of training data. Each takes a file's text, and its name for errors.

pub mod conllu;
pub mod squad;
pub mod vectors;
