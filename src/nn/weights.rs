//! A model's parameters, by name.
//!
//! A model is a view of these matrices, built by asking a [`WeightSource`] for each. So one
//! constructor serves to initialise, to load with checked shapes, and to attach fresh gradient
//! leaves for a training step.

use std::collections::BTreeMap;

use burn::tensor::{Device, Tensor};
use fastrand::Rng;

use super::tensors::floats;
use crate::error::{Error, Result};

/// Every parameter is a matrix: a layer's weight is [outputs, inputs], and a bias is [1, outputs].
pub type Weights = BTreeMap<String, Tensor<2>>;

#[derive(Clone, Copy)]
pub enum Init {
    Zeros,
    Constant(f32),
    /// Uniform, with this standard deviation.
    Spread(f32),
    /// Uniform within ±1/√inputs.
    FanIn,
    /// An LSTM's bias, with the forget gate open.
    OpenForgetGate,
}

pub trait WeightSource {
    fn matrix(&mut self, name: &str, shape: [usize; 2], init: Init) -> Result<Tensor<2>>;
}

impl WeightSource for &Weights {
    fn matrix(&mut self, name: &str, shape: [usize; 2], _: Init) -> Result<Tensor<2>> {
        match self.get(name) {
            Some(matrix) if matrix.dims() == shape => Ok(matrix.clone()),
            Some(matrix) => Err(Error::Weights(format!(
                "the weight `{name}` has the shape {:?}, but the model's settings need {shape:?}",
                matrix.dims()
            ))),
            None => Err(Error::Weights(format!("the weight `{name}` is missing"))),
        }
    }
}

/// Makes each matrix that is asked for. The same seed gives the same weights on every device.
pub struct Initialiser {
    pub weights: Weights,
    random: Rng,
    device: Device,
}

impl Initialiser {
    pub fn new(seed: u64, device: &Device) -> Self {
        Self { weights: Weights::new(), random: Rng::with_seed(seed), device: device.clone() }
    }
}

impl WeightSource for Initialiser {
    fn matrix(
        &mut self,
        name: &str,
        shape @ [rows, columns]: [usize; 2],
        init: Init,
    ) -> Result<Tensor<2>> {
        let value = |place| match init {
            Init::Zeros => 0.0,
            Init::Constant(value) => value,
            Init::Spread(deviation) => uniform(&mut self.random, deviation),
            Init::FanIn => uniform(&mut self.random, (3.0 * columns as f32).sqrt().recip()),
            Init::OpenForgetGate => f32::from(place / (columns / 4) == 1),
        };
        let matrix = floats((0..rows * columns).map(value).collect(), shape, &self.device);
        self.weights.insert(name.into(), matrix.clone());
        Ok(matrix)
    }
}

/// A uniform number around zero with the given standard deviation.
pub fn uniform(random: &mut Rng, deviation: f32) -> f32 {
    (2.0 * random.f32() - 1.0) * 3f32.sqrt() * deviation
}
