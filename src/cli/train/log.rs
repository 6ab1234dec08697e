//! This module keeps `metrics.jsonl`, with a line for every few steps and one for each score on
//! dev, and redraws its picture.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use super::curves;
use crate::{
    cli::{files, outputs},
    error::{Error, Result},
    train::trainer::Progress,
};

pub const METRICS: &str = "metrics.jsonl";
pub const CURVES: &str = "curves.svg";
const DRAW_EVERY: Duration = Duration::from_secs(5);

pub struct Log {
    path: PathBuf,
    file: File,
    lines: Vec<Value>,
    drawn_at: Instant,
}

impl Log {
    /// Opens the log without its lines after `step`, since a resumed run takes those steps again.
    pub fn open(folder: &Path, step: usize) -> Result<Self> {
        let path = folder.join(METRICS);
        let text = fs::read_to_string(&path).unwrap_or_default();
        let mut lines: Vec<Value> =
            text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        lines.retain(|line| line["step"].as_u64() <= Some(step as u64));
        outputs::write_atomically(
            &path,
            lines.iter().map(|line| format!("{line}\n")).collect::<String>().as_bytes(),
        )?;
        let file = File::options()
            .append(true)
            .open(&path)
            .map_err(|fault| Error::file(files::name(&path), fault))?;
        Ok(Self { path, file, lines, drawn_at: Instant::now() })
    }

    /// Appends the object `line`, with the run's step, epoch and time added.
    pub fn write(&mut self, progress: &Progress, mut line: Value) -> Result<()> {
        line["step"] = json!(progress.step);
        line["epoch"] = json!(progress.epoch);
        line["seconds"] = json!((10.0 * progress.seconds).round() / 10.0);
        let written = self.file.write_all(format!("{line}\n").as_bytes());
        written.map_err(|fault| Error::file(files::name(&self.path), fault))?;
        self.lines.push(line);
        if self.drawn_at.elapsed() > DRAW_EVERY { self.draw() } else { Ok(()) }
    }

    pub fn draw(&mut self) -> Result<()> {
        self.drawn_at = Instant::now();
        outputs::write_atomically(
            &self.path.with_file_name(CURVES),
            curves::draw(&self.lines).as_bytes(),
        )
    }
}
