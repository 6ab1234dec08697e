//! This module works out what a correction of the reading does to one question, and how the
//! question catches up with it.

use crate::{
    quiz::{
        Kind, Question, Source, TRUE, Wording,
        question::phrases::{gapped, mentions, spellings},
        sources::are_alike,
    },
    text::{Reading, Span, editing::Edit},
};

/// `CONTEXT_BYTES` says how far on either side of a sentence the text is read to find where that
/// sentence begins and ends.
const CONTEXT_BYTES: usize = 400;

impl Question {
    /// Moves its source with `edit` of the text `old`. It is outdated while its sentence has other
    /// words than the teacher last saw, or is gone.
    pub(super) fn follow(
        &mut self,
        old: &str,
        edit: &Edit,
        search: impl FnOnce(&Self) -> Option<Source>,
    ) {
        let text = edit.text();
        let former = self.source;
        let stretched = former.map(|Source { answer, sentence }| Source {
            answer: edit.stretch(answer),
            sentence: edit.stretch(sentence),
        });
        let stretched =
            stretched.filter(|source| are_alike(source.sentence.of(text), &self.sentence));
        // Each keystroke leaves a like sentence, so one that has lost its answer is held to what
        // the teacher last saw.
        let seen = self.former_sentence.as_ref().unwrap_or(&self.sentence);
        let stretched =
            stretched.filter(|it| !it.answer.is_empty() || are_alike(it.sentence.of(text), seen));
        let followed = former
            .zip(stretched)
            .map(|(former, stretched)| with_new_ends(old, edit, former, stretched));
        let is_untouched = former.is_some_and(|source| !edit.touches(source.answer));
        self.source = followed.filter(|_| is_untouched).or_else(|| search(self)).or(followed);

        let sentence = self.source.map(|source| source.sentence.of(text));
        if sentence == former.map(|_| self.sentence.as_str()) {
            return;
        }
        // A file may be outdated without saying what its sentence was, and then stays so.
        if self.former_sentence.is_some() || !self.outdated {
            let seen = self.former_sentence.take().unwrap_or_else(|| self.sentence.clone());
            self.outdated = sentence.is_none_or(|sentence| spellings(sentence) != spellings(&seen));
            self.former_sentence = self.outdated.then_some(seen);
        }
        // A sentence that is deleted key by key is quoted whole, and not by its last scrap.
        if let Some(sentence) = sentence.or(self.former_sentence.as_deref()) {
            self.sentence = sentence.into();
        }
    }

    /// Takes an edit of the wording or the key for the teacher's look, once neither has a word that
    /// the sentence lost.
    pub(super) fn note_correction(&mut self) {
        let Some(former) = &self.former_sentence else { return self.accept_sentence() };
        let words = |text: &str| spellings(&text.replace('?', "").to_lowercase());
        let present = words(&self.sentence);
        let shown = [words(&self.question), words(&self.answer)].concat();
        if !words(former).iter().any(|word| shown.contains(word) && !present.contains(word)) {
            self.accept_sentence();
        }
    }

    /// Ends its being outdated. The teacher has seen only what is on the card, so what the machine
    /// made of the old sentence goes from the reserve.
    pub(super) fn accept_sentence(&mut self) {
        if !self.outdated {
            return;
        }
        self.note_draft();
        self.outdated = false;
        // A wording that was typed over is no more on the card than those in reserve.
        if self.is_retyped() {
            self.other_wordings.splice(..0, self.carried.take().map(|carried| *carried));
        }
        let former = self.former_sentence.take().unwrap_or_default();
        let is_newly_stated =
            |option: &str| mentions(&self.sentence, option) && !mentions(&former, option);
        let resting = self.resting_distractors.min(self.other_distractors.len());
        self.other_distractors
            .extract_if(resting.., |option| is_newly_stated(option))
            .for_each(drop);

        let marked = self.source.and(self.answer_in_sentence());
        let is_same_around = |span: Span| {
            let rest = former.strip_prefix(&self.sentence[..span.start]);
            rest.is_some_and(|rest| rest.ends_with(&self.sentence[span.end..]))
        };
        if !former.is_empty() && marked.is_some_and(is_same_around) {
            self.other_wordings.retain(|it| it.typed || !it.is_claim() || it.is_true_claim());
        } else {
            let restated = marked.map(|span| self.restated(span)).unwrap_or_default();
            self.other_wordings.retain(|wording| wording.typed);
            self.other_wordings.extend(restated);
        }
        self.other_wordings.iter_mut().for_each(|wording| wording.doubtful |= wording.typed);
    }

    /// Returns the sentence with a gap at `answer` and as a true claim, as far as the machine had
    /// made those of the old one.
    fn restated(&self, answer: Span) -> Vec<Wording> {
        let key = answer.of(&self.sentence);
        let sentence = self.sentence.split_whitespace().collect::<Vec<_>>().join(" ");
        let drafted = || self.other_wordings.iter().filter(|wording| !wording.typed);
        let had_gap =
            self.kind == Kind::FillIn || drafted().any(|wording| wording.kind == Kind::FillIn);
        let mut wordings = Vec::new();
        if let Some(question) = gapped(&sentence, key).filter(|_| had_gap) {
            wordings.push(Wording {
                kind: Kind::FillIn,
                question,
                answer: key.into(),
                ..Wording::default()
            });
        }
        if drafted().any(Wording::is_true_claim) && sentence.ends_with('.') {
            let claim = Wording {
                kind: Kind::TrueFalse,
                question: sentence,
                answer: TRUE.into(),
                ..Wording::default()
            };
            wordings.push(Wording { phrase: Some(key.into()), ..claim });
        }
        wordings
    }
}

/// Returns `stretched` with the sentence that now holds its answer. Words that are typed just
/// before or after a sentence, such as "It is a myth that", may have joined it.
fn with_new_ends(old: &str, edit: &Edit, former: Source, stretched: Source) -> Source {
    let is_near =
        surroundings(edit.text(), stretched.sentence).overlaps(widened(edit.inserted(), 1));
    // A file may mark another stretch than a sentence.
    let was_whole = is_near && sentence_around(old, former) == Some(former.sentence);
    let sentence = was_whole.then(|| sentence_around(edit.text(), stretched)).flatten();
    Source { sentence: sentence.unwrap_or(stretched.sentence), ..stretched }
}

fn sentence_around(text: &str, source: Source) -> Option<Span> {
    let part = surroundings(text, source.sentence);
    let reading = Reading::new(part.of(text).into());
    let answer =
        Span::new(source.answer.start.checked_sub(part.start)?, source.answer.end - part.start);
    let sentence = reading.span(reading.window(&reading.tokens_in(answer)?));
    Some(Span::new(part.start + sentence.start, part.start + sentence.end))
}

fn surroundings(text: &str, sentence: Span) -> Span {
    let wide = widened(sentence, CONTEXT_BYTES);
    Span::new(text.floor_char_boundary(wide.start), text.floor_char_boundary(wide.end))
}

fn widened(span: Span, bytes: usize) -> Span {
    Span::new(span.start.saturating_sub(bytes), span.end + bytes)
}
