//! Loading the models onto the chosen device.

use std::{
    panic::{self, AssertUnwindSafe},
    path::Path,
    sync::mpsc,
};

use pollster::block_on;

use super::{args::Models, bundles::BuiltIn, files, progress::notice};
use crate::{
    ask::Asker,
    error::{Error, Result},
    nn::device,
};

/// Runs `job` on the GPU if that can be trusted, and on the CPU otherwise.
pub fn with_asker<T>(
    arguments: &Models,
    built_in: BuiltIn,
    rival: Option<&Path>,
    job: impl Fn(&mut Asker) -> Result<T>,
) -> Result<T> {
    let generator = built_in.open(&arguments.model)?;
    let tagger = built_in.open_tagger(arguments.runtime.tagger.as_deref(), Some(&arguments.model))?;
    let rival = rival.map(|rival| built_in.open(rival)).transpose()?;
    let adapter =
        arguments.adapter.as_deref().map(|path| files::read_adapter(path).map(|it| (path, it))).transpose()?;
    let on_cpu = || {
        let mut asker = Asker::new(&tagger, generator.clone())?;
        rival.iter().try_for_each(|rival| asker.add_rival(&tagger, rival.clone()))?;
        if let Some((path, adapter)) = &adapter {
            asker.adapt(Some(adapter.clone())).map_err(|fault| Error::file(files::name(path), fault))?;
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
    let (usual_hook, (sender, faults)) = (panic::take_hook(), mpsc::channel());
    panic::set_hook(Box::new(move |fault| drop(sender.send(fault.payload_as_str().map(String::from)))));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    panic::set_hook(usual_hook);
    outcome.unwrap_or_else(|_| Err(Error::Gpu(faults.try_iter().flatten().next().unwrap_or("it failed".into()))))
}

pub fn moved_to_cpu(fault: &str) {
    notice(format_args!("Going on with the CPU: {fault}"));
}
