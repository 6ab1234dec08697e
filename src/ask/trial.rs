//! A GPU must earn trust. The trial needs no [`ModelSet`] once it has begun, so that one goes on
//! writing on the CPU.

use burn::tensor::Device;

use super::{ModelSet, as_gpu_fault};
use crate::{
    error::{Error, Result},
    models::{
        any::AnyGenerator,
        hybrid::{Prompt, Wording},
    },
    nn::beam::Search,
    teaching::adapter::Adapter,
    text::Reading,
};

pub struct Trial {
    /// The generator and any rival on the GPU, each with what the CPU makes of the `known` prompt.
    pub(super) candidates: Vec<(AnyGenerator, Vec<Wording>)>,
    known: Prompt,
    /// The id of the one that the generator has.
    adapter: Option<String>,
}

impl ModelSet {
    /// Moves to `gpu` if it reproduces what the CPU makes of a known sentence.
    pub async fn move_to(&mut self, gpu: &Device) -> Result<()> {
        let trial = self.trial(gpu).await?;
        trial.check().await?;
        self.adopt(trial)
    }

    /// It never waits for `gpu`.
    pub async fn trial(&self, gpu: &Device) -> Result<Trial> {
        let reading = Reading::new("Ilsa Varn founded the guild in 1604.".into());
        let known = self.prompts(&[(&reading, 6..7)]).await?.remove(0);
        let mut candidates =
            vec![(self.load(self.adapter(), gpu)?, first_words(&self.generator, &known).await?)];
        if let Some((rival, bundle)) = &self.rival {
            candidates
                .push((AnyGenerator::load(bundle, None, gpu)?, first_words(rival, &known).await?));
        }
        Ok(Trial { candidates, known, adapter: self.adapter().map(Adapter::id) })
    }

    /// Writes on the device of a `trial` that has passed its check.
    pub fn adopt(&mut self, trial: Trial) -> Result<()> {
        let mut generators = trial.candidates.into_iter().map(|(generator, _)| generator);
        self.generator = generators.next().expect("a generator");
        if let (Some((rival, _)), Some(moved)) = (&mut self.rival, generators.next()) {
            *rival = moved;
        }
        if trial.adapter != self.adapter().map(Adapter::id) {
            self.generator = self.load(self.adapter(), &self.device())?;
        }
        Ok(())
    }
}

impl Trial {
    /// It also has the shaders compiled.
    pub async fn check(&self) -> Result<()> {
        for (candidate, expected) in &self.candidates {
            let found = first_words(candidate, &self.known).await.map_err(as_gpu_fault)?;
            let agrees = |(expected, found): (&Wording, &Wording)| {
                expected.words == found.words && (expected.score - found.score).abs() < 0.01
            };
            if expected.len() != found.len() || !expected.iter().zip(&found).all(agrees) {
                return Err(Error::Gpu("it got a known answer wrong".into()));
            }
        }
        Ok(())
    }
}

/// Two steps run every kernel, for one beam and for several.
async fn first_words(generator: &AnyGenerator, prompt: &Prompt) -> Result<Vec<Wording>> {
    Ok(generator
        .write(&[prompt], Search { max_words: 1, ..Search::default() }, false)
        .await?
        .concat())
}

#[cfg(test)]
mod tests {
    use pollster::block_on;

    use super::*;
    use crate::{
        models::testing::{tiny_hybrid, tiny_tagger},
        nn::device::cpu,
    };

    #[test]
    fn a_device_is_trusted_only_if_it_reproduces_the_known_answer() {
        let mut trial =
            block_on(ModelSet::new(&tiny_tagger(), tiny_hybrid(1)).unwrap().trial(&cpu())).unwrap();
        assert!(block_on(trial.check()).is_ok());
        trial.candidates[0].0 = AnyGenerator::load(&tiny_hybrid(2), None, &cpu()).unwrap();
        assert!(matches!(block_on(trial.check()), Err(Error::Gpu(_))));
    }
}
