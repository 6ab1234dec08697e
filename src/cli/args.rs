use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

use crate::{job::DeviceChoice, models::hybrid::Variant, quiz::Kind, train::recipe::Preset};

/// Turns a reading into a quiz, on your own device.
#[derive(Parser)]
#[command(name = "askwright", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write questions about a reading
    #[command(
        after_help = "Examples:\n  askwright generate chapter.txt --count 15\n  echo 'The guild was founded in 1604.' | askwright generate --answer 1604"
    )]
    Generate(Generate),
    /// Write the model's first choice of question for each row of a SQuAD file
    Predict(Predict),
    /// Train a model
    #[command(
        after_help = "Examples:\n  askwright train hybrid --train train.json.gz --dev dev.json.gz --from hybrid --minutes 30 --out run\n  askwright train hybrid --train train.json.gz --dev dev.json.gz --out run --resume"
    )]
    Train(Train),
    /// Score a tagger on a CoNLL-U file
    EvaluateTagger(EvaluateTagger),
    /// Get training data ready
    #[command(subcommand)]
    Data(Data),
}

#[derive(Args)]
pub struct Generate {
    /// A text file, or - for standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// How many questions in all [default: 10, or one for each --answer]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    pub count: Option<u16>,
    /// A phrase of the reading to ask about; may be given many times
    #[arg(long = "answer", value_name = "TEXT", allow_hyphen_values = true)]
    pub answers: Vec<String>,
    /// The kinds of question, with commas between them
    #[arg(long, value_delimiter = ',', default_value = "short-answer", ignore_case = true)]
    pub kinds: Vec<Kind>,
    #[arg(long, default_value = "text", ignore_case = true)]
    pub format: Format,
    /// Write here, not to standard output
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub models: Models,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Args)]
pub struct Predict {
    /// SQuAD JSON, plain or gzipped
    #[arg(long, value_name = "FILE")]
    pub data: PathBuf,
    /// Write the {"id", "question"} lines here, not to standard output
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub models: Models,
}

#[derive(Args)]
pub struct Models {
    /// `hybrid` for the built-in model, or a bundle's folder
    #[arg(long, value_name = "NAME|DIR", default_value = "hybrid")]
    pub model: PathBuf,
    #[command(flatten)]
    pub runtime: Runtime,
}

#[derive(Args)]
pub struct Runtime {
    /// A tagger's folder [default: the one that the model was trained with, or the built-in one]
    #[arg(long, value_name = "DIR")]
    pub tagger: Option<PathBuf>,
    #[arg(long, default_value = "auto", ignore_case = true)]
    pub device: DeviceChoice,
    /// Seeds all that is random in training; writing questions involves no chance
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

#[derive(Args)]
pub struct Train {
    pub model: Trainable,
    /// SQuAD JSON for the hybrid, CoNLL-U for the tagger; plain or gzipped; may be given many times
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
    /// A row of Sun et al.'s Table 3. The decoder then starts from the encoder's final states, so that rows compare fairly
    #[arg(long, ignore_case = true)]
    pub variant: Option<Variant>,
    /// Word vectors to start from, in GloVe's text format
    #[arg(long, value_name = "FILE")]
    pub vectors: Option<PathBuf>,
    /// Start from a bundle's sizes, vocabulary and weights: `hybrid`, `tagger` or a folder
    #[arg(long, value_name = "NAME|DIR", conflicts_with_all = ["variant", "vectors"])]
    pub from: Option<PathBuf>,
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub epochs: Option<u32>,
    /// Fit the whole learning-rate schedule into this much training time
    #[arg(long, value_name = "N", value_parser = minutes)]
    pub minutes: Option<f64>,
    /// Go on from the checkpoint in --out. Only --epochs and --minutes, which are totals, can change
    #[arg(long)]
    pub resume: bool,
    /// Where prepared examples are kept [default: askwright/examples in your cache folder]
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    #[command(flatten)]
    pub runtime: Runtime,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Trainable {
    Hybrid,
    Tagger,
}

#[derive(Args)]
pub struct EvaluateTagger {
    /// CoNLL-U, plain or gzipped
    #[arg(long, value_name = "FILE")]
    pub data: PathBuf,
    /// `tagger` for the built-in one, or a bundle's folder
    #[arg(long, value_name = "NAME|DIR", default_value = "tagger")]
    pub tagger: PathBuf,
    /// First join the words that Askwright's tokenizer keeps whole
    #[arg(long)]
    pub retokenize: bool,
}

#[derive(Subcommand)]
pub enum Data {
    /// Tag a data file once, for `train hybrid` to read on any machine
    Prepare(Prepare),
}

#[derive(Args)]
pub struct Prepare {
    /// Rows of text, answer and question, plain or gzipped
    pub file: PathBuf,
    #[arg(long, value_name = "FILE")]
    pub output: PathBuf,
    /// `tagger` for the built-in one, or a bundle's folder
    #[arg(long, value_name = "NAME|DIR", default_value = "tagger")]
    pub tagger: PathBuf,
    /// Where prepared examples are kept [default: askwright/examples in your cache folder]
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
}

fn minutes(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|minutes: &f64| minutes.is_finite() && *minutes > 0.0).ok_or("expected a number above 0")
}
