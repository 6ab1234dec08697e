//! How the network comes to each word of a question, as in the paper's Figure 2.

use super::PointerEncoder;
use crate::{
    error::Result,
    models::{Model, generator::Prompt},
    nn::{
        dropout::Dropout,
        tensors::{padded, read},
    },
    quiz::explanation::{Explanation, Mode, Step},
};

impl<A: PointerEncoder> Model<A> {
    /// Runs the decoder over `question` by teacher forcing, and reads off each word's modes and
    /// attention.
    pub async fn explain(&self, prompt: &Prompt, question: &[String]) -> Result<Explanation> {
        let variant = self.design.config.settings().variant;
        let target = self.design.target(prompt, question);
        let modes = self.teacher_force(
            &[&A::input(&self.design, prompt)],
            &[&target],
            0.0,
            &mut Dropout::off(),
        );
        let (terms, _) = modes.mixture.terms(padded([&target.next], &self.device()));
        let [_, _, mode_count] = terms.dims();
        let words = prompt.words.len();
        let terms = read(terms).await?;
        let position_aware = read(modes.mixture.copied.probabilities).await?;
        let plain = read(modes.plain).await?;

        // The target is cut to a limit, and ends with a symbol that is no word.
        let steps = question.iter().take(target.next.len() - 1).enumerate().map(|(at, word)| {
            let terms = &terms[at * mode_count..][..mode_count];
            let probability: f32 = terms.iter().sum();
            let shares = Mode::ALL
                .into_iter()
                .zip(terms)
                .map(|(mode, term)| (mode, term / probability.max(1e-30)));
            let attention =
                |all: &[f32], exists: bool| exists.then(|| all[at * words..][..words].to_vec());
            Step {
                word: word.clone(),
                probability,
                modes: shares.collect(),
                plain_attention: attention(&plain, variant.has_plain_attention()),
                position_attention: attention(&position_aware, variant.has_position_attention()),
            }
        });
        Ok(Explanation {
            sentence: prompt.words.clone(),
            answer: prompt.answer.clone(),
            steps: steps.collect(),
        })
    }
}
