//! The trial that a GPU must pass before any model moves there.
//!
//! A broken driver can give wrong numbers without an error, so each model must reproduce on the GPU
//! what it makes of a known sentence on the CPU. Compiling the shaders can take many seconds. A
//! [`Trial`] therefore borrows nothing from its [`ModelSet`], which goes on working on the CPU.

use std::sync::{Arc, OnceLock};

use burn::tensor::Device;

use super::{
    ModelSet, Placed, as_gpu_fault,
    placed::{Gpu, ModelSource},
    self_test::{Fingerprint, Placeable, Sample},
};
use crate::{
    error::{Error, Result},
    models::{any::AnyGenerator, checker::Checker, tagger::Tagger},
};

/// The candidates for a GPU, in the places that their models have in the [`ModelSet`].
pub struct Trial {
    gpu: Device,
    known: Sample,
    tagger: Candidate<Tagger>,
    generators: Vec<Candidate<AnyGenerator>>,
    checker: Option<Candidate<Checker>>,
}

struct Candidate<M> {
    source: ModelSource,
    /// This is the CPU's result. A model that stays on the CPU has none.
    expected: Option<Fingerprint>,
    /// The GPU's copy is here once it has passed.
    passed: Option<Box<M>>,
}

impl ModelSet {
    /// Moves the models to `gpu` if it passes its trial.
    pub async fn move_to(&mut self, gpu: &Device) -> Result<()> {
        let mut trial = self.trial(gpu).await?;
        trial.check().await?;
        self.adopt(trial).await
    }

    /// Records what the CPU makes of the known sentence. It never waits for `gpu`.
    pub async fn trial(&self, gpu: &Device) -> Result<Trial> {
        let known = self.known_sample().await?;
        let tagger = Candidate::of(&self.tagger, &known).await?;
        let mut generators = Vec::new();
        for generator in &self.generators {
            generators.push(Candidate::of(generator, &known).await?);
        }
        let checker = match &self.checker {
            Some(checker) => Some(Candidate::of(checker, &known).await?),
            None => None,
        };
        Ok(Trial { gpu: gpu.clone(), known, tagger, generators, checker })
    }

    /// Moves the models that have passed [`Trial::check`].
    pub async fn adopt(&mut self, trial: Trial) -> Result<()> {
        let gpu = Arc::new(Gpu { device: trial.gpu, fault: OnceLock::new() });
        self.gpu = Some(gpu.clone());
        trial.tagger.replace(&mut self.tagger, &gpu).await?;
        for (candidate, generator) in trial.generators.into_iter().zip(&mut self.generators) {
            candidate.replace(generator, &gpu).await?;
        }
        if let Some((candidate, checker)) = trial.checker.zip(self.checker.as_mut()) {
            candidate.replace(checker, &gpu).await?;
        }
        Ok(())
    }
}

impl Trial {
    /// Loads each candidate on the GPU and runs its self-test, which also compiles its shaders.
    pub async fn check(&mut self) -> Result<()> {
        self.tagger.check(&self.gpu, &self.known).await?;
        for generator in &mut self.generators {
            generator.check(&self.gpu, &self.known).await?;
        }
        if let Some(checker) = &mut self.checker {
            checker.check(&self.gpu, &self.known).await?;
        }
        Ok(())
    }

    /// Returns the generators that are on the GPU.
    #[cfg(feature = "model-worker")]
    pub(super) fn generators(&self) -> impl Iterator<Item = &AnyGenerator> {
        self.generators.iter().filter_map(|candidate| candidate.passed.as_deref())
    }
}

impl<M: Placeable> Candidate<M> {
    async fn of(placed: &Placed<M>, known: &Sample) -> Result<Self> {
        let expected = if M::USES_GPU { Some(placed.self_test(known).await?) } else { None };
        Ok(Self { source: placed.source.clone(), expected, passed: None })
    }

    async fn check(&mut self, gpu: &Device, known: &Sample) -> Result<()> {
        let Some(expected) = &self.expected else { return Ok(()) };
        let model: Box<M> = self.source.reload(gpu).await?;
        if !model.self_test(known).await.map_err(as_gpu_fault)?.agrees_with(expected) {
            return Err(Error::Gpu("it got a known answer wrong".into()));
        }
        self.passed = Some(model);
        Ok(())
    }

    async fn replace(self, placed: &mut Placed<M>, gpu: &Arc<Gpu>) -> Result<()> {
        let Some(mut model) = self.passed else { return Ok(()) };
        // The teacher may have chosen another adapter during the trial.
        if self.source.adapter != placed.source.adapter {
            model = placed.source.reload(&gpu.device).await?;
        }
        placed.move_to(gpu.clone(), model);
        Ok(())
    }
}
