//! Timing a GPU that is on trial against the CPU.

use web_time::Instant;

use super::{ModelSet, as_gpu_fault, trial::Trial};
use crate::{
    error::Result,
    models::{any::AnyGenerator, hybrid::Prompt},
    teaching::Habits,
};

/// As many as a quiz asks about at once.
const RACED_PROMPTS: usize = 8;

/// Some prompts, and the seconds that the CPU takes over them.
pub struct Race {
    prompts: Vec<Prompt>,
    seconds: f64,
}

impl ModelSet {
    pub async fn race(&self) -> Result<Race> {
        let prompts = self.sample_prompts(RACED_PROMPTS).await?;
        let generators =
            std::iter::once(&self.generator).chain(self.rival.as_ref().map(|(rival, _)| rival));
        Ok(Race { seconds: seconds_to_write(generators, &prompts).await?, prompts })
    }
}

impl Trial {
    /// Whether the GPU is no slower, at the second try if need be: the first may still have a
    /// shader to compile.
    pub async fn keeps_up(&self, race: &Race) -> Result<bool> {
        for _ in 0..2 {
            let generators = self.candidates.iter().map(|(generator, _)| generator);
            if seconds_to_write(generators, &race.prompts).await.map_err(as_gpu_fault)?
                <= race.seconds
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

async fn seconds_to_write(
    generators: impl Iterator<Item = &AnyGenerator>,
    prompts: &[Prompt],
) -> Result<f64> {
    let began = Instant::now();
    for generator in generators {
        generator
            .write(&Vec::from_iter(prompts), generator.search_for(&Habits::default()), true)
            .await?;
    }
    Ok(began.elapsed().as_secs_f64())
}
