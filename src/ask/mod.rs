//! The models at work. A [`ModelSet`] loads them, keeps each on its device, and takes an answer in
//! a reading to written questions.

mod placed;
mod prompts;
#[cfg(feature = "model-worker")]
mod race;
mod self_test;
#[cfg(test)]
mod tests;
mod trial;

use std::{ops::Range, sync::Arc};

use burn::tensor::Device;
pub use placed::Placed;
pub use prompts::{parse, prompts};

use self::placed::{Gpu, ModelSource};
use crate::{
    error::{Error, Result},
    models::{
        any::AnyGenerator,
        bundle::{Bundle, MANIFEST},
        checker::Checker,
        generator::{Generated, Needs, Options, Prompt, Request, Speller},
        index::{Index, Role},
        store::Store,
        tagger::Tagger,
        vocabulary::Vocabulary,
    },
    nn::device::is_cpu,
    quiz::{Origin, Question, explanation::Explanation},
    teaching::{Habits, adapter::Adapter},
    text::{Reading, tokens::tokenize},
};

/// Every model that a quiz needs, each on the CPU or on a GPU that has passed its trial.
pub struct ModelSet {
    pub tagger: Placed<Tagger>,
    /// There is at least one. The first leads: it takes the adapter, and explains.
    generators: Vec<Placed<AnyGenerator>>,
    checker: Option<Placed<Checker>>,
    /// The GPU is kept here until its fault, if it has one, has been reported.
    gpu: Option<Arc<Gpu>>,
}

/// What one generator wrote.
pub struct Output {
    pub origin: Origin,
    /// Each request's questions are here, best first.
    pub questions: Vec<Vec<Generated>>,
}

impl ModelSet {
    /// Loads the required models of `index` on the CPU. Only one bundle's bytes are held at a time.
    pub async fn load(index: &Index, store: Arc<dyn Store>) -> Result<Self> {
        // All manifests come first, so that a store knows the whole size before it reports progress.
        let mut sources = Vec::new();
        for entry in index.required() {
            sources.push((entry.role, ModelSource::open(&store, &entry.folder).await?));
        }
        let mut tagger = None;
        let mut generators = Vec::new();
        let mut checker = None;
        for (role, source) in sources {
            match role {
                Role::Tagger => tagger = Some(Placed::load(source).await?),
                Role::Generator => generators.push(Placed::load(source).await?),
                Role::Checker => checker = Some(Placed::load(source).await?),
            }
        }
        let Some(tagger) = tagger.filter(|_| !generators.is_empty()) else {
            return Err(Error::Setting("a tagger and a generator are needed".into()));
        };
        for generator in &generators {
            check_tagger(&generator.source, &tagger.source)?;
        }
        Ok(Self { tagger, generators, checker, gpu: None })
    }

    pub fn checker(&self) -> Option<&Placed<Checker>> {
        self.checker.as_ref()
    }

    /// Takes in a checker whose download the first questions did not wait for.
    #[cfg(any(feature = "model-worker", test))]
    pub fn add_checker(&mut self, checker: Placed<Checker>) {
        self.checker = Some(checker);
    }

    fn leader(&self) -> &Placed<AnyGenerator> {
        &self.generators[0]
    }

    /// Returns the leading generator's device.
    pub fn device(&self) -> Device {
        self.leader().device()
    }

    pub fn is_on_gpu(&self) -> bool {
        !is_cpu(&self.device())
    }

    /// Says why the GPU was given up, once.
    pub fn take_gpu_fault(&mut self) -> Option<String> {
        self.tagger.free_failed_gpu();
        self.generators.iter_mut().for_each(Placed::free_failed_gpu);
        self.checker.iter_mut().for_each(Placed::free_failed_gpu);
        self.gpu.take_if(|gpu| gpu.fault.get().is_some())?.fault.get().cloned()
    }

    /// Reads the leading generator's bundle again. It is the base that adapters are trained on.
    pub async fn base_bundle(&self) -> Result<Bundle> {
        self.leader().source.read_again().await
    }

    /// Returns the id that an adapter must name.
    pub fn base_id(&self) -> String {
        self.leader().source.manifest.id()
    }

    /// Returns the id of the generator that was loaded from `folder`.
    #[cfg(feature = "model-worker")]
    pub fn generator_id(&self, folder: &std::path::Path) -> Option<String> {
        let mut sources = self.generators.iter().map(|generator| &generator.source);
        sources.find(|source| source.folder == folder).map(|source| source.manifest.id())
    }

    /// Writes with `adapter` in all later calls, or with none. One that is refused changes nothing.
    pub async fn adapt(&mut self, adapter: Option<Adapter>) -> Result<()> {
        let base = self.base_id();
        if let Some(other) = adapter.as_ref().map(|it| &it.base).filter(|other| **other != base) {
            return Err(Error::Weights(format!(
                "this adapter was trained on another base model ({other:.12}) than `{}` ({base:.12}). \
                 Train it again from its examples",
                self.leader().source.folder.display(),
            )));
        }
        self.generators[0].adapt(adapter.map(Arc::new)).await
    }

    pub fn adapter(&self) -> Option<&Adapter> {
        self.leader().source.adapter.as_deref()
    }

    pub fn habits(&self) -> Habits {
        self.adapter().map(|adapter| adapter.habits.clone()).unwrap_or_default()
    }

    /// Returns the usual spellings of words, from the first generator that knows whole words.
    fn vocabulary(&self) -> Arc<Vocabulary> {
        let known = self.generators.iter().find_map(|generator| generator.vocabulary());
        known.unwrap_or_else(|| self.tagger.design.vocabulary.clone())
    }

    pub fn speller<'a>(&self, reading: &'a Reading) -> Speller<'a> {
        Speller::new(reading, self.vocabulary(), self.habits())
    }

    /// All generators read the same prompts. A parse harms none, but the leader decides their reach.
    fn needs(&self) -> Needs {
        let parse = self.generators.iter().any(|generator| generator.needs().parse);
        Needs { parse, ..self.leader().needs() }
    }

    /// Makes a prompt for each of `answers`, which are ranges of their readings' tokens.
    pub async fn prompts(&self, answers: &[(&Reading, Range<usize>)]) -> Result<Vec<Prompt>> {
        let mut prompts = prompts(&self.tagger, answers, self.needs().neighbours).await?;
        if self.needs().parse {
            parse(&self.tagger, prompts.iter_mut().collect()).await?;
        }
        Ok(prompts)
    }

    /// Has each generator write questions for `requests`, which gain what the generators need.
    /// With an adapter only the leader writes, since the others know nothing of its style.
    pub async fn generate(
        &self,
        requests: &mut [Request<'_>],
        hide_answer: bool,
    ) -> Result<Vec<Output>> {
        self.meet_needs(requests).await?;
        let requests = &*requests;
        let options = Options { hide_answer, habits: self.habits(), max_tokens: None };
        let count = if self.adapter().is_some() { 1 } else { self.generators.len() };
        let mut outputs = Vec::new();
        for placed in &self.generators[..count] {
            let questions = placed.run(async |it| it.generate(requests, &options).await).await?;
            outputs.push(Output { origin: placed.origin(), questions });
        }
        Ok(outputs)
    }

    async fn meet_needs(&self, requests: &mut [Request<'_>]) -> Result<()> {
        let needs = self.needs();
        for request in requests.iter_mut().filter(|it| needs.neighbours && it.is_whole_sentence) {
            let answer = request.answer();
            let prompt = self.prompts(&[(request.speller.reading, answer.clone())]).await?;
            let prompt = prompt.into_iter().next().expect("one answer has one prompt");
            *request = Request::of_window(prompt, &answer, request.speller);
        }
        if needs.parse {
            let prompts = requests.iter_mut().map(|request| &mut request.prompt);
            parse(&self.tagger, prompts.filter(|prompt| prompt.heads.is_empty()).collect()).await?;
        }
        Ok(())
    }

    /// Shows how the leading generator comes to each word of `question`, if it can. The question's
    /// own sentence is enough, so its reading may have changed.
    pub async fn explain(&self, question: &Question) -> Result<Option<Explanation>> {
        let reading = Reading::new(question.sentence.clone());
        let answer = question.answer_in_sentence().and_then(|answer| reading.tokens_in(answer));
        let answer = answer.ok_or(Error::AnswerNotInSentence)?;
        let prompt = self.prompts(&[(&reading, answer)]).await?.remove(0);
        let text = &question.question;
        let words = Vec::from_iter(tokenize(text).iter().map(|token| token.of(text).to_string()));
        let explain = async |generator: &AnyGenerator| match generator.explainer() {
            Some(explainer) => explainer.explain(&prompt, &words).await.map(Some),
            None => Ok(None),
        };
        self.leader().run(explain).await
    }
}

/// A generator that meets other tags than it was trained on writes worse questions, and shows no
/// other sign.
fn check_tagger(generator: &ModelSource, tagger: &ModelSource) -> Result<()> {
    if generator.manifest.training.tagger.as_ref().is_none_or(|id| *id == tagger.manifest.id()) {
        return Ok(());
    }
    Err(Error::file(
        format!("{}/{MANIFEST}", generator.folder.display()),
        format!(
            "this model was trained with another tagger than the one in {}",
            tagger.folder.display()
        ),
    ))
}

/// Blames the GPU for an error of work that was done there.
pub fn as_gpu_fault(error: Error) -> Error {
    if matches!(error, Error::Gpu(_)) { error } else { Error::Gpu(error.to_string()) }
}
