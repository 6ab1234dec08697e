//! A GPU must compute a step as the CPU does before it trains, since nothing else would show a
//! wrong gradient.

use std::collections::BTreeMap;

use super::{
    Task,
    gradients::BackwardPass,
    trainer::{State, Trainer},
};
use crate::{
    error::{Error, Result},
    nn::{
        device::{cpu, is_cpu},
        tensors::read,
    },
};

/// So many examples are enough to keep many workgroups busy at once, and few enough for a CPU to
/// take them through a BERT in seconds.
const EXAMPLES: usize = 16;
/// A gradient may be off by this share of its own norm. Rounding can tip a maxout, which moves more
/// than the last digits.
const TOLERANCE: f64 = 0.02;
/// A gradient may also be off by this share of the norm of all of them. Some are zero but for
/// rounding.
const FLOOR: f64 = 1e-4;

/// `Results` are the loss and each weight's gradient, by name.
type Results = BTreeMap<String, Vec<f32>>;

const LOSS: &str = "loss";

impl<T: Task> Trainer<T> {
    /// Fails if the weights are on a GPU that gives another loss or gradient than the CPU. It
    /// changes nothing.
    pub async fn check_device(&self) -> Result<()> {
        if is_cpu(self.device()) {
            return Ok(());
        }
        let batch = self.next_batch();
        let examples = &batch[..batch.len().min(EXAMPLES).min(self.state.recipe.batch_size)];
        let weights = self
            .state
            .weights
            .iter()
            .map(|(name, weight)| (name.clone(), weight.clone().to_device(&cpu())));
        let on_cpu = State::new(self.state.recipe.clone(), self.state.seed, weights.collect());
        let expected = results(&self.task, &on_cpu, examples).await?;
        let found = results(&self.task, &self.state, examples).await?;
        match disagreement(&expected, &found) {
            Some(LOSS) => Err(Error::Gpu("its loss differs from the CPU's".into())),
            Some(name) => {
                Err(Error::Gpu(format!("its gradient of `{name}` differs from the CPU's")))
            }
            None => Ok(()),
        }
    }
}

async fn results<T: Task>(task: &T, state: &State, examples: &[usize]) -> Result<Results> {
    // One seed gives the same dropout masks on every device.
    let pass = BackwardPass::of(task, state, examples, state.seed, 1.0)?;
    let mut results = Results::from([(LOSS.into(), read(pass.loss).await?)]);
    for (name, gradient) in pass.gradients {
        results.insert(name, read(gradient).await?);
    }
    Ok(results)
}

fn norm(values: impl Iterator<Item = f32>) -> f64 {
    values.map(|value| f64::from(value).powi(2)).sum::<f64>().sqrt()
}

/// Returns the name of the first result that is not as `expected`.
fn disagreement<'a>(expected: &'a Results, found: &Results) -> Option<&'a str> {
    let gradients = expected.iter().filter(|(name, _)| *name != LOSS);
    let whole = norm(gradients.flat_map(|(_, values)| values.iter().copied()));
    // Weights that are spoiled on the CPU too are no fault of the GPU's, and the first step reports
    // them.
    if !whole.is_finite() {
        return None;
    }
    let agrees = |name: &str, expected: &[f32]| {
        let Some(found) = found.get(name).filter(|found| found.len() == expected.len()) else {
            return false;
        };
        let error = norm(expected.iter().zip(found).map(|(expected, found)| expected - found));
        error <= TOLERANCE * norm(expected.iter().copied()) + FLOOR * whole
    };
    expected.iter().find(|(name, values)| !agrees(name, values)).map(|(name, _)| name.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_is_overlooked_and_one_wrong_matrix_among_larger_ones_is_not() {
        let results = |loss: f32, small: [f32; 2], null: f32| {
            let named = [
                (LOSS, vec![loss]),
                ("large", vec![30.0, 40.0]),
                ("small", small.into()),
                ("null", vec![null]),
            ];
            Results::from(named.map(|(name, values)| (name.to_string(), values)))
        };
        let expected = results(9.0, [0.3, 0.4], 1e-8);
        assert_eq!(disagreement(&expected, &results(9.001, [0.3001, 0.4], -3e-8)), None);
        assert_eq!(disagreement(&expected, &results(9.0, [0.4, 0.3], 1e-8)), Some("small"));
        assert_eq!(disagreement(&expected, &results(9.0, [0.3, f32::NAN], 1e-8)), Some("small"));
        assert_eq!(disagreement(&expected, &results(10.0, [0.3, 0.4], 1e-8)), Some(LOSS));
        assert_eq!(disagreement(&results(9.0, [0.3, f32::NAN], 0.0), &expected), None);
    }
}
