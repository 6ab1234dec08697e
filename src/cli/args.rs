use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum, value_parser};

use super::{add_model::AddModel, bench::Bench};
use crate::{
    export::Format,
    job::DeviceChoice,
    models::hybrid::Variant,
    quiz::{
        Kind,
        handout::{MAX_VERSIONS, Paper},
    },
    train::presets::Preset,
};

/// Turns a reading into a quiz, on your own device.
#[derive(Parser)]
#[command(
    name = "askwright",
    version,
    after_help = "Examples:\n  askwright generate chapter.pdf\n  askwright generate notes.docx --kinds multiple-choice --format docx --output quiz.docx\n  askwright help generate"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write questions about a reading
    #[command(
        after_help = "Examples:\n  askwright generate book.pdf --pages 40-52 --count 15\n  echo 'The guild was founded in 1604.' | askwright generate --answer 1604"
    )]
    Generate(Generate),
    /// Print a document's text, as it is cleaned for questions
    #[command(after_help = "Examples:\n  askwright read book.epub --contents\n  askwright read book.epub --chapters 3")]
    Read(Read),
    /// Write a quiz file in another format
    #[command(after_help = "Example:\n  askwright export quiz.json --format qti --output canvas.zip")]
    Export(Export),
    /// Write the model's first choice of question for each row of a data file
    #[command(after_help = "Example:\n  askwright predict --data dev.json.gz --model siriqg --output new.jsonl")]
    Predict(Predict),
    /// Score predicted questions against a data file's own
    #[command(
        after_help = "Examples:\n  askwright evaluate --data dev.json.gz --predictions new.jsonl --compare old.jsonl\n  askwright evaluate --references tgt.txt --sources src.txt --predictions hyp.txt --protocol grouped"
    )]
    Evaluate(Evaluate),
    /// Train a model
    #[command(
        after_help = "Examples:\n  askwright train hybrid --train train.json.gz --dev dev.json.gz --from hybrid --minutes 30 --out run\n  askwright train hybrid --train train.json.gz --dev dev.json.gz --out run --resume"
    )]
    Train(Train),
    /// Teach the model your own wording, from a few dozen examples
    #[command(
        after_help = "Example:\n  askwright finetune --examples mine.xlsx --output mine.adapter\n  askwright generate chapter.txt --adapter mine.adapter"
    )]
    Finetune(Finetune),
    /// Score a tagger on a CoNLL-U file
    #[command(after_help = "Example:\n  askwright evaluate-tagger --data test.conllu --tagger run")]
    EvaluateTagger(EvaluateTagger),
    /// Get training data ready
    #[command(
        subcommand,
        after_help = "Examples:\n  askwright data fetch squad\n  askwright data split zhou --dev dev-v1.1.json --out zhou"
    )]
    Data(Data),
    /// Put a model that you have trained into a built site
    #[command(after_help = "Example:\n  askwright add-model run --site dist")]
    AddModel(AddModel),
    /// Time writing and training on this machine's CPU and GPU, and check that they agree
    #[command(after_help = "Example:\n  askwright bench --device gpu:1")]
    Bench(Bench),
    /// Print a script that lets your shell complete these commands
    #[command(after_help = "Example:\n  source <(askwright completions bash)")]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Generate {
    /// PDF, Word, PowerPoint, OpenDocument, EPUB, HTML, Markdown, subtitles or text; - for standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    #[command(flatten)]
    pub part: Part,
    /// How many questions in all [default: 10, or one for each --answer]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    pub count: Option<u16>,
    /// A phrase of the reading to ask about; may be given many times
    #[arg(long = "answer", value_name = "TEXT", allow_hyphen_values = true)]
    pub answers: Vec<String>,
    /// The kinds of question, with commas between them. They take turns
    #[arg(long, value_delimiter = ',', default_value = "short-answer", ignore_case = true)]
    pub kinds: Vec<Kind>,
    /// The quiz's title
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub title: Option<String>,
    /// Show which of the model's modes wrote each word, and where its attention lay
    #[arg(long)]
    pub explain: bool,
    /// A phrase to ask about before others, if it makes a good question; may be given many times
    #[arg(long = "key-term", value_name = "TEXT", allow_hyphen_values = true)]
    pub key_terms: Vec<String>,
    /// `checker`, which is built in, a bundle's folder, or `none` for faster and unchecked questions
    #[arg(long, value_name = "NAME|DIR", default_value = "checker")]
    pub checker: PathBuf,
    /// A second generator, whose wordings compete with --model's [default: `hybrid` beside `siriqg`]
    #[arg(long, value_name = "NAME|DIR")]
    pub rival: Option<PathBuf>,
    #[command(flatten)]
    pub writing: Writing,
    #[command(flatten)]
    pub models: Models,
}

#[derive(Args)]
pub struct Export {
    /// A quiz file from the page or from `generate --format json`, or - for standard input
    pub quiz: PathBuf,
    #[command(flatten)]
    pub writing: Writing,
}

#[derive(Args)]
pub struct Read {
    /// PDF, Word, PowerPoint, OpenDocument, EPUB, HTML, Markdown, subtitles or text; - for standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub part: Part,
    /// List its chapters instead
    #[arg(long, conflicts_with_all = ["pages", "chapters"])]
    pub contents: bool,
    /// Write here, not to standard output
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Part {
    /// Only these pages of a PDF, counted from its first, such as 3-7,12
    #[arg(long, value_name = "LIST")]
    pub pages: Option<String>,
    /// Only these chapters, as `read --contents` numbers them
    #[arg(long, value_name = "LIST", conflicts_with = "pages")]
    pub chapters: Option<String>,
    /// Opens a locked PDF
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub password: Option<String>,
}

#[derive(Args)]
pub struct Writing {
    #[arg(long, default_value = "text", ignore_case = true)]
    pub format: Format,
    /// For docx: how many versions, each in another order [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_VERSIONS as i64))]
    pub versions: Option<u8>,
    /// For docx [default: a4]
    #[arg(long, ignore_case = true)]
    pub paper: Option<Paper>,
    /// Write here, not to standard output
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Predict {
    /// SQuAD JSON, MS MARCO, JSON lines, CSV or TSV; plain or gzipped
    #[arg(long, value_name = "FILE")]
    pub data: PathBuf,
    /// Write the {"id", "question"} lines here, not to standard output
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub models: Models,
}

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

#[derive(Args)]
pub struct Models {
    /// `hybrid` or the larger `siriqg`, which are built in, or a bundle's folder
    #[arg(long, value_name = "NAME|DIR", default_value = "hybrid")]
    pub model: PathBuf,
    /// A file from `finetune` or from the page's “My model”. For `finetune`, the one to beat
    #[arg(long, value_name = "FILE")]
    pub adapter: Option<PathBuf>,
    #[command(flatten)]
    pub runtime: Runtime,
}

#[derive(Args)]
pub struct Finetune {
    /// CSV, TSV or XLSX with text, answer and question columns, SQuAD JSON, a quiz file, or an adapter to train again.
    /// May be given many times
    #[arg(long, value_name = "FILE", required = true)]
    pub examples: Vec<PathBuf>,
    /// The adapter, which is written only if the model improves
    #[arg(long, value_name = "ADAPTER")]
    pub output: PathBuf,
    /// What the page calls it [default: the output's name]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub name: Option<String>,
    #[command(flatten)]
    pub models: Models,
}

#[derive(Args)]
pub struct Runtime {
    /// A tagger's folder [default: the one that the model was trained with, or the built-in one]
    #[arg(long, value_name = "DIR")]
    pub tagger: Option<PathBuf>,
    /// `auto` takes a real GPU if there is one, `gpu` takes any, and `gpu:N` takes card N, counted from 0
    #[arg(long, value_name = "auto|gpu|gpu:N|cpu", default_value = "auto", value_parser = device)]
    pub device: DeviceChoice,
    /// Seeds all that is random in training; writing questions involves no chance
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

#[derive(Args)]
pub struct Train {
    pub model: Trainable,
    /// For a generator or the checker, SQuAD JSON, MS MARCO, JSON lines, CSV, TSV or prepared examples; for the tagger, CoNLL-U;
    /// for the paraphrase classifier, Quora's pairs. May be gzipped, and given many times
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
    /// The BERT to start from: a name on Hugging Face, or a folder [default: the preset's]
    #[arg(long, value_name = "NAME|DIR")]
    pub encoder: Option<PathBuf>,
    /// A paraphrase classifier's folder. SiriQG then learns from its reward, which is the second stage
    #[arg(long, value_name = "DIR")]
    pub reward: Option<PathBuf>,
    /// For the checker: generated questions, each with a reader's verdict, as JSON lines. May be given many times
    #[arg(long, value_name = "FILE")]
    pub verdicts: Vec<PathBuf>,
    /// Start from a bundle's sizes, vocabulary and weights: `hybrid`, `siriqg`, `tagger`, `checker` or a folder.
    /// SiriQG takes from a hybrid all that fits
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
    /// Go on from the checkpoint in --out. Only --epochs and --minutes, which are totals, can change
    #[arg(long)]
    pub resume: bool,
    /// Where prepared examples and downloaded encoders are kept [default: under askwright in your cache folder]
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
    /// Download a data set's official files, or go on with a download that broke off
    Fetch(Fetch),
    /// Cut a data set as a paper does, into SQuAD-format files
    Split(Split),
    /// Tag a data file once, for `train hybrid` to read on any machine
    Prepare(Prepare),
}

#[derive(Args)]
pub struct Fetch {
    #[arg(ignore_case = true)]
    pub name: Download,
    /// The folder for the files
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub out: PathBuf,
    /// A mirror's folder that has the files under their official names, or one file's whole address
    #[arg(long)]
    pub url: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Download {
    /// SQuAD 1.1, train and dev
    Squad,
    /// MS MARCO v1.1, train and dev
    #[value(name = "msmarco-v1.1")]
    Marco1,
    /// MS MARCO v2.1, train and dev
    #[value(name = "msmarco-v2.1")]
    Marco2,
    /// The GloVe 6B word vectors, as a zip archive
    Glove,
}

#[derive(Args)]
pub struct Split {
    #[arg(ignore_case = true)]
    pub name: Scheme,
    /// The official training file
    #[arg(long, value_name = "FILE", required_if_eq_any = [("name", "liu-2"), ("name", "marco-liu")])]
    pub train: Option<PathBuf>,
    /// The official dev file
    #[arg(long, value_name = "FILE", required_if_eq_any = [("name", "zhou"), ("name", "liu-1"), ("name", "marco-sun")])]
    pub dev: Option<PathBuf>,
    /// The folder for train.json, dev.json and test.json
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Seeds the draw
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Scheme {
    /// SQuAD: each distinct answer of --dev is a row, and the rows are halved
    Zhou,
    /// SQuAD: the questions of --dev are halved
    #[value(name = "liu-1")]
    Liu1,
    /// SQuAD: a tenth of the articles of --train is the dev set, and --dev is the test set
    #[value(name = "liu-2")]
    Liu2,
    /// MS MARCO: the queries of --dev are halved
    MarcoSun,
    /// MS MARCO: the passages of --train are cut 51:6:7
    MarcoLiu,
}

#[derive(Args)]
pub struct Prepare {
    /// SQuAD JSON, MS MARCO, JSON lines, CSV or TSV; plain or gzipped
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

pub fn device(text: &str) -> Result<DeviceChoice, &'static str> {
    match text.to_lowercase().as_str() {
        "auto" => Ok(DeviceChoice::Auto),
        "gpu" => Ok(DeviceChoice::Gpu),
        "cpu" => Ok(DeviceChoice::Cpu),
        other => {
            let number = other.strip_prefix("gpu:").and_then(|number| number.parse().ok());
            number.map(DeviceChoice::Card).ok_or("expected auto, gpu, gpu:N or cpu")
        }
    }
}

fn minutes(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|minutes: &f64| minutes.is_finite() && *minutes > 0.0).ok_or("expected a number above 0")
}
