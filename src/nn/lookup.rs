//! Embedding tables, and look-ups that work out each distinct row once, however often a batch needs
//! it.

use std::sync::Arc;

use burn::tensor::{Device, Int, Tensor};

use super::{
    cpu, device, gpu,
    stored::Int8Matrix,
    tensors::{embed, floats, indices, padded},
};

/// A matrix [ids, width] whose rows are looked up. An 8-bit one makes floats of only those rows.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "it is no larger than the tensor that it stands for")]
pub enum Table {
    /// The numbers are floats, on either device.
    Tensor(Tensor<2>),
    Int8OnCpu(Int8Matrix),
    Int8OnGpu(Arc<gpu::GpuMatrix>),
}

impl From<Tensor<2>> for Table {
    fn from(tensor: Tensor<2>) -> Self {
        Self::Tensor(tensor)
    }
}

impl Table {
    pub fn dims(&self) -> [usize; 2] {
        match self {
            Self::Tensor(table) => table.dims(),
            Self::Int8OnCpu(table) => table.dims(),
            Self::Int8OnGpu(table) => table.dims(),
        }
    }

    pub fn device(&self) -> Device {
        match self {
            Self::Tensor(table) => table.device(),
            Self::Int8OnCpu(_) => device::cpu(),
            Self::Int8OnGpu(table) => table.device(),
        }
    }

    /// Tells whether the GPU's own look-up, which has no backward pass, can read the table.
    fn is_untracked_on_gpu(&self) -> bool {
        match self {
            Self::Tensor(table) => gpu::holds_untracked(table),
            Self::Int8OnCpu(_) => false,
            Self::Int8OnGpu(_) => true,
        }
    }

    /// Gathers the rows [B, S, width] for `ids` [B, S].
    pub(super) fn gather(&self, ids: Tensor<2, Int>) -> Tensor<3> {
        let [rows, words] = ids.dims();
        let shape = [rows, words, self.dims()[1]];
        match self {
            Self::Tensor(table) if !gpu::holds_untracked(table) => {
                table.clone().select(0, ids.reshape([rows * words])).reshape(shape)
            }
            Self::Int8OnCpu(table) => {
                floats(table.dequantise(cpu::read_ids(ids).into_iter()), shape, &device::cpu())
            }
            _ => gpu::look_up(std::slice::from_ref(self), ids),
        }
    }
}

/// The rows of a table that a batch needs.
#[derive(Clone)]
pub struct Lookup {
    /// The ids are distinct, and in rising order.
    ids: Vec<usize>,
    /// [ids, width]
    rows: Tensor<2>,
}

impl Lookup {
    /// Gathers the rows for `ids`, which run on from one of `tables` to the next. Each look-up
    /// makes a gradient the size of its table, so a training step should need only one.
    pub fn new(tables: &[impl Clone + Into<Table>], ids: impl IntoIterator<Item = usize>) -> Self {
        let tables: Vec<Table> = tables.iter().cloned().map(Into::into).collect();
        let mut ids: Vec<usize> = ids.into_iter().collect();
        ids.sort_unstable();
        ids.dedup();
        if tables.iter().all(Table::is_untracked_on_gpu) {
            let rows = gpu::look_up(&tables, padded([&ids], &tables[0].device())).squeeze_dim(0);
            return Self { rows, ids };
        }
        let mut first = 0;
        let mut parts = Vec::new();
        for table in tables {
            let end = first + table.dims()[0];
            let inside =
                &ids[ids.partition_point(|&id| id < first)..ids.partition_point(|&id| id < end)];
            if !inside.is_empty() {
                let places = indices(inside.iter().map(|id| id - first), &table.device());
                parts.push(table.gather(places.unsqueeze()).squeeze_dim::<2>(0));
            }
            first = end;
        }
        Self { ids, rows: Tensor::cat(parts, 0) }
    }

    /// Passes the rows through a layer that takes [1, rows, width].
    pub fn map(self, layer: impl FnOnce(Tensor<3>) -> Tensor<3>) -> Self {
        Self { rows: layer(self.rows.unsqueeze()).squeeze_dim(0), ..self }
    }

    /// Returns the rows [B, longest, width] for B lists of ids, each of which [`Lookup::new`] was
    /// given.
    pub fn get<R: AsRef<[usize]>>(&self, lists: impl IntoIterator<Item = R>) -> Tensor<3> {
        let place = |id: &usize| self.ids.binary_search(id).expect("an id that was looked up");
        let places =
            lists.into_iter().map(|ids| ids.as_ref().iter().map(place).collect::<Vec<_>>());
        embed(&self.rows, padded(places, &self.rows.device()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::{device::cpu, tensors::floats, testing::values};

    #[test]
    fn ids_span_tables_and_each_is_worked_out_once() {
        let tables =
            [[0.0, 1.0], [2.0, 3.0], [4.0, 5.0]].map(|rows| floats(rows.into(), [2, 1], &cpu()));
        let lookup = Lookup::new(&tables, [5, 1, 5, 4]).map(|rows| {
            assert_eq!(rows.dims(), [1, 3, 1]);
            rows * 10.0
        });
        assert_eq!(values(lookup.get([[5, 1], [4, 5]])), [50.0, 10.0, 40.0, 50.0]);
    }
}
