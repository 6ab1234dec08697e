use crate::{
    cli::{args::Prepare, bundles::BuiltIn, examples_file, files, prepared, progress::notice},
    error::Result,
};

pub fn run(arguments: &Prepare, built_in: BuiltIn) -> Result<()> {
    files::check_output(Some(&arguments.output), &arguments.file)?;
    let tagger = built_in.open(&arguments.tagger)?;
    let prepared = prepared::load(&arguments.file, &tagger, false, arguments.cache.as_deref())?;
    files::write_result(Some(&arguments.output), examples_file::encode(&prepared, &tagger))?;
    notice(format_args!("{}: {} examples.", files::name(&arguments.output), prepared.examples.len()));
    Ok(())
}
