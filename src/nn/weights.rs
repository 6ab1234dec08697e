//! A model's parameters, by name.
//!
//! A model is a view of these matrices, built by asking a [`WeightSource`] for each. So one
//! constructor serves to initialise, to load with checked shapes, and to attach fresh gradient
//! leaves for a training step.

use std::collections::BTreeMap;

use burn::tensor::{Device, Tensor};
use fastrand::Rng;

use super::{linear::Weight, lookup::Table, tensors::floats};
use crate::error::{Error, Result};

/// Every parameter is a matrix: a layer's weight is [outputs, inputs], and a bias is [1, outputs].
pub type Weights = BTreeMap<String, Tensor<2>>;

/// How a fresh parameter is filled.
#[derive(Clone, Copy)]
pub enum Init {
    Zeros,
    Constant(f32),
    /// The numbers are uniform around zero, with this standard deviation.
    Spread(f32),
    /// The numbers are uniform within ±1/√inputs.
    FanIn,
    /// The parameter is an LSTM's bias, which is 1 for the forget gate and otherwise 0.
    OpenForgetGate,
}

/// Where a model's constructor gets its parameters. The three methods differ only for a bundle,
/// from which a weight or a table keeps its 8 bits.
pub trait WeightSource {
    /// Gives a parameter as floats, for any use. It suits biases and other small matrices.
    fn matrix(&mut self, name: &str, shape: [usize; 2], init: Init) -> Result<Tensor<2>>;

    /// Gives a parameter [outputs, inputs] that inputs are multiplied by.
    fn weight(&mut self, name: &str, shape: [usize; 2], init: Init) -> Result<Weight> {
        self.matrix(name, shape, init).map(Weight::Tensor)
    }

    /// Gives a parameter [ids, width] whose rows are looked up.
    fn table(&mut self, name: &str, shape: [usize; 2], init: Init) -> Result<Table> {
        self.matrix(name, shape, init).map(Table::Tensor)
    }
}

impl WeightSource for &Weights {
    fn matrix(&mut self, name: &str, shape: [usize; 2], _: Init) -> Result<Tensor<2>> {
        find_matrix(self, name, shape, Tensor::dims).cloned()
    }
}

/// Finds the matrix that has `name`, and checks that its `dims` are `shape`.
pub(super) fn find_matrix<'a, M>(
    matrices: &'a BTreeMap<String, M>,
    name: &str,
    shape: [usize; 2],
    dims: impl Fn(&M) -> [usize; 2],
) -> Result<&'a M> {
    match matrices.get(name) {
        Some(matrix) if dims(matrix) == shape => Ok(matrix),
        Some(matrix) => Err(Error::Weights(format!(
            "the weight `{name}` has the shape {:?}, but the model's settings need {shape:?}",
            dims(matrix)
        ))),
        None => Err(Error::Weights(format!("the weight `{name}` is missing"))),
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
        // A tied parameter is asked for twice.
        if let Some(matrix) = self.weights.get(name) {
            return Ok(matrix.clone());
        }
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

/// Draws a uniform number around zero with the given standard deviation.
pub fn uniform(random: &mut Rng, deviation: f32) -> f32 {
    (2.0 * random.f32() - 1.0) * 3f32.sqrt() * deviation
}
