//! A fact on its way to a question, with the probabilities that the selection weighs.

use super::{
    facts::{Fact, Proposal},
    grounds::fidelity::admits_options,
    options::Distractor,
    scoring::{Features, Score},
    wording::Candidate,
};
use crate::{
    quiz::{Doubt, Kind, WRONG_OPTIONS},
    text::{Span, words::stems},
};

pub struct Draft {
    pub fact: Fact,
    pub features: Features,
    pub span: Span,
    /// They are best first, and `None` until they are written.
    pub wordings: Option<Vec<Candidate>>,
    /// They are best first, and `None` until they are gathered.
    pub options: Option<Vec<Distractor>>,
    /// Whether the options have been tried against the best wording.
    pub are_options_checked: bool,
    /// Whether its sentence is true by the reading. Only an answer that was asked for can be in one
    /// that is not.
    pub is_stated: bool,
    /// Whether the reading contradicts some change of its sentence.
    pub has_false_claim: bool,
    /// Whether its sentence can be made false by a "not".
    pub can_be_denied: bool,
    /// The kind is set once the draft is chosen.
    pub kind: Kind,
    /// Whether its claim is the false one, once it is chosen.
    pub is_false: bool,
    pub answer_stems: Vec<String>,
    pub sentence_stems: Vec<String>,
}

impl Draft {
    pub fn new(Proposal { fact, features }: Proposal, span: Span, is_stated: bool) -> Self {
        let words = Vec::from_iter(fact.tree.words.iter().map(|word| word.text.clone()));
        Self {
            answer_stems: stems(&words[fact.places.clone()]),
            sentence_stems: stems(&words),
            fact,
            features,
            span,
            wordings: None,
            options: None,
            are_options_checked: false,
            is_stated,
            has_false_claim: false,
            can_be_denied: false,
            kind: Kind::ShortAnswer,
            is_false: false,
        }
    }

    pub fn best_wording(&self) -> Option<&Candidate> {
        self.wordings.as_ref()?.first()
    }

    /// The wording that a question of `kind` would show. A fill-in or a claim has none.
    pub fn wording_for(&self, kind: Kind) -> Option<&Candidate> {
        self.best_wording().filter(|_| kind.worded_as() == Kind::ShortAnswer)
    }

    /// The probability that it needs no editing as a question of `kind`. Before it has wordings,
    /// that is a forecast.
    pub fn usable(&self, kind: Kind) -> f32 {
        match kind {
            Kind::FillIn | Kind::TrueFalse if !self.is_stated => 0.0,
            // A gap needs words around it.
            Kind::FillIn if self.sentence_stems.len() < self.answer_stems.len() + 2 => 0.0,
            Kind::FillIn => Score::FillIn.probability(&self.features),
            Kind::TrueFalse => Score::Claim.probability(&self.features),
            Kind::MultipleChoice => self.usable(Kind::ShortAnswer) * self.usable_options(),
            _ if self.wordings.is_none() => Score::Askable.probability(&self.features),
            _ => self.best_wording().map_or(0.0, |wording| wording.usable),
        }
    }

    /// The probability that the options which would be shown are all plausible and wrong.
    fn usable_options(&self) -> f32 {
        // The letters of an abbreviation would give its option away.
        let rules_out =
            |it: &Candidate| it.text.contains(" stand for") || !admits_options(&it.asked);
        let shown = self.options.as_ref().and_then(|options| options.get(..WRONG_OPTIONS));
        let shown = shown.filter(|_| !self.best_wording().is_some_and(rules_out));
        // Options for one key stand or fall together, so their plain product would be too low.
        shown.map_or(0.0, |shown| shown.iter().map(|it| it.usable).product::<f32>().powf(2.0 / 3.0))
    }

    /// The probability that a teacher wants it as a question of `kind`.
    pub fn wanted(&self, kind: Kind) -> f32 {
        let of_wording = self.wording_for(kind).and_then(|wording| wording.wanted);
        of_wording.unwrap_or_else(|| Score::Wanted.probability(&self.features))
    }

    /// The likeliest fault of a question of `kind`.
    pub fn weakest_part(&self, kind: Kind) -> Doubt {
        if kind == Kind::MultipleChoice && self.usable_options() < self.usable(Kind::ShortAnswer) {
            Doubt::Options
        } else if !self.is_stated || self.wording_for(kind).is_some_and(|it| it.doubts_key) {
            Doubt::Key
        } else {
            Doubt::Wording
        }
    }
}
