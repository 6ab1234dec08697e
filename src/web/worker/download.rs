//! Fetching the bundles that `models/index.json` lists. Addresses are relative to the worker's
//! script.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache, RequestInit, Response,
};

use crate::{
    error::{Error, Result},
    models::{
        bundle::{Bundle, MANIFEST, Manifest},
        index::Index,
    },
    web::protocol::GeneratorChoice,
};

const INDEX: &str = "models/index.json";
/// Before each new try of a download that was cut or damaged.
const PAUSES_MS: [i32; 2] = [200, 2000];

/// A bundle's folder and manifest.
struct Listed(String, Manifest);

pub async fn index() -> Result<Index> {
    with_retries(RequestCache::NoCache, async |cache| {
        Index::parse(INDEX, &fetch(INDEX, cache, |_| {}).await?)
    })
    .await
}

/// The tagger, the standard generator and, for the better `generator`, that one. `report` hears the
/// bytes done and the bytes in all.
pub async fn writers(
    index: &Index,
    generator: GeneratorChoice,
    cache: RequestCache,
    report: impl Fn(usize, usize),
) -> Result<Vec<Bundle>> {
    let mut listed =
        vec![Listed::fetch(&index.tagger).await?, Listed::fetch(&index.generator).await?];
    if generator == GeneratorChoice::Better {
        let better =
            index.better.as_ref().ok_or(Error::file(INDEX, "this site has no larger model"))?;
        listed.push(Listed::fetch(better).await?);
    }
    let total = listed.iter().map(Listed::bytes).sum();
    let mut done = 0;
    let mut bundles = Vec::new();
    for one in listed {
        bundles.push(one.load(cache, |so_far| report(done + so_far, total)).await?);
        done += one.bytes();
    }
    Ok(bundles)
}

pub async fn checker(index: &Index, cache: RequestCache) -> Result<Option<Bundle>> {
    let Some(name) = &index.checker else { return Ok(None) };
    Listed::fetch(name).await?.load(cache, |_| {}).await.map(Some)
}

impl Listed {
    async fn fetch(name: &str) -> Result<Self> {
        let folder = format!("models/{name}");
        let address = format!("{folder}/{MANIFEST}");
        let attempt =
            async |cache| Manifest::parse(&folder, &fetch(&address, cache, |_| {}).await?);
        let manifest = with_retries(RequestCache::NoCache, attempt).await?;
        Ok(Self(folder, manifest))
    }

    fn bytes(&self) -> usize {
        self.1.files().map(|entry| entry.bytes).sum()
    }

    async fn load(&self, cache: RequestCache, report: impl Fn(usize)) -> Result<Bundle> {
        let Self(folder, manifest) = self;
        let mut contents = Vec::new();
        let mut done = 0;
        for entry in manifest.files() {
            let address = format!("{folder}/{}", entry.name);
            let attempt = async |cache| {
                entry.verify(
                    folder,
                    fetch(&address, cache, |so_far| report(done + so_far)).await?.into(),
                )
            };
            contents.push(with_retries(cache, attempt).await?);
            done += entry.bytes;
        }
        Ok(Bundle::new(folder, manifest.clone(), contents))
    }
}

/// Later tries pass every cache by, since one may have kept the damage.
async fn with_retries<T>(
    cache: RequestCache,
    attempt: impl AsyncFn(RequestCache) -> Result<T>,
) -> Result<T> {
    let mut outcome = attempt(cache).await;
    for pause in PAUSES_MS {
        if outcome.is_ok() || cache == RequestCache::OnlyIfCached {
            break;
        }
        let paused = Promise::new(&mut |resume, _| {
            super::scope()
                .set_timeout_with_callback_and_timeout_and_arguments_0(&resume, pause)
                .ok();
        });
        JsFuture::from(paused).await.ok();
        outcome = attempt(RequestCache::Reload).await;
    }
    outcome
}

async fn fetch(address: &str, cache: RequestCache, report: impl Fn(usize)) -> Result<Vec<u8>> {
    let broken = |_: JsValue| Error::file(address, "the download failed. Check your connection");
    let options = RequestInit::new();
    options.set_cache(cache);
    // `OnlyIfCached` needs it. It is set by name, since another feature of web-sys would build Burn
    // again.
    js_sys::Reflect::set(&options, &"mode".into(), &"same-origin".into()).map_err(broken)?;
    let response: Response =
        JsFuture::from(super::scope().fetch_with_str_and_init(address, &options))
            .await
            .map_err(broken)?
            .unchecked_into();
    let Some(body) = response.body().filter(|_| response.ok()) else {
        return Err(Error::file(
            address,
            format!("the server answered with status {}", response.status()),
        ));
    };
    let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
    let mut bytes = Vec::new();
    loop {
        let chunk: ReadableStreamReadResult =
            JsFuture::from(reader.read()).await.map_err(broken)?.unchecked_into();
        if chunk.get_done() == Some(true) {
            return Ok(bytes);
        }
        bytes.extend(chunk.get_value().unchecked_into::<Uint8Array>().to_vec());
        report(bytes.len());
    }
}
