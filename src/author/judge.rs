//! How good a question is, alone and beside the others. All figures are in mean log-probability of a word.

use std::ops::Range;

use crate::{
    models::hybrid::{Prompt, Wording},
    teaching::Habits,
    text::{
        Reading, Span,
        tags::Tag,
        words::{PRONOUNS, WH_WORDS, fold, is_content_word},
    },
};

/// Below this quality, a question is marked, and is not chosen unasked.
const DOUBTFUL_BELOW: f32 = -1.0;

/// Words that a question may use although its sentence does not.
const ASKING_WORDS: [&str; 31] = [
    "year",
    "month",
    "day",
    "date",
    "century",
    "time",
    "long",
    "old",
    "far",
    "big",
    "large",
    "deep",
    "high",
    "tall",
    "often",
    "name",
    "called",
    "known",
    "term",
    "type",
    "kind",
    "percentage",
    "percent",
    "money",
    "cost",
    "happen",
    "happened",
    "city",
    "country",
    "located",
    "another",
];

/// Verbs whose past tense is their plain form.
const SAME_IN_PAST: [&str; 14] =
    ["beat", "burst", "cast", "cost", "cut", "hit", "hurt", "let", "put", "read", "set", "shut", "split", "spread"];

/// An answer with its best wording.
pub struct Draft {
    pub span: Span,
    pub tokens: Range<usize>,
    pub prompt: Prompt,
    /// The question, folded.
    pub words: Vec<String>,
    /// The other wordings, best first, and whether each is doubtful.
    pub others: Vec<(Vec<String>, bool)>,
    quality: f32,
    /// Of the answer, whatever the wording.
    merit: f32,
    /// Stems of the content words.
    question_stems: Vec<String>,
    answer_stems: Vec<String>,
}

impl Draft {
    pub fn best(
        reading: &Reading,
        tokens: Range<usize>,
        merit: f32,
        prompt: Prompt,
        wordings: Vec<Wording>,
        habits: &Habits,
    ) -> Option<Self> {
        let source: Vec<String> = prompt.words.iter().map(|word| fold(word)).collect();
        let judge = |wording: Wording| (wording.score - flaws(&wording.words, &source, &prompt, habits), wording.words);
        let mut judged: Vec<_> = wordings.into_iter().map(judge).collect();
        judged.sort_by(|left, right| left.0.total_cmp(&right.0));
        let (quality, words) = judged.pop()?;
        let others = judged.into_iter().rev().map(|(quality, words)| (words, quality < DOUBTFUL_BELOW)).collect();
        let (question_stems, answer_stems) =
            (stems(&particular(&words, habits)), stems(&source[prompt.answer.clone()]));
        Some(Self {
            span: reading.span(tokens.clone()),
            tokens,
            prompt,
            words,
            others,
            quality,
            merit,
            question_stems,
            answer_stems,
        })
    }

    pub fn is_doubtful(&self) -> bool {
        self.quality < DOUBTFUL_BELOW
    }

    /// What it costs to have both questions in one quiz; `None` if one repeats the other.
    fn clash(&self, other: &Self) -> Option<f32> {
        let shared = self.question_stems.iter().filter(|stem| other.question_stems.contains(stem)).count();
        let asks_the_same = shared == self.question_stems.len().max(other.question_stems.len())
            && wh_word(&self.words) == wh_word(&other.words);
        if asks_the_same || self.answer_stems == other.answer_stems || self.span.overlaps(other.span) {
            return None;
        }
        let reveals = |one: &Self, other: &Self| {
            shared > 0 && other.answer_stems.iter().all(|stem| one.question_stems.contains(stem))
        };
        Some(
            0.4 * f32::from(self.prompt.words == other.prompt.words)
                + 0.4 * f32::from(reveals(self, other) || reveals(other, self)),
        )
    }
}

/// Removes and returns the draft that adds most to `chosen`.
pub fn take_best(drafts: &mut Vec<Draft>, chosen: &[Draft], allow_doubtful: bool) -> Option<Draft> {
    let worth = |(index, draft): (usize, &Draft)| {
        let clashes: f32 = chosen.iter().map(|other| draft.clash(other)).sum::<Option<f32>>()?;
        Some((index, draft.quality + draft.merit - clashes))
    };
    let allowed = drafts.iter().enumerate().filter(|(_, draft)| allow_doubtful || !draft.is_doubtful());
    let (index, _) = allowed.filter_map(worth).max_by(|left, right| left.1.total_cmp(&right.1))?;
    Some(drafts.swap_remove(index))
}

/// What the model's own score overlooks: it is often sure of a question that says little or invents.
fn flaws(wording: &[String], source: &[String], prompt: &Prompt, habits: &Habits) -> f32 {
    let (answer, question) = (&prompt.answer, &particular(wording, habits));
    let (asked, answer_stems) = (stems(question), stems(&source[answer.clone()]));
    let context = [stems(&source[..answer.start]), stems(&source[answer.end..])].concat();
    let is_grounded = |word: &&String| {
        context.contains(&stem(word)) || answer_stems.contains(&stem(word)) || ASKING_WORDS.contains(&word.as_str())
    };
    let invented = question.iter().filter(|word| is_content_word(word) && !is_grounded(word)).count();
    let repeated = asked.iter().enumerate().filter(|&(at, stem)| asked[..at].contains(stem)).count();
    let grounded = asked.iter().filter(|stem| context.contains(stem)).count();
    let is_thing =
        |tag: &Tag| tag.entity.entity().is_some_and(|entity| !matches!(entity.name(), "PERSON" | "NORP" | "ORG"));
    let faults = [
        (0.45, doubles_tense(question, source, &prompt.tags)),
        (0.4, wh_word(question).is_some_and(|word| word == "who") && prompt.tags[answer.clone()].iter().any(is_thing)),
        (0.35 * invented as f32, true),
        (0.3 * repeated as f32, true),
        (1.0, !answer_stems.is_empty() && answer_stems.iter().all(|stem| asked.contains(stem))),
        (0.15, answer_stems.iter().any(|stem| asked.contains(stem))),
        (0.4, question.iter().any(|word| PRONOUNS.contains(&word.as_str())) && grounded < 4),
        (0.3, grounded < 2.min(context.len())),
        (0.5, wh_word(question).is_none() && !habits.omits_wh_word),
        (0.5, question.last().is_none_or(|word| word != "?") && !habits.has_own_stops),
    ];
    faults.into_iter().filter(|&(_, applies)| applies).map(|(cost, _)| cost).sum()
}

/// A question without the words that the teacher uses of any sentence, which are neither invented nor repeats.
fn particular(question: &[String], habits: &Habits) -> Vec<String> {
    let is_judged = |word: &String| is_content_word(word) || PRONOUNS.contains(&word.as_str());
    question.iter().filter(|word| !(habits.words.contains(*word) && is_judged(word))).cloned().collect()
}

/// "Why did he stayed?": the model copies a verb whose plain form it cannot write.
fn doubles_tense(question: &[String], source: &[String], tags: &[Tag]) -> bool {
    let tag_of = |word: &String| source.iter().position(|other| other == word).map(|place| tags[place].pos.name());
    let mut after_do = question.iter().skip_while(|word| !matches!(word.as_str(), "do" | "does" | "did")).skip(1);
    // A word that is not in the source is most likely the plain verb, and what follows it another clause.
    after_do.find_map(|word| match tag_of(word) {
        Some(tag) => {
            tag.starts_with("VB").then_some(matches!(tag, "VBD" | "VBZ") && !SAME_IN_PAST.contains(&word.as_str()))
        }
        None => is_content_word(word).then_some(false),
    }) == Some(true)
}

fn wh_word(question: &[String]) -> Option<&String> {
    question.iter().find(|word| WH_WORDS.contains(&word.as_str()))
}

pub fn stems(words: &[String]) -> Vec<String> {
    words.iter().filter(|word| is_content_word(word)).map(|word| stem(word)).collect()
}

/// Enough to match "arrive" with "arrived" and "cell" with "cells".
fn stem(word: &str) -> String {
    let endings = ["ing", "ied", "ies", "ed", "es", "s", "e", "y"];
    endings.iter().find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() >= 3)).unwrap_or(word).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        models::testing::words,
        text::tags::{EntityTag, Pos},
    };

    const TEXT: &str = "Ilsa Varn founded the guild in 1604 . Belmor opened a mill in 1604 and a school later .";

    fn draft(answer: Range<usize>, wordings: &[(&str, f32)]) -> Draft {
        taught_draft(answer, wordings, &Habits::default())
    }

    fn taught_draft(answer: Range<usize>, wordings: &[(&str, f32)], habits: &Habits) -> Draft {
        let reading = Reading::new(TEXT.into());
        let window = reading.window(&answer);
        let prompt = Prompt {
            words: words(TEXT)[window.clone()].to_vec(),
            tags: vec![Tag { pos: Pos::from_index(0), entity: EntityTag::Outside }; window.len()],
            answer: answer.start - window.start..answer.end - window.start,
            heads: Vec::new(),
        };
        let wordings = wordings.iter().map(|&(question, score)| Wording { words: words(question), score }).collect();
        Draft::best(&reading, answer, 0.0, prompt, wordings, habits).unwrap()
    }

    #[test]
    fn what_the_teacher_taught_is_no_flaw() {
        let (taught, plain) = ("in your own words , identify the guild founded in 1604 .", "who founded the guild ?");
        let words = words("your own words identify").into_iter().collect();
        let habits = Habits { words, omits_wh_word: true, has_own_stops: true, ..Habits::default() };
        let wordings = [(taught, -0.3), (plain, -0.4)];
        assert_eq!(taught_draft(0..2, &wordings, &habits).words.join(" "), taught);
        assert_eq!(draft(0..2, &wordings).words.join(" "), plain);
    }

    #[test]
    fn a_plain_wording_beats_a_surer_one_with_a_flaw() {
        let plain = "who founded the guild in 1604 ?";
        for flawed in [
            "who founded the royal guild ?",
            "who founded it ?",
            "who founded the guild guild ?",
            "who did varn , ilsa found ?",
            "who founded the guild",
        ] {
            assert_eq!(draft(0..2, &[(flawed, -0.3), (plain, -0.4)]).words.join(" "), plain);
        }
    }

    #[test]
    fn a_copied_past_tense_after_did_is_a_flaw() {
        let source = words("ada said rain fell cost");
        let tags = ["NNP", "VBD", "NN", "VBD", "VBD"]
            .map(|name| Tag { pos: Pos::named(name).unwrap(), entity: EntityTag::Outside });
        let doubles = |question| doubles_tense(&words(question), &source, &tags);
        assert!(doubles("what did ada said ?") && !doubles("what did rain cost ?"));
        assert!(!doubles("what did ada say fell ?") && !doubles("who said rain fell ?"));
    }

    #[test]
    fn repeats_are_dropped_and_giveaways_come_last() {
        let chosen = [draft(6..7, &[("when did ilsa varn found the guild ?", -0.3)])];
        let mut drafts = vec![
            draft(13..14, &[("when did belmor open a mill ?", -0.1)]),
            draft(0..2, &[("who founded the guild in 1604 ?", -0.1)]),
            draft(8..9, &[("who opened a mill ?", -0.5)]),
            draft(15..17, &[("what did belmor open later ?", -3.0)]),
        ];
        let taken: Vec<_> =
            std::iter::from_fn(|| take_best(&mut drafts, &chosen, false)).map(|draft| draft.tokens).collect();
        assert_eq!(taken, [8..9, 0..2]);
    }
}
