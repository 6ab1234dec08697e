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

    /// Takes `ids`, which must not be a view.
    pub fn of_ids<const D: usize>(ids: Tensor<D, Int>) -> Self {
        let ids: CubeTensor =
            ids.without_autodiff().try_into_primitive::<Cube>().expect("a tensor on the GPU");
        assert!(ids.dtype == DType::I32 && ids.is_contiguous());
        Self(ids)
    }

    /// Copies `tensor` if it is a view, which must have at most three dimensions.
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
        let [batch, row, column] = [2, 1, 0].map(|back| from_last(strides, back));
        let (grid, group) = thread_each(copy.len());
        let strides = StridesLaunch::new(batch, row, column);
        copy_view::launch(
            view.client(),
            grid,
            group,
            view.arg(),
            copy.arg(),
            strides,
            height,
            width,
            copy.len(),
        );
        copy
    }

    /// Takes a buffer of floats from the device's pool. It holds whatever was there.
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

    /// Gives the size of the last dimension.
    pub fn width(&self) -> usize {
        self.shape().last().copied().unwrap_or(1)
    }

    pub fn client(&self) -> &Client {
        &self.0.client
    }

    pub fn arg(&self) -> BufferArg {
        self.0.clone().into_buffer_arg()
    }

    /// Returns a buffer that a kernel may change in place. It is a copy only if another tensor
    /// shares the numbers.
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

/// Makes a grid of at least `count` threads, which `ABSOLUTE_POS` numbers.
pub fn thread_each(count: usize) -> (CubeCount, CubeDim) {
    let groups = count.div_ceil(THREADS);
    let height = groups.div_ceil(GRID_WIDTH);
    (
        CubeCount::new_2d(groups.div_ceil(height) as u32, height as u32),
        CubeDim::new_1d(THREADS as u32),
    )
}

/// Makes a grid of `count` workgroups, which `CUBE_POS` numbers. The last few may be beyond the
/// count.
pub fn group_each(count: usize, threads: usize) -> (CubeCount, CubeDim) {
    (thread_each(count * THREADS).0, CubeDim::new_1d(threads as u32))
}

/// The strides of a view: how far apart its numbers are.
#[derive(CubeLaunch, CubeType)]
pub struct Strides {
    pub batch: usize,
    pub row: usize,
    pub column: usize,
}

#[cube(launch)]
fn copy_view(
    view: &[f32],
    copy: &mut [f32],
    strides: Strides,
    height: usize,
    width: usize,
    count: usize,
) {
    if ABSOLUTE_POS < count {
        let row = ABSOLUTE_POS / width;
        copy[ABSOLUTE_POS] = view[row / height * strides.batch
            + row % height * strides.row
            + ABSOLUTE_POS % width * strides.column];
    }
}
