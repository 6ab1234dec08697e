use pollster::block_on;

use super::*;
use crate::{
    corpus,
    models::testing::{tiny_hybrid, tiny_tagger},
    teaching::tuning::Snapshot,
};

fn examples() -> Vec<Example> {
    let founders =
        corpus::examples::read("founders", include_bytes!("../../../tests/fixtures/founders.json"));
    let in_style = |it: Example| Example { question: format!("Think hard: {}", it.question), ..it };
    founders.unwrap().examples.into_iter().map(in_style).collect()
}

fn models(seed: u64) -> ModelSet {
    ModelSet::of_bundles(&tiny_tagger(), tiny_hybrid(seed)).unwrap()
}

fn run(models: &ModelSet, snapshot: Option<Snapshot>) -> (Outcome, Vec<Snapshot>) {
    let job = TuningJob { examples: examples(), snapshot, ..TuningJob::default() };
    let mut snapshots = Vec::new();
    let listen = async |progress| {
        if let TuningProgress::Checked(snapshot) = progress {
            snapshots.push(snapshot);
        }
    };
    (block_on(tune(models, &job, listen)).unwrap(), snapshots)
}

fn adapter(outcome: Outcome) -> Adapter {
    let Outcome::Better(adapter) = outcome else { panic!("{outcome:?}") };
    *adapter
}

#[test]
fn held_out_sentences_are_not_taught_whatever_the_order() {
    let mut all = examples();
    let (training, held_out) = hold_out(&all);
    assert_eq!(training.len() + held_out.len(), all.len());
    assert!((all.len() / 5..all.len() / 3).contains(&held_out.len()));
    assert!(held_out.iter().all(|held| training.iter().all(|it| it.sentence != held.sentence)));
    all.reverse();
    assert_eq!(hold_out(&all), (training, held_out));
}

#[test]
fn the_adapter_is_the_best_checked_and_must_beat_the_one_in_use() {
    let mut models = models(1);
    let (outcome, snapshots) = run(&models, None);
    let adapter = adapter(outcome);
    let curve = &snapshots.last().unwrap().curve;
    assert!(losses_agree(adapter.evaluation.loss_before, curve.held_out[0].1));
    assert!(losses_agree(adapter.evaluation.loss_after, curve.held_out[curve.best()].1));
    assert!(adapter.evaluation.comparisons.iter().any(|it| it.after != it.before));
    assert_eq!(Adapter::parse("file", &adapter.to_json()).unwrap(), adapter);

    assert!(block_on(self::models(2).adapt(Some(adapter.clone()))).is_err());
    block_on(models.adapt(Some(adapter))).unwrap();
    assert!(matches!(run(&models, None).0, Outcome::NoBetter(_)));
}

#[test]
fn a_run_goes_on_from_a_sound_snapshot_exactly_and_starts_over_from_any_other() {
    let models = models(1);
    let (outcome, snapshots) = run(&models, None);
    let whole = adapter(outcome);
    let sound = snapshots[2].clone();
    let foreign = Snapshot { setting: "another base".into(), ..sound.clone() };
    let spoiled = Snapshot { matrices: snapshots[0].matrices.clone(), ..sound.clone() };
    for (snapshot, passed) in [(sound, 3), (foreign, 0), (spoiled, 0)] {
        let (outcome, later) = run(&models, Some(snapshot));
        assert_eq!(later.len(), snapshots.len() - passed);
        assert!(adapter(outcome) == whole);
    }
}
