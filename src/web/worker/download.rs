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
pub struct Index {
    tagger: String,
    generator: String,
    better: Option<String>,
    checker: Option<String>,
}

/// A bundle's folder and manifest.
struct Listed(String, Manifest);

impl Index {
    pub async fn fetch() -> Result<Self> {
        versioned::parse(INDEX, &fetch(INDEX, RequestCache::NoCache, |_| {}).await?, INDEX_VERSION)
    }

    /// The tagger, the standard generator and, for the better `writer`, that one. `report` hears the bytes done and
    /// the bytes in all.
    pub async fn writers(
        &self,
        writer: Writer,
        cache: RequestCache,
        report: impl Fn(usize, usize),
    ) -> Result<Vec<Bundle>> {
        let mut listed = vec![Listed::fetch(&self.tagger).await?, Listed::fetch(&self.generator).await?];
        if writer == Writer::Better {
            listed.push(
                Listed::fetch(self.better.as_ref().ok_or(Error::file(INDEX, "this site has no larger model"))?).await?,
            );
        }
        let (total, mut done, mut bundles) = (listed.iter().map(Listed::bytes).sum(), 0, Vec::new());
        for one in listed {
            bundles.push(one.load(cache, |so_far| report(done + so_far, total)).await?);
            done += one.bytes();
        }
        Ok(bundles)
    }

    pub async fn checker(&self, cache: RequestCache) -> Result<Option<Bundle>> {
        let Some(name) = &self.checker else { return Ok(None) };
        Listed::fetch(name).await?.load(cache, |_| {}).await.map(Some)
    }
}

impl Listed {
    async fn fetch(name: &str) -> Result<Self> {
        let folder = format!("models/{name}");
        let bytes = fetch(&format!("{folder}/{MANIFEST}"), RequestCache::NoCache, |_| {}).await?;
        Ok(Self(folder.clone(), Manifest::parse(&folder, &bytes)?))
    }

    fn bytes(&self) -> usize {
        self.1.files().map(|entry| entry.bytes).sum()
    }

    async fn load(&self, cache: RequestCache, report: impl Fn(usize)) -> Result<Bundle> {
        let (Self(folder, manifest), mut contents, mut done) = (self, Vec::new(), 0);
        for entry in manifest.files() {
            let bytes = fetch(&format!("{folder}/{}", entry.name), cache, |so_far| report(done + so_far)).await?;
            done += bytes.len();
            contents.push(bytes.into());
        }
        Bundle::verify(folder, manifest.clone(), contents)
    }
}

async fn fetch(address: &str, cache: RequestCache, report: impl Fn(usize)) -> Result<Vec<u8>> {
    let broken = |_: JsValue| Error::file(address, "the download failed. Check your connection");
    let options = RequestInit::new();
    options.set_cache(cache);
    // `OnlyIfCached` needs it. It is set by name, since another feature of web-sys would build Burn again.
    js_sys::Reflect::set(&options, &"mode".into(), &"same-origin".into()).map_err(broken)?;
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
