//! Tensors as kernels see them.

use burn::{
    backend::{Cube, TensorMetadata, wgpu::CubeTensor},
    cubecl::{self, client::Client, prelude::*},
    tensor::{DType, Int, Shape, Tensor},
};

/// The threads of a workgroup, in the kernels where each works alone.
const THREADS: usize = 64;
/// WebGPU allows 65,535 workgroups in each direction.
const GRID_WIDTH: usize = 1 << 15;

/// A contiguous GPU tensor of 32-bit numbers.
#[derive(Clone, Debug)]
pub struct Buffer(pub CubeTensor);

impl Buffer {
    pub fn of<const D: usize>(tensor: Tensor<D>) -> Self {
        Self::contiguous(
            tensor.without_autodiff().try_into_primitive::<Cube>().expect("a tensor on the GPU"),
        )
    }

    /// `ids` must not be a view.
    pub fn of_ids<const D: usize>(ids: Tensor<D, Int>) -> Self {
        let ids: CubeTensor =
            ids.without_autodiff().try_into_primitive::<Cube>().expect("a tensor on the GPU");
        assert!(ids.dtype == DType::I32 && ids.is_contiguous());
        Self(ids)
    }

    /// Of at most three dimensions.
    pub fn contiguous(tensor: CubeTensor) -> Self {
        let view = Self(tensor);
        if view.0.is_contiguous() {
            return view;
        }
        let copy = view.blank(view.shape());
        let shape = view.shape();
        let strides = view.0.meta.strides();
        let from_last =
            |values: &[usize], back: usize| values.iter().rev().nth(back).copied().unwrap_or(1);
        let [width, height] = [0, 1].map(|back| from_last(&shape, back));
        let steps = [2, 1, 0];
        let [batch, row, column] = steps.map(|back| from_last(strides, back));
        let (grid, group) = thread_each(copy.len());
        let steps = StepsLaunch::new(batch, row, column);
        copy_view::launch(
            view.client(),
            grid,
            group,
            view.arg(),
            copy.arg(),
            steps,
            height,
            width,
            copy.len(),
        );
        copy
    }

    /// From the device's pool, holding whatever was there.
    pub fn blank(&self, shape: impl Into<Shape>) -> Self {
        self.blank_of(DType::F32, shape.into())
    }

    pub fn blank_ids(&self, shape: impl Into<Shape>) -> Self {
        self.blank_of(DType::I32, shape.into())
    }

    fn blank_of(&self, kind: DType, shape: Shape) -> Self {
        let handle = self.client().empty(shape.num_elements() * kind.size());
        Self(CubeTensor::new_contiguous(
            self.client().clone(),
            self.0.device.clone(),
            shape,
            handle,
            kind,
        ))
    }

    pub fn shape(&self) -> Shape {
        self.0.shape()
    }

    pub fn dims<const D: usize>(&self) -> [usize; D] {
        self.shape().dims()
    }

    pub fn len(&self) -> usize {
        self.shape().num_elements()
    }

    /// The size of the last dimension.
    pub fn width(&self) -> usize {
        self.shape().last().copied().unwrap_or(1)
    }

    pub fn client(&self) -> &Client {
        &self.0.client
    }

    pub fn arg(&self) -> BufferArg {
        self.0.clone().into_buffer_arg()
    }

    /// For a kernel to change in place. Copies only if another tensor shares the numbers.
    pub fn into_own(self) -> Self {
        if self.0.can_mut() { self } else { Self(self.0.copy()) }
    }

    pub fn into_tensor<const D: usize>(self) -> Tensor<D> {
        Tensor::from_primitive::<Cube>(self.0)
    }

    pub fn into_ids<const D: usize>(self) -> Tensor<D, Int> {
        Tensor::from_primitive::<Cube>(self.0)
    }
}

/// At least `count` threads, which `ABSOLUTE_POS` numbers.
pub fn thread_each(count: usize) -> (CubeCount, CubeDim) {
    let groups = count.div_ceil(THREADS);
    let height = groups.div_ceil(GRID_WIDTH);
    (
        CubeCount::new_2d(groups.div_ceil(height) as u32, height as u32),
        CubeDim::new_1d(THREADS as u32),
    )
}

/// `count` workgroups, which `CUBE_POS` numbers. The last few may be beyond it.
pub fn group_each(count: usize, threads: usize) -> (CubeCount, CubeDim) {
    (thread_each(count * THREADS).0, CubeDim::new_1d(threads as u32))
}

/// How far apart a view's numbers are.
#[derive(CubeLaunch, CubeType)]
pub struct Steps {
    pub batch: usize,
    pub row: usize,
    pub column: usize,
}

#[cube(launch)]
fn copy_view(
    view: &[f32],
    copy: &mut [f32],
    steps: Steps,
    height: usize,
    width: usize,
    count: usize,
) {
    if ABSOLUTE_POS < count {
        let row = ABSOLUTE_POS / width;
        copy[ABSOLUTE_POS] = view[row / height * steps.batch
            + row % height * steps.row
            + ABSOLUTE_POS % width * steps.column];
    }
}
