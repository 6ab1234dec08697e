//! This module defines what the benchmark finds.

use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Speeds {
    /// The devices are the CPU, then any GPU.
    pub devices: Vec<Speed>,
    /// `verdict` says whether the GPU agrees with the CPU, or why there is none.
    pub verdict: String,
    pub disagree: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Speed {
    pub name: String,
    /// Both rates are for one second.
    pub questions: f64,
    pub examples: f64,
}

impl Speeds {
    pub const HEADINGS: [&str; 3] = ["Device", "Questions/s", "Training examples/s"];

    pub fn rows(&self) -> Vec<[String; 3]> {
        let row = |it: &Speed| {
            [it.name.clone(), format!("{:.1}", it.questions), format!("{:.1}", it.examples)]
        };
        self.devices.iter().map(row).collect()
    }
}
