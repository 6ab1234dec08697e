//! The checker's training examples: an input, and whatever is known of the right prediction.

use std::ops::Range;

use fastrand::Rng;

use super::mistakes::Mistake;
use crate::{
    corpus::{
        self, squad,
        verdicts::{Judged, JudgedText, OptionVerdict, RatedSentence, Verdict, Worth},
    },
    models::{
        Design,
        checker::{Aspect, CheckerConfig, CheckerInput, is_heading, passages},
    },
    text::{
        Reading, Span,
        words::{fold, folded_words},
    },
};

const SPOILED_SHARE: f32 = 0.42;
/// This share of questions is put to a sentence that does not answer them.
const UNANSWERABLE_SHARE: f32 = 0.06;
/// This share of passages loses its heading, since pasted text often has none.
const HEADLESS_SHARE: f32 = 0.25;

pub enum Answer {
    /// These words of the text answer the question.
    At(Range<usize>),
    Absent,
}

/// A label on one of an input's spans.
pub struct SpanLabel {
    pub span: usize,
    pub aspect: Aspect,
    pub is_true: bool,
}

/// A teacher's key and its sentence, as words of the text.
pub struct KeyLabel {
    pub key: Range<usize>,
    pub sentence: Range<usize>,
}

/// What is `None` or empty is unknown, and has no loss.
pub struct CheckerExample {
    pub input: CheckerInput,
    /// The folded words of the input's second text.
    pub text: Vec<String>,
    pub answer: Option<Answer>,
    pub is_sound: Option<bool>,
    pub is_clear: Option<bool>,
    pub spans: Vec<SpanLabel>,
    /// All the keys of a passage.
    pub keys: Option<Vec<KeyLabel>>,
}

impl CheckerExample {
    fn unlabelled(input: CheckerInput, text: Vec<String>) -> Self {
        Self {
            input,
            text,
            answer: None,
            is_sound: None,
            is_clear: None,
            spans: vec![],
            keys: None,
        }
    }

    fn label(&mut self, span: usize, aspect: Aspect, is_true: Option<bool>) {
        let has_fitted = !self.input.spans[span].is_empty();
        let label = is_true.map(|is_true| SpanLabel { span, aspect, is_true });
        self.spans.extend(label.filter(|_| has_fitted));
    }

    fn label_worth(&mut self, span: usize, worth: Option<Worth>) {
        self.label(span, Aspect::Fair, worth.map(|worth| worth != Worth::Trivia));
        self.label(span, Aspect::Wanted, worth.map(|worth| worth == Worth::Wanted));
    }
}

/// Makes examples. Its random choices are the windows, the spoiled questions and the options' order.
pub struct ExampleMaker<'a> {
    pub design: &'a Design<CheckerConfig>,
    pub random: Rng,
}

fn folded(reading: &Reading, tokens: Range<usize>) -> Vec<String> {
    reading.words(tokens).into_iter().map(fold).collect()
}

/// The folded words of a `window`, and the place of `key` among them.
fn excerpt(
    reading: &Reading,
    window: Range<usize>,
    key: &Range<usize>,
) -> (Vec<String>, Range<usize>) {
    let place = key.start - window.start..key.end.min(window.end) - window.start;
    (folded(reading, window), place)
}

impl ExampleMaker<'_> {
    /// The checker is used with both neighbours, but learns as well and faster from less.
    fn window(&mut self, reading: &Reading, key: &Range<usize>) -> Range<usize> {
        let own = reading.window(key);
        let wide = reading.window_with_neighbours(key);
        match self.random.usize(..20) {
            ..9 => own,
            9..12 => wide.start..own.end.min(wide.end),
            12..15 => own.start.max(wide.start)..wide.end,
            _ => wide,
        }
    }

    /// A passage's own questions, of which some are spoiled.
    pub fn of_questions(&mut self, passage: &corpus::passage::Passage) -> Vec<CheckerExample> {
        let reading = Reading::new(passage.text.clone());
        let answered =
            passage.rows.iter().filter_map(|row| Some((row, row.answer_tokens(&reading)?)));
        answered.map(|(row, key)| self.of_question(&reading, &row.question, key)).collect()
    }

    fn of_question(
        &mut self,
        reading: &Reading,
        question: &str,
        key: Range<usize>,
    ) -> CheckerExample {
        let mut question = folded_words(question);
        let (mut text, place) = excerpt(reading, self.window(reading, &key), &key);
        let mut answer = Some(Answer::At(place));
        let mut is_sound = true;
        let toss = self.random.f32();
        if toss < SPOILED_SHARE {
            let sentence = folded(reading, reading.window(&key));
            let mut mistakes = Mistake::ALL;
            self.random.shuffle(&mut mistakes);
            let spoil =
                |it: Mistake| Some((it, it.made_in(&question, &sentence, &mut self.random)?));
            if let Some((mistake, spoiled)) = mistakes.into_iter().find_map(spoil) {
                answer = answer.filter(|_| mistake.keeps_answer());
                question = spoiled;
                is_sound = false;
            }
        } else if toss < SPOILED_SHARE + UNANSWERABLE_SHARE {
            let key = folded(reading, key);
            let others = reading.sentences().iter().map(|it| folded(reading, it.clone()));
            let others = others.filter(|words| !words.windows(key.len()).any(|run| run == key));
            if let Some(other) = self.random.choice(Vec::from_iter(others)) {
                text = other;
                answer = Some(Answer::Absent);
                is_sound = false;
            }
        }
        let input = self.design.question_input(&question, &text, None);
        CheckerExample {
            answer,
            is_sound: Some(is_sound),
            ..CheckerExample::unlabelled(input, text)
        }
    }

    /// A text's rated sentences, judged questions and judged options.
    pub fn of_verdicts(&mut self, judged: &JudgedText) -> Vec<CheckerExample> {
        let reading = Reading::new(judged.text.clone());
        let mut examples = self.of_sentences(&reading, &judged.sentences);
        for question in &judged.questions {
            let span = squad::locate(&judged.text, &question.answer, question.answer_start);
            if let Some(key) = span.ok().and_then(|span| reading.tokens_in(span)) {
                examples.extend(self.of_verdict(&reading, question, &key));
                examples.extend(self.of_options(&reading, question, &key));
            }
        }
        examples
    }

    fn of_verdict(
        &mut self,
        reading: &Reading,
        judged: &Judged,
        key: &Range<usize>,
    ) -> Option<CheckerExample> {
        let verdict = judged.verdict?;
        let (text, key) = excerpt(reading, self.window(reading, key), key);
        let input = self.design.question_input(&folded_words(&judged.question), &text, Some(&key));
        let mut example = CheckerExample::unlabelled(input, text);
        // A verdict names a question's first fault, and says nothing of those that would follow.
        let unless =
            |fault| (verdict == Verdict::Usable || verdict == fault).then_some(verdict != fault);
        example.is_sound = Some(verdict != Verdict::Flawed);
        example.is_clear = unless(Verdict::Weak);
        example.label(0, Aspect::KeyFits, unless(Verdict::WrongKey));
        example.label_worth(0, judged.worth.filter(|_| verdict == Verdict::Usable));
        example.answer =
            matches!(verdict, Verdict::Usable | Verdict::Weak).then_some(Answer::At(key));
        Some(example)
    }

    fn of_options(
        &mut self,
        reading: &Reading,
        judged: &Judged,
        key: &Range<usize>,
    ) -> Option<CheckerExample> {
        if judged.options.is_empty() || !self.design.config.span_heads {
            return None;
        }
        let mut options = Vec::from_iter(&judged.options);
        self.random.shuffle(&mut options);
        let words = Vec::from_iter(options.iter().map(|(text, _)| folded_words(text)));
        let words = Vec::from_iter(words.iter().map(Vec::as_slice));
        let (text, key) = excerpt(reading, reading.window(key), key);
        let input = self.design.options_input(&folded_words(&judged.question), &text, &key, &words);
        let mut example = CheckerExample::unlabelled(input, text);
        for (span, (_, &verdict)) in options.into_iter().enumerate() {
            let is_right = verdict == OptionVerdict::Right;
            let is_plausible = (!is_right).then_some(verdict == OptionVerdict::Plausible);
            example.label(span, Aspect::Plausible, is_plausible);
            example.label(span, Aspect::AlsoRight, Some(is_right));
        }
        Some(example)
    }

    fn of_sentences(&mut self, reading: &Reading, rated: &[RatedSentence]) -> Vec<CheckerExample> {
        let text = reading.text();
        let bytes = Vec::from_iter(text.char_indices().map(|(at, _)| at).chain([text.len()]));
        let tokens =
            |[start, end]: [usize; 2]| reading.tokens_in(Span::new(bytes[start], bytes[end]));
        let (sentences, rated): (Vec<_>, Vec<_>) = rated
            .iter()
            .filter_map(|it| Some((tokens(it.span)?, it)))
            .filter(|(sentence, _)| !is_heading(reading, sentence))
            .unzip();
        let mut rated = rated.into_iter();
        let mut examples = Vec::new();
        for mut passage in passages(reading, &sentences) {
            if self.random.f32() < HEADLESS_SHARE {
                passage.heading = 0..0;
            }
            let input = self.design.passage_input(reading, &passage);
            let mut example = CheckerExample::unlabelled(input, passage.words(reading));
            let mut keys = Vec::new();
            let placed = passage.sentences.iter().zip(passage.places());
            for (span, ((sentence, place), labels)) in placed.zip(rated.by_ref()).enumerate() {
                example.label_worth(span, Some(labels.worth));
                example.label(span, Aspect::StandsAlone, labels.stands_alone);
                let moved = |token: usize| token - sentence.start + place.start;
                keys.extend(labels.keys.iter().filter_map(|&key| tokens(key)).map(|key| {
                    KeyLabel { key: moved(key.start)..moved(key.end), sentence: place.clone() }
                }));
            }
            examples.push(CheckerExample { keys: Some(keys), ..example });
        }
        examples
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{corpus::verdicts, models::testing::design, nn::bert::BertConfig};

    #[test]
    fn each_label_reaches_its_own_words() {
        let lines = r#"{"text": "Guilds\n\nÅda left. Ilsa founded the guild.", "sentences": [
            {"span": [0, 6], "worth": 0}, {"span": [8, 17], "worth": 0},
            {"span": [18, 41], "worth": 2, "stands_alone": true, "keys": [[31, 40]]}]}"#
            .replace('\n', "")
            + "\n"
            + r#"{"verdict": "wrong-key", "question": "Who left?", "answer": "Ilsa", "answer_start": 18, "options": {"Åda": "right"}}"#;
        let design = design(CheckerConfig { encoder: BertConfig::TINY, span_heads: true });
        let mut maker = ExampleMaker { design: &design, random: Rng::with_seed(0) };
        let examples = maker.of_verdicts(&verdicts::parse("file", &lines).unwrap()[0]);
        let labels = examples.iter().map(|example| {
            Vec::from_iter(example.spans.iter().map(|it| (it.span, it.aspect, it.is_true)))
        });
        use Aspect::*;
        let rated = vec![
            (0, Fair, false),
            (0, Wanted, false),
            (1, Fair, true),
            (1, Wanted, true),
            (1, StandsAlone, true),
        ];
        assert_eq!(
            Vec::from_iter(labels),
            [rated, vec![(0, KeyFits, false)], vec![(0, AlsoRight, true)]]
        );
        let key = examples[0].keys.as_ref().unwrap()[0].key.clone();
        assert_eq!(examples[0].text[key], ["the", "guild"]);
    }
}
