//! The checker's dev scores, in percent. One that the data has no labels for is left out.

use super::{
    CheckerData,
    examples::{Answer, CheckerExample},
};
use crate::{
    error::Result,
    metrics::ranking::area_under_curve,
    models::{
        Scores,
        checker::{Aspect, Checker, Prediction, overlap},
    },
};

type Predicted<'a> = (&'a CheckerExample, Prediction);

pub async fn measure(model: &Checker, dev: &CheckerData) -> Result<Scores> {
    let asked = predict(model, &dev.asked).await?;
    let judged = predict(model, &dev.judged).await?;
    let (passages, items): (Vec<_>, Vec<_>) =
        judged.into_iter().partition(|it| it.0.keys.is_some());
    let measures = [
        ("f1", mean(asked.iter().filter_map(answer_f1))),
        ("spoiled_auc", sound_auc(&asked)),
        ("flawed_auc", sound_auc(&items)),
        ("usable_auc", area_under_curve(items.iter().filter_map(usability))),
        ("wrong_key_auc", aspect_auc(&items, Aspect::KeyFits)),
        ("wanted_question_auc", aspect_auc(&items, Aspect::Wanted)),
        ("plausible_auc", aspect_auc(&items, Aspect::Plausible)),
        ("also_right_auc", aspect_auc(&items, Aspect::AlsoRight)),
        ("fair_sentence_auc", aspect_auc(&passages, Aspect::Fair)),
        ("wanted_sentence_auc", aspect_auc(&passages, Aspect::Wanted)),
        ("stands_alone_auc", aspect_auc(&passages, Aspect::StandsAlone)),
        ("key_f1", mean(passages.iter().flat_map(key_f1s))),
    ];
    Ok(measures.into_iter().filter_map(|(name, it)| Some((name.into(), 100.0 * it?))).collect())
}

async fn predict<'a>(
    model: &Checker,
    examples: &'a [CheckerExample],
) -> Result<Vec<Predicted<'a>>> {
    let inputs = Vec::from_iter(examples.iter().map(|example| example.input.clone()));
    Ok(examples.iter().zip(model.predict(&inputs).await?).collect())
}

fn mean(values: impl Iterator<Item = f32>) -> Option<f64> {
    let values = Vec::from_iter(values.map(f64::from));
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

fn answer_f1((example, prediction): &Predicted) -> Option<f32> {
    let Some(Answer::At(key)) = &example.answer else { return None };
    let found = prediction.answer.likeliest().map_or(0..0, |(words, _)| words);
    example.is_sound?.then(|| overlap(&example.text[found], &example.text[key.clone()]))
}

/// The F1 of each key with the likeliest one in its sentence.
fn key_f1s((example, prediction): &Predicted) -> Vec<f32> {
    let f1s = example.keys.iter().flatten().filter_map(|label| {
        let (found, _) = prediction.keys.within(&label.sentence).likeliest()?;
        let sentence = &example.text[label.sentence.clone()];
        Some(overlap(&sentence[found], &example.text[label.key.clone()]))
    });
    f1s.collect()
}

fn sound_auc(all: &[Predicted]) -> Option<f64> {
    area_under_curve(all.iter().filter_map(|(example, it)| Some((it.sound, example.is_sound?))))
}

/// A judged question's predicted probability of being usable, and whether it is.
fn usability((example, prediction): &Predicted) -> Option<(f32, bool)> {
    let key_fits = prediction.span(0).map_or(1.0, |aspects| aspects[Aspect::KeyFits]);
    let is_usable = example.is_sound? && example.is_clear == Some(true);
    Some((prediction.sound * prediction.clear * key_fits, is_usable))
}

fn aspect_auc(all: &[Predicted], aspect: Aspect) -> Option<f64> {
    area_under_curve(all.iter().flat_map(|(example, prediction)| {
        let labels = example.spans.iter().filter(move |label| label.aspect == aspect);
        labels.filter_map(move |label| Some((prediction.span(label.span)?[aspect], label.is_true)))
    }))
}
