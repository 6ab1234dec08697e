//! This module fine-tunes the hybrid: it makes an adapter of a teacher's examples, and tests that
//! it helps.
//!
//! A few dozen examples would overfit the whole model, so only low-rank changes (LoRA) and biases
//! are trained. Some examples are held out, both to stop early and to compare the result with the
//! model in use. An adapter that is no better is not returned.

mod quoting;
mod run;
mod task;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::{
    quoting::{corpus_bleu, first_choices, quoting_bonus},
    run::{TuningRun, losses_agree},
    task::{changes, mean_loss},
};
pub use self::{
    run::recipe,
    task::{TuningExample, TuningTask},
};
use crate::{
    ask::{ModelSet, as_gpu_fault},
    checksum::sha256,
    error::{Error, Result},
    models::{
        generator::{Request, Speller},
        hybrid::{Adaptable, Hybrid},
        storage,
        vocabulary::WordCounts,
    },
    nn::device::cpu,
    teaching::{
        Example, Habits,
        adapter::{Adapter, Changes},
        check_count,
        tuning::{Comparison, Evaluation, Outcome, TuningJob, TuningProgress},
    },
    text::{Reading, tokens::tokenize},
};

const HELD_OUT: Range<usize> = 3..100;
const MAX_COMPARISONS: usize = 10;
const RANK: usize = 4;
/// These are all layers but the tables of words and features.
const ADAPTED_LAYERS: [&str; 6] = ["encoder", "bridge", "decoder", "attention", "switch", "_mode"];

/// A `HeldOutResult` says how one model does on the held-out examples.
struct HeldOutResult {
    loss: f32,
    bleu: f32,
    /// These are its questions for the examples that are shown side by side.
    questions: Vec<String>,
}

/// Trains on the device of `models`, from their base. The generator in use, adapted or not, is the
/// one to beat.
pub async fn tune(
    models: &ModelSet,
    job: &TuningJob,
    listen: impl AsyncFnMut(TuningProgress),
) -> Result<Outcome> {
    check_count(job.examples.len())?;
    let (training, held_out) = hold_out(&job.examples);
    let training_pairs = tag_examples(models, &training).await?;
    let held_out_pairs = tag_examples(models, &held_out).await?;
    let habits = Habits::of(&training);
    let learned =
        train_changes(models, job, &habits, &training_pairs, &held_out_pairs, listen).await;
    let (changes, claimed_loss) =
        learned.map_err(|fault| if models.is_on_gpu() { as_gpu_fault(fault) } else { fault })?;

    // The evaluation runs on the CPU, from the changes as they are stored, so that it takes nothing
    // on trust.
    let base = Adaptable::load(&models.base_bundle().await?, &cpu())?;
    let shown = &held_out[..held_out.len().min(MAX_COMPARISONS)];
    let habits = Habits {
        quoting_bonus: quoting_bonus(&base.build()?, &habits, &training_pairs).await?,
        ..habits
    };
    let evaluate = async |its_changes: Option<&Changes>, its_habits: &Habits| {
        let model = base.clone().adapted(its_changes)?;
        // Losses compare only between models that can write the same words.
        let loss =
            mean_loss(&model.clone().writing(&changes.words).build()?, &held_out_pairs).await?;
        let model = model.build()?;
        let written = first_choices(&model, its_habits, &held_out_pairs).await?;
        let questions = spell_questions(&model, its_habits, shown, &held_out_pairs, &written)?;
        let bleu = corpus_bleu(&written, &held_out_pairs, |_| true);
        Ok::<_, Error>(HeldOutResult { loss, bleu, questions })
    };
    let before = evaluate(models.adapter().map(|in_use| &in_use.changes), &models.habits()).await?;
    let after = evaluate(Some(&changes), &habits).await?;
    if models.is_on_gpu() && !losses_agree(after.loss, claimed_loss) {
        return Err(Error::Gpu("it got the held-out loss wrong".into()));
    }
    let compare = |((example, before), after)| Comparison { example, before, after };
    let comparisons =
        shown.iter().cloned().zip(before.questions).zip(after.questions).map(compare).collect();
    let evaluation = Evaluation {
        held_out: held_out.len(),
        loss_before: before.loss,
        loss_after: after.loss,
        bleu_before: before.bleu,
        bleu_after: after.bleu,
        comparisons,
    };
    Ok(match evaluation.is_better() {
        true => {
            let TuningJob { name, examples, .. } = job.clone();
            Outcome::Better(Box::new(Adapter::new(
                name,
                models.base_id(),
                habits,
                evaluation,
                examples,
                changes,
            )))
        }
        false => Outcome::NoBetter(evaluation),
    })
}

/// Returns the best changes, and their held-out loss.
async fn train_changes(
    models: &ModelSet,
    job: &TuningJob,
    habits: &Habits,
    training: &[TuningExample],
    held_out: &[TuningExample],
    listen: impl AsyncFnMut(TuningProgress),
) -> Result<(Changes, f32)> {
    let base = Adaptable::load(&models.base_bundle().await?, &models.device())?;
    let words = unwritable_words(habits, training, &base);
    let base = base.writing(&words);
    let is_adapted = |name: &str| ADAPTED_LAYERS.iter().any(|layer| name.contains(layer));
    let blank = base.blank_changes(is_adapted, RANK, words.len(), job.seed)?;
    let mut run = TuningRun::new(
        TuningTask::new(base, training, held_out.into()),
        blank,
        job.seed,
        &models.base_id(),
    )?;
    if let Some(snapshot) = &job.snapshot {
        run.resume(snapshot).await?;
    }
    let (best, loss) = run.finish(listen).await?;
    Ok((Changes::new(words, storage::to_text(&changes(&best)).await?), loss))
}

/// Returns four fifths to train on, and a fifth to hold out. A hash of the sentence decides, so
/// that the examples' order does not matter, new ones seldom move the old, and a sentence is on one
/// side only if that can be done.
fn hold_out(examples: &[Example]) -> (Vec<Example>, Vec<Example>) {
    let mut held_out = examples.to_vec();
    held_out.sort_by_cached_key(|example| (sha256(example.sentence.as_bytes()), example.clone()));
    let wanted = (examples.len() / 5).clamp(HELD_OUT.start, HELD_OUT.end);
    let begins_sentence = |&at: &usize| held_out[at].sentence != held_out[at - 1].sentence;
    let training =
        held_out.split_off((wanted..=examples.len() / 2).find(begins_sentence).unwrap_or(wanted));
    (training, held_out)
}

fn locate_answer(example: &Example) -> Result<(Reading, Range<usize>)> {
    let reading = Reading::new(example.sentence.clone());
    let answer = reading
        .tokens_in(example.answer)
        .ok_or(Error::TrainingData("an example has no answer".into()))?;
    Ok((reading, answer))
}

async fn tag_examples(models: &ModelSet, examples: &[Example]) -> Result<Vec<TuningExample>> {
    let locate_answer: Vec<_> = examples.iter().map(locate_answer).collect::<Result<_>>()?;
    let answers: Vec<_> =
        locate_answer.iter().map(|(reading, answer)| (reading, answer.clone())).collect();
    let words = |Example { question, .. }: &Example| {
        tokenize(question).iter().map(|it| it.of(question).into()).collect()
    };
    Ok(models.prompts(&answers).await?.into_iter().zip(examples.iter().map(words)).collect())
}

/// Returns the teacher's habitual words that `base` could only copy, as the teacher spells them.
fn unwritable_words(habits: &Habits, pairs: &[TuningExample], base: &Adaptable) -> Vec<String> {
    let mut counts = WordCounts::default();
    pairs.iter().for_each(|(_, question)| counts.add_sentence(question));
    habits
        .words
        .iter()
        .filter(|word| !base.can_write(word))
        .map(|word| counts.usual_spelling(word).into())
        .collect()
}

/// Spells each question for showing. `written` holds the words for each of `examples`, and `pairs`
/// its prompt.
fn spell_questions(
    model: &Hybrid,
    habits: &Habits,
    examples: &[Example],
    pairs: &[TuningExample],
    written: &[Vec<String>],
) -> Result<Vec<String>> {
    let spell_questions =
        examples.iter().zip(pairs).zip(written).map(|((example, (prompt, _)), words)| {
            let (reading, answer) = locate_answer(example)?;
            let speller = Speller::new(&reading, model.design.vocabulary.clone(), habits.clone());
            Ok(if words.is_empty() {
                String::new()
            } else {
                Request::of_window(prompt.clone(), &answer, &speller).spell(words)
            })
        });
    spell_questions.collect()
}
