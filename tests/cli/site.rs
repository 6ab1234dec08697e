use std::fs;

use serde_json::Value;

use crate::scratch::{Scratch, TRAIN_TINY};

/// With a site whose models are those of a trained run.
fn with_site() -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&format!("{TRAIN_TINY} --epochs 1 --out run")).succeeded();
    fs::create_dir_all(scratch.path("site/models")).unwrap();
    let index = r#"{"version": 1, "tagger": "../../run/tagger", "generator": "../../run", "better": "../../run"}"#;
    scratch.write("site/models/index.json", index);
    scratch
}

fn index(scratch: &Scratch) -> Value {
    scratch.json_lines("site/models/index.json").remove(0)
}

#[test]
fn a_model_takes_its_role_and_brings_its_tagger() {
    let scratch = with_site();
    scratch.run("add-model checker --site site").succeeded();
    scratch.run("add-model run --site site --better").succeeded();
    let before = index(&scratch);
    assert!(
        before["checker"].as_str().unwrap().starts_with("checker-")
            && before["generator"] == "../../run"
    );
    assert!(before["better"].as_str().unwrap().starts_with("hybrid-"));

    let other = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/1/run");
    let add_other = |flags| crate::scratch::Outcome::of(scratch.command(flags).arg(other));
    add_other("add-model --site site --better").failed(1, &["another tagger"]);
    assert_eq!(index(&scratch), before);
    assert!(
        add_other("add-model --site site").succeeded().stderr.contains("no “Better questions”")
    );
    assert!(index(&scratch)["better"].is_null());
    askwright::Writer::open(scratch.path("site/models")).unwrap();
}

#[test]
fn a_wrong_folder_changes_nothing() {
    let scratch = with_site();
    let before = index(&scratch);
    scratch.run("add-model run --site run").failed(1, &["run", "not a built site"]);
    scratch.run("add-model run/tagger --site site").failed(1, &["this is a tagger model"]);
    scratch.run("add-model nowhere --site site").failed(1, &["nowhere"]);
    scratch.write("site/release.js", "const RELEASE = {\"version\": 9};");
    scratch.run("add-model run --site site").failed(1, &["release.js", "version 9"]);
    assert_eq!(
        (index(&scratch), fs::read_dir(scratch.path("site/models")).unwrap().count()),
        (before, 1)
    );
}
