//! From a chosen draft to a whole question, which the teacher can turn into any kind.

use std::slice;

use super::{
    draft::Draft,
    drafting::{Chooser, Drafter},
    kinds, options,
    selection::{Bar, DOUBTFUL},
    variants, wording,
};
use crate::{
    error::Result,
    quiz::{FALSE, Kind, Question, Source, WRONG_OPTIONS, Wording},
};

/// This many are enough to swap each wrong option for another.
const MAX_WRONG_OPTIONS: usize = 8;
const MAX_OTHER_WORDINGS: usize = 5;

impl Drafter<'_> {
    /// Makes the question of a finished draft, which keeps its kind if its wordings and options allow.
    pub fn complete(&self, draft: &mut Draft) -> Question {
        let mut question = self.in_every_kind(draft);
        let lacks_options = question.other_distractors.len() < WRONG_OPTIONS;
        let is_possible = match draft.kind {
            Kind::MultipleChoice if lacks_options => false,
            kind => kind.worded_as() != Kind::ShortAnswer || draft.best_wording().is_some(),
        };
        if is_possible {
            question.change_kind(draft.kind);
        }
        draft.kind = question.kind;
        draft.is_false = question.answer == FALSE;
        question.doubtful |= !Bar::UNMARKED.admits(draft, draft.kind);
        question.doubt = question.doubtful.then(|| draft.weakest_part(draft.kind));
        question
    }

    /// Makes whatever of a draft its own kind did not need.
    pub async fn finish(&mut self, draft: &mut Draft) -> Result<()> {
        if draft.wordings.is_none() {
            self.write_wordings(slice::from_mut(draft), Chooser::Author).await?;
            self.check_wordings(slice::from_mut(draft)).await?;
        }
        self.gather_options(draft).await?;
        self.check_options(vec![draft]).await?;
        let best = draft.wordings.as_ref().and_then(|wordings| wordings.first());
        if let Some(((best, options), checker)) =
            best.zip(draft.options.as_mut()).zip(self.models.checker())
        {
            options::drop_answers(options, &best.asked, self.reading, checker).await?;
        }
        Ok(())
    }

    /// A short-answer question, with its other wordings and its wrong options in reserve.
    fn in_every_kind(&self, draft: &Draft) -> Question {
        let text = self.reading.text();
        let source = self.source(draft);
        let answer = source.answer.of(text);
        let candidates = draft.wordings.iter().flatten().enumerate();
        let shown = candidates.filter(|(rank, wording)| *rank == 0 || !wording.is_barred);
        let asked = shown.take(1 + MAX_OTHER_WORDINGS).map(|(_, wording)| Wording {
            question: wording.text.clone(),
            answer: answer.into(),
            doubtful: wording.usable < DOUBTFUL,
            origin: Some(wording.origin),
            ..Wording::default()
        });
        let prompt = wording::prompt(&self.speller, &draft.fact);
        let stated = self.statements(draft).into_iter().map(|wording| Wording {
            question: self.speller.with_lead_in(&wording.question, &prompt),
            doubtful: draft.usable(wording.kind) < DOUBTFUL,
            ..wording
        });
        let mut wordings = Vec::from_iter(asked.chain(stated));
        let Wording { kind, question, doubtful, origin, .. } = wordings.remove(0);
        let vocabulary = &self.speller.vocabulary;
        let options = draft.options.iter().flatten().take(MAX_WRONG_OPTIONS);
        let mut question = Question {
            question,
            answer: answer.into(),
            accepted: variants::accepted(
                self.reading,
                &self.grounds,
                vocabulary,
                &draft.fact,
                source.answer,
            ),
            sentence: source.sentence.of(text).into(),
            source: Some(source),
            doubtful,
            unchecked: self.models.checker().is_none(),
            origin,
            other_wordings: wordings,
            other_distractors: options.map(|option| option.text.clone()).collect(),
            ..Question::new(kind)
        };
        question.note_draft();
        question
    }

    fn source(&self, draft: &Draft) -> Source {
        let tree = &draft.fact.tree;
        Source { answer: draft.span, sentence: self.reading.span(tree.tokens(tree.places())) }
    }

    /// A draft's fill-in, and then its claims.
    pub fn statements(&self, draft: &Draft) -> Vec<Wording> {
        let mut statements = vec![kinds::fill_in(self.reading, self.source(draft))];
        if draft.is_stated {
            let options = draft.options.as_deref().unwrap_or_default();
            let mut changes = self.grounds.falsify(self.reading, &draft.fact, options);
            changes.extend(self.grounds.deny(&draft.fact, &self.models.tagger.design.vocabulary));
            statements.extend(kinds::claims(self.reading, &draft.fact, &changes, draft.is_false));
        }
        statements
    }
}
