//! Tagged examples, kept between runs.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    files,
    progress::{counter, notice},
};
use crate::{
    corpus::squad,
    error::{Error, Result},
    models::{
        bundle::{Bundle, sha256},
        tagger::Tagger,
    },
    nn::device::cpu,
    train::examples::{Example, prepare},
};

/// Part of the cache's key. Raise it when tokens, sentences, windows or [`Example`] change.
const VERSION: u32 = 1;
const PASSAGES_AT_ONCE: usize = 500;

/// The usable rows of the SQuAD file at `path`, whose text is `json`.
pub fn examples(path: &Path, json: &str, tagger: &Bundle, cache: Option<&Path>) -> Result<Vec<Example>> {
    let file = files::name(path);
    let passages = squad::parse(&file, json)?;
    let folder = cache.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("askwright").join("examples")));
    let key = format!("v{VERSION}-{}-{}.postcard", &sha256(json.as_bytes())[..20], &tagger.id()[..12]);
    let cached = folder.as_ref().and_then(|folder| load(&folder.join(&key)));

    let examples = if let Some(examples) = cached {
        notice(format_args!("{file}: using cached examples."));
        examples
    } else {
        let (tagger, bar) = (Tagger::load(tagger, &cpu())?, counter("Tagging", passages.len()));
        let mut examples = Vec::new();
        for (index, passages) in passages.chunks(PASSAGES_AT_ONCE).enumerate() {
            examples.extend(pollster::block_on(prepare(passages, index * PASSAGES_AT_ONCE, &tagger))?);
            bar.inc(passages.len() as u64);
        }
        if let Some(Err(error)) = folder.map(|folder| store(&folder, &key, &examples)) {
            bar.suspend(|| notice(format_args!("The examples are not cached: {error}")));
        }
        examples
    };
    let skipped = passages.iter().map(|passage| passage.rows.len()).sum::<usize>() - examples.len();
    if examples.is_empty() {
        return Err(Error::file(file, "no row has both a question and an answer that is in its passage"));
    } else if skipped > 0 {
        notice(format_args!(
            "{file}: rows skipped for lack of a question, or of an answer in their passage: {skipped}."
        ));
    }
    Ok(examples)
}

/// A damaged cache is as good as none.
fn load(path: &Path) -> Option<Vec<Example>> {
    let bytes = fs::read(path).ok()?;
    let (checksum, body): (&str, _) = postcard::take_from_bytes(&bytes).ok()?;
    (checksum == sha256(body)).then(|| postcard::from_bytes(body).ok())?
}

fn store(folder: &Path, key: &str, examples: &[Example]) -> Result<()> {
    let body = postcard::to_stdvec(examples).expect("plain data");
    files::create_folder(folder)?;
    files::write_atomically(&folder.join(key), &[postcard::to_stdvec(&sha256(&body)).expect("a string"), body].concat())
}
