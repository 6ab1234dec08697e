//! Weights and tables as the kernels read them, in floats or in 8 bits.
//!
//! WGSL has no 8-bit type, so four integers share a 32-bit word, and a kernel shifts out the one
//! that it needs. It reads floats from the same binding of words. Which of the two a matrix holds
//! is an argument, so one shader serves both.

use burn::{
    cubecl::{self, prelude::*},
    tensor::{Device, Int, Tensor, TensorData},
};

use super::buffer::{Buffer, thread_each};
use crate::nn::{linear::Weight, lookup::Table, stored::Int8Matrix, tensors::floats};

/// A matrix on the GPU, row by row.
#[derive(Clone)]
pub struct GpuMatrix {
    /// Each word is one float, or four integers with the first in the lowest byte.
    pub(super) words: Buffer,
    /// [rows], if the numbers are integers.
    pub(super) scales: Option<Buffer>,
    shape: [usize; 2],
}

impl GpuMatrix {
    pub fn upload(matrix: &Int8Matrix, device: &Device) -> Self {
        let shape @ [rows, _] = matrix.dims();
        let integers = matrix.integers();
        let count = integers.len().div_ceil(size_of::<i32>());
        let mut words = vec![0_i32; count];
        bytemuck::cast_slice_mut::<_, i8>(&mut words)[..integers.len()].copy_from_slice(integers);
        let words = Tensor::<1, Int>::from_data(TensorData::new(words, [count]), device);
        let scales = floats(matrix.scales().to_vec(), [rows], device);
        Self { words: Buffer::of_ids(words), scales: Some(Buffer::of(scales)), shape }
    }

    pub(super) fn of_floats(values: Buffer) -> Self {
        Self { shape: values.dims(), words: values, scales: None }
    }

    pub(super) fn of_weight(weight: &Weight) -> Self {
        match weight {
            Weight::Tensor(tensor) => Self::of_floats(Buffer::of(tensor.clone())),
            Weight::Int8OnGpu(matrix) => Self::clone(matrix),
            Weight::Packed(_) => panic!("a weight on the CPU met an input on the GPU"),
        }
    }

    pub(super) fn of_table(table: &Table) -> Self {
        match table {
            Table::Tensor(tensor) => Self::of_floats(Buffer::of(tensor.clone())),
            Table::Int8OnGpu(matrix) => Self::clone(matrix),
            Table::Int8OnCpu(_) => panic!("a table on the CPU met ids on the GPU"),
        }
    }

    pub fn dims(&self) -> [usize; 2] {
        self.shape
    }

    pub fn device(&self) -> Device {
        match &self.scales {
            Some(scales) => scales.clone().into_tensor::<1>().device(),
            None => self.words.clone().into_tensor::<2>().device(),
        }
    }

    pub(super) fn arg(&self) -> MatrixArgLaunch {
        // A binding that has no use still needs a buffer.
        let scales = self.scales.as_ref().unwrap_or(&self.words);
        MatrixArgLaunch::new(self.words.arg(), scales.arg(), self.scales.is_some().into())
    }

    /// Writes the transpose, as floats, to a buffer from the pool.
    pub(super) fn transposed(&self) -> Buffer {
        let [rows, columns] = self.shape;
        let output = self.words.blank([columns, rows]);
        let (grid, group) = thread_each(output.len());
        transpose::launch(output.client(), grid, group, self.arg(), output.arg(), rows, columns);
        output
    }
}

/// A [`GpuMatrix`] inside a kernel. It takes two bindings.
#[derive(CubeLaunch, CubeType)]
pub struct MatrixArg {
    words: Box<[u32]>,
    scales: Box<[f32]>,
    is_int8: usize,
}

#[cube]
impl MatrixArg {
    /// Reads the number that is `at` places from the start, without its row's scale.
    pub fn unscaled(&self, at: usize) -> f32 {
        if self.is_int8 == 1 {
            let byte = (self.words[at / 4] >> (8 * (at % 4)) as u32) & 0xff;
            // Flipping the sign bit adds 128 to a two's complement.
            f32::cast_from(byte ^ 0x80) - 128.0
        } else {
            f32::reinterpret(self.words[at])
        }
    }

    /// Multiplies `value` by the scale of `row`, if the matrix has scales.
    pub fn scaled(&self, value: f32, row: usize) -> f32 {
        if self.is_int8 == 1 { value * self.scales[row] } else { value }
    }

    /// Reads one number of a matrix that is `width` wide.
    pub fn get(&self, row: usize, column: usize, width: usize) -> f32 {
        self.scaled(self.unscaled(row * width + column), row)
    }
}

#[cube(launch)]
fn transpose(matrix: MatrixArg, output: &mut [f32], rows: usize, columns: usize) {
    if ABSOLUTE_POS < rows * columns {
        output[ABSOLUTE_POS] = matrix.get(ABSOLUTE_POS % rows, ABSOLUTE_POS / rows, columns);
    }
}
