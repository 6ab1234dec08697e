//! `askwright train`: gathers the data and the starting point, then hands over to [`run::Run`].

mod curves;
mod log;
mod plan;
mod run;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

use burn::tensor::Device;
use pollster::block_on;

use self::run::{CHECKPOINT, Run};
use super::{
    args::{Train, Trainable},
    bundles::{self, BuiltIn, TAGGER_FOLDER},
    files, prepared,
    progress::notice,
};
use crate::{
    checksum::sha256,
    corpus::{conllu, vectors},
    error::{Error, Result},
    models::{
        Architecture, Design,
        bundle::{MANIFEST, Training},
        hybrid::learn_vocabulary,
        vocabulary::{Vocabulary, WordCounts},
    },
    nn::device,
    train::{
        checkpoint,
        examples::{PassageNumbers, hold_out, sample},
        hybrid::HybridTask,
        pretrained::fill_tables,
        recipe::Plan,
        tagger::{TaggerTask, in_our_tokens},
        trainer::{State, Trainer},
    },
};

pub fn run(arguments: &Train, built_in: BuiltIn) -> Result<ExitCode> {
    let out = &arguments.out;
    if arguments.resume && !out.join(CHECKPOINT).exists() {
        return Err(Error::file(files::name(&out.join(CHECKPOINT)), "there is no checkpoint to resume"));
    } else if !arguments.resume && [CHECKPOINT, MANIFEST].iter().any(|file| out.join(file).exists()) {
        return Err(Error::file(
            files::name(out),
            "this folder already holds a run. Add --resume, or choose another --out",
        ));
    }
    let (device, name) = block_on(device::open(arguments.runtime.device))?;
    notice(format_args!("Device: {name}."));
    let setup = Setup { arguments, built_in, device, hashes: String::new() };
    match arguments.model {
        Trainable::Hybrid => setup.hybrid(),
        Trainable::Tagger => setup.tagger(),
    }
}

struct Setup<'a> {
    arguments: &'a Train,
    built_in: BuiltIn,
    device: Device,
    /// Of all data read so far.
    hashes: String,
}

impl Setup<'_> {
    fn hybrid(mut self) -> Result<ExitCode> {
        let arguments = self.arguments;
        let plan = plan::hybrid(arguments)?;
        let origin = if arguments.resume { Some(&arguments.out) } else { arguments.from.as_ref() };
        let tagger = self.built_in.open_tagger(arguments.runtime.tagger.as_deref(), origin.map(PathBuf::as_path))?;
        self.hashes += &tagger.id();
        let mut numbers = PassageNumbers::default();
        let read = |path: &Path| {
            let prepared = prepared::load(path, &tagger, arguments.cache.as_deref())?;
            Ok((prepared.source.clone(), numbers.renumber(prepared)))
        };
        let (examples, dev) = self.read_sets(read, |_, example| example.passage)?;

        let pairs = examples.iter().map(|example| (&example.prompt.words[..], &example.question[..]));
        let (design, state) = self.begin(plan, |config| learn_vocabulary(config, pairs))?;
        let task = HybridTask::new(design, examples, sample(dev, state.recipe.dev_rows));
        let trainer = Trainer::new(task, state)?;
        bundles::save(&tagger, &arguments.out.join(TAGGER_FOLDER))?;
        Run::new(trainer, &arguments.out, self.fingerprint(), self.training(Some(tagger.id())))?.finish()
    }

    fn tagger(mut self) -> Result<ExitCode> {
        let plan = plan::tagger(self.arguments)?;
        let read = |path: &Path| {
            let text = files::read_data(path)?;
            Ok((sha256(text.as_bytes()), in_our_tokens(conllu::parse(&files::name(path), &text)?)))
        };
        // Neighbours share their subject, so they are held out together.
        let (sentences, dev) = self.read_sets(read, |index, _| index / 10)?;

        let (design, state) = self.begin(plan, |config| {
            let mut counts = WordCounts::default();
            sentences.iter().flatten().for_each(|word| counts.add_word(crate::text::words::fold(&word.text)));
            Vocabulary::ranked(counts.ranking(), config.words, &counts)
        })?;
        let task = TaggerTask::new(design, sentences, sample(dev, state.recipe.dev_rows));
        Run::new(Trainer::new(task, state)?, &self.arguments.out, self.fingerprint(), self.training(None))?.finish()
    }

    /// The training and dev sets. Without `--dev`, whole groups of the first are held out.
    /// `read` gives the SHA-256 of a file's text, and its items.
    fn read_sets<T: Clone>(
        &mut self,
        mut read: impl FnMut(&Path) -> Result<(String, Vec<T>)>,
        group: impl Fn(usize, &T) -> usize,
    ) -> Result<(Vec<T>, Vec<T>)> {
        let mut sets = [Vec::new(), Vec::new()];
        for (set, paths) in sets.iter_mut().zip([&self.arguments.train, &self.arguments.dev]) {
            for path in paths {
                let (hash, items) = read(path)?;
                self.hashes += &hash;
                set.extend(items);
            }
            self.hashes += "/";
        }
        let [train, dev] = sets;
        let total = train.len();
        if !dev.is_empty() {
            return Ok((train, dev));
        }
        let (train, dev) = hold_out(train, group);
        match total - train.len() {
            0 => notice(
                "There is no --dev, and too little data to hold any out: the dev scores are of the training data.",
            ),
            held => notice(format_args!("There is no --dev, so {held} of the {total} examples are held out.")),
        }
        Ok((train, dev))
    }

    /// The checkpoint, a bundle, or fresh weights over the vocabulary that `learn` makes.
    fn begin<A: Architecture>(
        &self,
        plan: Plan<A>,
        learn: impl FnOnce(&A) -> Vocabulary,
    ) -> Result<(Design<A>, State)> {
        let Self { arguments, device, .. } = self;
        let (Plan { model: mut config, training: mut recipe }, seed) = (plan, arguments.runtime.seed);
        if arguments.resume {
            let path = arguments.out.join(CHECKPOINT);
            let (design, mut state) =
                checkpoint::decode(&files::name(&path), &files::read(&path)?, &self.fingerprint(), device)?;
            plan::set_limits(&mut state.recipe, arguments);
            return Ok((design, state));
        }
        if let Some(from) = &arguments.from {
            let (mut design, weights) = self.built_in.open(from)?.unpack::<A>(device)?;
            design.config = plan::configure(Plan { model: design.config, training: recipe.clone() }, arguments)?.model;
            return Ok((design, State::new(recipe, seed, weights)));
        }
        let vocabulary = Arc::new(learn(&config));
        let read_vectors = |path: &PathBuf| vectors::parse(&files::name(path), files::open_data(path)?, &vocabulary);
        let vectors = arguments.vectors.as_ref().map(read_vectors).transpose()?;
        if let Some(vectors) = &vectors {
            let size = config.word_size();
            *size = (*size).min(vectors.width / 2 * 2);
            notice(format_args!(
                "{} of {} words start from {size} pretrained numbers.",
                vectors.rows.len(),
                vocabulary.len()
            ));
        }
        recipe.freeze_vectors &= vectors.is_some();
        let design = Design { config, vocabulary };
        let mut weights = design.initialise(seed, device)?;
        if let Some(vectors) = &vectors {
            block_on(fill_tables(&mut weights, A::WORD_TABLES, vectors))?;
        }
        Ok((design, State::new(recipe, seed, weights)))
    }

    fn fingerprint(&self) -> String {
        sha256(self.hashes.as_bytes())
    }

    /// Only the files' names: a bundle is passed on, and their folders are nobody's business.
    fn training(&self, tagger: Option<String>) -> Training {
        let names =
            self.arguments.train.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        Training { tagger, data: names.collect(), ..Training::default() }
    }
}
