//! `metrics.jsonl`: a line for every few steps, and one for each score on dev.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use crate::{
    cli::files,
    error::{Error, Result},
    train::trainer::Progress,
};

pub struct Log {
    path: PathBuf,
    file: File,
}

impl Log {
    /// Drops the lines after `step`: a resumed run takes those steps again.
    pub fn open(folder: &Path, step: usize) -> Result<Self> {
        let path = folder.join("metrics.jsonl");
        let is_kept = |line: &&str| {
            serde_json::from_str::<Value>(line).is_ok_and(|line| line["step"].as_u64() <= Some(step as u64))
        };
        let kept: String =
            fs::read_to_string(&path).unwrap_or_default().split_inclusive('\n').filter(is_kept).collect();
        files::write_atomically(&path, kept.as_bytes())?;
        let file = File::options().append(true).open(&path).map_err(|fault| Error::file(files::name(&path), fault))?;
        Ok(Self { path, file })
    }

    /// `line` is an object, to which the run's place is added.
    pub fn write(&mut self, progress: &Progress, mut line: Value) -> Result<()> {
        line["step"] = json!(progress.step);
        line["epoch"] = json!(progress.epoch);
        line["seconds"] = json!((10.0 * progress.seconds).round() / 10.0);
        self.file.write_all(format!("{line}\n").as_bytes()).map_err(|fault| Error::file(files::name(&self.path), fault))
    }
}
