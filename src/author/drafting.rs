//! The second stage: giving drafts their wordings and wrong options, and having those checked.
//!
//! The checker takes most of the time. So each part of a draft is made only when a kind of question
//! needs it, and the checker reads the likeliest wordings first and stops when it has good ones.

use std::ops::Range;

use super::{
    draft::Draft,
    facts::{Facts, Proposal, centrality::Centrality},
    grounds::{Grounds, exclusion::Key, fidelity},
    language,
    notices::PassedOver,
    options::{self, Distractor},
    sections,
    selection::Bar,
    wording::{self, Candidate, Unchecked},
};
use crate::{
    ask::ModelSet,
    error::Result,
    job::Order,
    models::generator::Speller,
    quiz::{Kind, WRONG_OPTIONS},
    text::Reading,
};

/// The checker reads so many wordings at once, so many times for each set of drafts.
const CHECKS_PER_ROUND: usize = 6;
const CHECKING_ROUNDS: usize = 2;
/// A fact's next wording is much like its last, so its turn comes as if it were this much as likely.
const NEXT_WORDING: f32 = 0.7;
/// This many options fit into one pass of the checker.
const MAX_OPTIONS: usize = 10;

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
    /// Also returns the statements that it passes over.
    pub fn new(
        models: &'a mut ModelSet,
        reading: &'a Reading,
        order: &Order,
    ) -> (Self, PassedOver) {
        let vocabulary = &models.tagger.design.vocabulary;
        let is_foreign = |tokens: &Range<usize>| {
            language::is_foreign(&reading.words(tokens.clone()), vocabulary)
        };
        let grounds = Grounds::new(reading);
        let foreign = reading.sentences().iter().filter(|tokens| is_foreign(tokens));
        let foreign = Vec::from_iter(foreign.map(|tokens| reading.span(tokens.clone())));
        let mut statements = sections::statements(reading, &order.skipped);
        statements.retain(|tokens| !is_foreign(tokens));
        // Where most is foreign, the rest only happens to look like English.
        let is_all_foreign = foreign.len() > 2 * statements.len()
            || (foreign.len() > statements.len() && statements.len() < 3);
        if is_all_foreign {
            statements.clear();
        }
        let untrue = statements.extract_if(.., |tokens| !grounds.status(tokens.start).is_true());
        let untrue = untrue.map(|it| (grounds.status(it.start), reading.span(it))).collect();
        let centrality = Centrality::new(reading, &order.key_terms, vocabulary);
        let facts = Facts::new(reading, statements, centrality);
        let drafter = Self { speller: models.speller(reading), models, reading, facts, grounds };
        (drafter, PassedOver { foreign, is_all_foreign, untrue })
    }

    /// Bare drafts of all the facts of `statements`, which are in the reading's order.
    pub async fn propose(&mut self, statements: &[Range<usize>]) -> Result<Vec<Draft>> {
        let proposals = self.facts.propose(self.models, statements).await?;
        Ok(proposals.into_iter().map(|proposal| self.bare(proposal)).collect())
    }

    /// A bare draft of an answer that was asked for.
    pub async fn given(&mut self, tokens: &Range<usize>) -> Result<Draft> {
        let proposal = self.facts.given(self.models, tokens).await?;
        Ok(self.bare(proposal))
    }

    fn bare(&self, proposal: Proposal) -> Draft {
        let tokens = proposal.fact.tokens();
        let is_stated = self.grounds.status(tokens.start).is_true();
        Draft::new(proposal, self.reading.span(tokens), is_stated)
    }

    /// Gives `drafts` what it takes to judge them as each of `kinds`.
    pub async fn develop(
        &mut self,
        drafts: &mut [Draft],
        kinds: &[Kind],
        chooser: Chooser,
    ) -> Result<()> {
        if kinds.iter().any(|kind| kind.worded_as() == Kind::ShortAnswer) {
            self.write_wordings(drafts, chooser).await?;
            self.check_wordings(drafts).await?;
        }
        if kinds.iter().any(|kind| matches!(kind, Kind::MultipleChoice | Kind::TrueFalse)) {
            for draft in drafts.iter_mut() {
                self.gather_options(draft).await?;
            }
        }
        if kinds.contains(&Kind::MultipleChoice) {
            let has_hope = |draft: &&mut Draft| {
                draft.options.as_ref().is_some_and(|options| options.len() >= WRONG_OPTIONS)
                    && Bar::PASSABLE.admits(draft, Kind::ShortAnswer)
            };
            self.check_options(drafts.iter_mut().filter(has_hope).collect()).await?;
        }
        Ok(())
    }

    pub async fn write_wordings(&mut self, drafts: &mut [Draft], chooser: Chooser) -> Result<()> {
        let mut subjects = Vec::new();
        for draft in drafts.iter() {
            let earlier = self.facts.before(&self.models.tagger, &draft.fact.tree).await?;
            subjects.push(wording::Subject {
                fact: &draft.fact,
                features: &draft.features,
                earlier,
            });
        }
        let written = wording::write(self.models, &self.speller, &subjects).await?;
        for (draft, mut wordings) in drafts.iter_mut().zip(written) {
            if chooser == Chooser::Author {
                wordings.retain(|wording| fidelity::is_whole_answer(&draft.fact, &wording.asked));
            }
            wordings.iter_mut().filter(|_| !draft.is_stated).for_each(Candidate::bar);
            draft.wordings = Some(wordings);
        }
        Ok(())
    }

    /// Has the checker read the most promising wordings, until enough drafts have a good one.
    pub async fn check_wordings(&self, drafts: &mut [Draft]) -> Result<()> {
        let Some(checker) = self.models.checker() else { return Ok(()) };
        let is_good = |it: &Candidate| it.is_checked && it.usable >= Bar::EXCELLENT.usable;
        let has_good = |draft: &Draft| draft.wordings.iter().flatten().any(is_good);
        for _ in 0..CHECKING_ROUNDS {
            let mut waiting = Vec::new();
            for draft in drafts.iter_mut().filter(|draft| !has_good(draft)) {
                let worth = draft.worth(Kind::ShortAnswer);
                let key = draft.fact.tokens();
                let ranked = draft.wordings.iter_mut().flatten().zip(0..);
                waiting.extend(ranked.filter(|(it, _)| !it.is_checked).map(|(wording, rank)| {
                    let priority = worth * wording.usable * NEXT_WORDING.powi(rank);
                    (priority, Unchecked { key: key.clone(), wording })
                }));
            }
            waiting.sort_by(|left, right| right.0.total_cmp(&left.0));
            let next = waiting.into_iter().take(CHECKS_PER_ROUND).map(|(_, unchecked)| unchecked);
            let is_taught = self.models.adapter().is_some();
            wording::check(checker, self.reading, next.collect(), is_taught).await?;
            if 2 * drafts.iter().filter(|draft| has_good(draft)).count() >= drafts.len() {
                break;
            }
        }
        drafts
            .iter_mut()
            .filter_map(|it| it.wordings.as_mut())
            .for_each(|it| wording::rank_checked(it));
        Ok(())
    }

    /// Up to `limit` options that the reading rules out, likeliest first.
    pub async fn options(&mut self, draft: &Draft, limit: usize) -> Result<Vec<Distractor>> {
        if !draft.is_stated {
            return Ok(Vec::new());
        }
        let nearby = self.facts.near(&self.models.tagger, draft.fact.tokens().start).await?;
        let sources = options::Sources {
            reading: self.reading,
            tagger: &self.models.tagger,
            centrality: &self.facts.centrality,
            grounds: &self.grounds,
            nearby: &nearby,
        };
        sources.gather(&draft.fact, &draft.features, limit).await
    }

    /// Gives a draft its options, once, and notes whether its sentence can be made false.
    pub async fn gather_options(&mut self, draft: &mut Draft) -> Result<()> {
        if draft.options.is_none() {
            let mut options = self.options(draft, MAX_OPTIONS).await?;
            options::drop_hopeless(&mut options);
            let vocabulary = &self.models.tagger.design.vocabulary;
            let changes = self.grounds.falsify(self.reading, &draft.fact, &options);
            draft.has_false_claim = !changes.is_empty();
            draft.can_be_denied = self.grounds.deny(&draft.fact, vocabulary).is_some();
            draft.options = Some(options);
        }
        Ok(())
    }

    /// Tries each draft's options against its best wording, once.
    pub async fn check_options(&self, drafts: Vec<&mut Draft>) -> Result<()> {
        let mut items = Vec::new();
        for draft in drafts.into_iter().filter(|draft| !draft.are_options_checked) {
            draft.are_options_checked = true;
            let best = draft.wordings.as_ref().and_then(|wordings| wordings.first());
            if let Some((best, options)) = best.zip(draft.options.as_mut()) {
                options::drop_named(options, &best.asked, &Key::new(&self.grounds, &draft.fact));
                items.push(options::Item { question: &best.asked, fact: &draft.fact, options });
            }
        }
        options::check(self.models.checker(), self.reading, items).await
    }
}
