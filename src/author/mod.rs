//! From a reading to a quiz: choose answers, ask about many, and keep the best from each part of
//! the text.

mod choosing;
pub mod drafting;
pub mod facts;
mod grounds;
mod kinds;
mod language;
mod notices;
pub mod options;
mod scoring;
mod sections;
pub mod syntax;
mod variants;
pub mod wording;

use std::ops::{ControlFlow, Range};

use self::{
    choosing::{Draft, FAIR, GOOD, PASSABLE, SURE, in_turn, take_best, uses},
    drafting::{Chooser, Drafter},
    facts::Fact,
    notices::PassedOver,
    sections::Section,
};
use crate::{
    ask::ModelSet,
    error::Result,
    job::{Answer, Event, Order},
    quiz::{FALSE, Kind, Question, WRONG_OPTIONS},
    text::{Reading, check_reading, words::fold},
};

/// At each visit, a section has so many more sentences parsed, and so many facts asked about.
const SENTENCES_PER_VISIT: usize = 4;
const FACTS_PER_VISIT: usize = 7;
/// In log-odds, as a fact's merit is.
const APTNESS_WEIGHT: f32 = 6.0;
/// How often a section is visited before it is given up, which bounds the time on a text that
/// yields nothing.
const MAX_VISITS: usize = 3;
/// Few facts rule out three options, so multiple choice is given more visits before it gives way to
/// short answer.
const VISITS_FOR_OPTIONS: usize = 2;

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
    let mut author =
        Author { drafter, order, listen, chosen: Vec::new(), spare: Vec::new(), cancelled: false };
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
    chosen: Vec<Draft>,
    spare: Vec<Draft>,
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
                    let fact =
                        self.drafter.facts.given(&self.drafter.models.tagger, &tokens).await?;
                    let mut draft = self.draft(vec![fact], Chooser::Teacher).await?.remove(0);
                    let kinds = in_turn(&self.order.kinds, &self.chosen);
                    let suiting =
                        |least| kinds.iter().copied().find(|&kind| draft.chance(kind) > least);
                    // The answer may be part of a token, as "15" is of "15-year".
                    (draft.span, draft.kind) =
                        (span, suiting(SURE).or(suiting(0.0)).unwrap_or_default());
                    self.accept(draft).await?;
                }
                None => self.report(Event::Notice(missing)).await,
            }
        }
        Ok(())
    }

    /// Of more terms than questions, an even spread is taken. A term with no sound question gets
    /// none.
    async fn ask_key_terms(&mut self) -> Result<()> {
        let facts = &self.drafter.facts;
        let wanted = self.order.count.saturating_sub(self.chosen.len());
        let is_stated = |term: &&Range<usize>| {
            facts.statements.iter().any(|tokens| tokens.contains(&term.start))
        };
        let terms = Vec::from_iter(
            facts
                .centrality
                .key_terms
                .iter()
                .filter(is_stated)
                .filter(|term| self.is_free(term))
                .cloned(),
        );
        let count = wanted.min(terms.len());
        for term in (0..count).map(|index| &terms[index * terms.len() / count]) {
            if self.cancelled {
                break;
            }
            let fact = self.drafter.facts.given(&self.drafter.models.tagger, term).await?;
            let mut drafts = self.draft(vec![fact], Chooser::Author).await?;
            if let Some(draft) = take_best(&mut drafts, &self.chosen, &self.due_kinds(), SURE) {
                self.accept(draft).await?;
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

    /// Takes a good question from each section that has one, and then the best of what is left
    /// anywhere.
    async fn choose_more(&mut self) -> Result<()> {
        let Order { count, taken, kinds, .. } = self.order;
        let wanted = count.saturating_sub(self.chosen.len());
        let mut sections =
            sections::divide(self.drafter.reading, &self.drafter.facts, taken, wanted);
        for visit in 0..MAX_VISITS {
            // Sections that have a question are visited again only if the quiz could not be filled
            // otherwise.
            let is_last = visit == MAX_VISITS - 1;
            if is_last {
                self.fill(&[], FAIR).await?;
            }
            for section in sections.iter_mut().filter(|section| is_last || !section.is_served) {
                if self.is_done() {
                    return Ok(());
                }
                // In a long text, a fair question from this part is worth more than a better one
                // from another.
                let is_long = section.unread.len() > SENTENCES_PER_VISIT;
                let least = match visit {
                    0 => GOOD,
                    _ if is_long => SURE,
                    _ => FAIR,
                };
                self.visit(section, least).await?;
            }
        }
        // A fact with no good question becomes a fill-in, and one with no wrong options a short
        // answer.
        let fallback =
            if kinds.contains(&Kind::MultipleChoice) { &[Kind::ShortAnswer][..] } else { &[] };
        self.fill(kinds, SURE).await?;
        for _ in 0..if fallback.is_empty() { 0 } else { VISITS_FOR_OPTIONS } {
            for section in &mut sections {
                if self.is_done() {
                    return Ok(());
                }
                self.visit(section, SURE).await?;
            }
            self.fill(kinds, PASSABLE).await?;
        }
        self.fill(&[kinds, fallback].concat(), PASSABLE).await?;
        // A doubtful question is better than none at all, but is never padding.
        if self.chosen.is_empty() && taken.is_empty() && !self.is_done() {
            let any =
                take_best(&mut self.spare, &[], &[kinds, fallback].concat(), f32::MIN_POSITIVE);
            if let Some(best) = any {
                self.accept(best).await?;
            }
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

    async fn visit(&mut self, section: &mut Section, least: f32) -> Result<()> {
        let facts = self.next_facts(section).await?;
        let mut drafts = self.draft(facts, Chooser::Author).await?;
        drafts.extend(
            self.spare.extract_if(.., |draft| section.tokens.contains(&draft.fact.tokens().start)),
        );
        let best = take_best(&mut drafts, &self.chosen, &self.due_kinds(), least);
        self.spare.extend(drafts);
        match best {
            Some(best) if best.adds_to_true(&self.chosen) => self.spare.push(best),
            Some(best) => {
                section.is_served = true;
                self.accept(best).await?;
            }
            None => {}
        }
        Ok(())
    }

    /// From the spare drafts, as the kinds that are due or else as `others`.
    async fn fill(&mut self, others: &[Kind], least: f32) -> Result<()> {
        while !self.is_done() {
            let kinds = [&self.due_kinds(), others].concat();
            let Some(best) = take_best(&mut self.spare, &self.chosen, &kinds, least) else { break };
            self.accept(best).await?;
        }
        Ok(())
    }

    /// The section's best facts that have not been tried.
    async fn next_facts(&mut self, section: &mut Section) -> Result<Vec<Fact>> {
        let sentences =
            Vec::from_iter(section.unread.drain(..SENTENCES_PER_VISIT.min(section.unread.len())));
        let facts = self.drafter.facts.of(&self.drafter.models.tagger, &sentences).await?;
        let kind = self.due_kinds().first().copied().unwrap_or_default();
        for fact in Vec::from_iter(facts.into_iter().filter(|fact| self.is_free(&fact.tokens()))) {
            // Few facts have three good options, or a false claim.
            section.untried.push((
                fact.merit + APTNESS_WEIGHT * self.drafter.aptness(&fact, kind).await?,
                fact,
            ));
        }
        section.untried.sort_by(|left, right| right.0.total_cmp(&left.0));
        Ok(section
            .untried
            .drain(..FACTS_PER_VISIT.min(section.untried.len()))
            .map(|(_, fact)| fact)
            .collect())
    }

    async fn explain_shortfalls(&mut self, passed_over: &PassedOver) {
        for notice in notices::after_choosing(
            self.drafter.reading.text(),
            self.order,
            &self.chosen,
            passed_over,
        ) {
            self.report(Event::Notice(notice)).await;
        }
    }

    async fn add_spares(&mut self) -> Result<()> {
        for _ in 0..self.order.spares {
            let best = take_best(
                &mut self.spare,
                &self.chosen,
                &in_turn(&self.order.kinds, &self.chosen),
                SURE,
            );
            let Some(best) = best.filter(|_| !self.cancelled) else { break };
            let spare = self.complete(best).await?;
            self.report(Event::Spare(spare)).await;
        }
        Ok(())
    }

    async fn draft(&mut self, facts: Vec<Fact>, chooser: Chooser) -> Result<Vec<Draft>> {
        let needs_options = self
            .order
            .kinds
            .iter()
            .any(|kind| matches!(kind, Kind::MultipleChoice | Kind::TrueFalse));
        let drafts = self.drafter.draft(facts, needs_options, chooser).await?;
        if let Some(fault) = self.drafter.models.take_gpu_fault() {
            self.report(Event::MovedToCpu(fault)).await;
        }
        self.report_progress().await;
        Ok(drafts)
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

    /// Gives a draft its kind, if its wordings and options allow, and counts it as made.
    async fn complete(&mut self, mut draft: Draft) -> Result<Question> {
        draft.is_false = draft.toss(&self.chosen);
        let mut question = self.drafter.complete(&draft).await?;
        let lacks_options =
            draft.kind == Kind::MultipleChoice && question.other_distractors.len() < WRONG_OPTIONS;
        let lacks_wording =
            draft.wordings.is_empty() && draft.kind.worded_as() == Kind::ShortAnswer;
        if !lacks_options && !lacks_wording {
            question.change_kind(draft.kind);
        }
        draft.kind = question.kind;
        draft.is_false = question.answer == FALSE;
        self.chosen.push(draft);
        Ok(question)
    }
}
