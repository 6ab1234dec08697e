//! This module drives a trainer: the clock, the progress bar, Ctrl-C, and what is saved when.

use std::{
    path::Path,
    process::ExitCode,
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use indicatif::{HumanDuration, ProgressBar};
use pollster::block_on;
use serde_json::json;

use super::{log::Log, plan};
use crate::{
    cli::{
        bundles, files, outputs,
        progress::{bar, notice},
    },
    error::{Error, Result},
    metrics::rounded,
    models::bundle::{Bundle, Training},
    train::{
        Task, checkpoint,
        recipe::Plan,
        trainer::{DevResult, Report, Trainer},
    },
};

pub const CHECKPOINT: &str = "checkpoint.safetensors";
const CHECKPOINT_EVERY: Duration = Duration::from_secs(120);
const STEPS_PER_LOG_LINE: usize = 50;
const BAR_STEPS: usize = 10_000;
/// `INTERRUPTED` is what a shell reports for Ctrl-C, so that a script does not take the run for
/// finished.
const INTERRUPTED: u8 = 130;

static STOP: AtomicBool = AtomicBool::new(false);

pub struct TrainingRun<'a, T> {
    trainer: Trainer<T>,
    out: &'a Path,
    fingerprint: String,
    training: Training,
    log: Log,
    bar: ProgressBar,
    /// `recent` holds the steps since the last log line, and how long they took.
    recent: Vec<Report>,
    recent_time: Duration,
    saved_at: Instant,
}

impl<'a, T: Task> TrainingRun<'a, T> {
    pub fn new(
        trainer: Trainer<T>,
        out: &'a Path,
        fingerprint: String,
        training: Training,
    ) -> Result<Self> {
        outputs::create_folder(out)?;
        let log = Log::open(out, trainer.state.progress.step)?;
        let bar = bar(BAR_STEPS, "[{bar:24}] {percent}% {msg}");
        Ok(Self {
            trainer,
            out,
            fingerprint,
            training,
            log,
            bar,
            recent: Vec::new(),
            recent_time: Duration::ZERO,
            saved_at: Instant::now(),
        })
    }

    pub fn finish(mut self) -> Result<ExitCode> {
        let stop_soon = || {
            // A second Ctrl-C does not wait. The last checkpoint is whole either way.
            if STOP.swap(true, Ordering::Relaxed) {
                std::process::exit(INTERRUPTED.into());
            }
        };
        ctrlc::set_handler(stop_soon)
            .map_err(|fault| Error::System(format!("cannot listen for Ctrl-C: {fault}")))?;
        self.save_checkpoint()?;
        let model = self.trainer.task.design().config.clone();
        let state = &self.trainer.state;
        plan::save(&Plan { model, training: state.recipe.clone() }, self.out)?;
        self.say(format!("Training from step {}.", state.progress.step));

        let out = files::name(self.out);
        self.train().map_err(|error| match error {
            Error::NotFinite { .. } => error.with_advice(format!(
                "The last good checkpoint is kept in {out}. Try a lower `learning_rate`"
            )),
            other => other,
        })?;
        self.save_checkpoint()?;
        self.log.draw()?;
        if self.trainer.fraction_done() < 1.0 {
            self.say(format!(
                "Stopped after step {}. Add --resume to go on.",
                self.trainer.state.progress.step
            ));
            return Ok(ExitCode::from(INTERRUPTED));
        }
        self.say(format!("Done. The best model is in {out}."));
        Ok(ExitCode::SUCCESS)
    }

    fn train(&mut self) -> Result<()> {
        let mut queued = None;
        let mut is_over = self.trainer.fraction_done() >= 1.0;
        while !is_over {
            let began = Instant::now();
            // The last step is waited for only now, so that a GPU works while the next batch is
            // prepared.
            let last = queued.replace(block_on(self.trainer.step())?);
            self.recent.extend(last.map(block_on).transpose()?);
            self.add_training_time(began);

            let progress = &self.trainer.state.progress;
            is_over = self.trainer.fraction_done() >= 1.0 || STOP.load(Ordering::Relaxed);
            let ends_epoch = progress.batch == 0;
            let must_save = self.saved_at.elapsed() > CHECKPOINT_EVERY;
            let must_log =
                is_over || ends_epoch || progress.step.is_multiple_of(STEPS_PER_LOG_LINE);
            if must_log || must_save {
                // Nothing is kept of a step until it is known to be sound.
                let began = Instant::now();
                self.recent.extend(queued.take().map(block_on).transpose()?);
                self.add_training_time(began);
            }
            let began = Instant::now();
            self.show_progress(must_log)?;
            if ends_epoch {
                self.evaluate()?;
            }
            if must_save {
                self.save_checkpoint()?;
            }
            self.trainer.state.progress.seconds += began.elapsed().as_secs_f64();
            is_over |= queued.is_none() && self.trainer.fraction_done() >= 1.0;
        }
        let progress = &self.trainer.state.progress;
        if self.trainer.fraction_done() >= 1.0 && progress.scored_step < progress.step {
            self.evaluate()?;
        }
        Ok(())
    }

    fn add_training_time(&mut self, began: Instant) {
        self.recent_time += began.elapsed();
        self.trainer.state.progress.seconds += began.elapsed().as_secs_f64();
    }

    fn show_progress(&mut self, must_log: bool) -> Result<()> {
        let progress = &self.trainer.state.progress;
        let fraction_done = self.trainer.fraction_done();
        let Some(last) = self.recent.last() else { return Ok(()) };
        let loss = self.recent.iter().map(|report| f64::from(report.loss)).sum::<f64>()
            / self.recent.len() as f64;
        let speed = self.recent.iter().map(|report| report.examples as f64).sum::<f64>()
            / self.recent_time.as_secs_f64();
        let left = HumanDuration(
            Duration::try_from_secs_f64(progress.seconds * (1.0 - fraction_done) / fraction_done)
                .unwrap_or_default(),
        );
        let message =
            format!("step {}, loss {loss:.3}, {speed:.0} examples/s, {left} left", progress.step);
        self.bar.set_position((fraction_done * BAR_STEPS as f64) as u64);
        if must_log {
            let mut line = json!({"loss": loss, "gradient_norm": last.gradient_norm, "learning_rate": last.rate, "examples_per_second": speed.round()});
            self.trainer
                .task
                .take_sample_scores()
                .into_iter()
                .for_each(|(name, value)| line[name] = json!(value));
            self.log.write(progress, line)?;
            self.recent.clear();
            self.recent_time = Duration::ZERO;
            if self.bar.is_hidden() {
                notice(&message);
            }
        }
        self.bar.set_message(message);
        Ok(())
    }

    fn evaluate(&mut self) -> Result<()> {
        self.bar.set_message("scoring on dev");
        let DevResult { scores, is_best } = block_on(self.trainer.evaluate())?;
        let state = &self.trainer.state;
        let scores = rounded(scores);
        self.log.write(&state.progress, json!({"dev": scores, "best": is_best}))?;
        let listed: Vec<String> =
            scores.iter().map(|(name, score)| format!("{name} {score:.2}")).collect();
        self.say(format!(
            "Dev at step {}: {}{}",
            state.progress.step,
            listed.join(", "),
            if is_best { " (best)" } else { "" }
        ));
        if is_best {
            let training =
                Training { steps: state.progress.step, dev: scores, ..self.training.clone() };
            bundles::save(
                &block_on(Bundle::pack(self.trainer.task.design(), &state.result(), training))?,
                self.out,
            )?;
        }
        Ok(())
    }

    fn save_checkpoint(&mut self) -> Result<()> {
        let bytes = block_on(checkpoint::encode(
            self.trainer.task.design(),
            &self.trainer.state,
            &self.fingerprint,
        ))?;
        self.saved_at = Instant::now();
        outputs::write_atomically(&self.out.join(CHECKPOINT), &bytes)
    }

    fn say(&self, message: String) {
        self.bar.suspend(|| notice(message));
    }
}
