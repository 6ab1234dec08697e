//! This module defines a fine-tuning example: a question that the teacher would ask, with its
//! answer's sentence.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    quiz::{Kind, Question},
    text::{
        Reading, Span, WINDOW,
        tokens::tokenize,
        words::{fold, is_content_word, is_word},
    },
};

/// With fewer examples, those that are held out show nothing.
const MIN_EXAMPLES: usize = 10;
pub const MAX_EXAMPLES: usize = 5000;
/// The model writes no question that is longer than this.
const MAX_QUESTION_TOKENS: usize = 30;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Example {
    pub sentence: String,
    /// The answer is a span of `sentence`.
    pub answer: Span,
    pub question: String,
}

#[derive(Deserialize)]
struct Unchecked {
    sentence: String,
    answer: Span,
    question: String,
}

impl TryFrom<Unchecked> for Example {
    type Error = &'static str;

    fn try_from(Unchecked { sentence, answer, question }: Unchecked) -> Result<Self, Self::Error> {
        let is_sound = answer.is_in(&sentence)
            && !tokenize(answer.of(&sentence)).is_empty()
            && is_word(&question);
        is_sound
            .then_some(Self { sentence, answer, question })
            .ok_or("an example lacks its answer or its question")
    }
}

impl Example {
    /// Makes an example of the sentence that holds `answer`. The error completes "It has …".
    pub fn new(reading: &Reading, answer: Span, question: &str) -> Result<Self, &'static str> {
        let tokens = reading.tokens_in(answer).ok_or("no answer")?;
        if !is_word(question) {
            return Err("no question");
        } else if tokenize(question).len() > MAX_QUESTION_TOKENS {
            return Err("a question of more than 30 words and marks");
        } else if tokens.len() > WINDOW {
            return Err("an answer of more than 100 words and marks");
        }
        let sentence = reading.span(reading.window(&tokens));
        let inside = |at: usize| at.clamp(sentence.start, sentence.end) - sentence.start;
        Ok(Self {
            sentence: sentence.of(reading.text()).into(),
            answer: Span::new(inside(answer.start), inside(answer.end)),
            question: question.split_whitespace().collect::<Vec<_>>().join(" "),
        })
    }

    /// Makes an example of an answer whose place nobody stated. Of the sentences that hold it, the
    /// one that shares most words with the question counts.
    pub fn searching(
        reading: &Reading,
        answer: &str,
        question: &str,
    ) -> Result<Self, &'static str> {
        let asked: HashSet<String> =
            tokenize(question).into_iter().map(|token| fold(token.of(question))).collect();
        let shared_words = |span: Span| {
            let window =
                reading.tokens_in(span).map(|tokens| reading.window(&tokens)).unwrap_or_default();
            let words: HashSet<String> = reading.words(window).into_iter().map(fold).collect();
            words.intersection(&asked).filter(|word| is_content_word(word)).count()
        };
        let best = reading
            .find_all(answer)
            .into_iter()
            .min_by_key(|&span| std::cmp::Reverse(shared_words(span)));
        Self::new(reading, best.ok_or("an answer that is not in the text")?, question)
    }

    /// Makes an example of a quiz's question. `reading` is that quiz's.
    pub fn of_question(question: &Question, reading: &Reading) -> Result<Self, &'static str> {
        if question.kind.worded_as() != Kind::ShortAnswer {
            return Err("a gap or a claim, which the model does not write");
        } else if !is_word(&question.answer) {
            return Err("no answer");
        }
        // The teacher may have typed another answer than the one that is marked.
        let own = Reading::new(question.sentence.clone());
        let marked =
            question.answer_in_sentence().filter(|span| span.of(own.text()) == question.answer);
        match marked.or_else(|| own.find(&question.answer)) {
            Some(answer) => Self::new(&own, answer, &question.question),
            None => Self::searching(reading, &question.answer, &question.question),
        }
    }

    /// Returns the sentence before the answer, the answer, and the rest.
    pub fn parts(&self) -> [&str; 3] {
        [
            &self.sentence[..self.answer.start],
            self.answer.of(&self.sentence),
            &self.sentence[self.answer.end..],
        ]
    }
}

pub fn check_count(count: usize) -> Result<()> {
    let fault = match count {
        MIN_EXAMPLES..=MAX_EXAMPLES => return Ok(()),
        ..MIN_EXAMPLES => {
            let more = MIN_EXAMPLES - count;
            format!(
                "Training needs at least {MIN_EXAMPLES} examples, and has {count}. Add {more} more; 30 work well."
            )
        }
        _ => format!("Training takes at most {MAX_EXAMPLES} examples, and has {count}."),
    };
    Err(Error::TrainingData(fault))
}

/// An `ExampleSet` is what a file or a quiz yields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExampleSet {
    pub examples: Vec<Example>,
    pub skipped: Vec<Skipped>,
    #[serde(skip)]
    seen: HashSet<Example>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    /// A place is such as "Row 7".
    pub place: String,
    pub reason: String,
}

impl std::fmt::Display for Skipped {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} has {}.", self.place, self.reason)
    }
}

impl ExampleSet {
    pub fn add(&mut self, place: String, example: Result<Example, &str>) {
        let is_new = |example: Example| self.seen.insert(example.clone()).then_some(example);
        match example
            .map(is_new)
            .and_then(|example| example.ok_or("the same question as an earlier one"))
        {
            Ok(example) => self.examples.push(example),
            Err(reason) => self.skipped.push(Skipped { place, reason: reason.into() }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quiz::testing::{READING, asking};

    #[test]
    fn a_repeated_answer_is_taken_from_the_sentence_that_the_question_is_about() {
        let reading =
            Reading::new("Tarn exports salt. Miners dig salt at Belmor. Salt is dear.".into());
        let example = Example::searching(&reading, "salt", "What do  miners\ndig?").unwrap();
        assert_eq!(example.parts(), ["Miners dig ", "salt", " at Belmor."]);
        assert_eq!(example.question, "What do miners dig?");
        assert_eq!(
            Example::searching(&reading, "salt", "What?").unwrap().sentence,
            "Tarn exports salt."
        );
    }

    #[test]
    fn a_question_teaches_the_answer_that_it_has_now() {
        let reading = Reading::new(READING.into());
        let taught = |question: Question| {
            Example::of_question(&question, &reading).map(|it| it.parts()[1].to_string())
        };
        let changed = |answer: &str| Question { answer: answer.into(), ..asking("Which?", "1604") };
        assert_eq!(taught(changed("1604")), Ok("1604".into()));
        assert_eq!(taught(changed("The Guild")), Ok("the guild".into()));
        assert_eq!(taught(changed("salt")), Ok("salt".into()));
        assert_eq!(taught(changed("wool")), Err("an answer that is not in the text"));
        assert!(taught(Question { kind: Kind::FillIn, ..changed("1604") }).is_err());
    }

    #[test]
    fn a_stored_answer_must_lie_in_its_sentence() {
        let stored = |end: usize| {
            let json = format!(
                r#"{{"sentence": "Zoë ran.", "answer": {{"start": 0, "end": {end}}}, "question": "Who?"}}"#
            );
            serde_json::from_str::<Example>(&json).is_ok()
        };
        assert_eq!([4, 3, 0, 99].map(stored), [true, false, false, false]);
    }
}
