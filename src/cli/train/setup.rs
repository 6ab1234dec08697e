//! This module gathers what every model's run begins with: its data, and its first weights.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

use burn::tensor::Device;
use pollster::block_on;

use super::{
    args::Train,
    encoder::Pretrained,
    plan,
    run::{CHECKPOINT, TrainingRun},
};
use crate::{
    checksum::sha256,
    cli::{
        bundles::{self, BuiltIn, TAGGER_FOLDER},
        files,
        models::catch_gpu_faults,
        prepared,
        progress::notice,
    },
    corpus::vectors,
    error::{Error, Result},
    models::{
        Architecture, Design,
        bundle::{Bundle, Training},
        vocabulary::{SYMBOLS, Vocabulary, WordCounts},
    },
    nn::bert::{BertConfig, WordPieces},
    text::words::folded_words,
    train::{
        Task, checkpoint,
        examples::{PassageNumbers, TaggedExample, hold_out},
        pretrained::fill_tables,
        recipe::{Plan, Recipe},
        trainer::{State, Trainer},
    },
};

pub struct Setup<'a> {
    pub arguments: &'a Train,
    pub built_in: BuiltIn,
    pub device: Device,
    /// `hashes` joins the hashes of all data read so far.
    pub hashes: String,
}

impl Setup<'_> {
    /// Returns the tagger whose tags a generator is to read.
    pub fn tagger(&mut self) -> Result<Bundle> {
        let arguments = self.arguments;
        let origin = if arguments.resume { Some(&arguments.out) } else { arguments.from.as_ref() };
        let tagger = self
            .built_in
            .open_tagger(arguments.runtime.tagger.as_deref(), origin.map(PathBuf::as_path))?;
        self.hashes += &tagger.id();
        Ok(tagger)
    }

    /// Returns a generator's training and dev sets.
    pub fn read_examples(
        &mut self,
        tagger: &Bundle,
        neighbours: bool,
    ) -> Result<(Vec<TaggedExample>, Vec<TaggedExample>)> {
        let cache = self.arguments.cache.as_deref();
        let mut numbers = PassageNumbers::default();
        let read = |path: &Path| {
            let prepared = prepared::load(path, tagger, neighbours, cache)?;
            Ok((prepared.source.clone(), numbers.renumber(prepared)))
        };
        self.read_sets(read, |_, example| example.passage)
    }

    /// Returns the training and dev sets. Without `--dev`, whole groups of the first are held out.
    /// `read` gives the SHA-256 of a file's text, and its items.
    pub fn read_sets<T: Clone>(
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
            held => notice(format_args!(
                "There is no --dev, so {held} of the {total} examples are held out."
            )),
        }
        Ok((train, dev))
    }

    /// Returns the checkpoint, a bundle, or fresh weights over the vocabulary that `learn` makes.
    pub fn begin<A: Architecture>(
        &self,
        plan: Plan<A>,
        learn: impl FnOnce(&A) -> Vocabulary,
    ) -> Result<(Design<A>, State)> {
        self.go_on(&plan)
            .transpose()
            .unwrap_or_else(|| self.fresh(plan.clone(), learn(&plan.model)))
    }

    /// Returns the checkpoint or the bundle, if the flags name one.
    pub fn go_on<A: Architecture>(&self, plan: &Plan<A>) -> Result<Option<(Design<A>, State)>> {
        let Self { arguments, device, .. } = self;
        if arguments.resume {
            let path = arguments.out.join(CHECKPOINT);
            let (design, mut state) = checkpoint::decode(
                &files::name(&path),
                &files::read(&path)?,
                &self.fingerprint(),
                device,
            )?;
            plan::set_limits(&mut state.recipe, arguments);
            return Ok(Some((design, state)));
        }
        let Some(from) = &arguments.from else { return Ok(None) };
        let (mut design, weights) = self.built_in.open(from)?.unpack::<A>(device)?;
        if arguments.encoder.is_some() {
            return Err(Error::file(
                files::name(from),
                "this model has its encoder already. Leave out --encoder",
            ));
        }
        design.config = plan::configure(
            Plan { model: design.config, training: plan.training.clone() },
            arguments,
        )?
        .model;
        Ok(Some((design, State::new(plan.training.clone(), arguments.runtime.seed, weights))))
    }

    /// Returns random weights, but for any `--vectors`.
    pub fn fresh<A: Architecture>(
        &self,
        plan: Plan<A>,
        vocabulary: Vocabulary,
    ) -> Result<(Design<A>, State)> {
        let Plan { model: mut config, training: mut recipe } = plan;
        let seed = self.arguments.runtime.seed;
        let read_vectors = |path: &PathBuf| {
            vectors::parse(&files::name(path), files::open_data(path)?, &vocabulary)
        };
        let vectors = self.arguments.vectors.as_ref().map(read_vectors).transpose()?;
        if let Some((vectors, size)) = vectors.as_ref().zip(config.word_size()) {
            *size = (*size).min(vectors.width / 2 * 2);
            notice(format_args!(
                "{} of {} words start from {size} pretrained numbers.",
                vectors.rows.len(),
                vocabulary.len()
            ));
        }
        recipe.freeze_vectors &= vectors.is_some();
        let design = Design { config, vocabulary: Arc::new(vocabulary) };
        let mut weights = design.initialise(seed, &self.device)?;
        if let Some(vectors) = &vectors {
            block_on(fill_tables(&mut weights, A::WORD_TABLES, vectors))?;
        }
        Ok((design, State::new(recipe, seed, weights)))
    }

    /// Returns the encoder that `--encoder` or the preset names, whose sizes replace those in
    /// `config`.
    pub fn pretrained(
        &self,
        config: &mut BertConfig,
        recipe: &mut Recipe,
    ) -> Result<Option<Pretrained>> {
        let Train { encoder, preset, cache, .. } = self.arguments;
        let name = encoder.as_deref().or(preset.encoder().map(Path::new));
        let pretrained = name
            .map(|name| Pretrained::open(name, cache.as_deref(), config.dropout))
            .transpose()?;
        recipe.freeze_pieces &= pretrained.is_some();
        pretrained.iter().for_each(|pretrained| *config = pretrained.config.clone());
        Ok(pretrained)
    }

    /// Returns a model that reads only word pieces: the `pretrained` encoder's, or else up to
    /// `size` made from `texts`.
    pub fn fresh_with_bert<'t, A: Architecture>(
        &self,
        plan: Plan<A>,
        pretrained: Option<Pretrained>,
        size: usize,
        texts: impl Iterator<Item = &'t String>,
    ) -> Result<(Design<A>, State)> {
        let pieces =
            pretrained.as_ref().map(|pretrained| pretrained.pieces.clone()).unwrap_or_else(|| {
                let mut counts = WordCounts::default();
                texts.for_each(|text| counts.add_sentence(&folded_words(text)));
                WordPieces::of_words(counts.ranking().into_iter().map(String::from), size)
            });
        let (design, mut state) = self
            .fresh(plan, Vocabulary::new(SYMBOLS.map(String::from).into()).with_pieces(pieces))?;
        pretrained.map_or(Ok(()), |pretrained| pretrained.fill(&mut state.weights))?;
        Ok((design, state))
    }

    /// Tries the device, then trains to the end. A generator's `tagger` is saved beside it.
    pub fn finish<T: Task>(
        self,
        task: T,
        state: State,
        tagger: Option<&Bundle>,
    ) -> Result<ExitCode> {
        let trainer = Trainer::new(task, state)?;
        let Train { out, train, .. } = self.arguments;
        catch_gpu_faults(|| block_on(trainer.check_device()))
            .map_err(|fault| Error::FailedTrial(Box::new(fault)))?;
        tagger.map_or(Ok(()), |tagger| bundles::save(tagger, &out.join(TAGGER_FOLDER)))?;
        // Only the files' names: a bundle is passed on, and their folders are nobody's business.
        let names =
            train.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        let training = Training {
            tagger: tagger.map(Bundle::id),
            data: names.collect(),
            ..Training::default()
        };
        TrainingRun::new(trainer, out, self.fingerprint(), training)?.finish()
    }

    fn fingerprint(&self) -> String {
        sha256(self.hashes.as_bytes())
    }
}
