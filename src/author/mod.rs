//! From a reading to a quiz, in four stages: [`facts`] proposes answers, [`drafting`] generates
//! wordings and options for them, [`scoring`] gives those probabilities, and [`selection`] selects.
//!
//! This module runs the stages over one section of the reading after another, so that the first
//! question comes early, every part is asked about, and a book takes no longer than a chapter.

mod completing;
pub mod draft;
pub mod drafting;
pub mod facts;
mod grounds;
mod kinds;
mod language;
mod notices;
pub mod options;
pub mod scoring;
mod sections;
mod selection;
pub mod syntax;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod variants;
pub mod wording;

use std::{
    ops::{ControlFlow, Range},
    slice,
};

use self::{
    draft::Draft,
    drafting::{Chooser, Drafter},
    notices::PassedOver,
    sections::Section,
    selection::{Bar, in_turn, take_best, uses},
};
use crate::{
    ask::ModelSet,
    error::Result,
    job::{Answer, Event, Order},
    quiz::{Kind, Question},
    text::{Reading, Span, check_reading, words::fold},
};

/// At each visit, a section has so many more sentences read.
const SENTENCES_PER_VISIT: usize = 16;
/// So many facts are tried for each question that a section owes.
const FACTS_PER_QUESTION: usize = 6;
/// Options cost far less than wordings, so this many facts have theirs gathered to choose those from.
const FACTS_WITH_OPTIONS: usize = 18;
/// A question from a section that has had its share counts for this much.
const BEYOND_SHARE: f32 = 0.75;

/// Reports questions to `listen` as they are made, and stops when it says so.
pub async fn write_quiz(
    models: &mut ModelSet,
    text: &str,
    order: &Order,
    listen: impl AsyncFnMut(Event) -> ControlFlow<()>,
) -> Result<()> {
    check_reading(text)?;
    let reading = Reading::new(text.into());
    let (drafter, passed_over) = Drafter::new(models, &reading, order);
    let mut author = Author {
        drafter,
        order,
        listen,
        sections: Vec::new(),
        chosen: Vec::new(),
        spare: Vec::new(),
        failed_terms: Vec::new(),
        cancelled: false,
    };
    author.ask_given().await?;
    author.ask_key_terms().await?;
    author.choose_more().await?;
    author.explain_shortfalls(&passed_over).await;
    author.add_spares().await
}

struct Author<'a, L> {
    drafter: Drafter<'a>,
    order: &'a Order,
    listen: L,
    sections: Vec<Section>,
    chosen: Vec<Draft>,
    /// These drafts have been developed, and not taken.
    spare: Vec<Draft>,
    failed_terms: Vec<Span>,
    cancelled: bool,
}

impl<L: AsyncFnMut(Event) -> ControlFlow<()>> Author<'_, L> {
    async fn report(&mut self, event: Event) {
        self.cancelled = self.cancelled || (self.listen)(event).await.is_break();
    }

    fn is_done(&self) -> bool {
        self.cancelled || self.chosen.len() >= self.order.count
    }

    async fn ask_given(&mut self) -> Result<()> {
        let reading = self.drafter.reading;
        for answer in &self.order.answers {
            let (span, missing) = match answer {
                Answer::Typed(phrase) => (
                    reading.find(phrase),
                    format!("“{phrase}” is not in the reading, so it has no question."),
                ),
                Answer::Selected(span) => {
                    (reading.snap(*span), "Select at least one word to ask about.".into())
                }
            };
            match span.and_then(|span| Some((span, reading.tokens_in(span)?))) {
                _ if self.cancelled => break,
                Some((span, _)) if self.chosen.iter().any(|draft| draft.span == span) => {}
                Some((span, tokens)) => {
                    let mut draft = self.drafter.given(&tokens).await?;
                    // It may become any kind, if it suits none of those that were asked for.
                    let all = [&self.order.kinds[..], &[Kind::ShortAnswer]].concat();
                    self.develop(slice::from_mut(&mut draft), &all, Chooser::Teacher).await?;
                    let kinds = in_turn(&self.order.kinds, &self.chosen);
                    let suiting = |bar: Bar| kinds.iter().find(|&&kind| bar.admits(&draft, kind));
                    draft.kind =
                        suiting(Bar::UNMARKED).or(suiting(Bar::ANY)).copied().unwrap_or_default();
                    // The answer may be part of a token, as "15" is of "15-year".
                    draft.span = span;
                    self.accept(draft).await?;
                }
                None => self.report(Event::Notice(missing)).await,
            }
        }
        Ok(())
    }

    /// Asks for the key terms, or for an even spread of them if they outnumber the questions.
    async fn ask_key_terms(&mut self) -> Result<()> {
        let facts = &self.drafter.facts;
        let mut terms = facts.centrality.key_terms.clone();
        terms.retain(|term| facts.statements.iter().any(|it| it.contains(&term.start)));
        terms.retain(|term| self.is_free(term));
        let count = self.order.count.saturating_sub(self.chosen.len()).min(terms.len());
        for term in (0..count).map(|index| &terms[index * terms.len() / count]) {
            if self.cancelled {
                break;
            }
            let mut drafts = vec![self.drafter.given(term).await?];
            self.develop(&mut drafts, &self.order.kinds, Chooser::Author).await?;
            match take_best(&mut drafts, &self.chosen, &self.due_kinds(), Bar::KEY_TERM, |_| 1.0) {
                Some(draft) => self.accept(draft).await?,
                None => self.failed_terms.push(drafts[0].span),
            }
        }
        Ok(())
    }

    /// Whether these `tokens` are not taken, here or elsewhere in the reading.
    fn is_free(&self, tokens: &Range<usize>) -> bool {
        let text = self.drafter.reading.text();
        let span = self.drafter.reading.span(tokens.clone());
        let phrase = fold(span.of(text));
        !self.order.taken.iter().any(|other| other.overlaps(span) || fold(other.of(text)) == phrase)
    }

    /// Takes each section's share of good questions, and then the best of what is left anywhere.
    /// The bar falls only when further visits have found nothing better. Their number bounds the
    /// time on a text that yields nothing.
    async fn choose_more(&mut self) -> Result<()> {
        let Order { count, taken, kinds, .. } = self.order;
        let wanted = count.saturating_sub(self.chosen.len());
        self.sections = sections::divide(self.drafter.reading, &self.drafter.facts, taken, wanted);
        self.visit_each(|_| true).await?;
        self.visit_each(|section| section.owed > 0 && !section.unread.is_empty()).await?;
        self.fill(&[], Bar::FAIR).await?;
        self.visit_each(|_| true).await?;
        // In a mixed quiz, a fact with no good question becomes a fill-in.
        self.fill(kinds, Bar::UNMARKED).await?;
        // Few facts rule out three options, so multiple choice looks further before it gives way.
        let has_choices = kinds.contains(&Kind::MultipleChoice);
        if has_choices {
            self.visit_each(|_| true).await?;
            self.fill(kinds, Bar::UNMARKED).await?;
        }
        let others = [kinds, has_choices.then_some(Kind::ShortAnswer).as_slice()].concat();
        self.fill(&others, Bar::PASSABLE).await?;
        // A doubtful question is better than none at all, but is never padding.
        if self.chosen.is_empty()
            && taken.is_empty()
            && !self.is_done()
            && let Some(best) = take_best(&mut self.spare, &[], &others, Bar::ANY, |_| 1.0)
        {
            self.accept(best).await?;
        }
        Ok(())
    }

    /// The kinds that have not had their share yet, in turn.
    fn due_kinds(&self) -> Vec<Kind> {
        let share = self.order.total().div_ceil(self.order.kinds.len().max(1));
        let mut kinds = in_turn(&self.order.kinds, &self.chosen);
        kinds.retain(|&kind| uses(kind, &self.chosen) < share);
        kinds
    }

    async fn visit_each(&mut self, is_due: impl Fn(&Section) -> bool) -> Result<()> {
        for index in 0..self.sections.len() {
            if !self.is_done() && is_due(&self.sections[index]) {
                self.visit(index).await?;
            }
        }
        Ok(())
    }

    /// Reads on in a section, tries its best facts, and takes up to its share of them.
    async fn visit(&mut self, index: usize) -> Result<()> {
        let sentences = self.sections[index].read_on(SENTENCES_PER_VISIT);
        let mut drafts = self.drafter.propose(&sentences).await?;
        drafts.retain(|draft| self.is_free(&draft.fact.tokens()));
        self.sections[index].untried.extend(drafts);
        for _ in 0..self.sections[index].owed.max(1) {
            if self.is_done() {
                break;
            }
            let mut drafts = self.next_drafts(index).await?;
            self.develop(&mut drafts, &self.order.kinds, Chooser::Author).await?;
            self.spare.extend(drafts);
            self.take_from(index, Bar::EXCELLENT).await?;
        }
        while self.take_from(index, Bar::GOOD).await? {}
        // A plain question from this part of the reading is worth more than none.
        while self.sections[index].owed > self.sections[index].may_yield
            && self.take_from(index, Bar::UNMARKED).await?
        {}
        Ok(())
    }

    /// The section's untried facts that promise most as the next kind.
    async fn next_drafts(&mut self, index: usize) -> Result<Vec<Draft>> {
        let kind = self.due_kinds().first().copied().unwrap_or_default();
        let untried = &mut self.sections[index].untried;
        // Without its options, a fact has no value as multiple choice.
        let without_options = if kind == Kind::MultipleChoice { Kind::ShortAnswer } else { kind };
        selection::rank(untried, without_options, &self.chosen);
        if matches!(kind, Kind::MultipleChoice | Kind::TrueFalse) {
            for draft in
                untried.iter_mut().filter(|it| it.options.is_none()).take(FACTS_WITH_OPTIONS)
            {
                self.drafter.gather_options(draft).await?;
            }
            selection::rank(untried, kind, &self.chosen);
        }
        Ok(untried.drain(..FACTS_PER_QUESTION.min(untried.len())).collect())
    }

    /// Takes a section's best spare draft, if the section owes one and has one that reaches `bar`.
    async fn take_from(&mut self, index: usize, bar: Bar) -> Result<bool> {
        let section = &self.sections[index];
        if self.is_done() || section.owed == 0 {
            return Ok(false);
        }
        let kinds = self.due_kinds();
        let is_within = |draft: &Draft| f32::from(section.holds(draft));
        match take_best(&mut self.spare, &self.chosen, &kinds, bar, is_within) {
            Some(best) if best.adds_to_true(&self.chosen) => self.spare.push(best),
            Some(best) => return self.accept(best).await.map(|()| true),
            None => {}
        }
        Ok(false)
    }

    /// Fills the quiz from the spare drafts, as the kinds that are due or else as `others`.
    async fn fill(&mut self, others: &[Kind], bar: Bar) -> Result<()> {
        while !self.is_done() {
            let kinds = [&self.due_kinds(), others].concat();
            let weight = |draft: &Draft| {
                let is_owed = self.sections.iter().any(|it| it.owed > 0 && it.holds(draft));
                if is_owed { 1.0 } else { BEYOND_SHARE }
            };
            match take_best(&mut self.spare, &self.chosen, &kinds, bar, weight) {
                Some(best) => self.accept(best).await?,
                None => break,
            }
        }
        Ok(())
    }

    async fn explain_shortfalls(&mut self, passed_over: &PassedOver) {
        let text = self.drafter.reading.text();
        let of_terms = notices::of_failed_terms(text, &self.failed_terms, &self.chosen);
        let others = notices::after_choosing(text, self.order, &self.chosen, passed_over);
        for notice in others.into_iter().chain(of_terms) {
            self.report(Event::Notice(notice)).await;
        }
    }

    async fn add_spares(&mut self) -> Result<()> {
        for _ in 0..self.order.spares {
            let kinds = in_turn(&self.order.kinds, &self.chosen);
            let best = take_best(&mut self.spare, &self.chosen, &kinds, Bar::UNMARKED, |_| 1.0);
            let Some(best) = best.filter(|_| !self.cancelled) else { break };
            let spare = self.complete(best).await?;
            self.report(Event::Spare(spare)).await;
        }
        Ok(())
    }

    async fn develop(
        &mut self,
        drafts: &mut [Draft],
        kinds: &[Kind],
        chooser: Chooser,
    ) -> Result<()> {
        self.drafter.develop(drafts, kinds, chooser).await?;
        self.report_progress().await;
        Ok(())
    }

    async fn report_progress(&mut self) {
        if let Some(fault) = self.drafter.models.take_gpu_fault() {
            self.report(Event::MovedToCpu(fault)).await;
        }
        self.report(Event::Progress { done: self.chosen.len(), total: self.order.total() }).await;
    }

    async fn accept(&mut self, draft: Draft) -> Result<()> {
        if let Some(section) = self.sections.iter_mut().find(|section| section.holds(&draft)) {
            section.owed = section.owed.saturating_sub(1);
        }
        let question = self.complete(draft).await?;
        self.report(Event::Question(question)).await;
        self.report_progress().await;
        Ok(())
    }

    /// Makes a draft's question, and counts it as chosen.
    async fn complete(&mut self, mut draft: Draft) -> Result<Question> {
        self.drafter.finish(&mut draft).await?;
        draft.is_false = draft.toss(&self.chosen);
        let question = self.drafter.complete(&mut draft);
        self.chosen.push(draft);
        Ok(question)
    }
}
