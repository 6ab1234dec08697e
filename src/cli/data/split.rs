use std::path::Path;

use clap::{CommandFactory, error::ErrorKind};

use crate::{
    cli::{
        args::{Arguments, Scheme, Split},
        dataset, files,
        progress::notice,
    },
    corpus::{
        passage::Passage,
        splits::{Unit, deal, spread_answers},
        squad,
    },
    error::{Error, Result},
};

const PARTS: [&str; 3] = ["train.json", "dev.json", "test.json"];
/// Liu et al. have 51,000, 6,000 and 7,000 rows.
const MARCO_LIU_SHARES: [usize; 3] = [51, 6, 7];

pub fn run(arguments: &Split) -> Result<()> {
    if arguments.name == Scheme::MarcoLiu && arguments.dev.is_some() {
        let fault = "`marco-liu` cuts all three parts from --train, and takes no --dev";
        Arguments::command().error(ErrorKind::ArgumentConflict, fault).exit();
    }
    let paths = PARTS.map(|part| arguments.out.join(part));
    if let Some(taken) = paths.iter().find(|path| path.exists()) {
        return Err(Error::file(files::name(taken), "this file is there already. Choose another --out"));
    }
    let parts: Vec<_> = paths.iter().zip(cut(arguments)?).filter_map(|(path, part)| Some((path, part?))).collect();
    if let Some((path, _)) = parts.iter().find(|(_, part)| part.is_empty()) {
        return Err(Error::file(files::name(path), "this part would be empty: there is too little data for the split"));
    }
    files::create_folder(&arguments.out)?;
    parts.iter().try_for_each(|(path, part)| write(path, part))?;
    notice("These follow the paper's method, but are not its rows: the random draw is this program's own.");
    Ok(())
}

/// The parts, in the order of [`PARTS`]. One that is only a copy of a file is `None` without that file.
fn cut(Split { name, train, dev, seed, .. }: &Split) -> Result<[Option<Vec<Passage>>; 3]> {
    let (train, dev) = (train.as_deref().map(read).transpose()?, dev.as_deref().map(read).transpose()?);
    Ok(match name {
        Scheme::Zhou | Scheme::Liu1 | Scheme::MarcoSun => {
            let mut dev = dev.unwrap_or_default();
            if *name == Scheme::Zhou {
                dev.iter_mut().for_each(spread_answers);
            }
            let [dev, test] = deal(dev, Unit::Row, [1, 1], *seed).map(Some);
            [train, dev, test]
        }
        Scheme::Liu2 => {
            let [train, tenth] = deal(train.unwrap_or_default(), Unit::Article, [9, 1], *seed).map(Some);
            [train, tenth, dev]
        }
        Scheme::MarcoLiu => deal(train.unwrap_or_default(), Unit::Passage, MARCO_LIU_SHARES, *seed).map(Some),
    })
}

fn read(path: &Path) -> Result<Vec<Passage>> {
    let mut passages = dataset::usable(path)?.passages;
    passages.retain(|passage| !passage.rows.is_empty());
    Ok(passages)
}

fn write(path: &Path, passages: &[Passage]) -> Result<()> {
    files::fill_atomically(path, |file| squad::write(passages, file))?;
    let rows: usize = passages.iter().map(|passage| passage.rows.len()).sum();
    notice(format_args!("{}: {rows} rows.", files::name(path)));
    Ok(())
}
