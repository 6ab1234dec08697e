//! This module defines the arguments of `askwright evaluate`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum, value_parser};

#[derive(Args)]
#[command(group = ArgGroup::new("wanted").args(["data", "references"]).required(true))]
pub struct Evaluate {
    /// SQuAD JSON, MS MARCO, JSON lines, CSV or TSV; plain or gzipped
    #[arg(long, value_name = "FILE")]
    pub data: Option<PathBuf>,
    /// Instead of --data: a tokenised question on each line. Predictions are then such lines too
    #[arg(long, value_name = "FILE")]
    pub references: Option<PathBuf>,
    /// The source sentence of each line of --references, for --protocol grouped
    #[arg(long, value_name = "FILE", conflicts_with = "data")]
    pub sources: Option<PathBuf>,
    /// The {"id", "question"} lines that `predict` writes
    #[arg(long, value_name = "FILE")]
    pub predictions: PathBuf,
    /// Other predictions for the same rows, to test the difference from
    #[arg(long, value_name = "FILE")]
    pub compare: Option<PathBuf>,
    #[arg(long, default_value = "single", ignore_case = true)]
    pub protocol: Protocol,
    /// The model whose vocabulary decides which words are OOV [default: the built-in one]
    #[arg(long, value_name = "NAME|DIR")]
    pub model: Option<PathBuf>,
    /// How many bootstrap resamples
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=100_000))]
    pub resamples: u32,
    /// Seeds the resamples
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Print JSON, not a table
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Protocol {
    /// Each row against its own question
    Single,
    /// The first row of each source sentence against all that sentence's questions
    Grouped,
}
