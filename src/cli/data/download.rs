//! This module downloads a file, and resumes where it broke off. Until it is whole, the file is
//! `NAME.part`.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    path::Path,
    time::Duration,
};

use indicatif::HumanBytes;
use ureq::{
    Agent, Body,
    http::{Response, StatusCode},
    tls::{RootCerts, TlsConfig},
};

use crate::{
    cli::{
        files,
        progress::{bar, notice},
    },
    error::{Error, Result},
};

const TIMEOUT: Duration = Duration::from_secs(60);
/// A part's last bytes are fetched again, to see that the server still has the same file.
const OVERLAP_BYTES: u64 = 4096;

/// Downloads `url` to `path`. `advice` is for when the server does not have the file.
pub fn download(url: &str, path: &Path, advice: &str) -> Result<()> {
    let part_path = path.with_added_extension("part");
    let on_disk = |fault| Error::file(files::name(&part_path), fault);
    let (had, ending) = ending(&part_path).map_err(on_disk)?;
    let (start, mut body) = match resume(url, had, &ending, advice)? {
        Some(resumed) => resumed,
        None => (0, whole(url, request(url, 0)?, advice)?),
    };
    if start > 0 {
        notice(format_args!("{}: going on from {}.", files::name(path), HumanBytes(start)));
    } else if had > 0 {
        notice(format_args!(
            "{}: starting again, since the server cannot continue this part.",
            files::name(path)
        ));
    }
    let mut part = File::options()
        .create(true)
        .append(start > 0)
        .write(true)
        .truncate(start == 0)
        .open(&part_path)
        .map_err(on_disk)?;

    let progress = match body.total {
        Some(total) => bar(
            total as usize,
            "{prefix} [{bar:30}] {bytes}/{total_bytes}, {bytes_per_sec}, {eta} left",
        ),
        None => bar(0, "{prefix} {bytes}, {bytes_per_sec}"),
    };
    let progress = progress.with_prefix(files::name(path)).with_position(start);
    progress.reset_eta();
    let broke_off = |fault: &dyn std::fmt::Display| {
        Error::file(
            url,
            format!("the download broke off ({fault}). Run the same command again to go on"),
        )
    };
    let size = start
        + io::copy(&mut body.bytes, &mut progress.wrap_write(&mut part))
            .map_err(|fault| broke_off(&fault))?;
    if let Some(total) = body.total.filter(|&total| total != size) {
        return Err(broke_off(&format_args!("{size} of {total} bytes came")));
    }
    part.sync_all().map_err(on_disk)?;
    drop((part, progress));
    fs::rename(&part_path, path).map_err(on_disk)?;
    notice(format_args!("{}: {}.", files::name(path), HumanBytes(size)));
    Ok(())
}

/// Returns whether the server says that it has no such file. Any other refusal is left for
/// [`download`] to report.
pub fn is_missing(url: &str) -> Result<bool> {
    Ok(request(url, 0)?.status() == StatusCode::NOT_FOUND)
}

struct Incoming {
    bytes: Box<dyn Read>,
    /// `total` is the size of the whole file, if the server says.
    total: Option<u64>,
}

/// Returns the size of the part that is there, and its last bytes.
fn ending(part: &Path) -> io::Result<(u64, Vec<u8>)> {
    let mut ending = Vec::new();
    if !part.exists() {
        return Ok((0, ending));
    }
    let mut file = File::open(part)?;
    let size = file.metadata()?.len();
    file.seek(SeekFrom::Start(size - size.div_ceil(2).min(OVERLAP_BYTES)))?;
    file.read_to_end(&mut ending)?;
    Ok((size, ending))
}

/// Returns what follows the `had` bytes that end with `ending`, and where it starts. `None` if the
/// server has another file.
fn resume(url: &str, had: u64, ending: &[u8], advice: &str) -> Result<Option<(u64, Incoming)>> {
    let from = had - ending.len() as u64;
    let response = request(url, from)?;
    match response.status() {
        StatusCode::RANGE_NOT_SATISFIABLE => Ok(None),
        StatusCode::PARTIAL_CONTENT => {
            let range =
                response.headers().get("content-range").and_then(|range| range.to_str().ok());
            let total = range.and_then(|range| range.rsplit('/').next()?.parse().ok());
            let mut bytes = Box::new(response.into_body().into_reader());
            let mut again = Vec::new();
            (&mut bytes)
                .take(ending.len() as u64)
                .read_to_end(&mut again)
                .map_err(|fault| Error::file(url, fault))?;
            Ok((again == ending).then(|| (had, Incoming { bytes, total })))
        }
        _ => Ok(Some((0, whole(url, response, advice)?))),
    }
}

fn whole(url: &str, response: Response<Body>, advice: &str) -> Result<Incoming> {
    let fault = if response.status() != StatusCode::OK {
        format!("the server answered {}", response.status())
    } else if response.body().mime_type() == Some("text/html") {
        "the server sent a web page, not the data".into()
    } else {
        let total = response.body().content_length();
        return Ok(Incoming { bytes: Box::new(response.into_body().into_reader()), total });
    };
    Err(Error::file(url, format!("{fault}. {advice}")))
}

fn request(url: &str, from: u64) -> Result<Response<Body>> {
    let agent = Agent::config_builder()
        .http_status_as_error(false)
        // Schools' and companies' proxies are known only to the system.
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        // Ranges count the bytes as they are sent, so those must be the file's own.
        .accept_encoding("identity")
        .timeout_connect(Some(TIMEOUT))
        .timeout_per_read(Some(TIMEOUT))
        .build()
        .new_agent();
    let mut request = agent.get(url);
    if from > 0 {
        // Azure's storage, which has MS MARCO, heeds an open range only from a client that names a
        // version of its API.
        request =
            request.header("range", format!("bytes={from}-")).header("x-ms-version", "2019-12-12");
    }
    request.call().map_err(|fault| Error::file(url, format!("cannot be reached: {fault}")))
}
