//! This module opens a pretrained BERT, from a folder or by its name on Hugging Face.

use std::path::{Path, PathBuf};

use crate::{
    cli::{
        data::download::{download, is_missing},
        files, outputs,
    },
    error::{Error, Result},
    nn::{
        bert::{BertConfig, WordPieces, checkpoint},
        weights::Weights,
    },
};

const HUB: &str = "https://huggingface.co";
const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer_config.json";
const PIECES: &str = "vocab.txt";
const WEIGHTS: &str = "model.safetensors";

pub struct Pretrained {
    folder: PathBuf,
    pub config: BertConfig,
    pub pieces: WordPieces,
}

impl Pretrained {
    /// Opens a folder, or downloads a name. `cache` is where a download is kept, if not in the
    /// user's cache folder.
    pub fn open(name: &Path, cache: Option<&Path>, dropout: f32) -> Result<Self> {
        let folder = if name.is_dir() { name.into() } else { fetch(&files::name(name), cache)? };
        let read = |file| files::read_data(&folder.join(file));
        let cased = match folder.join(TOKENIZER).exists() {
            true => {
                serde_json::from_str::<serde_json::Value>(&read(TOKENIZER)?)
                    .map_err(|fault| Error::file(files::name(&folder.join(TOKENIZER)), fault))?["do_lower_case"]
                    == false
            }
            false => false,
        };
        let config =
            checkpoint::config(&files::name(&folder.join(CONFIG)), &read(CONFIG)?, cased, dropout)?;
        let pieces = WordPieces::new(read(PIECES)?.lines().map(String::from).collect());
        config
            .check_pieces(&pieces)
            .map_err(|fault| Error::file(files::name(&folder.join(PIECES)), fault))?;
        Ok(Self { folder, config, pieces })
    }

    /// Overwrites the BERT's matrices among `weights` with the pretrained ones.
    pub fn fill(&self, weights: &mut Weights) -> Result<()> {
        let path = self.folder.join(WEIGHTS);
        checkpoint::fill(weights, &files::name(&path), &files::read(&path)?)
    }
}

fn fetch(name: &str, cache: Option<&Path>) -> Result<PathBuf> {
    let is_part = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
    };
    if name.split('/').count() > 2 || !name.split('/').all(is_part) {
        return Err(Error::file(
            name,
            "this is neither a folder nor a name such as google-bert/bert-base-uncased",
        ));
    }
    let cache = cache.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("askwright")));
    let cache = cache.ok_or(Error::System(
        "there is no cache folder to download into. Name one with --cache".into(),
    ))?;
    let folder = cache.join("encoders").join(name);
    let hub = std::env::var("HF_ENDPOINT").unwrap_or(HUB.into());
    outputs::create_folder(&folder)?;
    // The weights come last, so a model that has them is whole, and needs no network.
    let is_whole = folder.join(WEIGHTS).exists();
    for file in
        [CONFIG, TOKENIZER, PIECES, WEIGHTS].into_iter().filter(|file| !folder.join(file).exists())
    {
        let url = format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/'));
        // Many models have no settings for their tokenizer.
        if file == TOKENIZER && (is_whole || is_missing(&url)?) {
            continue;
        }
        download(&url, &folder.join(file), "Check the name, or give --encoder a folder")?;
    }
    Ok(folder)
}
