//! This module defines the arguments of `askwright train`.

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};

use crate::{cli::models::Runtime, models::hybrid::Variant, train::presets::Preset};

#[derive(Args)]
pub struct Train {
    pub model: Trainable,
    /// For a generator or the checker, SQuAD JSON, MS MARCO, JSON lines, CSV, TSV or prepared
    /// examples; for the tagger, CoNLL-U; for the paraphrase classifier, Quora's pairs. May be
    /// gzipped, and given many times
    #[arg(long, value_name = "FILE", required = true)]
    pub train: Vec<PathBuf>,
    /// The data by which the best weights are chosen [default: a twentieth of --train]
    #[arg(long, value_name = "FILE")]
    pub dev: Vec<PathBuf>,
    /// The folder for the best bundle, the checkpoint and the metrics log
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    #[arg(long, default_value = "shipped", ignore_case = true)]
    pub preset: Preset,
    /// TOML with [model] and [training] settings that replace the preset's
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// A row of Sun et al.'s Table 3. The decoder then starts from the encoder's final states, so
    /// that rows compare fairly
    #[arg(long, ignore_case = true)]
    pub variant: Option<Variant>,
    /// Word vectors to start from, in GloVe's text format
    #[arg(long, value_name = "FILE")]
    pub vectors: Option<PathBuf>,
    /// The BERT to start from: a name on Hugging Face, or a folder [default: the preset's]
    #[arg(long, value_name = "NAME|DIR")]
    pub encoder: Option<PathBuf>,
    /// A paraphrase classifier's folder. SiriQG then learns from its reward, which is the second
    /// stage
    #[arg(long, value_name = "DIR")]
    pub reward: Option<PathBuf>,
    /// For the checker: generated questions, options and sentences with their labels, as JSON lines.
    /// May be given many times
    #[arg(long, value_name = "FILE")]
    pub verdicts: Vec<PathBuf>,
    /// Start from a bundle's sizes, vocabulary and weights: `hybrid`, `siriqg`, `tagger`, `checker`
    /// or a folder. SiriQG takes from a hybrid all that fits
    #[arg(long, value_name = "NAME|DIR", conflicts_with_all = ["variant", "vectors"])]
    pub from: Option<PathBuf>,
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub epochs: Option<u32>,
    /// Fit the whole learning-rate schedule into this much training time
    #[arg(long, value_name = "N", value_parser = minutes)]
    pub minutes: Option<f64>,
    /// Examples in a batch. A GPU wants 256 or more
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=65_536))]
    pub batch_size: Option<u32>,
    /// Sum the gradients of this many batches for each step
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1024))]
    pub accumulate: Option<u32>,
    /// Go on from the checkpoint in --out. Only --epochs and --minutes, which are totals, can
    /// change
    #[arg(long)]
    pub resume: bool,
    /// Where prepared examples and downloaded encoders are kept [default: under askwright in your
    /// cache folder]
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    #[command(flatten)]
    pub runtime: Runtime,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Trainable {
    Hybrid,
    Siriqg,
    Tagger,
    Checker,
    Paraphrase,
}

fn minutes(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|minutes: &f64| minutes.is_finite() && *minutes > 0.0)
        .ok_or("expected a number above 0")
}
