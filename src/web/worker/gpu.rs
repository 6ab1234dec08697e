//! Opening the browser's GPU, and moving the work there.

use burn::tensor::Device;
use js_sys::{Function, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::{Inbox, between_jobs, faults, hear_messages};
use crate::{
    error::{Error, Result},
    job::DeviceChoice,
    nn::device,
    web::protocol::{ModelStatus, Reply, post, scope},
};

/// Tries the GPU, and says whether the models have moved there. It never holds them while it waits,
/// so jobs can go on meanwhile. `in_background`, the GPU must also keep up with the CPU.
pub async fn take_over(choice: DeviceChoice, in_background: bool, inbox: &Inbox) -> Result<bool> {
    let Some((gpu, _)) = open(choice).await? else {
        return if choice == DeviceChoice::Gpu {
            Err(Error::Gpu("this browser offers none".into()))
        } else {
            Ok(false)
        };
    };
    if !in_background {
        post(&Reply::Models(ModelStatus::CheckingGpu));
    }
    let on_trial = gpu.clone();
    let mut trial = between_jobs(inbox, async move |models| models.trial(&on_trial).await).await?;
    trial.check().await?;
    let keeps_up = async || loop {
        let counter = inbox.clone();
        let (race, tasks) =
            between_jobs(inbox, async move |models| (models.race().await, counter.taken())).await;
        let keeps_up = trial.keeps_up(&race?).await?;
        // Any other task would have been counted in the GPU's time.
        if keeps_up || inbox.taken() == tasks {
            return Ok::<_, Error>(keeps_up);
        }
    };
    if in_background && !keeps_up().await? {
        drop(trial);
        gpu.memory_cleanup();
        return Ok(false);
    }
    // A late report of a fault comes first.
    hear_messages().await;
    between_jobs(inbox, async move |models| {
        faults::rely_on_gpu()?;
        models.adopt(trial).await
    })
    .await?;
    Ok(true)
}

/// Opens the GPU that `choice` asks for, if it is to be had, and says what to call it.
pub async fn open(choice: DeviceChoice) -> Result<Option<(Device, String)>> {
    let Some(name) = adapter_name(choice).await else { return Ok(None) };
    faults::blame_gpu();
    Ok(device::gpu(DeviceChoice::Gpu).await?.map(|gpu| (gpu, name)))
}

/// Names the adapter, if `choice` accepts it. The browser itself is asked, since wgpu passes on
/// neither the name nor every sign of a software adapter.
async fn adapter_name(choice: DeviceChoice) -> Option<String> {
    let get = |object: &JsValue, key: &str| Reflect::get(object, &key.into()).unwrap_or_default();
    let gpu = (choice != DeviceChoice::Cpu).then(|| get(&scope().navigator(), "gpu"))?;
    let request = get(&gpu, "requestAdapter").dyn_ref::<Function>()?.call0(&gpu).ok()?;
    let adapter =
        JsFuture::from(Promise::resolve(&request)).await.ok().filter(JsValue::is_object)?;
    let info = get(&adapter, "info");
    let is_software =
        [&info, &adapter].iter().any(|holder| get(holder, "isFallbackAdapter").is_truthy());
    let words = ["vendor", "architecture", "description"]
        .iter()
        .filter_map(|key| get(&info, key).as_string());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    (choice == DeviceChoice::Gpu || !is_software)
        .then(|| if name.is_empty() { "the GPU".into() } else { format!("the GPU ({name})") })
}
