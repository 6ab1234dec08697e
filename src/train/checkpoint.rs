//! This module stores a run as one safetensors file: exact weights, the optimiser's moments, and a
//! JSON header.

use std::{collections::HashMap, sync::Arc};

use burn::tensor::Device;
use safetensors::SafeTensors;
use serde::{Deserialize, Serialize};

use super::{
    recipe::Recipe,
    trainer::{Progress, State},
};
use crate::{
    checksum::sha256,
    error::{Error, Result},
    models::{
        Architecture, Design,
        storage::{self, Encoding},
        vocabulary::Vocabulary,
    },
    nn::weights::Weights,
    versioned,
};

const VERSION: u32 = 1;
const HEADER_KEY: &str = "askwright";

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    model: String,
    config: serde_json::Value,
    vocabulary: Vec<String>,
    recipe: Recipe,
    seed: u64,
    progress: Progress,
    /// `data` is a hash of the data. On other data, the place in the epoch would mean nothing.
    data: String,
    /// The checksum covers all that follows the safetensors header.
    sha256: String,
}

pub async fn encode<A: Architecture>(
    design: &Design<A>,
    state: &State,
    data: &str,
) -> Result<Vec<u8>> {
    let all: Weights = state.weights.clone().into_iter().chain(state.moments.clone()).collect();
    let stored = storage::store(&all, Encoding::F32).await?;
    let header = Header {
        version: VERSION,
        model: A::NAME.into(),
        config: versioned::to_value(&design.config),
        vocabulary: design.vocabulary.to_lines(),
        recipe: state.recipe.clone(),
        seed: state.seed,
        progress: state.progress.clone(),
        data: data.into(),
        sha256: sha256(split("", &storage::encode(&stored, None))?.1),
    };
    Ok(storage::encode(
        &stored,
        Some(HashMap::from([(HEADER_KEY.into(), versioned::to_value(&header).to_string())])),
    ))
}

/// Refuses a checkpoint of another model or of other `data`. `file` names it in errors.
pub fn decode<A: Architecture>(
    file: &str,
    bytes: &[u8],
    data: &str,
    device: &Device,
) -> Result<(Design<A>, State)> {
    let (header, body) = split(file, bytes)?;
    let header = header.ok_or_else(|| Error::file(file, "not a checkpoint of Askwright's"))?;
    let header: Header = versioned::parse(file, header.as_bytes(), VERSION)?;
    if header.sha256 != sha256(body) {
        return Err(Error::file(file, "the checkpoint is damaged: its SHA-256 checksum is wrong"));
    }
    if header.model != A::NAME {
        return Err(Error::file(
            file,
            format!("this run trains a {} model, not a {}", header.model, A::NAME),
        ));
    }
    if header.data != data {
        let fault = "this run began with other data. Give the same files, or start a new run from its model with --from";
        return Err(Error::file(file, fault));
    }
    let config = serde_json::from_value(header.config).map_err(|fault| Error::file(file, fault))?;
    let (moments, weights) =
        storage::decode(file, bytes, device)?.into_iter().partition(|(name, _)| name.contains('/'));
    let state = State {
        recipe: header.recipe,
        seed: header.seed,
        progress: header.progress,
        weights,
        moments,
    };
    let design = Design { config, vocabulary: Arc::new(Vocabulary::from_lines(header.vocabulary)) };
    design.build(&state.weights).map_err(|fault| Error::file(file, fault))?;
    Ok((design, state))
}

/// Returns our header, if there is one, and the tensors' bytes.
fn split<'a>(file: &str, bytes: &'a [u8]) -> Result<(Option<String>, &'a [u8])> {
    let damaged = |fault| Error::file(file, format!("the checkpoint is damaged ({fault})"));
    let (length, contents) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
    let header =
        contents.metadata().as_ref().and_then(|metadata| metadata.get(HEADER_KEY).cloned());
    Ok((header, &bytes[size_of::<u64>() + length..]))
}
