//! Multi-head self-attention on the CPU.
//!
//! Each head of each row is worked out by itself, as a strided view without its padding. That
//! spares the plain form's transposed copies, and all products with padding.

use burn::tensor::Tensor;

use super::{
    gemm::{Matrix, Packed, Precision, add_product, product},
    kernel::{Array, Kernel, run},
    math::{dot, softmax_in_place},
    simd::vectorised,
};
use crate::nn::{self_attention::AttentionMask, tensors::MASKED_LOGIT};

/// Takes queries, keys and values [B, S, H] to the heads' results side by side, which are zero at
/// padding.
pub fn attend_to_self(inputs: [Tensor<3>; 3], heads: usize, mask: &AttentionMask) -> Tensor<3> {
    let shape @ [_, longest, width] = inputs[0].dims();
    run(Heads { mask: mask.clone(), heads, longest, width }, inputs.map(Into::into), shape)
}

struct Heads {
    mask: AttentionMask,
    heads: usize,
    longest: usize,
    width: usize,
}

/// One head of one row, without its padding.
struct Head {
    row: usize,
    /// The head's numbers begin at this place in any [B, S, H].
    start: usize,
    shape: [usize; 2],
    stride: usize,
}

impl Head {
    fn of<'a>(&self, values: &'a [f32]) -> Matrix<'a> {
        Matrix::strided(&values[self.start..], self.shape, self.stride)
    }

    /// Returns the dot products [length, length] of each of the head's rows in `left` with each in
    /// `right`.
    fn dot_products(&self, left: &[f32], right: &[f32]) -> Vec<f32> {
        product(self.of(left), &Packed::new(self.of(right).transposed(), Precision::Full))
    }

    fn add_weighted_sum(&self, total: &mut [f32], weights: Matrix, values: &[f32]) {
        add_product(
            &mut total[self.start..],
            self.stride,
            weights,
            &Packed::new(self.of(values), Precision::Full),
        );
    }
}

impl Heads {
    fn each(&self) -> impl Iterator<Item = Head> {
        let size = self.width / self.heads;
        self.mask.lengths.iter().enumerate().flat_map(move |(row, &length)| {
            let start = move |head| row * self.longest * self.width + head * size;
            (0..self.heads).map(move |head| Head {
                row,
                start: start(head),
                shape: [length, size],
                stride: self.width,
            })
        })
    }

    fn scale(&self) -> f32 {
        ((self.width / self.heads) as f32).sqrt().recip()
    }
}

impl Kernel<3> for Heads {
    /// Each head's weights [length, length].
    type Saved = Vec<Vec<f32>>;

    fn forward(&self, [queries, keys, values]: &[Array; 3]) -> (Vec<f32>, Self::Saved) {
        let mut output = vec![0.0; queries.len()];
        let scale = self.scale();
        let attend = |head: Head| {
            let mut weights = head.dot_products(queries, keys);
            let length = head.shape[0];
            vectorised!({
                for score in weights.iter_mut() {
                    *score *= scale;
                }
                for (score, &is_seen) in
                    weights.iter_mut().zip(self.mask.of_row(head.row).unwrap_or_default())
                {
                    *score = if is_seen { *score } else { MASKED_LOGIT };
                }
                for scores in weights.chunks_exact_mut(length) {
                    softmax_in_place(scores, 1.0);
                }
            });
            head.add_weighted_sum(&mut output, Matrix::new(&weights, length), values);
            weights
        };
        let weights = self.each().map(attend).collect();
        (output, weights)
    }

    fn backward(
        &self,
        inputs: &[Array; 3],
        _: &[f32],
        saved: &Self::Saved,
        gradient: &[f32],
    ) -> [Vec<f32>; 3] {
        let [queries, keys, values] = inputs;
        let scale = self.scale();
        let [mut grad_queries, mut grad_keys, mut grad_values] =
            [(); 3].map(|()| vec![0.0; gradient.len()]);
        for (head, weights) in self.each().zip(saved) {
            let mut grad_scores = head.dot_products(gradient, values);
            let length = head.shape[0];
            vectorised!(for (grad_row, weights) in
                grad_scores.chunks_exact_mut(length).zip(weights.chunks_exact(length))
            {
                let mean = dot(grad_row, weights);
                for (grad_score, weight) in grad_row.iter_mut().zip(weights) {
                    *grad_score = scale * weight * (*grad_score - mean);
                }
            });
            let grad_scores = Matrix::new(&grad_scores, length);
            head.add_weighted_sum(
                &mut grad_values,
                Matrix::new(weights, length).transposed(),
                gradient,
            );
            head.add_weighted_sum(&mut grad_queries, grad_scores, keys);
            head.add_weighted_sum(&mut grad_keys, grad_scores.transposed(), queries);
        }
        [grad_queries, grad_keys, grad_values]
    }
}
