//! Loading the models onto the chosen device.

use std::{
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    sync::mpsc,
};

use clap::Args;
use pollster::block_on;

use super::{bundles::BuiltIn, files, inputs::Inputs, progress::notice};
use crate::{
    ask::ModelSet,
    error::{Error, Result},
    job::DeviceChoice,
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

/// Runs `job` on the GPU if that can be trusted, and on the CPU otherwise.
pub fn with_asker<T>(
    arguments: &Models,
    built_in: BuiltIn,
    rival: Option<&Path>,
    job: impl Fn(&mut ModelSet) -> Result<T>,
) -> Result<T> {
    let generator = built_in.open(&arguments.model)?;
    let tagger =
        built_in.open_tagger(arguments.runtime.tagger.as_deref(), Some(&arguments.model))?;
    let rival = rival.map(|rival| built_in.open(rival)).transpose()?;
    let adapter = arguments
        .adapter
        .as_deref()
        .map(|path| files::read_adapter(path).map(|it| (path, it)))
        .transpose()?;
    let on_cpu = || {
        let mut asker = ModelSet::new(&tagger, generator.clone())?;
        rival.iter().try_for_each(|rival| asker.add_rival(&tagger, rival.clone()))?;
        if let Some((path, adapter)) = &adapter {
            asker
                .adapt(Some(adapter.clone()))
                .map_err(|fault| Error::file(files::name(path), fault))?;
        }
        Ok(asker)
    };
    if let Some(gpu) = block_on(device::gpu(arguments.runtime.device))? {
        let on_gpu = || {
            let mut asker = on_cpu()?;
            match block_on(asker.move_to(&gpu)) {
                Ok(()) => notice("Running on the GPU."),
                Err(fault) => moved_to_cpu(&fault.to_string()),
            }
            job(&mut asker)
        };
        match catch_gpu_faults(on_gpu) {
            Err(fault @ Error::Gpu(_)) => moved_to_cpu(&fault.to_string()),
            result => return result,
        }
    }
    job(&mut on_cpu()?)
}

/// Burn reports most faults of a GPU by panicking.
pub fn catch_gpu_faults<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    // The first may be on one of Burn's threads, and the later ones only follow from it.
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
