//! Fetching the bundles that `models/index.json` lists. Addresses are relative to the worker's script.

use js_sys::Uint8Array;
use serde::Deserialize;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache, RequestInit, Response};

use crate::{
    error::{Error, Result},
    models::bundle::{Bundle, MANIFEST, Manifest},
    versioned,
    web::protocol::Writer,
};

const INDEX: &str = "models/index.json";
const INDEX_VERSION: u32 = 1;

/// The folders of the bundles to use.
#[derive(Deserialize)]
struct Index {
    tagger: String,
    generator: String,
    better: Option<String>,
}

/// The tagger and the `writer`, and the standard writer's id. `report` hears the bytes done and the bytes in all.
pub async fn models(
    writer: Writer,
    bypass_cache: bool,
    report: impl Fn(usize, usize),
) -> Result<([Bundle; 2], String)> {
    let index: Index = versioned::parse(INDEX, &fetch(INDEX, RequestCache::NoCache, |_| {}).await?, INDEX_VERSION)?;
    let open = async |name: String| {
        let folder = format!("models/{name}");
        let manifest =
            Manifest::parse(&folder, &fetch(&format!("{folder}/{MANIFEST}"), RequestCache::NoCache, |_| {}).await?)?;
        Ok::<_, Error>((folder, manifest))
    };
    let (tagger, standard) = (open(index.tagger).await?, open(index.generator).await?);
    let standard_id = standard.1.id();
    let generator = match writer {
        Writer::Standard => standard,
        Writer::Better => open(index.better.ok_or(Error::file(INDEX, "this site has no larger model"))?).await?,
    };
    let total = tagger.1.files().chain(generator.1.files()).map(|entry| entry.bytes).sum();

    // A file's name holds its hash, so a cached copy is never out of date.
    let cache = if bypass_cache { RequestCache::Reload } else { RequestCache::ForceCache };
    let mut done = 0;
    let mut load = async |(folder, manifest): (String, Manifest)| {
        let mut contents = Vec::new();
        for entry in manifest.files() {
            let bytes =
                fetch(&format!("{folder}/{}", entry.name), cache, |so_far| report(done + so_far, total)).await?;
            done += bytes.len();
            contents.push(bytes.into());
        }
        Bundle::verify(&folder, manifest, contents)
    };
    Ok(([load(tagger).await?, load(generator).await?], standard_id))
}

async fn fetch(address: &str, cache: RequestCache, report: impl Fn(usize)) -> Result<Vec<u8>> {
    let broken = |_: JsValue| Error::file(address, "the download failed. Check your connection");
    let options = RequestInit::new();
    options.set_cache(cache);
    let response: Response = JsFuture::from(super::scope().fetch_with_str_and_init(address, &options))
        .await
        .map_err(broken)?
        .unchecked_into();
    let Some(body) = response.body().filter(|_| response.ok()) else {
        return Err(Error::file(address, format!("the server answered with status {}", response.status())));
    };
    let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
    let mut bytes = Vec::new();
    loop {
        let chunk: ReadableStreamReadResult = JsFuture::from(reader.read()).await.map_err(broken)?.unchecked_into();
        if chunk.get_done() == Some(true) {
            return Ok(bytes);
        }
        bytes.extend(chunk.get_value().unchecked_into::<Uint8Array>().to_vec());
        report(bytes.len());
    }
}
