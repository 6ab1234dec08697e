//! The networks, and the bundles that store them.

pub mod any;
pub mod bundle;
pub mod checker;
#[cfg(not(target_arch = "wasm32"))]
pub mod folders;
pub mod generator;
pub mod hybrid;
pub mod index;
#[cfg(feature = "cli")]
pub mod paraphrase;
pub mod siriqg;
pub mod storage;
pub mod store;
pub mod tagger;
#[cfg(test)]
pub mod testing;
pub mod vocabulary;

use std::{pin::Pin, sync::Arc};

use burn::tensor::Device;
use serde::{Serialize, de::DeserializeOwned};

use self::{bundle::Bundle, vocabulary::Vocabulary};
use crate::{
    error::{Error, Result},
    nn::weights::{WeightSource, Weights},
};

/// The future of a trait object's method. It is not `Send`, since a browser's futures are not.
pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// A model's scores, by the names of their metrics.
pub type Scores = std::collections::BTreeMap<String, f64>;

/// A kind of network. The implementing type is its settings.
pub trait Architecture: Clone + Serialize + DeserializeOwned + Send + Sync {
    /// A manifest names its kind of model by this.
    const NAME: &str;
    /// These weights hold the vocabulary's vectors, in its order. The last one's words are only
    /// read.
    const WORD_TABLES: &[&str];
    type Network;

    /// Returns the width of a word vector, which pretrained vectors may narrow.
    fn word_size(&mut self) -> Option<&mut usize>;

    /// Refuses settings that no network can have.
    fn check(&self) -> Result<()>;

    /// Builds the network from the matrices that `source` initialises or looks up.
    fn network(
        &self,
        vocabulary: &Vocabulary,
        source: &mut dyn WeightSource,
    ) -> Result<Self::Network>;
}

/// A design is all of a model but its weights.
#[derive(Clone)]
pub struct Design<A> {
    pub config: A,
    pub vocabulary: Arc<Vocabulary>,
}

/// A model is a design and the network that was built from it.
pub struct Model<A: Architecture> {
    pub design: Design<A>,
    pub network: A::Network,
}

impl<A: Architecture> Design<A> {
    pub fn build(&self, mut source: impl WeightSource) -> Result<Model<A>> {
        self.config.check()?;
        Ok(Model {
            design: self.clone(),
            network: self.config.network(&self.vocabulary, &mut source)?,
        })
    }

    /// Makes fresh weights.
    pub fn initialise(&self, seed: u64, device: &Device) -> Result<Weights> {
        let mut initialiser = crate::nn::weights::Initialiser::new(seed, device);
        self.config.check()?;
        self.config.network(&self.vocabulary, &mut initialiser)?;
        Ok(initialiser.weights)
    }
}

impl<A: Architecture> Model<A> {
    pub fn load(bundle: &Bundle, device: &Device) -> Result<Self> {
        bundle.load(device)
    }
}

/// Sizes beyond this are mistakes, and would exhaust memory.
const MAX_LAYER_SIZE: usize = 4096;

fn check_sizes(sizes: &[(&str, usize)]) -> Result<()> {
    match sizes.iter().find(|(_, size)| !(2..=MAX_LAYER_SIZE).contains(size) || size % 2 == 1) {
        Some((name, size)) => Err(Error::Setting(format!(
            "`{name}` is {size}, but must be even and from 2 to {MAX_LAYER_SIZE}"
        ))),
        None => Ok(()),
    }
}

fn check_rates(rates: &[(&str, f32)]) -> Result<()> {
    match rates.iter().find(|(_, rate)| !(0.0..1.0).contains(rate)) {
        Some((name, rate)) => {
            Err(Error::Setting(format!("`{name}` is {rate}, but must be at least 0 and below 1")))
        }
        None => Ok(()),
    }
}
