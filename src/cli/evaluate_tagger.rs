//! `askwright evaluate-tagger` scores a tagger on a CoNLL-U file.

use std::path::PathBuf;

use clap::Args;

use super::{bundles::BuiltIn, files, outputs};
use crate::{corpus::conllu, error::Result, models::tagger::Tagger, nn::device::cpu, train};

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

pub fn run(arguments: &EvaluateTagger, built_in: BuiltIn) -> Result<()> {
    let mut sentences =
        conllu::parse(&files::name(&arguments.data), &files::read_data(&arguments.data)?)?;
    if arguments.retokenize {
        sentences = sentences.iter().map(conllu::retokenize).collect();
    }
    let tagger = Tagger::load(&built_in.open(&arguments.tagger)?, &cpu())?;
    let scores = pollster::block_on(train::tagger::score(&tagger, &sentences))?;
    outputs::write_result(
        None,
        &(serde_json::to_string(&crate::metrics::rounded(scores)).expect("plain data") + "\n"),
    )
}
