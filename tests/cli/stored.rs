//! What users stored with each format's version 1 opens whole. The samples in `tests/stored` never
//! change.

use std::{fs, path::Path};

use serde_json::Value;

use crate::scratch::Scratch;

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

fn samples() -> Scratch {
    let scratch = Scratch::new();
    copy(Path::new("tests/stored/1"), &scratch.path("."));
    scratch
}

/// Returns whether `new` has all that `old` has. A later version may add keys, but loses none.
fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(_), Value::Object(old)) => {
            old.iter().all(|(key, old)| key == "version" || holds(&new[key], old))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn a_quiz_file() {
    let scratch = samples();
    scratch.run("export quiz.json --format json --output again.json").succeeded();
    assert!(holds(&scratch.json_lines("again.json")[0], &scratch.json_lines("quiz.json")[0]));
}

#[test]
fn a_bundle_and_its_adapter() {
    let scratch = samples();
    for (flags, expected) in
        [("--model run", "plain.jsonl"), ("--model run --adapter mine.adapter", "adapted.jsonl")]
    {
        scratch
            .run(&format!("predict --data data.json --device cpu --output now.jsonl {flags}"))
            .succeeded();
        let now = scratch.json_lines("now.jsonl");
        let then = scratch.json_lines(expected);
        assert!(then.len() > 2 && now.len() == then.len(), "{now:?}");
        // Another processor may round a near tie the other way.
        assert!(
            now.iter().zip(&then).filter(|(now, then)| now == then).count() >= then.len() - 2,
            "{now:?}"
        );
    }
}

#[test]
fn a_checkpoint_with_its_settings_and_prepared_examples() {
    let scratch = samples();
    let train =
        "train hybrid --train data.examples --dev data.examples --tagger run/tagger --device cpu";
    let steps = scratch.json_lines("run/metrics.jsonl").last().unwrap()["step"].clone();
    let resumed = scratch.run(&format!("{train} --out run --resume --epochs 61")).succeeded();
    assert!(resumed.stderr.contains(&format!("from step {steps}.")), "{}", resumed.stderr);
    let log = scratch.json_lines("run/metrics.jsonl");
    let losses = Vec::from_iter(log.iter().filter_map(|line| line["loss"].as_f64()));
    assert!(
        log.last().unwrap()["step"].as_u64() > steps.as_u64()
            && losses[losses.len() - 1] < losses[0] / 5.0
    );
    scratch.run(&format!("{train} --config settings.toml --epochs 1 --out anew")).succeeded();
}
