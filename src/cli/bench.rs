//! Times this machine's CPU and GPU.

use std::path::PathBuf;

use clap::Args;
use pollster::block_on;

use super::{
    bundles::{BuiltIn, find_tagger},
    models::{catch_gpu_faults, device_choice, load},
    outputs,
    progress::notice,
};
use crate::{
    error::{Error, Result},
    job::{DeviceChoice, speed::Speeds},
    nn::device::{is_cpu, open},
    speed,
};

#[derive(Args)]
pub struct Bench {
    /// `hybrid`, which is built in, or another hybrid's folder
    #[arg(long, value_name = "NAME|DIR", default_value = "hybrid")]
    model: PathBuf,
    /// The GPU to set beside the CPU: `auto` takes a real one, `gpu` takes any, and `gpu:N` takes
    /// card N
    #[arg(long, value_name = "auto|gpu|gpu:N|cpu", default_value = "auto", value_parser = device_choice)]
    device: DeviceChoice,
}

pub fn run(arguments: &Bench, built_in: BuiltIn) -> Result<()> {
    let tagger = find_tagger(None, Some(&arguments.model));
    let models = load(built_in, &arguments.model, &tagger, &[])?;
    let (device, name) = block_on(open(arguments.device))?;
    let gpu = if is_cpu(&device) {
        Err(format!("No GPU was measured, only {name}."))
    } else {
        Ok((device, name))
    };
    notice("Measuring. This takes about half a minute, or longer on a slow GPU.");
    let has_gpu = gpu.is_ok();
    let compare = || block_on(speed::compare(&models, gpu));
    let speeds = if has_gpu { catch_gpu_faults(compare) } else { compare() }?;
    let width = speeds.devices.iter().map(|device| device.name.chars().count()).max().unwrap_or(0);
    let line = |[name, questions, examples]: [String; 3]| {
        format!("{name:width$}  {questions:>11}  {examples:>19}\n")
    };
    let table: String = std::iter::once(Speeds::HEADINGS.map(String::from))
        .chain(speeds.rows())
        .map(line)
        .collect();
    outputs::write_result(None, format!("{table}\n{}\n", speeds.verdict))?;
    if speeds.disagree { Err(Error::Gpu("its results are not the CPU's".into())) } else { Ok(()) }
}
