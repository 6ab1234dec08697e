//! A weight that never changes, and so owns its packed form.

use burn::tensor::Tensor;

use super::{
    gemm::{Matrix, Packed, Precision, add_product, product},
    kernel::Array,
};
use crate::nn::{
    stored::{LowRank, Numbers},
    tensors::floats,
};

/// A stored weight [outputs, inputs], packed for the forward pass alone.
pub struct PackedWeight {
    base: Packed,
    change: Option<PackedChange>,
}

/// An adapter's `up · downᵀ`. Two thin products cost less than a merged matrix of floats would.
struct PackedChange {
    /// [inputs, rank]
    down: Packed,
    /// [rank, outputs]
    up: Packed,
}

fn pack(matrix: Matrix) -> Packed {
    Packed::new(matrix, Precision::Full)
}

impl PackedWeight {
    pub fn new(numbers: &Numbers, [_, inputs]: [usize; 2], change: Option<&LowRank>) -> Self {
        let base = match numbers {
            Numbers::Floats(values) => pack(Matrix::new(values, inputs).transposed()),
            Numbers::Int8(matrix) => Packed::of_int8(matrix.integers(), matrix.scales()),
        };
        let change = change.map(|LowRank { up, down, rank }| PackedChange {
            down: pack(Matrix::new(down, *rank)),
            up: pack(Matrix::new(up, *rank).transposed()),
        });
        Self { base, change }
    }

    /// Adds `input` times the weight's transpose to `total`, whose rows lie `stride` apart.
    pub(super) fn add_product(&self, total: &mut [f32], stride: usize, input: Matrix) {
        add_product(total, stride, input, &self.base);
        if let Some(PackedChange { down, up }) = &self.change {
            add_product(total, stride, Matrix::new(&product(input, down), down.columns()), up);
        }
    }

    /// Multiplies `input` [B, T, inputs] by the weight's transpose, and adds any `bias` [1,
    /// outputs].
    pub fn affine(&self, input: Tensor<3>, bias: Option<Tensor<2>>) -> Tensor<3> {
        assert!(!input.is_autodiff(), "a packed weight has no backward pass");
        let [rows, steps, inputs] = input.dims();
        let outputs = self.base.columns();
        let device = input.device();
        let mut output = match bias {
            Some(bias) => Array::of(bias).repeat(rows * steps),
            None => vec![0.0; rows * steps * outputs],
        };
        self.add_product(&mut output, outputs, Matrix::new(&Array::of(input), inputs));
        floats(output, [rows, steps, outputs], &device)
    }
}

/// Adds `change` to the `values` [outputs, inputs] of its matrix.
pub fn add_low_rank(values: &mut [f32], LowRank { up, down, rank }: &LowRank) {
    let down = pack(Matrix::new(down, *rank).transposed());
    add_product(values, down.columns(), Matrix::new(up, *rank), &down);
}
