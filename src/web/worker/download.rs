//! The browser's store: the bundles that `models/index.json` lists. Addresses are relative to the
//! worker's script.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache, RequestInit, Response,
};

use crate::{
    error::{Error, Result},
    models::{
        BoxFuture,
        bundle::{Bundle, MANIFEST, Manifest},
        index::Index,
        store::Store,
    },
    web::protocol::scope,
};

const MODELS: &str = "models";
pub const INDEX: &str = "models/index.json";
/// A download that was cut or damaged is tried again after each of these pauses.
const PAUSES_MS: [i32; 2] = [200, 2000];

/// Fetches the site's index, with its folders as addresses.
pub async fn index() -> Result<Index> {
    let attempt = async |cache| Index::parse(INDEX, &fetch(INDEX, cache, |_| {}).await?);
    Ok(with_retries(RequestCache::NoCache, attempt).await?.within(Path::new(MODELS)))
}

/// The site as a store. The service worker keeps each file as it passes, so a bundle can be read
/// again without a network.
pub struct Site {
    /// A bundle's first read uses the browser's caches in this way.
    cache: RequestCache,
    /// It hears the bytes that first reads have got, and the bytes in all manifests so far.
    report: fn(usize, usize),
    done: AtomicUsize,
    total: AtomicUsize,
}

impl Site {
    pub fn store(cache: RequestCache, report: fn(usize, usize)) -> Arc<dyn Store> {
        Arc::new(Self { cache, report, done: 0.into(), total: 0.into() })
    }
}

impl Store for Site {
    fn manifest<'a>(&'a self, folder: &'a Path) -> BoxFuture<'a, Result<Manifest>> {
        Box::pin(async move {
            let folder = folder.to_string_lossy();
            let address = format!("{folder}/{MANIFEST}");
            let attempt =
                async |cache| Manifest::parse(&folder, &fetch(&address, cache, |_| {}).await?);
            let manifest = with_retries(RequestCache::NoCache, attempt).await?;
            self.total.fetch_add(size(&manifest), Relaxed);
            Ok(manifest)
        })
    }

    fn read<'a>(
        &'a self,
        folder: &'a Path,
        manifest: &'a Manifest,
    ) -> BoxFuture<'a, Result<Bundle>> {
        let before = self.done.fetch_add(size(manifest), Relaxed);
        let report = move |so_far| (self.report)(before + so_far, self.total.load(Relaxed));
        Box::pin(fetch_bundle(folder, manifest, self.cache, report))
    }

    fn read_again<'a>(
        &'a self,
        folder: &'a Path,
        manifest: &'a Manifest,
    ) -> BoxFuture<'a, Result<Bundle>> {
        Box::pin(fetch_bundle(folder, manifest, RequestCache::ForceCache, |_| {}))
    }
}

fn size(manifest: &Manifest) -> usize {
    manifest.files().map(|entry| entry.bytes).sum()
}

/// Fetches and checks a bundle's files. `report` hears how many of its bytes have come.
async fn fetch_bundle(
    folder: &Path,
    manifest: &Manifest,
    cache: RequestCache,
    report: impl Fn(usize),
) -> Result<Bundle> {
    let folder = folder.to_string_lossy();
    let mut contents = Vec::new();
    let mut done = 0;
    for entry in manifest.files() {
        let address = format!("{folder}/{}", entry.name);
        let attempt = async |cache| {
            let bytes = fetch(&address, cache, |so_far| report(done + so_far)).await?;
            entry.verify(&folder, bytes.into())
        };
        contents.push(with_retries(cache, attempt).await?);
        done += entry.bytes;
    }
    Ok(Bundle::new(&folder, manifest.clone(), contents))
}

/// Repeats a failed `attempt`. Later tries pass every cache by, since one may have kept the damage.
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
            scope().set_timeout_with_callback_and_timeout_and_arguments_0(&resume, pause).ok();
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
    // `OnlyIfCached` needs this mode. It is set by name, since another feature of web-sys would
    // build Burn again.
    js_sys::Reflect::set(&options, &"mode".into(), &"same-origin".into()).map_err(broken)?;
    let response = JsFuture::from(scope().fetch_with_str_and_init(address, &options)).await;
    let response: Response = response.map_err(broken)?.unchecked_into();
    let Some(body) = response.body().filter(|_| response.ok()) else {
        let fault = format!("the server answered with status {}", response.status());
        return Err(Error::file(address, fault));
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
