//! From facts to drafts, and from a chosen draft to a whole question.

use super::{
    choosing::{Draft, GOOD, PASSABLE, SURE, chance_of_all},
    facts::{Fact, Facts, centrality::Centrality},
    grounds::{Grounds, exclusion::Key, fidelity},
    kinds, language,
    notices::PassedOver,
    options::{self, Phrase},
    sections, variants,
    wording::{self, BARRED_SHARE, Candidate},
};
use crate::{
    ask::ModelSet,
    error::Result,
    job::Order,
    models::generator::Speller,
    quiz::{Kind, Question, Source, WRONG_OPTIONS, Wording},
    text::Reading,
};

/// The checker takes most of the time. It reads so many wordings at once, so many times for each
/// set of facts.
const CHECKS_PER_ROUND: usize = 6;
const CHECKING_ROUNDS: usize = 2;
/// Enough to swap each wrong option for another.
const MAX_WRONG_OPTIONS: usize = 8;
const MAX_OTHER_WORDINGS: usize = 5;

/// Who chose an answer. A teacher may want a part of a phrase, such as a surname.
#[derive(Clone, Copy, PartialEq)]
pub enum Chooser {
    Teacher,
    Author,
}

pub struct Drafter<'a> {
    pub models: &'a mut ModelSet,
    pub reading: &'a Reading,
    pub facts: Facts<'a>,
    pub grounds: Grounds,
    pub speller: Speller<'a>,
}

impl<'a> Drafter<'a> {
    /// With the statements that it passes over.
    pub fn new(
        models: &'a mut ModelSet,
        reading: &'a Reading,
        order: &Order,
    ) -> (Self, PassedOver) {
        let vocabulary = &models.tagger.design.vocabulary;
        let grounds = Grounds::new(reading);
        let mut foreign = reading.sentences().to_vec();
        foreign.retain(|tokens| language::is_foreign(&reading.words(tokens.clone()), vocabulary));
        let mut statements = sections::statements(reading, &order.skipped);
        statements
            .retain(|tokens| !language::is_foreign(&reading.words(tokens.clone()), vocabulary));
        // Where most is foreign, the rest only happens to look like English.
        let is_all_foreign = foreign.len() > 2 * statements.len()
            || foreign.len() > statements.len() && statements.len() < 3;
        if is_all_foreign {
            statements.clear();
        }
        let untrue = statements.extract_if(.., |tokens| !grounds.status(tokens.start).is_true());
        let untrue =
            untrue.map(|tokens| (grounds.status(tokens.start), reading.span(tokens))).collect();
        let foreign = foreign.into_iter().map(|tokens| reading.span(tokens)).collect();
        let facts =
            Facts::new(reading, statements, Centrality::new(reading, &order.key_terms, vocabulary));
        let drafter = Self { speller: models.speller(reading), models, reading, facts, grounds };
        (drafter, PassedOver { foreign, is_all_foreign, untrue })
    }

    /// Each fact's wordings, none checked yet.
    pub async fn word(&mut self, facts: &[Fact]) -> Result<Vec<Vec<Candidate>>> {
        let mut placed = Vec::new();
        for fact in facts {
            placed.push((fact.clone(), self.facts.before(&self.models.tagger, &fact.tree).await?));
        }
        wording::write(self.models, &self.speller, &placed).await
    }

    pub async fn draft(
        &mut self,
        facts: Vec<Fact>,
        counts_options: bool,
        chooser: Chooser,
    ) -> Result<Vec<Draft>> {
        let mut drafts = Vec::new();
        for (mut wordings, fact) in self.word(&facts).await?.into_iter().zip(facts) {
            let is_stated = self.grounds.status(fact.tokens().start).is_true();
            if chooser == Chooser::Author {
                wordings.retain(|wording| fidelity::is_whole_answer(&fact, &wording.asked));
            }
            for wording in wordings.iter_mut().filter(|it| !is_stated && !it.is_barred) {
                wording.is_barred = true;
                wording.chance *= BARRED_SHARE;
            }
            let options = if counts_options { self.options(&fact).await? } else { Vec::new() };
            let chances = options.iter().map(|option| option.chance).collect();
            let mut draft =
                Draft::new(fact.clone(), self.reading.span(fact.tokens()), wordings, chances);
            draft.is_stated = is_stated;
            draft.has_false_claim = !self.grounds.falsify(self.reading, &fact, &options).is_empty();
            draft.can_be_denied =
                self.grounds.deny(&fact, &self.models.tagger.design.vocabulary).is_some();
            drafts.push(draft);
        }
        self.check(&mut drafts).await?;
        Ok(drafts)
    }

    /// Has the checker read the most promising wordings, until enough drafts have a good one. The
    /// rest are not trusted.
    async fn check(&self, drafts: &mut [Draft]) -> Result<()> {
        let Some(checker) = self.models.checker() else { return Ok(()) };
        let is_good =
            |draft: &Draft| draft.wordings.iter().any(|it| it.is_checked && it.chance >= GOOD);
        for _ in 0..CHECKING_ROUNDS {
            let mut waiting = Vec::new();
            for draft in drafts.iter_mut().filter(|draft| !is_good(draft)) {
                let tokens = draft.fact.tokens();
                let merit = draft.fact.merit;
                let unchecked = draft
                    .wordings
                    .iter_mut()
                    .enumerate()
                    .filter(|(_, wording)| !wording.is_checked);
                // A fact's third wording is much like its second, so another fact's first comes
                // before it.
                let promise = |rank: usize, wording: &Candidate| {
                    wording.chance.ln() + 0.25 * merit - 0.35 * rank as f32
                };
                waiting.extend(
                    unchecked
                        .map(|(rank, wording)| (promise(rank, wording), tokens.clone(), wording)),
                );
            }
            waiting.sort_by(|left, right| right.0.total_cmp(&left.0));
            let next = waiting
                .into_iter()
                .take(CHECKS_PER_ROUND)
                .map(|(_, tokens, wording)| (tokens, wording));
            wording::check(checker, self.reading, next.collect(), self.models.adapter().is_some())
                .await?;
            if drafts.iter().filter(|draft| is_good(draft)).count() >= 2.min(drafts.len()) {
                break;
            }
        }
        for draft in drafts {
            draft
                .wordings
                .iter_mut()
                .filter(|it| !it.is_checked)
                .for_each(|it| it.chance *= PASSABLE);
            wording::rank(&mut draft.wordings);
        }
        Ok(())
    }

    pub async fn options(&mut self, fact: &Fact) -> Result<Vec<Phrase>> {
        if !self.grounds.status(fact.tokens().start).is_true() {
            return Ok(Vec::new());
        }
        let nearby = self.facts.near(&self.models.tagger, fact.tokens().start).await?;
        options::candidates(
            self.reading,
            &self.models.tagger,
            &self.facts.centrality,
            &self.grounds,
            fact,
            &nearby,
            MAX_WRONG_OPTIONS + 2,
        )
        .await
    }

    /// From 0 to 1: how well a fact lends itself to `kind`, by what costs far less to find than its
    /// wordings.
    pub async fn aptness(&mut self, fact: &Fact, kind: Kind) -> Result<f32> {
        if !matches!(kind, Kind::MultipleChoice | Kind::TrueFalse) {
            return Ok(0.0);
        }
        let options = self.options(fact).await?;
        Ok(match kind {
            Kind::TrueFalse => {
                f32::from(!self.grounds.falsify(self.reading, fact, &options).is_empty())
            }
            _ if options.len() < WRONG_OPTIONS => 0.0,
            _ => {
                0.5 + 0.5
                    * chance_of_all(&Vec::from_iter(options.iter().map(|option| option.chance)))
            }
        })
    }

    /// Words a draft in every way, as a short-answer question with its wrong options in reserve.
    pub async fn complete(&mut self, draft: &Draft) -> Result<Question> {
        let reading = self.reading;
        let text = self.reading.text();
        let tree = &draft.fact.tree;
        let source =
            Source { answer: draft.span, sentence: reading.span(tree.tokens(tree.places())) };
        let mut options = self.options(&draft.fact).await?;
        if let Some(best) = draft.wordings.first() {
            let key = Key::new(&self.grounds, &draft.fact);
            options::drop_right(&mut options, &best.asked, reading, &key, self.models.checker())
                .await?;
            options::put_same_class_first(&mut options, &best.asked, &draft.answer);
        }
        let mut changes = self.grounds.falsify(reading, &draft.fact, &options);
        changes.extend(self.grounds.deny(&draft.fact, &self.models.tagger.design.vocabulary));
        let claims = if draft.is_stated {
            kinds::claims(reading, &draft.fact, &changes, draft.is_false)
        } else {
            Vec::new()
        };
        let options =
            Vec::from_iter(options.into_iter().take(MAX_WRONG_OPTIONS).map(|option| option.text));

        let answer = source.answer.of(text);
        let shown =
            draft.wordings.iter().enumerate().filter(|(rank, it)| *rank == 0 || !it.is_barred);
        let asked = shown.take(1 + MAX_OTHER_WORDINGS).map(|(_, wording)| Wording {
            question: wording.text.clone(),
            answer: answer.into(),
            doubtful: wording.chance < SURE,
            origin: Some(wording.origin),
            ..Wording::default()
        });
        let prompt = wording::prompt(&self.speller, &draft.fact);
        let stated =
            [kinds::fill_in(reading, source)].into_iter().chain(claims).map(|wording| Wording {
                question: self.speller.with_lead_in(&wording.question, &prompt),
                doubtful: draft.chance(wording.kind) < SURE,
                ..wording
            });
        let mut wordings = Vec::from_iter(asked.chain(stated));
        let Wording { kind, question, doubtful, origin, .. } = wordings.remove(0);
        let mut question = Question {
            question,
            answer: answer.into(),
            accepted: variants::accepted(
                reading,
                &self.grounds,
                &self.speller.vocabulary,
                &draft.fact,
                source.answer,
            ),
            sentence: source.sentence.of(text).into(),
            source: Some(source),
            doubtful,
            unchecked: self.models.checker().is_none(),
            origin,
            other_wordings: wordings,
            other_distractors: options,
            ..Question::new(kind)
        };
        question.note_draft();
        Ok(question)
    }
}
