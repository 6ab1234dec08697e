//! Settings: the preset's, then `--config`'s, then the flags'.

use std::path::Path;

use clap::{CommandFactory, error::ErrorKind};

use crate::{
    cli::{
        args::{Arguments, Train},
        files,
    },
    error::{Error, Result},
    models::{
        Architecture,
        hybrid::{HybridConfig, Start},
        tagger::TaggerConfig,
    },
    train::recipe::{Plan, Recipe},
};

const VERSION: i64 = 1;

pub fn hybrid(arguments: &Train) -> Result<Plan<HybridConfig>> {
    let mut plan = arguments.preset.hybrid();
    if let Some(variant) = arguments.variant {
        (plan.model.variant, plan.model.start) = (variant, Start::FinalStates);
    }
    configure(plan, arguments)
}

pub fn tagger(arguments: &Train) -> Result<Plan<TaggerConfig>> {
    match arguments.preset.tagger() {
        Some(plan) if arguments.variant.is_none() => match configure(plan, arguments)? {
            plan if plan.training.reward_share > 0.0 => {
                Err(Error::Setting("only the hybrid has a `reward_share`".into()))
            }
            plan => Ok(plan),
        },
        _ => Arguments::command()
            .error(ErrorKind::ArgumentConflict, "the tagger has no variants, and only the presets `shipped` and `tiny`")
            .exit(),
    }
}

pub fn configure<A: Architecture>(mut plan: Plan<A>, arguments: &Train) -> Result<Plan<A>> {
    if let Some(path) = &arguments.config {
        plan = overlay(&plan, &files::read_data(path)?)
            .map_err(|fault| Error::file(files::name(path), fault.to_string().trim_end()))?;
    }
    set_limits(&mut plan.training, arguments);
    let Recipe { batch_size, accumulated_batches, .. } = &mut plan.training;
    for (setting, flag) in [(batch_size, arguments.batch_size), (accumulated_batches, arguments.accumulate)] {
        *setting = flag.map_or(*setting, |count| count as usize);
    }
    Ok(plan)
}

/// Writes all of a run's settings, in a file that `--config` takes.
pub fn save<A: Architecture>(plan: &Plan<A>, folder: &Path) -> Result<()> {
    let text = format!("version = {VERSION}\n\n{}", toml::to_string(plan).expect("plain data"));
    files::write_atomically(&folder.join("settings.toml"), text.as_bytes())
}

/// Either flag replaces both limits, so that `--minutes` alone is not cut short by the preset's epochs.
pub fn set_limits(recipe: &mut Recipe, arguments: &Train) {
    if arguments.epochs.is_some() || arguments.minutes.is_some() {
        (recipe.epochs, recipe.minutes) = (arguments.epochs.map(|epochs| epochs as usize), arguments.minutes);
    }
}

fn overlay<A: Architecture>(plan: &Plan<A>, toml: &str) -> Result<Plan<A>, Box<dyn std::error::Error>> {
    let mut file: toml::Table = toml.parse()?;
    let mut plan = plan.clone();
    match file.remove("version") {
        // TOML has no word for "none", so a limit that a saved file lacks is one that its run lacked.
        Some(toml::Value::Integer(VERSION)) => (plan.training.epochs, plan.training.minutes) = (None, None),
        Some(other) => return Err(format!("the file has version {other}, but this Askwright reads {VERSION}").into()),
        None => {}
    }
    let mut settings = toml::Table::try_from(plan)?;
    for (section, changes) in file {
        match (settings.get_mut(&section).and_then(toml::Value::as_table_mut), changes) {
            (Some(section), toml::Value::Table(changes)) => section.extend(changes),
            _ => return Err(format!("`{section}` is neither of the sections [model] and [training]").into()),
        }
    }
    let plan: Plan<A> = settings.try_into()?;
    plan.model.check()?;
    plan.training.check()?;
    Ok(plan)
}
