//! GELU (Hendrycks and Gimpel 2016) on the CPU, in its exact form and not the tanh one, as BERT has
//! it.

use burn::tensor::Tensor;

use super::{
    kernel::{Array, Kernel, run},
    math::exp,
    simd::vectorised,
};

pub fn gelu(input: Tensor<3>) -> Tensor<3> {
    let shape = input.dims();
    run(Gelu, [input.into()], shape)
}

/// Gives the normal distribution and its density at `x`, to 1e-7 (Abramowitz and Stegun, 26.2.17).
#[inline(always)]
fn normal(x: f32) -> (f32, f32) {
    let density = 0.398_942_3 * exp(-0.5 * x * x);
    let t = 1.0 / (1.0 + 0.231_641_9 * x.abs());
    let tail = density
        * t
        * (0.319_381_53
            + t * (-0.356_563_78 + t * (1.781_478 + t * (-1.821_256 + t * 1.330_274_4))));
    (if x < 0.0 { tail } else { 1.0 - tail }, density)
}

struct Gelu;

impl Kernel<1> for Gelu {
    type Saved = ();

    fn forward(&self, [input]: &[Array; 1]) -> (Vec<f32>, ()) {
        let mut output = input.to_vec();
        vectorised!(for value in output.iter_mut() {
            *value *= normal(*value).0;
        });
        (output, ())
    }

    fn backward(&self, [input]: &[Array; 1], _: &[f32], _: &(), gradient: &[f32]) -> [Vec<f32>; 1] {
        let mut grad_input = gradient.to_vec();
        vectorised!(for (grad_value, &value) in grad_input.iter_mut().zip(input.iter()) {
            let (share, density) = normal(value);
            *grad_value *= share + value * density;
        });
        [grad_input]
    }
}
