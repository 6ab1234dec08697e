//! From a reading to a quiz: choose answers, ask about many, and keep the best from each part of the text.

mod answers;
mod judge;
mod kinds;
mod options;
mod phrases;
mod sections;

use std::ops::{ControlFlow, Range};

use self::{
    judge::Draft,
    options::{Phrase, wrong_options},
    phrases::Phrases,
};
use crate::{
    ask::{Asker, Speller},
    error::Result,
    job::{Answer, Event, Order},
    quiz::{Kind, Question, Source, Wording},
    text::{Reading, Span, check_reading, words::fold},
};

/// Answers tried for each question that is wanted.
const TRIES_PER_SECTION: usize = 6;
const SENTENCES_PER_VISIT: usize = 3;
/// How often a section is visited before it is given up, which bounds the time on a text that yields nothing.
const MAX_VISITS: usize = 3;
/// Enough to swap each wrong option for another.
const MAX_WRONG_OPTIONS: usize = 8;

/// Reports questions to `listen` as they are made, and stops when it says so.
pub async fn write_quiz(
    asker: &mut Asker,
    text: &str,
    order: &Order,
    listen: impl AsyncFnMut(Event) -> ControlFlow<()>,
) -> Result<()> {
    check_reading(text)?;
    let reading = Reading::new(text.into());
    let (speller, phrases) =
        (asker.speller(&reading), Phrases::new(&reading, sections::statements(&reading, &order.skipped)));
    let (chosen, made) = Default::default();
    let mut author =
        Author { asker, reading: &reading, order, speller, phrases, listen, chosen, made, cancelled: false };
    author.ask_given().await?;
    let leftovers = author.choose_more().await?;
    author.explain_shortfalls().await;
    author.add_spares(leftovers).await
}

struct Author<'a, L> {
    asker: &'a mut Asker,
    reading: &'a Reading,
    order: &'a Order,
    speller: Speller<'a>,
    phrases: Phrases<'a>,
    listen: L,
    chosen: Vec<Draft>,
    /// What became of `chosen`.
    made: Vec<Question>,
    cancelled: bool,
}

impl<L: AsyncFnMut(Event) -> ControlFlow<()>> Author<'_, L> {
    async fn report(&mut self, event: Event) {
        self.cancelled = self.cancelled || (self.listen)(event).await.is_break();
    }

    async fn ask_given(&mut self) -> Result<()> {
        for answer in &self.order.answers {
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
                        self.accept(draft).await?;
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

    /// Takes the best question of each section in turn, then the best of what is left over. Returns the rest.
    async fn choose_more(&mut self) -> Result<Vec<Draft>> {
        let Order { count, taken, .. } = self.order;
        let wanted = count.saturating_sub(self.chosen.len());
        let mut sections = sections::divide(self.reading, &self.phrases.statements, taken, wanted);
        let mut leftovers = Vec::new();
        for _ in 0..MAX_VISITS {
            for section in sections.iter_mut().filter(|section| !section.is_empty()) {
                if self.cancelled || self.chosen.len() >= *count {
                    return Ok(leftovers);
                }
                let sentences: Vec<_> = section.drain(..SENTENCES_PER_VISIT.min(section.len())).collect();
                let answers = self.answers_in(&sentences).await?;
                let mut drafts = self.draft(&answers).await?;
                if let Some(best) = judge::take_best(&mut drafts, &self.chosen, false) {
                    self.accept(best).await?;
                }
                leftovers.extend(drafts);
            }
        }
        while self.chosen.len() < *count && !self.cancelled {
            // A doubtful question is better than none at all, but is never padding.
            let has_none = self.chosen.is_empty() && taken.is_empty();
            let Some(best) = judge::take_best(&mut leftovers, &self.chosen, has_none) else { break };
            self.accept(best).await?;
        }
        Ok(leftovers)
    }

    /// The answers to try in `sentences`, with their merits. None is taken, here or elsewhere in the reading.
    async fn answers_in(&mut self, sentences: &[Range<usize>]) -> Result<Vec<(Range<usize>, f32)>> {
        let (reading, taken) = (self.reading, &self.order.taken);
        let is_free = |span: Span| {
            let phrase = fold(span.of(reading.text()));
            !taken.iter().any(|other| other.overlaps(span) || fold(other.of(reading.text())) == phrase)
        };
        let phrases = self.phrases.of(&self.asker.tagger, sentences).await?;
        let answers = phrases.into_iter().map(|(phrase, merit)| (phrase.tokens.clone(), *merit));
        Ok(answers.filter(|(tokens, _)| is_free(reading.span(tokens.clone()))).take(TRIES_PER_SECTION).collect())
    }

    async fn explain_shortfalls(&mut self) {
        let Order { count, kinds, taken, skipped, .. } = self.order;
        if self.made.len() < *count {
            let notice = shortfall(self.made.len(), *count, !(taken.is_empty() && skipped.is_empty()));
            self.report(Event::Notice(notice)).await;
        }
        let changed = self.made.iter().filter(|question| !kinds.contains(&question.kind)).count();
        if changed > 0 {
            let which = if changed == 1 { "One question is".into() } else { format!("{changed} questions are") };
            let notice =
                format!("{which} short answer, because the reading has too few phrases that could be wrong options.");
            self.report(Event::Notice(notice)).await;
        }
    }

    async fn add_spares(&mut self, mut leftovers: Vec<Draft>) -> Result<()> {
        for _ in 0..self.order.spares {
            let best = judge::take_best(&mut leftovers, &self.chosen, false).filter(|_| !self.cancelled);
            let Some(best) = best else { break };
            let spare = self.complete(best).await?;
            self.report(Event::Spare(spare)).await;
        }
        Ok(())
    }

    /// The best wording for each answer, which comes with its own merit.
    async fn draft(&mut self, answers: &[(Range<usize>, f32)]) -> Result<Vec<Draft>> {
        let placed: Vec<_> = answers.iter().map(|(tokens, _)| (self.reading, tokens.clone())).collect();
        let prompts = self.asker.prompts(&placed).await?;
        let written = self.asker.write(&prompts.iter().collect::<Vec<_>>(), true).await?;
        if let Some(fault) = self.asker.take_gpu_fault() {
            self.report(Event::MovedToCpu(fault)).await;
        }
        self.report_progress().await;
        let drafts = answers.iter().zip(prompts).zip(written);
        Ok(drafts
            .filter_map(|(((tokens, merit), prompt), wordings)| {
                Draft::best(self.reading, tokens.clone(), *merit, prompt, wordings, &self.speller.habits)
            })
            .collect())
    }

    async fn report_progress(&mut self) {
        self.report(Event::Progress { done: self.chosen.len(), total: self.order.total() }).await;
    }

    async fn accept(&mut self, draft: Draft) -> Result<()> {
        let question = self.complete(draft).await?;
        self.report(Event::Question(question)).await;
        self.report_progress().await;
        Ok(())
    }

    /// Words a draft in every way, finds its wrong options, chooses its kind, and counts it as made.
    async fn complete(&mut self, draft: Draft) -> Result<Question> {
        let (reading, text) = (self.reading, self.reading.text());
        let source = Source { answer: draft.span, sentence: reading.span(reading.window(&draft.tokens)) };
        let phrase = Phrase::new(reading, draft.tokens.clone(), &draft.prompt.tags[draft.prompt.answer.clone()]);
        let nearby = self.phrases.near(&self.asker.tagger, draft.tokens.start).await?;
        let options = wrong_options(reading, &phrase, &nearby, MAX_WRONG_OPTIONS);
        let spell = |words: &[String]| self.speller.spell(words, &draft.prompt, &draft.tokens);
        let asked = draft.others.iter().map(|(words, doubtful)| Wording {
            kind: Kind::ShortAnswer,
            question: spell(words),
            answer: source.answer.of(text).into(),
            doubtful: *doubtful,
        });
        let stated = kinds::from_sentence(reading, source, &options).into_iter().map(|wording| Wording {
            question: self.speller.with_lead_in(&wording.question, &draft.prompt),
            ..wording
        });
        let mut question = Question {
            question: spell(&draft.words),
            answer: source.answer.of(text).into(),
            sentence: source.sentence.of(text).into(),
            source: Some(source),
            doubtful: draft.is_doubtful(),
            other_wordings: asked.chain(stated).collect(),
            other_distractors: options,
            ..Question::new(Kind::ShortAnswer)
        };
        question.change_kind(kinds::choose(&question, &self.order.kinds, &self.made).unwrap_or_default());
        self.chosen.push(draft);
        self.made.push(question.clone());
        Ok(question)
    }
}

fn shortfall(made: usize, wanted: usize, is_part_used: bool) -> String {
    match made {
        0 if is_part_used => "No more questions could be made from the rest of the reading.".into(),
        0 => "No questions could be made. Askwright needs whole English sentences that state facts.".into(),
        _ => format!(
            "Made {made} of the {wanted} questions. The others would have repeated these or been unclear; a longer reading gives more."
        ),
    }
}
