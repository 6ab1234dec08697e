//! The optimiser's passes over every weight.

use burn::{
    cubecl::{self, prelude::*},
    tensor::Tensor,
};

use super::buffer::{Buffer, thread_each};
use crate::nn::cpu::AdamStep;

/// One dispatch squares this many matrices.
const AT_ONCE: usize = 6;
/// This many threads share the squares.
const SHARES: usize = 1 << 14;

/// Updates a weight and its two moments in one dispatch, by `gradient` times `scale` [1, 1].
pub fn adam(
    state: [Tensor<2>; 3],
    gradient: Tensor<2>,
    scale: Tensor<2>,
    step: AdamStep,
) -> [Tensor<2>; 3] {
    let state = state.map(|matrix| Buffer::of(matrix).into_own());
    let gradient = Buffer::of(gradient);
    let [weights, means, squares] = state.each_ref().map(Buffer::arg);
    let (grid, group) = thread_each(gradient.len());
    let numbers =
        NumbersLaunch::new(step.betas[0], step.betas[1], step.rate, step.epsilon, step.kept);
    let client = gradient.client();
    let scale = Buffer::of(scale).arg();
    let count = gradient.len();
    adam_step::launch(
        client,
        grid,
        group,
        weights,
        means,
        squares,
        gradient.arg(),
        scale,
        numbers,
        count,
    );
    state.map(Buffer::into_tensor)
}

#[derive(CubeLaunch, CubeType)]
struct Numbers {
    first: f32,
    second: f32,
    rate: f32,
    epsilon: f32,
    kept: f32,
}

#[cube(launch)]
fn adam_step(
    weights: &mut [f32],
    means: &mut [f32],
    squares: &mut [f32],
    gradients: &[f32],
    scale: &[f32],
    step: Numbers,
    count: usize,
) {
    let at = ABSOLUTE_POS;
    if at < count {
        let gradient = gradients[at] * scale[0];
        let mean = step.first * means[at] + (1.0 - step.first) * gradient;
        let square = step.second * squares[at] + (1.0 - step.second) * gradient * gradient;
        means[at] = mean;
        squares[at] = square;
        weights[at] = step.kept * weights[at] - step.rate * mean / (square.sqrt() + step.epsilon);
    }
}

/// Sums the squares of all `matrices`, into a tensor [1].
pub fn sum_of_squares<'a>(matrices: impl IntoIterator<Item = &'a Tensor<2>>) -> Tensor<1> {
    let matrices = Vec::from_iter(matrices.into_iter().cloned().map(Buffer::of));
    let shares = matrices[0].blank([SHARES]);
    for (number, some) in matrices.chunks(AT_ONCE).enumerate() {
        // A binding that has no use still needs a buffer.
        let parts = (0..AT_ONCE).map(|at| {
            PartLaunch::new(
                some.get(at).unwrap_or(&some[0]).arg(),
                some.get(at).map_or(0, Buffer::len),
            )
        });
        let (grid, group) = thread_each(SHARES);
        add_squares::launch(shares.client(), grid, group, parts.collect(), shares.arg(), number);
    }
    shares.into_tensor::<1>().sum()
}

#[derive(CubeLaunch, CubeType)]
struct Part {
    values: Box<[f32]>,
    count: usize,
}

#[cube(launch)]
fn add_squares(parts: Sequence<Part>, shares: &mut [f32], earlier: usize) {
    let mut sum = select(earlier == 0, 0.0, shares[ABSOLUTE_POS]);
    #[unroll]
    for number in 0..AT_ONCE {
        let part = &parts[number];
        for at in range_stepped(ABSOLUTE_POS, part.count, SHARES) {
            sum += part.values[at] * part.values[at];
        }
    }
    shares[ABSOLUTE_POS] = sum;
}
