//! Linear layers and batched products on the GPU.

use std::array;

use burn::tensor::Tensor;

use super::{
    buffer::Buffer,
    kernel::{Input, Kernel, run},
    product::{LeftOperand, Matrix, Product},
    rows::column_sums,
    weight::GpuMatrix,
};
use crate::nn::linear::Linear;

/// Multiplies `input` [B, T, inputs] by the transpose of `weight`, and adds any `addend` [1,
/// outputs] or [B, T, outputs].
pub fn affine(input: Tensor<3>, weight: Tensor<2>, addend: Option<Input>) -> Tensor<3> {
    let [output] = match addend {
        Some(addend) => run(Affine, [input.into(), weight.into(), addend]),
        None => run(Affine, [input.into(), weight.into()]),
    };
    output
}

/// Does what [`affine`] does with a stored weight, and so has no backward pass.
pub fn affine_untracked<const D: usize>(
    input: Tensor<3>,
    weight: &GpuMatrix,
    addend: Option<Tensor<D>>,
) -> Tensor<3> {
    assert!(!input.is_autodiff(), "a stored weight has no backward pass");
    let [rows, steps, _] = input.dims();
    let [outputs, _] = weight.dims();
    let input = Buffer::of(input);
    let addend = addend.map(Buffer::of);
    Product { addend: addend.as_ref(), ..Product::with_weight(Matrix::whole(&input), weight) }
        .into_buffer([rows, steps, outputs])
        .into_tensor()
}

#[derive(Debug)]
struct Affine;

impl<const N: usize> Kernel<N, 1> for Affine {
    fn forward(&mut self, inputs: &[Buffer; N]) -> [Buffer; 1] {
        let [rows, steps, _] = inputs[0].dims();
        let [outputs, _] = inputs[1].dims();
        let product =
            Product::of(Matrix::whole(&inputs[0]), Matrix::whole(&inputs[1]).transposed());
        [Product { addend: inputs.get(2), ..product }.into_buffer([rows, steps, outputs])]
    }

    fn backward(
        &self,
        inputs: &[Buffer; N],
        _: &[Buffer; 1],
        [gradient]: [Buffer; 1],
    ) -> [Buffer; N] {
        let grad_output = Matrix::whole(&gradient);
        array::from_fn(|place| match (place, inputs[place].shape()) {
            (0, shape) => Product::of(grad_output, Matrix::whole(&inputs[1])).into_buffer(shape),
            (1, shape) => {
                Product::of(grad_output.transposed(), Matrix::whole(&inputs[0])).into_buffer(shape)
            }
            (_, shape) if shape == gradient.shape() => gradient.clone(),
            (_, shape) => column_sums(&gradient, shape),
        })
    }
}

/// Applies `layer` to two or three `parts` [B, T, *] side by side. The first may be [B, 1, *].
pub fn affine_of_joined(parts: Vec<Tensor<3>>, layer: &Linear) -> Tensor<3> {
    let parts = Vec::from_iter(parts.into_iter().map(Buffer::of));
    let [_, first_steps, _] = parts[0].dims();
    let [rows, steps, _] = parts[1].dims();
    apply(
        layer,
        &parts[0],
        [rows, steps],
        LeftOperand { beside: &parts[1..], repeats: steps / first_steps, ..LeftOperand::PLAIN },
    )
}

/// Applies `layer` to `scale` times the maxout of `input` [B, T, 2 × inputs].
pub fn affine_of_maxout(input: Tensor<3>, scale: f32, layer: &Linear) -> Tensor<3> {
    let [rows, steps, _] = input.dims();
    apply(
        layer,
        &Buffer::of(input),
        [rows, steps],
        LeftOperand { is_maxout: true, scale, ..LeftOperand::PLAIN },
    )
}

fn apply(
    layer: &Linear,
    input: &Buffer,
    [rows, steps]: [usize; 2],
    operand: LeftOperand,
) -> Tensor<3> {
    let weight = GpuMatrix::of_weight(&layer.weight);
    let bias = Buffer::of(layer.bias.clone());
    let product = Product::with_weight(Matrix::whole(input), &weight);
    Product { addend: Some(&bias), operand, ..product }
        .into_buffer([rows, steps, bias.len()])
        .into_tensor()
}

/// Multiplies [B, M, K] by [B, K, N].
pub fn matmul(left: Tensor<3>, right: Tensor<3>) -> Tensor<3> {
    let [product] = run(Matmul, [left.into(), right.into()]);
    product
}

#[derive(Debug)]
struct Matmul;

impl Kernel<2, 1> for Matmul {
    fn forward(&mut self, [left, right]: &[Buffer; 2]) -> [Buffer; 1] {
        let [batches, rows, _] = left.dims();
        [Product::of(Matrix::batch(left), Matrix::batch(right)).into_buffer([
            batches,
            rows,
            right.width(),
        ])]
    }

    fn backward(
        &self,
        [left, right]: &[Buffer; 2],
        _: &[Buffer; 1],
        [gradient]: [Buffer; 1],
    ) -> [Buffer; 2] {
        [
            Product::of(Matrix::batch(&gradient), Matrix::batch(right).transposed())
                .into_buffer(left.shape()),
            Product::of(Matrix::batch(left).transposed(), Matrix::batch(&gradient))
                .into_buffer(right.shape()),
        ]
    }
}
