//! `askwright data split` cuts a data set as a paper does.

use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory, ValueEnum, error::ErrorKind};

use crate::{
    cli::{args::Arguments, dataset, files, outputs, progress::notice},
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

pub fn run(arguments: &Split) -> Result<()> {
    if arguments.name == Scheme::MarcoLiu && arguments.dev.is_some() {
        let fault = "`marco-liu` cuts all three parts from --train, and takes no --dev";
        Arguments::command().error(ErrorKind::ArgumentConflict, fault).exit();
    }
    let paths = PARTS.map(|part| arguments.out.join(part));
    if let Some(taken) = paths.iter().find(|path| path.exists()) {
        return Err(Error::file(
            files::name(taken),
            "this file is there already. Choose another --out",
        ));
    }
    let parts: Vec<_> =
        paths.iter().zip(cut(arguments)?).filter_map(|(path, part)| Some((path, part?))).collect();
    if let Some((path, _)) = parts.iter().find(|(_, part)| part.is_empty()) {
        return Err(Error::file(
            files::name(path),
            "this part would be empty: there is too little data for the split",
        ));
    }
    outputs::create_folder(&arguments.out)?;
    parts.iter().try_for_each(|(path, part)| write(path, part))?;
    notice(
        "These follow the paper's method, but are not its rows: the random draw is this program's own.",
    );
    Ok(())
}

/// Returns the parts, in the order of [`PARTS`]. One that is only a copy of a file is `None`
/// without that file.
fn cut(Split { name, train, dev, seed, .. }: &Split) -> Result<[Option<Vec<Passage>>; 3]> {
    let train = train.as_deref().map(read).transpose()?;
    let dev = dev.as_deref().map(read).transpose()?;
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
            let [train, tenth] =
                deal(train.unwrap_or_default(), Unit::Article, [9, 1], *seed).map(Some);
            [train, tenth, dev]
        }
        Scheme::MarcoLiu => {
            deal(train.unwrap_or_default(), Unit::Passage, MARCO_LIU_SHARES, *seed).map(Some)
        }
    })
}

fn read(path: &Path) -> Result<Vec<Passage>> {
    let mut passages = dataset::usable(path)?.passages;
    passages.retain(|passage| !passage.rows.is_empty());
    Ok(passages)
}

fn write(path: &Path, passages: &[Passage]) -> Result<()> {
    outputs::fill_atomically(path, |file| squad::write(passages, file))?;
    let rows: usize = passages.iter().map(|passage| passage.rows.len()).sum();
    notice(format_args!("{}: {rows} rows.", files::name(path)));
    Ok(())
}
