//! `askwright data fetch` downloads a data set's official files.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::download::download;
use crate::{
    cli::{files, outputs, progress::notice},
    error::Result,
};

#[derive(Args)]
pub struct Fetch {
    #[arg(ignore_case = true)]
    pub name: Download,
    /// The folder for the files
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub out: PathBuf,
    /// A mirror's folder that has the files under their official names, or one file's whole address
    #[arg(long)]
    pub url: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Download {
    /// SQuAD 1.1, train and dev
    Squad,
    /// MS MARCO v1.1, train and dev
    #[value(name = "msmarco-v1.1")]
    Marco1,
    /// MS MARCO v2.1, train and dev
    #[value(name = "msmarco-v2.1")]
    Marco2,
    /// The GloVe 6B word vectors, as a zip archive
    Glove,
}

struct OfficialFiles {
    folder: &'static str,
    names: &'static [&'static str],
    note: &'static str,
}

const MARCO_TERMS: &str = "MS MARCO (Nguyen et al. 2016) is for non-commercial research only.";

fn official_files(download: Download) -> OfficialFiles {
    match download {
        Download::Squad => OfficialFiles {
            folder: "https://rajpurkar.github.io/SQuAD-explorer/dataset",
            names: &["train-v1.1.json", "dev-v1.1.json"],
            note: "SQuAD (Rajpurkar et al. 2016) is under CC BY-SA 4.0.",
        },
        Download::Marco1 => OfficialFiles {
            // The folder's name is misspelt at its source.
            folder: "https://msmarco.z22.web.core.windows.net/msmsarcov1",
            names: &["train_v1.1.json.gz", "dev_v1.1.json.gz"],
            note: MARCO_TERMS,
        },
        Download::Marco2 => OfficialFiles {
            folder: "https://msmarco.z22.web.core.windows.net/msmarco",
            names: &["train_v2.1.json.gz", "dev_v2.1.json.gz"],
            note: MARCO_TERMS,
        },
        Download::Glove => OfficialFiles {
            folder: "https://nlp.stanford.edu/data",
            names: &["glove.6B.zip"],
            note: "GloVe (Pennington et al. 2014) is under the PDDL. Unzip it, and give one of its files to --vectors.",
        },
    }
}

pub fn run(arguments: &Fetch) -> Result<()> {
    let OfficialFiles { folder, names, note } = official_files(arguments.name);
    let address = arguments.url.as_deref().unwrap_or(folder).trim_end_matches('/');
    let last_part = address.split('?').next().and_then(|path| path.rsplit('/').next());
    let wanted: Vec<_> = match names.iter().find(|&&name| last_part == Some(name)) {
        Some(name) => vec![(name, address.to_string())],
        None => names.iter().map(|name| (name, format!("{address}/{name}"))).collect(),
    };
    notice(note);
    outputs::create_folder(&arguments.out)?;
    for (name, url) in wanted {
        let path = arguments.out.join(name);
        if path.exists() {
            notice(format_args!("{}: there already.", files::name(&path)));
        } else {
            download(&url, &path, "If the file has moved, name its place with --url")?;
        }
    }
    Ok(())
}
