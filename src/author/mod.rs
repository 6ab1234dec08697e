//! From a reading to a quiz: choose answers, ask about many, and keep the best from each part of the text.

mod answers;
mod judge;
mod sections;

use std::ops::{ControlFlow, Range};

use self::judge::Draft;
use crate::{
    ask::{Asker, Speller, prompts},
    error::Result,
    job::{Answer, Event, Order},
    quiz::{Kind, Question, Source},
    text::{Reading, check_reading},
};

/// Answers tried for each question that is wanted.
const TRIES_PER_SECTION: usize = 6;
const SENTENCES_PER_VISIT: usize = 3;
/// How often a section is visited before it is given up, which bounds the time on a text that yields nothing.
const MAX_VISITS: usize = 3;

/// Reports questions to `listen` as they are made, and stops when it says so.
pub async fn write_quiz(
    asker: &mut Asker,
    text: &str,
    order: &Order,
    listen: impl AsyncFnMut(Event) -> ControlFlow<()>,
) -> Result<()> {
    check_reading(text)?;
    let reading = Reading::new(text.into());
    let speller = asker.speller(&reading);
    let total = order.total();
    let mut author = Author { asker, reading: &reading, speller, listen, total, chosen: Vec::new(), cancelled: false };
    author.ask_given(&order.answers).await?;
    author.choose_more(order.count).await
}

struct Author<'a, L> {
    asker: &'a mut Asker,
    reading: &'a Reading,
    speller: Speller<'a>,
    listen: L,
    total: usize,
    chosen: Vec<Draft>,
    cancelled: bool,
}

impl<L: AsyncFnMut(Event) -> ControlFlow<()>> Author<'_, L> {
    async fn report(&mut self, event: Event) {
        self.cancelled = self.cancelled || (self.listen)(event).await.is_break();
    }

    async fn ask_given(&mut self, answers: &[Answer]) -> Result<()> {
        for answer in answers {
            let (span, missing) = match answer {
                Answer::Typed(phrase) => {
                    (self.reading.find(phrase), format!("“{phrase}” is not in the reading, so it has no question."))
                }
                Answer::Selected(span) => (self.reading.snap(*span), "Select at least one word to ask about.".into()),
            };
            match span.and_then(|span| Some((span, self.reading.tokens_in(span)?))) {
                _ if self.cancelled => break,
                Some((span, _)) if self.chosen.iter().any(|draft| draft.span == span) => {}
                Some((span, tokens)) => match self.draft(&[(tokens, 0.0)]).await?.pop() {
                    Some(mut draft) => {
                        // The answer may be part of a token, as "15" is of "15-year".
                        draft.span = span;
                        self.accept(draft).await;
                    }
                    None => {
                        self.report(Event::Notice(format!(
                            "The model found no question for “{}”.",
                            span.of(self.reading.text())
                        )))
                        .await
                    }
                },
                None => self.report(Event::Notice(missing)).await,
            }
        }
        Ok(())
    }

    /// Takes the best question of each section in turn, then the best of what is left over.
    async fn choose_more(&mut self, count: usize) -> Result<()> {
        let mut sections = sections::divide(self.reading, count.saturating_sub(self.chosen.len()));
        let mut spares = Vec::new();
        for _ in 0..MAX_VISITS {
            for section in sections.iter_mut().filter(|section| !section.is_empty()) {
                if self.cancelled || self.chosen.len() >= count {
                    return Ok(());
                }
                let sentences: Vec<_> = section.drain(..SENTENCES_PER_VISIT.min(section.len())).collect();
                let answers = answers::propose(&self.asker.tagger, self.reading, &sentences, TRIES_PER_SECTION).await?;
                let mut drafts = self.draft(&answers).await?;
                if let Some(best) = judge::take_best(&mut drafts, &self.chosen, false) {
                    self.accept(best).await;
                }
                spares.extend(drafts);
            }
        }
        while self.chosen.len() < count && !self.cancelled {
            // A doubtful question is better than none at all, but is never padding.
            let Some(best) = judge::take_best(&mut spares, &self.chosen, self.chosen.is_empty()) else { break };
            self.accept(best).await;
        }
        if self.chosen.len() < count {
            self.report(Event::Notice(shortfall(self.chosen.len(), count))).await;
        }
        Ok(())
    }

    /// The best wording for each answer, which comes with its own merit.
    async fn draft(&mut self, answers: &[(Range<usize>, f32)]) -> Result<Vec<Draft>> {
        let placed: Vec<_> = answers.iter().map(|(tokens, _)| (self.reading, tokens.clone())).collect();
        let prompts = prompts(&self.asker.tagger, &placed).await?;
        let written = self.asker.write(&prompts.iter().collect::<Vec<_>>(), true).await?;
        if let Some(fault) = self.asker.take_gpu_fault() {
            self.report(Event::MovedToCpu(fault)).await;
        }
        self.report(Event::Progress { done: self.chosen.len(), total: self.total }).await;
        let drafts = answers.iter().zip(prompts).zip(written);
        Ok(drafts
            .filter_map(|(((tokens, merit), prompt), wordings)| {
                Draft::best(self.reading, tokens.clone(), *merit, prompt, wordings)
            })
            .collect())
    }

    async fn accept(&mut self, draft: Draft) {
        let source = Source { answer: draft.span, sentence: self.reading.span(self.reading.window(&draft.tokens)) };
        let question = Question {
            kind: Kind::ShortAnswer,
            question: self.speller.spell(&draft.words, &draft.prompt, &draft.tokens),
            answer: source.answer.of(self.reading.text()).into(),
            distractors: Vec::new(),
            sentence: source.sentence.of(self.reading.text()).into(),
            source,
            doubtful: draft.is_doubtful(),
            explanation: None,
        };
        self.chosen.push(draft);
        self.report(Event::Question(question)).await;
        self.report(Event::Progress { done: self.chosen.len(), total: self.total }).await;
    }
}

fn shortfall(made: usize, wanted: usize) -> String {
    match made {
        0 => "No questions could be made. Askwright needs whole English sentences that state facts.".into(),
        _ => format!(
            "Made {made} of the {wanted} questions. The others would have repeated these or been unclear; a longer reading gives more."
        ),
    }
}
