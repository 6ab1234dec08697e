//! Readers of training data. Each takes a file's text, and its name for errors.

mod columns;
pub mod conllu;
mod json;
pub mod passage;
pub mod predictions;
mod record;
pub mod rows;
mod sheet;
pub mod splits;
pub mod squad;
pub mod vectors;
