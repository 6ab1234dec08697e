//! A pointer network as a [`Generator`]: it writes folded words, and then restores their spelling.

use std::sync::Arc;

use super::{PointerEncoder, decoding::Decoded};
use crate::{
    error::Result,
    models::{
        BoxFuture, Model,
        generator::{Explainer, Generated, Generator, Needs, Options, Prompt, Request},
        vocabulary::Vocabulary,
    },
    quiz::{Origin, explanation::Explanation},
};

/// A model that ends in the hybrid's decoder, with what sets its kind apart.
pub struct PointerGenerator<A: PointerEncoder> {
    /// A network is tens of kilobytes of inline tensors, so it is boxed before it is moved about.
    pub model: Box<Model<A>>,
    pub origin: Origin,
    pub needs: Needs,
}

impl<A: PointerEncoder<Network: Send>> Generator for PointerGenerator<A> {
    fn origin(&self) -> Origin {
        self.origin
    }

    fn generate<'a>(
        &'a self,
        requests: &'a [Request<'a>],
        options: &'a Options,
    ) -> BoxFuture<'a, Result<Vec<Vec<Generated>>>> {
        Box::pin(async move {
            let mut search = self.model.search_for(&options.habits);
            search.max_tokens = options.max_tokens.unwrap_or(search.max_tokens);
            let prompts = Vec::from_iter(requests.iter().map(|request| &request.prompt));
            let decoded = self.model.write(&prompts, search, options.hide_answer).await?;
            let spelled = requests.iter().zip(decoded).map(|(request, questions)| {
                let spell = |Decoded { words, score }| Generated {
                    text: request.spell(&words),
                    words,
                    score,
                };
                questions.into_iter().map(spell).collect()
            });
            Ok(spelled.collect())
        })
    }

    fn needs(&self) -> Needs {
        self.needs
    }

    fn vocabulary(&self) -> Option<Arc<Vocabulary>> {
        Some(self.model.design.vocabulary.clone())
    }

    fn explainer(&self) -> Option<&dyn Explainer> {
        Some(self)
    }
}

impl<A: PointerEncoder> Explainer for PointerGenerator<A> {
    fn explain<'a>(
        &'a self,
        prompt: &'a Prompt,
        question: &'a [String],
    ) -> BoxFuture<'a, Result<Explanation>> {
        Box::pin(self.model.explain(prompt, question))
    }
}
