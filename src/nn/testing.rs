//! Helpers for tests of tensor code.

use std::sync::LazyLock;

use burn::{
    backend::wgpu::WgpuSetup,
    tensor::{Device, Tensor},
};
use fastrand::Rng;

use super::{
    tensors::{floats, read},
    weights::uniform,
};

/// Returns a GPU that is held to WebGPU's default limits. `scripts/test` provides a software one,
/// and sets `ASKWRIGHT_REQUIRE_GPU` so that its tests cannot be skipped.
pub fn gpu() -> Option<Device> {
    static GPU: LazyLock<Option<Device>> = LazyLock::new(|| pollster::block_on(open_gpu()));
    assert!(
        GPU.is_some() || std::env::var_os("ASKWRIGHT_REQUIRE_GPU").is_none(),
        "there is no GPU adapter"
    );
    GPU.clone()
}

async fn open_gpu() -> Option<Device> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = instance.request_adapter(&Default::default()).await.ok()?;
    // Burn goes by the adapter's features. The browser tests take those away too.
    let unsafe_to_ask =
        wgpu::Features::MAPPABLE_PRIMARY_BUFFERS | wgpu::Features::all_experimental_mask();
    let descriptor = wgpu::DeviceDescriptor {
        required_features: adapter.features() - unsafe_to_ask,
        ..Default::default()
    };
    let (device, queue) = adapter.request_device(&descriptor).await.ok()?;
    let backend = adapter.get_info().backend;
    Device::wgpu_options()
        .setup(WgpuSetup { instance, adapter, device, queue, backend })
        .init()
        .ok()
}

/// Lists the CPU, and the GPU if there is one.
pub fn devices() -> impl Iterator<Item = Device> {
    std::iter::once(Device::flex()).chain(gpu())
}

pub fn random<const D: usize>(shape: [usize; D], seed: u64) -> Tensor<D> {
    let mut random = Rng::with_seed(seed);
    floats(
        (0..shape.iter().product()).map(|_| uniform(&mut random, 0.5)).collect(),
        shape,
        &Device::flex(),
    )
}

pub fn values<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    pollster::block_on(read(tensor)).unwrap()
}

/// The tolerance is absolute up to 1, and relative above it.
#[track_caller]
pub fn assert_close(actual: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(actual.len(), expected.len());
    for (place, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!(
            (actual - expected).abs() <= tolerance * expected.abs().max(1.0),
            "{actual} ≠ {expected} at {place}"
        );
    }
}

/// Holds two forms of an operation to the same values and gradients, on random inputs of the given
/// shapes.
#[track_caller]
pub fn assert_twins(
    shapes: &[[usize; 3]],
    fused: impl Fn(&[Tensor<3>]) -> Tensor<3>,
    plain: impl Fn(&[Tensor<3>]) -> Tensor<3>,
) {
    let [fused, plain] =
        [&fused as Operation, &plain].map(|operation| results(shapes, operation, &Device::flex()));
    assert_close(&fused, &plain, 2e-4);
}

/// Holds an operation on the GPU to its values and gradients on the CPU, and to its values where it
/// has no gradient.
#[track_caller]
pub fn assert_same_on_gpu(shapes: &[[usize; 3]], operation: impl Fn(&[Tensor<3>]) -> Tensor<3>) {
    let Some(gpu) = gpu() else { return };
    let expected = results(shapes, &operation, &Device::flex());
    assert_close(&results(shapes, &operation, &gpu), &expected, 2e-4);
    let untracked = values(operation(&inputs(shapes, &gpu)));
    assert_close(&untracked, &expected[..untracked.len()], 2e-4);
}

type Operation<'a> = &'a dyn Fn(&[Tensor<3>]) -> Tensor<3>;

fn inputs(shapes: &[[usize; 3]], device: &Device) -> Vec<Tensor<3>> {
    (1..).zip(shapes).map(|(seed, &shape)| random(shape, seed).to_device(device)).collect()
}

/// Returns the output's values, and then each input's gradient.
fn results(shapes: &[[usize; 3]], operation: Operation, device: &Device) -> Vec<f32> {
    let inputs = Vec::from_iter(
        inputs(shapes, device).into_iter().map(|input| input.autodiff().require_grad()),
    );
    let output = operation(&inputs);
    let gradients =
        (output.clone() * random(output.dims(), 0).to_device(device).autodiff()).sum().backward();
    let grad_inputs = inputs.iter().map(|input| input.grad(&gradients).unwrap());
    std::iter::once(output).chain(grad_inputs).flat_map(values).collect()
}
