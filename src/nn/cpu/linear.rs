//! Linear layers, batched products and maxout on the CPU, for tensors that may need gradients.

use burn::tensor::Tensor;

use super::{
    gemm::{Matrix, Packed, Precision, add_product, product},
    kernel::{Array, Kernel, run},
    math::add_scaled,
    packing::{self, weight_gradient},
    simd::vectorised,
};

/// Multiplies `input` [B, T, inputs] by the transpose of `weight` [outputs, inputs], and adds
/// `bias` [1, outputs].
pub fn affine(input: Tensor<3>, weight: Tensor<2>, bias: Tensor<2>) -> Tensor<3> {
    let [rows, words, _] = input.dims();
    let [outputs, _] = weight.dims();
    run(Affine, [input.into(), weight.into(), bias.into()], [rows, words, outputs])
}

struct Affine;

impl Kernel<3> for Affine {
    type Saved = ();

    fn forward(&self, [input, weight, bias]: &[Array; 3]) -> (Vec<f32>, ()) {
        let [outputs, inputs] = weight.dims();
        let mut output = bias.repeat(input.len() / inputs);
        add_product(
            &mut output,
            outputs,
            Matrix::new(input, inputs),
            &packing::for_forward(weight),
        );
        (output, ())
    }

    fn backward(
        &self,
        [input, weight, _]: &[Array; 3],
        _: &[f32],
        _: &(),
        gradient: &[f32],
    ) -> [Vec<f32>; 3] {
        let [outputs, inputs] = weight.dims();
        let mut bias_gradient = vec![0.0; outputs];
        vectorised!(for row in gradient.chunks_exact(outputs) {
            add_scaled(&mut bias_gradient, 1.0, row);
        });
        let gradient = Matrix::new(gradient, outputs);
        [
            product(gradient, &packing::for_backward(weight)),
            weight_gradient(gradient, Matrix::new(input, inputs)),
            bias_gradient,
        ]
    }
}

/// Multiplies [B, M, K] by [B, K, N].
pub fn matmul(left: Tensor<3>, right: Tensor<3>) -> Tensor<3> {
    let [batch, rows, _] = left.dims();
    let [_, _, columns] = right.dims();
    run(Matmul, [left.into(), right.into()], [batch, rows, columns])
}

struct Matmul;

impl Kernel<2> for Matmul {
    type Saved = ();

    fn forward(&self, [left, right]: &[Array; 2]) -> (Vec<f32>, ()) {
        (products(matrices(left, left.dims()), matrices(right, right.dims())), ())
    }

    fn backward(
        &self,
        [left, right]: &[Array; 2],
        _: &[f32],
        _: &(),
        gradient: &[f32],
    ) -> [Vec<f32>; 2] {
        let [batch, rows, _] = left.dims();
        let [_, _, columns] = right.dims();
        let gradients = || matrices(gradient, [batch, rows, columns]);
        [
            products(gradients(), matrices(right, right.dims()).map(Matrix::transposed)),
            products(matrices(left, left.dims()).map(Matrix::transposed), gradients()),
        ]
    }
}

fn matrices(values: &[f32], [_, rows, columns]: [usize; 3]) -> impl Iterator<Item = Matrix<'_>> {
    values.chunks_exact(rows * columns).map(move |values| Matrix::new(values, columns))
}

fn products<'a>(
    lefts: impl Iterator<Item = Matrix<'a>>,
    rights: impl Iterator<Item = Matrix<'a>>,
) -> Vec<f32> {
    lefts
        .zip(rights)
        .flat_map(|(left, right)| product(left, &Packed::new(right, Precision::Full)))
        .collect()
}

/// Takes `input` [B, T, 2H] to [B, T, H], by the larger of each unit of the first half and its
/// partner in the second.
pub fn maxout(input: Tensor<3>) -> Tensor<3> {
    let [rows, words, width] = input.dims();
    run(Maxout { half: width / 2 }, [input.into()], [rows, words, width / 2])
}

struct Maxout {
    half: usize,
}

impl Kernel<1> for Maxout {
    type Saved = ();

    fn forward(&self, [input]: &[Array; 1]) -> (Vec<f32>, ()) {
        let mut output = Vec::with_capacity(input.len() / 2);
        for (first, second) in input.chunks_exact(2 * self.half).map(|row| row.split_at(self.half))
        {
            output.extend(
                first
                    .iter()
                    .zip(second)
                    .map(|(&first, &second)| if first < second { second } else { first }),
            );
        }
        (output, ())
    }

    fn backward(&self, [input]: &[Array; 1], _: &[f32], _: &(), gradient: &[f32]) -> [Vec<f32>; 1] {
        let mut grad_input = Vec::with_capacity(input.len());
        for (row, gradient) in
            input.chunks_exact(2 * self.half).zip(gradient.chunks_exact(self.half))
        {
            for is_second in [false, true] {
                let units = row.iter().zip(&row[self.half..]).zip(gradient);
                grad_input.extend(units.map(|((first, second), &grad)| {
                    if (first < second) == is_second { grad } else { 0.0 }
                }));
            }
        }
        [grad_input]
    }
}
