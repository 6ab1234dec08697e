//! `askwright data prepare` tags a data file once, for training on any machine.

use std::path::PathBuf;

use clap::Args;

use crate::{
    cli::{
        bundles::BuiltIn, examples_file, files, inputs::Inputs, outputs, prepared, progress::notice,
    },
    error::Result,
};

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

pub fn run(arguments: &Prepare, built_in: BuiltIn) -> Result<()> {
    let inputs = Inputs::default().files([&arguments.file]).bundles([&arguments.tagger]);
    outputs::check_output(Some(&arguments.output), &inputs)?;
    let tagger = built_in.open(&arguments.tagger)?;
    let prepared = prepared::load(&arguments.file, &tagger, false, arguments.cache.as_deref())?;
    outputs::write_result(Some(&arguments.output), examples_file::encode(&prepared, &tagger))?;
    notice(format_args!(
        "{}: {} examples.",
        files::name(&arguments.output),
        prepared.examples.len()
    ));
    Ok(())
}
