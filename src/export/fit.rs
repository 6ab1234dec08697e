//! This module cuts a quiz down to what a format can hold, and tells the teacher what is lost.

use super::{Format, one_line};
use crate::{
    error::{Error, Result},
    quiz::{Kind, Question, Quiz},
    text::ranges::listed,
};

/// Kahoot's template gives these two limits.
const KAHOOT_QUESTION_LENGTH: usize = 120;
const KAHOOT_OPTION_LENGTH: usize = 75;
/// A spreadsheet may take a cell that starts with one of these for a formula.
pub const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub struct Fitted {
    /// This quiz has only what will be written.
    pub quiz: Quiz,
    /// The notices number questions as the whole quiz does.
    pub notices: Vec<String>,
}

/// A `Rule` is a test of which questions it concerns, and what is said of them.
type Rule = (fn(&Question) -> bool, &'static str);

impl Format {
    /// Returns the part of `quiz` that the format can hold. It fails if no question would be left.
    pub fn fit(self, quiz: &Quiz) -> Result<Fitted> {
        if matches!(self, Self::Text | Self::Json | Self::Html) {
            return Ok(Fitted { quiz: quiz.clone(), notices: Vec::new() });
        }
        let mut quiz = quiz.clone();
        let mut notices = Vec::new();
        let mut tell = |questions: &[(u32, Question)],
                        applies: &dyn Fn(&Question) -> bool,
                        what: &str| {
            let numbers: Vec<u32> =
                questions.iter().filter(|(_, it)| applies(it)).map(|(number, _)| *number).collect();
            if !numbers.is_empty() {
                notices.push(format!(
                    "Question{} {}: {what}.",
                    if numbers.len() > 1 { "s" } else { "" },
                    listed(&numbers)
                ));
            }
        };
        let mut questions: Vec<(u32, Question)> = (1..).zip(quiz.questions.drain(..)).collect();
        tell(
            &questions,
            &|it| texts(it).any(|text| text.contains(is_control)),
            "invisible control codes are left out",
        );
        questions.iter_mut().for_each(|(_, question)| tidy(question));
        for (applies, why) in self.exclusions() {
            tell(&questions, &applies, &format!("left out, {why}"));
            questions.retain(|(_, question)| !applies(question));
        }
        if let Some(most) = self.most_options() {
            let what =
                format!("there is room for {most} options, so the last wrong ones are left out");
            tell(&questions, &|it| it.options(0).len() > most, &what);
            for (_, question) in questions.iter_mut().filter(|(_, it)| it.options(0).len() > most) {
                question.distractors.retain(|option| !option.is_empty());
                question.distractors.truncate(most - 1);
            }
            let what = format!(
                "there is room for {most} typed answers, so the last accepted ones are left out"
            );
            tell(&questions, &|it| it.given_answers().len() > most, &what);
        }
        self.cautions().into_iter().for_each(|(applies, what)| tell(&questions, &applies, what));
        if questions.is_empty() {
            return Err(Error::NoQuestion(
                format!("There is no question to export. {}", notices.join(" ")).trim().into(),
            ));
        }
        quiz.questions = questions.into_iter().map(|(_, question)| question).collect();
        quiz.title = one_line(&tidied(&quiz.title));
        quiz.instructions = tidied(&quiz.instructions);
        quiz.reading = tidied(&quiz.reading);
        if !quiz.instructions.is_empty()
            && !matches!(self, Self::Docx | Self::Qti | Self::GoogleForms)
        {
            notices.push("The file has no place for the quiz's instructions.".into());
        }
        Ok(Fitted { quiz, notices })
    }

    fn most_options(self) -> Option<usize> {
        match self {
            Self::Kahoot | Self::Blooket => Some(4),
            Self::Wayground => Some(5),
            _ => None,
        }
    }

    /// Returns questions that would spoil an import.
    fn exclusions(self) -> Vec<Rule> {
        let unfinished: Rule =
            (is_unfinished, "because the question, the answer or every wrong option is missing");
        let own: Rule = match self {
            Self::Docx | Self::Csv => return Vec::new(),
            Self::Kahoot => (
                |it| it.options(0).is_empty(),
                "because this sheet takes only multiple choice and true/false",
            ),
            Self::Blooket => (|it| it.kind == Kind::Open, "because Blooket has no open questions"),
            Self::Gift => (
                |it| {
                    it.kind.is_typed() && it.given_answers().iter().any(|text| text.contains("->"))
                },
                "because GIFT cannot hold “->” in a typed answer. Moodle XML can",
            ),
            Self::GoogleForms => {
                (has_twin_options, "because Google Forms refuses two options that are the same")
            }
            Self::Anki | Self::Quizlet => {
                (|it| it.answer.is_empty(), "because a card needs an answer")
            }
            _ => return vec![unfinished],
        };
        vec![unfinished, own]
    }

    /// Returns what is lost or changed in the questions that stay.
    fn cautions(self) -> Vec<Rule> {
        let points: Rule = (|it| it.points != 1.0, "the file has no place for points");
        let feedback: Rule = (|it| !it.feedback.is_empty(), "the file has no place for feedback");
        let line_breaks: Rule = (
            |it| it.question.contains('\n') || it.answer.contains('\n'),
            "line breaks become spaces",
        );
        match self {
            Self::Docx | Self::MoodleXml | Self::Qti | Self::Text | Self::Json | Self::Html => {
                Vec::new()
            }
            Self::Gift | Self::Wayground | Self::Anki => vec![points],
            Self::Quizlet => vec![points, feedback, line_breaks],
            Self::Kahoot => vec![
                (
                    |it| length(&it.question) > KAHOOT_QUESTION_LENGTH,
                    "over Kahoot's 120 characters. Nothing is cut, so shorten the question here or there",
                ),
                (
                    |it| {
                        it.options(0)
                            .iter()
                            .any(|option| length(option.text) > KAHOOT_OPTION_LENGTH)
                    },
                    "an option is over Kahoot's 75 characters. Nothing is cut, so shorten it here or there",
                ),
                points,
                feedback,
            ],
            Self::Blooket => vec![
                points,
                feedback,
                (
                    |it| {
                        looks_like_formula(it)
                            || it.typed_answers().iter().any(|it| it.starts_with(FORMULA_STARTS))
                    },
                    "a spreadsheet would take some text for a formula, so give the file straight to Blooket",
                ),
            ],
            Self::GoogleForms => vec![
                (
                    |it| it.kind.is_typed(),
                    "a script cannot set the key of a typed answer. It is in the feedback: add it under “Answer key”",
                ),
                (|it| it.points.fract() != 0.0, "points are rounded up to a whole number"),
            ],
            Self::MicrosoftForms => vec![
                (
                    |it| it.options(0).is_empty(),
                    "the file has no place for a written answer's key. Add it in Forms",
                ),
                feedback,
                line_breaks,
            ],
            Self::Csv => vec![(
                looks_like_formula,
                "text that starts as a formula does gets an apostrophe before it, so that it stays text",
            )],
        }
    }
}

fn is_unfinished(question: &Question) -> bool {
    question.question.is_empty()
        || (question.answer.is_empty() && question.kind != Kind::Open)
        || question.options(0).len() == 1
}

fn has_twin_options(question: &Question) -> bool {
    let options = question.options(0);
    (1..options.len()).any(|at| options[..at].iter().any(|other| other.text == options[at].text))
}

fn looks_like_formula(question: &Question) -> bool {
    texts(question).any(|text| text.starts_with(FORMULA_STARTS))
}

/// Returns the length as JavaScript counts it.
fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

fn texts(question: &Question) -> impl Iterator<Item = &String> {
    let Question { question, answer, feedback, sentence, distractors, accepted, .. } = question;
    [question, answer, feedback, sentence].into_iter().chain(distractors).chain(accepted)
}

/// Returns whether `letter` is a control code, which XML cannot hold.
fn is_control(letter: char) -> bool {
    (letter.is_control() && !matches!(letter, '\n' | '\r' | '\t'))
        || matches!(letter, '\u{fffe}' | '\u{ffff}')
}

fn tidied(text: &str) -> String {
    text.replace(is_control, "")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\t', " ")
        .trim()
        .into()
}

fn tidy(question: &mut Question) {
    let Question { kind, question, answer, feedback, sentence, distractors, accepted, .. } =
        question;
    for text in [question, &mut *answer, feedback] {
        *text = tidied(text);
    }
    let single_lines = [sentence].into_iter().chain(distractors).chain(accepted);
    single_lines
        .chain((*kind != Kind::Open).then_some(answer))
        .for_each(|text| *text = one_line(&tidied(text)));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quiz::testing;

    fn choice(question: &str, distractors: &[&str]) -> Question {
        let distractors = distractors.iter().map(|&text| text.into()).collect();
        Question { kind: Kind::MultipleChoice, distractors, ..testing::asking(question, "1604") }
    }

    #[test]
    fn what_a_game_cannot_hold_is_named_by_its_number_in_the_quiz() {
        let mut quiz = testing::quiz();
        quiz.questions
            .extend([choice(&"a".repeat(121), &["1", "2", "3", "4"]), choice("When?", &[" "])]);
        let Fitted { quiz, notices } = Format::Kahoot.fit(&quiz).unwrap();
        let openings = [
            "Question 5: left out",
            "Questions 1–3: left out",
            "Question 4: there is room",
            "Question 4: over",
        ];
        assert!(
            notices.len() == 4
                && notices.iter().zip(openings).all(|(it, start)| it.starts_with(start)),
            "{notices:?}"
        );
        let [kept] = &quiz.questions[..] else { panic!("{:?}", quiz.questions) };
        assert_eq!(
            (kept.question.len(), kept.answer.as_str(), kept.options(0).len()),
            (121, "1604", 4)
        );
    }

    #[test]
    fn kahoot_takes_120_characters_and_options_of_75() {
        let mut quiz = testing::quiz();
        quiz.questions =
            vec![choice(&"a".repeat(120), &[&"b".repeat(75)]), choice("When?", &[&"b".repeat(76)])];
        let notices = Format::Kahoot.fit(&quiz).unwrap().notices;
        assert!(
            matches!(&notices[..], [only] if only.starts_with("Question 2: an option is over Kahoot's 75"))
        );
    }

    #[test]
    fn wayground_and_blooket_take_typed_answers_and_say_which_lack_room() {
        let mut quiz = testing::quiz();
        quiz.questions[1].accepted = ["a", "b", "c", "d"].map(String::from).into();
        quiz.questions[2].kind = Kind::Open;
        let wayground = Format::Wayground.fit(&quiz).unwrap();
        assert_eq!((wayground.quiz.questions.len(), wayground.notices.len()), (3, 0));
        let Fitted { quiz, notices } = Format::Blooket.fit(&quiz).unwrap();
        assert_eq!((quiz.questions.len(), notices.len()), (2, 2));
        assert!(notices[0].starts_with("Question 3: left out"), "{notices:?}");
        assert!(
            notices[1].starts_with("Question 2: there is room for 4 typed answers"),
            "{notices:?}"
        );
    }

    #[test]
    fn a_file_without_a_question_is_refused_with_the_reason() {
        let refusal = Format::Kahoot.fit(&testing::quiz()).err().unwrap().to_string();
        assert!(refusal.contains("only multiple choice"), "{refusal}");
        assert_eq!(Format::MoodleXml.fit(&testing::quiz()).unwrap().notices, [""; 0]);
    }
}
