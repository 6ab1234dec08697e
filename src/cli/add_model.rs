//! Puts a trained model into a built site.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    bundles::{self, BuiltIn, find_tagger},
    files,
    models::load,
    outputs,
    progress::notice,
};
use crate::{
    checksum::sha256,
    error::{Error, Result},
    models::{
        Architecture,
        bundle::{Bundle, MANIFEST, Manifest},
        checker::{Checker, CheckerConfig},
        folders::read_index,
        index::{BETTER, Entry, INDEX, Index, Role},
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
    let mut index = read_index(&models)?;
    let release = Release::read(&arguments.site)?;
    let bundle = built_in.open(&arguments.model)?;
    let site_tagger =
        models.join(index.folders(Role::Tagger).next().expect("an index has a tagger"));
    // Each model is loaded before it is copied, so that a site never gets one that cannot be used.
    let role = if bundle.manifest.model == CheckerConfig::NAME && !arguments.better {
        Checker::load(&bundle, &cpu())?;
        index.replace(Entry::new(Role::Checker, copy(&bundle, &models)?));
        "checker"
    } else if arguments.better {
        load(built_in, &arguments.model, &site_tagger, &[])?;
        index.replace(Entry::better(copy(&bundle, &models)?));
        "larger question writer"
    } else {
        let tagger = find_tagger(None, Some(&arguments.model));
        load(built_in, &arguments.model, &tagger, &[])?;
        let tagger = built_in.open(&tagger)?;
        let has_new_tagger = tagger.id() != built_in.open(&site_tagger)?.id();
        let generator = Entry::new(Role::Generator, copy(&bundle, &models)?);
        index.replace(generator.clone());
        if has_new_tagger {
            index.replace(Entry::new(Role::Tagger, copy(&tagger, &models)?));
            drop_other_generators(&mut index, &generator);
        }
        "question writer"
    };
    outputs::write_atomically(&models.join(INDEX), index.to_json().as_bytes())?;
    release.map(|release| release.write(&index, &arguments.site)).transpose()?;
    notice(format_args!(
        "{} is now the {role} of {}.",
        bundle.folder,
        files::name(&arguments.site)
    ));
    Ok(())
}

/// Leaves only the generator `kept`, since the others need the tagger that it has replaced.
fn drop_other_generators(index: &mut Index, kept: &Entry) {
    let is_other = |entry: &mut Entry| entry.role == Role::Generator && entry != kept;
    for dropped in index.models.extract_if(.., is_other) {
        let name = match dropped.choice.as_deref() {
            Some(BETTER) => "“Better questions”".into(),
            _ => files::name(&dropped.folder),
        };
        notice(format_args!(
            "The site now has no {name}: that model was trained with another tagger."
        ));
    }
}

/// Copies `bundle` into the site, and returns its folder's name. The old bundle stays, for visitors
/// who have not yet updated.
fn copy(bundle: &Bundle, models: &Path) -> Result<String> {
    let folder = format!("{}-{:.12}", bundle.manifest.model, bundle.id());
    bundles::save(bundle, &models.join(&folder))?;
    Ok(folder)
}

impl Release {
    /// Reads the site's release. A site from plain `trunk build` has none.
    fn read(site: &Path) -> Result<Option<Self>> {
        let path = site.join(RELEASE);
        if !path.exists() {
            return Ok(None);
        }
        let script = files::read_data(&path)?;
        let json = script.trim().trim_start_matches(RELEASE_START).trim_end_matches(';');
        versioned::parse(&files::name(&path), json.as_bytes(), RELEASE_VERSION).map(Some)
    }

    /// Lists the files of the models in `index` in place of the old ones.
    fn write(mut self, index: &Index, site: &Path) -> Result<()> {
        self.files.retain(|path, _| !path.starts_with(&format!("{MODELS}/")));
        let index_path = format!("{MODELS}/{INDEX}");
        self.files.insert(index_path.clone(), sha256(&files::read(&site.join(index_path))?));
        for folder in
            index.models.iter().map(|entry| format!("{MODELS}/{}", entry.folder.display()))
        {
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
