//! JSON that states its format's version.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::error::{Error, Result};

/// Reads the version first, so that a newer file is called newer, not damaged. Whether it may be
/// missing is up to `T`. `file` names it in errors.
pub fn parse<T: DeserializeOwned>(file: &str, json: &[u8], supported: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        version: Option<u32>,
    }
    let damaged = |fault| Error::file(file, format!("the file is damaged: {fault}"));
    let Header { version } = serde_json::from_slice(json).map_err(damaged)?;
    if let Some(version) = version.filter(|&version| version != supported) {
        let fault = format!(
            "the file has format version {version}, but this Askwright reads version {supported}. Update Askwright"
        );
        return Err(Error::file(file, fault));
    }
    serde_json::from_slice(json).map_err(damaged)
}

/// Goes through text, so that the 32-bit 0.3 stays 0.3 and does not become 0.30000001192092896.
pub fn to_value(value: &impl Serialize) -> serde_json::Value {
    serde_json::to_string(value).and_then(|json| serde_json::from_str(&json)).expect("plain data")
}
