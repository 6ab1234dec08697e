//! Whichever generator a bundle holds.

use std::sync::Arc;

use burn::tensor::Device;

use super::{
    Architecture,
    bundle::Bundle,
    hybrid::{Adaptable, Hybrid, Prompt, Wording},
    siriqg::{SiriConfig, SiriQg},
    vocabulary::Vocabulary,
};
use crate::{
    error::Result,
    nn::beam::Search,
    quiz::{Origin, explanation::Explanation},
    teaching::{Habits, adapter::Changes},
};

pub enum AnyGenerator {
    Hybrid(Box<Hybrid>),
    SiriQg(Box<SiriQg>),
}

macro_rules! either {
    ($any:expr, $model:ident => $body:expr) => {
        match $any {
            AnyGenerator::Hybrid($model) => $body,
            AnyGenerator::SiriQg($model) => $body,
        }
    };
}

impl AnyGenerator {
    /// Only the hybrid takes an adapter's `changes`.
    pub fn load(bundle: &Bundle, changes: Option<&Changes>, device: &Device) -> Result<Self> {
        Ok(match bundle.manifest.model == SiriConfig::NAME && changes.is_none() {
            true => Self::SiriQg(SiriQg::load(bundle, device)?.into()),
            false => {
                Self::Hybrid(Adaptable::load(bundle, device)?.adapted(changes)?.build()?.into())
            }
        })
    }

    pub fn device(&self) -> Device {
        either!(self, model => model.device())
    }

    pub fn vocabulary(&self) -> Arc<Vocabulary> {
        either!(self, model => model.design.vocabulary.clone())
    }

    pub fn origin(&self) -> Origin {
        if matches!(self, Self::SiriQg(_)) { Origin::Siriqg } else { Origin::Hybrid }
    }

    pub fn reads_trees(&self) -> bool {
        matches!(self, Self::SiriQg(_))
    }

    pub fn reads_neighbours(&self) -> bool {
        matches!(self, Self::SiriQg(model) if model.design.config.neighbours)
    }

    pub fn search_for(&self, habits: &Habits) -> Search {
        either!(self, model => model.search_for(habits))
    }

    pub async fn write(
        &self,
        prompts: &[&Prompt],
        search: Search,
        hide_answer: bool,
    ) -> Result<Vec<Vec<Wording>>> {
        either!(self, model => model.write(prompts, search, hide_answer).await)
    }

    pub async fn explain(&self, prompt: &Prompt, question: &[String]) -> Result<Explanation> {
        either!(self, model => model.explain(prompt, question).await)
    }
}
