//! Loading the models onto the chosen device.

use std::{
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
};

use clap::Args;
use pollster::block_on;

use super::{
    bundles::{BuiltIn, find_tagger},
    files,
    inputs::Inputs,
    progress::notice,
};
use crate::{
    ask::ModelSet,
    error::{Error, Result},
    job::DeviceChoice,
    models::index::{Entry, Index, Role},
    nn::device,
};

#[derive(Args)]
pub struct Models {
    /// `hybrid` or the larger `siriqg`, which are built in, or a bundle's folder
    #[arg(long, value_name = "NAME|DIR", default_value = "hybrid")]
    pub model: PathBuf,
    /// A file from `finetune` or from the page's “My model”. For `finetune`, the one to beat
    #[arg(long, value_name = "FILE")]
    pub adapter: Option<PathBuf>,
    #[command(flatten)]
    pub runtime: Runtime,
}

impl Models {
    pub fn inputs(&self) -> Inputs {
        Inputs::default().files(&self.adapter).bundles([&self.model]).bundles(&self.runtime.tagger)
    }
}

#[derive(Args)]
pub struct Runtime {
    /// A tagger's folder [default: the one that the model was trained with, or the built-in one]
    #[arg(long, value_name = "DIR")]
    pub tagger: Option<PathBuf>,
    /// `auto` takes a real GPU if there is one, `gpu` takes any, and `gpu:N` takes card N, counted
    /// from 0
    #[arg(long, value_name = "auto|gpu|gpu:N|cpu", default_value = "auto", value_parser = device_choice)]
    pub device: DeviceChoice,
    /// Seeds all that is random in training; writing questions involves no chance
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

pub fn device_choice(text: &str) -> Result<DeviceChoice, &'static str> {
    match text.to_lowercase().as_str() {
        "auto" => Ok(DeviceChoice::Auto),
        "gpu" => Ok(DeviceChoice::Gpu),
        "cpu" => Ok(DeviceChoice::Cpu),
        other => {
            let number = other.strip_prefix("gpu:").and_then(|number| number.parse().ok());
            number.map(DeviceChoice::Card).ok_or("expected auto, gpu, gpu:N or cpu")
        }
    }
}

/// Loads a `generator`, its `tagger` and any `others` on the CPU.
pub fn load(
    built_in: BuiltIn,
    generator: &Path,
    tagger: &Path,
    others: &[Entry],
) -> Result<ModelSet> {
    let named = [Entry::new(Role::Generator, generator), Entry::new(Role::Tagger, tagger)];
    let index = Index::new(named.into_iter().chain(others.iter().cloned()));
    block_on(ModelSet::load(&index, Arc::new(built_in)))
}

/// Runs `job` with the models that `arguments` name, and with `others`. It uses the GPU if that can
/// be trusted, and the CPU otherwise.
pub fn with_models<T>(
    arguments: &Models,
    built_in: BuiltIn,
    others: &[Entry],
    job: impl Fn(&mut ModelSet) -> Result<T>,
) -> Result<T> {
    let tagger = find_tagger(arguments.runtime.tagger.as_deref(), Some(&arguments.model));
    let adapter = arguments.adapter.as_deref().map(files::read_adapter).transpose()?;
    let on_cpu = || {
        let mut models = load(built_in, &arguments.model, &tagger, others)?;
        if let Some((path, adapter)) = arguments.adapter.as_ref().zip(adapter.clone()) {
            block_on(models.adapt(Some(adapter)))
                .map_err(|fault| Error::file(files::name(path), fault))?;
        }
        Ok(models)
    };
    if let Some(gpu) = block_on(device::gpu(arguments.runtime.device))? {
        let on_gpu = || {
            let mut models = on_cpu()?;
            match block_on(models.move_to(&gpu)) {
                Ok(()) => notice("Running on the GPU."),
                Err(fault) => moved_to_cpu(&fault.to_string()),
            }
            job(&mut models)
        };
        match catch_gpu_faults(on_gpu) {
            Err(fault @ Error::Gpu(_)) => moved_to_cpu(&fault.to_string()),
            result => return result,
        }
    }
    job(&mut on_cpu()?)
}

/// Turns a panic in `work` into an error, since Burn reports most faults of a GPU by panicking.
pub fn catch_gpu_faults<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    // The first panic may be on one of Burn's threads, and the later ones only follow from it.
    let usual_hook = panic::take_hook();
    let (sender, faults) = mpsc::channel();
    panic::set_hook(Box::new(move |fault| {
        drop(sender.send(fault.payload_as_str().map(String::from)))
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    panic::set_hook(usual_hook);
    outcome.unwrap_or_else(|_| {
        Err(Error::Gpu(faults.try_iter().flatten().next().unwrap_or("it failed".into())))
    })
}

pub fn moved_to_cpu(fault: &str) {
    notice(format_args!("Going on with the CPU: {fault}"));
}
