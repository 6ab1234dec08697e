//! This module lists the commands. Each keeps its own arguments.

use clap::{Parser, Subcommand};

use super::{
    add_model::AddModel, bench::Bench, data::Data, evaluate::args::Evaluate,
    evaluate_tagger::EvaluateTagger, export::Export, finetune::Finetune, generate::Generate,
    predict::Predict, read::Read, train::args::Train,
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
    #[command(
        after_help = "Examples:\n  askwright read book.epub --contents\n  askwright read book.epub --chapters 3"
    )]
    Read(Read),
    /// Write a quiz file in another format
    #[command(
        after_help = "Example:\n  askwright export quiz.json --format qti --output canvas.zip"
    )]
    Export(Export),
    /// Write the model's first choice of question for each row of a data file
    #[command(
        after_help = "Example:\n  askwright predict --data dev.json.gz --model siriqg --output new.jsonl"
    )]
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
