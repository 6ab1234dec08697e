//! Weights as a file holds them, on their way to a device.
//!
//! A large matrix is 8-bit integers with a scale for each row, and stays so in the kernels. Here it
//! is only a view of its file. A layer that asks for it gets the form that its device multiplies or
//! gathers from, and owns that form, so the file can be dropped once a model is built.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    ops::{Deref, Range},
    sync::Arc,
};

use burn::tensor::{Device, Tensor};

use super::{
    cpu,
    device::is_cpu,
    gpu,
    linear::Weight,
    lookup::Table,
    tensors::floats,
    weights::{Init, WeightSource, Weights, find_matrix},
};
use crate::error::Result;

/// A file's contents or a part of them. A clone shares the bytes.
#[derive(Clone)]
pub struct SharedBytes {
    file: Arc<Cow<'static, [u8]>>,
    range: Range<usize>,
}

impl SharedBytes {
    pub fn new(file: impl Into<Cow<'static, [u8]>>) -> Self {
        let file = Arc::new(file.into());
        Self { range: 0..file.len(), file }
    }

    /// Shares `part`, which must be a slice of these bytes.
    pub fn share(&self, part: &[u8]) -> Self {
        let start = part.as_ptr().addr() - self.file.as_ptr().addr();
        assert!(start + part.len() <= self.range.end);
        Self { file: self.file.clone(), range: start..start + part.len() }
    }

    /// Returns these bytes in a form that does not keep the rest of their file on the heap. A file
    /// that is built into the program costs nothing to keep, so it is not copied.
    fn detached(&self) -> Self {
        match &*self.file {
            Cow::Owned(file) if file.len() > self.len() => Self::new(self.to_vec()),
            _ => self.clone(),
        }
    }
}

impl Deref for SharedBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.file[self.range.clone()]
    }
}

/// A matrix of 8-bit integers, each of which stands for itself times its row's scale.
#[derive(Clone)]
pub struct Int8Matrix {
    integers: SharedBytes,
    scales: Arc<[f32]>,
}

impl Int8Matrix {
    pub fn new(integers: SharedBytes, scales: Vec<f32>) -> Self {
        assert!(integers.len().is_multiple_of(scales.len()));
        Self { integers, scales: scales.into() }
    }

    /// Rounds `values` [rows, `columns`] so that the largest number of each row becomes ±127.
    pub fn quantise(values: &[f32], columns: usize) -> Self {
        let mut integers = Vec::with_capacity(values.len());
        let mut scales = Vec::new();
        for row in values.chunks(columns) {
            let largest = row.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
            let scale = largest / f32::from(i8::MAX);
            integers.extend(row.iter().map(|value| (value / scale).round() as i8 as u8));
            scales.push(scale);
        }
        Self::new(SharedBytes::new(integers), scales)
    }

    pub fn dims(&self) -> [usize; 2] {
        [self.scales.len(), self.integers.len() / self.scales.len()]
    }

    pub fn integers(&self) -> &[i8] {
        bytemuck::cast_slice(&self.integers)
    }

    pub fn scales(&self) -> &[f32] {
        &self.scales
    }

    fn row(&self, row: usize) -> &[i8] {
        let [_, columns] = self.dims();
        &self.integers()[row * columns..][..columns]
    }

    /// Returns the given `rows` as floats, one after another.
    pub fn dequantise(&self, rows: impl ExactSizeIterator<Item = usize>) -> Vec<f32> {
        let mut values = Vec::with_capacity(rows.len() * self.dims()[1]);
        for row in rows {
            let scale = self.scales[row];
            values.extend(self.row(row).iter().map(|&integer| f32::from(integer) * scale));
        }
        values
    }
}

/// The numbers of a stored matrix, row by row.
#[derive(Clone)]
pub enum Numbers {
    Floats(Arc<Vec<f32>>),
    Int8(Int8Matrix),
}

/// An adapter's change to a matrix [outputs, inputs], which gains `up · downᵀ`.
pub struct LowRank {
    /// [outputs, rank]
    pub up: Vec<f32>,
    /// [inputs, rank]
    pub down: Vec<f32>,
    pub rank: usize,
}

/// A matrix in the host's memory. A clone shares the numbers.
#[derive(Clone)]
pub struct StoredMatrix {
    shape: [usize; 2],
    numbers: Numbers,
    /// A low-rank change is kept apart, so that the numbers can stay in 8 bits.
    change: Option<Arc<LowRank>>,
}

impl From<Int8Matrix> for StoredMatrix {
    fn from(matrix: Int8Matrix) -> Self {
        Self { shape: matrix.dims(), numbers: Numbers::Int8(matrix), change: None }
    }
}

impl StoredMatrix {
    pub fn of_floats(values: Vec<f32>, shape: [usize; 2]) -> Self {
        assert_eq!(values.len(), shape[0] * shape[1]);
        Self { shape, numbers: Numbers::Floats(values.into()), change: None }
    }

    /// Gathers the rows for `ids`, which run on from one of `tables` to the next. The rows stay in
    /// 8 bits if all the tables are.
    pub fn gather(tables: &[Self], ids: &[usize]) -> Self {
        let columns = tables[0].shape[1];
        let Some(quantised) = tables.iter().map(Self::as_int8).collect::<Option<Vec<_>>>() else {
            let all = Vec::from_iter(tables.iter().cloned().flat_map(Self::into_floats));
            let values = ids.iter().flat_map(|id| &all[id * columns..][..columns]).copied();
            return Self::of_floats(values.collect(), [ids.len(), columns]);
        };
        let rows = quantised.iter().flat_map(|table| {
            table.integers.chunks_exact(columns).zip(table.scales.iter().copied())
        });
        let rows = Vec::from_iter(rows);
        let (integers, scales): (Vec<&[u8]>, Vec<f32>) = ids.iter().map(|&id| rows[id]).unzip();
        Int8Matrix::new(SharedBytes::new(integers.concat()), scales).into()
    }

    pub fn dims(&self) -> [usize; 2] {
        self.shape
    }

    /// Returns the matrix as 8-bit integers, if that is all that it is.
    fn as_int8(&self) -> Option<&Int8Matrix> {
        match (&self.numbers, &self.change) {
            (Numbers::Int8(matrix), None) => Some(matrix),
            _ => None,
        }
    }

    /// Adds a low-rank `change`, whose shapes must fit.
    pub fn with_low_rank(self, change: LowRank) -> Self {
        let shape = self.shape;
        assert_eq!([change.up.len(), change.down.len()], shape.map(|size| size * change.rank));
        let base =
            if self.change.is_some() { Self::of_floats(self.into_floats(), shape) } else { self };
        Self { change: Some(change.into()), ..base }
    }

    /// Returns every number as a float, with any change added.
    pub fn into_floats(self) -> Vec<f32> {
        let mut values = match self.numbers {
            Numbers::Floats(values) => Arc::unwrap_or_clone(values),
            Numbers::Int8(matrix) => matrix.dequantise(0..self.shape[0]),
        };
        if let Some(change) = self.change {
            cpu::add_low_rank(&mut values, &change);
        }
        values
    }

    pub fn into_tensor(self, device: &Device) -> Tensor<2> {
        let shape = self.shape;
        floats(self.into_floats(), shape, device)
    }

    /// Makes the form in which `device` multiplies by the matrix.
    pub fn to_weight(&self, device: &Device) -> Weight {
        if is_cpu(device) {
            let packed = cpu::PackedWeight::new(&self.numbers, self.shape, self.change.as_deref());
            return Weight::Packed(packed.into());
        }
        // A GPU's kernels would need two more dispatches for a low-rank change, so it is added in.
        match self.as_int8() {
            Some(matrix) => Weight::Int8OnGpu(gpu::GpuMatrix::upload(matrix, device).into()),
            None => Weight::Tensor(self.clone().into_tensor(device)),
        }
    }

    /// Makes the form in which `device` gathers the matrix's rows.
    pub fn to_table(&self, device: &Device) -> Table {
        match self.as_int8() {
            Some(Int8Matrix { integers, scales }) if is_cpu(device) => {
                Table::Int8OnCpu(Int8Matrix {
                    integers: integers.detached(),
                    scales: scales.clone(),
                })
            }
            Some(matrix) => Table::Int8OnGpu(gpu::GpuMatrix::upload(matrix, device).into()),
            None => Table::Tensor(self.clone().into_tensor(device)),
        }
    }
}

/// A model's stored matrices by name, and the device to build it on. Such a model cannot be
/// trained: that needs [`Self::into_tensors`].
#[derive(Clone)]
pub struct StoredWeights {
    pub matrices: BTreeMap<String, StoredMatrix>,
    pub device: Device,
}

impl StoredWeights {
    /// Expands every matrix to floats.
    pub fn into_tensors(self) -> Weights {
        let Self { matrices, device } = self;
        matrices.into_iter().map(|(name, matrix)| (name, matrix.into_tensor(&device))).collect()
    }

    fn find(&self, name: &str, shape: [usize; 2]) -> Result<&StoredMatrix> {
        find_matrix(&self.matrices, name, shape, StoredMatrix::dims)
    }
}

impl WeightSource for &StoredWeights {
    fn matrix(&mut self, name: &str, shape: [usize; 2], _: Init) -> Result<Tensor<2>> {
        Ok(self.find(name, shape)?.clone().into_tensor(&self.device))
    }

    fn weight(&mut self, name: &str, shape: [usize; 2], _: Init) -> Result<Weight> {
        Ok(self.find(name, shape)?.to_weight(&self.device))
    }

    fn table(&mut self, name: &str, shape: [usize; 2], _: Init) -> Result<Table> {
        Ok(self.find(name, shape)?.to_table(&self.device))
    }
}

#[cfg(test)]
mod tests;
