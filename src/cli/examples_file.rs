//! This module stores tagged examples as a file: a mark and a JSON header on one line, then gzipped
//! Postcard.

use std::{
    fs::File,
    io::{Read, Write},
    path::Path,
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};

use crate::{
    checksum::sha256,
    error::{Error, Result},
    models::bundle::Bundle,
    train::examples::{Prepared, TaggedExample},
    versioned,
};

const MARK: &[u8] = b"askwright-examples ";
/// The version must rise when tokens, sentences, windows or [`Prepared`] change.
pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    tagger: String,
    /// The checksum covers all that follows the header's line.
    sha256: String,
}

/// Returns whether `path` is such a file. A pipe never is: a look at its start would use that up.
pub fn is_at(path: &Path) -> bool {
    let mut start = [0; MARK.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == MARK
}

pub fn encode(prepared: &Prepared, tagger: &Bundle) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    let plain = postcard::to_stdvec(prepared).expect("plain data");
    let body = packer.write_all(&plain).and_then(|()| packer.finish()).expect("writing to memory");
    let header = Header { version: VERSION, tagger: tagger.id(), sha256: sha256(&body) };
    [MARK, &serde_json::to_vec(&header).expect("plain data"), b"\n", &body].concat()
}

/// Refuses a file that is damaged, or is another tagger's. `file` names the bytes in errors.
pub fn decode(file: &str, bytes: &[u8], tagger: &Bundle) -> Result<Prepared> {
    let damaged = |fault| {
        Error::file(file, format!("the file is damaged: {fault}. Copy or prepare it again"))
    };
    let mut parts = bytes.strip_prefix(MARK).unwrap_or_default().splitn(2, |&byte| byte == b'\n');
    let (header, body) =
        parts.next().zip(parts.next()).ok_or_else(|| damaged("its header is cut short"))?;
    let header: Header = versioned::parse(file, header, VERSION)?;
    if header.sha256 != sha256(body) {
        return Err(damaged("its SHA-256 checksum differs from its header's"));
    } else if header.tagger != tagger.id() {
        let fault = format!(
            "these examples were prepared with another tagger ({:.12}) than the one in `{}` ({:.12}). \
             Name theirs with --tagger, or prepare them again",
            header.tagger,
            tagger.folder,
            tagger.id()
        );
        return Err(Error::file(file, fault));
    }
    let mut plain = Vec::new();
    let prepared = GzDecoder::new(body)
        .read_to_end(&mut plain)
        .ok()
        .and_then(|_| postcard::from_bytes::<Prepared>(&plain).ok());
    prepared.filter(is_consistent).ok_or_else(|| damaged("it does not hold examples"))
}

/// Returns whether every index is in range, since training uses them without looking.
fn is_consistent(prepared: &Prepared) -> bool {
    let fits = |TaggedExample { prompt, passage, .. }: &TaggedExample| {
        *passage < prepared.passages.len()
            && prompt.tags.len() == prompt.words.len()
            && prompt.answer.start < prompt.answer.end
            && prompt.answer.end <= prompt.words.len()
    };
    !prepared.examples.is_empty() && prepared.examples.iter().all(fits)
}
