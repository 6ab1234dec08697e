//! The benchmark that anyone can run: the hybrid writes and trains on the CPU and on a GPU, and the
//! two are compared.

use burn::tensor::Device;
use web_time::Instant;

use crate::{
    ask::{ModelSet, as_gpu_fault},
    error::Result,
    job::speed::{Speed, Speeds},
    models::{
        bundle::Bundle,
        generator::Prompt,
        hybrid::{Decoded, Hybrid, HybridConfig},
    },
    nn::{
        device::{cpu, cpu_name, workers},
        tensors::read,
        weights::Weights,
    },
    text::words::capitalised,
    train::{
        recipe::Recipe,
        trainer::{Report, State, Trainer},
        tuning::{self, TuningExample, TuningTask},
    },
};

/// Rounds double in size from the smallest, so that a slow device is soon done and a fast one has
/// enough to do.
const SMALLEST_ROUND: usize = 4;
const LARGEST_BATCH: usize = 64;
const PROMPTS: usize = 128;
const SECONDS: f64 = 3.0;
/// The devices may differ by this much in a word's mean log-probability, and by this share in the
/// loss and in the gradients' norm.
const TOLERANCE: f32 = 0.02;

/// Measures the CPU, and then `gpu`, which comes with its name or says why there is none.
pub async fn compare(models: &ModelSet, gpu: Result<(Device, String), String>) -> Result<Speeds> {
    let bundle = &models.base_bundle().await?;
    let model = Hybrid::load(bundle, &cpu())?;
    let prompts = models.timing_sample(PROMPTS).await?.prompts;
    // The CPU's own questions are what both learn.
    let all = Vec::from_iter(&prompts);
    let questions = model.write(&all[..LARGEST_BATCH], model.search(), true).await?;
    let words =
        |wordings: Vec<Decoded>| wordings.into_iter().next().map(|it| it.words).unwrap_or_default();
    let examples = prompts.iter().cloned().zip(questions.into_iter().map(words)).collect();
    let work = Work { bundle, prompts: &all, examples };
    drop(model);

    let on_cpu = work.measure(&cpu(), cpu_name()).await?;
    Ok(match gpu {
        Err(verdict) => Speeds { devices: vec![on_cpu.speed], verdict, disagree: false },
        Ok((gpu, name)) => on_cpu.beside(work.measure(&gpu, name).await.map_err(as_gpu_fault)?),
    })
}

/// What each device is given to do.
struct Work<'a> {
    bundle: &'a Bundle,
    prompts: &'a [&'a Prompt],
    examples: Vec<TuningExample>,
}

struct Measurement {
    speed: Speed,
    /// Questions were written for as many of the prompts as there was time for.
    written: Vec<Vec<Decoded>>,
    /// The second step's loss shows the first step's update too.
    second_step: Report,
}

impl Work<'_> {
    async fn measure(&self, device: &Device, name: String) -> Result<Measurement> {
        let (design, weights) = self.bundle.unpack::<HybridConfig>(device)?;
        let model = design.build(&weights)?;
        let mut written = Vec::new();
        let questions = best_rate(PROMPTS * workers(device), async |count| {
            let prompts = Vec::from_iter(self.prompts.iter().copied().cycle().take(count));
            written = model.write(&prompts, model.search(), true).await?;
            Ok(())
        });
        let questions = questions.await?;
        drop(model);

        let mut learned = (weights, Weights::new());
        let mut reports = Vec::new();
        let examples = best_rate(LARGEST_BATCH, async |count| {
            let recipe = Recipe {
                batch_size: count,
                learning_rate: 2e-4,
                freeze_vectors: true,
                ..tuning::recipe(count)
            };
            let (weights, moments) = std::mem::take(&mut learned);
            let state = State { moments, ..State::new(recipe, 0, weights) };
            let mut trainer = Trainer::new(
                TuningTask::of_every_weight(design.clone(), &self.examples[..count]),
                state,
            )?;
            reports.push(trainer.step().await?.await?);
            learned = (trainer.state.weights, trainer.state.moments);
            // The report does not wait for the update.
            read(learned.0["switch.bias"].clone()).await.map(drop)
        });
        let speed = Speed { name: capitalised(&name), questions, examples: examples.await? };
        Ok(Measurement { speed, written, second_step: reports.remove(1) })
    }
}

/// Returns the items a second of the best `round`. One that is not timed comes first, and has the
/// shaders compiled.
async fn best_rate(largest: usize, mut round: impl AsyncFnMut(usize) -> Result<()>) -> Result<f64> {
    round(SMALLEST_ROUND).await?;
    let mut count = SMALLEST_ROUND;
    let mut best = 0.0_f64;
    let mut spent = 0.0;
    while spent < SECONDS {
        let began = Instant::now();
        round(count).await?;
        let seconds = began.elapsed().as_secs_f64();
        best = best.max(count as f64 / seconds);
        spent += seconds;
        count = largest.min(2 * count);
    }
    Ok(best)
}

impl Measurement {
    /// Sets the GPU's measurement beside this one of the CPU, and says whether they agree.
    fn beside(self, on_gpu: Self) -> Speeds {
        let pairs = Vec::from_iter(
            self.written
                .iter()
                .zip(&on_gpu.written)
                .map(|(one, other)| [one.first(), other.first()]),
        );
        let same = pairs
            .iter()
            .filter(|[one, other]| one.map(|it| &it.words) == other.map(|it| &it.words))
            .count();
        // Where two wordings nearly tie, rounding may pick either.
        let is_near = |[one, other]: &[Option<&Decoded>; 2]| match (one, other) {
            (Some(one), Some(other)) => (one.score - other.score).abs() < TOLERANCE,
            _ => one.is_none() && other.is_none(),
        };
        let near = pairs.iter().filter(|pair| is_near(pair)).count();
        let [expected, found] =
            [&self.second_step, &on_gpu.second_step].map(|it| [it.loss, it.gradient_norm]);
        let gap = (found[0] / expected[0] - 1.0).abs().max((found[1] / expected[1] - 1.0).abs());
        // A near tie early in a search can lose a wording for good.
        let disagree = near < pairs.len() - pairs.len() / 20 || gap > TOLERANCE;
        let verdict = format!(
            "The GPU {} the CPU: {same} of {} questions are the same, and a training step differs by {:.2}%.",
            if disagree { "disagrees with" } else { "agrees with" },
            pairs.len(),
            100.0 * gap
        );
        Speeds { devices: vec![self.speed, on_gpu.speed], verdict, disagree }
    }
}
