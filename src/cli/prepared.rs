//! This module gets tagged examples from a prepared file, from the cache, or from the tagger.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    dataset::{self, Dataset},
    examples_file::{self, VERSION},
    files, outputs,
    progress::{counter, notice},
};
use crate::{
    corpus::passage::Passage,
    error::{Error, Result},
    models::{bundle::Bundle, tagger::Tagger},
    nn::device::cpu,
    train::examples::{Prepared, passage_key, prepare},
};

const PASSAGES_AT_ONCE: usize = 500;

/// Returns the usable rows of a data file or a prepared file. With `neighbours`, the sentences
/// beside an answer's are read too.
pub fn load(
    path: &Path,
    tagger: &Bundle,
    neighbours: bool,
    cache: Option<&Path>,
) -> Result<Prepared> {
    let file = files::name(path);
    if examples_file::is_at(path) && neighbours {
        return Err(Error::file(
            file,
            "prepared examples lack the `neighbours`. Use the file that they were made from",
        ));
    } else if examples_file::is_at(path) {
        return examples_file::decode(&file, &files::read(path)?, tagger);
    }
    let Dataset { passages, hash: source } = dataset::usable(path)?;
    let folder = cache
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("askwright").join("examples")));
    let reach = if neighbours { "-neighbours" } else { "" };
    let key = format!("v{VERSION}-{}-{}{reach}.examples", &source[..20], &tagger.id()[..12]);
    // A damaged cache is as good as none.
    let cached = folder.as_ref().and_then(|folder| {
        examples_file::decode(&key, &fs::read(folder.join(&key)).ok()?, tagger).ok()
    });
    if let Some(prepared) = cached {
        notice(format_args!("{file}: using cached examples."));
        return Ok(prepared);
    }
    let prepared = tag(&passages, source, tagger, neighbours)?;
    if let Some(Err(error)) =
        folder.map(|folder| store(&folder, &key, &examples_file::encode(&prepared, tagger)))
    {
        notice(format_args!("The examples are not cached: {error}"));
    }
    Ok(prepared)
}

fn tag(
    passages: &[Passage],
    source: String,
    tagger: &Bundle,
    neighbours: bool,
) -> Result<Prepared> {
    let tagger = Tagger::load(tagger, &cpu())?;
    let bar = counter("Tagging", passages.len());
    let mut examples = Vec::new();
    for (index, passages) in passages.chunks(PASSAGES_AT_ONCE).enumerate() {
        examples.extend(pollster::block_on(prepare(
            passages,
            index * PASSAGES_AT_ONCE,
            &tagger,
            neighbours,
        ))?);
        bar.inc(passages.len() as u64);
    }
    Ok(Prepared {
        source,
        passages: passages.iter().map(|passage| passage_key(&passage.text)).collect(),
        examples,
    })
}

fn store(folder: &Path, key: &str, bytes: &[u8]) -> Result<()> {
    outputs::create_folder(folder)?;
    outputs::write_atomically(&folder.join(key), bytes)
}
