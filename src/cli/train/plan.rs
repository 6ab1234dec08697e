//! This module settles a run's settings: `--config` overrides the preset, and flags override both.

use std::path::Path;

use clap::{CommandFactory, error::ErrorKind};

use super::args::{Train, Trainable};
use crate::{
    cli::{args::Arguments, files, outputs},
    error::{Error, Result},
    models::{
        Architecture,
        checker::CheckerConfig,
        hybrid::{HybridConfig, Start},
        paraphrase::ParaphraseConfig,
        siriqg::SiriConfig,
        tagger::TaggerConfig,
    },
    train::{
        presets::Preset,
        recipe::{Plan, Recipe},
    },
};

const VERSION: i64 = 1;
pub const SETTINGS: &str = "settings.toml";

/// Ends the program, as clap would, if a flag is not for the chosen model.
pub fn check_flags(arguments: &Train) {
    use Trainable::*;
    let Train { model, preset, variant, encoder, reward, vectors, verdicts, .. } = arguments;
    let has_preset = matches!(
        (model, preset),
        (Hybrid, _) | (Siriqg, Preset::Paper) | (_, Preset::Shipped | Preset::Tiny)
    );
    let rules = [
        (
            *model != Tagger || (has_preset && variant.is_none()),
            "the tagger has no variants, and only the presets `shipped` and `tiny`",
        ),
        (
            has_preset,
            "only the hybrid has the preset `baseline`, and only the generators have `paper`",
        ),
        (variant.is_none() || *model == Hybrid, "only the hybrid has a --variant"),
        (
            encoder.is_none() || !matches!(model, Hybrid | Tagger),
            "only siriqg, checker and paraphrase have an --encoder",
        ),
        (reward.is_none() || *model == Siriqg, "only siriqg takes a --reward"),
        (
            vectors.is_none() || *model != Paraphrase,
            "the paraphrase classifier has no word --vectors",
        ),
        (vectors.is_none() || *model != Checker, "the checker has no word --vectors"),
        (verdicts.is_empty() || *model == Checker, "only the checker takes --verdicts"),
    ];
    if let Some((_, rule)) = rules.iter().find(|(holds, _)| !holds) {
        Arguments::command().error(ErrorKind::ArgumentConflict, rule).exit();
    }
}

pub fn hybrid(arguments: &Train) -> Result<Plan<HybridConfig>> {
    let mut plan = arguments.preset.hybrid();
    if let Some(variant) = arguments.variant {
        plan.model.variant = variant;
        plan.model.start = Start::FinalStates;
    }
    configure(plan, arguments)
}

/// `earlier` is the model that the run starts from, if that is a SiriQG.
pub fn siriqg(arguments: &Train, earlier: Option<SiriConfig>) -> Result<Plan<SiriConfig>> {
    let Plan { model, training } = arguments.preset.siriqg();
    let training = if arguments.reward.is_some() { training.second_stage() } else { training };
    let plan = Plan { model: earlier.unwrap_or(model), training };
    // The settings decide how the data is read, and a checkpoint opens only with its data.
    if arguments.resume {
        overlaid(&plan, &arguments.out.join(SETTINGS))
    } else {
        configure(plan, arguments)
    }
}

pub fn tagger(arguments: &Train) -> Result<Plan<TaggerConfig>> {
    without_reward(configure(arguments.preset.tagger(), arguments)?)
}

pub fn checker(arguments: &Train) -> Result<Plan<CheckerConfig>> {
    without_reward(configure(arguments.preset.checker(), arguments)?)
}

pub fn paraphrase(arguments: &Train) -> Result<Plan<ParaphraseConfig>> {
    without_reward(configure(arguments.preset.paraphrase(), arguments)?)
}

fn without_reward<A>(plan: Plan<A>) -> Result<Plan<A>> {
    let fault = Error::Setting("only a generator has a `reward_share`".into());
    Some(plan).filter(|plan| plan.training.reward_share == 0.0).ok_or(fault)
}

pub fn configure<A: Architecture>(mut plan: Plan<A>, arguments: &Train) -> Result<Plan<A>> {
    if let Some(path) = &arguments.config {
        plan = overlaid(&plan, path)?;
    }
    set_limits(&mut plan.training, arguments);
    let Recipe { batch_size, accumulated_batches, .. } = &mut plan.training;
    for (setting, flag) in
        [(batch_size, arguments.batch_size), (accumulated_batches, arguments.accumulate)]
    {
        *setting = flag.map_or(*setting, |count| count as usize);
    }
    Ok(plan)
}

/// Writes all of a run's settings, in a file that `--config` takes.
pub fn save<A: Architecture>(plan: &Plan<A>, folder: &Path) -> Result<()> {
    let text = format!("version = {VERSION}\n\n{}", toml::to_string(plan).expect("plain data"));
    outputs::write_atomically(&folder.join(SETTINGS), text.as_bytes())
}

/// Either flag replaces both limits, so that `--minutes` alone is not cut short by the preset's
/// epochs.
pub fn set_limits(recipe: &mut Recipe, arguments: &Train) {
    if arguments.epochs.is_some() || arguments.minutes.is_some() {
        recipe.epochs = arguments.epochs.map(|epochs| epochs as usize);
        recipe.minutes = arguments.minutes;
    }
}

fn overlaid<A: Architecture>(plan: &Plan<A>, path: &Path) -> Result<Plan<A>> {
    overlay(plan, &files::read_data(path)?)
        .map_err(|fault| Error::file(files::name(path), fault.to_string().trim_end()))
}

fn merge(table: &mut toml::Table, changes: toml::Table) {
    for (key, change) in changes {
        match (table.get_mut(&key).and_then(toml::Value::as_table_mut), change) {
            (Some(inner), toml::Value::Table(changes)) => merge(inner, changes),
            (_, change) => drop(table.insert(key, change)),
        }
    }
}

fn overlay<A: Architecture>(
    plan: &Plan<A>,
    toml: &str,
) -> Result<Plan<A>, Box<dyn std::error::Error>> {
    let mut file: toml::Table = toml.parse()?;
    let mut plan = plan.clone();
    match file.remove("version") {
        // TOML has no word for "none", so a limit that a saved file lacks is one that its run
        // lacked.
        Some(toml::Value::Integer(VERSION)) => {
            plan.training.epochs = None;
            plan.training.minutes = None;
        }
        Some(other) => {
            return Err(format!(
                "the file has version {other}, but this Askwright reads {VERSION}"
            )
            .into());
        }
        None => {}
    }
    let mut settings = toml::Table::try_from(plan)?;
    for (section, changes) in file {
        match (settings.get_mut(&section).and_then(toml::Value::as_table_mut), changes) {
            (Some(section), toml::Value::Table(changes)) => merge(section, changes),
            _ => {
                return Err(format!(
                    "`{section}` is neither of the sections [model] and [training]"
                )
                .into());
            }
        }
    }
    let plan: Plan<A> = settings.try_into()?;
    plan.model.check()?;
    plan.training.check()?;
    Ok(plan)
}
