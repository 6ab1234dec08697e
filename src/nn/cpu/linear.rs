use burn::tensor::Tensor;

use super::{
    gemm::{Matrix, add_product, product, weight_gradient},
    kernel::{Array, Kernel, run},
    math::{add_scaled, vectorised},
    packing,
};

pub fn affine(input: Tensor<3>, weight: Tensor<2>, bias: Tensor<2>) -> Tensor<3> {
    let ([rows, words, _], [outputs, _]) = (input.dims(), weight.dims());
    run(Affine, [input.into(), weight.into(), bias.into()], [rows, words, outputs])
}

struct Affine;

impl Kernel<3> for Affine {
    type Saved = ();

    fn forward(&self, [input, weight, bias]: &[Array; 3]) -> (Vec<f32>, ()) {
        let [outputs, inputs] = weight.dims();
        let mut output = bias.repeat(input.len() / inputs);
        add_product(&mut output, outputs, Matrix::new(input, inputs), &packing::for_forward(weight));
        (output, ())
    }

    fn backward(&self, [input, weight, _]: &[Array; 3], _: &[f32], _: &(), gradient: &[f32]) -> [Vec<f32>; 3] {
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
