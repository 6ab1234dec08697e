//! Choosing where tensors live.

use burn::tensor::Device;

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

/// The GPU that `choice` asks for, or why there is none. `Auto` passes over software adapters, which are
/// far slower than the CPU kernels. A process can open the GPU only once.
pub async fn gpu(choice: DeviceChoice) -> Result<Option<Device>> {
    if choice == DeviceChoice::Cpu {
        return Ok(None);
    }
    let opened = Device::wgpu_options().init_with_setup_async().await;
    match (opened, choice) {
        (Ok((_, setup)), DeviceChoice::Auto) if setup.adapter.get_info().device_type == wgpu::DeviceType::Cpu => {
            Ok(None)
        }
        (Ok((device, _)), _) => Ok(Some(device)),
        (Err(_), DeviceChoice::Auto) => Ok(None),
        (Err(fault), _) => Err(Error::Gpu(fault.to_string())),
    }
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
            return batches.par_iter().with_max_len(1).map(|batch| pollster::block_on(work(batch))).collect();
        }
    }
    let mut results = Vec::with_capacity(batches.len());
    for batch in batches {
        results.push(work(batch).await?);
    }
    Ok(results)
}

/// Runs `work` on batches of items of like lengths, and returns its results in the items' own order.
pub async fn map_by_length<I: Sync, T: Send>(
    device: &Device,
    items: &[I],
    batch_size: usize,
    length: impl Fn(&I) -> usize,
    work: impl AsyncFn(&[&I]) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|&index| length(&items[index]));
    let batches: Vec<Vec<&I>> =
        order.chunks(batch_size).map(|batch| batch.iter().map(|&index| &items[index]).collect()).collect();
    let results = map_batches(device, &batches, async |batch| work(batch).await).await?;
    let mut placed: Vec<(usize, T)> = order.into_iter().zip(results.into_iter().flatten()).collect();
    placed.sort_by_key(|&(index, _)| index);
    Ok(placed.into_iter().map(|(_, result)| result).collect())
}
