//! Working out each distinct row once, however often a batch needs it.

use burn::tensor::Tensor;

use super::{
    gpu,
    tensors::{embed, indices, padded},
};

/// The rows of a table that a batch needs.
#[derive(Clone)]
pub struct Lookup {
    /// Distinct, in rising order.
    ids: Vec<usize>,
    /// [ids, width]
    rows: Tensor<2>,
}

impl Lookup {
    /// The ids run on from one of `tables` to the next. Each look-up makes a gradient the size of
    /// its table, so a training step should need only one.
    pub fn new(tables: &[Tensor<2>], ids: impl IntoIterator<Item = usize>) -> Self {
        let mut ids: Vec<usize> = ids.into_iter().collect();
        ids.sort_unstable();
        ids.dedup();
        if tables.iter().all(gpu::holds_untracked) {
            return Self {
                rows: gpu::look_up(tables, padded([&ids], &tables[0].device())).squeeze_dim(0),
                ids,
            };
        }
        let mut first = 0;
        let mut parts = Vec::new();
        for table in tables {
            let end = first + table.dims()[0];
            let inside =
                &ids[ids.partition_point(|&id| id < first)..ids.partition_point(|&id| id < end)];
            if !inside.is_empty() {
                parts.push(
                    table
                        .clone()
                        .select(0, indices(inside.iter().map(|id| id - first), &table.device())),
                );
            }
            first = end;
        }
        Self { ids, rows: Tensor::cat(parts, 0) }
    }

    /// Passes the rows through a layer that takes [1, rows, width].
    pub fn map(self, layer: impl FnOnce(Tensor<3>) -> Tensor<3>) -> Self {
        Self { rows: layer(self.rows.unsqueeze()).squeeze_dim(0), ..self }
    }

    /// [B, longest, width] for B lists of ids, each of which [`Lookup::new`] was given.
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
