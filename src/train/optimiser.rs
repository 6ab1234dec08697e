//! AdamW and Adagrad. Burn's own clip each tensor's gradient alone, and its Adagrad has no initial accumulator.

use burn::tensor::Tensor;

use super::recipe::{Method, Recipe};
use crate::nn::{
    cpu::{self, AdamStep},
    weights::Weights,
};

const BETAS: [f32; 2] = [0.9, 0.98];
const EPSILON: f32 = 1e-8;
const INITIAL_ACCUMULATOR: f32 = 0.1;

/// The squared norm [1] of all gradients together.
pub fn squared_norm(gradients: &Weights) -> Tensor<1> {
    let square = |gradient: &Tensor<2>| {
        if cpu::holds(gradient) { cpu::sum_of_squares(gradient.clone()) } else { gradient.clone().square().sum() }
    };
    Tensor::cat(gradients.values().map(square).collect(), 0).sum()
}

/// One step's settings.
pub struct Update<'a> {
    pub recipe: &'a Recipe,
    /// From 1.
    pub step: usize,
    pub rate: f32,
    pub gradient_norm: f32,
}

impl Update<'_> {
    /// `moments` holds the optimiser's state, as `mean/NAME` and `square/NAME`.
    pub fn apply(&self, weights: &mut Weights, moments: &mut Weights, gradients: Weights) {
        let gradient_scale = (self.recipe.max_gradient_norm / self.gradient_norm).min(1.0);
        for (name, gradient) in gradients {
            // Taken out of the maps, the tensors have one owner, and change in place.
            let weight = weights.remove(&name).expect("a gradient of a known weight");
            let (mean_name, square_name) = (format!("mean/{name}"), format!("square/{name}"));
            let mut take = |name: &str, start: f32| moments.remove(name).unwrap_or_else(|| weight.full_like(start));
            // Decay is for matrices, not biases.
            let kept = if weight.dims().contains(&1) { 1.0 } else { 1.0 - self.rate * self.recipe.weight_decay };
            let (weight, square) = match self.recipe.optimiser {
                Method::AdamW => {
                    let (mean, square) = (take(&mean_name, 0.0), take(&square_name, 0.0));
                    let adam = if cpu::holds(&weight) { cpu::adam } else { plain_adam };
                    let [weight, mean, square] =
                        adam([weight, mean, square], gradient, self.adam_step(gradient_scale, kept));
                    moments.insert(mean_name, mean);
                    (weight, square)
                }
                Method::Adagrad => {
                    let gradient = gradient * gradient_scale;
                    let square = take(&square_name, INITIAL_ACCUMULATOR) + gradient.clone().square();
                    (weight * kept - gradient * self.rate / square.clone().sqrt(), square)
                }
            };
            moments.insert(square_name, square);
            weights.insert(name, weight);
        }
    }

    fn adam_step(&self, gradient_scale: f32, kept: f32) -> AdamStep {
        let [first, second] = BETAS.map(|beta| 1.0 - beta.powf(self.step as f32));
        AdamStep {
            gradient_scale,
            betas: BETAS,
            rate: self.rate * second.sqrt() / first,
            epsilon: EPSILON * second.sqrt(),
            kept,
        }
    }
}

fn plain_adam([weight, mean, square]: [Tensor<2>; 3], gradient: Tensor<2>, step: AdamStep) -> [Tensor<2>; 3] {
    let (gradient, [first, second]) = (gradient * step.gradient_scale, step.betas);
    let mean = mean * first + gradient.clone() * (1.0 - first);
    let square = square * second + gradient.square() * (1.0 - second);
    [weight * step.kept - mean.clone() * step.rate / (square.clone().sqrt() + step.epsilon), mean, square]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        nn::{
            device::cpu,
            tensors::floats,
            testing::{assert_close, random, values},
        },
        train::recipe::Preset,
    };

    /// Two weights that start at 1, after steps with the gradients 3 and 4, whose norm is clipped from 5 to 2.
    fn after_steps(recipe: &Recipe, steps: usize) -> Vec<f32> {
        let matrices = |values: [f32; 2]| {
            Weights::from_iter(
                ["a", "b"]
                    .into_iter()
                    .zip(values)
                    .map(|(name, value)| (name.into(), floats(vec![value; 1], [1, 1], &cpu()))),
            )
        };
        let (mut weights, mut moments) = (matrices([1.0, 1.0]), Weights::new());
        for step in 1..=steps {
            let gradients = matrices([3.0, 4.0]);
            let gradient_norm = values(squared_norm(&gradients))[0].sqrt();
            Update { recipe, step, rate: 0.15, gradient_norm }.apply(&mut weights, &mut moments, gradients);
        }
        weights.into_values().flat_map(values).collect()
    }

    #[test]
    fn adagrad_clips_globally_and_starts_its_accumulator_at_a_tenth() {
        let expected =
            [1.2_f32, 1.6].map(|g| 1.0 - 0.15 * g / (0.1 + g * g).sqrt() - 0.15 * g / (0.1 + 2.0 * g * g).sqrt());
        assert_close(&after_steps(&Preset::Paper.hybrid().training, 2), &expected, 1e-6);
    }

    #[test]
    fn adam_moves_by_its_rate_under_a_steady_gradient() {
        assert_close(&after_steps(&Preset::Shipped.hybrid().training, 3), &[0.55, 0.55], 1e-5);
    }

    #[test]
    fn the_fused_adam_equals_the_plain_one() {
        let state = || [random([200, 190], 1), random([200, 190], 2), random([200, 190], 3).abs()];
        let step = AdamStep { gradient_scale: 0.5, betas: BETAS, rate: 0.1, epsilon: 1e-3, kept: 0.9 };
        let gradient = random([200, 190], 4);
        for (fused, plain) in
            cpu::adam(state(), gradient.clone(), step).into_iter().zip(plain_adam(state(), gradient, step))
        {
            assert_close(&values(fused), &values(plain), 1e-5);
        }
    }
}
