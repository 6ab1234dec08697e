//! This module implements AdamW and Adagrad. Burn's own optimisers clip each tensor's gradient
//! alone, and its Adagrad has no initial accumulator.

use burn::tensor::Tensor;

use super::recipe::{Optimiser, Recipe};
use crate::nn::{
    bert,
    cpu::{self, AdamStep},
    gpu,
    weights::Weights,
};

const BETAS: [f32; 2] = [0.9, 0.98];
const EPSILON: f32 = 1e-8;
const INITIAL_ACCUMULATOR: f32 = 0.1;
/// Neighbouring steps hardly differ, and averaging is a pass over every weight.
const STEPS_PER_AVERAGING: usize = 16;

/// Returns the squared norm of all gradients together, of shape [1].
pub fn squared_norm(gradients: &Weights) -> Tensor<1> {
    if gradients.values().any(gpu::holds) {
        return gpu::sum_of_squares(gradients.values());
    }
    Tensor::cat(gradients.values().cloned().map(cpu::sum_of_squares).collect(), 0).sum()
}

/// Returns each of `weights`, or its running average where `moments` has one.
pub fn averaged(weights: &Weights, moments: &Weights) -> Weights {
    let best = |(name, weight): (&String, _)| {
        (name.clone(), moments.get(&average_name(name)).unwrap_or(weight).clone())
    };
    weights.iter().map(best).collect()
}

fn average_name(name: &str) -> String {
    format!("average/{name}")
}

/// An `Update` holds one step's settings.
pub struct Update<'a> {
    pub recipe: &'a Recipe,
    /// Steps count from 1.
    pub step: usize,
    pub rate: f32,
    /// The norm has shape [1], and stays on its device.
    pub gradient_norm: Tensor<1>,
}

impl Update<'_> {
    /// Clips the gradients, and takes the step. `moments` holds the optimiser's state, as
    /// `mean/NAME`, `square/NAME` and `average/NAME`.
    pub fn apply(&self, weights: &mut Weights, moments: &mut Weights, gradients: Weights) {
        let limit = self.recipe.max_gradient_norm;
        let gradient_scale =
            (self.gradient_norm.clone().clamp_min(limit).recip() * limit).unsqueeze::<2>();
        for (name, gradient) in gradients {
            // Taken out of the maps, the tensors have one owner, and change in place.
            let weight = weights.remove(&name).expect("a gradient of a known weight");
            let mean_name = format!("mean/{name}");
            let square_name = format!("square/{name}");
            let mut take = |name: &str, start: f32| {
                moments.remove(name).unwrap_or_else(|| weight.full_like(start))
            };
            let rate = self.rate_of(&name);
            // Decay is for matrices, not biases.
            let decay_factor = if weight.dims().contains(&1) {
                1.0
            } else {
                1.0 - rate * self.recipe.weight_decay
            };
            let (weight, square) = match self.recipe.optimiser {
                Optimiser::AdamW => {
                    let mean = take(&mean_name, 0.0);
                    let square = take(&square_name, 0.0);
                    let adam = if cpu::holds(&weight) { cpu::adam } else { gpu::adam };
                    let [weight, mean, square] = adam(
                        [weight, mean, square],
                        gradient,
                        gradient_scale.clone(),
                        self.adam_step(rate, decay_factor),
                    );
                    moments.insert(mean_name, mean);
                    (weight, square)
                }
                Optimiser::Adagrad => {
                    let gradient = gradient * gradient_scale.clone();
                    let square =
                        take(&square_name, INITIAL_ACCUMULATOR) + gradient.clone().square();
                    (weight * decay_factor - gradient * rate / square.clone().sqrt(), square)
                }
            };
            moments.insert(square_name, square);
            self.average(&name, &weight, moments);
            weights.insert(name, weight);
        }
    }

    fn rate_of(&self, name: &str) -> f32 {
        let own = self.recipe.encoder_learning_rate.filter(|_| name.starts_with(bert::PREFIX));
        own.map_or(self.rate, |own| self.rate * own / self.recipe.learning_rate)
    }

    fn average(&self, name: &str, weight: &Tensor<2>, moments: &mut Weights) {
        if self.recipe.averaged_steps > 0 && self.step.is_multiple_of(STEPS_PER_AVERAGING) {
            // Early on, the average is of the last fifth of the run.
            let share = STEPS_PER_AVERAGING as f32
                / (self.recipe.averaged_steps.min(self.step / 5) + STEPS_PER_AVERAGING) as f32;
            let name = average_name(name);
            let average = moments.remove(&name).unwrap_or_else(|| weight.clone());
            moments.insert(name, average * (1.0 - share) + weight.clone() * share);
        }
    }

    fn adam_step(&self, rate: f32, decay_factor: f32) -> AdamStep {
        let [first, second] = BETAS.map(|beta| 1.0 - beta.powf(self.step as f32));
        AdamStep {
            betas: BETAS,
            rate: rate * second.sqrt() / first,
            epsilon: EPSILON * second.sqrt(),
            kept: decay_factor,
        }
    }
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
        train::presets::Preset,
    };

    /// Returns two weights that start at 1, after steps with the gradients 3 and 4, whose norm is
    /// clipped from 5 to 2.
    fn after_steps(recipe: &Recipe, steps: usize) -> Vec<f32> {
        let matrices = |values: [f32; 2]| {
            Weights::from_iter(
                ["a", "bert.b"]
                    .into_iter()
                    .zip(values)
                    .map(|(name, value)| (name.into(), floats(vec![value; 1], [1, 1], &cpu()))),
            )
        };
        let mut weights = matrices([1.0, 1.0]);
        let mut moments = Weights::new();
        for step in 1..=steps {
            let gradients = matrices([3.0, 4.0]);
            let gradient_norm = squared_norm(&gradients).sqrt();
            Update { recipe, step, rate: 0.15, gradient_norm }.apply(
                &mut weights,
                &mut moments,
                gradients,
            );
        }
        averaged(&weights, &moments).into_values().flat_map(values).collect()
    }

    fn plain_adam(
        [weight, mean, square]: [Tensor<2>; 3],
        gradient: Tensor<2>,
        scale: Tensor<2>,
        step: AdamStep,
    ) -> [Tensor<2>; 3] {
        let gradient = gradient * scale;
        let [first, second] = step.betas;
        let mean = mean * first + gradient.clone() * (1.0 - first);
        let square = square * second + gradient.square() * (1.0 - second);
        [
            weight * step.kept - mean.clone() * step.rate / (square.clone().sqrt() + step.epsilon),
            mean,
            square,
        ]
    }

    #[test]
    fn adagrad_clips_globally_and_starts_its_accumulator_at_a_tenth() {
        let expected = [1.2_f32, 1.6]
            .map(|g| 1.0 - 0.15 * g / (0.1 + g * g).sqrt() - 0.15 * g / (0.1 + 2.0 * g * g).sqrt());
        assert_close(&after_steps(&Preset::Paper.hybrid().training, 2), &expected, 1e-6);
    }

    #[test]
    fn adam_moves_by_its_rate_under_a_steady_gradient() {
        assert_close(&after_steps(&Preset::Shipped.hybrid().training, 3), &[0.55, 0.55], 1e-5);
    }

    #[test]
    fn a_bert_learns_at_its_own_rate() {
        let recipe = Preset::Shipped.hybrid().training;
        let recipe = Recipe { encoder_learning_rate: Some(recipe.learning_rate / 3.0), ..recipe };
        assert_close(&after_steps(&recipe, 3), &[0.55, 0.85], 1e-5);
    }

    #[test]
    fn the_average_trails_the_weights_by_its_span() {
        let recipe = Recipe { averaged_steps: 32, ..Preset::Baseline.hybrid().training };
        assert_close(&after_steps(&recipe, 480), &[1.0 - 0.15 * (480.0 - 32.0); 2], 1e-3);
    }

    #[test]
    fn the_fused_adam_equals_the_plain_one() {
        let state = || [random([200, 190], 1), random([200, 190], 2), random([200, 190], 3).abs()];
        let step = AdamStep { betas: BETAS, rate: 0.1, epsilon: 1e-3, kept: 0.9 };
        let gradient = random([200, 190], 4);
        let scale = floats(vec![0.5], [1, 1], &cpu());
        for (fused, plain) in cpu::adam(state(), gradient.clone(), scale.clone(), step)
            .into_iter()
            .zip(plain_adam(state(), gradient, scale, step))
        {
            assert_close(&values(fused), &values(plain), 1e-5);
        }
    }
}
