//! From an answer in a reading to written questions: tag, search, restore the spelling.

mod prompts;
#[cfg(feature = "model-worker")]
mod race;
mod spelling;
mod trial;

use std::ops::Range;

use burn::tensor::Device;
pub use prompts::{parse, prompts};
pub use spelling::Speller;

use crate::{
    error::{Error, Result},
    models::{
        any::AnyGenerator,
        bundle::Bundle,
        checker::Checker,
        hybrid::{Adaptable, Prompt, Wording},
        tagger::Tagger,
    },
    nn::device::{cpu, is_cpu},
    quiz::{Origin, Question, explanation::Explanation},
    teaching::{Habits, adapter::Adapter},
    text::{
        Reading,
        tokens::tokenize,
        words::{fold, is_content_word},
    },
};

const SAMPLES: [&str; 2] =
    [include_str!("../../www/samples/history.txt"), include_str!("../../www/samples/science.txt")];

/// The models, on the CPU or on a GPU that has earned trust.
pub struct ModelSet {
    /// Always on the CPU, so that the tags are the same wherever questions are written.
    pub tagger: Tagger,
    /// On the CPU too.
    pub checker: Option<Checker>,
    generator: AnyGenerator,
    /// To come back to the CPU from.
    bundle: Bundle,
    /// A second generator, whose wordings compete with the first one's, on the same device.
    rival: Option<(AnyGenerator, Bundle)>,
    adapter: Option<Adapter>,
    gpu_fault: Option<String>,
}

impl ModelSet {
    pub fn new(tagger: &Bundle, bundle: Bundle) -> Result<Self> {
        let loaded_tagger = Tagger::load(tagger, &cpu())?;
        let generator = AnyGenerator::load(&bundle, None, &cpu())?;
        bundle.check_tagger(tagger)?;
        Ok(Self {
            tagger: loaded_tagger,
            checker: None,
            generator,
            bundle,
            rival: None,
            adapter: None,
            gpu_fault: None,
        })
    }

    /// `tagger` is the one that it was made with.
    pub fn add_rival(&mut self, tagger: &Bundle, bundle: Bundle) -> Result<()> {
        let rival = AnyGenerator::load(&bundle, None, &self.device())?;
        bundle.check_tagger(tagger)?;
        self.rival = Some((rival, bundle));
        Ok(())
    }

    fn move_rival(&mut self) -> Result<()> {
        let device = self.device();
        if let Some((rival, bundle)) = &mut self.rival {
            *rival = AnyGenerator::load(bundle, None, &device)?;
        }
        Ok(())
    }

    /// Writes with `adapter` from now on, or with none. One that is refused changes nothing.
    pub fn adapt(&mut self, adapter: Option<Adapter>) -> Result<()> {
        if let Some(other) =
            adapter.as_ref().map(|adapter| &adapter.base).filter(|base| **base != self.base_id())
        {
            return Err(Error::Weights(format!(
                "this adapter was trained on another base model ({other:.12}) than `{}` ({:.12}). \
                 Train it again from its examples",
                self.bundle.folder,
                self.base_id()
            )));
        }
        self.generator = self.load(adapter.as_ref(), &self.device())?;
        self.adapter = adapter;
        Ok(())
    }

    fn load(&self, adapter: Option<&Adapter>, device: &Device) -> Result<AnyGenerator> {
        AnyGenerator::load(&self.bundle, adapter.map(|adapter| &adapter.changes), device)
    }

    pub fn device(&self) -> Device {
        self.generator.device()
    }

    /// The model without its adapter.
    pub fn base(&self, device: &Device) -> Result<Adaptable> {
        Adaptable::load(&self.bundle, device)
    }

    pub fn bundle(&self) -> &Bundle {
        &self.bundle
    }

    pub fn base_id(&self) -> String {
        self.bundle.id()
    }

    pub fn adapter(&self) -> Option<&Adapter> {
        self.adapter.as_ref()
    }

    pub fn habits(&self) -> Habits {
        self.adapter.as_ref().map(|adapter| adapter.habits.clone()).unwrap_or_default()
    }

    pub fn reads_neighbours(&self) -> bool {
        self.generator.reads_neighbours()
    }

    pub fn is_on_gpu(&self) -> bool {
        !is_cpu(&self.device())
    }

    pub fn speller<'a>(&self, reading: &'a Reading) -> Speller<'a> {
        Speller::new(reading, self.generator.vocabulary(), self.habits())
    }

    /// What the generator needs to know of `answers`, which are ranges of their readings' tokens.
    pub async fn prompts(&self, answers: &[(&Reading, Range<usize>)]) -> Result<Vec<Prompt>> {
        let mut prompts = prompts(&self.tagger, answers, self.reads_neighbours()).await?;
        self.parse(prompts.iter_mut().collect()).await?;
        Ok(prompts)
    }

    /// Gives `prompts` their trees, if a generator reads them.
    pub async fn parse(&self, prompts: Vec<&mut Prompt>) -> Result<()> {
        let is_needed = self.generator.reads_trees()
            || self.rival.as_ref().is_some_and(|(it, _)| it.reads_trees());
        if is_needed { parse(&self.tagger, prompts).await } else { Ok(()) }
    }

    /// So many prompts from the sample readings, to time a device with.
    pub async fn sample_prompts(&self, count: usize) -> Result<Vec<Prompt>> {
        let reading = Reading::new(SAMPLES.join("\n\n"));
        let words = reading.words(0..reading.tokens().len());
        let answers = (0..words.len())
            .filter(|&at| is_content_word(&fold(words[at])))
            .map(|at| (&reading, at..at + 1));
        self.prompts(&Vec::from_iter(answers.take(count))).await
    }

    /// Each prompt's best wordings. If the GPU fails, the CPU writes them, and all later ones.
    pub async fn write(
        &mut self,
        prompts: &[&Prompt],
        hide_answer: bool,
    ) -> Result<Vec<Vec<Wording>>> {
        let search = self.generator.search_for(&self.habits());
        match self.generator.write(prompts, search, hide_answer).await {
            Err(fault) if self.is_on_gpu() => {
                self.leave_gpu(fault)?;
                self.generator.write(prompts, search, hide_answer).await
            }
            result => result.map_err(|fault| Error::file(&self.bundle.folder, fault)),
        }
    }

    /// As [`Self::write`] with the answers hidden, by each generator. A rival knows nothing of an
    /// adapter's style.
    pub async fn write_with_each(
        &mut self,
        prompts: &[&Prompt],
    ) -> Result<Vec<(Origin, Vec<Vec<Wording>>)>> {
        let mut all = vec![(self.generator.origin(), self.write(prompts, true).await?)];
        while let Some((rival, bundle)) =
            self.rival.as_ref().filter(|_| self.adapter.is_none() && all.len() == 1)
        {
            match rival.write(prompts, rival.search_for(&Habits::default()), true).await {
                Err(fault) if self.is_on_gpu() => self.leave_gpu(fault)?,
                written => all.push((
                    rival.origin(),
                    written.map_err(|fault| Error::file(&bundle.folder, fault))?,
                )),
            }
        }
        Ok(all)
    }

    fn leave_gpu(&mut self, fault: Error) -> Result<()> {
        self.gpu_fault = Some(as_gpu_fault(fault).to_string());
        self.generator = self.load(self.adapter(), &cpu())?;
        self.move_rival()
    }

    /// How the model comes to each word of `question`. Its own sentence is enough, so its reading
    /// may have changed.
    pub async fn explain(&self, question: &Question) -> Result<Explanation> {
        let reading = Reading::new(question.sentence.clone());
        let text = &question.question;
        let tokens = question.answer_in_sentence().and_then(|answer| reading.tokens_in(answer));
        let tokens = tokens.ok_or(Error::AnswerNotInSentence)?;
        let words: Vec<String> =
            tokenize(text).into_iter().map(|token| token.of(text).into()).collect();
        self.generator.explain(&self.prompts(&[(&reading, tokens)]).await?[0], &words).await
    }

    /// Why the GPU was given up, once.
    pub fn take_gpu_fault(&mut self) -> Option<String> {
        self.gpu_fault.take()
    }
}

pub fn as_gpu_fault(error: Error) -> Error {
    if matches!(error, Error::Gpu(_)) { error } else { Error::Gpu(error.to_string()) }
}
