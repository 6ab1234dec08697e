//! Puts a trained model into a built site.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    bundles::{self, BuiltIn},
    files, outputs,
    progress::notice,
};
use crate::{
    ask::ModelSet,
    checksum::sha256,
    error::{Error, Result},
    models::{
        Architecture,
        bundle::{Bundle, MANIFEST, Manifest},
        checker::{Checker, CheckerConfig},
        index::{INDEX, Index},
    },
    nn::device::cpu,
    versioned,
};

const MODELS: &str = "models";
const RELEASE: &str = "release.js";
const RELEASE_START: &str = "const RELEASE = ";
const RELEASE_VERSION: u32 = 1;

#[derive(Args)]
pub struct AddModel {
    /// A generator's or a checker's folder, such as a training run's --out; or `hybrid`, `siriqg`
    /// or `checker`, which are built in
    #[arg(value_name = "NAME|DIR")]
    model: PathBuf,
    /// The folder that has the site's index.html
    #[arg(long, value_name = "DIR")]
    site: PathBuf,
    /// Offer the generator under “Better questions”, and leave the standard one
    #[arg(long)]
    better: bool,
}

/// What the service worker serves: each file's SHA-256, by its path.
#[derive(Serialize, Deserialize)]
struct Release {
    version: u32,
    files: BTreeMap<String, String>,
}

pub fn run(arguments: &AddModel, built_in: BuiltIn) -> Result<()> {
    let models = arguments.site.join(MODELS);
    if !models.join(INDEX).is_file() {
        let fault = format!("this is not a built site: it has no {MODELS}/{INDEX}");
        return Err(Error::file(files::name(&arguments.site), fault));
    }
    let mut index = bundles::read_index(&models)?;
    let release = Release::read(&arguments.site)?;
    let bundle = built_in.open(&arguments.model)?;
    let role = if bundle.manifest.model == CheckerConfig::NAME && !arguments.better {
        Checker::load(&bundle, &cpu())?;
        index.checker = Some(copy(&bundle, &models)?);
        "checker"
    } else if arguments.better {
        ModelSet::new(&built_in.open(&models.join(&index.tagger))?, bundle.clone())?;
        index.better = Some(copy(&bundle, &models)?);
        "larger question writer"
    } else {
        let tagger = built_in.open_tagger(None, Some(&arguments.model))?;
        ModelSet::new(&tagger, bundle.clone())?;
        if tagger.id() != built_in.open(&models.join(&index.tagger))?.id() {
            index.tagger = copy(&tagger, &models)?;
            if index.better.take().is_some() {
                notice(
                    "The site now has no “Better questions”: that model was trained with another tagger.",
                );
            }
        }
        index.generator = copy(&bundle, &models)?;
        "question writer"
    };
    let json = serde_json::to_string_pretty(&index).expect("plain data") + "\n";
    outputs::write_atomically(&models.join(INDEX), json.as_bytes())?;
    release.map(|release| release.write(&index, &arguments.site)).transpose()?;
    notice(format_args!(
        "{} is now the {role} of {}.",
        bundle.folder,
        files::name(&arguments.site)
    ));
    Ok(())
}

/// Returns the new folder's name. The old bundle stays, for visitors who have not yet updated.
fn copy(bundle: &Bundle, models: &Path) -> Result<String> {
    let folder = format!("{}-{:.12}", bundle.manifest.model, bundle.id());
    bundles::save(bundle, &models.join(&folder))?;
    Ok(folder)
}

impl Release {
    /// A site from plain `trunk build` has none.
    fn read(site: &Path) -> Result<Option<Self>> {
        let path = site.join(RELEASE);
        if !path.exists() {
            return Ok(None);
        }
        let script = files::read_data(&path)?;
        let json = script.trim().trim_start_matches(RELEASE_START).trim_end_matches(';');
        versioned::parse(&files::name(&path), json.as_bytes(), RELEASE_VERSION).map(Some)
    }

    fn write(mut self, index: &Index, site: &Path) -> Result<()> {
        self.files.retain(|path, _| !path.starts_with(&format!("{MODELS}/")));
        let index_path = format!("{MODELS}/{INDEX}");
        self.files.insert(index_path.clone(), sha256(&files::read(&site.join(index_path))?));
        for folder in index.folders().map(|folder| format!("{MODELS}/{folder}")) {
            let bytes = files::read(&site.join(&folder).join(MANIFEST))?;
            self.files.insert(format!("{folder}/{MANIFEST}"), sha256(&bytes));
            let manifest = Manifest::parse(&folder, &bytes)?;
            self.files.extend(
                manifest
                    .files()
                    .map(|file| (format!("{folder}/{}", file.name), file.sha256.clone())),
            );
        }
        let json = serde_json::to_string(&self).expect("plain data");
        outputs::write_atomically(
            &site.join(RELEASE),
            format!("{RELEASE_START}{json};\n").as_bytes(),
        )
    }
}
