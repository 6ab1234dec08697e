use std::fs;

use serde_json::Value;

use crate::scratch::{Scratch, TRAIN_TINY};

/// Returns a folder with a site whose models are those of a trained run.
fn with_site() -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&format!("{TRAIN_TINY} --epochs 1 --out run")).succeeded();
    fs::create_dir_all(scratch.path("site/models")).unwrap();
    let index = r#"{"version": 2, "models": [
        {"role": "tagger", "folder": "../../run/tagger"},
        {"role": "generator", "folder": "../../run"},
        {"role": "generator", "folder": "../../run", "choice": "better"}
    ]}"#;
    scratch.write("site/models/index.json", index);
    scratch
}

fn index(scratch: &Scratch) -> Value {
    scratch.json_lines("site/models/index.json").remove(0)
}

/// Returns the folder of the model that has `role` and `choice`.
fn folder<'a>(index: &'a Value, role: &str, choice: Option<&str>) -> Option<&'a str> {
    let mut models = index["models"].as_array().unwrap().iter();
    models.find(|it| it["role"] == role && it["choice"].as_str() == choice)?["folder"].as_str()
}

#[test]
fn a_site_with_version_1_of_the_index_keeps_that_version_for_its_own_page() {
    let scratch = with_site();
    let old = r#"{"version": 1, "tagger": "../../run/tagger", "generator": "../../run"}"#;
    scratch.write("site/models/index.json", old);
    scratch.run("add-model run --site site --better").succeeded();
    let new = index(&scratch);
    assert!(new["version"] == 1 && new["generator"] == "../../run", "{new}");
    assert!(new["better"].as_str().unwrap().starts_with("hybrid-"));
    askwright::Writer::open(scratch.path("site/models")).unwrap();
}

#[test]
fn a_model_takes_its_role_and_brings_its_tagger() {
    let scratch = with_site();
    scratch.run("add-model checker --site site").succeeded();
    scratch.run("add-model run --site site --better").succeeded();
    let before = index(&scratch);
    assert!(folder(&before, "checker", None).unwrap().starts_with("checker-"));
    assert_eq!(folder(&before, "generator", None), Some("../../run"));
    assert!(folder(&before, "generator", Some("better")).unwrap().starts_with("hybrid-"));

    let other = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/1/run");
    let add_other = |flags| crate::scratch::Outcome::of(scratch.command(flags).arg(other));
    add_other("add-model --site site --better").failed(1, &["another tagger"]);
    assert_eq!(index(&scratch), before);
    assert!(
        add_other("add-model --site site").succeeded().stderr.contains("no “Better questions”")
    );
    assert_eq!(folder(&index(&scratch), "generator", Some("better")), None);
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
