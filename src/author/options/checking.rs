//! Trying wrong options against the question that they will stand under.

use std::ops::Range;

use super::{Distractor, drop_hopeless};
use crate::{
    ask::Placed,
    author::{
        facts::Fact,
        grounds::{exclusion::Key, fidelity::admits_options, names::meaning},
        scoring::{Feature, Score, logit},
        wording,
    },
    error::Result,
    models::checker::{Aspect, Checker},
    text::{
        Reading,
        words::{folded_words, is_content_word, stem, stems},
    },
};

/// A right option is far worse than a weak one, so this much suspicion rules it out.
const MAY_BE_RIGHT: f32 = 0.15;
/// So many options are looked up in their own sentences.
const MAX_LOOKED_UP: usize = 4;
/// An option is dropped if the checker gives it this much credit there for the question.
const ALSO_RIGHT: f32 = 0.25;

/// A folded question, with its key and its options.
pub struct Item<'a> {
    pub question: &'a [String],
    pub fact: &'a Fact,
    pub options: &'a mut Vec<Distractor>,
}

/// Drops the options that a question names, and those of which the reading says what it asks.
pub fn drop_named(options: &mut Vec<Distractor>, question: &[String], key: &Key) {
    if !admits_options(question) {
        options.clear();
    }
    let told = meaning(question);
    options.retain(|option| {
        !option.meaning.iter().all(|word| told.contains(word))
            && !key.is_told_of(&option.meaning, &told)
    });
}

/// Scores each item's options anew, if there is a checker that can, and puts the best first.
pub async fn check(
    checker: Option<&Placed<Checker>>,
    reading: &Reading,
    mut items: Vec<Item<'_>>,
) -> Result<()> {
    items.retain(|item| !item.options.is_empty());
    if let Some(checker) = checker.filter(|checker| checker.has_span_heads()) {
        let inputs = Vec::from_iter(items.iter().map(|Item { question, fact, options }| {
            let options = Vec::from_iter(options.iter().map(|option| &option.words[..]));
            let sentence = reading.words(fact.tree.tokens(fact.tree.places()));
            checker.design.options_input(question, &sentence, &fact.places, &options)
        }));
        let predictions = checker.run(async |it: &Checker| it.predict(&inputs).await).await?;
        for (item, prediction) in items.iter_mut().zip(predictions) {
            for (index, option) in item.options.iter_mut().enumerate() {
                let Some(aspects) = prediction.span(index) else { continue };
                option.features = option.features.with([
                    (Feature::Plausible, logit(aspects[Aspect::Plausible])),
                    (Feature::AlsoRight, logit(aspects[Aspect::AlsoRight])),
                ]);
                let may_be_right = aspects[Aspect::AlsoRight] >= MAY_BE_RIGHT;
                option.usable = if may_be_right {
                    0.0
                } else {
                    Score::Distractor.probability(&option.features)
                };
            }
            item.options.sort_by(|left, right| right.usable.total_cmp(&left.usable));
        }
    }
    for Item { question, fact, options } in items {
        let key = fact.places.clone().map(|at| fact.tree.text(at).to_string());
        put_same_class_first(options, question, &stems(&Vec::from_iter(key)));
    }
    Ok(())
}

/// "Which act…?" with "the Tea Act" for its key rules out, at a glance, every option that is no
/// act.
fn put_same_class_first(options: &mut [Distractor], question: &[String], key_stems: &[String]) {
    let asked_for =
        question.iter().skip_while(|word| !matches!(word.as_str(), "what" | "which")).nth(1);
    if let Some(class) = asked_for.filter(|word| is_content_word(word)).map(|word| stem(word))
        && key_stems.iter().any(|word| *word == class)
    {
        options.sort_by_key(|option| !option.words.iter().any(|word| stem(word) == class));
    }
}

/// Drops the options that are of no use, and those that answer the question where the reading has
/// them. Each of those costs a pass of the checker, so this is done only for a chosen question.
pub async fn drop_answers(
    options: &mut Vec<Distractor>,
    question: &[String],
    reading: &Reading,
    checker: &Placed<Checker>,
) -> Result<()> {
    drop_hopeless(options);
    let asked = stems(question);
    // A sentence that has little of the question cannot answer it.
    let may_answer = |tokens: &Range<usize>| {
        let told = stems(&folded_words(reading.span(reading.window(tokens)).of(reading.text())));
        3 * asked.iter().filter(|stem| told.contains(stem)).count() >= asked.len()
    };
    let suspects = options.iter().filter_map(|option| option.tokens.clone()).filter(may_answer);
    let suspects = Vec::from_iter(suspects.take(MAX_LOOKED_UP).map(|tokens| (tokens, question)));
    let opinions = checker
        .run(async |it| wording::examine(it, reading, &suspects, Reading::window).await)
        .await?;
    for ((tokens, _), opinion) in suspects.into_iter().zip(opinions) {
        if opinion.prediction.sound * opinion.agreement >= ALSO_RIGHT {
            options.retain(|option| option.tokens.as_ref() != Some(&tokens));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_of_the_class_that_is_asked_for_come_first() {
        let first = |question: &str| {
            let mut options = ["the Assembly", "the Sugar Act"]
                .map(|text| Distractor::new(text.into(), &Default::default(), Vec::new()));
            let key = stems(&folded_words("the Tea Act"));
            put_same_class_first(&mut options, &folded_words(question), &key);
            options[0].text.clone()
        };
        assert_eq!(
            [first("Which act fell?"), first("What fell?")],
            ["the Sugar Act", "the Assembly"]
        );
    }
}
