//! This module tests prepared examples, and what is held out of them.

use std::fs;

use serde_json::{Value, json};

use crate::scratch::{FOUNDERS, Scratch, TRAIN_TINY};

const PREPARE: &str = "data prepare founders.json --output founders.examples --cache other-cache";

#[test]
fn a_prepared_file_trains_and_resumes_as_its_source_does() {
    let scratch = Scratch::new();
    assert!(scratch.run(PREPARE).succeeded().stderr.contains("36 examples"));
    let from_prepared = TRAIN_TINY.replace("founders.json", "founders.examples");
    scratch.run(&format!("{from_prepared} --epochs 1 --out prepared")).succeeded();
    assert!(!scratch.path("cache").exists(), "nothing was tagged");
    scratch.run(&format!("{TRAIN_TINY} --epochs 1 --out plain")).succeeded();
    let weights = |run| scratch.json_lines(&format!("{run}/manifest.json"))[0]["weights"].clone();
    assert_eq!(weights("prepared"), weights("plain"));
    scratch.run(&format!("{from_prepared} --epochs 2 --out plain --resume")).succeeded();
}

#[test]
fn prepared_examples_can_be_piped() {
    let scratch = Scratch::new();
    scratch.run(PREPARE).succeeded();
    let piped = scratch.command("data prepare founders.json --output -").output().unwrap();
    assert_eq!(piped.stdout, scratch.read("founders.examples"));
}

/// Not even root can make a file in `/proc`.
#[cfg(target_os = "linux")]
#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let scratch = Scratch::new();
    scratch
        .run("data prepare founders.json --output /proc/kept")
        .failed(1, &["/proc/kept", "cannot be written"]);
    assert!(!scratch.path("cache").exists(), "nothing was tagged");
}

#[test]
fn a_prepared_file_is_refused_if_damaged_newer_or_of_another_tagger() {
    let scratch = Scratch::new();
    scratch.run(PREPARE).succeeded();
    let train = "train hybrid --train founders.examples --preset tiny --device cpu --out run";
    scratch.write("words.conllu", include_str!("../fixtures/founders.conllu"));
    scratch
        .run("train tagger --train words.conllu --preset tiny --epochs 1 --device cpu --out own")
        .succeeded();
    scratch
        .run(&format!("{train} --tagger own"))
        .failed(1, &["founders.examples", "another tagger", "`own`"]);

    let whole = scratch.read("founders.examples");
    let mut newer = whole.clone();
    newer[whole.iter().position(|&byte| byte == b'1').unwrap()] = b'9';
    for (contents, fault) in [
        (&whole[..30], "cut short"),
        (&whole[..whole.len() - 1], "checksum"),
        (&newer, "version 9"),
    ] {
        scratch.write("founders.examples", contents);
        scratch.run(train).failed(1, &["founders.examples", fault]);
    }
    scratch.run("data prepare founders.json --output founders.json").failed(1, &["also the input"]);
    assert_eq!(fs::read_to_string(scratch.path("founders.json")).unwrap(), FOUNDERS);
}

#[test]
fn rows_with_the_same_text_are_held_out_together_even_across_files() {
    let scratch = Scratch::new();
    let squad: Value = serde_json::from_str(FOUNDERS).unwrap();
    let paragraphs = &squad["data"][0]["paragraphs"];
    // The second passage is the one that is held out. Here it comes first and third, and the first
    // comes second.
    let again = [&paragraphs[1], &paragraphs[0], &paragraphs[1], &paragraphs[1]];
    scratch.write("again.json", json!({"data": [{"paragraphs": again}]}).to_string());
    let train = "train hybrid --train founders.json --train again.json --preset tiny --epochs 1 --cache cache";
    let stderr = scratch.run(&format!("{train} --device cpu --out run")).succeeded().stderr;
    assert!(stderr.contains("12 of the 48 examples are held out"), "{stderr}");
}
