use std::fs;

use serde_json::Value;

use crate::scratch::{Scratch, TRAIN_TINY};

fn manifest(scratch: &Scratch, run: &str) -> Value {
    scratch.json_lines(&format!("{run}/manifest.json")).remove(0)
}

#[test]
fn a_trained_model_asks_as_it_was_taught_and_can_be_trained_on() {
    let scratch = Scratch::new();
    let first = scratch.run(&format!("{TRAIN_TINY} --epochs 25 --out run")).succeeded();
    assert!(first.stderr.contains("examples/s"), "{}", first.stderr);
    // --dev is the same file as --train, so only it finds the examples cached.
    assert_eq!(first.stderr.matches("cached").count(), 1);
    scratch.write("reading.txt", "Oren Pike founded the school at Merrow in 1604.");
    let asked = scratch
        .run("generate reading.txt --model run --answer Merrow --checker none --device cpu")
        .succeeded();
    assert!(
        asked.stdout.starts_with("1. Where did Oren Pike found the school?"),
        "{}",
        asked.stdout
    );

    let log = scratch.json_lines("run/metrics.jsonl");
    let losses: Vec<f64> = log.iter().filter_map(|line| line["loss"].as_f64()).collect();
    assert!(losses[losses.len() - 1] < losses[0] / 10.0, "{losses:?}");
    let best = log.iter().filter_map(|line| line["dev"]["bleu4"].as_f64()).fold(0.0, f64::max);
    assert_eq!(manifest(&scratch, "run")["training"]["dev"]["bleu4"], best);
    assert!(String::from_utf8(scratch.read("run/curves.svg")).unwrap().contains("bleu4"));

    let second =
        scratch.run(&format!("{TRAIN_TINY} --epochs 1 --from run --out further")).succeeded();
    assert_eq!(second.stderr.matches("cached").count(), 2);
    assert!(
        scratch.json_lines("further/metrics.jsonl")[0]["loss"].as_f64().unwrap() < losses[0] / 5.0
    );
    scratch.run(&format!("{TRAIN_TINY} --out run")).failed(1, &["already holds a run", "--resume"]);
}

#[test]
fn a_run_starts_from_the_shipped_bundle() {
    let scratch = Scratch::new();
    scratch
        .run("train hybrid --train founders.json --from hybrid --epochs 1 --cache cache --device cpu --out run")
        .succeeded();
    assert!(scratch.json_lines("run/metrics.jsonl")[0]["loss"].as_f64().unwrap() < 2.0);
}

#[test]
fn every_variant_trains_in_the_papers_recipe() {
    let scratch = Scratch::new();
    scratch.write(
        "small.toml",
        "[model]\nword_size = 8\nhidden_size = 16\nattention_size = 8\n[training]\nbatch_size = 4",
    );
    for variant in
        ["pointer-generator", "feature-enriched", "answer-focused", "position-aware", "hybrid"]
    {
        let paper = TRAIN_TINY.replace("tiny", "paper");
        scratch
            .run(&format!(
                "{paper} --config small.toml --variant {variant} --epochs 3 --out {variant}"
            ))
            .succeeded();
        assert_eq!(manifest(&scratch, variant)["config"]["variant"], variant);
        let losses: Vec<f64> = scratch
            .json_lines(&format!("{variant}/metrics.jsonl"))
            .iter()
            .filter_map(|line| line["loss"].as_f64())
            .collect();
        assert!(losses[2] < losses[0], "{variant}: {losses:?}");
    }
}

#[test]
fn minutes_alone_end_a_run_with_a_bundle() {
    let scratch = Scratch::new();
    scratch.run(&format!("{TRAIN_TINY} --minutes 0.01 --out run")).succeeded();
    scratch
        .run("predict --data founders.json --model run --device cpu --output lines.jsonl")
        .succeeded();
    assert_eq!(scratch.json_lines("lines.jsonl").len(), 36);
}

#[cfg(unix)]
#[test]
fn ctrl_c_then_resume_equals_an_uninterrupted_run() {
    use std::{
        io::{BufRead, BufReader},
        process::{Command, Stdio},
    };

    let scratch = Scratch::new();
    // The schedule is flat, so the run that is stopped can have an end that it never reaches.
    scratch.write("flat.toml", "[training]\ndecay_share = 0\nwarmup_steps = 0");
    let train = format!("{TRAIN_TINY} --config flat.toml");
    let mut child = scratch
        .command(&format!("{train} --epochs 1000000 --out cut"))
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("Dev at step")));
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert!(lines.any(|line| line.contains("--resume")));
    assert_eq!(child.wait().unwrap().code(), Some(130));

    let epochs =
        scratch.json_lines("cut/metrics.jsonl").last().unwrap()["epoch"].as_u64().unwrap() + 2;
    scratch.run(&format!("{train} --epochs {epochs} --out cut --resume")).succeeded();
    scratch.run(&format!("{train} --epochs {epochs} --out whole")).succeeded();
    assert_eq!(manifest(&scratch, "cut"), manifest(&scratch, "whole"));
}

#[test]
fn a_loss_that_is_not_finite_stops_the_run_and_keeps_a_good_checkpoint() {
    let scratch = Scratch::new();
    scratch.write("wild.toml", "[training]\nlearning_rate = 1e38\nwarmup_steps = 0");
    let train = format!("{TRAIN_TINY} --config wild.toml --out run");
    scratch.run(&train).failed(1, &["not finite", "checkpoint is kept"]);
    let kept = scratch.read("run/checkpoint.safetensors");
    scratch.run(&format!("{train} --resume")).failed(1, &["from step 0", "not finite"]);
    assert_eq!(scratch.read("run/checkpoint.safetensors"), kept);
}

#[test]
fn a_model_keeps_the_tagger_that_it_was_trained_with() {
    let scratch = Scratch::new();
    scratch.write("words.conllu", include_str!("../fixtures/founders.conllu"));
    scratch.write("vectors.txt", "guild 1 0 0 0\nmill 0 1 0 0\n");
    scratch
        .run("train tagger --train words.conllu --vectors vectors.txt --preset tiny --epochs 80 --device cpu --out own")
        .succeeded();
    let scores = scratch.run("evaluate-tagger --tagger own --data words.conllu").succeeded().stdout;
    assert_eq!(scores, "{\"entity_f1\":100.0,\"las\":100.0,\"pos\":100.0,\"uas\":100.0}\n");

    scratch.run(&format!("{TRAIN_TINY} --tagger own --epochs 1 --out run")).succeeded();
    scratch.run("predict --data founders.json --model run --device cpu").succeeded();
    fs::remove_dir_all(scratch.path("run/tagger")).unwrap();
    scratch
        .run("predict --data founders.json --model run --device cpu")
        .failed(1, &["run/manifest.json", "another tagger"]);
}
