//! Timing a GPU that is on trial against the CPU. A weak integrated GPU can be the slower one.

use web_time::Instant;

use super::{ModelSet, as_gpu_fault, self_test::Sample, trial::Trial};
use crate::{
    error::Result,
    models::{any::AnyGenerator, generator::Options},
};

/// A quiz asks about this many prompts at once.
const RACED_PROMPTS: usize = 8;
/// The GPU gets a second try, since the first may still have a shader to compile.
const TRIES: usize = 2;

/// Some prompts, and the seconds that the CPU takes over them.
pub struct Race {
    sample: Sample,
    cpu_seconds: f64,
}

impl ModelSet {
    /// Times the generators where they are, which is the CPU until a trial is adopted.
    pub async fn race(&self) -> Result<Race> {
        let sample = self.timing_sample(RACED_PROMPTS).await?;
        let generators = self.generators.iter().map(|placed| &**placed);
        Ok(Race { cpu_seconds: seconds_to_generate(generators, &sample).await?, sample })
    }
}

impl Trial {
    /// Says whether the GPU is no slower than the CPU was in `race`.
    pub async fn keeps_up(&self, race: &Race) -> Result<bool> {
        for _ in 0..TRIES {
            let seconds = seconds_to_generate(self.generators(), &race.sample).await;
            if seconds.map_err(as_gpu_fault)? <= race.cpu_seconds {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

async fn seconds_to_generate(
    generators: impl Iterator<Item = &AnyGenerator>,
    sample: &Sample,
) -> Result<f64> {
    let options = Options { hide_answer: true, ..Options::default() };
    let began = Instant::now();
    for generator in generators {
        sample.generate(generator, &options).await?;
    }
    Ok(began.elapsed().as_secs_f64())
}
