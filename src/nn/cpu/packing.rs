//! Packs each weight that is being trained once, for as long as its numbers stay the same.
//!
//! Every core builds its own model over the same tensors at each step, and a recurrence multiplies
//! by them many times, so their packed forms are shared here. A model from a bundle does not come
//! here: its layers each own a [`super::PackedWeight`].

use std::{
    cell::Cell,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use burn::{backend::flex::Layout, tensor::Bytes};

use super::{
    gemm::{Matrix, Packed, Precision, product},
    kernel::Array,
};

struct Entry {
    /// Writing to a tensor first moves its numbers away from weak references, so a live one proves
    /// them unchanged.
    storage: Weak<Bytes>,
    layout: Layout,
    transposed: bool,
    precision: Precision,
    packed: Arc<Packed>,
}

static PACKED: Mutex<Vec<Entry>> = Mutex::new(Vec::new());

thread_local! {
    static PRECISION: Cell<Precision> = const { Cell::new(Precision::Full) };
}

/// Runs `work`, backward passes included, with this thread's kernels multiplying in `precision`.
pub fn with_precision<T>(precision: Precision, work: impl FnOnce() -> T) -> T {
    let usual = PRECISION.replace(precision);
    let result = work();
    PRECISION.set(usual);
    result
}

/// Computes a weight's gradient [outputs, inputs] from its layer's inputs and its outputs'
/// gradient.
pub fn weight_gradient(output_gradient: Matrix, input: Matrix) -> Vec<f32> {
    product(output_gradient.transposed(), &Packed::new(input, PRECISION.get()))
}

/// Packs `weight` [outputs, inputs] as the right-hand side that takes inputs to outputs.
pub fn for_forward(weight: &Array) -> Arc<Packed> {
    packed(weight, true)
}

/// Packs `weight` as the right-hand side that takes the outputs' gradient to the inputs'.
pub fn for_backward(weight: &Array) -> Arc<Packed> {
    packed(weight, false)
}

fn packed(weight: &Array, transposed: bool) -> Arc<Packed> {
    let storage = Arc::downgrade(&weight.0.data_arc());
    let layout = weight.0.layout();
    let precision = PRECISION.get();
    let mut entries = PACKED.lock().unwrap_or_else(PoisonError::into_inner);
    entries.retain(|entry| entry.storage.strong_count() > 0);
    let matches = |entry: &&Entry| {
        entry.storage.ptr_eq(&storage)
            && (entry.transposed, entry.precision) == (transposed, precision)
            && entry.layout == *layout
    };
    if let Some(entry) = entries.iter().find(matches) {
        return entry.packed.clone();
    }
    let matrix = Matrix::new(weight, weight.dims::<2>()[1]);
    let packed =
        Arc::new(Packed::new(if transposed { matrix.transposed() } else { matrix }, precision));
    entries.push(Entry {
        storage,
        layout: layout.clone(),
        transposed,
        precision,
        packed: packed.clone(),
    });
    packed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::testing::random;

    #[test]
    fn a_weight_is_packed_again_only_after_it_changes() {
        let mut weight = Array::of(random([4, 4], 1));
        let first = for_forward(&weight);
        assert!(Arc::ptr_eq(&first, &for_forward(&weight.clone())));
        assert!(!Arc::ptr_eq(&first, &for_backward(&weight)));
        assert!(!Arc::ptr_eq(&first, &with_precision(Precision::Mixed, || for_forward(&weight))));
        weight.make_mut()[0] = 9.0;
        assert!(!Arc::ptr_eq(&first, &for_forward(&weight)));
    }
}
