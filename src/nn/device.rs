//! Choosing where tensors live.

use burn::tensor::{Device, DeviceKind};

use crate::{
    error::{Error, Result},
    job::DeviceChoice,
};

pub fn cpu() -> Device {
    Device::flex()
}

pub fn is_cpu(device: &Device) -> bool {
    device.clone().without_autodiff() == cpu()
}

pub fn cpu_name() -> String {
    match workers(&cpu()) {
        1 => "the CPU, 1 thread".into(),
        threads => format!("the CPU, {threads} threads"),
    }
}

/// Opens the GPU that `choice` asks for, if it is to be had. A process can open a GPU only once.
pub async fn gpu(choice: DeviceChoice) -> Result<Option<Device>> {
    Ok(Some(open(choice).await?.0).filter(|device| !is_cpu(device)))
}

/// Opens the device for `choice`, and says what to call it: if `Auto` gets the CPU, the name says
/// why. `Auto` passes over software adapters, which are far slower than the CPU kernels. A choice
/// of a GPU never gets the CPU.
pub async fn open(choice: DeviceChoice) -> Result<(Device, String)> {
    const ADVICE: &str = "A GPU needs its maker's driver for Vulkan, Metal or DirectX 12";
    let on_cpu = |why: String| Ok((cpu(), cpu_name() + &why));
    let kind = match choice {
        DeviceChoice::Cpu => return on_cpu(String::new()),
        DeviceChoice::Card(number) => DeviceKind::DiscreteGpu(number.into()),
        DeviceChoice::Auto | DeviceChoice::Gpu => DeviceKind::DefaultDevice,
    };
    let opened = Device::wgpu_options().device_kind(kind).init_with_setup_async().await;
    match (opened.map(|(device, setup)| (device, setup.adapter.get_info())), choice) {
        (Ok((_, adapter)), DeviceChoice::Auto) if adapter.device_type == wgpu::DeviceType::Cpu => {
            on_cpu(format!(
                ". The only GPU, {}, is made of software and is slower. {ADVICE}",
                adapter.name
            ))
        }
        (Ok((device, adapter)), _) => {
            Ok((device, format!("the GPU {}, through {:?}", adapter.name, adapter.backend)))
        }
        (Err(fault), DeviceChoice::Auto) => {
            on_cpu(format!(". No GPU was found ({fault}). {ADVICE}"))
        }
        (Err(fault), DeviceChoice::Card(number)) => Err(Error::Gpu(format!(
            "there is no card {number} ({fault}). Cards are counted from 0. {ADVICE}"
        ))),
        (Err(fault), _) => Err(Error::Gpu(format!("{fault}. {ADVICE}"))),
    }
}

/// Counts the batches that `device` works on at once.
pub fn workers(device: &Device) -> usize {
    if is_cpu(device) && !cfg!(target_arch = "wasm32") { rayon::current_num_threads() } else { 1 }
}

/// Runs `work` on each batch, and keeps the order. On a native CPU each core takes a batch.
async fn map_batches<B: Sync, T: Send>(
    device: &Device,
    batches: &[B],
    work: impl AsyncFn(&B) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    if is_cpu(device) {
        #[cfg(not(target_arch = "wasm32"))]
        {
            use rayon::prelude::*;
            return batches
                .par_iter()
                .with_max_len(1)
                .map(|batch| pollster::block_on(work(batch)))
                .collect();
        }
    }
    let mut results = Vec::with_capacity(batches.len());
    for batch in batches {
        results.push(work(batch).await?);
    }
    Ok(results)
}

/// Runs `work` on batches of items of like lengths, and returns its results in the items' own
/// order.
pub async fn map_by_length<I: Sync, T: Send>(
    device: &Device,
    items: &[I],
    batch_size: usize,
    length: impl Fn(&I) -> usize,
    work: impl AsyncFn(&[&I]) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|&index| length(&items[index]));
    let batch_size = items.len().div_ceil(workers(device)).clamp(1, batch_size);
    let batches: Vec<Vec<&I>> = order
        .chunks(batch_size)
        .map(|batch| batch.iter().map(|&index| &items[index]).collect())
        .collect();
    let results = map_batches(device, &batches, async |batch| work(batch).await).await?;
    let mut placed: Vec<(usize, T)> =
        order.into_iter().zip(results.into_iter().flatten()).collect();
    placed.sort_by_key(|&(index, _)| index);
    Ok(placed.into_iter().map(|(_, result)| result).collect())
}
