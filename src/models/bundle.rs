//! A model as files: a manifest, a vocabulary and 8-bit weights. `docs/formats.md` describes them.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use burn::tensor::Device;
use serde::{Deserialize, Serialize};

use super::{
    Architecture, Design, Model, Scores,
    storage::{self, Encoded, Encoding},
    vocabulary::{SYMBOLS, Vocabulary},
};
use crate::{
    checksum::sha256,
    error::{Error, Result},
    nn::{
        device::cpu,
        stored::{SharedBytes, StoredWeights},
        weights::Weights,
    },
    versioned,
};

pub const MANIFEST: &str = "manifest.json";
const VERSION: u32 = 1;
/// A shard of this size leaves room for a header within 16 MiB.
const MAX_SHARD_BYTES: usize = 16_000_000;

/// What a bundle's `manifest.json` holds.
#[derive(Clone, Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    pub model: String,
    config: serde_json::Value,
    vocabulary: Entry,
    weights: Vec<Entry>,
    pub training: Training,
}

/// One file that a manifest lists.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub bytes: usize,
    pub sha256: String,
}

/// A file's contents, which match its entry.
pub struct Verified(Cow<'static, [u8]>);

/// Where a bundle's weights came from.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Training {
    /// The [`Bundle::id`] of the tagger whose tags the model learned to read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tagger: Option<String>,
    pub data: Vec<String>,
    pub steps: usize,
    /// The dev scores were measured before the weights were cut to 8 bits.
    pub dev: Scores,
}

impl Manifest {
    /// Reads a manifest. `folder` names the bundle in errors.
    pub fn parse(folder: &str, bytes: &[u8]) -> Result<Self> {
        let file = format!("{folder}/{MANIFEST}");
        let manifest: Self = versioned::parse(&file, bytes, VERSION)?;
        let is_plain = |name: &str| {
            name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
        };
        if let Some(entry) = manifest.files().find(|entry| !is_plain(&entry.name)) {
            return Err(Error::file(
                file,
                format!("`{}` is not the name of a file in the bundle's folder", entry.name),
            ));
        }
        Ok(manifest)
    }

    pub fn files(&self) -> impl Iterator<Item = &Entry> {
        std::iter::once(&self.vocabulary).chain(&self.weights)
    }

    /// Gives a hash of the vocabulary and weights.
    pub fn id(&self) -> String {
        sha256(self.files().map(|entry| entry.sha256.as_str()).collect::<String>().as_bytes())
    }
}

impl Entry {
    /// Describes a file. Its name holds the hash, so that no cache serves an old file and no save
    /// overwrites a live one.
    fn describing(stem: &str, extension: &str, contents: &[u8]) -> Self {
        let sha256 = sha256(contents);
        Self {
            name: format!("{stem}-{}.{extension}", &sha256[..12]),
            bytes: contents.len(),
            sha256,
        }
    }

    /// Checks a file's size and checksum. `folder` names the bundle in errors.
    pub fn verify(&self, folder: &str, mut bytes: Cow<'static, [u8]>) -> Result<Verified> {
        let fault = if bytes.len() != self.bytes {
            format!(
                "the file is damaged: it has {} bytes, but the manifest says {}",
                bytes.len(),
                self.bytes
            )
        } else if sha256(&bytes) != self.sha256 {
            "the file is damaged: its SHA-256 checksum differs from the manifest's".into()
        } else {
            // A buffer that grew during a download can be twice the size of its file.
            if let Cow::Owned(buffer) = &mut bytes {
                buffer.shrink_to_fit();
            }
            return Ok(Verified(bytes));
        };
        Err(Error::file(format!("{folder}/{}", self.name), fault))
    }
}

/// A bundle whose files match its manifest. A clone shares their bytes.
#[derive(Clone)]
pub struct Bundle {
    pub folder: String,
    pub manifest: Manifest,
    /// The contents are in the order of [`Manifest::files`].
    contents: Vec<SharedBytes>,
}

impl Bundle {
    pub fn new(folder: &str, manifest: Manifest, contents: Vec<Verified>) -> Self {
        Self {
            folder: folder.into(),
            manifest,
            contents: contents.into_iter().map(|file| SharedBytes::new(file.0)).collect(),
        }
    }

    /// Makes a bundle of trained `weights`, with the large ones cut to 8 bits.
    pub async fn pack<A: Architecture>(
        design: &Design<A>,
        weights: &Weights,
        training: Training,
    ) -> Result<Self> {
        let mut shards: Vec<Vec<Encoded>> = Vec::new();
        for matrix in storage::store(weights, Encoding::Int8).await? {
            match shards.last_mut() {
                Some(shard)
                    if shard.iter().map(Encoded::size).sum::<usize>() + matrix.size()
                        <= MAX_SHARD_BYTES =>
                {
                    shard.push(matrix)
                }
                _ => shards.push(vec![matrix]),
            }
        }
        let vocabulary = (design.vocabulary.to_lines().join("\n") + "\n").into_bytes();
        let shards: Vec<Vec<u8>> =
            shards.iter().map(|shard| storage::encode(shard, None)).collect();
        let manifest = Manifest {
            version: VERSION,
            model: A::NAME.into(),
            config: versioned::to_value(&design.config),
            vocabulary: Entry::describing("vocabulary", "txt", &vocabulary),
            weights: shards
                .iter()
                .map(|shard| Entry::describing("weights", "safetensors", shard))
                .collect(),
            training,
        };
        let contents = std::iter::once(vocabulary).chain(shards).map(SharedBytes::new).collect();
        Ok(Self { folder: A::NAME.into(), manifest, contents })
    }

    /// Builds the model for inference, with its large matrices in 8 bits. The model does not keep
    /// the bundle's files on the heap.
    pub fn load<A: Architecture>(&self, device: &Device) -> Result<Model<A>> {
        let (design, weights) = self.open::<A>(device)?;
        design.build(&weights).map_err(|fault| self.manifest_error(fault))
    }

    /// Returns the design and its weights as floats, for training. They are checked to fit each
    /// other.
    pub fn unpack<A: Architecture>(&self, device: &Device) -> Result<(Design<A>, Weights)> {
        let (design, weights) = self.open::<A>(device)?;
        let weights = weights.into_tensors();
        design.build(&weights).map_err(|fault| self.manifest_error(fault))?;
        Ok((design, weights))
    }

    /// Returns the design and views of its stored weights, which are checked to fit each other.
    pub fn view<A: Architecture>(&self, device: &Device) -> Result<(Design<A>, StoredWeights)> {
        // The shapes are checked on the CPU, so that nothing is sent to a GPU only to be dropped.
        let (design, weights) = self.open::<A>(&cpu())?;
        design.build(&weights).map_err(|fault| self.manifest_error(fault))?;
        Ok((design, StoredWeights { device: device.clone(), ..weights }))
    }

    fn manifest_error(&self, fault: impl std::fmt::Display) -> Error {
        Error::file(format!("{}/{MANIFEST}", self.folder), fault)
    }

    /// Reads the design and the weights, without checking that they fit each other.
    fn open<A: Architecture>(&self, device: &Device) -> Result<(Design<A>, StoredWeights)> {
        if self.manifest.model != A::NAME {
            return Err(self.manifest_error(format!(
                "this is a {} model, but a {} model is needed",
                self.manifest.model,
                A::NAME
            )));
        }
        let config = serde_json::from_value(self.manifest.config.clone())
            .map_err(|fault| self.manifest_error(format!("config: {fault}")))?;
        let words: Vec<String> =
            String::from_utf8_lossy(&self.contents[0]).lines().map(String::from).collect();
        if !words.iter().take(SYMBOLS.len()).eq(SYMBOLS) {
            let file = format!("{}/{}", self.folder, self.manifest.vocabulary.name);
            return Err(Error::file(
                file,
                format!("a vocabulary must begin with {}", SYMBOLS.join(", ")),
            ));
        }
        let mut matrices = BTreeMap::new();
        for (entry, bytes) in self.manifest.weights.iter().zip(&self.contents[1..]) {
            matrices.extend(storage::view(&format!("{}/{}", self.folder, entry.name), bytes)?);
        }
        let design = Design::<A> { config, vocabulary: Arc::new(Vocabulary::from_lines(words)) };
        Ok((design, StoredWeights { matrices, device: device.clone() }))
    }

    /// Lists the name and contents of each file in the manifest.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.manifest
            .files()
            .zip(&self.contents)
            .map(|(entry, bytes)| (entry.name.as_str(), &**bytes))
    }

    pub fn id(&self) -> String {
        self.manifest.id()
    }
}
