//! Opening the browser's GPU.

use burn::tensor::Device;
use js_sys::{Function, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::faults;
use crate::{error::Result, job::DeviceChoice, nn::device, web::protocol::scope};

/// The GPU that `choice` asks for, if it is to be had, and what to call it.
pub async fn open(choice: DeviceChoice) -> Result<Option<(Device, String)>> {
    let Some(name) = adapter_name(choice).await else { return Ok(None) };
    faults::blame_gpu();
    Ok(device::gpu(DeviceChoice::Gpu).await?.map(|gpu| (gpu, name)))
}

/// Asked of the browser itself, since wgpu passes on neither its name nor every sign of a software adapter.
async fn adapter_name(choice: DeviceChoice) -> Option<String> {
    let get = |object: &JsValue, key: &str| Reflect::get(object, &key.into()).unwrap_or_default();
    let gpu = (choice != DeviceChoice::Cpu).then(|| get(&scope().navigator(), "gpu"))?;
    let request = get(&gpu, "requestAdapter").dyn_ref::<Function>()?.call0(&gpu).ok()?;
    let adapter = JsFuture::from(Promise::resolve(&request)).await.ok().filter(JsValue::is_object)?;
    let info = get(&adapter, "info");
    let is_software = [&info, &adapter].iter().any(|holder| get(holder, "isFallbackAdapter").is_truthy());
    let words = ["vendor", "architecture", "description"].iter().filter_map(|key| get(&info, key).as_string());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    (choice == DeviceChoice::Gpu || !is_software)
        .then(|| if name.is_empty() { "the GPU".into() } else { format!("the GPU ({name})") })
}
