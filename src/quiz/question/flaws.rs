//! This module finds what keeps a question from being handed out.

use super::{
    Kind, Question,
    phrases::{are_same, has_gap, terms},
};
use crate::text::words::{AUXILIARIES, WH_WORDS};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    ChangedSentence,
    LostSentence,
    NoQuestion,
    NoAnswer,
    NoGap,
    NoStatement,
    UnconfirmedClaim,
    ClaimForQuestion,
    NoWrongOption,
    TwinOptions,
    UnconfirmedAnswers,
}

impl Flaw {
    pub fn message(self) -> &'static str {
        match self {
            Self::ChangedSentence => {
                "The text now says something else. Correct the question to match"
            }
            Self::LostSentence => "The text no longer has its sentence. Check the question",
            Self::NoQuestion => "The question is empty",
            Self::NoAnswer => "There is no answer",
            Self::NoGap => "Type ___ where the answer goes",
            Self::NoStatement => "Reword this as a statement that is true or false",
            Self::UnconfirmedClaim => {
                "Check that this is a statement, and whether it is true or false"
            }
            Self::ClaimForQuestion => "This was a true/false statement. Reword it as a question",
            Self::NoWrongOption => "There is no wrong option",
            Self::TwinOptions => "Two options are the same",
            Self::UnconfirmedAnswers => "The answer has changed. Check what else is accepted",
        }
    }
}

impl Question {
    /// Returns why it cannot be handed out as it is, in the teacher's words.
    pub fn flaw(&self) -> Option<&'static str> {
        self.first_flaw().map(Flaw::message)
    }

    pub fn first_flaw(&self) -> Option<Flaw> {
        let is_claim = self.kind == Kind::TrueFalse;
        let is_misworded = self.is_worded_for_another_kind();
        let rules = [
            (self.outdated && self.source.is_some(), Flaw::ChangedSentence),
            (self.outdated, Flaw::LostSentence),
            (self.question.trim().is_empty(), Flaw::NoQuestion),
            (self.answer.trim().is_empty() && self.kind != Kind::Open, Flaw::NoAnswer),
            (self.kind == Kind::FillIn && !has_gap(&self.question), Flaw::NoGap),
            (is_claim && self.states_nothing(), Flaw::NoStatement),
            (is_claim && is_misworded, Flaw::UnconfirmedClaim),
            (is_misworded, Flaw::ClaimForQuestion),
            (self.kind == Kind::MultipleChoice && self.options(0).len() < 2, Flaw::NoWrongOption),
            (self.kind == Kind::MultipleChoice && self.has_twin_options(), Flaw::TwinOptions),
            (self.kind.is_typed() && self.has_unconfirmed_answers(), Flaw::UnconfirmedAnswers),
        ];
        rules.into_iter().find(|(applies, _)| *applies).map(|(_, flaw)| flaw)
    }

    /// Returns whether its text has a gap, or asks for more than a yes or a no.
    fn states_nothing(&self) -> bool {
        let asks_for_phrase = || {
            let words = terms(&self.question);
            let asks_whether =
                words.first().is_some_and(|word| AUXILIARIES.contains(&word.as_str()));
            !asks_whether && words.iter().take(2).any(|word| WH_WORDS.contains(&word.as_str()))
        };
        has_gap(&self.question) || (self.question.trim_end().ends_with('?') && asks_for_phrase())
    }

    fn has_twin_options(&self) -> bool {
        let options =
            Vec::from_iter(self.options(0).iter().map(|option| option.text.trim().to_lowercase()));
        // A key that is corrected to "$9 million" makes the machine's "about $9 million" right.
        let repeats_key = self.is_corrected()
            && self.distractors.iter().any(|option| are_same(option, &self.answer));
        repeats_key || (1..options.len()).any(|at| options[..at].contains(&options[at]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quiz::testing::asking;

    #[test]
    fn a_question_that_cannot_be_marked_says_why() {
        let mut question = asking("When?", "1604");
        assert_eq!(question.flaw(), None);
        question.change_kind(Kind::MultipleChoice);
        assert_eq!(question.flaw(), Some("There is no wrong option"));
        question.distractors[0] = " 1604".into();
        assert_eq!(question.flaw(), Some("Two options are the same"));
        question.change_kind(Kind::FillIn);
        assert_eq!(question.flaw(), Some("Type ___ where the answer goes"));
        question.change_kind(Kind::TrueFalse);
        assert_eq!(question.first_flaw(), Some(Flaw::NoStatement));
    }
}
